// A matmul with a bias and a ReLU, over row tiles whose last one may be short.
#rows = affine_map<(i)[n] -> (4, n - i)>
#same = affine_map<(i, j) -> (i, j)>
#layer = {
  indexing_maps = [#same, affine_map<(i, j) -> (j)>, #same],
  iterator_types = ["parallel", "parallel"]
}
!matrix = tensor<?x3xf32>

module @layers {
  func.func private @relu(%x: f32) -> f32 {
    %zero = arith.constant 0.000000e+00 : f32
    %y = arith.maximumf %x, %zero fastmath<nsz> : f32
    func.return %y : f32
  }

  func.func @main(%x: tensor<?x5xf32>, %w: tensor<5x3xf32> {jax.note}, %b: tensor<3xf32>) -> !matrix {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %zero = arith.constant 0x00000000 : f32
    %n = tensor.dim %x, %c0 : tensor<?x5xf32>
    %empty = tensor.empty(%n) : !matrix
    %result = scf.for %i = %c0 to %n step %c4 iter_args(%acc = %empty) -> (!matrix) {
      %size = affine.min #rows(%i)[%n]
      %rows = tensor.extract_slice %x[%i, 0] [%size, 5] [1, 1] : tensor<?x5xf32> to tensor<?x5xf32>
      %dest = tensor.extract_slice %acc[%i, 0] [%size, 3] [1, 1] : !matrix to !matrix
      %zeros = linalg.fill ins(%zero : f32) outs(%dest : !matrix) -> !matrix
      %product = linalg.matmul ins(%rows, %w : tensor<?x5xf32>, tensor<5x3xf32>)
                               outs(%zeros : !matrix) -> !matrix loc("dot_general#1"("layer/dense"))
      %tile = linalg.generic #layer ins(%product, %b : !matrix, tensor<3xf32>) outs(%dest : !matrix) {
      ^bb0(%p: f32, %bias: f32, %unused: f32):
        %sum = arith.addf %p, %bias : f32
        %y = func.call @relu(%sum) : (f32) -> f32
        linalg.yield %y : f32
      } -> !matrix
      %next = tensor.insert_slice %tile into %acc[%i, 0] [%size, 3] [1, 1] : !matrix into !matrix
      scf.yield %next : !matrix
    } {note = "rows"}
    return %result : !matrix
  }
}
