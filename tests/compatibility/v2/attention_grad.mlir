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
  %cst_4 = arith.constant 0.001953125 : f32
  %3 = tensor.empty() : tensor<512xf32>
  %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<512xf32>) -> tensor<512xf32> loc("reduce_max#0/reduce_max#0")
  %cst_5 = arith.constant true
  %5 = tensor.empty() : tensor<i1>
  %6 = linalg.fill ins(%cst_5 : i1) outs(%5 : tensor<i1>) -> tensor<i1> loc("reduce_max#0/reduce_max#0.1")
  %7 = tensor.empty() : tensor<f32>
  %8 = linalg.fill ins(%cst_3 : f32) outs(%7 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.2")
  %9 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.3")
  %cst_6 = arith.constant 16777216.0 : f32
  %10 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%9, %cst_6 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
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
  %cst_7 = arith.constant 0x7F800000 : f32
  %12 = linalg.fill ins(%cst_7 : f32) outs(%7 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.6")
  %13 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.7")
  %cst_8 = arith.constant -16777216.0 : f32
  %14 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%13, %cst_8 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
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
      ins(%20, %cst_6 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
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
      ins(%23, %cst_8 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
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
  %c4 = arith.constant 4 : index
  %31 = affine.apply affine_map<(d0) -> (d0 * 128)>(%30)
  %32, %33 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %1, %acc_1 = %4) -> (tensor<512xf32>, tensor<512xf32>) {
    %34 = tensor.extract_slice %acc[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %35 = tensor.extract_slice %acc_1[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %cst_9 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
    %36 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %37 = tensor.extract %cst_9[%36] : tensor<4xi32>
    %38 = arith.index_cast %37 : i32 to index
    %39 = arith.select %29, %38, %c4 : index
    %40 = affine.min affine_map<(d0) -> (d0 * 128, 512)>(%39)
    %41 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %42, %43 = scf.for %j = %31 to %40 step %c128 iter_args(%acc_2 = %34, %acc_3 = %35) -> (tensor<128xf32>, tensor<128xf32>) {
      %44 = tensor.empty() : tensor<128x128xf32>
      %45 = linalg.fill ins(%cst : f32) outs(%44 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/fill#0")
      %46 = tensor.extract_slice %arg1[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %47 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%41, %46 : tensor<128x8xf32>, tensor<128x8xf32>) outs(%45 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/dot_general#0")
      %48 = tensor.empty() : tensor<128x128xf32>
      %49 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%47, %cst_1 : tensor<128x128xf32>, f32) outs(%48 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/div#0")
      %50 = tensor.empty() : tensor<128xi32>
      %51 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%50 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0")
      %52 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%50 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0.1")
      %53 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%51, %cst_2 : tensor<128xi32>, i32) outs(%50 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/add#0")
      %54 = tensor.empty() : tensor<128x128xi1>
      %55 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%53, %52 : tensor<128xi32>, tensor<128xi32>) outs(%54 : tensor<128x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("reduce_max#0/ge#0")
      %56 = tensor.empty() : tensor<128x128xf32>
      %57 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%55, %cst_3, %49 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%56 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/select_n#0")
      %58 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%57 : tensor<128x128xf32>) outs(%acc_2 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.26")
      %59 = tensor.empty() : tensor<128xi1>
      %60 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%58 : tensor<128xf32>) outs(%59 : tensor<128xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/reduce_max#0.27")
      %61 = tensor.empty() : tensor<128xf32>
      %62 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%60, %cst, %58 : tensor<128xi1>, f32, tensor<128xf32>) outs(%61 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.28")
      %63 = tensor.empty() : tensor<128x128xf32>
      %64 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%58, %58 : tensor<128xf32>, tensor<128xf32>) outs(%59 : tensor<128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf une, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/jaxtile_guard"("jaxtile_guard"))
      %65 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%64, %58, %cst_7 : tensor<128xi1>, tensor<128xf32>, f32) outs(%61 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/jaxtile_guard.1"("jaxtile_guard"))
      %66 = tensor.empty() : tensor<128x128xf32>
      %67 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%57, %65 : tensor<128x128xf32>, tensor<128xf32>) outs(%66 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/jaxtile_guard.2"("jaxtile_guard"))
      %68 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%67, %62 : tensor<128x128xf32>, tensor<128xf32>) outs(%63 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/sub#0")
      %69 = tensor.empty() : tensor<128x128xf32>
      %70 = linalg.exp ins(%68 : tensor<128x128xf32>) outs(%69 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/exp#0")
      %71 = tensor.empty() : tensor<128x128xf32>
      %72 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%70, %cst_4 : tensor<128x128xf32>, f32) outs(%71 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/jaxtile_guard#0"("/jaxtile_guard"))
      %73 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_2, %62 : tensor<128xf32>, tensor<128xf32>) outs(%61 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.2")
      %74 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%73, %62 : tensor<128xf32>, tensor<128xf32>) outs(%61 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.3")
      %75 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%74 : tensor<128xf32>) outs(%61 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.4")
      %76 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%75, %acc_3 : tensor<128xf32>, tensor<128xf32>) outs(%61 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.5")
      %77 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%72 : tensor<128x128xf32>) outs(%76 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.6")
      scf.yield %58, %77 : tensor<128xf32>, tensor<128xf32>
    } loc("reduce_max#0/for.1")
    %78 = tensor.insert_slice %42 into %acc[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    %79 = tensor.insert_slice %43 into %acc_1[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    scf.yield %78, %79 : tensor<512xf32>, tensor<512xf32>
  } loc("reduce_max#0/for")
  %80 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_3, %32 : f32, tensor<512xf32>) outs(%2 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %81 = tensor.empty() : tensor<512xi1>
  %82 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%32, %cst_7 : tensor<512xf32>, f32) outs(%81 : tensor<512xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf olt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<512xi1> loc("reduce_max#0/reduce_sum#0.7")
  %83 = tensor.empty() : tensor<512xf32>
  %84 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%82, %cst, %32 : tensor<512xi1>, f32, tensor<512xf32>) outs(%83 : tensor<512xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.8")
  %85 = tensor.empty() : tensor<512xf32>
  %86 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%84, %80 : tensor<512xf32>, tensor<512xf32>) outs(%85 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.9")
  %87 = tensor.empty() : tensor<512xf32>
  %88 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%86 : tensor<512xf32>) outs(%87 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.exp %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.10")
  %89 = tensor.empty() : tensor<512xf32>
  %90 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%88, %33 : tensor<512xf32>, tensor<512xf32>) outs(%89 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.11")
  %cst_9 = arith.constant 512.0 : f32
  %91 = tensor.empty() : tensor<512xf32>
  %92 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%90, %cst_9 : tensor<512xf32>, f32) outs(%91 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
  %93 = tensor.empty() : tensor<512xf32>
  %94 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%92 : tensor<512xf32>) outs(%93 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %cst_10 = arith.constant 1.0 : f32
    %t0 = arith.mulf %in, %in : f32
    %t1 = arith.divf %cst_10, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("integer_pow#0")
  %cst_10 = arith.constant 1.0 : f32
  %95 = tensor.empty() : tensor<512xf32>
  %96 = linalg.fill ins(%cst : f32) outs(%95 : tensor<512xf32>) -> tensor<512xf32> loc("fill#4")
  %97 = tensor.empty() : tensor<4xf32>
  %98 = linalg.fill ins(%cst_10 : f32) outs(%97 : tensor<4xf32>) -> tensor<4xf32> loc("fill#5")
  %99 = tensor.empty() : tensor<512xf32>
  %100 = linalg.fill ins(%cst : f32) outs(%99 : tensor<512xf32>) -> tensor<512xf32> loc("fill#6")
  %101 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%98, %arg2 : tensor<4xf32>, tensor<512x4xf32>) outs(%100 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("dot_general#2")
  %102 = tensor.empty() : tensor<512xf32>
  %103 = linalg.fill ins(%cst : f32) outs(%102 : tensor<512xf32>) -> tensor<512xf32> loc("fill#7")
  %104 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%80 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.26")
  %105 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%104, %cst_6 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.27")
  %106 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%28, %105 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.28")
  %107 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%80 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.30")
  %108 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%107, %cst_8 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.31")
  %109 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%106, %108 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.32")
  %110 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%80 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.34")
  %111 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%110 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.35")
  %112 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%109, %111 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.36")
  %113 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%92 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.38")
  %114 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%113, %cst_6 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.39")
  %115 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%112, %114 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.40")
  %116 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%92 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.42")
  %cst_11 = arith.constant 5.9604645e-08 : f32
  %117 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%116, %cst_11 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.43")
  %118 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%115, %117 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.44")
  %119 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%92 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.46")
  %120 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%119 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.47")
  %121 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%118, %120 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.48")
  %122 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%101 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.50")
  %123 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%122, %cst_6 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.51")
  %124 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%121, %123 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.52")
  %125 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%101 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.54")
  %126 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%125, %cst_8 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.55")
  %127 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%124, %126 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.56")
  %128 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%101 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.58")
  %129 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%128 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.59")
  %130 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%127, %129 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.60")
  %131 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%94 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.62")
  %132 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%131, %cst_6 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.63")
  %133 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%130, %132 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.64")
  %134 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%94 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.66")
  %135 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%134, %cst_8 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.67")
  %136 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%133, %135 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.68")
  %137 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%94 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#1/dot_general#1.70")
  %138 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%137 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.71")
  %139 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%136, %138 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#1/dot_general#1.72")
  %140 = tensor.extract %139[] : tensor<i1>
  %141 = arith.select %140, %c0, %c0 : index
  %142 = affine.apply affine_map<(d0) -> (d0 * 128)>(%141)
  %cst_12 = arith.constant 0.5 : f32
  %cst_13 = arith.constant 1.9073486e-06 : f32
  %cst_14 = arith.constant 2.0 : f32
  %143, %144 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %96, %acc_1 = %103) -> (tensor<512xf32>, tensor<512xf32>) {
    %145 = tensor.extract_slice %acc_1[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %cst_15 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
    %146 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %147 = tensor.extract %cst_15[%146] : tensor<4xi32>
    %148 = arith.index_cast %147 : i32 to index
    %149 = arith.select %140, %148, %c4 : index
    %150 = affine.min affine_map<(d0) -> (d0 * 128, 512)>(%149)
    %151 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %152 = tensor.extract_slice %80[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %153 = tensor.extract_slice %32[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %154 = tensor.extract_slice %92[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %155 = tensor.empty() : tensor<128xf32>
    %156 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%154, %cst_12 : tensor<128xf32>, f32) outs(%155 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard"("jaxtile_guard"))
    %157 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_10, %156 : f32, tensor<128xf32>) outs(%155 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.1"("jaxtile_guard"))
    %158 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%153 : tensor<128xf32>) outs(%155 : tensor<128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.absf %in : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.2"("jaxtile_guard"))
    %159 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%158, %cst_13 : tensor<128xf32>, f32) outs(%155 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.3"("jaxtile_guard"))
    %160 = tensor.empty() : tensor<128xi1>
    %161 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%154, %cst_10 : tensor<128xf32>, f32) outs(%160 : tensor<128xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf oeq, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<128xi1> loc("dot_general#1/jaxtile_guard.4"("jaxtile_guard"))
    %162 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%157, %cst : tensor<128xf32>, f32) outs(%155 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.5"("jaxtile_guard"))
    %163 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%159, %cst_14 : tensor<128xf32>, f32) outs(%155 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.6"("jaxtile_guard"))
    %164 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%161, %162, %163 : tensor<128xi1>, tensor<128xf32>, tensor<128xf32>) outs(%155 : tensor<128xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.7"("jaxtile_guard"))
    %165 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%152, %153 : tensor<128xf32>, tensor<128xf32>) outs(%160 : tensor<128xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf oeq, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<128xi1> loc("dot_general#1/jaxtile_guard.8"("jaxtile_guard"))
    %166 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%153, %164 : tensor<128xf32>, tensor<128xf32>) outs(%155 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.9"("jaxtile_guard"))
    %167 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%165, %153, %166 : tensor<128xi1>, tensor<128xf32>, tensor<128xf32>) outs(%155 : tensor<128xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#1/jaxtile_guard.10"("jaxtile_guard"))
    %168 = tensor.extract_slice %94[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %169, %170 = scf.for %j = %142 to %150 step %c128 iter_args(%acc_2 = %acc, %acc_3 = %145) -> (tensor<512xf32>, tensor<128xf32>) {
      %171 = tensor.extract_slice %acc_2[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %172 = tensor.empty() : tensor<128x128xf32>
      %173 = linalg.fill ins(%cst : f32) outs(%172 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/fill#0")
      %174 = tensor.extract_slice %arg1[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %175 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%151, %174 : tensor<128x8xf32>, tensor<128x8xf32>) outs(%173 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/dot_general#0")
      %176 = tensor.empty() : tensor<128x128xf32>
      %177 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%175, %cst_1 : tensor<128x128xf32>, f32) outs(%176 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/div#0")
      %178 = tensor.empty() : tensor<128xi32>
      %179 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%178 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#1/iota#0")
      %180 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%178 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#1/iota#0.1")
      %181 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%179, %cst_2 : tensor<128xi32>, i32) outs(%178 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#1/add#0")
      %182 = tensor.empty() : tensor<128x128xi1>
      %183 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%181, %180 : tensor<128xi32>, tensor<128xi32>) outs(%182 : tensor<128x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#1/ge#0")
      %184 = tensor.empty() : tensor<128x128xf32>
      %185 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%183, %cst_3, %177 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%184 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/select_n#0")
      %186 = tensor.empty() : tensor<128x128xf32>
      %187 = tensor.empty() : tensor<128x128xi1>
      %188 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%185, %167 : tensor<128x128xf32>, tensor<128xf32>) outs(%187 : tensor<128x128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf ogt, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#1/jaxtile_guard.11"("jaxtile_guard"))
      %189 = tensor.empty() : tensor<128x128xf32>
      %190 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%188, %185, %153 : tensor<128x128xi1>, tensor<128x128xf32>, tensor<128xf32>) outs(%189 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/jaxtile_guard.12"("jaxtile_guard"))
      %191 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%190, %152 : tensor<128x128xf32>, tensor<128xf32>) outs(%186 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/sub#0")
      %192 = tensor.empty() : tensor<128x128xf32>
      %193 = linalg.exp ins(%191 : tensor<128x128xf32>) outs(%192 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/exp#0")
      %194 = tensor.empty() : tensor<128x128xf32>
      %195 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%193, %cst_4 : tensor<128x128xf32>, f32) outs(%194 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/jaxtile_guard#0"("/jaxtile_guard"))
      %196 = tensor.empty() : tensor<128x128xf32>
      %197 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%193, %154 : tensor<128x128xf32>, tensor<128xf32>) outs(%196 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/div#1")
      %198 = linalg.fill ins(%cst_10 : f32) outs(%155 : tensor<128xf32>) -> tensor<128xf32> loc("dot_general#1/fill#3")
      %199 = linalg.vecmat ins(%198, %197 : tensor<128xf32>, tensor<128x128xf32>) outs(%171 : tensor<128xf32>) -> tensor<128xf32> loc("dot_general#1/dot_general#1.73")
      %200 = tensor.empty() : tensor<128x128xf32>
      %201 = tensor.extract_slice %101[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %202 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%201, %168 : tensor<128xf32>, tensor<128xf32>) outs(%200 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#1/mul#0")
      %203 = tensor.empty() : tensor<128x128xf32>
      %204 = linalg.mul ins(%202, %195 : tensor<128x128xf32>, tensor<128x128xf32>) outs(%203 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#1/mul#1")
      %205 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%204 : tensor<128x128xf32>) outs(%acc_3 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#1/reduce_sum#1")
      %206 = tensor.insert_slice %199 into %acc_2[%j] [128] [1] : tensor<128xf32> into tensor<512xf32>
      scf.yield %206, %205 : tensor<512xf32>, tensor<128xf32>
    } loc("dot_general#1/for.1")
    %207 = tensor.insert_slice %170 into %acc_1[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    scf.yield %169, %207 : tensor<512xf32>, tensor<512xf32>
  } loc("dot_general#1/for")
  %208 = tensor.empty() : tensor<512xf32>
  %209 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%144, %cst_9 : tensor<512xf32>, f32) outs(%208 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
  %210 = tensor.empty() : tensor<512xf32>
  %211 = linalg.negf ins(%209 : tensor<512xf32>) outs(%210 : tensor<512xf32>) -> tensor<512xf32> loc("neg#0")
  %212 = tensor.empty() : tensor<512x8xf32>
  %213 = linalg.fill ins(%cst : f32) outs(%212 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#8")
  %214 = tensor.empty() : tensor<512x8xf32>
  %215 = linalg.fill ins(%cst : f32) outs(%214 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#9")
  %216 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%112, %123 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.40")
  %217 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%216, %126 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.44")
  %218 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%217, %129 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.48")
  %219 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%218, %114 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.52")
  %220 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%219, %117 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.56")
  %221 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%220, %120 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.60")
  %222 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%211 : tensor<512xf32>) outs(%8 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#3/dot_general#3.62")
  %223 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%222, %cst_6 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.63")
  %224 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%221, %223 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.64")
  %225 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%211 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#3/dot_general#3.66")
  %226 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%225, %cst_8 : tensor<f32>, f32) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.67")
  %227 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%224, %226 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.68")
  %228 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%211 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#3/dot_general#3.70")
  %229 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%228 : tensor<f32>) outs(%5 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.71")
  %230 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%227, %229 : tensor<i1>, tensor<i1>) outs(%5 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#3/dot_general#3.72")
  %231 = tensor.extract %230[] : tensor<i1>
  %232 = arith.select %231, %c0, %c0 : index
  %233 = affine.apply affine_map<(d0) -> (d0 * 128)>(%232)
  %234, %235 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %213, %acc_1 = %215) -> (tensor<512x8xf32>, tensor<512x8xf32>) {
    %236 = tensor.extract_slice %acc_1[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %cst_15 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
    %237 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %238 = tensor.extract %cst_15[%237] : tensor<4xi32>
    %239 = arith.index_cast %238 : i32 to index
    %240 = arith.select %231, %239, %c4 : index
    %241 = affine.min affine_map<(d0) -> (d0 * 128, 512)>(%240)
    %242 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %243 = tensor.extract_slice %80[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %244 = tensor.extract_slice %32[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %245 = tensor.extract_slice %92[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %246 = tensor.empty() : tensor<128xf32>
    %247 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%245, %cst_12 : tensor<128xf32>, f32) outs(%246 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#3/jaxtile_guard"("jaxtile_guard"))
    %248 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_10, %247 : f32, tensor<128xf32>) outs(%246 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#3/jaxtile_guard.1"("jaxtile_guard"))
    %249 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%244 : tensor<128xf32>) outs(%246 : tensor<128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.absf %in : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#3/jaxtile_guard.2"("jaxtile_guard"))
    %250 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%249, %cst_13 : tensor<128xf32>, f32) outs(%246 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#3/jaxtile_guard.3"("jaxtile_guard"))
    %251 = tensor.empty() : tensor<128xi1>
    %252 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%245, %cst_10 : tensor<128xf32>, f32) outs(%251 : tensor<128xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf oeq, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<128xi1> loc("dot_general#3/jaxtile_guard.4"("jaxtile_guard"))
    %253 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%248, %cst : tensor<128xf32>, f32) outs(%246 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#3/jaxtile_guard.5"("jaxtile_guard"))
    %254 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%250, %cst_14 : tensor<128xf32>, f32) outs(%246 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#3/jaxtile_guard.6"("jaxtile_guard"))
    %255 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%252, %253, %254 : tensor<128xi1>, tensor<128xf32>, tensor<128xf32>) outs(%246 : tensor<128xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#3/jaxtile_guard.7"("jaxtile_guard"))
    %256 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%243, %244 : tensor<128xf32>, tensor<128xf32>) outs(%251 : tensor<128xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf oeq, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<128xi1> loc("dot_general#3/jaxtile_guard.8"("jaxtile_guard"))
    %257 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%244, %255 : tensor<128xf32>, tensor<128xf32>) outs(%246 : tensor<128xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#3/jaxtile_guard.9"("jaxtile_guard"))
    %258 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%256, %244, %257 : tensor<128xi1>, tensor<128xf32>, tensor<128xf32>) outs(%246 : tensor<128xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<128xf32> loc("dot_general#3/jaxtile_guard.10"("jaxtile_guard"))
    %259 = tensor.extract_slice %211[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %260, %261 = scf.for %j = %233 to %241 step %c128 iter_args(%acc_2 = %acc, %acc_3 = %236) -> (tensor<512x8xf32>, tensor<128x8xf32>) {
      %262 = tensor.extract_slice %acc_2[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %263 = tensor.empty() : tensor<128x128xf32>
      %264 = linalg.fill ins(%cst : f32) outs(%263 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#3/fill#0")
      %265 = tensor.extract_slice %arg1[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %266 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%242, %265 : tensor<128x8xf32>, tensor<128x8xf32>) outs(%264 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/dot_general#0")
      %267 = tensor.empty() : tensor<128x128xf32>
      %268 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%266, %cst_1 : tensor<128x128xf32>, f32) outs(%267 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/div#0")
      %269 = tensor.empty() : tensor<128xi32>
      %270 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%269 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#3/iota#0")
      %271 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%269 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#3/iota#0.1")
      %272 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%270, %cst_2 : tensor<128xi32>, i32) outs(%269 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#3/add#0")
      %273 = tensor.empty() : tensor<128x128xi1>
      %274 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%272, %271 : tensor<128xi32>, tensor<128xi32>) outs(%273 : tensor<128x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#3/ge#0")
      %275 = tensor.empty() : tensor<128x128xf32>
      %276 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%274, %cst_3, %268 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%275 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/select_n#0")
      %277 = tensor.empty() : tensor<128x128xf32>
      %278 = tensor.empty() : tensor<128x128xi1>
      %279 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%276, %258 : tensor<128x128xf32>, tensor<128xf32>) outs(%278 : tensor<128x128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf ogt, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#3/jaxtile_guard.11"("jaxtile_guard"))
      %280 = tensor.empty() : tensor<128x128xf32>
      %281 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%279, %276, %244 : tensor<128x128xi1>, tensor<128x128xf32>, tensor<128xf32>) outs(%280 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/jaxtile_guard.12"("jaxtile_guard"))
      %282 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%281, %243 : tensor<128x128xf32>, tensor<128xf32>) outs(%277 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/sub#0")
      %283 = tensor.empty() : tensor<128x128xf32>
      %284 = linalg.exp ins(%282 : tensor<128x128xf32>) outs(%283 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#3/exp#0")
      %285 = tensor.empty() : tensor<128x128xf32>
      %286 = tensor.extract_slice %101[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %287 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%286, %245 : tensor<128xf32>, tensor<128xf32>) outs(%285 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/div#2")
      %288 = tensor.empty() : tensor<128x128xf32>
      %289 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%287, %259 : tensor<128x128xf32>, tensor<128xf32>) outs(%288 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/add#1")
      %290 = tensor.empty() : tensor<128x128xf32>
      %291 = linalg.mul ins(%289, %284 : tensor<128x128xf32>, tensor<128x128xf32>) outs(%290 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#3/mul#2")
      %292 = tensor.empty() : tensor<128x128xf32>
      %293 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%274, %cst, %291 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%292 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/select_n#1")
      %294 = tensor.empty() : tensor<128x128xf32>
      %295 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%293, %cst_1 : tensor<128x128xf32>, f32) outs(%294 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#3/div#3")
      %296 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%295, %242 : tensor<128x128xf32>, tensor<128x8xf32>) outs(%262 : tensor<128x8xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x8xf32> loc("dot_general#3/dot_general#3.73")
      %297 = linalg.matmul ins(%295, %265 : tensor<128x128xf32>, tensor<128x8xf32>) outs(%acc_3 : tensor<128x8xf32>) -> tensor<128x8xf32> loc("dot_general#3/dot_general#4")
      %298 = tensor.insert_slice %296 into %acc_2[%j, 0] [128, 8] [1, 1] : tensor<128x8xf32> into tensor<512x8xf32>
      scf.yield %298, %297 : tensor<512x8xf32>, tensor<128x8xf32>
    } loc("dot_general#3/for.1")
    %299 = tensor.insert_slice %261 into %acc_1[%i, 0] [128, 8] [1, 1] : tensor<128x8xf32> into tensor<512x8xf32>
    scf.yield %260, %299 : tensor<512x8xf32>, tensor<512x8xf32>
  } loc("dot_general#3/for")
  %300 = tensor.empty() : tensor<512x4xf32>
  %301 = linalg.generic {indexing_maps = [#ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%143 : tensor<512xf32>) outs(%300 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<512x4xf32> loc("copy#0")
  return %235, %234, %301 : tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>
}

