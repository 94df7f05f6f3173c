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
  %cst_1 = arith.constant 0xFF800000 : f32
  %cst_2 = arith.constant 1.0 : f32
  %0 = tensor.empty() : tensor<700x8xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<700x8xf32>) -> tensor<700x8xf32> loc("fill#3")
  %2 = tensor.empty() : tensor<500x8xf32>
  %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<500x8xf32>) -> tensor<500x8xf32> loc("fill#4")
  %c0 = arith.constant 0 : index
  %c500 = arith.constant 500 : index
  %c25 = arith.constant 25 : index
  %4, %5 = scf.for %i = %c0 to %c500 step %c25 iter_args(%acc = %1, %acc_1 = %3) -> (tensor<700x8xf32>, tensor<500x8xf32>) {
    %6 = tensor.extract_slice %acc_1[%i, 0] [25, 8] [1, 1] : tensor<500x8xf32> to tensor<25x8xf32>
    %7 = tensor.empty() : tensor<25xf32>
    %8 = linalg.fill ins(%cst_1 : f32) outs(%7 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/reduce_max#0")
    %9 = linalg.fill ins(%cst : f32) outs(%7 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/reduce_max#0.1")
    %10 = tensor.empty() : tensor<25x700xf32>
    %11 = linalg.fill ins(%cst : f32) outs(%10 : tensor<25x700xf32>) -> tensor<25x700xf32> loc("reduce_max#0/fill#0")
    %12 = tensor.extract_slice %arg0[%i, 0] [25, 8] [1, 1] : tensor<500x8xf32> to tensor<25x8xf32>
    %13 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%12, %arg1 : tensor<25x8xf32>, tensor<700x8xf32>) outs(%11 : tensor<25x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<25x700xf32> loc("reduce_max#0/dot_general#0")
    %14 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%13 : tensor<25x700xf32>) outs(%8 : tensor<25xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.maximumf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/reduce_max#0.2")
    %15 = tensor.empty() : tensor<25x700xi1>
    %16 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%13, %14 : tensor<25x700xf32>, tensor<25xf32>) outs(%15 : tensor<25x700xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf oeq, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<25x700xi1> loc("reduce_max#0/eq#0")
    %17 = tensor.empty() : tensor<25x700xf32>
    %18 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%16 : tensor<25x700xi1>) outs(%17 : tensor<25x700xf32>) {
    ^bb0(%in: i1, %out: f32):
      %t0 = arith.uitofp %in : i1 to f32
      linalg.yield %t0 : f32
    } -> tensor<25x700xf32> loc("reduce_max#0/convert#0")
    %19 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%18 : tensor<25x700xf32>) outs(%9 : tensor<25xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/reduce_sum#0")
    %20 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_2, %19 : f32, tensor<25xf32>) outs(%7 : tensor<25xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/div#0")
    %21 = tensor.empty() : tensor<25x700xf32>
    %22 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%20, %18 : tensor<25xf32>, tensor<25x700xf32>) outs(%21 : tensor<25x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25x700xf32> loc("reduce_max#0/mul#0")
    %23 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%22, %12 : tensor<25x700xf32>, tensor<25x8xf32>) outs(%acc : tensor<700x8xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<700x8xf32> loc("reduce_max#0/dot_general#1")
    %24 = linalg.matmul ins(%22, %arg1 : tensor<25x700xf32>, tensor<700x8xf32>) outs(%6 : tensor<25x8xf32>) -> tensor<25x8xf32> loc("reduce_max#0/dot_general#2")
    %25 = tensor.insert_slice %24 into %acc_1[%i, 0] [25, 8] [1, 1] : tensor<25x8xf32> into tensor<500x8xf32>
    scf.yield %23, %25 : tensor<700x8xf32>, tensor<500x8xf32>
  } loc("reduce_max#0/for")
  return %5, %4 : tensor<500x8xf32>, tensor<700x8xf32>
}

