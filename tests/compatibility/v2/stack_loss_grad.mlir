#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
func.func @lambda(%arg0: tensor<12x16x16xf32>, %arg1: tensor<2048x16xf32>) -> (tensor<12x16x16xf32>, tensor<2048x16xf32>) {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %c1 = arith.constant 1 : index
  %cst = arith.constant 2.0 : f32
  %cst_1 = arith.constant 1.0 : f32
  %cst_2 = arith.constant 32768.0 : f32
  %0 = tensor.empty() : tensor<f32>
  %1 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_1, %cst_2 : f32, f32) outs(%0 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("div#1")
  %2 = tensor.empty() : tensor<2048x16xf32>
  %cst_3 = arith.constant 0.0 : f32
  %3 = tensor.empty() : tensor<12x16x16xf32>
  %4 = linalg.fill ins(%cst_3 : f32) outs(%3 : tensor<12x16x16xf32>) -> tensor<12x16x16xf32> loc("chunks#0")
  %c8 = arith.constant 8 : index
  %cst_4 = arith.constant 8.0 : f32
  %5, %6 = scf.for %i = %c0 to %c8 step %c1 iter_args(%acc = %2, %acc_1 = %4) -> (tensor<2048x16xf32>, tensor<12x16x16xf32>) {
    %7 = affine.apply affine_map<(d0) -> (d0 * 256)>(%i)
    %8 = tensor.extract_slice %arg1[%7, 0] [256, 16] [1, 1] : tensor<2048x16xf32> to tensor<256x16xf32>
    %9 = tensor.empty() : tensor<12x256x16xf32>
    %10 = tensor.empty() : tensor<12x256x16xf32>
    %11 = tensor.empty() : tensor<12x256x16xf32>
    %12, %13, %14, %15 = scf.for %j = %c0 to %c12 step %c1 iter_args(%acc_2 = %8, %acc_3 = %9, %acc_4 = %10, %acc_5 = %11) -> (tensor<256x16xf32>, tensor<12x256x16xf32>, tensor<12x256x16xf32>, tensor<12x256x16xf32>) {
      %16 = tensor.extract_slice %arg0[%j, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<12x16x16xf32> to tensor<16x16xf32>
      %17 = tensor.empty() : tensor<256x16xf32>
      %18 = linalg.fill ins(%cst_3 : f32) outs(%17 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("fill#0")
      %19 = linalg.matmul ins(%acc_2, %16 : tensor<256x16xf32>, tensor<16x16xf32>) outs(%18 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("dot_general#0")
      %20 = tensor.empty() : tensor<256x16xf32>
      %21 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%19, %cst_4 : tensor<256x16xf32>, f32) outs(%20 : tensor<256x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<256x16xf32> loc("div#0")
      %22 = tensor.empty() : tensor<256x16xf32>
      %23 = linalg.tanh ins(%21 : tensor<256x16xf32>) outs(%22 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("tanh#0")
      %24 = tensor.empty() : tensor<256x16xf32>
      %25 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_1, %23 : f32, tensor<256x16xf32>) outs(%24 : tensor<256x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<256x16xf32> loc("sub#0")
      %26 = tensor.empty() : tensor<256x16xf32>
      %27 = linalg.add ins(%acc_2, %23 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%26 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("add#0")
      %28 = tensor.expand_shape %acc_2 [[0, 1], [2]] output_shape [1, 256, 16] : tensor<256x16xf32> into tensor<1x256x16xf32>
      %29 = tensor.insert_slice %28 into %acc_3[%j, 0, 0] [1, 256, 16] [1, 1, 1] : tensor<1x256x16xf32> into tensor<12x256x16xf32>
      %30 = tensor.expand_shape %23 [[0, 1], [2]] output_shape [1, 256, 16] : tensor<256x16xf32> into tensor<1x256x16xf32>
      %31 = tensor.insert_slice %30 into %acc_4[%j, 0, 0] [1, 256, 16] [1, 1, 1] : tensor<1x256x16xf32> into tensor<12x256x16xf32>
      %32 = tensor.expand_shape %25 [[0, 1], [2]] output_shape [1, 256, 16] : tensor<256x16xf32> into tensor<1x256x16xf32>
      %33 = tensor.insert_slice %32 into %acc_5[%j, 0, 0] [1, 256, 16] [1, 1, 1] : tensor<1x256x16xf32> into tensor<12x256x16xf32>
      scf.yield %27, %29, %31, %33 : tensor<256x16xf32>, tensor<12x256x16xf32>, tensor<12x256x16xf32>, tensor<12x256x16xf32>
    } loc("scan#0")
    %34 = tensor.empty() : tensor<256x16xf32>
    %35 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%cst, %12 : f32, tensor<256x16xf32>) outs(%34 : tensor<256x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<256x16xf32> loc("mul#0")
    %36 = tensor.empty() : tensor<256x16xf32>
    %37 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%1, %35 : tensor<f32>, tensor<256x16xf32>) outs(%36 : tensor<256x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<256x16xf32> loc("mul#1")
    %38, %39 = scf.for %j = %c0 to %c12 step %c1 iter_args(%acc_2 = %37, %acc_3 = %acc_1) -> (tensor<256x16xf32>, tensor<12x16x16xf32>) {
      %40 = affine.apply affine_map<(d0) -> (-d0 + 11)>(%j)
      %41 = tensor.extract_slice %arg0[%40, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<12x16x16xf32> to tensor<16x16xf32>
      %42 = tensor.extract_slice %13[%40, 0, 0] [1, 256, 16] [1, 1, 1] : tensor<12x256x16xf32> to tensor<256x16xf32>
      %43 = tensor.extract_slice %14[%40, 0, 0] [1, 256, 16] [1, 1, 1] : tensor<12x256x16xf32> to tensor<256x16xf32>
      %44 = tensor.extract_slice %15[%40, 0, 0] [1, 256, 16] [1, 1, 1] : tensor<12x256x16xf32> to tensor<256x16xf32>
      %45 = tensor.empty() : tensor<256x16xf32>
      %46 = linalg.mul ins(%acc_2, %44 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%45 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("mul#2")
      %47 = tensor.empty() : tensor<256x16xf32>
      %48 = linalg.mul ins(%46, %43 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%47 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("mul#3")
      %49 = tensor.empty() : tensor<256x16xf32>
      %50 = linalg.add ins(%46, %48 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%49 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("add#1")
      %51 = tensor.empty() : tensor<256x16xf32>
      %52 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%50, %cst_4 : tensor<256x16xf32>, f32) outs(%51 : tensor<256x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<256x16xf32> loc("div#2")
      %53 = tensor.empty() : tensor<16x16xf32>
      %54 = linalg.fill ins(%cst_3 : f32) outs(%53 : tensor<16x16xf32>) -> tensor<16x16xf32> loc("fill#1")
      %55 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%52, %42 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%54 : tensor<16x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<16x16xf32> loc("dot_general#1")
      %56 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%52, %41 : tensor<256x16xf32>, tensor<16x16xf32>) outs(%acc_2 : tensor<256x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<256x16xf32> loc("dot_general#2")
      %57 = tensor.expand_shape %55 [[0, 1], [2]] output_shape [1, 16, 16] : tensor<16x16xf32> into tensor<1x16x16xf32>
      %58 = tensor.extract_slice %acc_3[%40, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<12x16x16xf32> to tensor<1x16x16xf32>
      %59 = tensor.empty() : tensor<1x16x16xf32>
      %60 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%58, %57 : tensor<1x16x16xf32>, tensor<1x16x16xf32>) outs(%59 : tensor<1x16x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x16x16xf32> loc("insert_slice#5")
      %61 = tensor.insert_slice %60 into %acc_3[%40, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<1x16x16xf32> into tensor<12x16x16xf32>
      scf.yield %56, %61 : tensor<256x16xf32>, tensor<12x16x16xf32>
    } loc("scan#1")
    %62 = tensor.insert_slice %38 into %acc[%7, 0] [256, 16] [1, 1] : tensor<256x16xf32> into tensor<2048x16xf32>
    scf.yield %62, %39 : tensor<2048x16xf32>, tensor<12x16x16xf32>
  } {jaxtile.chunks = "scan#0"} loc("chunks#1")
  return %6, %5 : tensor<12x16x16xf32>, tensor<2048x16xf32>
}

