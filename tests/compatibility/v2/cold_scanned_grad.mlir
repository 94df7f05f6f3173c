#ij_ = affine_map<(d0, d1) -> ()>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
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
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 1.0 : f32
  %cst_2 = arith.constant 17.0 : f32
  %cst_3 = arith.constant 0xFF800000 : f32
  %cst_4 = arith.constant 0.001953125 : f32
  %cst_5 = arith.constant 512.0 : f32
  %c400 = arith.constant 400 : index
  %c200 = arith.constant 200 : index
  %c112 = arith.constant 112 : index
  %c336 = arith.constant 336 : index
  %cst_6 = arith.constant 0x7F800000 : f32
  %cst_7 = arith.constant 8.0 : f32
  %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %arg0, %acc_1 = %0, %acc_2 = %1, %acc_3 = %2, %acc_4 = %3, %acc_5 = %4, %acc_6 = %5, %acc_7 = %6, %acc_8 = %7, %acc_9 = %8, %acc_10 = %9, %acc_11 = %10, %acc_12 = %11) -> (tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>) {
    %25 = tensor.extract_slice %arg1[%i, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %26 = tensor.empty() : tensor<400x4xf32>
    %27 = linalg.fill ins(%cst : f32) outs(%26 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#0")
    %28 = linalg.matmul ins(%acc, %25 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%27 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("dot_general#0")
    %29 = tensor.empty() : tensor<400x4xf32>
    %30 = linalg.tanh ins(%28 : tensor<400x4xf32>) outs(%29 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("tanh#0")
    %31 = tensor.empty() : tensor<400x4xf32>
    %32 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%cst_1, %30 : f32, tensor<400x4xf32>) outs(%31 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("sub#0")
    %33 = tensor.empty() : tensor<400xf32>
    %34 = linalg.fill ins(%cst_3 : f32) outs(%33 : tensor<400xf32>) -> tensor<400xf32> loc("fill#2")
    %35 = tensor.empty() : tensor<400xf32>
    %36 = tensor.empty() : tensor<400xf32>
    %37 = tensor.empty() : tensor<400xf32>
    %38 = tensor.empty() : tensor<400xf32>
    %39 = linalg.fill ins(%cst : f32) outs(%38 : tensor<400xf32>) -> tensor<400xf32> loc("reduce_max#0/reduce_max#0")
    %40 = tensor.empty() : tensor<400x4xf32>
    %41 = linalg.fill ins(%cst : f32) outs(%40 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("reduce_max#0/reduce_max#0.1")
    %42, %43, %44 = scf.for %j = %c0 to %c400 step %c200 iter_args(%acc_13 = %34, %acc_14 = %39, %acc_15 = %41) -> (tensor<400xf32>, tensor<400xf32>, tensor<400x4xf32>) {
      %45 = tensor.extract_slice %acc_13[%j] [200] [1] : tensor<400xf32> to tensor<200xf32>
      %46 = tensor.extract_slice %acc_14[%j] [200] [1] : tensor<400xf32> to tensor<200xf32>
      %47 = tensor.extract_slice %acc_15[%j, 0] [200, 4] [1, 1] : tensor<400x4xf32> to tensor<200x4xf32>
      %48 = tensor.extract_slice %30[%j, 0] [200, 4] [1, 1] : tensor<400x4xf32> to tensor<200x4xf32>
      %49, %50, %51 = scf.for %k = %c0 to %c336 step %c112 iter_args(%acc_16 = %45, %acc_17 = %46, %acc_18 = %47) -> (tensor<200xf32>, tensor<200xf32>, tensor<200x4xf32>) {
        %52 = tensor.empty() : tensor<200x112xf32>
        %53 = linalg.fill ins(%cst : f32) outs(%52 : tensor<200x112xf32>) -> tensor<200x112xf32> loc("reduce_max#0/fill#1")
        %54 = tensor.extract_slice %acc[%k, 0] [112, 4] [1, 1] : tensor<400x4xf32> to tensor<112x4xf32>
        %55 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
            ins(%48, %54 : tensor<200x4xf32>, tensor<112x4xf32>) outs(%53 : tensor<200x112xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          %t1 = arith.addf %out, %t0 : f32
          linalg.yield %t1 : f32
        } -> tensor<200x112xf32> loc("reduce_max#0/dot_general#1")
        %56 = tensor.empty() : tensor<200x112xf32>
        %57 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%55, %cst_2 : tensor<200x112xf32>, f32) outs(%56 : tensor<200x112xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x112xf32> loc("reduce_max#0/mul#0")
        %58 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%57 : tensor<200x112xf32>) outs(%acc_16 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.maximumf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_max#0.2")
        %59 = tensor.empty() : tensor<200xi1>
        %60 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%58 : tensor<200xf32>) outs(%59 : tensor<200xi1>) {
        ^bb0(%in: f32, %out: i1):
          %t0 = math.isfinite %in : f32
          linalg.yield %t0 : i1
        } -> tensor<200xi1> loc("reduce_max#0/reduce_max#0.3")
        %61 = tensor.empty() : tensor<200xf32>
        %62 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%60, %cst, %58 : tensor<200xi1>, f32, tensor<200xf32>) outs(%61 : tensor<200xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_max#0.4")
        %63 = tensor.empty() : tensor<200x112xf32>
        %64 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%58, %58 : tensor<200xf32>, tensor<200xf32>) outs(%59 : tensor<200xi1>) {
        ^bb0(%in: f32, %in_1: f32, %out: i1):
          %t0 = arith.cmpf une, %in, %in_1 : f32
          linalg.yield %t0 : i1
        } -> tensor<200xi1> loc("reduce_max#0/jaxtile_guard"("jaxtile_guard"))
        %65 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
            ins(%64, %58, %cst_6 : tensor<200xi1>, tensor<200xf32>, f32) outs(%61 : tensor<200xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/jaxtile_guard.1"("jaxtile_guard"))
        %66 = tensor.empty() : tensor<200x112xf32>
        %67 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%57, %65 : tensor<200x112xf32>, tensor<200xf32>) outs(%66 : tensor<200x112xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x112xf32> loc("reduce_max#0/jaxtile_guard.2"("jaxtile_guard"))
        %68 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%67, %62 : tensor<200x112xf32>, tensor<200xf32>) outs(%63 : tensor<200x112xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x112xf32> loc("reduce_max#0/sub#1")
        %69 = tensor.empty() : tensor<200x112xf32>
        %70 = linalg.exp ins(%68 : tensor<200x112xf32>) outs(%69 : tensor<200x112xf32>) -> tensor<200x112xf32> loc("reduce_max#0/exp#0")
        %71 = tensor.empty() : tensor<200x112xf32>
        %72 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%70, %cst_4 : tensor<200x112xf32>, f32) outs(%71 : tensor<200x112xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x112xf32> loc("reduce_max#0/jaxtile_guard#0"("/jaxtile_guard"))
        %73 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%acc_16, %62 : tensor<200xf32>, tensor<200xf32>) outs(%61 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.2")
        %74 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%73, %62 : tensor<200xf32>, tensor<200xf32>) outs(%61 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.3")
        %75 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%74 : tensor<200xf32>) outs(%61 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = math.exp %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.4")
        %76 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%75, %acc_17 : tensor<200xf32>, tensor<200xf32>) outs(%61 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.5")
        %77 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%72 : tensor<200x112xf32>) outs(%76 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.addf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.6")
        %78 = tensor.empty() : tensor<200x4xf32>
        %79 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%75, %acc_18 : tensor<200xf32>, tensor<200x4xf32>) outs(%78 : tensor<200x4xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x4xf32> loc("reduce_max#0/dot_general#2.5")
        %80 = linalg.matmul ins(%72, %54 : tensor<200x112xf32>, tensor<112x4xf32>) outs(%79 : tensor<200x4xf32>) -> tensor<200x4xf32> loc("reduce_max#0/dot_general#2.6")
        scf.yield %58, %77, %80 : tensor<200xf32>, tensor<200xf32>, tensor<200x4xf32>
      } loc("reduce_max#0/for.1")
      %81, %82, %83 = scf.for %k = %c336 to %c400 step %c112 iter_args(%acc_16 = %49, %acc_17 = %50, %acc_18 = %51) -> (tensor<200xf32>, tensor<200xf32>, tensor<200x4xf32>) {
        %84 = tensor.empty() : tensor<200x64xf32>
        %85 = linalg.fill ins(%cst : f32) outs(%84 : tensor<200x64xf32>) -> tensor<200x64xf32> loc("reduce_max#0/fill#1.1")
        %86 = tensor.extract_slice %acc[%k, 0] [64, 4] [1, 1] : tensor<400x4xf32> to tensor<64x4xf32>
        %87 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
            ins(%48, %86 : tensor<200x4xf32>, tensor<64x4xf32>) outs(%85 : tensor<200x64xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          %t1 = arith.addf %out, %t0 : f32
          linalg.yield %t1 : f32
        } -> tensor<200x64xf32> loc("reduce_max#0/dot_general#1.1")
        %88 = tensor.empty() : tensor<200x64xf32>
        %89 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%87, %cst_2 : tensor<200x64xf32>, f32) outs(%88 : tensor<200x64xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x64xf32> loc("reduce_max#0/mul#0.1")
        %90 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%89 : tensor<200x64xf32>) outs(%acc_16 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.maximumf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_max#0.5")
        %91 = tensor.empty() : tensor<200xi1>
        %92 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%90 : tensor<200xf32>) outs(%91 : tensor<200xi1>) {
        ^bb0(%in: f32, %out: i1):
          %t0 = math.isfinite %in : f32
          linalg.yield %t0 : i1
        } -> tensor<200xi1> loc("reduce_max#0/reduce_max#0.6")
        %93 = tensor.empty() : tensor<200xf32>
        %94 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%92, %cst, %90 : tensor<200xi1>, f32, tensor<200xf32>) outs(%93 : tensor<200xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_max#0.7")
        %95 = tensor.empty() : tensor<200x64xf32>
        %96 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%90, %90 : tensor<200xf32>, tensor<200xf32>) outs(%91 : tensor<200xi1>) {
        ^bb0(%in: f32, %in_1: f32, %out: i1):
          %t0 = arith.cmpf une, %in, %in_1 : f32
          linalg.yield %t0 : i1
        } -> tensor<200xi1> loc("reduce_max#0/jaxtile_guard.3"("jaxtile_guard"))
        %97 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
            ins(%96, %90, %cst_6 : tensor<200xi1>, tensor<200xf32>, f32) outs(%93 : tensor<200xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/jaxtile_guard.4"("jaxtile_guard"))
        %98 = tensor.empty() : tensor<200x64xf32>
        %99 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%89, %97 : tensor<200x64xf32>, tensor<200xf32>) outs(%98 : tensor<200x64xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x64xf32> loc("reduce_max#0/jaxtile_guard.5"("jaxtile_guard"))
        %100 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%99, %94 : tensor<200x64xf32>, tensor<200xf32>) outs(%95 : tensor<200x64xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x64xf32> loc("reduce_max#0/sub#1.1")
        %101 = tensor.empty() : tensor<200x64xf32>
        %102 = linalg.exp ins(%100 : tensor<200x64xf32>) outs(%101 : tensor<200x64xf32>) -> tensor<200x64xf32> loc("reduce_max#0/exp#0.1")
        %103 = tensor.empty() : tensor<200x64xf32>
        %104 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%102, %cst_4 : tensor<200x64xf32>, f32) outs(%103 : tensor<200x64xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x64xf32> loc("reduce_max#0/jaxtile_guard#0.1"("/jaxtile_guard"))
        %105 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%acc_16, %94 : tensor<200xf32>, tensor<200xf32>) outs(%93 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.9")
        %106 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%105, %94 : tensor<200xf32>, tensor<200xf32>) outs(%93 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.10")
        %107 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%106 : tensor<200xf32>) outs(%93 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = math.exp %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.11")
        %108 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%107, %acc_17 : tensor<200xf32>, tensor<200xf32>) outs(%93 : tensor<200xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.12")
        %109 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%104 : tensor<200x64xf32>) outs(%108 : tensor<200xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.addf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<200xf32> loc("reduce_max#0/reduce_sum#0.13")
        %110 = tensor.empty() : tensor<200x4xf32>
        %111 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%107, %acc_18 : tensor<200xf32>, tensor<200x4xf32>) outs(%110 : tensor<200x4xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<200x4xf32> loc("reduce_max#0/dot_general#2.12")
        %112 = linalg.matmul ins(%104, %86 : tensor<200x64xf32>, tensor<64x4xf32>) outs(%111 : tensor<200x4xf32>) -> tensor<200x4xf32> loc("reduce_max#0/dot_general#2.13")
        scf.yield %90, %109, %112 : tensor<200xf32>, tensor<200xf32>, tensor<200x4xf32>
      } loc("reduce_max#0/for.2")
      %113 = tensor.insert_slice %81 into %acc_13[%j] [200] [1] : tensor<200xf32> into tensor<400xf32>
      %114 = tensor.insert_slice %82 into %acc_14[%j] [200] [1] : tensor<200xf32> into tensor<400xf32>
      %115 = tensor.insert_slice %83 into %acc_15[%j, 0] [200, 4] [1, 1] : tensor<200x4xf32> into tensor<400x4xf32>
      scf.yield %113, %114, %115 : tensor<400xf32>, tensor<400xf32>, tensor<400x4xf32>
    } loc("reduce_max#0/for")
    %116 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_3, %42 : f32, tensor<400xf32>) outs(%35 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("max#0")
    %117 = tensor.empty() : tensor<400xi1>
    %118 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%42, %cst_6 : tensor<400xf32>, f32) outs(%117 : tensor<400xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf olt, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<400xi1> loc("reduce_max#0/reduce_sum#0.14")
    %119 = tensor.empty() : tensor<400xf32>
    %120 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%118, %cst, %42 : tensor<400xi1>, f32, tensor<400xf32>) outs(%119 : tensor<400xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.15")
    %121 = tensor.empty() : tensor<400xf32>
    %122 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%120, %116 : tensor<400xf32>, tensor<400xf32>) outs(%121 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.16")
    %123 = tensor.empty() : tensor<400xf32>
    %124 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%122 : tensor<400xf32>) outs(%123 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.exp %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.17")
    %125 = tensor.empty() : tensor<400xf32>
    %126 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%124, %43 : tensor<400xf32>, tensor<400xf32>) outs(%125 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0/reduce_sum#0.18")
    %127 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%126, %cst_5 : tensor<400xf32>, f32) outs(%36 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
    %128 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%127 : tensor<400xf32>) outs(%37 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_8 = arith.constant 1.0 : f32
      %t0 = arith.mulf %in, %in : f32
      %t1 = arith.divf %cst_8, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400xf32> loc("integer_pow#0")
    %129 = tensor.empty() : tensor<400x4xf32>
    %130 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%124, %44 : tensor<400xf32>, tensor<400x4xf32>) outs(%129 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("reduce_max#0/dot_general#2.18")
    %131 = tensor.empty() : tensor<400x4xf32>
    %132 = tensor.empty() : tensor<400xf32>
    %133 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%127, %cst_4 : tensor<400xf32>, f32) outs(%132 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
    %134 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%130, %133 : tensor<400x4xf32>, tensor<400xf32>) outs(%131 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#0")
    %135 = tensor.empty() : tensor<400x4xf32>
    %136 = linalg.tanh ins(%134 : tensor<400x4xf32>) outs(%135 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("tanh#1")
    %137 = tensor.empty() : tensor<400x4xf32>
    %138 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%cst_1, %136 : f32, tensor<400x4xf32>) outs(%137 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("sub#2")
    %139 = tensor.empty() : tensor<400x4xf32>
    %140 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%136, %cst_7 : tensor<400x4xf32>, f32) outs(%139 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#1")
    %141 = tensor.empty() : tensor<400x4xf32>
    %142 = linalg.add ins(%acc, %140 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%141 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#0")
    %143 = tensor.expand_shape %acc [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %144 = tensor.insert_slice %143 into %acc_1[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %145 = tensor.expand_shape %30 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %146 = tensor.insert_slice %145 into %acc_2[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %147 = tensor.expand_shape %32 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %148 = tensor.insert_slice %147 into %acc_3[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %149 = tensor.empty() : tensor<4x400xf32>
    %150 = linalg.generic {indexing_maps = [#ij_ji, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc : tensor<400x4xf32>) outs(%149 : tensor<4x400xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x400xf32> loc("copy#0")
    %151 = tensor.expand_shape %150 [[0, 1], [2]] output_shape [1, 4, 400] : tensor<4x400xf32> into tensor<1x4x400xf32>
    %152 = tensor.insert_slice %151 into %acc_4[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %153 = tensor.expand_shape %127 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %154 = tensor.insert_slice %153 into %acc_5[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %155 = tensor.expand_shape %128 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %156 = tensor.insert_slice %155 into %acc_6[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %157 = tensor.expand_shape %136 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %158 = tensor.insert_slice %157 into %acc_7[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %159 = tensor.expand_shape %138 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %160 = tensor.insert_slice %159 into %acc_8[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %161 = tensor.insert_slice %145 into %acc_9[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %162 = tensor.insert_slice %151 into %acc_10[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %163 = tensor.expand_shape %116 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %164 = tensor.insert_slice %163 into %acc_11[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %165 = tensor.insert_slice %153 into %acc_12[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    scf.yield %142, %144, %146, %148, %152, %154, %156, %158, %160, %161, %162, %164, %165 : tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>
  } loc("scan#0")
  %166 = tensor.collapse_shape %17 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %167 = tensor.collapse_shape %18 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %168 = tensor.collapse_shape %23 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %169 = tensor.collapse_shape %24 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %170 = tensor.empty() : tensor<2x400xf32>
  %171 = linalg.abs ins(%168 : tensor<2x400xf32>) outs(%170 : tensor<2x400xf32>) -> tensor<2x400xf32> loc("jaxtile_guard#3"("jaxtile_guard"))
  %cst_8 = arith.constant 1.9073486e-06 : f32
  %172 = tensor.empty() : tensor<2x400xf32>
  %173 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%171, %cst_8 : tensor<2x400xf32>, f32) outs(%172 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#4"("jaxtile_guard"))
  %cst_9 = arith.constant 2.0 : f32
  %174 = tensor.empty() : tensor<2x400xf32>
  %175 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%169, %cst_9 : tensor<2x400xf32>, f32) outs(%174 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#5"("jaxtile_guard"))
  %176 = tensor.empty() : tensor<2x400xf32>
  %177 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_1, %175 : f32, tensor<2x400xf32>) outs(%176 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#6"("jaxtile_guard"))
  %178 = tensor.empty() : tensor<2x400xf32>
  %179 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%177, %cst : tensor<2x400xf32>, f32) outs(%178 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#7"("jaxtile_guard"))
  %180 = tensor.empty() : tensor<2x400xi1>
  %181 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%169, %cst_1 : tensor<2x400xf32>, f32) outs(%180 : tensor<2x400xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oeq, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400xi1> loc("jaxtile_guard#8"("jaxtile_guard"))
  %182 = tensor.empty() : tensor<2x400xf32>
  %183 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%173, %cst_9 : tensor<2x400xf32>, f32) outs(%182 : tensor<2x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#9"("jaxtile_guard"))
  %184 = tensor.empty() : tensor<2x400xf32>
  %185 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%181, %179, %183 : tensor<2x400xi1>, tensor<2x400xf32>, tensor<2x400xf32>) outs(%184 : tensor<2x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#10"("jaxtile_guard"))
  %186 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%169 : tensor<2x400xf32>) outs(%180 : tensor<2x400xi1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<2x400xi1> loc("jaxtile_guard#11"("jaxtile_guard"))
  %187 = tensor.empty() : tensor<2x400xf32>
  %188 = linalg.sub ins(%168, %185 : tensor<2x400xf32>, tensor<2x400xf32>) outs(%187 : tensor<2x400xf32>) -> tensor<2x400xf32> loc("jaxtile_guard#12"("jaxtile_guard"))
  %189 = tensor.empty() : tensor<2x400xf32>
  %190 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%186, %cst_6, %188 : tensor<2x400xi1>, f32, tensor<2x400xf32>) outs(%189 : tensor<2x400xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400xf32> loc("jaxtile_guard#13"("jaxtile_guard"))
  %191 = tensor.empty() : tensor<2x4x4xf32>
  %192 = tensor.empty() : tensor<400x4xf32>
  %193 = linalg.fill ins(%cst_1 : f32) outs(%192 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#6")
  %c25 = arith.constant 25 : index
  %194, %195 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %193, %acc_1 = %191) -> (tensor<400x4xf32>, tensor<2x4x4xf32>) {
    %196 = affine.apply affine_map<(d0) -> (-d0 + 1)>(%i)
    %197 = tensor.extract_slice %arg1[%196, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %198 = tensor.extract_slice %13[%196, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %199 = tensor.extract_slice %14[%196, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %200 = tensor.extract_slice %15[%196, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %201 = tensor.extract_slice %16[%196, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<2x4x400xf32> to tensor<4x400xf32>
    %202 = tensor.extract_slice %166[%196, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %203 = tensor.extract_slice %167[%196, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %204 = tensor.extract_slice %19[%196, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %205 = tensor.extract_slice %20[%196, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %206 = tensor.empty() : tensor<400x4xf32>
    %207 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %cst_7 : tensor<400x4xf32>, f32) outs(%206 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#3")
    %208 = tensor.empty() : tensor<400x4xf32>
    %209 = linalg.mul ins(%207, %205 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%208 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("mul#2")
    %210 = tensor.empty() : tensor<400x4xf32>
    %211 = linalg.mul ins(%209, %204 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%210 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("mul#3")
    %212 = tensor.empty() : tensor<400x4xf32>
    %213 = linalg.add ins(%209, %211 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%212 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#1")
    %214 = tensor.empty() : tensor<400x4xf32>
    %215 = linalg.fill ins(%cst : f32) outs(%214 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#7")
    %216 = tensor.empty() : tensor<400x4xf32>
    %217 = tensor.empty() : tensor<400x4xf32>
    %218 = linalg.fill ins(%cst : f32) outs(%217 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#10")
    %219 = tensor.empty() : tensor<400x4xf32>
    %220 = linalg.fill ins(%cst : f32) outs(%219 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#11")
    %221 = tensor.extract_slice %22[%196, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<2x4x400xf32> to tensor<1x4x400xf32>
    %222, %223, %224 = scf.for %j = %c0 to %c400 step %c25 iter_args(%acc_2 = %215, %acc_3 = %218, %acc_4 = %220) -> (tensor<400x4xf32>, tensor<400x4xf32>, tensor<400x4xf32>) {
      %225 = tensor.extract_slice %acc_4[%j, 0] [25, 4] [1, 1] : tensor<400x4xf32> to tensor<25x4xf32>
      %226 = tensor.empty() : tensor<25xf32>
      %227 = linalg.fill ins(%cst : f32) outs(%226 : tensor<25xf32>) -> tensor<25xf32> loc("dot_general#4/dot_general#4")
      %228 = tensor.empty() : tensor<1x25x400xf32>
      %229 = linalg.fill ins(%cst : f32) outs(%228 : tensor<1x25x400xf32>) -> tensor<1x25x400xf32> loc("dot_general#4/fill#5")
      %230 = tensor.extract_slice %21[%196, %j, 0] [1, 25, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<1x25x4xf32>
      %231 = linalg.batch_matmul ins(%230, %221 : tensor<1x25x4xf32>, tensor<1x4x400xf32>) outs(%229 : tensor<1x25x400xf32>) -> tensor<1x25x400xf32> loc("dot_general#4/dot_general#3")
      %232 = tensor.empty() : tensor<1x25x400xf32>
      %233 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%231, %cst_2 : tensor<1x25x400xf32>, f32) outs(%232 : tensor<1x25x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x25x400xf32> loc("dot_general#4/mul#1")
      %234 = tensor.empty() : tensor<1x25x400xi1>
      %235 = tensor.extract_slice %190[%196, %j] [1, 25] [1, 1] : tensor<2x400xf32> to tensor<1x25xf32>
      %236 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%233, %235 : tensor<1x25x400xf32>, tensor<1x25xf32>) outs(%234 : tensor<1x25x400xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf ogt, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<1x25x400xi1> loc("dot_general#4/jaxtile_guard#14"("jaxtile_guard"))
      %237 = tensor.empty() : tensor<1x25x400xf32>
      %238 = tensor.extract_slice %168[%196, %j] [1, 25] [1, 1] : tensor<2x400xf32> to tensor<1x25xf32>
      %239 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%236, %233, %238 : tensor<1x25x400xi1>, tensor<1x25x400xf32>, tensor<1x25xf32>) outs(%237 : tensor<1x25x400xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x25x400xf32> loc("dot_general#4/jaxtile_guard#15"("jaxtile_guard"))
      %240 = tensor.empty() : tensor<1x25x400xf32>
      %241 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%239, %238 : tensor<1x25x400xf32>, tensor<1x25xf32>) outs(%240 : tensor<1x25x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x25x400xf32> loc("dot_general#4/sub#3")
      %242 = tensor.empty() : tensor<1x25x400xf32>
      %243 = linalg.exp ins(%241 : tensor<1x25x400xf32>) outs(%242 : tensor<1x25x400xf32>) -> tensor<1x25x400xf32> loc("dot_general#4/exp#1")
      %244 = tensor.empty() : tensor<1x25x400xf32>
      %245 = tensor.extract_slice %169[%196, %j] [1, 25] [1, 1] : tensor<2x400xf32> to tensor<1x25xf32>
      %246 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%243, %245 : tensor<1x25x400xf32>, tensor<1x25xf32>) outs(%244 : tensor<1x25x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<1x25x400xf32> loc("dot_general#4/div#2")
      %247 = tensor.extract_slice %243[0, 0, 0] [1, 25, 400] [1, 1, 1] : tensor<1x25x400xf32> to tensor<25x400xf32>
      %248 = tensor.extract_slice %246[0, 0, 0] [1, 25, 400] [1, 1, 1] : tensor<1x25x400xf32> to tensor<25x400xf32>
      %249 = tensor.extract_slice %213[%j, 0] [25, 4] [1, 1] : tensor<400x4xf32> to tensor<25x4xf32>
      %250 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%249, %248 : tensor<25x4xf32>, tensor<25x400xf32>) outs(%acc_2 : tensor<400x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<400x4xf32> loc("dot_general#4/dot_general#4.1")
      %251 = tensor.empty() : tensor<25x400xf32>
      %252 = linalg.fill ins(%cst : f32) outs(%251 : tensor<25x400xf32>) -> tensor<25x400xf32> loc("dot_general#4/fill#8")
      %253 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%249, %198 : tensor<25x4xf32>, tensor<400x4xf32>) outs(%252 : tensor<25x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<25x400xf32> loc("dot_general#4/dot_general#5")
      %254 = tensor.empty() : tensor<25x400xf32>
      %255 = tensor.extract_slice %203[%j] [25] [1] : tensor<400xf32> to tensor<25xf32>
      %256 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%253, %255 : tensor<25x400xf32>, tensor<25xf32>) outs(%254 : tensor<25x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25x400xf32> loc("dot_general#4/mul#4")
      %257 = tensor.empty() : tensor<25x400xf32>
      %258 = linalg.mul ins(%256, %247 : tensor<25x400xf32>, tensor<25x400xf32>) outs(%257 : tensor<25x400xf32>) -> tensor<25x400xf32> loc("dot_general#4/mul#5")
      %259 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%258 : tensor<25x400xf32>) outs(%227 : tensor<25xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<25xf32> loc("dot_general#4/reduce_sum#1")
      %260 = linalg.negf ins(%259 : tensor<25xf32>) outs(%226 : tensor<25xf32>) -> tensor<25xf32> loc("dot_general#4/neg#0")
      %261 = tensor.empty() : tensor<25x400xf32>
      %262 = tensor.extract_slice %202[%j] [25] [1] : tensor<400xf32> to tensor<25xf32>
      %263 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%253, %262 : tensor<25x400xf32>, tensor<25xf32>) outs(%261 : tensor<25x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25x400xf32> loc("dot_general#4/div#4")
      %264 = tensor.empty() : tensor<25x400xf32>
      %265 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%263, %260 : tensor<25x400xf32>, tensor<25xf32>) outs(%264 : tensor<25x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25x400xf32> loc("dot_general#4/add#3")
      %266 = tensor.empty() : tensor<25x400xf32>
      %267 = linalg.mul ins(%265, %247 : tensor<25x400xf32>, tensor<25x400xf32>) outs(%266 : tensor<25x400xf32>) -> tensor<25x400xf32> loc("dot_general#4/mul#6")
      %268 = tensor.empty() : tensor<25x400xf32>
      %269 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%267, %cst_2 : tensor<25x400xf32>, f32) outs(%268 : tensor<25x400xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25x400xf32> loc("dot_general#4/mul#7")
      %270 = tensor.extract_slice %199[%j, 0] [25, 4] [1, 1] : tensor<400x4xf32> to tensor<25x4xf32>
      %271 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%269, %270 : tensor<25x400xf32>, tensor<25x4xf32>) outs(%acc_3 : tensor<400x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<400x4xf32> loc("dot_general#4/dot_general#6")
      %272 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%269, %201 : tensor<25x400xf32>, tensor<4x400xf32>) outs(%225 : tensor<25x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<25x4xf32> loc("dot_general#4/dot_general#7")
      %273 = tensor.insert_slice %272 into %acc_4[%j, 0] [25, 4] [1, 1] : tensor<25x4xf32> into tensor<400x4xf32>
      scf.yield %250, %271, %273 : tensor<400x4xf32>, tensor<400x4xf32>, tensor<400x4xf32>
    } loc("dot_general#4/for")
    %274 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %222 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%216 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("add#2")
    %275 = tensor.empty() : tensor<400x4xf32>
    %276 = linalg.add ins(%274, %223 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%275 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#4")
    %277 = tensor.empty() : tensor<400x4xf32>
    %278 = linalg.mul ins(%224, %200 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%277 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("mul#8")
    %279 = tensor.empty() : tensor<400x4xf32>
    %280 = linalg.mul ins(%278, %199 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%279 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("mul#9")
    %281 = tensor.empty() : tensor<400x4xf32>
    %282 = linalg.add ins(%278, %280 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%281 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#5")
    %283 = tensor.empty() : tensor<4x4xf32>
    %284 = linalg.fill ins(%cst : f32) outs(%283 : tensor<4x4xf32>) -> tensor<4x4xf32> loc("fill#12")
    %285 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%282, %198 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%284 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<4x4xf32> loc("dot_general#8")
    %286 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%282, %197 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%276 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#9")
    %287 = tensor.expand_shape %285 [[0, 1], [2]] output_shape [1, 4, 4] : tensor<4x4xf32> into tensor<1x4x4xf32>
    %288 = tensor.insert_slice %287 into %acc_1[%196, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<1x4x4xf32> into tensor<2x4x4xf32>
    scf.yield %286, %288 : tensor<400x4xf32>, tensor<2x4x4xf32>
  } loc("scan#1")
  return %194, %195 : tensor<400x4xf32>, tensor<2x4x4xf32>
}

