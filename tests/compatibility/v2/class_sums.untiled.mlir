#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @class_sums(%arg0: tensor<4096x64xf32>) -> tensor<512x64xf32> {
  %0 = tensor.empty() : tensor<4096xi32>
  %1 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
      outs(%0 : tensor<4096xi32>) {
  ^bb0(%out: i32):
    %t0 = linalg.index 0 : index
    %t1 = arith.index_cast %t0 : index to i32
    linalg.yield %t1 : i32
  } -> tensor<4096xi32> loc("iota#0")
  %cst = arith.constant 7 : i32
  %2 = tensor.empty() : tensor<4096xi32>
  %3 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%1, %cst : tensor<4096xi32>, i32) outs(%2 : tensor<4096xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %t0 = arith.muli %in, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<4096xi32> loc("mul#0")
  %cst_1 = arith.constant 512 : i32
  %cst_2 = arith.constant 0 : i32
  %4 = tensor.empty() : tensor<i1>
  %5 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_1, %cst_2 : i32, i32) outs(%4 : tensor<i1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi eq, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("eq#0")
  %cst_3 = arith.constant 1 : i32
  %6 = tensor.empty() : tensor<i32>
  %7 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%5, %cst_1, %cst_3 : tensor<i1>, i32, i32) outs(%6 : tensor<i32>) {
  ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.select %in, %in_2, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<i32> loc("select_n#0")
  %8 = tensor.empty() : tensor<4096xi32>
  %9 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%3, %7 : tensor<4096xi32>, tensor<i32>) outs(%8 : tensor<4096xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %cst_4 = arith.constant 0 : i32
    %cst_5 = arith.constant 1 : i32
    %cst_6 = arith.constant -1 : i32
    %t0 = arith.cmpi eq, %in_1, %cst_4 : i32
    %cst_7 = arith.constant -2147483648 : i32
    %t1 = arith.cmpi eq, %in, %cst_7 : i32
    %t2 = arith.cmpi eq, %in_1, %cst_6 : i32
    %t3 = arith.andi %t1, %t2 : i1
    %t4 = arith.ori %t0, %t3 : i1
    %t5 = arith.select %t4, %cst_5, %in_1 : i32
    %t6 = arith.remsi %in, %t5 : i32
    %t7 = arith.select %t0, %in, %t6 : i32
    linalg.yield %t7 : i32
  } -> tensor<4096xi32> loc("rem#0")
  %10 = tensor.empty() : tensor<4096xi1>
  %11 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%9, %cst_2 : tensor<4096xi32>, i32) outs(%10 : tensor<4096xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi ne, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<4096xi1> loc("ne#0")
  %12 = tensor.empty() : tensor<4096xi1>
  %13 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%9, %cst_2 : tensor<4096xi32>, i32) outs(%12 : tensor<4096xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi slt, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<4096xi1> loc("lt#0")
  %14 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%7, %cst_2 : tensor<i32>, i32) outs(%4 : tensor<i1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi slt, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("lt#1")
  %15 = tensor.empty() : tensor<4096xi1>
  %16 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%13, %14 : tensor<4096xi1>, tensor<i1>) outs(%15 : tensor<4096xi1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.cmpi ne, %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<4096xi1> loc("ne#1")
  %17 = tensor.empty() : tensor<4096xi1>
  %18 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%16, %11 : tensor<4096xi1>, tensor<4096xi1>) outs(%17 : tensor<4096xi1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<4096xi1> loc("and#0")
  %19 = tensor.empty() : tensor<4096xi32>
  %20 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%9, %7 : tensor<4096xi32>, tensor<i32>) outs(%19 : tensor<4096xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %t0 = arith.addi %in, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<4096xi32> loc("add#0")
  %21 = tensor.empty() : tensor<4096xi32>
  %22 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%18, %9, %20 : tensor<4096xi1>, tensor<4096xi32>, tensor<4096xi32>) outs(%21 : tensor<4096xi32>) {
  ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.select %in, %in_2, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<4096xi32> loc("select_n#1")
  %23 = tensor.empty() : tensor<512xi32>
  %24 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
      outs(%23 : tensor<512xi32>) {
  ^bb0(%out: i32):
    %t0 = linalg.index 0 : index
    %t1 = arith.index_cast %t0 : index to i32
    linalg.yield %t1 : i32
  } -> tensor<512xi32> loc("iota#1")
  %25 = tensor.empty() : tensor<4096x512xi1>
  %26 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%22, %24 : tensor<4096xi32>, tensor<512xi32>) outs(%25 : tensor<4096x512xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi eq, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<4096x512xi1> loc("eq#1")
  %27 = tensor.empty() : tensor<4096x512xf32>
  %28 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%26 : tensor<4096x512xi1>) outs(%27 : tensor<4096x512xf32>) {
  ^bb0(%in: i1, %out: f32):
    %t0 = arith.uitofp %in : i1 to f32
    linalg.yield %t0 : f32
  } -> tensor<4096x512xf32> loc("convert#0")
  %cst_4 = arith.constant 0.0 : f32
  %29 = tensor.empty() : tensor<512x64xf32>
  %30 = linalg.fill ins(%cst_4 : f32) outs(%29 : tensor<512x64xf32>) -> tensor<512x64xf32> loc("fill#0")
  %31 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%28, %arg0 : tensor<4096x512xf32>, tensor<4096x64xf32>) outs(%30 : tensor<512x64xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512x64xf32> loc("dot_general#0")
  return %31 : tensor<512x64xf32>
}

