// y += a @ x, two rows at a time, in place.
func.func @main(%a: memref<4x6xf32>, %x: memref<6xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = memref.dim %y, %c0 : memref<?xf32>
  %whole = memref.cast %y : memref<?xf32> to memref<4xf32>
  scf.for %i = %c0 to %n step %c2 {
    %rows = memref.subview %a[%i, 0] [2, 6] [1, 1] : memref<4x6xf32> to memref<2x6xf32, strided<[6, 1], offset: ?>>
    %part = memref.subview %whole[%i] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
    linalg.matvec ins(%rows, %x : memref<2x6xf32, strided<[6, 1], offset: ?>>, memref<6xf32>)
                  outs(%part : memref<2xf32, strided<[1], offset: ?>>)
  }
  return
}
