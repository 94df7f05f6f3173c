#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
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
  %cst_1 = arith.constant 3.0 : f32
  %3 = tensor.empty() : tensor<512x512xf32>
  %4 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2, %cst_1 : tensor<512x512xf32>, f32) outs(%3 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("div#0")
  %5 = tensor.empty() : tensor<512xi32>
  %6 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
      outs(%5 : tensor<512xi32>) {
  ^bb0(%out: i32):
    %t0 = linalg.index 0 : index
    %t1 = arith.index_cast %t0 : index to i32
    linalg.yield %t1 : i32
  } -> tensor<512xi32> loc("iota#0")
  %cst_2 = arith.constant 0 : i32
  %7 = tensor.empty() : tensor<512xi32>
  %8 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%6, %cst_2 : tensor<512xi32>, i32) outs(%7 : tensor<512xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %t0 = arith.addi %in, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<512xi32> loc("add#0")
  %9 = tensor.empty() : tensor<512x512xi1>
  %10 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%8, %6 : tensor<512xi32>, tensor<512xi32>) outs(%9 : tensor<512x512xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi sge, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<512x512xi1> loc("ge#0")
  %cst_3 = arith.constant 0xFF800000 : f32
  %11 = tensor.empty() : tensor<512x512xf32>
  %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%10, %cst_3, %4 : tensor<512x512xi1>, f32, tensor<512x512xf32>) outs(%11 : tensor<512x512xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("select_n#0")
  %13 = tensor.empty() : tensor<512xf32>
  %14 = linalg.fill ins(%cst_3 : f32) outs(%13 : tensor<512xf32>) -> tensor<512xf32> loc("fill#1")
  %15 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%12 : tensor<512x512xf32>) outs(%14 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0")
  %16 = tensor.empty() : tensor<512xf32>
  %17 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_3, %15 : f32, tensor<512xf32>) outs(%16 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %18 = tensor.empty() : tensor<512x512xf32>
  %19 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%12, %17 : tensor<512x512xf32>, tensor<512xf32>) outs(%18 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("sub#0")
  %20 = tensor.empty() : tensor<512x512xf32>
  %21 = linalg.exp ins(%19 : tensor<512x512xf32>) outs(%20 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("exp#0")
  %22 = tensor.empty() : tensor<512xf32>
  %23 = linalg.fill ins(%cst : f32) outs(%22 : tensor<512xf32>) -> tensor<512xf32> loc("fill#2")
  %cst_4 = arith.constant 0.001953125 : f32
  %24 = tensor.empty() : tensor<512x512xf32>
  %25 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%21, %cst_4 : tensor<512x512xf32>, f32) outs(%24 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("jaxtile_guard#0"("/jaxtile_guard"))
  %26 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%25 : tensor<512x512xf32>) outs(%23 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_sum#0")
  %cst_5 = arith.constant 512.0 : f32
  %27 = tensor.empty() : tensor<512xf32>
  %28 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%26, %cst_5 : tensor<512xf32>, f32) outs(%27 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
  %29 = tensor.empty() : tensor<512x512xf32>
  %30 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%21, %28 : tensor<512x512xf32>, tensor<512xf32>) outs(%29 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("div#1")
  %31 = tensor.empty() : tensor<512xf32>
  %32 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%28 : tensor<512xf32>) outs(%31 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %cst_6 = arith.constant 1.0 : f32
    %t0 = arith.mulf %in, %in : f32
    %t1 = arith.divf %cst_6, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("integer_pow#0")
  %cst_6 = arith.constant 1.0 : f32
  %33 = tensor.empty() : tensor<512xf32>
  %34 = linalg.fill ins(%cst_6 : f32) outs(%33 : tensor<512xf32>) -> tensor<512xf32> loc("fill#3")
  %35 = tensor.empty() : tensor<512xf32>
  %36 = linalg.fill ins(%cst : f32) outs(%35 : tensor<512xf32>) -> tensor<512xf32> loc("fill#4")
  %37 = linalg.vecmat ins(%34, %30 : tensor<512xf32>, tensor<512x512xf32>) outs(%36 : tensor<512xf32>) -> tensor<512xf32> loc("dot_general#1")
  %38 = tensor.empty() : tensor<4xf32>
  %39 = linalg.fill ins(%cst_6 : f32) outs(%38 : tensor<4xf32>) -> tensor<4xf32> loc("fill#5")
  %40 = tensor.empty() : tensor<512xf32>
  %41 = linalg.fill ins(%cst : f32) outs(%40 : tensor<512xf32>) -> tensor<512xf32> loc("fill#6")
  %42 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%39, %arg2 : tensor<4xf32>, tensor<512x4xf32>) outs(%41 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("dot_general#2")
  %43 = tensor.empty() : tensor<512x512xf32>
  %44 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%42, %32 : tensor<512xf32>, tensor<512xf32>) outs(%43 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("mul#0")
  %45 = tensor.empty() : tensor<512x512xf32>
  %46 = linalg.mul ins(%44, %25 : tensor<512x512xf32>, tensor<512x512xf32>) outs(%45 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("mul#1")
  %47 = tensor.empty() : tensor<512xf32>
  %48 = linalg.fill ins(%cst : f32) outs(%47 : tensor<512xf32>) -> tensor<512xf32> loc("fill#7")
  %49 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%46 : tensor<512x512xf32>) outs(%48 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_sum#1")
  %50 = tensor.empty() : tensor<512xf32>
  %51 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%49, %cst_5 : tensor<512xf32>, f32) outs(%50 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
  %52 = tensor.empty() : tensor<512xf32>
  %53 = linalg.negf ins(%51 : tensor<512xf32>) outs(%52 : tensor<512xf32>) -> tensor<512xf32> loc("neg#0")
  %54 = tensor.empty() : tensor<512x512xf32>
  %55 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%42, %28 : tensor<512xf32>, tensor<512xf32>) outs(%54 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("div#2")
  %56 = tensor.empty() : tensor<512x512xf32>
  %57 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%55, %53 : tensor<512x512xf32>, tensor<512xf32>) outs(%56 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.addf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("add#1")
  %58 = tensor.empty() : tensor<512x512xf32>
  %59 = linalg.mul ins(%57, %21 : tensor<512x512xf32>, tensor<512x512xf32>) outs(%58 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("mul#2")
  %60 = tensor.empty() : tensor<512x512xf32>
  %61 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%10, %cst, %59 : tensor<512x512xi1>, f32, tensor<512x512xf32>) outs(%60 : tensor<512x512xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("select_n#1")
  %62 = tensor.empty() : tensor<512x512xf32>
  %63 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%61, %cst_1 : tensor<512x512xf32>, f32) outs(%62 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("div#3")
  %64 = tensor.empty() : tensor<512x8xf32>
  %65 = linalg.fill ins(%cst : f32) outs(%64 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#8")
  %66 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%63, %arg0 : tensor<512x512xf32>, tensor<512x8xf32>) outs(%65 : tensor<512x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512x8xf32> loc("dot_general#3")
  %67 = tensor.empty() : tensor<512x8xf32>
  %68 = linalg.fill ins(%cst : f32) outs(%67 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#9")
  %69 = linalg.matmul ins(%63, %arg1 : tensor<512x512xf32>, tensor<512x8xf32>) outs(%68 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("dot_general#4")
  %70 = tensor.empty() : tensor<512x4xf32>
  %71 = linalg.generic {indexing_maps = [#ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%37 : tensor<512xf32>) outs(%70 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<512x4xf32> loc("copy#0")
  return %69, %66, %71 : tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>
}

