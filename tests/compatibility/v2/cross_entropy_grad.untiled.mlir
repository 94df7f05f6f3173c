#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @lambda(%arg0: tensor<256x8xf32>, %arg1: tensor<8x1000xf32>) -> (tensor<256x8xf32>, tensor<8x1000xf32>) {
  %0 = tensor.empty() : tensor<256xi32>
  %1 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
      outs(%0 : tensor<256xi32>) {
  ^bb0(%out: i32):
    %t0 = linalg.index 0 : index
    %t1 = arith.index_cast %t0 : index to i32
    linalg.yield %t1 : i32
  } -> tensor<256xi32> loc("iota#0")
  %cst = arith.constant 7 : i32
  %2 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%1, %cst : tensor<256xi32>, i32) outs(%0 : tensor<256xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %t0 = arith.muli %in, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<256xi32> loc("mul#0")
  %cst_1 = arith.constant 1000 : i32
  %cst_2 = arith.constant 0 : i32
  %3 = tensor.empty() : tensor<i1>
  %4 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_1, %cst_2 : i32, i32) outs(%3 : tensor<i1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi eq, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("eq#0")
  %cst_3 = arith.constant 1 : i32
  %5 = tensor.empty() : tensor<i32>
  %6 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%4, %cst_1, %cst_3 : tensor<i1>, i32, i32) outs(%5 : tensor<i32>) {
  ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.select %in, %in_2, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<i32> loc("select_n#0")
  %7 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%2, %6 : tensor<256xi32>, tensor<i32>) outs(%0 : tensor<256xi32>) {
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
  } -> tensor<256xi32> loc("rem#0")
  %8 = tensor.empty() : tensor<256xi1>
  %9 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%7, %cst_2 : tensor<256xi32>, i32) outs(%8 : tensor<256xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi ne, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("ne#0")
  %10 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%7, %cst_2 : tensor<256xi32>, i32) outs(%8 : tensor<256xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi slt, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("lt#0")
  %11 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%6, %cst_2 : tensor<i32>, i32) outs(%3 : tensor<i1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi slt, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("lt#1")
  %12 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%10, %11 : tensor<256xi1>, tensor<i1>) outs(%8 : tensor<256xi1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.cmpi ne, %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("ne#1")
  %13 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%12, %9 : tensor<256xi1>, tensor<256xi1>) outs(%8 : tensor<256xi1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("and#0")
  %14 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%7, %6 : tensor<256xi32>, tensor<i32>) outs(%0 : tensor<256xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %t0 = arith.addi %in, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<256xi32> loc("add#0")
  %15 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%13, %7, %14 : tensor<256xi1>, tensor<256xi32>, tensor<256xi32>) outs(%0 : tensor<256xi32>) {
  ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.select %in, %in_2, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<256xi32> loc("select_n#1")
  %cst_4 = arith.constant 0.0 : f32
  %16 = tensor.empty() : tensor<256x1000xf32>
  %17 = linalg.fill ins(%cst_4 : f32) outs(%16 : tensor<256x1000xf32>) -> tensor<256x1000xf32> loc("fill#0")
  %18 = linalg.matmul ins(%arg0, %arg1 : tensor<256x8xf32>, tensor<8x1000xf32>) outs(%17 : tensor<256x1000xf32>) -> tensor<256x1000xf32> loc("dot_general#0")
  %cst_5 = arith.constant 0xFF800000 : f32
  %19 = tensor.empty() : tensor<256xf32>
  %20 = linalg.fill ins(%cst_5 : f32) outs(%19 : tensor<256xf32>) -> tensor<256xf32> loc("fill#1")
  %21 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%18 : tensor<256x1000xf32>) outs(%20 : tensor<256xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_max#0")
  %22 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_5, %21 : f32, tensor<256xf32>) outs(%19 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("max#0")
  %23 = tensor.empty() : tensor<256x1000xf32>
  %24 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%18, %22 : tensor<256x1000xf32>, tensor<256xf32>) outs(%23 : tensor<256x1000xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x1000xf32> loc("sub#0")
  %25 = tensor.empty() : tensor<256x1000xf32>
  %26 = linalg.exp ins(%24 : tensor<256x1000xf32>) outs(%25 : tensor<256x1000xf32>) -> tensor<256x1000xf32> loc("exp#0")
  %27 = linalg.fill ins(%cst_4 : f32) outs(%19 : tensor<256xf32>) -> tensor<256xf32> loc("fill#2")
  %28 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%26 : tensor<256x1000xf32>) outs(%27 : tensor<256xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_sum#0")
  %29 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%15, %cst_2 : tensor<256xi32>, i32) outs(%8 : tensor<256xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi slt, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("lt#2")
  %30 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%15, %cst_1 : tensor<256xi32>, i32) outs(%0 : tensor<256xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %t0 = arith.addi %in, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<256xi32> loc("add#1")
  %31 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%29, %15, %30 : tensor<256xi1>, tensor<256xi32>, tensor<256xi32>) outs(%0 : tensor<256xi32>) {
  ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.select %in, %in_2, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<256xi32> loc("select_n#2")
  %cst_6 = arith.constant 1.0 : f32
  %32 = tensor.empty() : tensor<f32>
  %33 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_6 : f32) outs(%32 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.negf %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("neg#0")
  %cst_7 = arith.constant 256.0 : f32
  %34 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%33, %cst_7 : tensor<f32>, f32) outs(%32 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("div#0")
  %cst_8 = arith.constant -1 : i32
  %35 = linalg.generic {indexing_maps = [#i_, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%cst_8, %31, %cst_1 : i32, tensor<256xi32>, i32) outs(%0 : tensor<256xi32>) {
  ^bb0(%in: i32, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.maxsi %in_1, %in : i32
    %t1 = arith.minsi %t0, %in_2 : i32
    linalg.yield %t1 : i32
  } -> tensor<256xi32> loc("clamp#0")
  %36 = tensor.empty() : tensor<256x1000xf32>
  %37 = linalg.fill ins(%cst_4 : f32) outs(%36 : tensor<256x1000xf32>) -> tensor<256x1000xf32> loc("fill#3")
  %38 = linalg.generic {indexing_maps = [#i_, #i_i], iterator_types = ["parallel"]}
      ins(%34 : tensor<f32>) outs(%19 : tensor<256xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<256xf32> loc("fill#4")
  %39 = linalg.generic {indexing_maps = [#ij_i, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%38, %35 : tensor<256xf32>, tensor<256xi32>) outs(%37 : tensor<256x1000xf32>) {
  ^bb0(%in: f32, %in_1: i32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    %t1 = arith.index_cast %in_1 : i32 to index
    %t2 = linalg.index 1 : index
    %t3 = arith.cmpi eq, %t1, %t2 : index
    %t4 = arith.select %t3, %t0, %out : f32
    linalg.yield %t4 : f32
  } -> tensor<256x1000xf32> loc("scatter-add#0")
  %40 = tensor.empty() : tensor<256x1000xf32>
  %41 = linalg.negf ins(%39 : tensor<256x1000xf32>) outs(%40 : tensor<256x1000xf32>) -> tensor<256x1000xf32> loc("neg#1")
  %42 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%41 : tensor<256x1000xf32>) outs(%27 : tensor<256xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_sum#1")
  %43 = linalg.div ins(%42, %28 : tensor<256xf32>, tensor<256xf32>) outs(%19 : tensor<256xf32>) -> tensor<256xf32> loc("div#1")
  %44 = tensor.empty() : tensor<256x1000xf32>
  %45 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%43, %26 : tensor<256xf32>, tensor<256x1000xf32>) outs(%44 : tensor<256x1000xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x1000xf32> loc("mul#1")
  %46 = tensor.empty() : tensor<256x1000xf32>
  %47 = linalg.add ins(%39, %45 : tensor<256x1000xf32>, tensor<256x1000xf32>) outs(%46 : tensor<256x1000xf32>) -> tensor<256x1000xf32> loc("add#2")
  %48 = tensor.empty() : tensor<8x1000xf32>
  %49 = linalg.fill ins(%cst_4 : f32) outs(%48 : tensor<8x1000xf32>) -> tensor<8x1000xf32> loc("fill#5")
  %50 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%47, %arg0 : tensor<256x1000xf32>, tensor<256x8xf32>) outs(%49 : tensor<8x1000xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<8x1000xf32> loc("dot_general#1")
  %51 = tensor.empty() : tensor<256x8xf32>
  %52 = linalg.fill ins(%cst_4 : f32) outs(%51 : tensor<256x8xf32>) -> tensor<256x8xf32> loc("fill#6")
  %53 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%47, %arg1 : tensor<256x1000xf32>, tensor<8x1000xf32>) outs(%52 : tensor<256x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<256x8xf32> loc("dot_general#2")
  return %53, %50 : tensor<256x8xf32>, tensor<8x1000xf32>
}

