// Pads, reshapes, convolves and transposes, and takes a row through a rank-reducing slice.
func.func @main(%x: tensor<5x6xf32>) -> (tensor<3x3xf32>, tensor<6xf32>, tensor<?x6xf32>, f32) {
  %padded = tensor.pad %x low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %half = arith.constant -5.0e-1 : f32
    tensor.yield %half : f32
  } : tensor<5x6xf32> to tensor<6x8xf32>
  %image = tensor.expand_shape %padded [[0, 1], [2, 3]] output_shape [1, 6, 8, 1]
      : tensor<6x8xf32> into tensor<1x6x8x1xf32>
  %kernel = arith.constant dense<"0x0000803F000000400000404000008040"> : tensor<2x2x1x1xf32>
  %ones = arith.constant dense<1.0> : tensor<1x3x3x1xf32>
  %conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<[1, 2]> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%image, %kernel : tensor<1x6x8x1xf32>, tensor<2x2x1x1xf32>)
      outs(%ones : tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32>
  %flat = tensor.collapse_shape %conv [[0, 1], [2, 3]] : tensor<1x3x3x1xf32> into tensor<3x3xf32>
  %turned = linalg.transpose ins(%flat : tensor<3x3xf32>) outs(%flat : tensor<3x3xf32>) permutation = [1, 0]
  %row = tensor.extract_slice %x[2, 0] [1, 6] [1, 1] : tensor<5x6xf32> to tensor<6xf32>
  %rows = linalg.broadcast ins(%row : tensor<6xf32>) outs(%x : tensor<5x6xf32>) dimensions = [0]
  %loose = tensor.cast %rows : tensor<5x6xf32> to tensor<?x6xf32>
  %c1 = arith.constant 1 : index
  %element = tensor.extract %x[%c1, %c1] : tensor<5x6xf32>
  return %turned, %row, %loose, %element : tensor<3x3xf32>, tensor<6xf32>, tensor<?x6xf32>, f32
}
