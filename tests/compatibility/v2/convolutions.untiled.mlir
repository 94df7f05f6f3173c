#ijklmno_jomn = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d1, d6, d4, d5)>
#ijklmno_ijkl = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#ijk_ = affine_map<(d0, d1, d2) -> ()>
func.func @convolutions(%arg0: tensor<1x2x64x64xf32>, %arg1: tensor<32x2x3x3xf32>, %arg2: tensor<2x32x3x3xf32>) -> tensor<1x2x64x64xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%at: index, %at_1: index, %at_2: index, %at_3: index):
    tensor.yield %cst : f32
  } : tensor<1x2x64x64xf32> to tensor<1x2x66x66xf32> loc("pad#0")
  %1 = tensor.empty() : tensor<1x32x64x64xf32>
  %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x32x64x64xf32>) -> tensor<1x32x64x64xf32> loc("fill#0")
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d6, d2 + d4, d3 + d5)>, #ijklmno_jomn, #ijklmno_ijkl], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%0, %arg1 : tensor<1x2x66x66xf32>, tensor<32x2x3x3xf32>) outs(%2 : tensor<1x32x64x64xf32>) attrs = {jaxtile.window = [4, 5]} {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<1x32x64x64xf32> loc("conv_general_dilated#0")
  %4 = tensor.collapse_shape %3 [[0, 1], [2], [3]] : tensor<1x32x64x64xf32> into tensor<32x64x64xf32>
  %5 = tensor.empty() : tensor<32x64x64xf32>
  %6 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%4, %cst : tensor<32x64x64xf32>, f32) outs(%5 : tensor<32x64x64xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<32x64x64xf32> loc("max#0")
  %7 = tensor.expand_shape %6 [[0, 1], [2], [3]] output_shape [1, 32, 64, 64] : tensor<32x64x64xf32> into tensor<1x32x64x64xf32>
  %8 = tensor.pad %7 low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%at: index, %at_1: index, %at_2: index, %at_3: index):
    tensor.yield %cst : f32
  } : tensor<1x32x64x64xf32> to tensor<1x32x66x66xf32> loc("pad#1")
  %9 = tensor.empty() : tensor<1x2x64x64xf32>
  %10 = linalg.fill ins(%cst : f32) outs(%9 : tensor<1x2x64x64xf32>) -> tensor<1x2x64x64xf32> loc("fill#1")
  %11 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d6, d2 + d4, d3 + d5)>, #ijklmno_jomn, #ijklmno_ijkl], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%8, %arg2 : tensor<1x32x66x66xf32>, tensor<2x32x3x3xf32>) outs(%10 : tensor<1x2x64x64xf32>) attrs = {jaxtile.window = [4, 5]} {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<1x2x64x64xf32> loc("conv_general_dilated#1")
  return %11 : tensor<1x2x64x64xf32>
}

