// Squares elements 1 to 6, two at a time.
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %r = scf.forall (%i) = (1) to (7) step (2) shared_outs(%out = %x) -> (tensor<8xf32>) {
    %pair = tensor.extract_slice %x[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %squares = linalg.mul ins(%pair, %pair : tensor<2xf32>, tensor<2xf32>) outs(%pair : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %squares into %out[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}
