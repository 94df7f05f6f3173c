#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<300xf32>) -> tensor<300xf32> loc("fill#1")
  %2 = tensor.empty() : tensor<300x16xf32>
  %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<300x16xf32>) -> tensor<300x16xf32> loc("reduce_sum#0/reduce_sum#0")
  %c0 = arith.constant 0 : index
  %c200 = arith.constant 200 : index
  %c16 = arith.constant 16 : index
  %4 = scf.for %i = %c0 to %c200 step %c16 iter_args(%acc = %3) -> (tensor<300x16xf32>) {
    %5 = affine.min affine_map<(d0) -> (16, -d0 + 200)>(%i)
    %6 = tensor.extract_slice %acc[0, 0] [300, %5] [1, 1] : tensor<300x16xf32> to tensor<300x?xf32>
    %7 = tensor.empty(%5) : tensor<300x?xf32>
    %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<300x?xf32>) -> tensor<300x?xf32> loc("reduce_sum#0/fill#0"("layer"))
    %9 = tensor.extract_slice %arg1[0, %i] [16, %5] [1, 1] : tensor<16x200xf32> to tensor<16x?xf32>
    %10 = linalg.matmul ins(%arg0, %9 : tensor<300x16xf32>, tensor<16x?xf32>) outs(%8 : tensor<300x?xf32>) -> tensor<300x?xf32> loc("reduce_sum#0/dot_general#0"("layer"))
    %11 = tensor.empty(%5) : tensor<300x?xf32>
    %12 = tensor.extract_slice %arg2[%i] [%5] [1] : tensor<200xf32> to tensor<?xf32>
    %13 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%10, %12 : tensor<300x?xf32>, tensor<?xf32>) outs(%11 : tensor<300x?xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<300x?xf32> loc("reduce_sum#0/add#0"("layer"))
    %14 = tensor.empty(%5) : tensor<300x?xf32>
    %15 = linalg.tanh ins(%13 : tensor<300x?xf32>) outs(%14 : tensor<300x?xf32>) -> tensor<300x?xf32> loc("reduce_sum#0/tanh#0"("layer"))
    %16 = tensor.empty(%5) : tensor<300x?xf32>
    %17 = linalg.mul ins(%15, %15 : tensor<300x?xf32>, tensor<300x?xf32>) outs(%16 : tensor<300x?xf32>) -> tensor<300x?xf32> loc("reduce_sum#0/mul#0")
    %18 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%17 : tensor<300x?xf32>) outs(%6 : tensor<300x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<300x?xf32> loc("reduce_sum#0/reduce_sum#0.1")
    %19 = tensor.insert_slice %18 into %acc[0, 0] [300, %5] [1, 1] : tensor<300x?xf32> into tensor<300x16xf32>
    scf.yield %19 : tensor<300x16xf32>
  } loc("reduce_sum#0/for")
  %20 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%4 : tensor<300x16xf32>) outs(%1 : tensor<300xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<300xf32> loc("reduce_sum#0/reduce_sum#0.2")
  return %20 : tensor<300xf32>
}

