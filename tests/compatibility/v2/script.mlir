#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300x200xf32>
  %c32 = arith.constant 32 : index
  %c0 = arith.constant 0 : index
  %c288 = arith.constant 288 : index
  %1 = scf.for %i = %c0 to %c288 step %c32 iter_args(%acc = %0) -> (tensor<300x200xf32>) {
    %2 = tensor.extract_slice %acc[%i, 0] [32, 200] [1, 1] : tensor<300x200xf32> to tensor<32x200xf32>
    %3 = tensor.empty() : tensor<32x200xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<32x200xf32>) -> tensor<32x200xf32> loc("tanh#0/fill#0"("layer"))
    %5 = tensor.extract_slice %arg0[%i, 0] [32, 16] [1, 1] : tensor<300x16xf32> to tensor<32x16xf32>
    %6 = linalg.matmul ins(%5, %arg1 : tensor<32x16xf32>, tensor<16x200xf32>) outs(%4 : tensor<32x200xf32>) -> tensor<32x200xf32> loc("tanh#0/dot_general#0"("layer"))
    %7 = tensor.empty() : tensor<32x200xf32>
    %8 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%6, %arg2 : tensor<32x200xf32>, tensor<200xf32>) outs(%7 : tensor<32x200xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x200xf32> loc("tanh#0/add#0"("layer"))
    %9 = linalg.tanh ins(%8 : tensor<32x200xf32>) outs(%2 : tensor<32x200xf32>) -> tensor<32x200xf32> loc("tanh#0/tanh#0"("layer"))
    %10 = tensor.insert_slice %9 into %acc[%i, 0] [32, 200] [1, 1] : tensor<32x200xf32> into tensor<300x200xf32>
    scf.yield %10 : tensor<300x200xf32>
  } loc("tanh#0/for"("layer"))
  %c300 = arith.constant 300 : index
  %11 = scf.for %i = %c288 to %c300 step %c32 iter_args(%acc = %1) -> (tensor<300x200xf32>) {
    %12 = tensor.extract_slice %acc[%i, 0] [12, 200] [1, 1] : tensor<300x200xf32> to tensor<12x200xf32>
    %13 = tensor.empty() : tensor<12x200xf32>
    %14 = linalg.fill ins(%cst : f32) outs(%13 : tensor<12x200xf32>) -> tensor<12x200xf32> loc("tanh#0/fill#0.1"("layer"))
    %15 = tensor.extract_slice %arg0[%i, 0] [12, 16] [1, 1] : tensor<300x16xf32> to tensor<12x16xf32>
    %16 = linalg.matmul ins(%15, %arg1 : tensor<12x16xf32>, tensor<16x200xf32>) outs(%14 : tensor<12x200xf32>) -> tensor<12x200xf32> loc("tanh#0/dot_general#0.1"("layer"))
    %17 = tensor.empty() : tensor<12x200xf32>
    %18 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%16, %arg2 : tensor<12x200xf32>, tensor<200xf32>) outs(%17 : tensor<12x200xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<12x200xf32> loc("tanh#0/add#0.1"("layer"))
    %19 = linalg.tanh ins(%18 : tensor<12x200xf32>) outs(%12 : tensor<12x200xf32>) -> tensor<12x200xf32> loc("tanh#0/tanh#0.1"("layer"))
    %20 = tensor.insert_slice %19 into %acc[%i, 0] [12, 200] [1, 1] : tensor<12x200xf32> into tensor<300x200xf32>
    scf.yield %20 : tensor<300x200xf32>
  } loc("tanh#0/for.1"("layer"))
  %21 = tensor.empty() : tensor<300x200xf32>
  %22 = linalg.mul ins(%11, %11 : tensor<300x200xf32>, tensor<300x200xf32>) outs(%21 : tensor<300x200xf32>) -> tensor<300x200xf32> loc("mul#0")
  %23 = tensor.empty() : tensor<300xf32>
  %24 = linalg.fill ins(%cst : f32) outs(%23 : tensor<300xf32>) -> tensor<300xf32> loc("fill#1")
  %25 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%22 : tensor<300x200xf32>) outs(%24 : tensor<300xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<300xf32> loc("reduce_sum#0")
  return %25 : tensor<300xf32>
}

