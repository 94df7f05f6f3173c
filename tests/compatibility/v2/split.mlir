#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300x200xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<300x200xf32>) -> tensor<300x200xf32> loc("fill#0"("layer"))
  %2 = tensor.empty() : tensor<100x200xf32>
  %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<100x200xf32>) -> tensor<100x200xf32> loc("dot_general#0/extract_slice"("layer"))
  %4 = tensor.extract_slice %arg0[0, 0] [100, 16] [1, 1] : tensor<300x16xf32> to tensor<100x16xf32>
  %5 = linalg.matmul ins(%4, %arg1 : tensor<100x16xf32>, tensor<16x200xf32>) outs(%3 : tensor<100x200xf32>) -> tensor<100x200xf32> loc("dot_general#0/dot_general#0"("layer"))
  %6 = tensor.insert_slice %5 into %1[0, 0] [100, 200] [1, 1] : tensor<100x200xf32> into tensor<300x200xf32>
  %7 = tensor.extract_slice %6[100, 0] [200, 200] [1, 1] : tensor<300x200xf32> to tensor<200x200xf32>
  %8 = tensor.extract_slice %arg0[100, 0] [200, 16] [1, 1] : tensor<300x16xf32> to tensor<200x16xf32>
  %9 = linalg.matmul ins(%8, %arg1 : tensor<200x16xf32>, tensor<16x200xf32>) outs(%7 : tensor<200x200xf32>) -> tensor<200x200xf32> loc("dot_general#0/dot_general#0.1"("layer"))
  %10 = tensor.insert_slice %9 into %6[100, 0] [200, 200] [1, 1] : tensor<200x200xf32> into tensor<300x200xf32>
  %11 = tensor.empty() : tensor<300x200xf32>
  %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%10, %arg2 : tensor<300x200xf32>, tensor<200xf32>) outs(%11 : tensor<300x200xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.addf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<300x200xf32> loc("add#0"("layer"))
  %13 = tensor.empty() : tensor<300x200xf32>
  %c64 = arith.constant 64 : index
  %c0 = arith.constant 0 : index
  %c256 = arith.constant 256 : index
  %14 = scf.for %i = %c0 to %c256 step %c64 iter_args(%acc = %13) -> (tensor<300x200xf32>) {
    %15 = tensor.extract_slice %acc[%i, 0] [64, 200] [1, 1] : tensor<300x200xf32> to tensor<64x200xf32>
    %16 = tensor.extract_slice %12[%i, 0] [64, 200] [1, 1] : tensor<300x200xf32> to tensor<64x200xf32>
    %17 = linalg.tanh ins(%16 : tensor<64x200xf32>) outs(%15 : tensor<64x200xf32>) -> tensor<64x200xf32> loc("tanh#0/tanh#0"("layer"))
    %18 = tensor.insert_slice %17 into %acc[%i, 0] [64, 200] [1, 1] : tensor<64x200xf32> into tensor<300x200xf32>
    scf.yield %18 : tensor<300x200xf32>
  } loc("tanh#0/for"("layer"))
  %c300 = arith.constant 300 : index
  %19 = scf.for %i = %c256 to %c300 step %c64 iter_args(%acc = %14) -> (tensor<300x200xf32>) {
    %20 = tensor.extract_slice %acc[%i, 0] [44, 200] [1, 1] : tensor<300x200xf32> to tensor<44x200xf32>
    %21 = tensor.extract_slice %12[%i, 0] [44, 200] [1, 1] : tensor<300x200xf32> to tensor<44x200xf32>
    %22 = linalg.tanh ins(%21 : tensor<44x200xf32>) outs(%20 : tensor<44x200xf32>) -> tensor<44x200xf32> loc("tanh#0/tanh#0.1"("layer"))
    %23 = tensor.insert_slice %22 into %acc[%i, 0] [44, 200] [1, 1] : tensor<44x200xf32> into tensor<300x200xf32>
    scf.yield %23 : tensor<300x200xf32>
  } loc("tanh#0/for.1"("layer"))
  %24 = tensor.empty() : tensor<300x200xf32>
  %25 = linalg.mul ins(%19, %19 : tensor<300x200xf32>, tensor<300x200xf32>) outs(%24 : tensor<300x200xf32>) -> tensor<300x200xf32> loc("mul#0")
  %26 = tensor.empty() : tensor<300xf32>
  %27 = linalg.fill ins(%cst : f32) outs(%26 : tensor<300xf32>) -> tensor<300xf32> loc("fill#1")
  %28 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%25 : tensor<300x200xf32>) outs(%27 : tensor<300xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<300xf32> loc("reduce_sum#0")
  return %28 : tensor<300xf32>
}

