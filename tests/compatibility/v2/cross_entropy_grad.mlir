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
  %cst = arith.constant 7 : i32
  %cst_1 = arith.constant 1000 : i32
  %cst_2 = arith.constant 0 : i32
  %cst_3 = arith.constant 1 : i32
  %cst_4 = arith.constant 0.0 : f32
  %cst_5 = arith.constant 0xFF800000 : f32
  %0 = tensor.empty() : tensor<256xf32>
  %1 = linalg.fill ins(%cst_5 : f32) outs(%0 : tensor<256xf32>) -> tensor<256xf32> loc("fill#1")
  %2 = linalg.fill ins(%cst_4 : f32) outs(%0 : tensor<256xf32>) -> tensor<256xf32> loc("fill#2")
  %cst_6 = arith.constant 1.0 : f32
  %cst_7 = arith.constant 256.0 : f32
  %cst_8 = arith.constant -1 : i32
  %c0 = arith.constant 0 : index
  %c256 = arith.constant 256 : index
  %c128 = arith.constant 128 : index
  %c896 = arith.constant 896 : index
  %3 = tensor.empty() : tensor<i1>
  %4 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_1, %cst_2 : i32, i32) outs(%3 : tensor<i1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi eq, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/eq#0")
  %5 = tensor.empty() : tensor<i32>
  %6 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%4, %cst_1, %cst_3 : tensor<i1>, i32, i32) outs(%5 : tensor<i32>) {
  ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.select %in, %in_2, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<i32> loc("reduce_max#0/select_n#0")
  %7 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%6, %cst_2 : tensor<i32>, i32) outs(%3 : tensor<i1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi slt, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/lt#1")
  %8 = tensor.empty() : tensor<f32>
  %9 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_6 : f32) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.negf %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/neg#0")
  %10 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%9, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/div#0")
  %c1000 = arith.constant 1000 : index
  %11, %12, %13 = scf.for %i = %c0 to %c256 step %c128 iter_args(%acc = %1, %acc_1 = %2, %acc_2 = %2) -> (tensor<256xf32>, tensor<256xf32>, tensor<256xf32>) {
    %14 = tensor.extract_slice %acc[%i] [128] [1] : tensor<256xf32> to tensor<128xf32>
    %15 = tensor.extract_slice %acc_1[%i] [128] [1] : tensor<256xf32> to tensor<128xf32>
    %16 = tensor.extract_slice %acc_2[%i] [128] [1] : tensor<256xf32> to tensor<128xf32>
    %17 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<256x8xf32> to tensor<128x8xf32>
    %18, %19, %20 = scf.for %j = %c0 to %c896 step %c128 iter_args(%acc_3 = %14, %acc_4 = %15, %acc_5 = %16) -> (tensor<128xf32>, tensor<128xf32>, tensor<128xf32>) {
      %21 = tensor.empty() : tensor<128xi32>
      %22 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%21 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0")
      %23 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%22, %cst : tensor<128xi32>, i32) outs(%21 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.muli %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/mul#0")
      %24 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%23, %6 : tensor<128xi32>, tensor<i32>) outs(%21 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %cst_9 = arith.constant 0 : i32
        %cst_10 = arith.constant 1 : i32
        %cst_11 = arith.constant -1 : i32
        %t0 = arith.cmpi eq, %in_1, %cst_9 : i32
        %cst_12 = arith.constant -2147483648 : i32
        %t1 = arith.cmpi eq, %in, %cst_12 : i32
        %t2 = arith.cmpi eq, %in_1, %cst_11 : i32
        %t3 = arith.andi %t1, %t2 : i1
        %t4 = arith.ori %t0, %t3 : i1
        %t5 = arith.select %t4, %cst_10, %in_1 : i32
        %t6 = arith.remsi %in, %t5 : i32
        %t7 = arith.select %t0, %in, %t6 : i32
        linalg.yield %t7 : i32
      } -> tensor<128xi32> loc("reduce_max#0/rem#0")
      %25 = tensor.empty() : tensor<128xi1>
      %26 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%24, %cst_2 : tensor<128xi32>, i32) outs(%25 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/ne#0")
      %27 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%24, %cst_2 : tensor<128xi32>, i32) outs(%25 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/lt#0")
      %28 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%27, %7 : tensor<128xi1>, tensor<i1>) outs(%25 : tensor<128xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/ne#1")
      %29 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%28, %26 : tensor<128xi1>, tensor<128xi1>) outs(%25 : tensor<128xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.andi %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/and#0")
      %30 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%24, %6 : tensor<128xi32>, tensor<i32>) outs(%21 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/add#0")
      %31 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%29, %24, %30 : tensor<128xi1>, tensor<128xi32>, tensor<128xi32>) outs(%21 : tensor<128xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/select_n#1")
      %32 = tensor.empty() : tensor<128x128xf32>
      %33 = linalg.fill ins(%cst_4 : f32) outs(%32 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/fill#0")
      %34 = tensor.extract_slice %arg1[0, %j] [8, 128] [1, 1] : tensor<8x1000xf32> to tensor<8x128xf32>
      %35 = linalg.matmul ins(%17, %34 : tensor<128x8xf32>, tensor<8x128xf32>) outs(%33 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/dot_general#0")
      %36 = tensor.empty() : tensor<128xf32>
      %37 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%35 : tensor<128x128xf32>) outs(%acc_3 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.1")
      %38 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%37 : tensor<128xf32>) outs(%25 : tensor<128xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/reduce_max#0.2")
      %39 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%38, %cst_4, %37 : tensor<128xi1>, f32, tensor<128xf32>) outs(%36 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.3")
      %40 = tensor.empty() : tensor<128x128xf32>
      %41 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%35, %39 : tensor<128x128xf32>, tensor<128xf32>) outs(%40 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/sub#0")
      %42 = tensor.empty() : tensor<128x128xf32>
      %43 = linalg.exp ins(%41 : tensor<128x128xf32>) outs(%42 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/exp#0")
      %44 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_3, %39 : tensor<128xf32>, tensor<128xf32>) outs(%36 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.2")
      %45 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%44, %39 : tensor<128xf32>, tensor<128xf32>) outs(%36 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.3")
      %46 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%45 : tensor<128xf32>) outs(%36 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.4")
      %47 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%46, %acc_4 : tensor<128xf32>, tensor<128xf32>) outs(%36 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.5")
      %48 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%43 : tensor<128x128xf32>) outs(%47 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.6")
      %49 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%31, %cst_2 : tensor<128xi32>, i32) outs(%25 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/lt#2")
      %50 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%31, %cst_1 : tensor<128xi32>, i32) outs(%21 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/add#1")
      %51 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%49, %31, %50 : tensor<128xi1>, tensor<128xi32>, tensor<128xi32>) outs(%21 : tensor<128xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/select_n#2")
      %52 = linalg.generic {indexing_maps = [#i_, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%cst_8, %51, %cst_1 : i32, tensor<128xi32>, i32) outs(%21 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.maxsi %in_1, %in : i32
        %t1 = arith.minsi %t0, %in_2 : i32
        linalg.yield %t1 : i32
      } -> tensor<128xi32> loc("reduce_max#0/clamp#0")
      %53 = tensor.empty() : tensor<128x128xf32>
      %54 = linalg.fill ins(%cst_4 : f32) outs(%53 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/fill#3")
      %55 = linalg.generic {indexing_maps = [#i_, #i_i], iterator_types = ["parallel"]}
          ins(%10 : tensor<f32>) outs(%36 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<128xf32> loc("reduce_max#0/fill#4")
      %56 = linalg.generic {indexing_maps = [#ij_i, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%55, %52 : tensor<128xf32>, tensor<128xi32>) outs(%54 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: i32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        %t1 = arith.index_cast %in_1 : i32 to index
        %t2 = linalg.index 1 : index
        %t3 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t2, %j)
        %t4 = arith.cmpi eq, %t1, %t3 : index
        %t5 = arith.select %t4, %t0, %out : f32
        linalg.yield %t5 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/scatter-add#0")
      %57 = tensor.empty() : tensor<128x128xf32>
      %58 = linalg.negf ins(%56 : tensor<128x128xf32>) outs(%57 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/neg#1")
      %59 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%58 : tensor<128x128xf32>) outs(%acc_5 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#1")
      scf.yield %37, %48, %59 : tensor<128xf32>, tensor<128xf32>, tensor<128xf32>
    } loc("reduce_max#0/for.1")
    %60, %61, %62 = scf.for %j = %c896 to %c1000 step %c128 iter_args(%acc_3 = %18, %acc_4 = %19, %acc_5 = %20) -> (tensor<128xf32>, tensor<128xf32>, tensor<128xf32>) {
      %63 = tensor.empty() : tensor<128xi32>
      %64 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%63 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0.1")
      %65 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%64, %cst : tensor<128xi32>, i32) outs(%63 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.muli %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/mul#0.1")
      %66 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%65, %6 : tensor<128xi32>, tensor<i32>) outs(%63 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %cst_9 = arith.constant 0 : i32
        %cst_10 = arith.constant 1 : i32
        %cst_11 = arith.constant -1 : i32
        %t0 = arith.cmpi eq, %in_1, %cst_9 : i32
        %cst_12 = arith.constant -2147483648 : i32
        %t1 = arith.cmpi eq, %in, %cst_12 : i32
        %t2 = arith.cmpi eq, %in_1, %cst_11 : i32
        %t3 = arith.andi %t1, %t2 : i1
        %t4 = arith.ori %t0, %t3 : i1
        %t5 = arith.select %t4, %cst_10, %in_1 : i32
        %t6 = arith.remsi %in, %t5 : i32
        %t7 = arith.select %t0, %in, %t6 : i32
        linalg.yield %t7 : i32
      } -> tensor<128xi32> loc("reduce_max#0/rem#0.1")
      %67 = tensor.empty() : tensor<128xi1>
      %68 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%66, %cst_2 : tensor<128xi32>, i32) outs(%67 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/ne#0.1")
      %69 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%66, %cst_2 : tensor<128xi32>, i32) outs(%67 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/lt#0.1")
      %70 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%69, %7 : tensor<128xi1>, tensor<i1>) outs(%67 : tensor<128xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/ne#1.1")
      %71 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%70, %68 : tensor<128xi1>, tensor<128xi1>) outs(%67 : tensor<128xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.andi %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/and#0.1")
      %72 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%66, %6 : tensor<128xi32>, tensor<i32>) outs(%63 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/add#0.1")
      %73 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%71, %66, %72 : tensor<128xi1>, tensor<128xi32>, tensor<128xi32>) outs(%63 : tensor<128xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/select_n#1.1")
      %74 = tensor.empty() : tensor<128x104xf32>
      %75 = linalg.fill ins(%cst_4 : f32) outs(%74 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("reduce_max#0/fill#0.1")
      %76 = tensor.extract_slice %arg1[0, %j] [8, 104] [1, 1] : tensor<8x1000xf32> to tensor<8x104xf32>
      %77 = linalg.matmul ins(%17, %76 : tensor<128x8xf32>, tensor<8x104xf32>) outs(%75 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("reduce_max#0/dot_general#0.1")
      %78 = tensor.empty() : tensor<128xf32>
      %79 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%77 : tensor<128x104xf32>) outs(%acc_3 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.4")
      %80 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%79 : tensor<128xf32>) outs(%67 : tensor<128xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/reduce_max#0.5")
      %81 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%80, %cst_4, %79 : tensor<128xi1>, f32, tensor<128xf32>) outs(%78 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.6")
      %82 = tensor.empty() : tensor<128x104xf32>
      %83 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%77, %81 : tensor<128x104xf32>, tensor<128xf32>) outs(%82 : tensor<128x104xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x104xf32> loc("reduce_max#0/sub#0.1")
      %84 = tensor.empty() : tensor<128x104xf32>
      %85 = linalg.exp ins(%83 : tensor<128x104xf32>) outs(%84 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("reduce_max#0/exp#0.1")
      %86 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_3, %81 : tensor<128xf32>, tensor<128xf32>) outs(%78 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.9")
      %87 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%86, %81 : tensor<128xf32>, tensor<128xf32>) outs(%78 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.10")
      %88 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%87 : tensor<128xf32>) outs(%78 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.11")
      %89 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%88, %acc_4 : tensor<128xf32>, tensor<128xf32>) outs(%78 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.12")
      %90 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%85 : tensor<128x104xf32>) outs(%89 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.13")
      %91 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%73, %cst_2 : tensor<128xi32>, i32) outs(%67 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/lt#2.1")
      %92 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%73, %cst_1 : tensor<128xi32>, i32) outs(%63 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/add#1.1")
      %93 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%91, %73, %92 : tensor<128xi1>, tensor<128xi32>, tensor<128xi32>) outs(%63 : tensor<128xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/select_n#2.1")
      %94 = linalg.generic {indexing_maps = [#i_, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%cst_8, %93, %cst_1 : i32, tensor<128xi32>, i32) outs(%63 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.maxsi %in_1, %in : i32
        %t1 = arith.minsi %t0, %in_2 : i32
        linalg.yield %t1 : i32
      } -> tensor<128xi32> loc("reduce_max#0/clamp#0.1")
      %95 = tensor.empty() : tensor<128x104xf32>
      %96 = linalg.fill ins(%cst_4 : f32) outs(%95 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("reduce_max#0/fill#3.1")
      %97 = linalg.generic {indexing_maps = [#i_, #i_i], iterator_types = ["parallel"]}
          ins(%10 : tensor<f32>) outs(%78 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<128xf32> loc("reduce_max#0/fill#4.1")
      %98 = linalg.generic {indexing_maps = [#ij_i, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%97, %94 : tensor<128xf32>, tensor<128xi32>) outs(%96 : tensor<128x104xf32>) {
      ^bb0(%in: f32, %in_1: i32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        %t1 = arith.index_cast %in_1 : i32 to index
        %t2 = linalg.index 1 : index
        %t3 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t2, %j)
        %t4 = arith.cmpi eq, %t1, %t3 : index
        %t5 = arith.select %t4, %t0, %out : f32
        linalg.yield %t5 : f32
      } -> tensor<128x104xf32> loc("reduce_max#0/scatter-add#0.1")
      %99 = tensor.empty() : tensor<128x104xf32>
      %100 = linalg.negf ins(%98 : tensor<128x104xf32>) outs(%99 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("reduce_max#0/neg#1.1")
      %101 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%100 : tensor<128x104xf32>) outs(%acc_5 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#1.1")
      scf.yield %79, %90, %101 : tensor<128xf32>, tensor<128xf32>, tensor<128xf32>
    } loc("reduce_max#0/for.2")
    %102 = tensor.insert_slice %60 into %acc[%i] [128] [1] : tensor<128xf32> into tensor<256xf32>
    %103 = tensor.insert_slice %61 into %acc_1[%i] [128] [1] : tensor<128xf32> into tensor<256xf32>
    %104 = tensor.insert_slice %62 into %acc_2[%i] [128] [1] : tensor<128xf32> into tensor<256xf32>
    scf.yield %102, %103, %104 : tensor<256xf32>, tensor<256xf32>, tensor<256xf32>
  } loc("reduce_max#0/for")
  %105 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_5, %11 : f32, tensor<256xf32>) outs(%0 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("max#0")
  %cst_9 = arith.constant 0x7F800000 : f32
  %106 = tensor.empty() : tensor<256xi1>
  %107 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%11, %cst_9 : tensor<256xf32>, f32) outs(%106 : tensor<256xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf olt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("reduce_max#0/reduce_sum#0.14")
  %108 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%107, %cst_4, %11 : tensor<256xi1>, f32, tensor<256xf32>) outs(%0 : tensor<256xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_max#0/reduce_sum#0.15")
  %109 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%108, %105 : tensor<256xf32>, tensor<256xf32>) outs(%0 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_max#0/reduce_sum#0.16")
  %110 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%109 : tensor<256xf32>) outs(%0 : tensor<256xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.exp %in : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_max#0/reduce_sum#0.17")
  %111 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%110, %12 : tensor<256xf32>, tensor<256xf32>) outs(%0 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_max#0/reduce_sum#0.18")
  %112 = linalg.div ins(%13, %111 : tensor<256xf32>, tensor<256xf32>) outs(%0 : tensor<256xf32>) -> tensor<256xf32> loc("div#1")
  %113 = tensor.empty() : tensor<8x1000xf32>
  %114 = linalg.fill ins(%cst_4 : f32) outs(%113 : tensor<8x1000xf32>) -> tensor<8x1000xf32> loc("fill#5")
  %115 = tensor.empty() : tensor<256x8xf32>
  %116 = linalg.fill ins(%cst_4 : f32) outs(%115 : tensor<256x8xf32>) -> tensor<256x8xf32> loc("fill#6")
  %cst_10 = arith.constant 0.5 : f32
  %cst_11 = arith.constant 1.9073486e-06 : f32
  %cst_12 = arith.constant 2.0 : f32
  %117, %118 = scf.for %i = %c0 to %c256 step %c128 iter_args(%acc = %114, %acc_1 = %116) -> (tensor<8x1000xf32>, tensor<256x8xf32>) {
    %119 = tensor.extract_slice %acc_1[%i, 0] [128, 8] [1, 1] : tensor<256x8xf32> to tensor<128x8xf32>
    %120 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<256x8xf32> to tensor<128x8xf32>
    %121 = tensor.extract_slice %105[%i] [128] [1] : tensor<256xf32> to tensor<128xf32>
    %122 = tensor.extract_slice %11[%i] [128] [1] : tensor<256xf32> to tensor<128xf32>
    %123 = tensor.extract_slice %111[%i] [128] [1] : tensor<256xf32> to tensor<128xf32>
    %124 = tensor.empty() : tensor<128xf32>
    %125 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%123, %cst_10 : tensor<128xf32>, f32) outs(%124 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard"("jaxtile_guard"))
    %126 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_6, %125 : f32, tensor<128xf32>) outs(%124 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.1"("jaxtile_guard"))
    %127 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%122 : tensor<128xf32>) outs(%124 : tensor<128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.absf %in : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.2"("jaxtile_guard"))
    %128 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%127, %cst_11 : tensor<128xf32>, f32) outs(%124 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.3"("jaxtile_guard"))
    %129 = tensor.empty() : tensor<128xi1>
    %130 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%123, %cst_6 : tensor<128xf32>, f32) outs(%129 : tensor<128xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf oeq, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<128xi1> loc("dot_general#1/jaxtile_guard.4"("jaxtile_guard"))
    %131 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%126, %cst_4 : tensor<128xf32>, f32) outs(%124 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.5"("jaxtile_guard"))
    %132 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%128, %cst_12 : tensor<128xf32>, f32) outs(%124 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.6"("jaxtile_guard"))
    %133 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%130, %131, %132 : tensor<128xi1>, tensor<128xf32>, tensor<128xf32>) outs(%124 : tensor<128xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.7"("jaxtile_guard"))
    %134 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%121, %122 : tensor<128xf32>, tensor<128xf32>) outs(%129 : tensor<128xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf oeq, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<128xi1> loc("dot_general#1/jaxtile_guard.8"("jaxtile_guard"))
    %135 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%122, %133 : tensor<128xf32>, tensor<128xf32>) outs(%124 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.9"("jaxtile_guard"))
    %136 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%134, %122, %135 : tensor<128xi1>, tensor<128xf32>, tensor<128xf32>) outs(%124 : tensor<128xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.10"("jaxtile_guard"))
    %137 = tensor.extract_slice %112[%i] [128] [1] : tensor<256xf32> to tensor<128xf32>
    %138, %139 = scf.for %j = %c0 to %c896 step %c128 iter_args(%acc_2 = %acc, %acc_3 = %119) -> (tensor<8x1000xf32>, tensor<128x8xf32>) {
      %140 = tensor.extract_slice %acc_2[0, %j] [8, 128] [1, 1] : tensor<8x1000xf32> to tensor<8x128xf32>
      %141 = tensor.empty() : tensor<128xi32>
      %142 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%141 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#1/iota#0")
      %143 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%142, %cst : tensor<128xi32>, i32) outs(%141 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.muli %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/mul#0")
      %144 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%143, %6 : tensor<128xi32>, tensor<i32>) outs(%141 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %cst_13 = arith.constant 0 : i32
        %cst_14 = arith.constant 1 : i32
        %cst_15 = arith.constant -1 : i32
        %t0 = arith.cmpi eq, %in_1, %cst_13 : i32
        %cst_16 = arith.constant -2147483648 : i32
        %t1 = arith.cmpi eq, %in, %cst_16 : i32
        %t2 = arith.cmpi eq, %in_1, %cst_15 : i32
        %t3 = arith.andi %t1, %t2 : i1
        %t4 = arith.ori %t0, %t3 : i1
        %t5 = arith.select %t4, %cst_14, %in_1 : i32
        %t6 = arith.remsi %in, %t5 : i32
        %t7 = arith.select %t0, %in, %t6 : i32
        linalg.yield %t7 : i32
      } -> tensor<128xi32> loc("dot_general#1/rem#0")
      %145 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%144, %cst_2 : tensor<128xi32>, i32) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/ne#0")
      %146 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%144, %cst_2 : tensor<128xi32>, i32) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/lt#0")
      %147 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%146, %7 : tensor<128xi1>, tensor<i1>) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/ne#1")
      %148 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%147, %145 : tensor<128xi1>, tensor<128xi1>) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.andi %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/and#0")
      %149 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%144, %6 : tensor<128xi32>, tensor<i32>) outs(%141 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/add#0")
      %150 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%148, %144, %149 : tensor<128xi1>, tensor<128xi32>, tensor<128xi32>) outs(%141 : tensor<128xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/select_n#1")
      %151 = tensor.empty() : tensor<128x128xf32>
      %152 = linalg.fill ins(%cst_4 : f32) outs(%151 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/fill#0")
      %153 = tensor.extract_slice %arg1[0, %j] [8, 128] [1, 1] : tensor<8x1000xf32> to tensor<8x128xf32>
      %154 = linalg.matmul ins(%120, %153 : tensor<128x8xf32>, tensor<8x128xf32>) outs(%152 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/dot_general#0")
      %155 = tensor.empty() : tensor<128x128xf32>
      %156 = tensor.empty() : tensor<128x128xi1>
      %157 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%154, %136 : tensor<128x128xf32>, tensor<128xf32>) outs(%156 : tensor<128x128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf ogt, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#1/jaxtile_guard.11"("jaxtile_guard"))
      %158 = tensor.empty() : tensor<128x128xf32>
      %159 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%157, %154, %122 : tensor<128x128xi1>, tensor<128x128xf32>, tensor<128xf32>) outs(%158 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/jaxtile_guard.12"("jaxtile_guard"))
      %160 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%159, %121 : tensor<128x128xf32>, tensor<128xf32>) outs(%155 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/sub#0")
      %161 = tensor.empty() : tensor<128x128xf32>
      %162 = linalg.exp ins(%160 : tensor<128x128xf32>) outs(%161 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/exp#0")
      %163 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%150, %cst_2 : tensor<128xi32>, i32) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/lt#2")
      %164 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%150, %cst_1 : tensor<128xi32>, i32) outs(%141 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/add#1")
      %165 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%163, %150, %164 : tensor<128xi1>, tensor<128xi32>, tensor<128xi32>) outs(%141 : tensor<128xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/select_n#2")
      %166 = linalg.generic {indexing_maps = [#i_, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%cst_8, %165, %cst_1 : i32, tensor<128xi32>, i32) outs(%141 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.maxsi %in_1, %in : i32
        %t1 = arith.minsi %t0, %in_2 : i32
        linalg.yield %t1 : i32
      } -> tensor<128xi32> loc("dot_general#1/clamp#0")
      %167 = tensor.empty() : tensor<128x128xf32>
      %168 = linalg.fill ins(%cst_4 : f32) outs(%167 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/fill#3")
      %169 = linalg.generic {indexing_maps = [#i_, #i_i], iterator_types = ["parallel"]}
          ins(%10 : tensor<f32>) outs(%124 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<128xf32> loc("dot_general#1/fill#4")
      %170 = linalg.generic {indexing_maps = [#ij_i, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%169, %166 : tensor<128xf32>, tensor<128xi32>) outs(%168 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: i32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        %t1 = arith.index_cast %in_1 : i32 to index
        %t2 = linalg.index 1 : index
        %t3 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t2, %j)
        %t4 = arith.cmpi eq, %t1, %t3 : index
        %t5 = arith.select %t4, %t0, %out : f32
        linalg.yield %t5 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/scatter-add#0")
      %171 = tensor.empty() : tensor<128x128xf32>
      %172 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%137, %162 : tensor<128xf32>, tensor<128x128xf32>) outs(%171 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/mul#1")
      %173 = tensor.empty() : tensor<128x128xf32>
      %174 = linalg.add ins(%170, %172 : tensor<128x128xf32>, tensor<128x128xf32>) outs(%173 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/add#2")
      %175 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%174, %120 : tensor<128x128xf32>, tensor<128x8xf32>) outs(%140 : tensor<8x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<8x128xf32> loc("dot_general#1/dot_general#1")
      %176 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%174, %153 : tensor<128x128xf32>, tensor<8x128xf32>) outs(%acc_3 : tensor<128x8xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x8xf32> loc("dot_general#1/dot_general#2")
      %177 = tensor.insert_slice %175 into %acc_2[0, %j] [8, 128] [1, 1] : tensor<8x128xf32> into tensor<8x1000xf32>
      scf.yield %177, %176 : tensor<8x1000xf32>, tensor<128x8xf32>
    } loc("dot_general#1/for.1")
    %178, %179 = scf.for %j = %c896 to %c1000 step %c128 iter_args(%acc_2 = %138, %acc_3 = %139) -> (tensor<8x1000xf32>, tensor<128x8xf32>) {
      %180 = tensor.extract_slice %acc_2[0, %j] [8, 104] [1, 1] : tensor<8x1000xf32> to tensor<8x104xf32>
      %181 = tensor.empty() : tensor<128xi32>
      %182 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%181 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#1/iota#0.1")
      %183 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%182, %cst : tensor<128xi32>, i32) outs(%181 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.muli %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/mul#0.1")
      %184 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%183, %6 : tensor<128xi32>, tensor<i32>) outs(%181 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %cst_13 = arith.constant 0 : i32
        %cst_14 = arith.constant 1 : i32
        %cst_15 = arith.constant -1 : i32
        %t0 = arith.cmpi eq, %in_1, %cst_13 : i32
        %cst_16 = arith.constant -2147483648 : i32
        %t1 = arith.cmpi eq, %in, %cst_16 : i32
        %t2 = arith.cmpi eq, %in_1, %cst_15 : i32
        %t3 = arith.andi %t1, %t2 : i1
        %t4 = arith.ori %t0, %t3 : i1
        %t5 = arith.select %t4, %cst_14, %in_1 : i32
        %t6 = arith.remsi %in, %t5 : i32
        %t7 = arith.select %t0, %in, %t6 : i32
        linalg.yield %t7 : i32
      } -> tensor<128xi32> loc("dot_general#1/rem#0.1")
      %185 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%184, %cst_2 : tensor<128xi32>, i32) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/ne#0.1")
      %186 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%184, %cst_2 : tensor<128xi32>, i32) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/lt#0.1")
      %187 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%186, %7 : tensor<128xi1>, tensor<i1>) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/ne#1.1")
      %188 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%187, %185 : tensor<128xi1>, tensor<128xi1>) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.andi %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/and#0.1")
      %189 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%184, %6 : tensor<128xi32>, tensor<i32>) outs(%181 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/add#0.1")
      %190 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%188, %184, %189 : tensor<128xi1>, tensor<128xi32>, tensor<128xi32>) outs(%181 : tensor<128xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/select_n#1.1")
      %191 = tensor.empty() : tensor<128x104xf32>
      %192 = linalg.fill ins(%cst_4 : f32) outs(%191 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("dot_general#1/fill#0.1")
      %193 = tensor.extract_slice %arg1[0, %j] [8, 104] [1, 1] : tensor<8x1000xf32> to tensor<8x104xf32>
      %194 = linalg.matmul ins(%120, %193 : tensor<128x8xf32>, tensor<8x104xf32>) outs(%192 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("dot_general#1/dot_general#0.1")
      %195 = tensor.empty() : tensor<128x104xf32>
      %196 = tensor.empty() : tensor<128x104xi1>
      %197 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%194, %136 : tensor<128x104xf32>, tensor<128xf32>) outs(%196 : tensor<128x104xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf ogt, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128x104xi1> loc("dot_general#1/jaxtile_guard.24"("jaxtile_guard"))
      %198 = tensor.empty() : tensor<128x104xf32>
      %199 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%197, %194, %122 : tensor<128x104xi1>, tensor<128x104xf32>, tensor<128xf32>) outs(%198 : tensor<128x104xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x104xf32> loc("dot_general#1/jaxtile_guard.25"("jaxtile_guard"))
      %200 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%199, %121 : tensor<128x104xf32>, tensor<128xf32>) outs(%195 : tensor<128x104xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x104xf32> loc("dot_general#1/sub#0.1")
      %201 = tensor.empty() : tensor<128x104xf32>
      %202 = linalg.exp ins(%200 : tensor<128x104xf32>) outs(%201 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("dot_general#1/exp#0.1")
      %203 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%190, %cst_2 : tensor<128xi32>, i32) outs(%129 : tensor<128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#1/lt#2.1")
      %204 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%190, %cst_1 : tensor<128xi32>, i32) outs(%181 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/add#1.1")
      %205 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%203, %190, %204 : tensor<128xi1>, tensor<128xi32>, tensor<128xi32>) outs(%181 : tensor<128xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/select_n#2.1")
      %206 = linalg.generic {indexing_maps = [#i_, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%cst_8, %205, %cst_1 : i32, tensor<128xi32>, i32) outs(%181 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.maxsi %in_1, %in : i32
        %t1 = arith.minsi %t0, %in_2 : i32
        linalg.yield %t1 : i32
      } -> tensor<128xi32> loc("dot_general#1/clamp#0.1")
      %207 = tensor.empty() : tensor<128x104xf32>
      %208 = linalg.fill ins(%cst_4 : f32) outs(%207 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("dot_general#1/fill#3.1")
      %209 = linalg.generic {indexing_maps = [#i_, #i_i], iterator_types = ["parallel"]}
          ins(%10 : tensor<f32>) outs(%124 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<128xf32> loc("dot_general#1/fill#4.1")
      %210 = linalg.generic {indexing_maps = [#ij_i, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%209, %206 : tensor<128xf32>, tensor<128xi32>) outs(%208 : tensor<128x104xf32>) {
      ^bb0(%in: f32, %in_1: i32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        %t1 = arith.index_cast %in_1 : i32 to index
        %t2 = linalg.index 1 : index
        %t3 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t2, %j)
        %t4 = arith.cmpi eq, %t1, %t3 : index
        %t5 = arith.select %t4, %t0, %out : f32
        linalg.yield %t5 : f32
      } -> tensor<128x104xf32> loc("dot_general#1/scatter-add#0.1")
      %211 = tensor.empty() : tensor<128x104xf32>
      %212 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%137, %202 : tensor<128xf32>, tensor<128x104xf32>) outs(%211 : tensor<128x104xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x104xf32> loc("dot_general#1/mul#1.1")
      %213 = tensor.empty() : tensor<128x104xf32>
      %214 = linalg.add ins(%210, %212 : tensor<128x104xf32>, tensor<128x104xf32>) outs(%213 : tensor<128x104xf32>) -> tensor<128x104xf32> loc("dot_general#1/add#2.1")
      %215 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%214, %120 : tensor<128x104xf32>, tensor<128x8xf32>) outs(%180 : tensor<8x104xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<8x104xf32> loc("dot_general#1/dot_general#1.1")
      %216 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%214, %193 : tensor<128x104xf32>, tensor<8x104xf32>) outs(%acc_3 : tensor<128x8xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x8xf32> loc("dot_general#1/dot_general#2.1")
      %217 = tensor.insert_slice %215 into %acc_2[0, %j] [8, 104] [1, 1] : tensor<8x104xf32> into tensor<8x1000xf32>
      scf.yield %217, %216 : tensor<8x1000xf32>, tensor<128x8xf32>
    } loc("dot_general#1/for.2")
    %218 = tensor.insert_slice %179 into %acc_1[%i, 0] [128, 8] [1, 1] : tensor<128x8xf32> into tensor<256x8xf32>
    scf.yield %178, %218 : tensor<8x1000xf32>, tensor<256x8xf32>
  } loc("dot_general#1/for")
  return %118, %117 : tensor<256x8xf32>, tensor<8x1000xf32>
}

