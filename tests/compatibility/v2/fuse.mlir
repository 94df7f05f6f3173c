#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<300xf32>) -> tensor<300xf32> loc("fill#1")
  %c32 = arith.constant 32 : index
  %c0 = arith.constant 0 : index
  %c288 = arith.constant 288 : index
  %2 = scf.for %i = %c0 to %c288 step %c32 iter_args(%acc = %1) -> (tensor<300xf32>) {
    %3 = tensor.extract_slice %acc[%i] [32] [1] : tensor<300xf32> to tensor<32xf32>
    %4 = tensor.empty() : tensor<32x200xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<32x200xf32>) -> tensor<32x200xf32> loc("reduce_sum#0/fill#0"("layer"))
    %6 = tensor.extract_slice %arg0[%i, 0] [32, 16] [1, 1] : tensor<300x16xf32> to tensor<32x16xf32>
    %7 = linalg.matmul ins(%6, %arg1 : tensor<32x16xf32>, tensor<16x200xf32>) outs(%5 : tensor<32x200xf32>) -> tensor<32x200xf32> loc("reduce_sum#0/dot_general#0"("layer"))
    %8 = tensor.empty() : tensor<32x200xf32>
    %9 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%7, %arg2 : tensor<32x200xf32>, tensor<200xf32>) outs(%8 : tensor<32x200xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x200xf32> loc("reduce_sum#0/add#0"("layer"))
    %10 = tensor.empty() : tensor<32x200xf32>
    %11 = linalg.tanh ins(%9 : tensor<32x200xf32>) outs(%10 : tensor<32x200xf32>) -> tensor<32x200xf32> loc("reduce_sum#0/tanh#0"("layer"))
    %12 = tensor.empty() : tensor<32x200xf32>
    %13 = linalg.mul ins(%11, %11 : tensor<32x200xf32>, tensor<32x200xf32>) outs(%12 : tensor<32x200xf32>) -> tensor<32x200xf32> loc("reduce_sum#0/mul#0")
    %14 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%13 : tensor<32x200xf32>) outs(%3 : tensor<32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("reduce_sum#0/reduce_sum#0")
    %15 = tensor.insert_slice %14 into %acc[%i] [32] [1] : tensor<32xf32> into tensor<300xf32>
    scf.yield %15 : tensor<300xf32>
  } loc("reduce_sum#0/for")
  %c300 = arith.constant 300 : index
  %16 = scf.for %i = %c288 to %c300 step %c32 iter_args(%acc = %2) -> (tensor<300xf32>) {
    %17 = tensor.extract_slice %acc[%i] [12] [1] : tensor<300xf32> to tensor<12xf32>
    %18 = tensor.empty() : tensor<12x200xf32>
    %19 = linalg.fill ins(%cst : f32) outs(%18 : tensor<12x200xf32>) -> tensor<12x200xf32> loc("reduce_sum#0/fill#0.1"("layer"))
    %20 = tensor.extract_slice %arg0[%i, 0] [12, 16] [1, 1] : tensor<300x16xf32> to tensor<12x16xf32>
    %21 = linalg.matmul ins(%20, %arg1 : tensor<12x16xf32>, tensor<16x200xf32>) outs(%19 : tensor<12x200xf32>) -> tensor<12x200xf32> loc("reduce_sum#0/dot_general#0.1"("layer"))
    %22 = tensor.empty() : tensor<12x200xf32>
    %23 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%21, %arg2 : tensor<12x200xf32>, tensor<200xf32>) outs(%22 : tensor<12x200xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<12x200xf32> loc("reduce_sum#0/add#0.1"("layer"))
    %24 = tensor.empty() : tensor<12x200xf32>
    %25 = linalg.tanh ins(%23 : tensor<12x200xf32>) outs(%24 : tensor<12x200xf32>) -> tensor<12x200xf32> loc("reduce_sum#0/tanh#0.1"("layer"))
    %26 = tensor.empty() : tensor<12x200xf32>
    %27 = linalg.mul ins(%25, %25 : tensor<12x200xf32>, tensor<12x200xf32>) outs(%26 : tensor<12x200xf32>) -> tensor<12x200xf32> loc("reduce_sum#0/mul#0.1")
    %28 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%27 : tensor<12x200xf32>) outs(%17 : tensor<12xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<12xf32> loc("reduce_sum#0/reduce_sum#0.1")
    %29 = tensor.insert_slice %28 into %acc[%i] [12] [1] : tensor<12xf32> into tensor<300xf32>
    scf.yield %29 : tensor<300xf32>
  } loc("reduce_sum#0/for.1")
  return %16 : tensor<300xf32>
}

