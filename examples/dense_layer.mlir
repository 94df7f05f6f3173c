// max(x @ w + bias, 0), for any number of rows.
#all = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>

func.func @dense(%x: tensor<?x16xf32>, %w: tensor<16x8xf32>, %bias: tensor<8xf32>)
    -> tensor<?x8xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c0 : tensor<?x16xf32>
  %empty = tensor.empty(%rows) : tensor<?x8xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x8xf32>) -> tensor<?x8xf32>
  %product = linalg.matmul ins(%x, %w : tensor<?x16xf32>, tensor<16x8xf32>)
      outs(%zeros : tensor<?x8xf32>) -> tensor<?x8xf32>
  %sum = linalg.generic
      {indexing_maps = [#all, #column, #all], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<?x8xf32>, tensor<8xf32>) outs(%empty : tensor<?x8xf32>) {
  ^bb0(%p: f32, %b: f32, %unused: f32):
    %s = arith.addf %p, %b : f32
    linalg.yield %s : f32
  } -> tensor<?x8xf32>
  %result = linalg.max ins(%sum, %zeros : tensor<?x8xf32>, tensor<?x8xf32>)
      outs(%empty : tensor<?x8xf32>) -> tensor<?x8xf32>
  return %result : tensor<?x8xf32>
}
