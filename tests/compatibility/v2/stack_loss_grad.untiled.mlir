#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @lambda(%arg0: tensor<12x16x16xf32>, %arg1: tensor<2048x16xf32>) -> (tensor<12x16x16xf32>, tensor<2048x16xf32>) {
  %0 = tensor.empty() : tensor<12x2048x16xf32>
  %1 = tensor.empty() : tensor<12x2048x16xf32>
  %2 = tensor.empty() : tensor<12x2048x16xf32>
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %c1 = arith.constant 1 : index
  %3, %4, %5, %6 = scf.for %i = %c0 to %c12 step %c1 iter_args(%acc = %arg1, %acc_1 = %0, %acc_2 = %1, %acc_3 = %2) -> (tensor<2048x16xf32>, tensor<12x2048x16xf32>, tensor<12x2048x16xf32>, tensor<12x2048x16xf32>) {
    %7 = tensor.extract_slice %arg0[%i, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<12x16x16xf32> to tensor<16x16xf32>
    %cst = arith.constant 0.0 : f32
    %8 = tensor.empty() : tensor<2048x16xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%8 : tensor<2048x16xf32>) -> tensor<2048x16xf32> loc("fill#0")
    %10 = linalg.matmul ins(%acc, %7 : tensor<2048x16xf32>, tensor<16x16xf32>) outs(%9 : tensor<2048x16xf32>) -> tensor<2048x16xf32> loc("dot_general#0")
    %cst_1 = arith.constant 8.0 : f32
    %11 = tensor.empty() : tensor<2048x16xf32>
    %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%10, %cst_1 : tensor<2048x16xf32>, f32) outs(%11 : tensor<2048x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<2048x16xf32> loc("div#0")
    %13 = tensor.empty() : tensor<2048x16xf32>
    %14 = linalg.tanh ins(%12 : tensor<2048x16xf32>) outs(%13 : tensor<2048x16xf32>) -> tensor<2048x16xf32> loc("tanh#0")
    %cst_2 = arith.constant 1.0 : f32
    %15 = tensor.empty() : tensor<2048x16xf32>
    %16 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%cst_2, %14 : f32, tensor<2048x16xf32>) outs(%15 : tensor<2048x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<2048x16xf32> loc("sub#0")
    %17 = tensor.empty() : tensor<2048x16xf32>
    %18 = linalg.add ins(%acc, %14 : tensor<2048x16xf32>, tensor<2048x16xf32>) outs(%17 : tensor<2048x16xf32>) -> tensor<2048x16xf32> loc("add#0")
    %19 = tensor.expand_shape %acc [[0, 1], [2]] output_shape [1, 2048, 16] : tensor<2048x16xf32> into tensor<1x2048x16xf32>
    %20 = tensor.insert_slice %19 into %acc_1[%i, 0, 0] [1, 2048, 16] [1, 1, 1] : tensor<1x2048x16xf32> into tensor<12x2048x16xf32>
    %21 = tensor.expand_shape %14 [[0, 1], [2]] output_shape [1, 2048, 16] : tensor<2048x16xf32> into tensor<1x2048x16xf32>
    %22 = tensor.insert_slice %21 into %acc_2[%i, 0, 0] [1, 2048, 16] [1, 1, 1] : tensor<1x2048x16xf32> into tensor<12x2048x16xf32>
    %23 = tensor.expand_shape %16 [[0, 1], [2]] output_shape [1, 2048, 16] : tensor<2048x16xf32> into tensor<1x2048x16xf32>
    %24 = tensor.insert_slice %23 into %acc_3[%i, 0, 0] [1, 2048, 16] [1, 1, 1] : tensor<1x2048x16xf32> into tensor<12x2048x16xf32>
    scf.yield %18, %20, %22, %24 : tensor<2048x16xf32>, tensor<12x2048x16xf32>, tensor<12x2048x16xf32>, tensor<12x2048x16xf32>
  } loc("scan#0")
  %cst = arith.constant 2.0 : f32
  %25 = tensor.empty() : tensor<2048x16xf32>
  %26 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst, %3 : f32, tensor<2048x16xf32>) outs(%25 : tensor<2048x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2048x16xf32> loc("mul#0")
  %cst_1 = arith.constant 1.0 : f32
  %cst_2 = arith.constant 32768.0 : f32
  %27 = tensor.empty() : tensor<f32>
  %28 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_1, %cst_2 : f32, f32) outs(%27 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("div#1")
  %29 = tensor.empty() : tensor<2048x16xf32>
  %30 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%28, %26 : tensor<f32>, tensor<2048x16xf32>) outs(%29 : tensor<2048x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2048x16xf32> loc("mul#1")
  %31 = tensor.empty() : tensor<12x16x16xf32>
  %32, %33 = scf.for %i = %c0 to %c12 step %c1 iter_args(%acc = %30, %acc_1 = %31) -> (tensor<2048x16xf32>, tensor<12x16x16xf32>) {
    %34 = affine.apply affine_map<(d0) -> (-d0 + 11)>(%i)
    %35 = tensor.extract_slice %arg0[%34, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<12x16x16xf32> to tensor<16x16xf32>
    %36 = tensor.extract_slice %4[%34, 0, 0] [1, 2048, 16] [1, 1, 1] : tensor<12x2048x16xf32> to tensor<2048x16xf32>
    %37 = tensor.extract_slice %5[%34, 0, 0] [1, 2048, 16] [1, 1, 1] : tensor<12x2048x16xf32> to tensor<2048x16xf32>
    %38 = tensor.extract_slice %6[%34, 0, 0] [1, 2048, 16] [1, 1, 1] : tensor<12x2048x16xf32> to tensor<2048x16xf32>
    %39 = tensor.empty() : tensor<2048x16xf32>
    %40 = linalg.mul ins(%acc, %38 : tensor<2048x16xf32>, tensor<2048x16xf32>) outs(%39 : tensor<2048x16xf32>) -> tensor<2048x16xf32> loc("mul#2")
    %41 = tensor.empty() : tensor<2048x16xf32>
    %42 = linalg.mul ins(%40, %37 : tensor<2048x16xf32>, tensor<2048x16xf32>) outs(%41 : tensor<2048x16xf32>) -> tensor<2048x16xf32> loc("mul#3")
    %43 = tensor.empty() : tensor<2048x16xf32>
    %44 = linalg.add ins(%40, %42 : tensor<2048x16xf32>, tensor<2048x16xf32>) outs(%43 : tensor<2048x16xf32>) -> tensor<2048x16xf32> loc("add#1")
    %cst_3 = arith.constant 8.0 : f32
    %45 = tensor.empty() : tensor<2048x16xf32>
    %46 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%44, %cst_3 : tensor<2048x16xf32>, f32) outs(%45 : tensor<2048x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<2048x16xf32> loc("div#2")
    %cst_4 = arith.constant 0.0 : f32
    %47 = tensor.empty() : tensor<16x16xf32>
    %48 = linalg.fill ins(%cst_4 : f32) outs(%47 : tensor<16x16xf32>) -> tensor<16x16xf32> loc("fill#1")
    %49 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%46, %36 : tensor<2048x16xf32>, tensor<2048x16xf32>) outs(%48 : tensor<16x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<16x16xf32> loc("dot_general#1")
    %50 = tensor.empty() : tensor<2048x16xf32>
    %51 = linalg.fill ins(%cst_4 : f32) outs(%50 : tensor<2048x16xf32>) -> tensor<2048x16xf32> loc("fill#2")
    %52 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%46, %35 : tensor<2048x16xf32>, tensor<16x16xf32>) outs(%51 : tensor<2048x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<2048x16xf32> loc("dot_general#2")
    %53 = tensor.empty() : tensor<2048x16xf32>
    %54 = linalg.add ins(%acc, %52 : tensor<2048x16xf32>, tensor<2048x16xf32>) outs(%53 : tensor<2048x16xf32>) -> tensor<2048x16xf32> loc("add#2")
    %55 = tensor.expand_shape %49 [[0, 1], [2]] output_shape [1, 16, 16] : tensor<16x16xf32> into tensor<1x16x16xf32>
    %56 = tensor.insert_slice %55 into %acc_1[%34, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<1x16x16xf32> into tensor<12x16x16xf32>
    scf.yield %54, %56 : tensor<2048x16xf32>, tensor<12x16x16xf32>
  } loc("scan#1")
  return %33, %32 : tensor<12x16x16xf32>, tensor<2048x16xf32>
}

