// Ops that MLIR does not know, and constants of less usual types.
func.func private @log(tensor<4xf32>)

func.func @main(%x: tensor<4xf32>, %key: tensor<!jax.dtype<"key<fry>", 64>>) -> (tensor<4xf32>, tensor<2xui8>) {
  %z = complex.constant [1.0 : f32, -2.5 : f32] : complex<f32>
  %zs = arith.constant dense<[(1.0, 2.0), (0.0, 0x7F800000)]> : tensor<2xcomplex<f32>>
  %flags = arith.constant dense<[[true, false], [false, false]]> : tensor<2x2xi1>
  %bytes = arith.constant dense<[255, 1]> : tensor<2xi8>
  %unsigned = builtin.unrealized_conversion_cast %bytes : tensor<2xi8> to tensor<2xui8>
  %sums = "jax.cumsum"(%x) {axis = 0 : i64, reverse = true} : (tensor<4xf32>) -> tensor<4xf32>
  %mapped = "jax.shard_map"(%sums) ({
  ^bb0(%shard: tensor<2xf32>):
    "jax.yield"(%shard) : (tensor<2xf32>) -> ()
  }) {mesh = #jax.unwritten<"Mesh">, names = ["a\22b", unit], weights = dense<[1, 2]> : tensor<2xi32>} : (tensor<4xf32>) -> tensor<4xf32>
  call @log(%mapped) : (tensor<4xf32>) -> ()
  return %mapped, %unsigned : tensor<4xf32>, tensor<2xui8>
}
