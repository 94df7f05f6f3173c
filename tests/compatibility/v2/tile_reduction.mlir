#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<300xf32>) -> tensor<300xf32> loc("fill#1")
  %2 = tensor.empty() : tensor<300x16xf32>
  %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<300x16xf32>) -> tensor<300x16xf32> loc("reduce_sum#0/reduce_sum#0")
  %c16 = arith.constant 16 : index
  %c0 = arith.constant 0 : index
  %c192 = arith.constant 192 : index
  %4 = scf.for %i = %c0 to %c192 step %c16 iter_args(%acc = %3) -> (tensor<300x16xf32>) {
    %5 = tensor.empty() : tensor<300x16xf32>
    %6 = linalg.fill ins(%cst : f32) outs(%5 : tensor<300x16xf32>) -> tensor<300x16xf32> loc("reduce_sum#0/fill#0"("layer"))
    %7 = tensor.extract_slice %arg1[0, %i] [16, 16] [1, 1] : tensor<16x200xf32> to tensor<16x16xf32>
    %8 = linalg.matmul ins(%arg0, %7 : tensor<300x16xf32>, tensor<16x16xf32>) outs(%6 : tensor<300x16xf32>) -> tensor<300x16xf32> loc("reduce_sum#0/dot_general#0"("layer"))
    %9 = tensor.empty() : tensor<300x16xf32>
    %10 = tensor.extract_slice %arg2[%i] [16] [1] : tensor<200xf32> to tensor<16xf32>
    %11 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%8, %10 : tensor<300x16xf32>, tensor<16xf32>) outs(%9 : tensor<300x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<300x16xf32> loc("reduce_sum#0/add#0"("layer"))
    %12 = tensor.empty() : tensor<300x16xf32>
    %13 = linalg.tanh ins(%11 : tensor<300x16xf32>) outs(%12 : tensor<300x16xf32>) -> tensor<300x16xf32> loc("reduce_sum#0/tanh#0"("layer"))
    %14 = tensor.empty() : tensor<300x16xf32>
    %15 = linalg.mul ins(%13, %13 : tensor<300x16xf32>, tensor<300x16xf32>) outs(%14 : tensor<300x16xf32>) -> tensor<300x16xf32> loc("reduce_sum#0/mul#0")
    %16 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%15 : tensor<300x16xf32>) outs(%acc : tensor<300x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<300x16xf32> loc("reduce_sum#0/reduce_sum#0.1")
    scf.yield %16 : tensor<300x16xf32>
  } loc("reduce_sum#0/for")
  %c200 = arith.constant 200 : index
  %17 = scf.for %i = %c192 to %c200 step %c16 iter_args(%acc = %4) -> (tensor<300x16xf32>) {
    %18 = tensor.extract_slice %acc[0, 0] [300, 8] [1, 1] : tensor<300x16xf32> to tensor<300x8xf32>
    %19 = tensor.empty() : tensor<300x8xf32>
    %20 = linalg.fill ins(%cst : f32) outs(%19 : tensor<300x8xf32>) -> tensor<300x8xf32> loc("reduce_sum#0/fill#0.1"("layer"))
    %21 = tensor.extract_slice %arg1[0, %i] [16, 8] [1, 1] : tensor<16x200xf32> to tensor<16x8xf32>
    %22 = linalg.matmul ins(%arg0, %21 : tensor<300x16xf32>, tensor<16x8xf32>) outs(%20 : tensor<300x8xf32>) -> tensor<300x8xf32> loc("reduce_sum#0/dot_general#0.1"("layer"))
    %23 = tensor.empty() : tensor<300x8xf32>
    %24 = tensor.extract_slice %arg2[%i] [8] [1] : tensor<200xf32> to tensor<8xf32>
    %25 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%22, %24 : tensor<300x8xf32>, tensor<8xf32>) outs(%23 : tensor<300x8xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<300x8xf32> loc("reduce_sum#0/add#0.1"("layer"))
    %26 = tensor.empty() : tensor<300x8xf32>
    %27 = linalg.tanh ins(%25 : tensor<300x8xf32>) outs(%26 : tensor<300x8xf32>) -> tensor<300x8xf32> loc("reduce_sum#0/tanh#0.1"("layer"))
    %28 = tensor.empty() : tensor<300x8xf32>
    %29 = linalg.mul ins(%27, %27 : tensor<300x8xf32>, tensor<300x8xf32>) outs(%28 : tensor<300x8xf32>) -> tensor<300x8xf32> loc("reduce_sum#0/mul#0.1")
    %30 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%29 : tensor<300x8xf32>) outs(%18 : tensor<300x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<300x8xf32> loc("reduce_sum#0/reduce_sum#0.2")
    %31 = tensor.insert_slice %30 into %acc[0, 0] [300, 8] [1, 1] : tensor<300x8xf32> into tensor<300x16xf32>
    scf.yield %31 : tensor<300x16xf32>
  } loc("reduce_sum#0/for.1")
  %32 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%17 : tensor<300x16xf32>) outs(%1 : tensor<300xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<300xf32> loc("reduce_sum#0/reduce_sum#0.3")
  return %32 : tensor<300xf32>
}

