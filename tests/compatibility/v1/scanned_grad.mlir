#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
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
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 9.0 : f32
  %cst_2 = arith.constant 0xFF800000 : f32
  %c400 = arith.constant 400 : index
  %c200 = arith.constant 200 : index
  %cst_3 = arith.constant 0x7F800000 : f32
  %9, %10, %11, %12, %13, %14, %15, %16, %17, %18 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %arg0, %acc_1 = %0, %acc_2 = %1, %acc_3 = %2, %acc_4 = %3, %acc_5 = %4, %acc_6 = %5, %acc_7 = %6, %acc_8 = %7, %acc_9 = %8) -> (tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x4xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>) {
    %19 = tensor.extract_slice %arg1[%i, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %20 = tensor.empty() : tensor<400x4xf32>
    %21 = linalg.fill ins(%cst : f32) outs(%20 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#0")
    %22 = linalg.matmul ins(%acc, %19 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%21 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("dot_general#0")
    %23 = tensor.empty() : tensor<400xf32>
    %24 = linalg.fill ins(%cst_2 : f32) outs(%23 : tensor<400xf32>) -> tensor<400xf32> loc("fill#2")
    %25 = tensor.empty() : tensor<400xf32>
    %26 = tensor.empty() : tensor<400xf32>
    %27 = tensor.empty() : tensor<400xf32>
    %28 = linalg.fill ins(%cst : f32) outs(%27 : tensor<400xf32>) -> tensor<400xf32> loc("reduce_max#0/reduce_max#0")
    %29 = tensor.empty() : tensor<400x4xf32>
    %30 = linalg.fill ins(%cst : f32) outs(%29 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("reduce_max#0/reduce_max#0.1")
    %31, %32, %33 = scf.for %j = %c0 to %c400 step %c200 iter_args(%acc_10 = %24, %acc_11 = %28, %acc_12 = %30) -> (tensor<400xf32>, tensor<400xf32>, tensor<400x4xf32>) {
      %34 = tensor.extract_slice %acc_10[%j] [200] [1] : tensor<400xf32> to tensor<200xf32>
      %35 = tensor.extract_slice %acc_11[%j] [200] [1] : tensor<400xf32> to tensor<200xf32>
      %36 = tensor.extract_slice %acc_12[%j, 0] [200, 4] [1, 1] : tensor<400x4xf32> to tensor<200x4xf32>
      %37 = tensor.extract_slice %22[%j, 0] [200, 4] [1, 1] : tensor<400x4xf32> to tensor<200x4xf32>
      %38, %39, %40 = scf.for %k = %c0 to %c400 step %c200 iter_args(%acc_13 = %34, %acc_14 = %35, %acc_15 = %36) -> (tensor<200xf32>, tensor<200xf32>, tensor<200x4xf32>) {
        %41 = tensor.empty() : tensor<200x200xf32>
        %42 = linalg.fill ins(%cst : f32) outs(%41 : tensor<200x200xf32>) -> tensor<200x200xf32> loc("reduce_max#0/fill#1")
        %43 = tensor.extract_slice %acc[%k, 0] [200, 4] [1, 1] : tensor<400x4xf32> to tensor<200x4xf32>
        %44 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
            ins(%37, %43 : tensor<200x4xf32>, tensor<200x4xf32>) outs(%42 : tensor<200x200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          %t1 = arith.addf %out, %t0 : f32
          linalg.yield %t1 : f32
        } -> tensor<200x200xf32> loc("reduce_max#0/dot_general#1")
        %45 = tensor.empty() : tensor<200x200xf32>
        %46 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%44, %cst_1 : tensor<200x200xf32>, f32) outs(%45 : tensor<200x200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.divf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x200xf32> loc("reduce_max#0/div#0")
        %47 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%46 : tensor<200x200xf32>) outs(%acc_13 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.maximumf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_max#0.2")
        %48 = tensor.empty() : tensor<200xi1>
        %49 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%47 : tensor<200xf32>) outs(%48 : tensor<200xi1>) {
        ^bb0(%in: f32, %out: i1):
          %t0 = math.isfinite %in : f32
          linalg.yield %t0 : i1
        } -> tensor<200xi1> loc("reduce_max#0/reduce_max#0.3")
        %50 = tensor.empty() : tensor<200xf32>
        %51 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%49, %cst, %47 : tensor<200xi1>, f32, tensor<200xf32>) outs(%50 : tensor<200xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_max#0.4")
        %52 = tensor.empty() : tensor<200x200xf32>
        %53 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%46, %51 : tensor<200x200xf32>, tensor<200xf32>) outs(%52 : tensor<200x200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x200xf32> loc("reduce_max#0/sub#0")
        %54 = tensor.empty() : tensor<200x200xf32>
        %55 = linalg.exp ins(%53 : tensor<200x200xf32>) outs(%54 : tensor<200x200xf32>) -> tensor<200x200xf32> loc("reduce_max#0/exp#0")
        %56 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%acc_13, %51 : tensor<200xf32>, tensor<200xf32>) outs(%50 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.2")
        %57 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%56, %51 : tensor<200xf32>, tensor<200xf32>) outs(%50 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.3")
        %58 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%57 : tensor<200xf32>) outs(%50 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = math.exp %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.4")
        %59 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%58, %acc_14 : tensor<200xf32>, tensor<200xf32>) outs(%50 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.5")
        %60 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%55 : tensor<200x200xf32>) outs(%59 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.addf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.6")
        %61 = tensor.empty() : tensor<200x4xf32>
        %62 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%58, %acc_15 : tensor<200xf32>, tensor<200x4xf32>) outs(%61 : tensor<200x4xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x4xf32> loc("reduce_max#0/dot_general#2.5")
        %63 = linalg.matmul ins(%55, %43 : tensor<200x200xf32>, tensor<200x4xf32>) outs(%62 : tensor<200x4xf32>) -> tensor<200x4xf32> loc("reduce_max#0/dot_general#2.6")
        scf.yield %47, %60, %63 : tensor<200xf32>, tensor<200xf32>, tensor<200x4xf32>
      } loc("reduce_max#0/for.1")
      %64 = tensor.insert_slice %38 into %acc_10[%j] [200] [1] : tensor<200xf32> into tensor<400xf32>
      %65 = tensor.insert_slice %39 into %acc_11[%j] [200] [1] : tensor<200xf32> into tensor<400xf32>
      %66 = tensor.insert_slice %40 into %acc_12[%j, 0] [200, 4] [1, 1] : tensor<200x4xf32> into tensor<400x4xf32>
      scf.yield %64, %65, %66 : tensor<400xf32>, tensor<400xf32>, tensor<400x4xf32>
    } loc("reduce_max#0/for")
    %67 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_2, %31 : f32, tensor<400xf32>) outs(%25 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("max#0")
    %68 = tensor.empty() : tensor<400xi1>
    %69 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%31, %cst_3 : tensor<400xf32>, f32) outs(%68 : tensor<400xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf olt, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<400xi1> loc("reduce_max#0/reduce_sum#0.7")
    %70 = tensor.empty() : tensor<400xf32>
    %71 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%69, %cst, %31 : tensor<400xi1>, f32, tensor<400xf32>) outs(%70 : tensor<400xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.8")
    %72 = tensor.empty() : tensor<400xf32>
    %73 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%71, %67 : tensor<400xf32>, tensor<400xf32>) outs(%72 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.9")
    %74 = tensor.empty() : tensor<400xf32>
    %75 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%73 : tensor<400xf32>) outs(%74 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.exp %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.10")
    %76 = tensor.empty() : tensor<400xf32>
    %77 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%75, %32 : tensor<400xf32>, tensor<400xf32>) outs(%76 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.11")
    %78 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%77 : tensor<400xf32>) outs(%26 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_4 = arith.constant 1.0 : f32
      %t0 = arith.mulf %in, %in : f32
      %t1 = arith.divf %cst_4, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400xf32> loc("integer_pow#0")
    %79 = tensor.empty() : tensor<400x4xf32>
    %80 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%75, %33 : tensor<400xf32>, tensor<400x4xf32>) outs(%79 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("reduce_max#0/dot_general#2.11")
    %81 = tensor.empty() : tensor<400x4xf32>
    %82 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%80, %77 : tensor<400x4xf32>, tensor<400xf32>) outs(%81 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#1")
    %83 = tensor.empty() : tensor<400x4xf32>
    %84 = linalg.add ins(%acc, %82 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%83 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#0")
    %85 = tensor.expand_shape %acc [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %86 = tensor.insert_slice %85 into %acc_1[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %87 = tensor.empty() : tensor<4x400xf32>
    %88 = linalg.generic {indexing_maps = [#ij_ji, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc : tensor<400x4xf32>) outs(%87 : tensor<4x400xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x400xf32> loc("copy#0")
    %89 = tensor.expand_shape %88 [[0, 1], [2]] output_shape [1, 4, 400] : tensor<4x400xf32> into tensor<1x4x400xf32>
    %90 = tensor.insert_slice %89 into %acc_2[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %91 = tensor.expand_shape %22 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %92 = tensor.insert_slice %91 into %acc_3[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %93 = tensor.expand_shape %77 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %94 = tensor.insert_slice %93 into %acc_4[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %95 = tensor.expand_shape %78 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %96 = tensor.insert_slice %95 into %acc_5[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %97 = tensor.insert_slice %91 into %acc_6[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %98 = tensor.insert_slice %89 into %acc_7[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %99 = tensor.expand_shape %67 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %100 = tensor.insert_slice %99 into %acc_8[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %101 = tensor.insert_slice %93 into %acc_9[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    scf.yield %84, %86, %90, %92, %94, %96, %97, %98, %100, %101 : tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x4xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>
  } loc("scan#0")
  %102 = tensor.collapse_shape %13 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %103 = tensor.collapse_shape %14 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %104 = tensor.collapse_shape %17 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %105 = tensor.collapse_shape %18 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %cst_4 = arith.constant 1.0 : f32
  %106 = tensor.empty() : tensor<2x4x4xf32>
  %107 = tensor.empty() : tensor<400x4xf32>
  %108 = linalg.fill ins(%cst_4 : f32) outs(%107 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#6")
  %c50 = arith.constant 50 : index
  %109, %110 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %108, %acc_1 = %106) -> (tensor<400x4xf32>, tensor<2x4x4xf32>) {
    %111 = affine.apply affine_map<(d0) -> (-d0 + 1)>(%i)
    %112 = tensor.extract_slice %arg1[%111, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %113 = tensor.extract_slice %10[%111, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %114 = tensor.extract_slice %11[%111, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<2x4x400xf32> to tensor<4x400xf32>
    %115 = tensor.extract_slice %12[%111, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %116 = tensor.extract_slice %102[%111, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %117 = tensor.extract_slice %103[%111, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %118 = tensor.empty() : tensor<400x4xf32>
    %119 = linalg.fill ins(%cst : f32) outs(%118 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#7")
    %120 = tensor.empty() : tensor<400x4xf32>
    %121 = tensor.empty() : tensor<400x4xf32>
    %122 = linalg.fill ins(%cst : f32) outs(%121 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#10")
    %123 = tensor.empty() : tensor<400x4xf32>
    %124 = linalg.fill ins(%cst : f32) outs(%123 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#11")
    %125 = tensor.extract_slice %16[%111, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<2x4x400xf32> to tensor<1x4x400xf32>
    %126, %127, %128 = scf.for %j = %c0 to %c400 step %c50 iter_args(%acc_2 = %119, %acc_3 = %122, %acc_4 = %124) -> (tensor<400x4xf32>, tensor<400x4xf32>, tensor<400x4xf32>) {
      %129 = tensor.extract_slice %acc_4[%j, 0] [50, 4] [1, 1] : tensor<400x4xf32> to tensor<50x4xf32>
      %130 = tensor.empty() : tensor<50xf32>
      %131 = linalg.fill ins(%cst : f32) outs(%130 : tensor<50xf32>) -> tensor<50xf32> loc("dot_general#4/dot_general#4")
      %132 = tensor.empty() : tensor<1x50x400xf32>
      %133 = linalg.fill ins(%cst : f32) outs(%132 : tensor<1x50x400xf32>) -> tensor<1x50x400xf32> loc("dot_general#4/fill#5")
      %134 = tensor.extract_slice %15[%111, %j, 0] [1, 50, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<1x50x4xf32>
      %135 = linalg.batch_matmul ins(%134, %125 : tensor<1x50x4xf32>, tensor<1x4x400xf32>) outs(%133 : tensor<1x50x400xf32>) -> tensor<1x50x400xf32> loc("dot_general#4/dot_general#3")
      %136 = tensor.empty() : tensor<1x50x400xf32>
      %137 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%135, %cst_1 : tensor<1x50x400xf32>, f32) outs(%136 : tensor<1x50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x50x400xf32> loc("dot_general#4/div#2")
      %138 = tensor.empty() : tensor<1x50x400xf32>
      %139 = tensor.extract_slice %104[%111, %j] [1, 50] [1, 1] : tensor<2x400xf32> to tensor<1x50xf32>
      %140 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%137, %139 : tensor<1x50x400xf32>, tensor<1x50xf32>) outs(%138 : tensor<1x50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x50x400xf32> loc("dot_general#4/sub#1")
      %141 = tensor.empty() : tensor<1x50x400xf32>
      %142 = linalg.exp ins(%140 : tensor<1x50x400xf32>) outs(%141 : tensor<1x50x400xf32>) -> tensor<1x50x400xf32> loc("dot_general#4/exp#1")
      %143 = tensor.empty() : tensor<1x50x400xf32>
      %144 = tensor.extract_slice %105[%111, %j] [1, 50] [1, 1] : tensor<2x400xf32> to tensor<1x50xf32>
      %145 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%142, %144 : tensor<1x50x400xf32>, tensor<1x50xf32>) outs(%143 : tensor<1x50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x50x400xf32> loc("dot_general#4/div#3")
      %146 = tensor.extract_slice %142[0, 0, 0] [1, 50, 400] [1, 1, 1] : tensor<1x50x400xf32> to tensor<50x400xf32>
      %147 = tensor.extract_slice %145[0, 0, 0] [1, 50, 400] [1, 1, 1] : tensor<1x50x400xf32> to tensor<50x400xf32>
      %148 = tensor.extract_slice %acc[%j, 0] [50, 4] [1, 1] : tensor<400x4xf32> to tensor<50x4xf32>
      %149 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%148, %147 : tensor<50x4xf32>, tensor<50x400xf32>) outs(%acc_2 : tensor<400x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<400x4xf32> loc("dot_general#4/dot_general#4.1")
      %150 = tensor.empty() : tensor<50x400xf32>
      %151 = linalg.fill ins(%cst : f32) outs(%150 : tensor<50x400xf32>) -> tensor<50x400xf32> loc("dot_general#4/fill#8")
      %152 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%148, %113 : tensor<50x4xf32>, tensor<400x4xf32>) outs(%151 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/dot_general#5")
      %153 = tensor.empty() : tensor<50x400xf32>
      %154 = tensor.extract_slice %117[%j] [50] [1] : tensor<400xf32> to tensor<50xf32>
      %155 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%152, %154 : tensor<50x400xf32>, tensor<50xf32>) outs(%153 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/mul#0")
      %156 = tensor.empty() : tensor<50x400xf32>
      %157 = linalg.mul ins(%155, %146 : tensor<50x400xf32>, tensor<50x400xf32>) outs(%156 : tensor<50x400xf32>) -> tensor<50x400xf32> loc("dot_general#4/mul#1")
      %158 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%157 : tensor<50x400xf32>) outs(%131 : tensor<50xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<50xf32> loc("dot_general#4/reduce_sum#1")
      %159 = linalg.negf ins(%158 : tensor<50xf32>) outs(%130 : tensor<50xf32>) -> tensor<50xf32> loc("dot_general#4/neg#0")
      %160 = tensor.empty() : tensor<50x400xf32>
      %161 = tensor.extract_slice %116[%j] [50] [1] : tensor<400xf32> to tensor<50xf32>
      %162 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%152, %161 : tensor<50x400xf32>, tensor<50xf32>) outs(%160 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/div#4")
      %163 = tensor.empty() : tensor<50x400xf32>
      %164 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%162, %159 : tensor<50x400xf32>, tensor<50xf32>) outs(%163 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/add#2")
      %165 = tensor.empty() : tensor<50x400xf32>
      %166 = linalg.mul ins(%164, %146 : tensor<50x400xf32>, tensor<50x400xf32>) outs(%165 : tensor<50x400xf32>) -> tensor<50x400xf32> loc("dot_general#4/mul#2")
      %167 = tensor.empty() : tensor<50x400xf32>
      %168 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%166, %cst_1 : tensor<50x400xf32>, f32) outs(%167 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/div#5")
      %169 = tensor.extract_slice %115[%j, 0] [50, 4] [1, 1] : tensor<400x4xf32> to tensor<50x4xf32>
      %170 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%168, %169 : tensor<50x400xf32>, tensor<50x4xf32>) outs(%acc_3 : tensor<400x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<400x4xf32> loc("dot_general#4/dot_general#6")
      %171 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%168, %114 : tensor<50x400xf32>, tensor<4x400xf32>) outs(%129 : tensor<50x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<50x4xf32> loc("dot_general#4/dot_general#7")
      %172 = tensor.insert_slice %171 into %acc_4[%j, 0] [50, 4] [1, 1] : tensor<50x4xf32> into tensor<400x4xf32>
      scf.yield %149, %170, %172 : tensor<400x4xf32>, tensor<400x4xf32>, tensor<400x4xf32>
    } loc("dot_general#4/for")
    %173 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %126 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%120 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("add#1")
    %174 = tensor.empty() : tensor<400x4xf32>
    %175 = linalg.add ins(%173, %127 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%174 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#3")
    %176 = tensor.empty() : tensor<4x4xf32>
    %177 = linalg.fill ins(%cst : f32) outs(%176 : tensor<4x4xf32>) -> tensor<4x4xf32> loc("fill#12")
    %178 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%128, %113 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%177 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<4x4xf32> loc("dot_general#8")
    %179 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%128, %112 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%175 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#9")
    %180 = tensor.expand_shape %178 [[0, 1], [2]] output_shape [1, 4, 4] : tensor<4x4xf32> into tensor<1x4x4xf32>
    %181 = tensor.insert_slice %180 into %acc_1[%111, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<1x4x4xf32> into tensor<2x4x4xf32>
    scf.yield %179, %181 : tensor<400x4xf32>, tensor<2x4x4xf32>
  } loc("scan#1")
  return %109, %110 : tensor<400x4xf32>, tensor<2x4x4xf32>
}

