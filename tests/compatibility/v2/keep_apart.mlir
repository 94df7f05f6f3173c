#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_kij = affine_map<(d0, d1, d2) -> (d2, d0, d1)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<300xf32>) -> tensor<300xf32> loc("fill#1")
  %c8 = arith.constant 8 : index
  %c0 = arith.constant 0 : index
  %c296 = arith.constant 296 : index
  %2 = scf.for %i = %c0 to %c296 step %c8 iter_args(%acc = %1) -> (tensor<300xf32>) {
    %3 = tensor.extract_slice %acc[%i] [8] [1] : tensor<300xf32> to tensor<8xf32>
    %4 = tensor.empty() : tensor<8x200xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<8x200xf32>) -> tensor<8x200xf32> loc("reduce_sum#0/fill#0"("layer"))
    %6 = tensor.empty() : tensor<16x8x200xf32>
    %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<16x8x200xf32>) -> tensor<16x8x200xf32> loc("reduce_sum#0/dot_general#0"("layer"))
    %8 = tensor.extract_slice %arg0[%i, 0] [8, 16] [1, 1] : tensor<300x16xf32> to tensor<8x16xf32>
    %9 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_kj, #ijk_kij], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%8, %arg1 : tensor<8x16xf32>, tensor<16x200xf32>) outs(%7 : tensor<16x8x200xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<16x8x200xf32> loc("reduce_sum#0/apart"("layer"))
    %10 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_jk], iterator_types = ["reduction", "parallel", "parallel"]}
        ins(%9 : tensor<16x8x200xf32>) outs(%5 : tensor<8x200xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<8x200xf32> loc("reduce_sum#0/combined"("layer"))
    %11 = tensor.empty() : tensor<8x200xf32>
    %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%10, %arg2 : tensor<8x200xf32>, tensor<200xf32>) outs(%11 : tensor<8x200xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<8x200xf32> loc("reduce_sum#0/add#0"("layer"))
    %13 = tensor.empty() : tensor<8x200xf32>
    %14 = linalg.tanh ins(%12 : tensor<8x200xf32>) outs(%13 : tensor<8x200xf32>) -> tensor<8x200xf32> loc("reduce_sum#0/tanh#0"("layer"))
    %15 = tensor.empty() : tensor<8x200xf32>
    %16 = linalg.mul ins(%14, %14 : tensor<8x200xf32>, tensor<8x200xf32>) outs(%15 : tensor<8x200xf32>) -> tensor<8x200xf32> loc("reduce_sum#0/mul#0")
    %17 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%16 : tensor<8x200xf32>) outs(%3 : tensor<8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<8xf32> loc("reduce_sum#0/reduce_sum#0")
    %18 = tensor.insert_slice %17 into %acc[%i] [8] [1] : tensor<8xf32> into tensor<300xf32>
    scf.yield %18 : tensor<300xf32>
  } loc("reduce_sum#0/for")
  %c300 = arith.constant 300 : index
  %19 = scf.for %i = %c296 to %c300 step %c8 iter_args(%acc = %2) -> (tensor<300xf32>) {
    %20 = tensor.extract_slice %acc[%i] [4] [1] : tensor<300xf32> to tensor<4xf32>
    %21 = tensor.empty() : tensor<4x200xf32>
    %22 = linalg.fill ins(%cst : f32) outs(%21 : tensor<4x200xf32>) -> tensor<4x200xf32> loc("reduce_sum#0/fill#0.1"("layer"))
    %23 = tensor.empty() : tensor<16x4x200xf32>
    %24 = linalg.fill ins(%cst : f32) outs(%23 : tensor<16x4x200xf32>) -> tensor<16x4x200xf32> loc("reduce_sum#0/dot_general#0.1"("layer"))
    %25 = tensor.extract_slice %arg0[%i, 0] [4, 16] [1, 1] : tensor<300x16xf32> to tensor<4x16xf32>
    %26 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_kj, #ijk_kij], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%25, %arg1 : tensor<4x16xf32>, tensor<16x200xf32>) outs(%24 : tensor<16x4x200xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<16x4x200xf32> loc("reduce_sum#0/apart.1"("layer"))
    %27 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_jk], iterator_types = ["reduction", "parallel", "parallel"]}
        ins(%26 : tensor<16x4x200xf32>) outs(%22 : tensor<4x200xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<4x200xf32> loc("reduce_sum#0/combined.1"("layer"))
    %28 = tensor.empty() : tensor<4x200xf32>
    %29 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%27, %arg2 : tensor<4x200xf32>, tensor<200xf32>) outs(%28 : tensor<4x200xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<4x200xf32> loc("reduce_sum#0/add#0.1"("layer"))
    %30 = tensor.empty() : tensor<4x200xf32>
    %31 = linalg.tanh ins(%29 : tensor<4x200xf32>) outs(%30 : tensor<4x200xf32>) -> tensor<4x200xf32> loc("reduce_sum#0/tanh#0.1"("layer"))
    %32 = tensor.empty() : tensor<4x200xf32>
    %33 = linalg.mul ins(%31, %31 : tensor<4x200xf32>, tensor<4x200xf32>) outs(%32 : tensor<4x200xf32>) -> tensor<4x200xf32> loc("reduce_sum#0/mul#0.1")
    %34 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%33 : tensor<4x200xf32>) outs(%20 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<4xf32> loc("reduce_sum#0/reduce_sum#0.1")
    %35 = tensor.insert_slice %34 into %acc[%i] [4] [1] : tensor<4xf32> into tensor<300xf32>
    scf.yield %35 : tensor<300xf32>
  } loc("reduce_sum#0/for.1")
  return %19 : tensor<300xf32>
}

