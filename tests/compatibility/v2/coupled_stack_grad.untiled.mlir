#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_j = affine_map<(d0, d1) -> (d1)>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @lambda(%arg0: tensor<36x16x16xf32>, %arg1: tensor<512x16xf32>) -> (tensor<36x16x16xf32>, tensor<512x16xf32>) {
  %0 = tensor.empty() : tensor<36x512x16xf32>
  %1 = tensor.empty() : tensor<36x512x16xf32>
  %2 = tensor.empty() : tensor<36x512x16xf32>
  %c0 = arith.constant 0 : index
  %c36 = arith.constant 36 : index
  %c1 = arith.constant 1 : index
  %3, %4, %5, %6 = scf.for %i = %c0 to %c36 step %c1 iter_args(%acc = %arg1, %acc_1 = %0, %acc_2 = %1, %acc_3 = %2) -> (tensor<512x16xf32>, tensor<36x512x16xf32>, tensor<36x512x16xf32>, tensor<36x512x16xf32>) {
    %7 = tensor.extract_slice %arg0[%i, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<36x16x16xf32> to tensor<16x16xf32>
    %cst = arith.constant 0.0 : f32
    %8 = tensor.empty() : tensor<512x16xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%8 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("fill#0")
    %10 = linalg.matmul ins(%acc, %7 : tensor<512x16xf32>, tensor<16x16xf32>) outs(%9 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("dot_general#0")
    %cst_1 = arith.constant 8.0 : f32
    %11 = tensor.empty() : tensor<512x16xf32>
    %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%10, %cst_1 : tensor<512x16xf32>, f32) outs(%11 : tensor<512x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<512x16xf32> loc("div#0")
    %13 = tensor.empty() : tensor<512x16xf32>
    %14 = linalg.tanh ins(%12 : tensor<512x16xf32>) outs(%13 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("tanh#0")
    %cst_2 = arith.constant 1.0 : f32
    %15 = tensor.empty() : tensor<512x16xf32>
    %16 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%cst_2, %14 : f32, tensor<512x16xf32>) outs(%15 : tensor<512x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<512x16xf32> loc("sub#0")
    %17 = tensor.empty() : tensor<16xf32>
    %18 = linalg.fill ins(%cst : f32) outs(%17 : tensor<16xf32>) -> tensor<16xf32> loc("fill#1")
    %19 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
        ins(%14 : tensor<512x16xf32>) outs(%18 : tensor<16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<16xf32> loc("reduce_sum#0")
    %cst_3 = arith.constant 512.0 : f32
    %20 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%19, %cst_3 : tensor<16xf32>, f32) outs(%17 : tensor<16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<16xf32> loc("div#1")
    %21 = tensor.empty() : tensor<512x16xf32>
    %22 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%14, %20 : tensor<512x16xf32>, tensor<16xf32>) outs(%21 : tensor<512x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<512x16xf32> loc("sub#1")
    %cst_4 = arith.constant 4.0 : f32
    %23 = tensor.empty() : tensor<512x16xf32>
    %24 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%22, %cst_4 : tensor<512x16xf32>, f32) outs(%23 : tensor<512x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<512x16xf32> loc("div#2")
    %25 = tensor.empty() : tensor<512x16xf32>
    %26 = linalg.add ins(%acc, %24 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%25 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("add#0")
    %27 = tensor.expand_shape %acc [[0, 1], [2]] output_shape [1, 512, 16] : tensor<512x16xf32> into tensor<1x512x16xf32>
    %28 = tensor.insert_slice %27 into %acc_1[%i, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<1x512x16xf32> into tensor<36x512x16xf32>
    %29 = tensor.expand_shape %14 [[0, 1], [2]] output_shape [1, 512, 16] : tensor<512x16xf32> into tensor<1x512x16xf32>
    %30 = tensor.insert_slice %29 into %acc_2[%i, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<1x512x16xf32> into tensor<36x512x16xf32>
    %31 = tensor.expand_shape %16 [[0, 1], [2]] output_shape [1, 512, 16] : tensor<512x16xf32> into tensor<1x512x16xf32>
    %32 = tensor.insert_slice %31 into %acc_3[%i, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<1x512x16xf32> into tensor<36x512x16xf32>
    scf.yield %26, %28, %30, %32 : tensor<512x16xf32>, tensor<36x512x16xf32>, tensor<36x512x16xf32>, tensor<36x512x16xf32>
  } loc("scan#0")
  %33 = tensor.empty() : tensor<512x16xf32>
  %34 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%3 : tensor<512x16xf32>) outs(%33 : tensor<512x16xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.cos %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512x16xf32> loc("cos#0")
  %cst = arith.constant 1.0 : f32
  %cst_1 = arith.constant 512.0 : f32
  %35 = tensor.empty() : tensor<f32>
  %36 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst, %cst_1 : f32, f32) outs(%35 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("div#3")
  %37 = tensor.empty() : tensor<512x16xf32>
  %38 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%36, %34 : tensor<f32>, tensor<512x16xf32>) outs(%37 : tensor<512x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x16xf32> loc("mul#0")
  %39 = tensor.empty() : tensor<36x16x16xf32>
  %40, %41 = scf.for %i = %c0 to %c36 step %c1 iter_args(%acc = %38, %acc_1 = %39) -> (tensor<512x16xf32>, tensor<36x16x16xf32>) {
    %42 = affine.apply affine_map<(d0) -> (-d0 + 35)>(%i)
    %43 = tensor.extract_slice %arg0[%42, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<36x16x16xf32> to tensor<16x16xf32>
    %44 = tensor.extract_slice %4[%42, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<36x512x16xf32> to tensor<512x16xf32>
    %45 = tensor.extract_slice %5[%42, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<36x512x16xf32> to tensor<512x16xf32>
    %46 = tensor.extract_slice %6[%42, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<36x512x16xf32> to tensor<512x16xf32>
    %cst_2 = arith.constant 4.0 : f32
    %47 = tensor.empty() : tensor<512x16xf32>
    %48 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %cst_2 : tensor<512x16xf32>, f32) outs(%47 : tensor<512x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<512x16xf32> loc("div#4")
    %49 = tensor.empty() : tensor<512x16xf32>
    %50 = linalg.negf ins(%48 : tensor<512x16xf32>) outs(%49 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("neg#0")
    %cst_3 = arith.constant 0.0 : f32
    %51 = tensor.empty() : tensor<16xf32>
    %52 = linalg.fill ins(%cst_3 : f32) outs(%51 : tensor<16xf32>) -> tensor<16xf32> loc("fill#2")
    %53 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
        ins(%50 : tensor<512x16xf32>) outs(%52 : tensor<16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<16xf32> loc("reduce_sum#1")
    %54 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%53, %cst_1 : tensor<16xf32>, f32) outs(%51 : tensor<16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<16xf32> loc("div#5")
    %55 = tensor.empty() : tensor<512x16xf32>
    %56 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%48, %54 : tensor<512x16xf32>, tensor<16xf32>) outs(%55 : tensor<512x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<512x16xf32> loc("add#1")
    %57 = tensor.empty() : tensor<512x16xf32>
    %58 = linalg.mul ins(%56, %46 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%57 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("mul#1")
    %59 = tensor.empty() : tensor<512x16xf32>
    %60 = linalg.mul ins(%58, %45 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%59 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("mul#2")
    %61 = tensor.empty() : tensor<512x16xf32>
    %62 = linalg.add ins(%58, %60 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%61 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("add#2")
    %cst_4 = arith.constant 8.0 : f32
    %63 = tensor.empty() : tensor<512x16xf32>
    %64 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%62, %cst_4 : tensor<512x16xf32>, f32) outs(%63 : tensor<512x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<512x16xf32> loc("div#6")
    %65 = tensor.empty() : tensor<16x16xf32>
    %66 = linalg.fill ins(%cst_3 : f32) outs(%65 : tensor<16x16xf32>) -> tensor<16x16xf32> loc("fill#3")
    %67 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%64, %44 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%66 : tensor<16x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<16x16xf32> loc("dot_general#1")
    %68 = tensor.empty() : tensor<512x16xf32>
    %69 = linalg.fill ins(%cst_3 : f32) outs(%68 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("fill#4")
    %70 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%64, %43 : tensor<512x16xf32>, tensor<16x16xf32>) outs(%69 : tensor<512x16xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<512x16xf32> loc("dot_general#2")
    %71 = tensor.empty() : tensor<512x16xf32>
    %72 = linalg.add ins(%acc, %70 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%71 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("add#3")
    %73 = tensor.expand_shape %67 [[0, 1], [2]] output_shape [1, 16, 16] : tensor<16x16xf32> into tensor<1x16x16xf32>
    %74 = tensor.insert_slice %73 into %acc_1[%42, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<1x16x16xf32> into tensor<36x16x16xf32>
    scf.yield %72, %74 : tensor<512x16xf32>, tensor<36x16x16xf32>
  } loc("scan#1")
  return %41, %40 : tensor<36x16x16xf32>, tensor<512x16xf32>
}

