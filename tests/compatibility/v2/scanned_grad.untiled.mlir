#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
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
  %1 = tensor.empty() : tensor<2x4x400xf32>
  %2 = tensor.empty() : tensor<2x400x4xf32>
  %3 = tensor.empty() : tensor<2x400x1xf32>
  %4 = tensor.empty() : tensor<2x400x1xf32>
  %5 = tensor.empty() : tensor<2x400x4xf32>
  %6 = tensor.empty() : tensor<2x4x400xf32>
  %7 = tensor.empty() : tensor<2x400x1xf32>
  %8 = tensor.empty() : tensor<2x400x1xf32>
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %9, %10, %11, %12, %13, %14, %15, %16, %17, %18 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %arg0, %acc_1 = %0, %acc_2 = %1, %acc_3 = %2, %acc_4 = %3, %acc_5 = %4, %acc_6 = %5, %acc_7 = %6, %acc_8 = %7, %acc_9 = %8) -> (tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x4xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>) {
    %19 = tensor.extract_slice %arg1[%i, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %cst = arith.constant 0.0 : f32
    %20 = tensor.empty() : tensor<400x4xf32>
    %21 = linalg.fill ins(%cst : f32) outs(%20 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#0")
    %22 = linalg.matmul ins(%acc, %19 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%21 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("dot_general#0")
    %23 = tensor.empty() : tensor<400x400xf32>
    %24 = linalg.fill ins(%cst : f32) outs(%23 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("fill#1")
    %25 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%22, %acc : tensor<400x4xf32>, tensor<400x4xf32>) outs(%24 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x400xf32> loc("dot_general#1")
    %cst_1 = arith.constant 9.0 : f32
    %26 = tensor.empty() : tensor<400x400xf32>
    %27 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%25, %cst_1 : tensor<400x400xf32>, f32) outs(%26 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("div#0")
    %cst_2 = arith.constant 0xFF800000 : f32
    %28 = tensor.empty() : tensor<400xf32>
    %29 = linalg.fill ins(%cst_2 : f32) outs(%28 : tensor<400xf32>) -> tensor<400xf32> loc("fill#2")
    %30 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%27 : tensor<400x400xf32>) outs(%29 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.maximumf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0")
    %31 = tensor.empty() : tensor<400xf32>
    %32 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_2, %30 : f32, tensor<400xf32>) outs(%31 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("max#0")
    %33 = tensor.empty() : tensor<400x400xf32>
    %34 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%27, %32 : tensor<400x400xf32>, tensor<400xf32>) outs(%33 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("sub#0")
    %35 = tensor.empty() : tensor<400x400xf32>
    %36 = linalg.exp ins(%34 : tensor<400x400xf32>) outs(%35 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("exp#0")
    %37 = tensor.empty() : tensor<400xf32>
    %38 = linalg.fill ins(%cst : f32) outs(%37 : tensor<400xf32>) -> tensor<400xf32> loc("fill#3")
    %cst_3 = arith.constant 0.001953125 : f32
    %39 = tensor.empty() : tensor<400x400xf32>
    %40 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%36, %cst_3 : tensor<400x400xf32>, f32) outs(%39 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("jaxtile_guard#0"("/jaxtile_guard"))
    %41 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%40 : tensor<400x400xf32>) outs(%38 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_sum#0")
    %cst_4 = arith.constant 512.0 : f32
    %42 = tensor.empty() : tensor<400xf32>
    %43 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%41, %cst_4 : tensor<400xf32>, f32) outs(%42 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
    %44 = tensor.empty() : tensor<400xf32>
    %45 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%43 : tensor<400xf32>) outs(%44 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_5 = arith.constant 1.0 : f32
      %t0 = arith.mulf %in, %in : f32
      %t1 = arith.divf %cst_5, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400xf32> loc("integer_pow#0")
    %46 = tensor.empty() : tensor<400x4xf32>
    %47 = linalg.fill ins(%cst : f32) outs(%46 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#4")
    %48 = linalg.matmul ins(%40, %acc : tensor<400x400xf32>, tensor<400x4xf32>) outs(%47 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("dot_general#2")
    %49 = tensor.empty() : tensor<400x4xf32>
    %50 = tensor.empty() : tensor<400xf32>
    %51 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%43, %cst_3 : tensor<400xf32>, f32) outs(%50 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
    %52 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%48, %51 : tensor<400x4xf32>, tensor<400xf32>) outs(%49 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#1")
    %53 = tensor.empty() : tensor<400x4xf32>
    %54 = linalg.add ins(%acc, %52 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%53 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#0")
    %55 = tensor.expand_shape %acc [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %56 = tensor.insert_slice %55 into %acc_1[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %57 = tensor.empty() : tensor<4x400xf32>
    %58 = linalg.generic {indexing_maps = [#ij_ji, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc : tensor<400x4xf32>) outs(%57 : tensor<4x400xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x400xf32> loc("copy#0")
    %59 = tensor.expand_shape %58 [[0, 1], [2]] output_shape [1, 4, 400] : tensor<4x400xf32> into tensor<1x4x400xf32>
    %60 = tensor.insert_slice %59 into %acc_2[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %61 = tensor.expand_shape %22 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %62 = tensor.insert_slice %61 into %acc_3[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %63 = tensor.expand_shape %43 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %64 = tensor.insert_slice %63 into %acc_4[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %65 = tensor.expand_shape %45 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %66 = tensor.insert_slice %65 into %acc_5[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %67 = tensor.insert_slice %61 into %acc_6[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %68 = tensor.insert_slice %59 into %acc_7[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %69 = tensor.expand_shape %32 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %70 = tensor.insert_slice %69 into %acc_8[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %71 = tensor.insert_slice %63 into %acc_9[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    scf.yield %54, %56, %60, %62, %64, %66, %67, %68, %70, %71 : tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x4xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>
  } loc("scan#0")
  %72 = tensor.collapse_shape %13 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %73 = tensor.collapse_shape %14 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %74 = tensor.collapse_shape %17 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %75 = tensor.collapse_shape %18 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %cst = arith.constant 0.0 : f32
  %76 = tensor.empty() : tensor<2x400x400xf32>
  %77 = linalg.fill ins(%cst : f32) outs(%76 : tensor<2x400x400xf32>) -> tensor<2x400x400xf32> loc("fill#5")
  %78 = linalg.batch_matmul ins(%15, %16 : tensor<2x400x4xf32>, tensor<2x4x400xf32>) outs(%77 : tensor<2x400x400xf32>) -> tensor<2x400x400xf32> loc("dot_general#3")
  %cst_1 = arith.constant 9.0 : f32
  %79 = tensor.empty() : tensor<2x400x400xf32>
  %80 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%78, %cst_1 : tensor<2x400x400xf32>, f32) outs(%79 : tensor<2x400x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("div#2")
  %81 = tensor.empty() : tensor<2x400xf32>
  %82 = linalg.abs ins(%74 : tensor<2x400xf32>) outs(%81 : tensor<2x400xf32>) -> tensor<2x400xf32> loc("jaxtile_guard#3"("jaxtile_guard"))
  %cst_2 = arith.constant 1.9073486e-06 : f32
  %83 = tensor.empty() : tensor<2x400xf32>
  %84 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%82, %cst_2 : tensor<2x400xf32>, f32) outs(%83 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#4"("jaxtile_guard"))
  %cst_3 = arith.constant 2.0 : f32
  %85 = tensor.empty() : tensor<2x400xf32>
  %86 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%75, %cst_3 : tensor<2x400xf32>, f32) outs(%85 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#5"("jaxtile_guard"))
  %cst_4 = arith.constant 1.0 : f32
  %87 = tensor.empty() : tensor<2x400xf32>
  %88 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_4, %86 : f32, tensor<2x400xf32>) outs(%87 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#6"("jaxtile_guard"))
  %89 = tensor.empty() : tensor<2x400xf32>
  %90 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%88, %cst : tensor<2x400xf32>, f32) outs(%89 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#7"("jaxtile_guard"))
  %91 = tensor.empty() : tensor<2x400xi1>
  %92 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%75, %cst_4 : tensor<2x400xf32>, f32) outs(%91 : tensor<2x400xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oeq, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400xi1> loc("jaxtile_guard#8"("jaxtile_guard"))
  %93 = tensor.empty() : tensor<2x400xf32>
  %94 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%84, %cst_3 : tensor<2x400xf32>, f32) outs(%93 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#9"("jaxtile_guard"))
  %95 = tensor.empty() : tensor<2x400xf32>
  %96 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%92, %90, %94 : tensor<2x400xi1>, tensor<2x400xf32>, tensor<2x400xf32>) outs(%95 : tensor<2x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#10"("jaxtile_guard"))
  %97 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%75 : tensor<2x400xf32>) outs(%91 : tensor<2x400xi1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400xi1> loc("jaxtile_guard#11"("jaxtile_guard"))
  %98 = tensor.empty() : tensor<2x400xf32>
  %99 = linalg.sub ins(%74, %96 : tensor<2x400xf32>, tensor<2x400xf32>) outs(%98 : tensor<2x400xf32>) -> tensor<2x400xf32> loc("jaxtile_guard#12"("jaxtile_guard"))
  %cst_5 = arith.constant 0x7F800000 : f32
  %100 = tensor.empty() : tensor<2x400xf32>
  %101 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%97, %cst_5, %99 : tensor<2x400xi1>, f32, tensor<2x400xf32>) outs(%100 : tensor<2x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#13"("jaxtile_guard"))
  %102 = tensor.empty() : tensor<2x400x400xi1>
  %103 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%80, %101 : tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%102 : tensor<2x400x400xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ogt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400x400xi1> loc("jaxtile_guard#14"("jaxtile_guard"))
  %104 = tensor.empty() : tensor<2x400x400xf32>
  %105 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%103, %80, %74 : tensor<2x400x400xi1>, tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%104 : tensor<2x400x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("jaxtile_guard#15"("jaxtile_guard"))
  %106 = tensor.empty() : tensor<2x400x400xf32>
  %107 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%105, %74 : tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%106 : tensor<2x400x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("sub#1")
  %108 = tensor.empty() : tensor<2x400x400xf32>
  %109 = linalg.exp ins(%107 : tensor<2x400x400xf32>) outs(%108 : tensor<2x400x400xf32>) -> tensor<2x400x400xf32> loc("exp#1")
  %110 = tensor.empty() : tensor<2x400x400xf32>
  %111 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%109, %75 : tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%110 : tensor<2x400x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("div#3")
  %112 = tensor.empty() : tensor<2x4x4xf32>
  %113 = tensor.empty() : tensor<400x4xf32>
  %114 = linalg.fill ins(%cst_4 : f32) outs(%113 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#6")
  %115, %116 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %114, %acc_1 = %112) -> (tensor<400x4xf32>, tensor<2x4x4xf32>) {
    %117 = affine.apply affine_map<(d0) -> (-d0 + 1)>(%i)
    %118 = tensor.extract_slice %arg1[%117, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %119 = tensor.extract_slice %10[%117, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %120 = tensor.extract_slice %11[%117, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<2x4x400xf32> to tensor<4x400xf32>
    %121 = tensor.extract_slice %12[%117, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %122 = tensor.extract_slice %109[%117, 0, 0] [1, 400, 400] [1, 1, 1] : tensor<2x400x400xf32> to tensor<400x400xf32>
    %123 = tensor.extract_slice %72[%117, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %124 = tensor.extract_slice %73[%117, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %125 = tensor.extract_slice %111[%117, 0, 0] [1, 400, 400] [1, 1, 1] : tensor<2x400x400xf32> to tensor<400x400xf32>
    %126 = tensor.empty() : tensor<400x4xf32>
    %127 = linalg.fill ins(%cst : f32) outs(%126 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#7")
    %128 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%acc, %125 : tensor<400x4xf32>, tensor<400x400xf32>) outs(%127 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#4")
    %129 = tensor.empty() : tensor<400x4xf32>
    %130 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %128 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%129 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("add#1")
    %131 = tensor.empty() : tensor<400x400xf32>
    %132 = linalg.fill ins(%cst : f32) outs(%131 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("fill#8")
    %133 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%acc, %119 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%132 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x400xf32> loc("dot_general#5")
    %134 = tensor.empty() : tensor<400x400xf32>
    %135 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%133, %124 : tensor<400x400xf32>, tensor<400xf32>) outs(%134 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("mul#0")
    %136 = tensor.empty() : tensor<400x400xf32>
    %137 = linalg.mul ins(%135, %122 : tensor<400x400xf32>, tensor<400x400xf32>) outs(%136 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("mul#1")
    %138 = tensor.empty() : tensor<400xf32>
    %139 = linalg.fill ins(%cst : f32) outs(%138 : tensor<400xf32>) -> tensor<400xf32> loc("fill#9")
    %140 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%137 : tensor<400x400xf32>) outs(%139 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_sum#1")
    %141 = tensor.empty() : tensor<400xf32>
    %142 = linalg.negf ins(%140 : tensor<400xf32>) outs(%141 : tensor<400xf32>) -> tensor<400xf32> loc("neg#0")
    %143 = tensor.empty() : tensor<400x400xf32>
    %144 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%133, %123 : tensor<400x400xf32>, tensor<400xf32>) outs(%143 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("div#4")
    %145 = tensor.empty() : tensor<400x400xf32>
    %146 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%144, %142 : tensor<400x400xf32>, tensor<400xf32>) outs(%145 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("add#2")
    %147 = tensor.empty() : tensor<400x400xf32>
    %148 = linalg.mul ins(%146, %122 : tensor<400x400xf32>, tensor<400x400xf32>) outs(%147 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("mul#2")
    %149 = tensor.empty() : tensor<400x400xf32>
    %150 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%148, %cst_1 : tensor<400x400xf32>, f32) outs(%149 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("div#5")
    %151 = tensor.empty() : tensor<400x4xf32>
    %152 = linalg.fill ins(%cst : f32) outs(%151 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#10")
    %153 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%150, %121 : tensor<400x400xf32>, tensor<400x4xf32>) outs(%152 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#6")
    %154 = tensor.empty() : tensor<400x4xf32>
    %155 = linalg.fill ins(%cst : f32) outs(%154 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#11")
    %156 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%150, %120 : tensor<400x400xf32>, tensor<4x400xf32>) outs(%155 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#7")
    %157 = tensor.empty() : tensor<400x4xf32>
    %158 = linalg.add ins(%130, %153 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%157 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#3")
    %159 = tensor.empty() : tensor<4x4xf32>
    %160 = linalg.fill ins(%cst : f32) outs(%159 : tensor<4x4xf32>) -> tensor<4x4xf32> loc("fill#12")
    %161 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%156, %119 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%160 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<4x4xf32> loc("dot_general#8")
    %162 = tensor.empty() : tensor<400x4xf32>
    %163 = linalg.fill ins(%cst : f32) outs(%162 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#13")
    %164 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%156, %118 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%163 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#9")
    %165 = tensor.empty() : tensor<400x4xf32>
    %166 = linalg.add ins(%158, %164 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%165 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#4")
    %167 = tensor.expand_shape %161 [[0, 1], [2]] output_shape [1, 4, 4] : tensor<4x4xf32> into tensor<1x4x4xf32>
    %168 = tensor.insert_slice %167 into %acc_1[%117, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<1x4x4xf32> into tensor<2x4x4xf32>
    scf.yield %166, %168 : tensor<400x4xf32>, tensor<2x4x4xf32>
  } loc("scan#1")
  return %115, %116 : tensor<400x4xf32>, tensor<2x4x4xf32>
}

