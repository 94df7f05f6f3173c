#ij_ = affine_map<(d0, d1) -> ()>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#i_i = affine_map<(d0) -> (d0)>
#ij_ji = affine_map<(d0, d1) -> (d1, d0)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#ijk_ = affine_map<(d0, d1, d2) -> ()>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
func.func @lambda(%arg0: tensor<400x4xf32>, %arg1: tensor<2x4x4xf32>) -> (tensor<400x4xf32>, tensor<2x4x4xf32>) {
  %0 = tensor.empty() : tensor<2x400x4xf32>
  %1 = tensor.empty() : tensor<2x400x4xf32>
  %2 = tensor.empty() : tensor<2x400x4xf32>
  %3 = tensor.empty() : tensor<2x4x400xf32>
  %4 = tensor.empty() : tensor<2x400x1xf32>
  %5 = tensor.empty() : tensor<2x400x1xf32>
  %6 = tensor.empty() : tensor<2x400x4xf32>
  %7 = tensor.empty() : tensor<2x400x4xf32>
  %8 = tensor.empty() : tensor<2x400x4xf32>
  %9 = tensor.empty() : tensor<2x4x400xf32>
  %10 = tensor.empty() : tensor<2x400x1xf32>
  %11 = tensor.empty() : tensor<2x400x1xf32>
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %arg0, %acc_1 = %0, %acc_2 = %1, %acc_3 = %2, %acc_4 = %3, %acc_5 = %4, %acc_6 = %5, %acc_7 = %6, %acc_8 = %7, %acc_9 = %8, %acc_10 = %9, %acc_11 = %10, %acc_12 = %11) -> (tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>) {
    %25 = tensor.extract_slice %arg1[%i, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %cst = arith.constant 0.0 : f32
    %26 = tensor.empty() : tensor<400x4xf32>
    %27 = linalg.fill ins(%cst : f32) outs(%26 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#0")
    %28 = linalg.matmul ins(%acc, %25 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%27 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("dot_general#0")
    %29 = tensor.empty() : tensor<400x4xf32>
    %30 = linalg.tanh ins(%28 : tensor<400x4xf32>) outs(%29 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("tanh#0")
    %cst_1 = arith.constant 1.0 : f32
    %31 = tensor.empty() : tensor<400x4xf32>
    %32 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%cst_1, %30 : f32, tensor<400x4xf32>) outs(%31 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("sub#0")
    %33 = tensor.empty() : tensor<400x400xf32>
    %34 = linalg.fill ins(%cst : f32) outs(%33 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("fill#1")
    %35 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%30, %acc : tensor<400x4xf32>, tensor<400x4xf32>) outs(%34 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x400xf32> loc("dot_general#1")
    %cst_2 = arith.constant 17.0 : f32
    %36 = tensor.empty() : tensor<400x400xf32>
    %37 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%35, %cst_2 : tensor<400x400xf32>, f32) outs(%36 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("mul#0")
    %cst_3 = arith.constant 0xFF800000 : f32
    %38 = tensor.empty() : tensor<400xf32>
    %39 = linalg.fill ins(%cst_3 : f32) outs(%38 : tensor<400xf32>) -> tensor<400xf32> loc("fill#2")
    %40 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%37 : tensor<400x400xf32>) outs(%39 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.maximumf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0")
    %41 = tensor.empty() : tensor<400xf32>
    %42 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_3, %40 : f32, tensor<400xf32>) outs(%41 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("max#0")
    %43 = tensor.empty() : tensor<400x400xf32>
    %44 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%37, %42 : tensor<400x400xf32>, tensor<400xf32>) outs(%43 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("sub#1")
    %45 = tensor.empty() : tensor<400x400xf32>
    %46 = linalg.exp ins(%44 : tensor<400x400xf32>) outs(%45 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("exp#0")
    %47 = tensor.empty() : tensor<400xf32>
    %48 = linalg.fill ins(%cst : f32) outs(%47 : tensor<400xf32>) -> tensor<400xf32> loc("fill#3")
    %cst_4 = arith.constant 0.001953125 : f32
    %49 = tensor.empty() : tensor<400x400xf32>
    %50 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%46, %cst_4 : tensor<400x400xf32>, f32) outs(%49 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("jaxtile_guard#0"("/jaxtile_guard"))
    %51 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%50 : tensor<400x400xf32>) outs(%48 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_sum#0")
    %cst_5 = arith.constant 512.0 : f32
    %52 = tensor.empty() : tensor<400xf32>
    %53 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%51, %cst_5 : tensor<400xf32>, f32) outs(%52 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
    %54 = tensor.empty() : tensor<400xf32>
    %55 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%53 : tensor<400xf32>) outs(%54 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_6 = arith.constant 1.0 : f32
      %t0 = arith.mulf %in, %in : f32
      %t1 = arith.divf %cst_6, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400xf32> loc("integer_pow#0")
    %56 = tensor.empty() : tensor<400x4xf32>
    %57 = linalg.fill ins(%cst : f32) outs(%56 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#4")
    %58 = linalg.matmul ins(%50, %acc : tensor<400x400xf32>, tensor<400x4xf32>) outs(%57 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("dot_general#2")
    %59 = tensor.empty() : tensor<400x4xf32>
    %60 = tensor.empty() : tensor<400xf32>
    %61 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%53, %cst_4 : tensor<400xf32>, f32) outs(%60 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
    %62 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%58, %61 : tensor<400x4xf32>, tensor<400xf32>) outs(%59 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#0")
    %63 = tensor.empty() : tensor<400x4xf32>
    %64 = linalg.tanh ins(%62 : tensor<400x4xf32>) outs(%63 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("tanh#1")
    %65 = tensor.empty() : tensor<400x4xf32>
    %66 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%cst_1, %64 : f32, tensor<400x4xf32>) outs(%65 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("sub#2")
    %cst_6 = arith.constant 8.0 : f32
    %67 = tensor.empty() : tensor<400x4xf32>
    %68 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%64, %cst_6 : tensor<400x4xf32>, f32) outs(%67 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#1")
    %69 = tensor.empty() : tensor<400x4xf32>
    %70 = linalg.add ins(%acc, %68 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%69 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#0")
    %71 = tensor.expand_shape %acc [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %72 = tensor.insert_slice %71 into %acc_1[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %73 = tensor.expand_shape %30 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %74 = tensor.insert_slice %73 into %acc_2[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %75 = tensor.expand_shape %32 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %76 = tensor.insert_slice %75 into %acc_3[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %77 = tensor.empty() : tensor<4x400xf32>
    %78 = linalg.generic {indexing_maps = [#ij_ji, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc : tensor<400x4xf32>) outs(%77 : tensor<4x400xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x400xf32> loc("copy#0")
    %79 = tensor.expand_shape %78 [[0, 1], [2]] output_shape [1, 4, 400] : tensor<4x400xf32> into tensor<1x4x400xf32>
    %80 = tensor.insert_slice %79 into %acc_4[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %81 = tensor.expand_shape %53 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %82 = tensor.insert_slice %81 into %acc_5[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %83 = tensor.expand_shape %55 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %84 = tensor.insert_slice %83 into %acc_6[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %85 = tensor.expand_shape %64 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %86 = tensor.insert_slice %85 into %acc_7[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %87 = tensor.expand_shape %66 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %88 = tensor.insert_slice %87 into %acc_8[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %89 = tensor.insert_slice %73 into %acc_9[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %90 = tensor.insert_slice %79 into %acc_10[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %91 = tensor.expand_shape %42 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %92 = tensor.insert_slice %91 into %acc_11[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %93 = tensor.insert_slice %81 into %acc_12[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    scf.yield %70, %72, %74, %76, %80, %82, %84, %86, %88, %89, %90, %92, %93 : tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>
  } loc("scan#0")
  %94 = tensor.collapse_shape %17 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %95 = tensor.collapse_shape %18 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %96 = tensor.collapse_shape %23 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %97 = tensor.collapse_shape %24 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %cst = arith.constant 0.0 : f32
  %98 = tensor.empty() : tensor<2x400x400xf32>
  %99 = linalg.fill ins(%cst : f32) outs(%98 : tensor<2x400x400xf32>) -> tensor<2x400x400xf32> loc("fill#5")
  %100 = linalg.batch_matmul ins(%21, %22 : tensor<2x400x4xf32>, tensor<2x4x400xf32>) outs(%99 : tensor<2x400x400xf32>) -> tensor<2x400x400xf32> loc("dot_general#3")
  %cst_1 = arith.constant 17.0 : f32
  %101 = tensor.empty() : tensor<2x400x400xf32>
  %102 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%100, %cst_1 : tensor<2x400x400xf32>, f32) outs(%101 : tensor<2x400x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("mul#1")
  %103 = tensor.empty() : tensor<2x400xf32>
  %104 = linalg.abs ins(%96 : tensor<2x400xf32>) outs(%103 : tensor<2x400xf32>) -> tensor<2x400xf32> loc("jaxtile_guard#3"("jaxtile_guard"))
  %cst_2 = arith.constant 1.9073486e-06 : f32
  %105 = tensor.empty() : tensor<2x400xf32>
  %106 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%104, %cst_2 : tensor<2x400xf32>, f32) outs(%105 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#4"("jaxtile_guard"))
  %cst_3 = arith.constant 2.0 : f32
  %107 = tensor.empty() : tensor<2x400xf32>
  %108 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%97, %cst_3 : tensor<2x400xf32>, f32) outs(%107 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#5"("jaxtile_guard"))
  %cst_4 = arith.constant 1.0 : f32
  %109 = tensor.empty() : tensor<2x400xf32>
  %110 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_4, %108 : f32, tensor<2x400xf32>) outs(%109 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#6"("jaxtile_guard"))
  %111 = tensor.empty() : tensor<2x400xf32>
  %112 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%110, %cst : tensor<2x400xf32>, f32) outs(%111 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#7"("jaxtile_guard"))
  %113 = tensor.empty() : tensor<2x400xi1>
  %114 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%97, %cst_4 : tensor<2x400xf32>, f32) outs(%113 : tensor<2x400xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oeq, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400xi1> loc("jaxtile_guard#8"("jaxtile_guard"))
  %115 = tensor.empty() : tensor<2x400xf32>
  %116 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%106, %cst_3 : tensor<2x400xf32>, f32) outs(%115 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#9"("jaxtile_guard"))
  %117 = tensor.empty() : tensor<2x400xf32>
  %118 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%114, %112, %116 : tensor<2x400xi1>, tensor<2x400xf32>, tensor<2x400xf32>) outs(%117 : tensor<2x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#10"("jaxtile_guard"))
  %119 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%97 : tensor<2x400xf32>) outs(%113 : tensor<2x400xi1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400xi1> loc("jaxtile_guard#11"("jaxtile_guard"))
  %120 = tensor.empty() : tensor<2x400xf32>
  %121 = linalg.sub ins(%96, %118 : tensor<2x400xf32>, tensor<2x400xf32>) outs(%120 : tensor<2x400xf32>) -> tensor<2x400xf32> loc("jaxtile_guard#12"("jaxtile_guard"))
  %cst_5 = arith.constant 0x7F800000 : f32
  %122 = tensor.empty() : tensor<2x400xf32>
  %123 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%119, %cst_5, %121 : tensor<2x400xi1>, f32, tensor<2x400xf32>) outs(%122 : tensor<2x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#13"("jaxtile_guard"))
  %124 = tensor.empty() : tensor<2x400x400xi1>
  %125 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%102, %123 : tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%124 : tensor<2x400x400xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ogt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400x400xi1> loc("jaxtile_guard#14"("jaxtile_guard"))
  %126 = tensor.empty() : tensor<2x400x400xf32>
  %127 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%125, %102, %96 : tensor<2x400x400xi1>, tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%126 : tensor<2x400x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("jaxtile_guard#15"("jaxtile_guard"))
  %128 = tensor.empty() : tensor<2x400x400xf32>
  %129 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%127, %96 : tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%128 : tensor<2x400x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("sub#3")
  %130 = tensor.empty() : tensor<2x400x400xf32>
  %131 = linalg.exp ins(%129 : tensor<2x400x400xf32>) outs(%130 : tensor<2x400x400xf32>) -> tensor<2x400x400xf32> loc("exp#1")
  %132 = tensor.empty() : tensor<2x400x400xf32>
  %133 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%131, %97 : tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%132 : tensor<2x400x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("div#2")
  %134 = tensor.empty() : tensor<2x4x4xf32>
  %135 = tensor.empty() : tensor<400x4xf32>
  %136 = linalg.fill ins(%cst_4 : f32) outs(%135 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#6")
  %137, %138 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %136, %acc_1 = %134) -> (tensor<400x4xf32>, tensor<2x4x4xf32>) {
    %139 = affine.apply affine_map<(d0) -> (-d0 + 1)>(%i)
    %140 = tensor.extract_slice %arg1[%139, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %141 = tensor.extract_slice %13[%139, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %142 = tensor.extract_slice %14[%139, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %143 = tensor.extract_slice %15[%139, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %144 = tensor.extract_slice %16[%139, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<2x4x400xf32> to tensor<4x400xf32>
    %145 = tensor.extract_slice %131[%139, 0, 0] [1, 400, 400] [1, 1, 1] : tensor<2x400x400xf32> to tensor<400x400xf32>
    %146 = tensor.extract_slice %94[%139, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %147 = tensor.extract_slice %95[%139, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %148 = tensor.extract_slice %133[%139, 0, 0] [1, 400, 400] [1, 1, 1] : tensor<2x400x400xf32> to tensor<400x400xf32>
    %149 = tensor.extract_slice %19[%139, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %150 = tensor.extract_slice %20[%139, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %cst_6 = arith.constant 8.0 : f32
    %151 = tensor.empty() : tensor<400x4xf32>
    %152 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %cst_6 : tensor<400x4xf32>, f32) outs(%151 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#3")
    %153 = tensor.empty() : tensor<400x4xf32>
    %154 = linalg.mul ins(%152, %150 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%153 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("mul#2")
    %155 = tensor.empty() : tensor<400x4xf32>
    %156 = linalg.mul ins(%154, %149 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%155 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("mul#3")
    %157 = tensor.empty() : tensor<400x4xf32>
    %158 = linalg.add ins(%154, %156 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%157 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#1")
    %159 = tensor.empty() : tensor<400x4xf32>
    %160 = linalg.fill ins(%cst : f32) outs(%159 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#7")
    %161 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%158, %148 : tensor<400x4xf32>, tensor<400x400xf32>) outs(%160 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#4")
    %162 = tensor.empty() : tensor<400x4xf32>
    %163 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %161 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%162 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("add#2")
    %164 = tensor.empty() : tensor<400x400xf32>
    %165 = linalg.fill ins(%cst : f32) outs(%164 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("fill#8")
    %166 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%158, %141 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%165 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x400xf32> loc("dot_general#5")
    %167 = tensor.empty() : tensor<400x400xf32>
    %168 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%166, %147 : tensor<400x400xf32>, tensor<400xf32>) outs(%167 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("mul#4")
    %169 = tensor.empty() : tensor<400x400xf32>
    %170 = linalg.mul ins(%168, %145 : tensor<400x400xf32>, tensor<400x400xf32>) outs(%169 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("mul#5")
    %171 = tensor.empty() : tensor<400xf32>
    %172 = linalg.fill ins(%cst : f32) outs(%171 : tensor<400xf32>) -> tensor<400xf32> loc("fill#9")
    %173 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%170 : tensor<400x400xf32>) outs(%172 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_sum#1")
    %174 = tensor.empty() : tensor<400xf32>
    %175 = linalg.negf ins(%173 : tensor<400xf32>) outs(%174 : tensor<400xf32>) -> tensor<400xf32> loc("neg#0")
    %176 = tensor.empty() : tensor<400x400xf32>
    %177 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%166, %146 : tensor<400x400xf32>, tensor<400xf32>) outs(%176 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("div#4")
    %178 = tensor.empty() : tensor<400x400xf32>
    %179 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%177, %175 : tensor<400x400xf32>, tensor<400xf32>) outs(%178 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("add#3")
    %180 = tensor.empty() : tensor<400x400xf32>
    %181 = linalg.mul ins(%179, %145 : tensor<400x400xf32>, tensor<400x400xf32>) outs(%180 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("mul#6")
    %182 = tensor.empty() : tensor<400x400xf32>
    %183 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%181, %cst_1 : tensor<400x400xf32>, f32) outs(%182 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("mul#7")
    %184 = tensor.empty() : tensor<400x4xf32>
    %185 = linalg.fill ins(%cst : f32) outs(%184 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#10")
    %186 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%183, %142 : tensor<400x400xf32>, tensor<400x4xf32>) outs(%185 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#6")
    %187 = tensor.empty() : tensor<400x4xf32>
    %188 = linalg.fill ins(%cst : f32) outs(%187 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#11")
    %189 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%183, %144 : tensor<400x400xf32>, tensor<4x400xf32>) outs(%188 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#7")
    %190 = tensor.empty() : tensor<400x4xf32>
    %191 = linalg.add ins(%163, %186 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%190 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#4")
    %192 = tensor.empty() : tensor<400x4xf32>
    %193 = linalg.mul ins(%189, %143 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%192 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("mul#8")
    %194 = tensor.empty() : tensor<400x4xf32>
    %195 = linalg.mul ins(%193, %142 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%194 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("mul#9")
    %196 = tensor.empty() : tensor<400x4xf32>
    %197 = linalg.add ins(%193, %195 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%196 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#5")
    %198 = tensor.empty() : tensor<4x4xf32>
    %199 = linalg.fill ins(%cst : f32) outs(%198 : tensor<4x4xf32>) -> tensor<4x4xf32> loc("fill#12")
    %200 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%197, %141 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%199 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<4x4xf32> loc("dot_general#8")
    %201 = tensor.empty() : tensor<400x4xf32>
    %202 = linalg.fill ins(%cst : f32) outs(%201 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#13")
    %203 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%197, %140 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%202 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#9")
    %204 = tensor.empty() : tensor<400x4xf32>
    %205 = linalg.add ins(%191, %203 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%204 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#6")
    %206 = tensor.expand_shape %200 [[0, 1], [2]] output_shape [1, 4, 4] : tensor<4x4xf32> into tensor<1x4x4xf32>
    %207 = tensor.insert_slice %206 into %acc_1[%139, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<1x4x4xf32> into tensor<2x4x4xf32>
    scf.yield %205, %207 : tensor<400x4xf32>, tensor<2x4x4xf32>
  } loc("scan#1")
  return %137, %138 : tensor<400x4xf32>, tensor<2x4x4xf32>
}

