#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
func.func @lambda(%arg0: tensor<512x8xf32>, %arg1: tensor<512x8xf32>, %arg2: tensor<512x4xf32>) -> (tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>) {
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 3.0 : f32
  %cst_2 = arith.constant 0 : i32
  %cst_3 = arith.constant 0xFF800000 : f32
  %0 = tensor.empty() : tensor<512xf32>
  %1 = linalg.fill ins(%cst_3 : f32) outs(%0 : tensor<512xf32>) -> tensor<512xf32> loc("fill#1")
  %2 = tensor.empty() : tensor<512xf32>
  %3 = tensor.empty() : tensor<512xf32>
  %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<512xf32>) -> tensor<512xf32> loc("reduce_max#0/reduce_max#0")
  %cst_4 = arith.constant true
  %5 = tensor.empty() : tensor<i1>
  %6 = linalg.fill ins(%cst_4 : i1) outs(%5 : tensor<i1>) -> tensor<i1> loc("reduce_max#0/reduce_max#0.1")
  %7 = tensor.empty() : tensor<f32>
  %8 = linalg.fill ins(%cst_3 : f32) outs(%7 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.2")
  %9 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.3")
  %cst_5 = arith.constant 16777216.0 : f32
  %10 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%9, %cst_5 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.4")
  %11 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%6, %10 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.5")
  %cst_6 = arith.constant 0x7F800000 : f32
  %12 = linalg.fill ins(%cst_6 : f32) outs(%7 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.6")
  %13 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.7")
  %cst_7 = arith.constant -16777216.0 : f32
  %14 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%13, %cst_7 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.8")
  %15 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%11, %14 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.9")
  %16 = linalg.fill ins(%cst : f32) outs(%7 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.10")
  %17 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.11")
  %18 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%17 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.12")
  %19 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%15, %18 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.13")
  %20 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.15")
  %21 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%20, %cst_5 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.16")
  %22 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%19, %21 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.17")
  %23 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.19")
  %24 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%23, %cst_7 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.20")
  %25 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%22, %24 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.21")
  %26 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.23")
  %27 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%26 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.24")
  %28 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%25, %27 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.25")
  %29 = tensor.extract %28[] : tensor<i1>
  %c0 = arith.constant 0 : index
  %c512 = arith.constant 512 : index
  %c128 = arith.constant 128 : index
  %30 = arith.select %29, %c0, %c0 : index
  %31, %32 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %1, %acc_1 = %4) -> (tensor<512xf32>, tensor<512xf32>) {
    %33 = tensor.extract_slice %acc[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %34 = tensor.extract_slice %acc_1[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %cst_8 = arith.constant dense<[128, 256, 384, 512]> : tensor<4xi32>
    %35 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %36 = tensor.extract %cst_8[%35] : tensor<4xi32>
    %37 = arith.index_cast %36 : i32 to index
    %38 = arith.select %29, %37, %c512 : index
    %39 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %40, %41 = scf.for %j = %30 to %38 step %c128 iter_args(%acc_2 = %33, %acc_3 = %34) -> (tensor<128xf32>, tensor<128xf32>) {
      %42 = tensor.empty() : tensor<128x128xf32>
      %43 = linalg.fill ins(%cst : f32) outs(%42 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/fill#0")
      %44 = tensor.extract_slice %arg1[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %45 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%39, %44 : tensor<128x8xf32>, tensor<128x8xf32>) outs(%43 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/dot_general#0")
      %46 = tensor.empty() : tensor<128x128xf32>
      %47 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%45, %cst_1 : tensor<128x128xf32>, f32) outs(%46 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/div#0")
      %48 = tensor.empty() : tensor<128xi32>
      %49 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%48 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0")
      %50 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%48 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0.1")
      %51 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%49, %cst_2 : tensor<128xi32>, i32) outs(%48 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/add#0")
      %52 = tensor.empty() : tensor<128x128xi1>
      %53 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%51, %50 : tensor<128xi32>, tensor<128xi32>) outs(%52 : tensor<128x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("reduce_max#0/ge#0")
      %54 = tensor.empty() : tensor<128x128xf32>
      %55 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%53, %cst_3, %47 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%54 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/select_n#0")
      %56 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%55 : tensor<128x128xf32>) outs(%acc_2 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.26")
      %57 = tensor.empty() : tensor<128xi1>
      %58 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%56 : tensor<128xf32>) outs(%57 : tensor<128xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/reduce_max#0.27")
      %59 = tensor.empty() : tensor<128xf32>
      %60 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%58, %cst, %56 : tensor<128xi1>, f32, tensor<128xf32>) outs(%59 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.28")
      %61 = tensor.empty() : tensor<128x128xf32>
      %62 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%55, %60 : tensor<128x128xf32>, tensor<128xf32>) outs(%61 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/sub#0")
      %63 = tensor.empty() : tensor<128x128xf32>
      %64 = linalg.exp ins(%62 : tensor<128x128xf32>) outs(%63 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/exp#0")
      %65 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_2, %60 : tensor<128xf32>, tensor<128xf32>) outs(%59 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.2")
      %66 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%65, %60 : tensor<128xf32>, tensor<128xf32>) outs(%59 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.3")
      %67 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%66 : tensor<128xf32>) outs(%59 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.4")
      %68 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%67, %acc_3 : tensor<128xf32>, tensor<128xf32>) outs(%59 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.5")
      %69 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%64 : tensor<128x128xf32>) outs(%68 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.6")
      scf.yield %56, %69 : tensor<128xf32>, tensor<128xf32>
    } loc("reduce_max#0/for.1")
    %70 = tensor.insert_slice %40 into %acc[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    %71 = tensor.insert_slice %41 into %acc_1[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    scf.yield %70, %71 : tensor<512xf32>, tensor<512xf32>
  } loc("reduce_max#0/for")
  %72 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_3, %31 : f32, tensor<512xf32>) outs(%2 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %73 = tensor.empty() : tensor<512xi1>
  %74 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%31, %cst_6 : tensor<512xf32>, f32) outs(%73 : tensor<512xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf olt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<512xi1> loc("reduce_max#0/reduce_sum#0.7")
  %75 = tensor.empty() : tensor<512xf32>
  %76 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%74, %cst, %31 : tensor<512xi1>, f32, tensor<512xf32>) outs(%75 : tensor<512xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.8")
  %77 = tensor.empty() : tensor<512xf32>
  %78 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%76, %72 : tensor<512xf32>, tensor<512xf32>) outs(%77 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.9")
  %79 = tensor.empty() : tensor<512xf32>
  %80 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%78 : tensor<512xf32>) outs(%79 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.exp %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.10")
  %81 = tensor.empty() : tensor<512xf32>
  %82 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%80, %32 : tensor<512xf32>, tensor<512xf32>) outs(%81 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.11")
  %83 = tensor.empty() : tensor<512xf32>
  %84 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%82 : tensor<512xf32>) outs(%83 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %cst_8 = arith.constant 1.0 : f32
    %t0 = arith.mulf %in, %in : f32
    %t1 = arith.divf %cst_8, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("integer_pow#0")
  %cst_8 = arith.constant 1.0 : f32
  %85 = tensor.empty() : tensor<512xf32>
  %86 = linalg.fill ins(%cst : f32) outs(%85 : tensor<512xf32>) -> tensor<512xf32> loc("fill#4")
  %87 = tensor.empty() : tensor<4xf32>
  %88 = linalg.fill ins(%cst_8 : f32) outs(%87 : tensor<4xf32>) -> tensor<4xf32> loc("fill#5")
  %89 = tensor.empty() : tensor<512xf32>
  %90 = linalg.fill ins(%cst : f32) outs(%89 : tensor<512xf32>) -> tensor<512xf32> loc("fill#6")
  %91 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%88, %arg2 : tensor<4xf32>, tensor<512x4xf32>) outs(%90 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("dot_general#2")
  %92 = tensor.empty() : tensor<512xf32>
  %93 = linalg.fill ins(%cst : f32) outs(%92 : tensor<512xf32>) -> tensor<512xf32> loc("fill#7")
  %94 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%72 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.26")
  %95 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%94, %cst_5 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.27")
  %96 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%28, %95 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.28")
  %97 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%72 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.30")
  %98 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%97, %cst_7 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.31")
  %99 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%96, %98 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.32")
  %100 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%72 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.34")
  %101 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%100 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.35")
  %102 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%99, %101 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.36")
  %103 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%82 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.38")
  %104 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%103, %cst_5 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.39")
  %105 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%102, %104 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.40")
  %106 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%82 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.42")
  %cst_9 = arith.constant 5.9604645e-08 : f32
  %107 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%106, %cst_9 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.43")
  %108 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%105, %107 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.44")
  %109 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%82 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.46")
  %110 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%109 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.47")
  %111 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%108, %110 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.48")
  %112 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%91 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.50")
  %113 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%112, %cst_5 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.51")
  %114 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%111, %113 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.52")
  %115 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%91 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.54")
  %116 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%115, %cst_7 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.55")
  %117 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%114, %116 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.56")
  %118 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%91 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.58")
  %119 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%118 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.59")
  %120 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%117, %119 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.60")
  %121 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%84 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.62")
  %122 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%121, %cst_5 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.63")
  %123 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%120, %122 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.64")
  %124 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%84 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.66")
  %125 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%124, %cst_7 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.67")
  %126 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%123, %125 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.68")
  %127 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%84 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.70")
  %128 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%127 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.71")
  %129 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%126, %128 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.72")
  %130 = tensor.extract %129[] : tensor<i1>
  %131 = arith.select %130, %c0, %c0 : index
  %132, %133 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %86, %acc_1 = %93) -> (tensor<512xf32>, tensor<512xf32>) {
    %134 = tensor.extract_slice %acc_1[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %cst_10 = arith.constant dense<[128, 256, 384, 512]> : tensor<4xi32>
    %135 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %136 = tensor.extract %cst_10[%135] : tensor<4xi32>
    %137 = arith.index_cast %136 : i32 to index
    %138 = arith.select %130, %137, %c512 : index
    %139 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %140 = tensor.extract_slice %72[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %141 = tensor.extract_slice %82[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %142 = tensor.extract_slice %84[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %143, %144 = scf.for %j = %131 to %138 step %c128 iter_args(%acc_2 = %acc, %acc_3 = %134) -> (tensor<512xf32>, tensor<128xf32>) {
      %145 = tensor.extract_slice %acc_2[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %146 = tensor.empty() : tensor<128x128xf32>
      %147 = linalg.fill ins(%cst : f32) outs(%146 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/fill#0")
      %148 = tensor.extract_slice %arg1[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %149 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%139, %148 : tensor<128x8xf32>, tensor<128x8xf32>) outs(%147 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/dot_general#0")
      %150 = tensor.empty() : tensor<128x128xf32>
      %151 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%149, %cst_1 : tensor<128x128xf32>, f32) outs(%150 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/div#0")
      %152 = tensor.empty() : tensor<128xi32>
      %153 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%152 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#1/iota#0")
      %154 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%152 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#1/iota#0.1")
      %155 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%153, %cst_2 : tensor<128xi32>, i32) outs(%152 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/add#0")
      %156 = tensor.empty() : tensor<128x128xi1>
      %157 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%155, %154 : tensor<128xi32>, tensor<128xi32>) outs(%156 : tensor<128x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#1/ge#0")
      %158 = tensor.empty() : tensor<128x128xf32>
      %159 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%157, %cst_3, %151 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%158 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/select_n#0")
      %160 = tensor.empty() : tensor<128x128xf32>
      %161 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%159, %140 : tensor<128x128xf32>, tensor<128xf32>) outs(%160 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/sub#0")
      %162 = tensor.empty() : tensor<128x128xf32>
      %163 = linalg.exp ins(%161 : tensor<128x128xf32>) outs(%162 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/exp#0")
      %164 = tensor.empty() : tensor<128x128xf32>
      %165 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%163, %141 : tensor<128x128xf32>, tensor<128xf32>) outs(%164 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/div#1")
      %166 = tensor.empty() : tensor<128xf32>
      %167 = linalg.fill ins(%cst_8 : f32) outs(%166 : tensor<128xf32>) -> tensor<128xf32> loc("dot_general#1/fill#3")
      %168 = linalg.vecmat ins(%167, %165 : tensor<128xf32>, tensor<128x128xf32>) outs(%145 : tensor<128xf32>) -> tensor<128xf32> loc("dot_general#1/dot_general#1.73")
      %169 = tensor.empty() : tensor<128x128xf32>
      %170 = tensor.extract_slice %91[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %171 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%170, %142 : tensor<128xf32>, tensor<128xf32>) outs(%169 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/mul#0")
      %172 = tensor.empty() : tensor<128x128xf32>
      %173 = linalg.mul ins(%171, %163 : tensor<128x128xf32>, tensor<128x128xf32>) outs(%172 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/mul#1")
      %174 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%173 : tensor<128x128xf32>) outs(%acc_3 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#1/reduce_sum#1")
      %175 = tensor.insert_slice %168 into %acc_2[%j] [128] [1] : tensor<128xf32> into tensor<512xf32>
      scf.yield %175, %174 : tensor<512xf32>, tensor<128xf32>
    } loc("dot_general#1/for.1")
    %176 = tensor.insert_slice %144 into %acc_1[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    scf.yield %143, %176 : tensor<512xf32>, tensor<512xf32>
  } loc("dot_general#1/for")
  %177 = tensor.empty() : tensor<512xf32>
  %178 = linalg.negf ins(%133 : tensor<512xf32>) outs(%177 : tensor<512xf32>) -> tensor<512xf32> loc("neg#0")
  %179 = tensor.empty() : tensor<512x8xf32>
  %180 = linalg.fill ins(%cst : f32) outs(%179 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#8")
  %181 = tensor.empty() : tensor<512x8xf32>
  %182 = linalg.fill ins(%cst : f32) outs(%181 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#9")
  %183 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%102, %113 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.40")
  %184 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%183, %116 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.44")
  %185 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%184, %119 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.48")
  %186 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%185, %104 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.52")
  %187 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%186, %107 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.56")
  %188 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%187, %110 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.60")
  %189 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%178 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#3/dot_general#3.62")
  %190 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%189, %cst_5 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.63")
  %191 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%188, %190 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.64")
  %192 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%178 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#3/dot_general#3.66")
  %193 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%192, %cst_7 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.67")
  %194 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%191, %193 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.68")
  %195 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%178 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#3/dot_general#3.70")
  %196 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%195 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.71")
  %197 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%194, %196 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.72")
  %198 = tensor.extract %197[] : tensor<i1>
  %199 = arith.select %198, %c0, %c0 : index
  %200, %201 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %180, %acc_1 = %182) -> (tensor<512x8xf32>, tensor<512x8xf32>) {
    %202 = tensor.extract_slice %acc_1[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %cst_10 = arith.constant dense<[128, 256, 384, 512]> : tensor<4xi32>
    %203 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %204 = tensor.extract %cst_10[%203] : tensor<4xi32>
    %205 = arith.index_cast %204 : i32 to index
    %206 = arith.select %198, %205, %c512 : index
    %207 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %208 = tensor.extract_slice %72[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %209 = tensor.extract_slice %82[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %210 = tensor.extract_slice %178[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %211, %212 = scf.for %j = %199 to %206 step %c128 iter_args(%acc_2 = %acc, %acc_3 = %202) -> (tensor<512x8xf32>, tensor<128x8xf32>) {
      %213 = tensor.extract_slice %acc_2[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %214 = tensor.empty() : tensor<128x128xf32>
      %215 = linalg.fill ins(%cst : f32) outs(%214 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#3/fill#0")
      %216 = tensor.extract_slice %arg1[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %217 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%207, %216 : tensor<128x8xf32>, tensor<128x8xf32>) outs(%215 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/dot_general#0")
      %218 = tensor.empty() : tensor<128x128xf32>
      %219 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%217, %cst_1 : tensor<128x128xf32>, f32) outs(%218 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/div#0")
      %220 = tensor.empty() : tensor<128xi32>
      %221 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%220 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#3/iota#0")
      %222 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%220 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#3/iota#0.1")
      %223 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%221, %cst_2 : tensor<128xi32>, i32) outs(%220 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#3/add#0")
      %224 = tensor.empty() : tensor<128x128xi1>
      %225 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%223, %222 : tensor<128xi32>, tensor<128xi32>) outs(%224 : tensor<128x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#3/ge#0")
      %226 = tensor.empty() : tensor<128x128xf32>
      %227 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%225, %cst_3, %219 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%226 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/select_n#0")
      %228 = tensor.empty() : tensor<128x128xf32>
      %229 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%227, %208 : tensor<128x128xf32>, tensor<128xf32>) outs(%228 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/sub#0")
      %230 = tensor.empty() : tensor<128x128xf32>
      %231 = linalg.exp ins(%229 : tensor<128x128xf32>) outs(%230 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#3/exp#0")
      %232 = tensor.empty() : tensor<128x128xf32>
      %233 = tensor.extract_slice %91[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %234 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%233, %209 : tensor<128xf32>, tensor<128xf32>) outs(%232 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/div#2")
      %235 = tensor.empty() : tensor<128x128xf32>
      %236 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%234, %210 : tensor<128x128xf32>, tensor<128xf32>) outs(%235 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/add#1")
      %237 = tensor.empty() : tensor<128x128xf32>
      %238 = linalg.mul ins(%236, %231 : tensor<128x128xf32>, tensor<128x128xf32>) outs(%237 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#3/mul#2")
      %239 = tensor.empty() : tensor<128x128xf32>
      %240 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%225, %cst, %238 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%239 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/select_n#1")
      %241 = tensor.empty() : tensor<128x128xf32>
      %242 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%240, %cst_1 : tensor<128x128xf32>, f32) outs(%241 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/div#3")
      %243 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%242, %207 : tensor<128x128xf32>, tensor<128x8xf32>) outs(%213 : tensor<128x8xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x8xf32> loc("dot_general#3/dot_general#3.73")
      %244 = linalg.matmul ins(%242, %216 : tensor<128x128xf32>, tensor<128x8xf32>) outs(%acc_3 : tensor<128x8xf32>) -> tensor<128x8xf32> loc("dot_general#3/dot_general#4")
      %245 = tensor.insert_slice %243 into %acc_2[%j, 0] [128, 8] [1, 1] : tensor<128x8xf32> into tensor<512x8xf32>
      scf.yield %245, %244 : tensor<512x8xf32>, tensor<128x8xf32>
    } loc("dot_general#3/for.1")
    %246 = tensor.insert_slice %212 into %acc_1[%i, 0] [128, 8] [1, 1] : tensor<128x8xf32> into tensor<512x8xf32>
    scf.yield %211, %246 : tensor<512x8xf32>, tensor<512x8xf32>
  } loc("dot_general#3/for")
  %247 = tensor.empty() : tensor<512x4xf32>
  %248 = linalg.generic {indexing_maps = [#ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%132 : tensor<512xf32>) outs(%247 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<512x4xf32> loc("copy#0")
  return %201, %200, %248 : tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>
}

