#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
func.func @mlp(%arg0: tensor<1024x8xf32>, %arg1: tensor<8x256xf32>, %arg2: tensor<256x8xf32>) -> tensor<1024x8xf32> {
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 0.044715 : f32
  %cst_2 = arith.constant 0.7978846 : f32
  %cst_3 = arith.constant 1.0 : f32
  %cst_4 = arith.constant 0.5 : f32
  %0 = tensor.empty() : tensor<1024x8xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<1024x8xf32>) -> tensor<1024x8xf32> loc("fill#1")
  %c0 = arith.constant 0 : index
  %c1024 = arith.constant 1024 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %c64 = arith.constant 64 : index
  %2 = scf.for %i = %c0 to %c1024 step %c128 iter_args(%acc = %1) -> (tensor<1024x8xf32>) {
    %3 = tensor.extract_slice %acc[%i, 0] [128, 8] [1, 1] : tensor<1024x8xf32> to tensor<128x8xf32>
    %4 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<1024x8xf32> to tensor<128x8xf32>
    %5 = scf.for %j = %c0 to %c256 step %c64 iter_args(%acc_1 = %3) -> (tensor<128x8xf32>) {
      %6 = tensor.empty() : tensor<128x64xf32>
      %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<128x64xf32>) -> tensor<128x64xf32> loc("dot_general#1/fill#0")
      %8 = tensor.extract_slice %arg1[0, %j] [8, 64] [1, 1] : tensor<8x256xf32> to tensor<8x64xf32>
      %9 = linalg.matmul ins(%4, %8 : tensor<128x8xf32>, tensor<8x64xf32>) outs(%7 : tensor<128x64xf32>) -> tensor<128x64xf32> loc("dot_general#1/dot_general#0")
      %10 = tensor.empty() : tensor<128x64xf32>
      %11 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%9 : tensor<128x64xf32>) outs(%10 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.mulf %in, %in : f32
        %t1 = arith.mulf %t0, %in : f32
        linalg.yield %t1 : f32
      } -> tensor<128x64xf32> loc("dot_general#1/integer_pow#0")
      %12 = tensor.empty() : tensor<128x64xf32>
      %13 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_1, %11 : f32, tensor<128x64xf32>) outs(%12 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("dot_general#1/mul#0")
      %14 = tensor.empty() : tensor<128x64xf32>
      %15 = linalg.add ins(%9, %13 : tensor<128x64xf32>, tensor<128x64xf32>) outs(%14 : tensor<128x64xf32>) -> tensor<128x64xf32> loc("dot_general#1/add#0")
      %16 = tensor.empty() : tensor<128x64xf32>
      %17 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_2, %15 : f32, tensor<128x64xf32>) outs(%16 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("dot_general#1/mul#1")
      %18 = tensor.empty() : tensor<128x64xf32>
      %19 = linalg.tanh ins(%17 : tensor<128x64xf32>) outs(%18 : tensor<128x64xf32>) -> tensor<128x64xf32> loc("dot_general#1/tanh#0")
      %20 = tensor.empty() : tensor<128x64xf32>
      %21 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_3, %19 : f32, tensor<128x64xf32>) outs(%20 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("dot_general#1/add#1")
      %22 = tensor.empty() : tensor<128x64xf32>
      %23 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_4, %21 : f32, tensor<128x64xf32>) outs(%22 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("dot_general#1/mul#2")
      %24 = tensor.empty() : tensor<128x64xf32>
      %25 = linalg.mul ins(%9, %23 : tensor<128x64xf32>, tensor<128x64xf32>) outs(%24 : tensor<128x64xf32>) -> tensor<128x64xf32> loc("dot_general#1/mul#3")
      %26 = tensor.extract_slice %arg2[%j, 0] [64, 8] [1, 1] : tensor<256x8xf32> to tensor<64x8xf32>
      %27 = linalg.matmul ins(%25, %26 : tensor<128x64xf32>, tensor<64x8xf32>) outs(%acc_1 : tensor<128x8xf32>) -> tensor<128x8xf32> loc("dot_general#1/dot_general#1")
      scf.yield %27 : tensor<128x8xf32>
    } loc("dot_general#1/for.1")
    %28 = tensor.insert_slice %5 into %acc[%i, 0] [128, 8] [1, 1] : tensor<128x8xf32> into tensor<1024x8xf32>
    scf.yield %28 : tensor<1024x8xf32>
  } loc("dot_general#1/for")
  %29 = tensor.empty() : tensor<1024x8xf32>
  %30 = linalg.add ins(%arg0, %2 : tensor<1024x8xf32>, tensor<1024x8xf32>) outs(%29 : tensor<1024x8xf32>) -> tensor<1024x8xf32> loc("add#2")
  return %30 : tensor<1024x8xf32>
}

