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
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
func.func @lambda(%arg0: tensor<512x8xf32>, %arg1: tensor<512x8xf32>, %arg2: tensor<512x4xf32>) -> (tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>) {
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 3.0 : f32
  %cst_2 = arith.constant 0 : i32
  %cst_3 = arith.constant 0xFF800000 : f32
  %0 = tensor.empty() : tensor<512xf32>
  %1 = linalg.fill ins(%cst_3 : f32) outs(%0 : tensor<512xf32>) -> tensor<512xf32> loc("fill#1")
  %2 = tensor.empty() : tensor<512xf32>
  %cst_4 = arith.constant 0.001953125 : f32
  %cst_5 = arith.constant 512.0 : f32
  %3 = tensor.empty() : tensor<512xf32>
  %4 = tensor.empty() : tensor<512xf32>
  %5 = tensor.empty() : tensor<512xf32>
  %6 = linalg.fill ins(%cst : f32) outs(%5 : tensor<512xf32>) -> tensor<512xf32> loc("reduce_max#0/reduce_max#0")
  %7 = tensor.empty() : tensor<512x4xf32>
  %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("reduce_max#0/reduce_max#0.1")
  %cst_6 = arith.constant true
  %9 = tensor.empty() : tensor<i1>
  %10 = linalg.fill ins(%cst_6 : i1) outs(%9 : tensor<i1>) -> tensor<i1> loc("reduce_max#0/reduce_max#0.2")
  %11 = tensor.empty() : tensor<f32>
  %12 = linalg.fill ins(%cst_3 : f32) outs(%11 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.3")
  %13 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.4")
  %cst_7 = arith.constant 16777216.0 : f32
  %14 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%13, %cst_7 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.5")
  %15 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%10, %14 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.6")
  %cst_8 = arith.constant 0x7F800000 : f32
  %16 = linalg.fill ins(%cst_8 : f32) outs(%11 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.7")
  %17 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.8")
  %cst_9 = arith.constant -16777216.0 : f32
  %18 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%17, %cst_9 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.9")
  %19 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%15, %18 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.10")
  %20 = linalg.fill ins(%cst : f32) outs(%11 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.11")
  %21 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%20 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.12")
  %22 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%21 : tensor<f32>) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.13")
  %23 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%19, %22 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.14")
  %24 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.16")
  %25 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%24, %cst_7 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.17")
  %26 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%23, %25 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.18")
  %27 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.20")
  %28 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%27, %cst_9 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.21")
  %29 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%26, %28 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.22")
  %30 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%20 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.24")
  %31 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%30 : tensor<f32>) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.25")
  %32 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%29, %31 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.26")
  %33 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg2 : tensor<512x4xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.28")
  %34 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%33, %cst_7 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.29")
  %35 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%32, %34 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.30")
  %36 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg2 : tensor<512x4xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.32")
  %37 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%36, %cst_9 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.33")
  %38 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%35, %37 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.34")
  %39 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg2 : tensor<512x4xf32>) outs(%20 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.36")
  %40 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%39 : tensor<f32>) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.37")
  %41 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%38, %40 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.38")
  %42 = tensor.extract %41[] : tensor<i1>
  %c0 = arith.constant 0 : index
  %c512 = arith.constant 512 : index
  %c128 = arith.constant 128 : index
  %43 = arith.select %42, %c0, %c0 : index
  %c4 = arith.constant 4 : index
  %44 = affine.apply affine_map<(d0) -> (d0 * 128)>(%43)
  %45, %46, %47 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %1, %acc_1 = %6, %acc_2 = %8) -> (tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>) {
    %48 = tensor.extract_slice %acc[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %49 = tensor.extract_slice %acc_1[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %50 = tensor.extract_slice %acc_2[%i, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
    %cst_10 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
    %51 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %52 = tensor.extract %cst_10[%51] : tensor<4xi32>
    %53 = arith.index_cast %52 : i32 to index
    %54 = arith.select %42, %53, %c4 : index
    %55 = affine.min affine_map<(d0) -> (d0 * 128, 512)>(%54)
    %56 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %57, %58, %59 = scf.for %j = %44 to %55 step %c128 iter_args(%acc_3 = %48, %acc_4 = %49, %acc_5 = %50) -> (tensor<128xf32>, tensor<128xf32>, tensor<128x4xf32>) {
      %60 = tensor.empty() : tensor<128x128xf32>
      %61 = linalg.fill ins(%cst : f32) outs(%60 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/fill#0")
      %62 = tensor.extract_slice %arg1[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %63 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%56, %62 : tensor<128x8xf32>, tensor<128x8xf32>) outs(%61 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/dot_general#0")
      %64 = tensor.empty() : tensor<128x128xf32>
      %65 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%63, %cst_1 : tensor<128x128xf32>, f32) outs(%64 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/div#0")
      %66 = tensor.empty() : tensor<128xi32>
      %67 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%66 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0")
      %68 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%66 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0.1")
      %69 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%67, %cst_2 : tensor<128xi32>, i32) outs(%66 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/add#0")
      %70 = tensor.empty() : tensor<128x128xi1>
      %71 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%69, %68 : tensor<128xi32>, tensor<128xi32>) outs(%70 : tensor<128x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("reduce_max#0/ge#0")
      %72 = tensor.empty() : tensor<128x128xf32>
      %73 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%71, %cst_3, %65 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%72 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/select_n#0")
      %74 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%73 : tensor<128x128xf32>) outs(%acc_3 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.39")
      %75 = tensor.empty() : tensor<128xi1>
      %76 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%74 : tensor<128xf32>) outs(%75 : tensor<128xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/reduce_max#0.40")
      %77 = tensor.empty() : tensor<128xf32>
      %78 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%76, %cst, %74 : tensor<128xi1>, f32, tensor<128xf32>) outs(%77 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_max#0.41")
      %79 = tensor.empty() : tensor<128x128xf32>
      %80 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%74, %74 : tensor<128xf32>, tensor<128xf32>) outs(%75 : tensor<128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf une, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("reduce_max#0/jaxtile_guard"("jaxtile_guard"))
      %81 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%80, %74, %cst_8 : tensor<128xi1>, tensor<128xf32>, f32) outs(%77 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/jaxtile_guard.1"("jaxtile_guard"))
      %82 = tensor.empty() : tensor<128x128xf32>
      %83 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%73, %81 : tensor<128x128xf32>, tensor<128xf32>) outs(%82 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/jaxtile_guard.2"("jaxtile_guard"))
      %84 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%83, %78 : tensor<128x128xf32>, tensor<128xf32>) outs(%79 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/sub#0")
      %85 = tensor.empty() : tensor<128x128xf32>
      %86 = linalg.exp ins(%84 : tensor<128x128xf32>) outs(%85 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("reduce_max#0/exp#0")
      %87 = tensor.empty() : tensor<128x128xf32>
      %88 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%86, %cst_4 : tensor<128x128xf32>, f32) outs(%87 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("reduce_max#0/jaxtile_guard#0"("/jaxtile_guard"))
      %89 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_3, %78 : tensor<128xf32>, tensor<128xf32>) outs(%77 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.2")
      %90 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%89, %78 : tensor<128xf32>, tensor<128xf32>) outs(%77 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.3")
      %91 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%90 : tensor<128xf32>) outs(%77 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.4")
      %92 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%91, %acc_4 : tensor<128xf32>, tensor<128xf32>) outs(%77 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.5")
      %93 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%88 : tensor<128x128xf32>) outs(%92 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.6")
      %94 = tensor.extract_slice %arg2[%j, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
      %95 = tensor.empty() : tensor<128x4xf32>
      %96 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%91, %acc_5 : tensor<128xf32>, tensor<128x4xf32>) outs(%95 : tensor<128x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x4xf32> loc("reduce_max#0/dot_general#1.5")
      %97 = linalg.matmul ins(%88, %94 : tensor<128x128xf32>, tensor<128x4xf32>) outs(%96 : tensor<128x4xf32>) -> tensor<128x4xf32> loc("reduce_max#0/dot_general#1.6")
      scf.yield %74, %93, %97 : tensor<128xf32>, tensor<128xf32>, tensor<128x4xf32>
    } loc("reduce_max#0/for.1")
    %98 = tensor.insert_slice %57 into %acc[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    %99 = tensor.insert_slice %58 into %acc_1[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    %100 = tensor.insert_slice %59 into %acc_2[%i, 0] [128, 4] [1, 1] : tensor<128x4xf32> into tensor<512x4xf32>
    scf.yield %98, %99, %100 : tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>
  } loc("reduce_max#0/for")
  %101 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_3, %45 : f32, tensor<512xf32>) outs(%2 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %102 = tensor.empty() : tensor<512xi1>
  %103 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%45, %cst_8 : tensor<512xf32>, f32) outs(%102 : tensor<512xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf olt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<512xi1> loc("reduce_max#0/reduce_sum#0.7")
  %104 = tensor.empty() : tensor<512xf32>
  %105 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%103, %cst, %45 : tensor<512xi1>, f32, tensor<512xf32>) outs(%104 : tensor<512xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.8")
  %106 = tensor.empty() : tensor<512xf32>
  %107 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%105, %101 : tensor<512xf32>, tensor<512xf32>) outs(%106 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.9")
  %108 = tensor.empty() : tensor<512xf32>
  %109 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%107 : tensor<512xf32>) outs(%108 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.exp %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.10")
  %110 = tensor.empty() : tensor<512xf32>
  %111 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%109, %46 : tensor<512xf32>, tensor<512xf32>) outs(%110 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.11")
  %112 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%111, %cst_5 : tensor<512xf32>, f32) outs(%3 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
  %113 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%112 : tensor<512xf32>) outs(%4 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %cst_10 = arith.constant 1.0 : f32
    %t0 = arith.mulf %in, %in : f32
    %t1 = arith.divf %cst_10, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("integer_pow#0")
  %114 = tensor.empty() : tensor<512x4xf32>
  %115 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%109, %47 : tensor<512xf32>, tensor<512x4xf32>) outs(%114 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("reduce_max#0/dot_general#1.11")
  %116 = tensor.empty() : tensor<512x4xf32>
  %117 = tensor.empty() : tensor<512xf32>
  %118 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%112, %cst_4 : tensor<512xf32>, f32) outs(%117 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
  %119 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%115, %118 : tensor<512x4xf32>, tensor<512xf32>) outs(%116 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("div#2")
  %cst_10 = arith.constant 2.0 : f32
  %120 = tensor.empty() : tensor<512x4xf32>
  %121 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_10, %119 : f32, tensor<512x4xf32>) outs(%120 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("mul#0")
  %cst_11 = arith.constant 1.0 : f32
  %cst_12 = arith.constant 2048.0 : f32
  %122 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_11, %cst_12 : f32, f32) outs(%11 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("div#3")
  %123 = tensor.empty() : tensor<512x4xf32>
  %124 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%122, %121 : tensor<f32>, tensor<512x4xf32>) outs(%123 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("mul#1")
  %125 = tensor.empty() : tensor<512x4xf32>
  %126 = linalg.fill ins(%cst : f32) outs(%125 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("fill#4")
  %127 = tensor.empty() : tensor<512xf32>
  %128 = linalg.fill ins(%cst : f32) outs(%127 : tensor<512xf32>) -> tensor<512xf32> loc("fill#6")
  %129 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%124, %115 : tensor<512x4xf32>, tensor<512x4xf32>) outs(%128 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("reduce_sum#1")
  %130 = tensor.empty() : tensor<512xf32>
  %131 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%129, %cst_5 : tensor<512xf32>, f32) outs(%130 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#3"("/jaxtile_guard"))
  %132 = tensor.empty() : tensor<512xf32>
  %133 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%131, %113 : tensor<512xf32>, tensor<512xf32>) outs(%132 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("mul#2")
  %134 = tensor.empty() : tensor<512xf32>
  %135 = linalg.negf ins(%133 : tensor<512xf32>) outs(%134 : tensor<512xf32>) -> tensor<512xf32> loc("neg#0")
  %136 = tensor.empty() : tensor<512x8xf32>
  %137 = linalg.fill ins(%cst : f32) outs(%136 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#7")
  %138 = tensor.empty() : tensor<512x8xf32>
  %139 = linalg.fill ins(%cst : f32) outs(%138 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#8")
  %140 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%101 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.26")
  %141 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%140, %cst_7 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.27")
  %142 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%32, %141 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.28")
  %143 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%101 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.30")
  %144 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%143, %cst_9 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.31")
  %145 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%142, %144 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.32")
  %146 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%101 : tensor<512xf32>) outs(%20 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.34")
  %147 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%146 : tensor<f32>) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.35")
  %148 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%145, %147 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.36")
  %149 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%112 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.38")
  %150 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%149, %cst_7 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.39")
  %151 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%148, %150 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.40")
  %152 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%112 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.42")
  %cst_13 = arith.constant 5.9604645e-08 : f32
  %153 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%152, %cst_13 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.43")
  %154 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%151, %153 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.44")
  %155 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%112 : tensor<512xf32>) outs(%20 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.46")
  %156 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%155 : tensor<f32>) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.47")
  %157 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%154, %156 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.48")
  %158 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%124 : tensor<512x4xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.50")
  %159 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%158, %cst_7 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.51")
  %160 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%157, %159 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.52")
  %161 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%124 : tensor<512x4xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.54")
  %162 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%161, %cst_9 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.55")
  %163 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%160, %162 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.56")
  %164 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%124 : tensor<512x4xf32>) outs(%20 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.58")
  %165 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%164 : tensor<f32>) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.59")
  %166 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%163, %165 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.60")
  %167 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%166, %34 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.64")
  %168 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%167, %37 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.68")
  %169 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%168, %40 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.72")
  %170 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%135 : tensor<512xf32>) outs(%12 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.74")
  %171 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%170, %cst_7 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.75")
  %172 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%169, %171 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.76")
  %173 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%135 : tensor<512xf32>) outs(%16 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.78")
  %174 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%173, %cst_9 : tensor<f32>, f32) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.79")
  %175 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%172, %174 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.80")
  %176 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%135 : tensor<512xf32>) outs(%20 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.82")
  %177 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%176 : tensor<f32>) outs(%9 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.83")
  %178 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%175, %177 : tensor<i1>, tensor<i1>) outs(%9 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.84")
  %179 = tensor.extract %178[] : tensor<i1>
  %180 = arith.select %179, %c4, %c4 : index
  %181 = affine.min affine_map<(d0) -> (d0 * 128, 512)>(%180)
  %cst_14 = arith.constant 0.5 : f32
  %cst_15 = arith.constant 1.9073486e-06 : f32
  %182, %183, %184 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %126, %acc_1 = %137, %acc_2 = %139) -> (tensor<512x4xf32>, tensor<512x8xf32>, tensor<512x8xf32>) {
    %185 = tensor.extract_slice %acc[%i, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
    %186 = tensor.extract_slice %acc_1[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %cst_16 = arith.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
    %187 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %188 = tensor.extract %cst_16[%187] : tensor<4xi32>
    %189 = arith.index_cast %188 : i32 to index
    %190 = arith.select %179, %189, %c0 : index
    %191 = affine.apply affine_map<(d0) -> (d0 * 128)>(%190)
    %192 = tensor.extract_slice %arg1[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %193 = tensor.extract_slice %arg2[%i, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
    %194, %195, %196 = scf.for %j = %191 to %181 step %c128 iter_args(%acc_3 = %185, %acc_4 = %186, %acc_5 = %acc_2) -> (tensor<128x4xf32>, tensor<128x8xf32>, tensor<512x8xf32>) {
      %197 = tensor.extract_slice %acc_5[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %198 = tensor.empty() : tensor<128x128xf32>
      %199 = linalg.fill ins(%cst : f32) outs(%198 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#2/fill#0")
      %200 = tensor.extract_slice %arg0[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %201 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%200, %192 : tensor<128x8xf32>, tensor<128x8xf32>) outs(%199 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/dot_general#0")
      %202 = tensor.empty() : tensor<128x128xf32>
      %203 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%201, %cst_1 : tensor<128x128xf32>, f32) outs(%202 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/div#0")
      %204 = tensor.empty() : tensor<128xi32>
      %205 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%204 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#2/iota#0")
      %206 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%204 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#2/iota#0.1")
      %207 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%205, %cst_2 : tensor<128xi32>, i32) outs(%204 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("dot_general#2/add#0")
      %208 = tensor.empty() : tensor<128x128xi1>
      %209 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%207, %206 : tensor<128xi32>, tensor<128xi32>) outs(%208 : tensor<128x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#2/ge#0")
      %210 = tensor.empty() : tensor<128x128xf32>
      %211 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%209, %cst_3, %203 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%210 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/select_n#0")
      %212 = tensor.empty() : tensor<128x128xf32>
      %213 = tensor.extract_slice %101[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %214 = tensor.extract_slice %45[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %215 = tensor.extract_slice %112[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %216 = tensor.empty() : tensor<128xf32>
      %217 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%215, %cst_14 : tensor<128xf32>, f32) outs(%216 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#2/jaxtile_guard"("jaxtile_guard"))
      %218 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%cst_11, %217 : f32, tensor<128xf32>) outs(%216 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#2/jaxtile_guard.1"("jaxtile_guard"))
      %219 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%214 : tensor<128xf32>) outs(%216 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.absf %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#2/jaxtile_guard.2"("jaxtile_guard"))
      %220 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%219, %cst_15 : tensor<128xf32>, f32) outs(%216 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#2/jaxtile_guard.3"("jaxtile_guard"))
      %221 = tensor.empty() : tensor<128xi1>
      %222 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%215, %cst_11 : tensor<128xf32>, f32) outs(%221 : tensor<128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf oeq, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#2/jaxtile_guard.4"("jaxtile_guard"))
      %223 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%218, %cst : tensor<128xf32>, f32) outs(%216 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.maximumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#2/jaxtile_guard.5"("jaxtile_guard"))
      %224 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%220, %cst_10 : tensor<128xf32>, f32) outs(%216 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.maximumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#2/jaxtile_guard.6"("jaxtile_guard"))
      %225 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%222, %223, %224 : tensor<128xi1>, tensor<128xf32>, tensor<128xf32>) outs(%216 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#2/jaxtile_guard.7"("jaxtile_guard"))
      %226 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%213, %214 : tensor<128xf32>, tensor<128xf32>) outs(%221 : tensor<128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf oeq, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128xi1> loc("dot_general#2/jaxtile_guard.8"("jaxtile_guard"))
      %227 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%214, %225 : tensor<128xf32>, tensor<128xf32>) outs(%216 : tensor<128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#2/jaxtile_guard.9"("jaxtile_guard"))
      %228 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%226, %214, %227 : tensor<128xi1>, tensor<128xf32>, tensor<128xf32>) outs(%216 : tensor<128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("dot_general#2/jaxtile_guard.10"("jaxtile_guard"))
      %229 = tensor.empty() : tensor<128x128xi1>
      %230 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%211, %228 : tensor<128x128xf32>, tensor<128xf32>) outs(%229 : tensor<128x128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf ogt, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#2/jaxtile_guard.11"("jaxtile_guard"))
      %231 = tensor.empty() : tensor<128x128xf32>
      %232 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%230, %211, %214 : tensor<128x128xi1>, tensor<128x128xf32>, tensor<128xf32>) outs(%231 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/jaxtile_guard.12"("jaxtile_guard"))
      %233 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%232, %213 : tensor<128x128xf32>, tensor<128xf32>) outs(%212 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/sub#0")
      %234 = tensor.empty() : tensor<128x128xf32>
      %235 = linalg.exp ins(%233 : tensor<128x128xf32>) outs(%234 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#2/exp#0")
      %236 = tensor.empty() : tensor<128x128xf32>
      %237 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%235, %215 : tensor<128x128xf32>, tensor<128xf32>) outs(%236 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/div#1")
      %238 = tensor.extract_slice %124[%j, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
      %239 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%238, %237 : tensor<128x4xf32>, tensor<128x128xf32>) outs(%acc_3 : tensor<128x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x4xf32> loc("dot_general#2/dot_general#2.85")
      %240 = tensor.empty() : tensor<128x128xf32>
      %241 = linalg.fill ins(%cst : f32) outs(%240 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#2/fill#5")
      %242 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%238, %193 : tensor<128x4xf32>, tensor<128x4xf32>) outs(%241 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/dot_general#3")
      %243 = tensor.empty() : tensor<128x128xf32>
      %244 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%242, %215 : tensor<128x128xf32>, tensor<128xf32>) outs(%243 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/div#4")
      %245 = tensor.empty() : tensor<128x128xf32>
      %246 = tensor.extract_slice %135[%j] [128] [1] : tensor<512xf32> to tensor<128xf32>
      %247 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%244, %246 : tensor<128x128xf32>, tensor<128xf32>) outs(%245 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/add#1")
      %248 = tensor.empty() : tensor<128x128xi1>
      %249 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%235, %215 : tensor<128x128xf32>, tensor<128xf32>) outs(%248 : tensor<128x128xi1>) {
      ^bb0(%in: f32, %in_1: f32, %out: i1):
        %t0 = arith.cmpf oeq, %in, %in_1 : f32
        linalg.yield %t0 : i1
      } -> tensor<128x128xi1> loc("dot_general#2/jaxtile_guard#4"("/jaxtile_guard"))
      %250 = tensor.empty() : tensor<128x128xf32>
      %251 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%247, %cst : tensor<128x128xf32>, f32) outs(%250 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/jaxtile_guard#5"("/jaxtile_guard"))
      %252 = tensor.empty() : tensor<128x128xf32>
      %253 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%249, %247, %251 : tensor<128x128xi1>, tensor<128x128xf32>, tensor<128x128xf32>) outs(%252 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/jaxtile_guard#6"("/jaxtile_guard"))
      %254 = tensor.empty() : tensor<128x128xf32>
      %255 = linalg.mul ins(%253, %235 : tensor<128x128xf32>, tensor<128x128xf32>) outs(%254 : tensor<128x128xf32>) -> tensor<128x128xf32> loc("dot_general#2/mul#3")
      %256 = tensor.empty() : tensor<128x128xf32>
      %257 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%209, %cst, %255 : tensor<128x128xi1>, f32, tensor<128x128xf32>) outs(%256 : tensor<128x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/select_n#1")
      %258 = tensor.empty() : tensor<128x128xf32>
      %259 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%257, %cst_1 : tensor<128x128xf32>, f32) outs(%258 : tensor<128x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x128xf32> loc("dot_general#2/div#5")
      %260 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%259, %200 : tensor<128x128xf32>, tensor<128x8xf32>) outs(%acc_4 : tensor<128x8xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x8xf32> loc("dot_general#2/dot_general#4")
      %261 = linalg.matmul ins(%259, %192 : tensor<128x128xf32>, tensor<128x8xf32>) outs(%197 : tensor<128x8xf32>) -> tensor<128x8xf32> loc("dot_general#2/dot_general#5")
      %262 = tensor.insert_slice %261 into %acc_5[%j, 0] [128, 8] [1, 1] : tensor<128x8xf32> into tensor<512x8xf32>
      scf.yield %239, %260, %262 : tensor<128x4xf32>, tensor<128x8xf32>, tensor<512x8xf32>
    } loc("dot_general#2/for.1")
    %263 = tensor.insert_slice %194 into %acc[%i, 0] [128, 4] [1, 1] : tensor<128x4xf32> into tensor<512x4xf32>
    %264 = tensor.insert_slice %195 into %acc_1[%i, 0] [128, 8] [1, 1] : tensor<128x8xf32> into tensor<512x8xf32>
    scf.yield %263, %264, %196 : tensor<512x4xf32>, tensor<512x8xf32>, tensor<512x8xf32>
  } loc("dot_general#2/for")
  return %184, %183, %182 : tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>
}

