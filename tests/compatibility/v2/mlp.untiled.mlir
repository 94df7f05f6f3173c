#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
func.func @mlp(%arg0: tensor<1024x8xf32>, %arg1: tensor<8x256xf32>, %arg2: tensor<256x8xf32>) -> tensor<1024x8xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<1024x256xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("fill#0")
  %2 = linalg.matmul ins(%arg0, %arg1 : tensor<1024x8xf32>, tensor<8x256xf32>) outs(%1 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("dot_general#0")
  %3 = tensor.empty() : tensor<1024x256xf32>
  %4 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2 : tensor<1024x256xf32>) outs(%3 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.mulf %in, %in : f32
    %t1 = arith.mulf %t0, %in : f32
    linalg.yield %t1 : f32
  } -> tensor<1024x256xf32> loc("integer_pow#0")
  %cst_1 = arith.constant 0.044715 : f32
  %5 = tensor.empty() : tensor<1024x256xf32>
  %6 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_1, %4 : f32, tensor<1024x256xf32>) outs(%5 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#0")
  %7 = tensor.empty() : tensor<1024x256xf32>
  %8 = linalg.add ins(%2, %6 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%7 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("add#0")
  %cst_2 = arith.constant 0.7978846 : f32
  %9 = tensor.empty() : tensor<1024x256xf32>
  %10 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_2, %8 : f32, tensor<1024x256xf32>) outs(%9 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#1")
  %11 = tensor.empty() : tensor<1024x256xf32>
  %12 = linalg.tanh ins(%10 : tensor<1024x256xf32>) outs(%11 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("tanh#0")
  %cst_3 = arith.constant 1.0 : f32
  %13 = tensor.empty() : tensor<1024x256xf32>
  %14 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_3, %12 : f32, tensor<1024x256xf32>) outs(%13 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.addf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("add#1")
  %cst_4 = arith.constant 0.5 : f32
  %15 = tensor.empty() : tensor<1024x256xf32>
  %16 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_4, %14 : f32, tensor<1024x256xf32>) outs(%15 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#2")
  %17 = tensor.empty() : tensor<1024x256xf32>
  %18 = linalg.mul ins(%2, %16 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%17 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("mul#3")
  %19 = tensor.empty() : tensor<1024x8xf32>
  %20 = linalg.fill ins(%cst : f32) outs(%19 : tensor<1024x8xf32>) -> tensor<1024x8xf32> loc("fill#1")
  %21 = linalg.matmul ins(%18, %arg2 : tensor<1024x256xf32>, tensor<256x8xf32>) outs(%20 : tensor<1024x8xf32>) -> tensor<1024x8xf32> loc("dot_general#1")
  %22 = tensor.empty() : tensor<1024x8xf32>
  %23 = linalg.add ins(%arg0, %21 : tensor<1024x8xf32>, tensor<1024x8xf32>) outs(%22 : tensor<1024x8xf32>) -> tensor<1024x8xf32> loc("add#2")
  return %23 : tensor<1024x8xf32>
}

