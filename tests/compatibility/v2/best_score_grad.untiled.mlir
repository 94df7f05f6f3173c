#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#i_i = affine_map<(d0) -> (d0)>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
func.func @lambda(%arg0: tensor<500x8xf32>, %arg1: tensor<700x8xf32>) -> (tensor<500x8xf32>, tensor<700x8xf32>) {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<500x700xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<500x700xf32>) -> tensor<500x700xf32> loc("fill#0")
  %2 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%arg0, %arg1 : tensor<500x8xf32>, tensor<700x8xf32>) outs(%1 : tensor<500x700xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<500x700xf32> loc("dot_general#0")
  %cst_1 = arith.constant 0xFF800000 : f32
  %3 = tensor.empty() : tensor<500xf32>
  %4 = linalg.fill ins(%cst_1 : f32) outs(%3 : tensor<500xf32>) -> tensor<500xf32> loc("fill#1")
  %5 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%2 : tensor<500x700xf32>) outs(%4 : tensor<500xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<500xf32> loc("reduce_max#0")
  %6 = tensor.empty() : tensor<500x700xi1>
  %7 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2, %5 : tensor<500x700xf32>, tensor<500xf32>) outs(%6 : tensor<500x700xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oeq, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<500x700xi1> loc("eq#0")
  %8 = tensor.empty() : tensor<500x700xf32>
  %9 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%7 : tensor<500x700xi1>) outs(%8 : tensor<500x700xf32>) {
  ^bb0(%in: i1, %out: f32):
    %t0 = arith.uitofp %in : i1 to f32
    linalg.yield %t0 : f32
  } -> tensor<500x700xf32> loc("convert#0")
  %10 = tensor.empty() : tensor<500xf32>
  %11 = linalg.fill ins(%cst : f32) outs(%10 : tensor<500xf32>) -> tensor<500xf32> loc("fill#2")
  %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%9 : tensor<500x700xf32>) outs(%11 : tensor<500xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<500xf32> loc("reduce_sum#0")
  %cst_2 = arith.constant 1.0 : f32
  %13 = tensor.empty() : tensor<500xf32>
  %14 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_2, %12 : f32, tensor<500xf32>) outs(%13 : tensor<500xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500xf32> loc("div#0")
  %15 = tensor.empty() : tensor<500x700xf32>
  %16 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%14, %9 : tensor<500xf32>, tensor<500x700xf32>) outs(%15 : tensor<500x700xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500x700xf32> loc("mul#0")
  %17 = tensor.empty() : tensor<700x8xf32>
  %18 = linalg.fill ins(%cst : f32) outs(%17 : tensor<700x8xf32>) -> tensor<700x8xf32> loc("fill#3")
  %19 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%16, %arg0 : tensor<500x700xf32>, tensor<500x8xf32>) outs(%18 : tensor<700x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<700x8xf32> loc("dot_general#1")
  %20 = tensor.empty() : tensor<500x8xf32>
  %21 = linalg.fill ins(%cst : f32) outs(%20 : tensor<500x8xf32>) -> tensor<500x8xf32> loc("fill#4")
  %22 = linalg.matmul ins(%16, %arg1 : tensor<500x700xf32>, tensor<700x8xf32>) outs(%21 : tensor<500x8xf32>) -> tensor<500x8xf32> loc("dot_general#2")
  return %22, %19 : tensor<500x8xf32>, tensor<700x8xf32>
}

