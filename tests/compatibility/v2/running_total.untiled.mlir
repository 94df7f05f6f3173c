#ij_i = affine_map<(d0, d1) -> (d0)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
func.func @running_total(%arg0: tensor<512xf32>, %arg1: tensor<512xf32>) -> tensor<f32> {
  %0 = tensor.empty() : tensor<512x512xf32>
  %1 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%arg0, %arg1 : tensor<512xf32>, tensor<512xf32>) outs(%0 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("mul#0")
  %2 = tensor.collapse_shape %1 [[0, 1]] : tensor<512x512xf32> into tensor<262144xf32>
  %3 = tensor.empty() : tensor<262144xf32>
  %4 = "jax.cumsum"(%2, %3) {axis = 0, reverse = false, jaxtile.structure = {payload = "Kernel", inputs = 1, maps = [affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d1)>], iterators = ["parallel", "parallel"], batch = 0}} : (tensor<262144xf32>, tensor<262144xf32>) -> tensor<262144xf32> loc("cumsum#0")
  %cst = arith.constant 64.0 : f32
  %5 = tensor.empty() : tensor<262144xf32>
  %6 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%4, %cst : tensor<262144xf32>, f32) outs(%5 : tensor<262144xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<262144xf32> loc("div#0")
  %7 = tensor.empty() : tensor<262144xf32>
  %8 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%6 : tensor<262144xf32>) outs(%7 : tensor<262144xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.sin %in : f32
    linalg.yield %t0 : f32
  } -> tensor<262144xf32> loc("sin#0")
  %cst_1 = arith.constant 0.0 : f32
  %9 = tensor.empty() : tensor<f32>
  %10 = linalg.fill ins(%cst_1 : f32) outs(%9 : tensor<f32>) -> tensor<f32> loc("fill#0")
  %11 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%8 : tensor<262144xf32>) outs(%10 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_sum#0")
  return %11 : tensor<f32>
}

