#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
func.func @cold_attention(%arg0: tensor<512x8xf32>, %arg1: tensor<512x8xf32>, %arg2: tensor<512x4xf32>) -> tensor<512x4xf32> {
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 20.0 : f32
  %cst_2 = arith.constant 0xFF800000 : f32
  %0 = tensor.empty() : tensor<512xf32>
  %1 = linalg.fill ins(%cst_2 : f32) outs(%0 : tensor<512xf32>) -> tensor<512xf32> loc("fill#1")
  %2 = tensor.empty() : tensor<512xf32>
  %cst_3 = arith.constant 0.001953125 : f32
  %cst_4 = arith.constant 512.0 : f32
  %3 = tensor.empty() : tensor<512xf32>
  %4 = tensor.empty() : tensor<512xf32>
  %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<512xf32>) -> tensor<512xf32> loc("reduce_max#0/reduce_max#0")
  %6 = tensor.empty() : tensor<512x4xf32>
  %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("reduce_max#0/reduce_max#0.1")
  %c0 = arith.constant 0 : index
  %c512 = arith.constant 512 : index
  %c128 = arith.constant 128 : index
  %c64 = arith.constant 64 : index
  %cst_5 = arith.constant 0x7F800000 : f32
  %8, %9, %10 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %1, %acc_1 = %5, %acc_2 = %7) -> (tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>) {
    %11 = tensor.extract_slice %acc[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %12 = tensor.extract_slice %acc_1[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %13 = tensor.extract_slice %acc_2[%i, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
    %14 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %15, %16, %17 = scf.for %j = %c0 to %c512 step %c64 iter_args(%acc_3 = %11, %acc_4 = %12, %acc_5 = %13) -> (tensor<128xf32>, tensor<128xf32>, tensor<128x4xf32>) {
      %18 = tensor.empty() : tensor<128x64xf32>
      %19 = linalg.fill ins(%cst : f32) outs(%18 : tensor<128x64xf32>) -> tensor<128x64xf32> loc("reduce_max#0/fill#0")
      %20 = tensor.extract_slice %arg1[%j, 0] [64, 8] [1, 1] : tensor<512x8xf32> to tensor<64x8xf32>
      %21 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%14, %20 : tensor<128x8xf32>, tensor<64x8xf32>) outs(%19 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/dot_general#0")
      %22 = tensor.empty() : tensor<128x64xf32>
      %23 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%21, %cst_1 : tensor<128x64xf32>, f32) outs(%22 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/mul#0")
      %24 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%23 : tensor<128x64xf32>) outs(%acc_3 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.2")
      %25 = tensor.empty() : tensor<128xi1>
      %26 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%24 : tensor<128xf32>) outs(%25 : tensor<128xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/reduce_max#0.3")
      %27 = tensor.empty() : tensor<128xf32>
      %28 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%26, %cst, %24 : tensor<128xi1>, f32, tensor<128xf32>) outs(%27 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.4")
      %29 = tensor.empty() : tensor<128x64xf32>
      %30 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%24, %24 : tensor<128xf32>, tensor<128xf32>) outs(%25 : tensor<128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf une, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/jaxtile_guard"("jaxtile_guard"))
      %31 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%30, %24, %cst_5 : tensor<128xi1>, tensor<128xf32>, f32) outs(%27 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/jaxtile_guard.1"("jaxtile_guard"))
      %32 = tensor.empty() : tensor<128x64xf32>
      %33 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%23, %31 : tensor<128x64xf32>, tensor<128xf32>) outs(%32 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/jaxtile_guard.2"("jaxtile_guard"))
      %34 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%33, %28 : tensor<128x64xf32>, tensor<128xf32>) outs(%29 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/sub#0")
      %35 = tensor.empty() : tensor<128x64xf32>
      %36 = linalg.exp ins(%34 : tensor<128x64xf32>) outs(%35 : tensor<128x64xf32>) -> tensor<128x64xf32> loc("reduce_max#0/exp#0")
      %37 = tensor.empty() : tensor<128x64xf32>
      %38 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%36, %cst_3 : tensor<128x64xf32>, f32) outs(%37 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/jaxtile_guard#0"("/jaxtile_guard"))
      %39 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_3, %28 : tensor<128xf32>, tensor<128xf32>) outs(%27 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.2")
      %40 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%39, %28 : tensor<128xf32>, tensor<128xf32>) outs(%27 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.3")
      %41 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%40 : tensor<128xf32>) outs(%27 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.4")
      %42 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%41, %acc_4 : tensor<128xf32>, tensor<128xf32>) outs(%27 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.5")
      %43 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%38 : tensor<128x64xf32>) outs(%42 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.6")
      %44 = tensor.extract_slice %arg2[%j, 0] [64, 4] [1, 1] : tensor<512x4xf32> to tensor<64x4xf32>
      %45 = tensor.empty() : tensor<128x4xf32>
      %46 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%41, %acc_5 : tensor<128xf32>, tensor<128x4xf32>) outs(%45 : tensor<128x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x4xf32> loc("reduce_max#0/dot_general#1.5")
      %47 = linalg.matmul ins(%38, %44 : tensor<128x64xf32>, tensor<64x4xf32>) outs(%46 : tensor<128x4xf32>) -> tensor<128x4xf32> loc("reduce_max#0/dot_general#1.6")
      scf.yield %24, %43, %47 : tensor<128xf32>, tensor<128xf32>, tensor<128x4xf32>
    } loc("reduce_max#0/for.1")
    %48 = tensor.insert_slice %15 into %acc[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    %49 = tensor.insert_slice %16 into %acc_1[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    %50 = tensor.insert_slice %17 into %acc_2[%i, 0] [128, 4] [1, 1] : tensor<128x4xf32> into tensor<512x4xf32>
    scf.yield %48, %49, %50 : tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>
  } loc("reduce_max#0/for")
  %51 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_2, %8 : f32, tensor<512xf32>) outs(%2 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %52 = tensor.empty() : tensor<512xi1>
  %53 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%8, %cst_5 : tensor<512xf32>, f32) outs(%52 : tensor<512xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf olt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<512xi1> loc("reduce_max#0/reduce_sum#0.7")
  %54 = tensor.empty() : tensor<512xf32>
  %55 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%53, %cst, %8 : tensor<512xi1>, f32, tensor<512xf32>) outs(%54 : tensor<512xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.8")
  %56 = tensor.empty() : tensor<512xf32>
  %57 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%55, %51 : tensor<512xf32>, tensor<512xf32>) outs(%56 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.9")
  %58 = tensor.empty() : tensor<512xf32>
  %59 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%57 : tensor<512xf32>) outs(%58 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.exp %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.10")
  %60 = tensor.empty() : tensor<512xf32>
  %61 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%59, %9 : tensor<512xf32>, tensor<512xf32>) outs(%60 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.11")
  %62 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%61, %cst_4 : tensor<512xf32>, f32) outs(%3 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
  %63 = tensor.empty() : tensor<512x4xf32>
  %64 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%59, %10 : tensor<512xf32>, tensor<512x4xf32>) outs(%63 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("reduce_max#0/dot_general#1.11")
  %65 = tensor.empty() : tensor<512x4xf32>
  %66 = tensor.empty() : tensor<512xf32>
  %67 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%62, %cst_3 : tensor<512xf32>, f32) outs(%66 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
  %68 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%64, %67 : tensor<512x4xf32>, tensor<512xf32>) outs(%65 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("div#0")
  return %68 : tensor<512x4xf32>
}

