#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<300xf32>) -> tensor<300xf32> loc("fill#1")
  %c64 = arith.constant 64 : index
  %c0 = arith.constant 0 : index
  %c192 = arith.constant 192 : index
  %c32 = arith.constant 32 : index
  %c288 = arith.constant 288 : index
  %c300 = arith.constant 300 : index
  %2 = scf.for %i = %c0 to %c192 step %c64 iter_args(%acc = %1) -> (tensor<300xf32>) {
    %3 = tensor.extract_slice %arg1[0, %i] [16, 64] [1, 1] : tensor<16x200xf32> to tensor<16x64xf32>
    %4 = tensor.extract_slice %arg2[%i] [64] [1] : tensor<200xf32> to tensor<64xf32>
    %5 = scf.for %j = %c0 to %c288 step %c32 iter_args(%acc_1 = %acc) -> (tensor<300xf32>) {
      %6 = tensor.extract_slice %acc_1[%j] [32] [1] : tensor<300xf32> to tensor<32xf32>
      %7 = tensor.empty() : tensor<32x64xf32>
      %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<32x64xf32>) -> tensor<32x64xf32> loc("reduce_sum#0/fill#0"("layer"))
      %9 = tensor.extract_slice %arg0[%j, 0] [32, 16] [1, 1] : tensor<300x16xf32> to tensor<32x16xf32>
      %10 = linalg.matmul ins(%9, %3 : tensor<32x16xf32>, tensor<16x64xf32>) outs(%8 : tensor<32x64xf32>) -> tensor<32x64xf32> loc("reduce_sum#0/dot_general#0"("layer"))
      %11 = tensor.empty() : tensor<32x64xf32>
      %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%10, %4 : tensor<32x64xf32>, tensor<64xf32>) outs(%11 : tensor<32x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<32x64xf32> loc("reduce_sum#0/add#0"("layer"))
      %13 = tensor.empty() : tensor<32x64xf32>
      %14 = linalg.tanh ins(%12 : tensor<32x64xf32>) outs(%13 : tensor<32x64xf32>) -> tensor<32x64xf32> loc("reduce_sum#0/tanh#0"("layer"))
      %15 = tensor.empty() : tensor<32x64xf32>
      %16 = linalg.mul ins(%14, %14 : tensor<32x64xf32>, tensor<32x64xf32>) outs(%15 : tensor<32x64xf32>) -> tensor<32x64xf32> loc("reduce_sum#0/mul#0")
      %17 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%16 : tensor<32x64xf32>) outs(%6 : tensor<32xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<32xf32> loc("reduce_sum#0/reduce_sum#0")
      %18 = tensor.insert_slice %17 into %acc_1[%j] [32] [1] : tensor<32xf32> into tensor<300xf32>
      scf.yield %18 : tensor<300xf32>
    } loc("reduce_sum#0/for.1")
    %19 = scf.for %j = %c288 to %c300 step %c32 iter_args(%acc_1 = %5) -> (tensor<300xf32>) {
      %20 = tensor.extract_slice %acc_1[%j] [12] [1] : tensor<300xf32> to tensor<12xf32>
      %21 = tensor.empty() : tensor<12x64xf32>
      %22 = linalg.fill ins(%cst : f32) outs(%21 : tensor<12x64xf32>) -> tensor<12x64xf32> loc("reduce_sum#0/fill#0.1"("layer"))
      %23 = tensor.extract_slice %arg0[%j, 0] [12, 16] [1, 1] : tensor<300x16xf32> to tensor<12x16xf32>
      %24 = linalg.matmul ins(%23, %3 : tensor<12x16xf32>, tensor<16x64xf32>) outs(%22 : tensor<12x64xf32>) -> tensor<12x64xf32> loc("reduce_sum#0/dot_general#0.1"("layer"))
      %25 = tensor.empty() : tensor<12x64xf32>
      %26 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%24, %4 : tensor<12x64xf32>, tensor<64xf32>) outs(%25 : tensor<12x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<12x64xf32> loc("reduce_sum#0/add#0.1"("layer"))
      %27 = tensor.empty() : tensor<12x64xf32>
      %28 = linalg.tanh ins(%26 : tensor<12x64xf32>) outs(%27 : tensor<12x64xf32>) -> tensor<12x64xf32> loc("reduce_sum#0/tanh#0.1"("layer"))
      %29 = tensor.empty() : tensor<12x64xf32>
      %30 = linalg.mul ins(%28, %28 : tensor<12x64xf32>, tensor<12x64xf32>) outs(%29 : tensor<12x64xf32>) -> tensor<12x64xf32> loc("reduce_sum#0/mul#0.1")
      %31 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%30 : tensor<12x64xf32>) outs(%20 : tensor<12xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<12xf32> loc("reduce_sum#0/reduce_sum#0.1")
      %32 = tensor.insert_slice %31 into %acc_1[%j] [12] [1] : tensor<12xf32> into tensor<300xf32>
      scf.yield %32 : tensor<300xf32>
    } loc("reduce_sum#0/for.2")
    scf.yield %19 : tensor<300xf32>
  } loc("reduce_sum#0/for")
  %c200 = arith.constant 200 : index
  %33 = scf.for %i = %c192 to %c200 step %c64 iter_args(%acc = %2) -> (tensor<300xf32>) {
    %34 = tensor.extract_slice %arg1[0, %i] [16, 8] [1, 1] : tensor<16x200xf32> to tensor<16x8xf32>
    %35 = tensor.extract_slice %arg2[%i] [8] [1] : tensor<200xf32> to tensor<8xf32>
    %36 = scf.for %j = %c0 to %c288 step %c32 iter_args(%acc_1 = %acc) -> (tensor<300xf32>) {
      %37 = tensor.extract_slice %acc_1[%j] [32] [1] : tensor<300xf32> to tensor<32xf32>
      %38 = tensor.empty() : tensor<32x8xf32>
      %39 = linalg.fill ins(%cst : f32) outs(%38 : tensor<32x8xf32>) -> tensor<32x8xf32> loc("reduce_sum#0/fill#0.2"("layer"))
      %40 = tensor.extract_slice %arg0[%j, 0] [32, 16] [1, 1] : tensor<300x16xf32> to tensor<32x16xf32>
      %41 = linalg.matmul ins(%40, %34 : tensor<32x16xf32>, tensor<16x8xf32>) outs(%39 : tensor<32x8xf32>) -> tensor<32x8xf32> loc("reduce_sum#0/dot_general#0.2"("layer"))
      %42 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%41, %35 : tensor<32x8xf32>, tensor<8xf32>) outs(%38 : tensor<32x8xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<32x8xf32> loc("reduce_sum#0/add#0.2"("layer"))
      %43 = linalg.tanh ins(%42 : tensor<32x8xf32>) outs(%38 : tensor<32x8xf32>) -> tensor<32x8xf32> loc("reduce_sum#0/tanh#0.2"("layer"))
      %44 = linalg.mul ins(%43, %43 : tensor<32x8xf32>, tensor<32x8xf32>) outs(%38 : tensor<32x8xf32>) -> tensor<32x8xf32> loc("reduce_sum#0/mul#0.2")
      %45 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%44 : tensor<32x8xf32>) outs(%37 : tensor<32xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<32xf32> loc("reduce_sum#0/reduce_sum#0.2")
      %46 = tensor.insert_slice %45 into %acc_1[%j] [32] [1] : tensor<32xf32> into tensor<300xf32>
      scf.yield %46 : tensor<300xf32>
    } loc("reduce_sum#0/for.4")
    %47 = scf.for %j = %c288 to %c300 step %c32 iter_args(%acc_1 = %36) -> (tensor<300xf32>) {
      %48 = tensor.extract_slice %acc_1[%j] [12] [1] : tensor<300xf32> to tensor<12xf32>
      %49 = tensor.empty() : tensor<12x8xf32>
      %50 = linalg.fill ins(%cst : f32) outs(%49 : tensor<12x8xf32>) -> tensor<12x8xf32> loc("reduce_sum#0/fill#0.3"("layer"))
      %51 = tensor.extract_slice %arg0[%j, 0] [12, 16] [1, 1] : tensor<300x16xf32> to tensor<12x16xf32>
      %52 = linalg.matmul ins(%51, %34 : tensor<12x16xf32>, tensor<16x8xf32>) outs(%50 : tensor<12x8xf32>) -> tensor<12x8xf32> loc("reduce_sum#0/dot_general#0.3"("layer"))
      %53 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%52, %35 : tensor<12x8xf32>, tensor<8xf32>) outs(%49 : tensor<12x8xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<12x8xf32> loc("reduce_sum#0/add#0.3"("layer"))
      %54 = linalg.tanh ins(%53 : tensor<12x8xf32>) outs(%49 : tensor<12x8xf32>) -> tensor<12x8xf32> loc("reduce_sum#0/tanh#0.3"("layer"))
      %55 = linalg.mul ins(%54, %54 : tensor<12x8xf32>, tensor<12x8xf32>) outs(%49 : tensor<12x8xf32>) -> tensor<12x8xf32> loc("reduce_sum#0/mul#0.3")
      %56 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%55 : tensor<12x8xf32>) outs(%48 : tensor<12xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<12xf32> loc("reduce_sum#0/reduce_sum#0.3")
      %57 = tensor.insert_slice %56 into %acc_1[%j] [12] [1] : tensor<12xf32> into tensor<300xf32>
      scf.yield %57 : tensor<300xf32>
    } loc("reduce_sum#0/for.5")
    scf.yield %47 : tensor<300xf32>
  } loc("reduce_sum#0/for.3")
  return %33 : tensor<300xf32>
}

