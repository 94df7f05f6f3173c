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
  %cst_3 = arith.constant 0.001953125 : f32
  %cst_4 = arith.constant 512.0 : f32
  %c400 = arith.constant 400 : index
  %c200 = arith.constant 200 : index
  %cst_5 = arith.constant 0x7F800000 : f32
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
    %28 = tensor.empty() : tensor<400xf32>
    %29 = linalg.fill ins(%cst : f32) outs(%28 : tensor<400xf32>) -> tensor<400xf32> loc("reduce_max#0/reduce_max#0")
    %30 = tensor.empty() : tensor<400x4xf32>
    %31 = linalg.fill ins(%cst : f32) outs(%30 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("reduce_max#0/reduce_max#0.1")
    %32, %33, %34 = scf.for %j = %c0 to %c400 step %c200 iter_args(%acc_10 = %24, %acc_11 = %29, %acc_12 = %31) -> (tensor<400xf32>, tensor<400xf32>, tensor<400x4xf32>) {
      %35 = tensor.extract_slice %acc_10[%j] [200] [1] : tensor<400xf32> to tensor<200xf32>
      %36 = tensor.extract_slice %acc_11[%j] [200] [1] : tensor<400xf32> to tensor<200xf32>
      %37 = tensor.extract_slice %acc_12[%j, 0] [200, 4] [1, 1] : tensor<400x4xf32> to tensor<200x4xf32>
      %38 = tensor.extract_slice %22[%j, 0] [200, 4] [1, 1] : tensor<400x4xf32> to tensor<200x4xf32>
      %39, %40, %41 = scf.for %k = %c0 to %c400 step %c200 iter_args(%acc_13 = %35, %acc_14 = %36, %acc_15 = %37) -> (tensor<200xf32>, tensor<200xf32>, tensor<200x4xf32>) {
        %42 = tensor.empty() : tensor<200x200xf32>
        %43 = linalg.fill ins(%cst : f32) outs(%42 : tensor<200x200xf32>) -> tensor<200x200xf32> loc("reduce_max#0/fill#1")
        %44 = tensor.extract_slice %acc[%k, 0] [200, 4] [1, 1] : tensor<400x4xf32> to tensor<200x4xf32>
        %45 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
            ins(%38, %44 : tensor<200x4xf32>, tensor<200x4xf32>) outs(%43 : tensor<200x200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          %t1 = arith.addf %out, %t0 : f32
          linalg.yield %t1 : f32
        } -> tensor<200x200xf32> loc("reduce_max#0/dot_general#1")
        %46 = tensor.empty() : tensor<200x200xf32>
        %47 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%45, %cst_1 : tensor<200x200xf32>, f32) outs(%46 : tensor<200x200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.divf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x200xf32> loc("reduce_max#0/div#0")
        %48 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%47 : tensor<200x200xf32>) outs(%acc_13 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.maximumf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_max#0.2")
        %49 = tensor.empty() : tensor<200xi1>
        %50 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%48 : tensor<200xf32>) outs(%49 : tensor<200xi1>) {
        ^bb0(%in: f32, %out: i1):
          %t0 = math.isfinite %in : f32
          linalg.yield %t0 : i1
        } -> tensor<200xi1> loc("reduce_max#0/reduce_max#0.3")
        %51 = tensor.empty() : tensor<200xf32>
        %52 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%50, %cst, %48 : tensor<200xi1>, f32, tensor<200xf32>) outs(%51 : tensor<200xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_max#0.4")
        %53 = tensor.empty() : tensor<200x200xf32>
        %54 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%48, %48 : tensor<200xf32>, tensor<200xf32>) outs(%49 : tensor<200xi1>) {
        ^bb0(%in: f32, %in_1: f32, %out: i1):
          %t0 = arith.cmpf une, %in, %in_1 : f32
          linalg.yield %t0 : i1
        } -> tensor<200xi1> loc("reduce_max#0/jaxtile_guard"("jaxtile_guard"))
        %55 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
            ins(%54, %48, %cst_5 : tensor<200xi1>, tensor<200xf32>, f32) outs(%51 : tensor<200xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/jaxtile_guard.1"("jaxtile_guard"))
        %56 = tensor.empty() : tensor<200x200xf32>
        %57 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%47, %55 : tensor<200x200xf32>, tensor<200xf32>) outs(%56 : tensor<200x200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x200xf32> loc("reduce_max#0/jaxtile_guard.2"("jaxtile_guard"))
        %58 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%57, %52 : tensor<200x200xf32>, tensor<200xf32>) outs(%53 : tensor<200x200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x200xf32> loc("reduce_max#0/sub#0")
        %59 = tensor.empty() : tensor<200x200xf32>
        %60 = linalg.exp ins(%58 : tensor<200x200xf32>) outs(%59 : tensor<200x200xf32>) -> tensor<200x200xf32> loc("reduce_max#0/exp#0")
        %61 = tensor.empty() : tensor<200x200xf32>
        %62 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%60, %cst_3 : tensor<200x200xf32>, f32) outs(%61 : tensor<200x200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x200xf32> loc("reduce_max#0/jaxtile_guard#0"("/jaxtile_guard"))
        %63 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%acc_13, %52 : tensor<200xf32>, tensor<200xf32>) outs(%51 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.2")
        %64 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%63, %52 : tensor<200xf32>, tensor<200xf32>) outs(%51 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.3")
        %65 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%64 : tensor<200xf32>) outs(%51 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = math.exp %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.4")
        %66 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%65, %acc_14 : tensor<200xf32>, tensor<200xf32>) outs(%51 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.5")
        %67 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%62 : tensor<200x200xf32>) outs(%66 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.addf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.6")
        %68 = tensor.empty() : tensor<200x4xf32>
        %69 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%65, %acc_15 : tensor<200xf32>, tensor<200x4xf32>) outs(%68 : tensor<200x4xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x4xf32> loc("reduce_max#0/dot_general#2.5")
        %70 = linalg.matmul ins(%62, %44 : tensor<200x200xf32>, tensor<200x4xf32>) outs(%69 : tensor<200x4xf32>) -> tensor<200x4xf32> loc("reduce_max#0/dot_general#2.6")
        scf.yield %48, %67, %70 : tensor<200xf32>, tensor<200xf32>, tensor<200x4xf32>
      } loc("reduce_max#0/for.1")
      %71 = tensor.insert_slice %39 into %acc_10[%j] [200] [1] : tensor<200xf32> into tensor<400xf32>
      %72 = tensor.insert_slice %40 into %acc_11[%j] [200] [1] : tensor<200xf32> into tensor<400xf32>
      %73 = tensor.insert_slice %41 into %acc_12[%j, 0] [200, 4] [1, 1] : tensor<200x4xf32> into tensor<400x4xf32>
      scf.yield %71, %72, %73 : tensor<400xf32>, tensor<400xf32>, tensor<400x4xf32>
    } loc("reduce_max#0/for")
    %74 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_2, %32 : f32, tensor<400xf32>) outs(%25 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("max#0")
    %75 = tensor.empty() : tensor<400xi1>
    %76 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%32, %cst_5 : tensor<400xf32>, f32) outs(%75 : tensor<400xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf olt, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<400xi1> loc("reduce_max#0/reduce_sum#0.7")
    %77 = tensor.empty() : tensor<400xf32>
    %78 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%76, %cst, %32 : tensor<400xi1>, f32, tensor<400xf32>) outs(%77 : tensor<400xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.8")
    %79 = tensor.empty() : tensor<400xf32>
    %80 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%78, %74 : tensor<400xf32>, tensor<400xf32>) outs(%79 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.9")
    %81 = tensor.empty() : tensor<400xf32>
    %82 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%80 : tensor<400xf32>) outs(%81 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.exp %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.10")
    %83 = tensor.empty() : tensor<400xf32>
    %84 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%82, %33 : tensor<400xf32>, tensor<400xf32>) outs(%83 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.11")
    %85 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%84, %cst_4 : tensor<400xf32>, f32) outs(%26 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
    %86 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%85 : tensor<400xf32>) outs(%27 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_6 = arith.constant 1.0 : f32
      %t0 = arith.mulf %in, %in : f32
      %t1 = arith.divf %cst_6, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400xf32> loc("integer_pow#0")
    %87 = tensor.empty() : tensor<400x4xf32>
    %88 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%82, %34 : tensor<400xf32>, tensor<400x4xf32>) outs(%87 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("reduce_max#0/dot_general#2.11")
    %89 = tensor.empty() : tensor<400x4xf32>
    %90 = tensor.empty() : tensor<400xf32>
    %91 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%85, %cst_3 : tensor<400xf32>, f32) outs(%90 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
    %92 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%88, %91 : tensor<400x4xf32>, tensor<400xf32>) outs(%89 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#1")
    %93 = tensor.empty() : tensor<400x4xf32>
    %94 = linalg.add ins(%acc, %92 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%93 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#0")
    %95 = tensor.expand_shape %acc [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %96 = tensor.insert_slice %95 into %acc_1[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %97 = tensor.empty() : tensor<4x400xf32>
    %98 = linalg.generic {indexing_maps = [#ij_ji, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc : tensor<400x4xf32>) outs(%97 : tensor<4x400xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x400xf32> loc("copy#0")
    %99 = tensor.expand_shape %98 [[0, 1], [2]] output_shape [1, 4, 400] : tensor<4x400xf32> into tensor<1x4x400xf32>
    %100 = tensor.insert_slice %99 into %acc_2[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %101 = tensor.expand_shape %22 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %102 = tensor.insert_slice %101 into %acc_3[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %103 = tensor.expand_shape %85 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %104 = tensor.insert_slice %103 into %acc_4[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %105 = tensor.expand_shape %86 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %106 = tensor.insert_slice %105 into %acc_5[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %107 = tensor.insert_slice %101 into %acc_6[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %108 = tensor.insert_slice %99 into %acc_7[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %109 = tensor.expand_shape %74 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %110 = tensor.insert_slice %109 into %acc_8[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %111 = tensor.insert_slice %103 into %acc_9[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    scf.yield %94, %96, %100, %102, %104, %106, %107, %108, %110, %111 : tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x4xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>
  } loc("scan#0")
  %112 = tensor.collapse_shape %13 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %113 = tensor.collapse_shape %14 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %114 = tensor.collapse_shape %17 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %115 = tensor.collapse_shape %18 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %116 = tensor.empty() : tensor<2x400xf32>
  %117 = linalg.abs ins(%114 : tensor<2x400xf32>) outs(%116 : tensor<2x400xf32>) -> tensor<2x400xf32> loc("jaxtile_guard#3"("jaxtile_guard"))
  %cst_6 = arith.constant 1.9073486e-06 : f32
  %118 = tensor.empty() : tensor<2x400xf32>
  %119 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%117, %cst_6 : tensor<2x400xf32>, f32) outs(%118 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#4"("jaxtile_guard"))
  %cst_7 = arith.constant 2.0 : f32
  %120 = tensor.empty() : tensor<2x400xf32>
  %121 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%115, %cst_7 : tensor<2x400xf32>, f32) outs(%120 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#5"("jaxtile_guard"))
  %cst_8 = arith.constant 1.0 : f32
  %122 = tensor.empty() : tensor<2x400xf32>
  %123 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_8, %121 : f32, tensor<2x400xf32>) outs(%122 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#6"("jaxtile_guard"))
  %124 = tensor.empty() : tensor<2x400xf32>
  %125 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%123, %cst : tensor<2x400xf32>, f32) outs(%124 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#7"("jaxtile_guard"))
  %126 = tensor.empty() : tensor<2x400xi1>
  %127 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%115, %cst_8 : tensor<2x400xf32>, f32) outs(%126 : tensor<2x400xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oeq, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400xi1> loc("jaxtile_guard#8"("jaxtile_guard"))
  %128 = tensor.empty() : tensor<2x400xf32>
  %129 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%119, %cst_7 : tensor<2x400xf32>, f32) outs(%128 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#9"("jaxtile_guard"))
  %130 = tensor.empty() : tensor<2x400xf32>
  %131 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%127, %125, %129 : tensor<2x400xi1>, tensor<2x400xf32>, tensor<2x400xf32>) outs(%130 : tensor<2x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#10"("jaxtile_guard"))
  %132 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%115 : tensor<2x400xf32>) outs(%126 : tensor<2x400xi1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400xi1> loc("jaxtile_guard#11"("jaxtile_guard"))
  %133 = tensor.empty() : tensor<2x400xf32>
  %134 = linalg.sub ins(%114, %131 : tensor<2x400xf32>, tensor<2x400xf32>) outs(%133 : tensor<2x400xf32>) -> tensor<2x400xf32> loc("jaxtile_guard#12"("jaxtile_guard"))
  %135 = tensor.empty() : tensor<2x400xf32>
  %136 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%132, %cst_5, %134 : tensor<2x400xi1>, f32, tensor<2x400xf32>) outs(%135 : tensor<2x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#13"("jaxtile_guard"))
  %137 = tensor.empty() : tensor<2x4x4xf32>
  %138 = tensor.empty() : tensor<400x4xf32>
  %139 = linalg.fill ins(%cst_8 : f32) outs(%138 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#6")
  %c50 = arith.constant 50 : index
  %140, %141 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %139, %acc_1 = %137) -> (tensor<400x4xf32>, tensor<2x4x4xf32>) {
    %142 = affine.apply affine_map<(d0) -> (-d0 + 1)>(%i)
    %143 = tensor.extract_slice %arg1[%142, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %144 = tensor.extract_slice %10[%142, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %145 = tensor.extract_slice %11[%142, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<2x4x400xf32> to tensor<4x400xf32>
    %146 = tensor.extract_slice %12[%142, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %147 = tensor.extract_slice %112[%142, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %148 = tensor.extract_slice %113[%142, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %149 = tensor.empty() : tensor<400x4xf32>
    %150 = linalg.fill ins(%cst : f32) outs(%149 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#7")
    %151 = tensor.empty() : tensor<400x4xf32>
    %152 = tensor.empty() : tensor<400x4xf32>
    %153 = linalg.fill ins(%cst : f32) outs(%152 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#10")
    %154 = tensor.empty() : tensor<400x4xf32>
    %155 = linalg.fill ins(%cst : f32) outs(%154 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#11")
    %156 = tensor.extract_slice %16[%142, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<2x4x400xf32> to tensor<1x4x400xf32>
    %157, %158, %159 = scf.for %j = %c0 to %c400 step %c50 iter_args(%acc_2 = %150, %acc_3 = %153, %acc_4 = %155) -> (tensor<400x4xf32>, tensor<400x4xf32>, tensor<400x4xf32>) {
      %160 = tensor.extract_slice %acc_4[%j, 0] [50, 4] [1, 1] : tensor<400x4xf32> to tensor<50x4xf32>
      %161 = tensor.empty() : tensor<50xf32>
      %162 = linalg.fill ins(%cst : f32) outs(%161 : tensor<50xf32>) -> tensor<50xf32> loc("dot_general#4/dot_general#4")
      %163 = tensor.empty() : tensor<1x50x400xf32>
      %164 = linalg.fill ins(%cst : f32) outs(%163 : tensor<1x50x400xf32>) -> tensor<1x50x400xf32> loc("dot_general#4/fill#5")
      %165 = tensor.extract_slice %15[%142, %j, 0] [1, 50, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<1x50x4xf32>
      %166 = linalg.batch_matmul ins(%165, %156 : tensor<1x50x4xf32>, tensor<1x4x400xf32>) outs(%164 : tensor<1x50x400xf32>) -> tensor<1x50x400xf32> loc("dot_general#4/dot_general#3")
      %167 = tensor.empty() : tensor<1x50x400xf32>
      %168 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%166, %cst_1 : tensor<1x50x400xf32>, f32) outs(%167 : tensor<1x50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x50x400xf32> loc("dot_general#4/div#2")
      %169 = tensor.empty() : tensor<1x50x400xi1>
      %170 = tensor.extract_slice %136[%142, %j] [1, 50] [1, 1] : tensor<2x400xf32> to tensor<1x50xf32>
      %171 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%168, %170 : tensor<1x50x400xf32>, tensor<1x50xf32>) outs(%169 : tensor<1x50x400xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf ogt, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<1x50x400xi1> loc("dot_general#4/jaxtile_guard#14"("jaxtile_guard"))
      %172 = tensor.empty() : tensor<1x50x400xf32>
      %173 = tensor.extract_slice %114[%142, %j] [1, 50] [1, 1] : tensor<2x400xf32> to tensor<1x50xf32>
      %174 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%171, %168, %173 : tensor<1x50x400xi1>, tensor<1x50x400xf32>, tensor<1x50xf32>) outs(%172 : tensor<1x50x400xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x50x400xf32> loc("dot_general#4/jaxtile_guard#15"("jaxtile_guard"))
      %175 = tensor.empty() : tensor<1x50x400xf32>
      %176 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%174, %173 : tensor<1x50x400xf32>, tensor<1x50xf32>) outs(%175 : tensor<1x50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x50x400xf32> loc("dot_general#4/sub#1")
      %177 = tensor.empty() : tensor<1x50x400xf32>
      %178 = linalg.exp ins(%176 : tensor<1x50x400xf32>) outs(%177 : tensor<1x50x400xf32>) -> tensor<1x50x400xf32> loc("dot_general#4/exp#1")
      %179 = tensor.empty() : tensor<1x50x400xf32>
      %180 = tensor.extract_slice %115[%142, %j] [1, 50] [1, 1] : tensor<2x400xf32> to tensor<1x50xf32>
      %181 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%178, %180 : tensor<1x50x400xf32>, tensor<1x50xf32>) outs(%179 : tensor<1x50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x50x400xf32> loc("dot_general#4/div#3")
      %182 = tensor.extract_slice %178[0, 0, 0] [1, 50, 400] [1, 1, 1] : tensor<1x50x400xf32> to tensor<50x400xf32>
      %183 = tensor.extract_slice %181[0, 0, 0] [1, 50, 400] [1, 1, 1] : tensor<1x50x400xf32> to tensor<50x400xf32>
      %184 = tensor.extract_slice %acc[%j, 0] [50, 4] [1, 1] : tensor<400x4xf32> to tensor<50x4xf32>
      %185 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%184, %183 : tensor<50x4xf32>, tensor<50x400xf32>) outs(%acc_2 : tensor<400x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<400x4xf32> loc("dot_general#4/dot_general#4.1")
      %186 = tensor.empty() : tensor<50x400xf32>
      %187 = linalg.fill ins(%cst : f32) outs(%186 : tensor<50x400xf32>) -> tensor<50x400xf32> loc("dot_general#4/fill#8")
      %188 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%184, %144 : tensor<50x4xf32>, tensor<400x4xf32>) outs(%187 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/dot_general#5")
      %189 = tensor.empty() : tensor<50x400xf32>
      %190 = tensor.extract_slice %148[%j] [50] [1] : tensor<400xf32> to tensor<50xf32>
      %191 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%188, %190 : tensor<50x400xf32>, tensor<50xf32>) outs(%189 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/mul#0")
      %192 = tensor.empty() : tensor<50x400xf32>
      %193 = linalg.mul ins(%191, %182 : tensor<50x400xf32>, tensor<50x400xf32>) outs(%192 : tensor<50x400xf32>) -> tensor<50x400xf32> loc("dot_general#4/mul#1")
      %194 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%193 : tensor<50x400xf32>) outs(%162 : tensor<50xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<50xf32> loc("dot_general#4/reduce_sum#1")
      %195 = linalg.negf ins(%194 : tensor<50xf32>) outs(%161 : tensor<50xf32>) -> tensor<50xf32> loc("dot_general#4/neg#0")
      %196 = tensor.empty() : tensor<50x400xf32>
      %197 = tensor.extract_slice %147[%j] [50] [1] : tensor<400xf32> to tensor<50xf32>
      %198 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%188, %197 : tensor<50x400xf32>, tensor<50xf32>) outs(%196 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/div#4")
      %199 = tensor.empty() : tensor<50x400xf32>
      %200 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%198, %195 : tensor<50x400xf32>, tensor<50xf32>) outs(%199 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/add#2")
      %201 = tensor.empty() : tensor<50x400xf32>
      %202 = linalg.mul ins(%200, %182 : tensor<50x400xf32>, tensor<50x400xf32>) outs(%201 : tensor<50x400xf32>) -> tensor<50x400xf32> loc("dot_general#4/mul#2")
      %203 = tensor.empty() : tensor<50x400xf32>
      %204 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%202, %cst_1 : tensor<50x400xf32>, f32) outs(%203 : tensor<50x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<50x400xf32> loc("dot_general#4/div#5")
      %205 = tensor.extract_slice %146[%j, 0] [50, 4] [1, 1] : tensor<400x4xf32> to tensor<50x4xf32>
      %206 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%204, %205 : tensor<50x400xf32>, tensor<50x4xf32>) outs(%acc_3 : tensor<400x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<400x4xf32> loc("dot_general#4/dot_general#6")
      %207 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%204, %145 : tensor<50x400xf32>, tensor<4x400xf32>) outs(%160 : tensor<50x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<50x4xf32> loc("dot_general#4/dot_general#7")
      %208 = tensor.insert_slice %207 into %acc_4[%j, 0] [50, 4] [1, 1] : tensor<50x4xf32> into tensor<400x4xf32>
      scf.yield %185, %206, %208 : tensor<400x4xf32>, tensor<400x4xf32>, tensor<400x4xf32>
    } loc("dot_general#4/for")
    %209 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %157 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%151 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("add#1")
    %210 = tensor.empty() : tensor<400x4xf32>
    %211 = linalg.add ins(%209, %158 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%210 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#3")
    %212 = tensor.empty() : tensor<4x4xf32>
    %213 = linalg.fill ins(%cst : f32) outs(%212 : tensor<4x4xf32>) -> tensor<4x4xf32> loc("fill#12")
    %214 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%159, %144 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%213 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<4x4xf32> loc("dot_general#8")
    %215 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%159, %143 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%211 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#9")
    %216 = tensor.expand_shape %214 [[0, 1], [2]] output_shape [1, 4, 4] : tensor<4x4xf32> into tensor<1x4x4xf32>
    %217 = tensor.insert_slice %216 into %acc_1[%142, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<1x4x4xf32> into tensor<2x4x4xf32>
    scf.yield %215, %217 : tensor<400x4xf32>, tensor<2x4x4xf32>
  } loc("scan#1")
  return %140, %141 : tensor<400x4xf32>, tensor<2x4x4xf32>
}

