#ij_i = affine_map<(d0, d1) -> (d0)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
func.func @running_total(%arg0: tensor<512xf32>, %arg1: tensor<512xf32>) -> tensor<f32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<512xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<512xf32>) -> tensor<512xf32> loc("cumsum#0/start")
  %c0 = arith.constant 0 : index
  %c512 = arith.constant 512 : index
  %c32 = arith.constant 32 : index
  %2 = scf.for %i = %c0 to %c512 step %c32 iter_args(%acc = %1) -> (tensor<512xf32>) {
    %3 = tensor.extract_slice %acc[%i] [32] [1] : tensor<512xf32> to tensor<32xf32>
    %4 = tensor.empty() : tensor<32x512xf32>
    %5 = tensor.extract_slice %arg0[%i] [32] [1] : tensor<512xf32> to tensor<32xf32>
    %6 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%5, %arg1 : tensor<32xf32>, tensor<512xf32>) outs(%4 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("cumsum#0/totals/mul#0")
    %7 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%6 : tensor<32x512xf32>) outs(%3 : tensor<32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("cumsum#0/totals/totals")
    %8 = tensor.insert_slice %7 into %acc[%i] [32] [1] : tensor<32xf32> into tensor<512xf32>
    scf.yield %8 : tensor<512xf32>
  } loc("cumsum#0/totals/for")
  %9 = tensor.extract_slice %2[0] [511] [1] : tensor<512xf32> to tensor<511xf32>
  %10 = tensor.pad %9 low[1] high[0] {
  ^bb0(%at: index):
    tensor.yield %cst : f32
  } : tensor<511xf32> to tensor<512xf32> loc("cumsum#0/pad")
  %11 = tensor.empty() : tensor<512xf32>
  %12 = "jax.cumsum"(%10, %11) {axis = 0, reverse = false, jaxtile.structure = {payload = "Kernel", inputs = 1, maps = [affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d1)>], iterators = ["parallel", "parallel"], batch = 0}} : (tensor<512xf32>, tensor<512xf32>) -> tensor<512xf32> loc("cumsum#0/before")
  %cst_1 = arith.constant 64.0 : f32
  %13 = tensor.empty() : tensor<f32>
  %14 = linalg.fill ins(%cst : f32) outs(%13 : tensor<f32>) -> tensor<f32> loc("fill#0")
  %c262144 = arith.constant 262144 : index
  %c16384 = arith.constant 16384 : index
  %15 = scf.for %i = %c0 to %c262144 step %c16384 iter_args(%acc = %14) -> (tensor<f32>) {
    %16 = tensor.empty() : tensor<32x512xf32>
    %17 = affine.apply affine_map<(d0) -> ((d0 floordiv 16384) * 32)>(%i)
    %18 = tensor.extract_slice %arg0[%17] [32] [1] : tensor<512xf32> to tensor<32xf32>
    %19 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%18, %arg1 : tensor<32xf32>, tensor<512xf32>) outs(%16 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_sum#0/mul#0")
    %20 = tensor.empty() : tensor<32x512xf32>
    %21 = "jax.cumsum"(%19, %20) {axis = 0, reverse = false, jaxtile.structure = {payload = "Kernel", inputs = 1, maps = [affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d2)>], iterators = ["parallel", "parallel", "parallel"], batch = 1}} : (tensor<32x512xf32>, tensor<32x512xf32>) -> tensor<32x512xf32> loc("reduce_sum#0/within")
    %22 = tensor.empty() : tensor<32x512xf32>
    %23 = tensor.extract_slice %12[%17] [32] [1] : tensor<512xf32> to tensor<32xf32>
    %24 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%23, %21 : tensor<32xf32>, tensor<32x512xf32>) outs(%22 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_sum#0/joined")
    %25 = tensor.collapse_shape %24 [[0, 1]] : tensor<32x512xf32> into tensor<16384xf32>
    %26 = tensor.empty() : tensor<16384xf32>
    %27 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%25, %cst_1 : tensor<16384xf32>, f32) outs(%26 : tensor<16384xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<16384xf32> loc("reduce_sum#0/div#0")
    %28 = tensor.empty() : tensor<16384xf32>
    %29 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%27 : tensor<16384xf32>) outs(%28 : tensor<16384xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.sin %in : f32
      linalg.yield %t0 : f32
    } -> tensor<16384xf32> loc("reduce_sum#0/sin#0")
    %30 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
        ins(%29 : tensor<16384xf32>) outs(%acc : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<f32> loc("reduce_sum#0/reduce_sum#0")
    scf.yield %30 : tensor<f32>
  } loc("reduce_sum#0/for")
  return %15 : tensor<f32>
}

