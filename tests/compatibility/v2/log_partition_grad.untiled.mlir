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
  %6 = tensor.empty() : tensor<500xf32>
  %7 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_1, %5 : f32, tensor<500xf32>) outs(%6 : tensor<500xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500xf32> loc("max#0")
  %8 = tensor.empty() : tensor<500xi1>
  %9 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%7 : tensor<500xf32>) outs(%8 : tensor<500xi1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<500xi1> loc("is_finite#0")
  %10 = tensor.empty() : tensor<500xf32>
  %11 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%9, %cst, %7 : tensor<500xi1>, f32, tensor<500xf32>) outs(%10 : tensor<500xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500xf32> loc("select_n#0")
  %12 = tensor.empty() : tensor<500x700xf32>
  %13 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2, %11 : tensor<500x700xf32>, tensor<500xf32>) outs(%12 : tensor<500x700xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500x700xf32> loc("sub#0")
  %14 = tensor.empty() : tensor<500x700xf32>
  %15 = linalg.exp ins(%13 : tensor<500x700xf32>) outs(%14 : tensor<500x700xf32>) -> tensor<500x700xf32> loc("exp#0")
  %16 = tensor.empty() : tensor<500xf32>
  %17 = linalg.fill ins(%cst : f32) outs(%16 : tensor<500xf32>) -> tensor<500xf32> loc("fill#2")
  %18 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%15 : tensor<500x700xf32>) outs(%17 : tensor<500xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<500xf32> loc("reduce_sum#0")
  %19 = tensor.empty() : tensor<500xf32>
  %20 = linalg.abs ins(%18 : tensor<500xf32>) outs(%19 : tensor<500xf32>) -> tensor<500xf32> loc("abs#0")
  %21 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%18, %cst : tensor<500xf32>, f32) outs(%8 : tensor<500xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<500xi1> loc("ge#0")
  %cst_2 = arith.constant 1.0 : f32
  %22 = tensor.empty() : tensor<500xf32>
  %23 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_2, %20 : f32, tensor<500xf32>) outs(%22 : tensor<500xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500xf32> loc("div#0")
  %24 = tensor.empty() : tensor<500xf32>
  %25 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%21, %23, %cst : tensor<500xi1>, tensor<500xf32>, f32) outs(%24 : tensor<500xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500xf32> loc("select_n#1")
  %26 = tensor.empty() : tensor<500xf32>
  %27 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%21, %cst, %23 : tensor<500xi1>, f32, tensor<500xf32>) outs(%26 : tensor<500xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500xf32> loc("select_n#2")
  %28 = tensor.empty() : tensor<500xf32>
  %29 = linalg.negf ins(%25 : tensor<500xf32>) outs(%28 : tensor<500xf32>) -> tensor<500xf32> loc("neg#0")
  %30 = tensor.empty() : tensor<500xf32>
  %31 = linalg.add ins(%27, %29 : tensor<500xf32>, tensor<500xf32>) outs(%30 : tensor<500xf32>) -> tensor<500xf32> loc("add#0")
  %32 = tensor.empty() : tensor<500x700xf32>
  %33 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%31, %15 : tensor<500xf32>, tensor<500x700xf32>) outs(%32 : tensor<500x700xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500x700xf32> loc("mul#0")
  %34 = tensor.empty() : tensor<700x8xf32>
  %35 = linalg.fill ins(%cst : f32) outs(%34 : tensor<700x8xf32>) -> tensor<700x8xf32> loc("fill#3")
  %36 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%33, %arg0 : tensor<500x700xf32>, tensor<500x8xf32>) outs(%35 : tensor<700x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<700x8xf32> loc("dot_general#1")
  %37 = tensor.empty() : tensor<500x8xf32>
  %38 = linalg.fill ins(%cst : f32) outs(%37 : tensor<500x8xf32>) -> tensor<500x8xf32> loc("fill#4")
  %39 = linalg.matmul ins(%33, %arg1 : tensor<500x700xf32>, tensor<700x8xf32>) outs(%38 : tensor<500x8xf32>) -> tensor<500x8xf32> loc("dot_general#2")
  return %39, %36 : tensor<500x8xf32>, tensor<700x8xf32>
}

