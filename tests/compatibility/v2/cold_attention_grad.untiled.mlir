#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#i_i = affine_map<(d0) -> (d0)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
func.func @lambda(%arg0: tensor<512x8xf32>, %arg1: tensor<512x8xf32>, %arg2: tensor<512x4xf32>) -> (tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>) {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<512x512xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("fill#0")
  %2 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%arg0, %arg1 : tensor<512x8xf32>, tensor<512x8xf32>) outs(%1 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512x512xf32> loc("dot_general#0")
  %cst_1 = arith.constant 20.0 : f32
  %3 = tensor.empty() : tensor<512x512xf32>
  %4 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2, %cst_1 : tensor<512x512xf32>, f32) outs(%3 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("mul#0")
  %cst_2 = arith.constant 0xFF800000 : f32
  %5 = tensor.empty() : tensor<512xf32>
  %6 = linalg.fill ins(%cst_2 : f32) outs(%5 : tensor<512xf32>) -> tensor<512xf32> loc("fill#1")
  %7 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%4 : tensor<512x512xf32>) outs(%6 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0")
  %8 = tensor.empty() : tensor<512xf32>
  %9 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_2, %7 : f32, tensor<512xf32>) outs(%8 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %10 = tensor.empty() : tensor<512x512xf32>
  %11 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%4, %9 : tensor<512x512xf32>, tensor<512xf32>) outs(%10 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("sub#0")
  %12 = tensor.empty() : tensor<512x512xf32>
  %13 = linalg.exp ins(%11 : tensor<512x512xf32>) outs(%12 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("exp#0")
  %14 = tensor.empty() : tensor<512xf32>
  %15 = linalg.fill ins(%cst : f32) outs(%14 : tensor<512xf32>) -> tensor<512xf32> loc("fill#2")
  %cst_3 = arith.constant 0.001953125 : f32
  %16 = tensor.empty() : tensor<512x512xf32>
  %17 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%13, %cst_3 : tensor<512x512xf32>, f32) outs(%16 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("jaxtile_guard#0"("/jaxtile_guard"))
  %18 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%17 : tensor<512x512xf32>) outs(%15 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_sum#0")
  %cst_4 = arith.constant 512.0 : f32
  %19 = tensor.empty() : tensor<512xf32>
  %20 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%18, %cst_4 : tensor<512xf32>, f32) outs(%19 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
  %21 = tensor.empty() : tensor<512x512xf32>
  %22 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%13, %20 : tensor<512x512xf32>, tensor<512xf32>) outs(%21 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("div#0")
  %23 = tensor.empty() : tensor<512xf32>
  %24 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%20 : tensor<512xf32>) outs(%23 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %cst_5 = arith.constant 1.0 : f32
    %t0 = arith.mulf %in, %in : f32
    %t1 = arith.divf %cst_5, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("integer_pow#0")
  %cst_5 = arith.constant 1.0 : f32
  %25 = tensor.empty() : tensor<512xf32>
  %26 = linalg.fill ins(%cst_5 : f32) outs(%25 : tensor<512xf32>) -> tensor<512xf32> loc("fill#3")
  %27 = tensor.empty() : tensor<512xf32>
  %28 = linalg.fill ins(%cst : f32) outs(%27 : tensor<512xf32>) -> tensor<512xf32> loc("fill#4")
  %29 = linalg.vecmat ins(%26, %22 : tensor<512xf32>, tensor<512x512xf32>) outs(%28 : tensor<512xf32>) -> tensor<512xf32> loc("dot_general#1")
  %30 = tensor.empty() : tensor<4xf32>
  %31 = linalg.fill ins(%cst_5 : f32) outs(%30 : tensor<4xf32>) -> tensor<4xf32> loc("fill#5")
  %32 = tensor.empty() : tensor<512xf32>
  %33 = linalg.fill ins(%cst : f32) outs(%32 : tensor<512xf32>) -> tensor<512xf32> loc("fill#6")
  %34 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%31, %arg2 : tensor<4xf32>, tensor<512x4xf32>) outs(%33 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("dot_general#2")
  %35 = tensor.empty() : tensor<512x512xf32>
  %36 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%34, %24 : tensor<512xf32>, tensor<512xf32>) outs(%35 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("mul#1")
  %37 = tensor.empty() : tensor<512x512xf32>
  %38 = linalg.mul ins(%36, %17 : tensor<512x512xf32>, tensor<512x512xf32>) outs(%37 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("mul#2")
  %39 = tensor.empty() : tensor<512xf32>
  %40 = linalg.fill ins(%cst : f32) outs(%39 : tensor<512xf32>) -> tensor<512xf32> loc("fill#7")
  %41 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%38 : tensor<512x512xf32>) outs(%40 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_sum#1")
  %42 = tensor.empty() : tensor<512xf32>
  %43 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%41, %cst_4 : tensor<512xf32>, f32) outs(%42 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
  %44 = tensor.empty() : tensor<512xf32>
  %45 = linalg.negf ins(%43 : tensor<512xf32>) outs(%44 : tensor<512xf32>) -> tensor<512xf32> loc("neg#0")
  %46 = tensor.empty() : tensor<512x512xf32>
  %47 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%34, %20 : tensor<512xf32>, tensor<512xf32>) outs(%46 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("div#1")
  %48 = tensor.empty() : tensor<512x512xf32>
  %49 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%47, %45 : tensor<512x512xf32>, tensor<512xf32>) outs(%48 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.addf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("add#0")
  %50 = tensor.empty() : tensor<512x512xf32>
  %51 = linalg.mul ins(%49, %13 : tensor<512x512xf32>, tensor<512x512xf32>) outs(%50 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("mul#3")
  %52 = tensor.empty() : tensor<512x512xf32>
  %53 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%51, %cst_1 : tensor<512x512xf32>, f32) outs(%52 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("mul#4")
  %54 = tensor.empty() : tensor<512x8xf32>
  %55 = linalg.fill ins(%cst : f32) outs(%54 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#8")
  %56 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%53, %arg0 : tensor<512x512xf32>, tensor<512x8xf32>) outs(%55 : tensor<512x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512x8xf32> loc("dot_general#3")
  %57 = tensor.empty() : tensor<512x8xf32>
  %58 = linalg.fill ins(%cst : f32) outs(%57 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#9")
  %59 = linalg.matmul ins(%53, %arg1 : tensor<512x512xf32>, tensor<512x8xf32>) outs(%58 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("dot_general#4")
  %60 = tensor.empty() : tensor<512x4xf32>
  %61 = linalg.generic {indexing_maps = [#ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%29 : tensor<512xf32>) outs(%60 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<512x4xf32> loc("copy#0")
  return %59, %56, %61 : tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>
}

