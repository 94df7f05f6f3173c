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
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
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
  %24 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%21 : tensor<512x512xf32>) outs(%23 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_sum#0")
  %25 = tensor.empty() : tensor<512x512xf32>
  %26 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%21, %24 : tensor<512x512xf32>, tensor<512xf32>) outs(%25 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("div#1")
  %27 = tensor.empty() : tensor<512xf32>
  %28 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%24 : tensor<512xf32>) outs(%27 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %cst_4 = arith.constant 1.0 : f32
    %t0 = arith.mulf %in, %in : f32
    %t1 = arith.divf %cst_4, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("integer_pow#0")
  %29 = tensor.empty() : tensor<512x4xf32>
  %30 = linalg.fill ins(%cst : f32) outs(%29 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("fill#3")
  %31 = linalg.matmul ins(%21, %arg2 : tensor<512x512xf32>, tensor<512x4xf32>) outs(%30 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("dot_general#1")
  %32 = tensor.empty() : tensor<512x4xf32>
  %33 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%31, %24 : tensor<512x4xf32>, tensor<512xf32>) outs(%32 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("div#2")
  %cst_4 = arith.constant 2.0 : f32
  %34 = tensor.empty() : tensor<512x4xf32>
  %35 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_4, %33 : f32, tensor<512x4xf32>) outs(%34 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("mul#0")
  %cst_5 = arith.constant 1.0 : f32
  %cst_6 = arith.constant 2048.0 : f32
  %36 = tensor.empty() : tensor<f32>
  %37 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_5, %cst_6 : f32, f32) outs(%36 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("div#3")
  %38 = tensor.empty() : tensor<512x4xf32>
  %39 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%37, %35 : tensor<f32>, tensor<512x4xf32>) outs(%38 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("mul#1")
  %40 = tensor.empty() : tensor<512x4xf32>
  %41 = linalg.fill ins(%cst : f32) outs(%40 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("fill#4")
  %42 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%39, %26 : tensor<512x4xf32>, tensor<512x512xf32>) outs(%41 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512x4xf32> loc("dot_general#2")
  %43 = tensor.empty() : tensor<512x512xf32>
  %44 = linalg.fill ins(%cst : f32) outs(%43 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("fill#5")
  %45 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%39, %arg2 : tensor<512x4xf32>, tensor<512x4xf32>) outs(%44 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512x512xf32> loc("dot_general#3")
  %46 = tensor.empty() : tensor<512xf32>
  %47 = linalg.fill ins(%cst : f32) outs(%46 : tensor<512xf32>) -> tensor<512xf32> loc("fill#6")
  %48 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%39, %31 : tensor<512x4xf32>, tensor<512x4xf32>) outs(%47 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("reduce_sum#1")
  %49 = tensor.empty() : tensor<512xf32>
  %50 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%48, %28 : tensor<512xf32>, tensor<512xf32>) outs(%49 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("mul#2")
  %51 = tensor.empty() : tensor<512xf32>
  %52 = linalg.negf ins(%50 : tensor<512xf32>) outs(%51 : tensor<512xf32>) -> tensor<512xf32> loc("neg#0")
  %53 = tensor.empty() : tensor<512x512xf32>
  %54 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%45, %24 : tensor<512x512xf32>, tensor<512xf32>) outs(%53 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("div#4")
  %55 = tensor.empty() : tensor<512x512xf32>
  %56 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%54, %52 : tensor<512x512xf32>, tensor<512xf32>) outs(%55 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.addf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("add#1")
  %57 = tensor.empty() : tensor<512x512xf32>
  %58 = linalg.mul ins(%56, %21 : tensor<512x512xf32>, tensor<512x512xf32>) outs(%57 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("mul#3")
  %59 = tensor.empty() : tensor<512x512xf32>
  %60 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%10, %cst, %58 : tensor<512x512xi1>, f32, tensor<512x512xf32>) outs(%59 : tensor<512x512xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("select_n#1")
  %61 = tensor.empty() : tensor<512x512xf32>
  %62 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%60, %cst_1 : tensor<512x512xf32>, f32) outs(%61 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("div#5")
  %63 = tensor.empty() : tensor<512x8xf32>
  %64 = linalg.fill ins(%cst : f32) outs(%63 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#7")
  %65 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%62, %arg0 : tensor<512x512xf32>, tensor<512x8xf32>) outs(%64 : tensor<512x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512x8xf32> loc("dot_general#4")
  %66 = tensor.empty() : tensor<512x8xf32>
  %67 = linalg.fill ins(%cst : f32) outs(%66 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#8")
  %68 = linalg.matmul ins(%62, %arg1 : tensor<512x512xf32>, tensor<512x8xf32>) outs(%67 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("dot_general#5")
  return %68, %65, %42 : tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>
}

