#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300xf32>
  %1 = scf.forall (%i) in (7) shared_outs(%shared = %0) -> (tensor<300xf32>) {
    %2 = affine.apply affine_map<(d0) -> (d0 * 43)>(%i)
    %3 = affine.min affine_map<(d0) -> (43, -d0 * 43 + 300)>(%i)
    %4 = tensor.extract_slice %shared[%2] [%3] [1] : tensor<300xf32> to tensor<?xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<?xf32>) -> tensor<?xf32> loc("reduce_sum#0/extract_slice/fill#1")
    %6 = tensor.empty(%3) : tensor<?x200xf32>
    %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<?x200xf32>) -> tensor<?x200xf32> loc("reduce_sum#0/fill#0"("layer"))
    %8 = tensor.extract_slice %arg0[%2, 0] [%3, 16] [1, 1] : tensor<300x16xf32> to tensor<?x16xf32>
    %9 = linalg.matmul ins(%8, %arg1 : tensor<?x16xf32>, tensor<16x200xf32>) outs(%7 : tensor<?x200xf32>) -> tensor<?x200xf32> loc("reduce_sum#0/dot_general#0"("layer"))
    %10 = tensor.empty(%3) : tensor<?x200xf32>
    %11 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%9, %arg2 : tensor<?x200xf32>, tensor<200xf32>) outs(%10 : tensor<?x200xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<?x200xf32> loc("reduce_sum#0/add#0"("layer"))
    %12 = tensor.empty(%3) : tensor<?x200xf32>
    %13 = linalg.tanh ins(%11 : tensor<?x200xf32>) outs(%12 : tensor<?x200xf32>) -> tensor<?x200xf32> loc("reduce_sum#0/tanh#0"("layer"))
    %14 = tensor.empty(%3) : tensor<?x200xf32>
    %15 = linalg.mul ins(%13, %13 : tensor<?x200xf32>, tensor<?x200xf32>) outs(%14 : tensor<?x200xf32>) -> tensor<?x200xf32> loc("reduce_sum#0/mul#0")
    %16 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%15 : tensor<?x200xf32>) outs(%5 : tensor<?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<?xf32> loc("reduce_sum#0/reduce_sum#0")
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %16 into %shared[%2] [%3] [1] : tensor<?xf32> into tensor<300xf32>
    }
  } loc("reduce_sum#0/forall")
  return %1 : tensor<300xf32>
}

