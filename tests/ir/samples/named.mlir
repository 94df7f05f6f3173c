// Named ops with syntaxes of their own.
#rows = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!matrix = tensor<4x6xf32>
!column = tensor<4xf32>

func.func @main(%x: !matrix, %start: !column) -> (!matrix, !column) {
  %shares = linalg.softmax dimension(1) ins(%x : !matrix) outs(%x : !matrix) -> !matrix
  %squares = linalg.map { arith.mulf } ins(%x, %x : !matrix, !matrix) outs(%x : !matrix)
  %most = linalg.reduce ins(%squares : !matrix) outs(%start : !column) dimensions = [1]
    (%element: f32, %held: f32) {
      %greater = arith.maximumf %element, %held : f32
      linalg.yield %greater : f32
    }
  %scaled = linalg.elementwise kind=#linalg.elementwise_kind<div> indexing_maps = [#rows, #row, #rows]
      ins(%x, %most : !matrix, !column) outs(%x : !matrix) -> !matrix
  %mean = linalg.contract indexing_maps = [#rows, #rows, #row]
      ins(%shares, %scaled : !matrix, !matrix) outs(%start : !column) -> !column
  return %scaled, %mean : !matrix, !column
}
