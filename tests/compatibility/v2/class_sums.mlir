#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_k = affine_map<(d0, d1, d2) -> (d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_j = affine_map<(d0, d1) -> (d1)>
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
  %cst_4 = arith.constant -1 : i32
  %23 = tensor.empty() : tensor<4096xi32>
  %24 = linalg.generic {indexing_maps = [#i_, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%cst_4, %22, %cst_1 : i32, tensor<4096xi32>, i32) outs(%23 : tensor<4096xi32>) {
  ^bb0(%in: i32, %in_1: i32, %in_2: i32, %out: i32):
    %t0 = arith.maxsi %in_1, %in : i32
    %t1 = arith.minsi %t0, %in_2 : i32
    linalg.yield %t1 : i32
  } -> tensor<4096xi32> loc("dot_general#0/dot_general#0")
  %cst_5 = arith.constant 0.0 : f32
  %25 = tensor.empty() : tensor<512x64xf32>
  %26 = linalg.fill ins(%cst_5 : f32) outs(%25 : tensor<512x64xf32>) -> tensor<512x64xf32> loc("dot_general#0/dot_general#0.1")
  %27 = linalg.generic {indexing_maps = [#ijk_kj, #ijk_k, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%arg0, %24 : tensor<4096x64xf32>, tensor<4096xi32>) outs(%26 : tensor<512x64xf32>) {
  ^bb0(%in: f32, %in_1: i32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    %t1 = arith.index_cast %in_1 : i32 to index
    %t2 = linalg.index 0 : index
    %t3 = arith.cmpi eq, %t1, %t2 : index
    %t4 = arith.select %t3, %t0, %out : f32
    linalg.yield %t4 : f32
  } -> tensor<512x64xf32> loc("dot_general#0/dot_general#0.2")
  %cst_6 = arith.constant 0x7FC00000 : f32
  %28 = tensor.empty() : tensor<4096x64xi1>
  %29 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%arg0 : tensor<4096x64xf32>) outs(%28 : tensor<4096x64xi1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<4096x64xi1> loc("dot_general#0/dot_general#0.3")
  %30 = tensor.empty() : tensor<64xi32>
  %31 = linalg.fill ins(%cst_2 : i32) outs(%30 : tensor<64xi32>) -> tensor<64xi32> loc("dot_general#0/dot_general#0.5")
  %32 = tensor.empty() : tensor<512x64xi32>
  %33 = linalg.fill ins(%cst_2 : i32) outs(%32 : tensor<512x64xi32>) -> tensor<512x64xi32> loc("dot_general#0/dot_general#0.10")
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c32 = arith.constant 32 : index
  %c4096 = arith.constant 4096 : index
  %c2048 = arith.constant 2048 : index
  %34, %35 = scf.for %i = %c0 to %c64 step %c32 iter_args(%acc = %31, %acc_1 = %33) -> (tensor<64xi32>, tensor<512x64xi32>) {
    %36 = tensor.extract_slice %acc[%i] [32] [1] : tensor<64xi32> to tensor<32xi32>
    %37 = tensor.extract_slice %acc_1[0, %i] [512, 32] [1, 1] : tensor<512x64xi32> to tensor<512x32xi32>
    %38, %39 = scf.for %j = %c0 to %c4096 step %c2048 iter_args(%acc_2 = %36, %acc_3 = %37) -> (tensor<32xi32>, tensor<512x32xi32>) {
      %40 = tensor.empty() : tensor<2048xi32>
      %41 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%40 : tensor<2048xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<2048xi32> loc("dot_general#0/dot_general#0.6/iota#0")
      %42 = tensor.empty() : tensor<2048xi32>
      %43 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%41, %cst : tensor<2048xi32>, i32) outs(%42 : tensor<2048xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.muli %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<2048xi32> loc("dot_general#0/dot_general#0.6/mul#0")
      %44 = tensor.empty() : tensor<2048xi32>
      %45 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%43, %7 : tensor<2048xi32>, tensor<i32>) outs(%44 : tensor<2048xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %cst_7 = arith.constant 0 : i32
        %cst_8 = arith.constant 1 : i32
        %cst_9 = arith.constant -1 : i32
        %t0 = arith.cmpi eq, %in_1, %cst_7 : i32
        %cst_10 = arith.constant -2147483648 : i32
        %t1 = arith.cmpi eq, %in, %cst_10 : i32
        %t2 = arith.cmpi eq, %in_1, %cst_9 : i32
        %t3 = arith.andi %t1, %t2 : i1
        %t4 = arith.ori %t0, %t3 : i1
        %t5 = arith.select %t4, %cst_8, %in_1 : i32
        %t6 = arith.remsi %in, %t5 : i32
        %t7 = arith.select %t0, %in, %t6 : i32
        linalg.yield %t7 : i32
      } -> tensor<2048xi32> loc("dot_general#0/dot_general#0.6/rem#0")
      %46 = tensor.empty() : tensor<2048xi1>
      %47 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%45, %cst_2 : tensor<2048xi32>, i32) outs(%46 : tensor<2048xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<2048xi1> loc("dot_general#0/dot_general#0.6/ne#0")
      %48 = tensor.empty() : tensor<2048xi1>
      %49 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%45, %cst_2 : tensor<2048xi32>, i32) outs(%48 : tensor<2048xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi slt, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<2048xi1> loc("dot_general#0/dot_general#0.6/lt#0")
      %50 = tensor.empty() : tensor<2048xi1>
      %51 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%49, %14 : tensor<2048xi1>, tensor<i1>) outs(%50 : tensor<2048xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.cmpi ne, %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<2048xi1> loc("dot_general#0/dot_general#0.6/ne#1")
      %52 = tensor.empty() : tensor<2048xi1>
      %53 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%51, %47 : tensor<2048xi1>, tensor<2048xi1>) outs(%52 : tensor<2048xi1>) {
      ^bb0(%in: i1, %in_1: i1, %out: i1):
        %t0 = arith.andi %in, %in_1 : i1
        linalg.yield %t0 : i1
      } -> tensor<2048xi1> loc("dot_general#0/dot_general#0.6/and#0")
      %54 = tensor.empty() : tensor<2048xi32>
      %55 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%45, %7 : tensor<2048xi32>, tensor<i32>) outs(%54 : tensor<2048xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<2048xi32> loc("dot_general#0/dot_general#0.6/add#0")
      %56 = tensor.empty() : tensor<2048xi32>
      %57 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%53, %45, %55 : tensor<2048xi1>, tensor<2048xi32>, tensor<2048xi32>) outs(%56 : tensor<2048xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<2048xi32> loc("dot_general#0/dot_general#0.6/select_n#1")
      %58 = tensor.empty() : tensor<2048xi32>
      %59 = linalg.generic {indexing_maps = [#i_, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%cst_4, %57, %cst_1 : i32, tensor<2048xi32>, i32) outs(%58 : tensor<2048xi32>) {
      ^bb0(%in: i32, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.maxsi %in_1, %in : i32
        %t1 = arith.minsi %t0, %in_2 : i32
        linalg.yield %t1 : i32
      } -> tensor<2048xi32> loc("dot_general#0/dot_general#0.6/dot_general#0")
      %60 = tensor.empty() : tensor<2048x32xi32>
      %61 = tensor.extract_slice %29[%j, %i] [2048, 32] [1, 1] : tensor<4096x64xi1> to tensor<2048x32xi1>
      %62 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%61, %cst_3, %cst_2 : tensor<2048x32xi1>, i32, i32) outs(%60 : tensor<2048x32xi32>) {
      ^bb0(%in: i1, %in_1: i32, %in_2: i32, %out: i32):
        %t0 = arith.select %in, %in_2, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<2048x32xi32> loc("dot_general#0/dot_general#0.6/dot_general#0.4")
      %63 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
          ins(%62 : tensor<2048x32xi32>) outs(%acc_2 : tensor<32xi32>) {
      ^bb0(%in: i32, %out: i32):
        %t0 = arith.addi %out, %in : i32
        linalg.yield %t0 : i32
      } -> tensor<32xi32> loc("dot_general#0/dot_general#0.6/dot_general#0.6")
      %64 = linalg.generic {indexing_maps = [#ijk_kj, #ijk_k, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%62, %59 : tensor<2048x32xi32>, tensor<2048xi32>) outs(%acc_3 : tensor<512x32xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %out, %in : i32
        %t1 = arith.index_cast %in_1 : i32 to index
        %t2 = linalg.index 0 : index
        %t3 = arith.cmpi eq, %t1, %t2 : index
        %t4 = arith.select %t3, %t0, %out : i32
        linalg.yield %t4 : i32
      } -> tensor<512x32xi32> loc("dot_general#0/dot_general#0.6/dot_general#0.11")
      scf.yield %63, %64 : tensor<32xi32>, tensor<512x32xi32>
    } loc("dot_general#0/dot_general#0.6/for.1")
    %65 = tensor.insert_slice %38 into %acc[%i] [32] [1] : tensor<32xi32> into tensor<64xi32>
    %66 = tensor.insert_slice %39 into %acc_1[0, %i] [512, 32] [1, 1] : tensor<512x32xi32> into tensor<512x64xi32>
    scf.yield %65, %66 : tensor<64xi32>, tensor<512x64xi32>
  } loc("dot_general#0/dot_general#0.6/for")
  %67 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%34, %cst_3 : tensor<64xi32>, i32) outs(%30 : tensor<64xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %t0 = arith.muli %in, %in_1 : i32
    linalg.yield %t0 : i32
  } -> tensor<64xi32> loc("dot_general#0/dot_general#0.7")
  %68 = tensor.empty() : tensor<512x64xi1>
  %69 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%67, %35 : tensor<64xi32>, tensor<512x64xi32>) outs(%68 : tensor<512x64xi1>) {
  ^bb0(%in: i32, %in_1: i32, %out: i1):
    %t0 = arith.cmpi sgt, %in, %in_1 : i32
    linalg.yield %t0 : i1
  } -> tensor<512x64xi1> loc("dot_general#0/dot_general#0.12")
  %70 = tensor.empty() : tensor<512x64xf32>
  %71 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%69, %27, %cst_6 : tensor<512x64xi1>, tensor<512x64xf32>, f32) outs(%70 : tensor<512x64xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x64xf32> loc("dot_general#0/dot_general#0.13")
  return %71 : tensor<512x64xf32>
}

