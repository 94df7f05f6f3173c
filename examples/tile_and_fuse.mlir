// max(x @ w, 0), and a script that computes it 32 rows at a time.
//   jaxtile-opt examples/tile_and_fuse.mlir --transform-interpreter

!rows = tensor<?x64xf32>
!weights = tensor<64x64xf32>

func.func @layer(%x: !rows, %w: !weights) -> !rows {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : !rows
  %empty = tensor.empty(%n) : !rows
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !rows) -> !rows
  %product = linalg.matmul ins(%x, %w : !rows, !weights) outs(%zeros : !rows) -> !rows
  %result = linalg.max ins(%product, %zeros : !rows, !rows) outs(%empty : !rows) -> !rows
  return %result : !rows
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %max = transform.structured.match ops{["linalg.max"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %max tile_sizes [32]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
