#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300x200xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<300x200xf32>) -> tensor<300x200xf32> loc("fill#0"("layer"))
  %2 = linalg.matmul ins(%arg0, %arg1 : tensor<300x16xf32>, tensor<16x200xf32>) outs(%1 : tensor<300x200xf32>) -> tensor<300x200xf32> loc("dot_general#0"("layer"))
  %3 = tensor.empty() : tensor<300x200xf32>
  %4 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2, %arg2 : tensor<300x200xf32>, tensor<200xf32>) outs(%3 : tensor<300x200xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.addf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<300x200xf32> loc("add#0"("layer"))
  %5 = tensor.empty() : tensor<300x200xf32>
  %6 = linalg.tanh ins(%4 : tensor<300x200xf32>) outs(%5 : tensor<300x200xf32>) -> tensor<300x200xf32> loc("tanh#0"("layer"))
  %7 = tensor.empty() : tensor<300xf32>
  %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<300xf32>) -> tensor<300xf32> loc("fill#1")
  %c32 = arith.constant 32 : index
  %c0 = arith.constant 0 : index
  %c288 = arith.constant 288 : index
  %9 = scf.for %i = %c0 to %c288 step %c32 iter_args(%acc = %8) -> (tensor<300xf32>) {
    %10 = tensor.extract_slice %acc[%i] [32] [1] : tensor<300xf32> to tensor<32xf32>
    %11 = tensor.extract_slice %6[%i, 0] [32, 200] [1, 1] : tensor<300x200xf32> to tensor<32x200xf32>
    %12 = tensor.empty() : tensor<32x200xf32>
    %13 = linalg.mul ins(%11, %11 : tensor<32x200xf32>, tensor<32x200xf32>) outs(%12 : tensor<32x200xf32>) -> tensor<32x200xf32> loc("reduce_sum#0/extract_slice.1/mul#0")
    %14 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%13 : tensor<32x200xf32>) outs(%10 : tensor<32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("reduce_sum#0/reduce_sum#0")
    %15 = tensor.insert_slice %14 into %acc[%i] [32] [1] : tensor<32xf32> into tensor<300xf32>
    scf.yield %15 : tensor<300xf32>
  } loc("reduce_sum#0/for")
  %c300 = arith.constant 300 : index
  %16 = scf.for %i = %c288 to %c300 step %c32 iter_args(%acc = %9) -> (tensor<300xf32>) {
    %17 = tensor.extract_slice %acc[%i] [12] [1] : tensor<300xf32> to tensor<12xf32>
    %18 = tensor.extract_slice %6[%i, 0] [12, 200] [1, 1] : tensor<300x200xf32> to tensor<12x200xf32>
    %19 = tensor.empty() : tensor<12x200xf32>
    %20 = linalg.mul ins(%18, %18 : tensor<12x200xf32>, tensor<12x200xf32>) outs(%19 : tensor<12x200xf32>) -> tensor<12x200xf32> loc("reduce_sum#0/extract_slice.3/mul#0")
    %21 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%20 : tensor<12x200xf32>) outs(%17 : tensor<12xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<12xf32> loc("reduce_sum#0/reduce_sum#0.1")
    %22 = tensor.insert_slice %21 into %acc[%i] [12] [1] : tensor<12xf32> into tensor<300xf32>
    scf.yield %22 : tensor<300xf32>
  } loc("reduce_sum#0/for.1")
  return %16 : tensor<300xf32>
}

