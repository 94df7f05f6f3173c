#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @cross_entropy(%arg0: tensor<256x8xf32>, %arg1: tensor<8x1000xf32>) -> tensor<f32> {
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
  %cst_5 = arith.constant 0xFF800000 : f32
  %16 = tensor.empty() : tensor<256xf32>
  %17 = linalg.fill ins(%cst_5 : f32) outs(%16 : tensor<256xf32>) -> tensor<256xf32> loc("fill#1")
  %18 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%15, %cst_2 : tensor<256xi32>, i32) outs(%8 : tensor<256xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi slt, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("lt#2")
  %19 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%15, %cst_1 : tensor<256xi32>, i32) outs(%0 : tensor<256xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %t0 = arith.addi %in, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<256xi32> loc("add#1")
  %20 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%18, %15, %19 : tensor<256xi1>, tensor<256xi32>, tensor<256xi32>) outs(%0 : tensor<256xi32>) {
  ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.select %in, %in_2, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<256xi32> loc("select_n#2")
  %cst_6 = arith.constant -1 : i32
  %21 = linalg.generic {indexing_maps = [#i_, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%cst_6, %20, %cst_1 : i32, tensor<256xi32>, i32) outs(%0 : tensor<256xi32>) {
  ^bb0(%in: i32, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.maxsi %in_1, %in : i32
    %t1 = arith.minsi %t0, %in_2 : i32
    linalg.yield %t1 : i32
  } -> tensor<256xi32> loc("clamp#0")
  %cst_7 = arith.constant 0x7FC00000 : f32
  %22 = linalg.fill ins(%cst_7 : f32) outs(%16 : tensor<256xf32>) -> tensor<256xf32> loc("fill#3")
  %23 = linalg.fill ins(%cst_4 : f32) outs(%16 : tensor<256xf32>) -> tensor<256xf32> loc("reduce_max#0/reduce_max#0")
  %c0 = arith.constant 0 : index
  %c256 = arith.constant 256 : index
  %c64 = arith.constant 64 : index
  %c1000 = arith.constant 1000 : index
  %c200 = arith.constant 200 : index
  %24, %25, %26 = scf.for %i = %c0 to %c256 step %c64 iter_args(%acc = %17, %acc_1 = %23, %acc_2 = %16) -> (tensor<256xf32>, tensor<256xf32>, tensor<256xf32>) {
    %27 = tensor.extract_slice %acc[%i] [64] [1] : tensor<256xf32> to tensor<64xf32>
    %28 = tensor.extract_slice %acc_1[%i] [64] [1] : tensor<256xf32> to tensor<64xf32>
    %29 = tensor.extract_slice %acc_2[%i] [64] [1] : tensor<256xf32> to tensor<64xf32>
    %30 = tensor.extract_slice %arg0[%i, 0] [64, 8] [1, 1] : tensor<256x8xf32> to tensor<64x8xf32>
    %31, %32, %33 = scf.for %j = %c0 to %c1000 step %c200 iter_args(%acc_3 = %27, %acc_4 = %28, %acc_5 = %29) -> (tensor<64xf32>, tensor<64xf32>, tensor<64xf32>) {
      %34 = tensor.empty() : tensor<64xi32>
      %35 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%34 : tensor<64xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<64xi32> loc("reduce_max#0/iota#0")
      %36 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%35, %cst : tensor<64xi32>, i32) outs(%34 : tensor<64xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.muli %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<64xi32> loc("reduce_max#0/mul#0")
      %37 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%36, %6 : tensor<64xi32>, tensor<i32>) outs(%34 : tensor<64xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %cst_8 = arith.constant 0 : i32
        %cst_9 = arith.constant 1 : i32
        %cst_10 = arith.constant -1 : i32
        %t0 = arith.cmpi eq, %in_1, %cst_8 : i32
        %cst_11 = arith.constant -2147483648 : i32
        %t1 = arith.cmpi eq, %in, %cst_11 : i32
        %t2 = arith.cmpi eq, %in_1, %cst_10 : i32
        %t3 = arith.andi %t1, %t2 : i1
        %t4 = arith.ori %t0, %t3 : i1
        %t5 = arith.select %t4, %cst_9, %in_1 : i32
        %t6 = arith.remsi %in, %t5 : i32
        %t7 = arith.select %t0, %in, %t6 : i32
        linalg.yield %t7 : i32
      } -> tensor<64xi32> loc("reduce_max#0/rem#0")
      %38 = tensor.empty() : tensor<64xi1>
      %39 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%37, %cst_2 : tensor<64xi32>, i32) outs(%38 : tensor<64xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<64xi1> loc("reduce_max#0/ne#0")
      %40 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%37, %cst_2 : tensor<64xi32>, i32) outs(%38 : tensor<64xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<64xi1> loc("reduce_max#0/lt#0")
      %41 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%40, %11 : tensor<64xi1>, tensor<i1>) outs(%38 : tensor<64xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<64xi1> loc("reduce_max#0/ne#1")
      %42 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%41, %39 : tensor<64xi1>, tensor<64xi1>) outs(%38 : tensor<64xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.andi %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<64xi1> loc("reduce_max#0/and#0")
      %43 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%37, %6 : tensor<64xi32>, tensor<i32>) outs(%34 : tensor<64xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<64xi32> loc("reduce_max#0/add#0")
      %44 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%42, %37, %43 : tensor<64xi1>, tensor<64xi32>, tensor<64xi32>) outs(%34 : tensor<64xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<64xi32> loc("reduce_max#0/select_n#1")
      %45 = tensor.empty() : tensor<64x200xf32>
      %46 = linalg.fill ins(%cst_4 : f32) outs(%45 : tensor<64x200xf32>) -> tensor<64x200xf32> loc("reduce_max#0/fill#0")
      %47 = tensor.extract_slice %arg1[0, %j] [8, 200] [1, 1] : tensor<8x1000xf32> to tensor<8x200xf32>
      %48 = linalg.matmul ins(%30, %47 : tensor<64x8xf32>, tensor<8x200xf32>) outs(%46 : tensor<64x200xf32>) -> tensor<64x200xf32> loc("reduce_max#0/dot_general#0")
      %49 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%48 : tensor<64x200xf32>) outs(%acc_3 : tensor<64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_max#0.1")
      %50 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%49 : tensor<64xf32>) outs(%38 : tensor<64xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<64xi1> loc("reduce_max#0/reduce_max#0.2")
      %51 = tensor.empty() : tensor<64xf32>
      %52 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%50, %cst_4, %49 : tensor<64xi1>, f32, tensor<64xf32>) outs(%51 : tensor<64xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_max#0.3")
      %53 = tensor.empty() : tensor<64x200xf32>
      %54 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%48, %52 : tensor<64x200xf32>, tensor<64xf32>) outs(%53 : tensor<64x200xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x200xf32> loc("reduce_max#0/sub#0")
      %55 = tensor.empty() : tensor<64x200xf32>
      %56 = linalg.exp ins(%54 : tensor<64x200xf32>) outs(%55 : tensor<64x200xf32>) -> tensor<64x200xf32> loc("reduce_max#0/exp#0")
      %57 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_3, %52 : tensor<64xf32>, tensor<64xf32>) outs(%51 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.2")
      %58 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%57, %52 : tensor<64xf32>, tensor<64xf32>) outs(%51 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.3")
      %59 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%58 : tensor<64xf32>) outs(%51 : tensor<64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.4")
      %60 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%59, %acc_4 : tensor<64xf32>, tensor<64xf32>) outs(%51 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.5")
      %61 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%56 : tensor<64x200xf32>) outs(%60 : tensor<64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.6")
      %62 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%44, %cst_2 : tensor<64xi32>, i32) outs(%38 : tensor<64xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<64xi1> loc("reduce_max#0/lt#2")
      %63 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%44, %cst_1 : tensor<64xi32>, i32) outs(%34 : tensor<64xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<64xi32> loc("reduce_max#0/add#1")
      %64 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%62, %44, %63 : tensor<64xi1>, tensor<64xi32>, tensor<64xi32>) outs(%34 : tensor<64xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<64xi32> loc("reduce_max#0/select_n#2")
      %65 = linalg.generic {indexing_maps = [#i_, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%cst_6, %64, %cst_1 : i32, tensor<64xi32>, i32) outs(%34 : tensor<64xi32>) {
      ^bb0(%in: i32, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.maxsi %in_1, %in : i32
        %t1 = arith.minsi %t0, %in_2 : i32
        linalg.yield %t1 : i32
      } -> tensor<64xi32> loc("reduce_max#0/clamp#0")
      %66 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%48, %65 : tensor<64x200xf32>, tensor<64xi32>) outs(%acc_5 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: i32, %out: f32):
        %t0 = arith.index_cast %in_1 : i32 to index
        %t1 = linalg.index 1 : index
        %t2 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t1, %j)
        %t3 = arith.cmpi eq, %t0, %t2 : index
        %t4 = arith.select %t3, %in, %out : f32
        linalg.yield %t4 : f32
      } -> tensor<64xf32> loc("reduce_max#0/gather#0")
      scf.yield %49, %61, %66 : tensor<64xf32>, tensor<64xf32>, tensor<64xf32>
    } loc("reduce_max#0/for.1")
    %67 = tensor.insert_slice %31 into %acc[%i] [64] [1] : tensor<64xf32> into tensor<256xf32>
    %68 = tensor.insert_slice %32 into %acc_1[%i] [64] [1] : tensor<64xf32> into tensor<256xf32>
    %69 = tensor.insert_slice %33 into %acc_2[%i] [64] [1] : tensor<64xf32> into tensor<256xf32>
    scf.yield %67, %68, %69 : tensor<256xf32>, tensor<256xf32>, tensor<256xf32>
  } loc("reduce_max#0/for")
  %70 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_5, %24 : f32, tensor<256xf32>) outs(%16 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("max#0")
  %cst_8 = arith.constant 0x7F800000 : f32
  %71 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%24, %cst_8 : tensor<256xf32>, f32) outs(%8 : tensor<256xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf olt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("reduce_max#0/reduce_sum#0.7")
  %72 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%71, %cst_4, %24 : tensor<256xi1>, f32, tensor<256xf32>) outs(%16 : tensor<256xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_max#0/reduce_sum#0.8")
  %73 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%72, %70 : tensor<256xf32>, tensor<256xf32>) outs(%16 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_max#0/reduce_sum#0.9")
  %74 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%73 : tensor<256xf32>) outs(%16 : tensor<256xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.exp %in : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_max#0/reduce_sum#0.10")
  %75 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%74, %25 : tensor<256xf32>, tensor<256xf32>) outs(%16 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("reduce_max#0/reduce_sum#0.11")
  %76 = linalg.log ins(%75 : tensor<256xf32>) outs(%16 : tensor<256xf32>) -> tensor<256xf32> loc("log#0")
  %77 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%26, %70 : tensor<256xf32>, tensor<256xf32>) outs(%16 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("sub#1")
  %78 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%77, %76 : tensor<256xf32>, tensor<256xf32>) outs(%16 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("sub#2")
  %79 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%21, %cst_2 : tensor<256xi32>, i32) outs(%8 : tensor<256xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi sge, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("ge#0")
  %80 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%79, %22, %78 : tensor<256xi1>, tensor<256xf32>, tensor<256xf32>) outs(%16 : tensor<256xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("select_n#3")
  %81 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%21, %cst_1 : tensor<256xi32>, i32) outs(%8 : tensor<256xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi slt, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<256xi1> loc("lt#3")
  %82 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%81, %22, %80 : tensor<256xi1>, tensor<256xf32>, tensor<256xf32>) outs(%16 : tensor<256xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256xf32> loc("select_n#4")
  %83 = tensor.empty() : tensor<f32>
  %84 = linalg.fill ins(%cst_4 : f32) outs(%83 : tensor<f32>) -> tensor<f32> loc("fill#4")
  %85 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%82 : tensor<256xf32>) outs(%84 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_sum#1")
  %cst_9 = arith.constant 256.0 : f32
  %86 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%85, %cst_9 : tensor<f32>, f32) outs(%83 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("div#0")
  %87 = linalg.negf ins(%86 : tensor<f32>) outs(%83 : tensor<f32>) -> tensor<f32> loc("neg#0")
  return %87 : tensor<f32>
}

