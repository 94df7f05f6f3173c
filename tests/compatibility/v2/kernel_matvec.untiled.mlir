#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @kernel_matvec(%arg0: tensor<1024x3xf32>, %arg1: tensor<1024x3xf32>, %arg2: tensor<1024xf32>) -> tensor<1024xf32> {
  %0 = tensor.empty() : tensor<1024x1024x3xf32>
  %1 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%arg0, %arg1 : tensor<1024x3xf32>, tensor<1024x3xf32>) outs(%0 : tensor<1024x1024x3xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x1024x3xf32> loc("sub#0")
  %2 = tensor.empty() : tensor<1024x1024x3xf32>
  %3 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%1 : tensor<1024x1024x3xf32>) outs(%2 : tensor<1024x1024x3xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.mulf %in, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x1024x3xf32> loc("square#0")
  %cst = arith.constant 0.0 : f32
  %4 = tensor.empty() : tensor<1024x1024xf32>
  %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<1024x1024xf32>) -> tensor<1024x1024xf32> loc("fill#0")
  %6 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%3 : tensor<1024x1024x3xf32>) outs(%5 : tensor<1024x1024xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x1024xf32> loc("reduce_sum#0")
  %7 = tensor.empty() : tensor<1024x1024xf32>
  %8 = linalg.negf ins(%6 : tensor<1024x1024xf32>) outs(%7 : tensor<1024x1024xf32>) -> tensor<1024x1024xf32> loc("neg#0")
  %9 = tensor.empty() : tensor<1024x1024xf32>
  %10 = linalg.exp ins(%8 : tensor<1024x1024xf32>) outs(%9 : tensor<1024x1024xf32>) -> tensor<1024x1024xf32> loc("exp#0")
  %11 = tensor.empty() : tensor<1024xf32>
  %12 = linalg.fill ins(%cst : f32) outs(%11 : tensor<1024xf32>) -> tensor<1024xf32> loc("fill#1")
  %13 = linalg.matvec ins(%10, %arg2 : tensor<1024x1024xf32>, tensor<1024xf32>) outs(%12 : tensor<1024xf32>) -> tensor<1024xf32> loc("dot_general#0")
  return %13 : tensor<1024xf32>
}

