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
  %3 = tensor.empty() : tensor<512xf32>
  %4 = tensor.empty() : tensor<512xf32>
  %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<512xf32>) -> tensor<512xf32> loc("reduce_max#0/reduce_max#0")
  %6 = tensor.empty() : tensor<512x4xf32>
  %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("reduce_max#0/reduce_max#0.1")
  %cst_4 = arith.constant true
  %8 = tensor.empty() : tensor<i1>
  %9 = linalg.fill ins(%cst_4 : i1) outs(%8 : tensor<i1>) -> tensor<i1> loc("reduce_max#0/reduce_max#0.2")
  %10 = tensor.empty() : tensor<f32>
  %11 = linalg.fill ins(%cst_3 : f32) outs(%10 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.3")
  %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%11 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.4")
  %cst_5 = arith.constant 16777216.0 : f32
  %13 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%12, %cst_5 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.5")
  %14 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%9, %13 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.6")
  %cst_6 = arith.constant 0x7F800000 : f32
  %15 = linalg.fill ins(%cst_6 : f32) outs(%10 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.7")
  %16 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%15 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.8")
  %cst_7 = arith.constant -16777216.0 : f32
  %17 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%16, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.9")
  %18 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%14, %17 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.10")
  %19 = linalg.fill ins(%cst : f32) outs(%10 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.11")
  %20 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%19 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.12")
  %21 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%20 : tensor<f32>) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.13")
  %22 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%18, %21 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.14")
  %23 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%11 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.16")
  %24 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%23, %cst_5 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.17")
  %25 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%22, %24 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.18")
  %26 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%15 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.20")
  %27 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%26, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.21")
  %28 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%25, %27 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.22")
  %29 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%19 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.24")
  %30 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%29 : tensor<f32>) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.25")
  %31 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%28, %30 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.26")
  %32 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg2 : tensor<512x4xf32>) outs(%11 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.28")
  %33 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%32, %cst_5 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.29")
  %34 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%31, %33 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.30")
  %35 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg2 : tensor<512x4xf32>) outs(%15 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.32")
  %36 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%35, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.33")
  %37 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%34, %36 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.34")
  %38 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg2 : tensor<512x4xf32>) outs(%19 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.36")
  %39 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%38 : tensor<f32>) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.37")
  %40 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%37, %39 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.38")
  %41 = tensor.extract %40[] : tensor<i1>
  %c0 = arith.constant 0 : index
  %c512 = arith.constant 512 : index
  %c64 = arith.constant 64 : index
  %42 = arith.select %41, %c0, %c0 : index
  %c128 = arith.constant 128 : index
  %43, %44, %45 = scf.for %i = %c0 to %c512 step %c64 iter_args(%acc = %1, %acc_1 = %5, %acc_2 = %7) -> (tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>) {
    %46 = tensor.extract_slice %acc[%i] [64] [1] : tensor<512xf32> to tensor<64xf32>
    %47 = tensor.extract_slice %acc_1[%i] [64] [1] : tensor<512xf32> to tensor<64xf32>
    %48 = tensor.extract_slice %acc_2[%i, 0] [64, 4] [1, 1] : tensor<512x4xf32> to tensor<64x4xf32>
    %cst_8 = arith.constant dense<[128, 128, 256, 256, 384, 384, 512, 512]> : tensor<8xi32>
    %49 = affine.apply affine_map<(d0) -> (d0 floordiv 64)>(%i)
    %50 = tensor.extract %cst_8[%49] : tensor<8xi32>
    %51 = arith.index_cast %50 : i32 to index
    %52 = arith.select %41, %51, %c512 : index
    %53 = tensor.extract_slice %arg0[%i, 0] [64, 8] [1, 1] : tensor<512x8xf32> to tensor<64x8xf32>
    %54, %55, %56 = scf.for %j = %42 to %52 step %c128 iter_args(%acc_3 = %46, %acc_4 = %47, %acc_5 = %48) -> (tensor<64xf32>, tensor<64xf32>, tensor<64x4xf32>) {
      %57 = tensor.empty() : tensor<64x128xf32>
      %58 = linalg.fill ins(%cst : f32) outs(%57 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("reduce_max#0/fill#0")
      %59 = tensor.extract_slice %arg1[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %60 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%53, %59 : tensor<64x8xf32>, tensor<128x8xf32>) outs(%58 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<64x128xf32> loc("reduce_max#0/dot_general#0")
      %61 = tensor.empty() : tensor<64x128xf32>
      %62 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%60, %cst_1 : tensor<64x128xf32>, f32) outs(%61 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("reduce_max#0/div#0")
      %63 = tensor.empty() : tensor<64xi32>
      %64 = tensor.empty() : tensor<128xi32>
      %65 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%63 : tensor<64xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<64xi32> loc("reduce_max#0/iota#0")
      %66 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%64 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0.1")
      %67 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%65, %cst_2 : tensor<64xi32>, i32) outs(%63 : tensor<64xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<64xi32> loc("reduce_max#0/add#0")
      %68 = tensor.empty() : tensor<64x128xi1>
      %69 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%67, %66 : tensor<64xi32>, tensor<128xi32>) outs(%68 : tensor<64x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<64x128xi1> loc("reduce_max#0/ge#0")
      %70 = tensor.empty() : tensor<64x128xf32>
      %71 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%69, %cst_3, %62 : tensor<64x128xi1>, f32, tensor<64x128xf32>) outs(%70 : tensor<64x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("reduce_max#0/select_n#0")
      %72 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%71 : tensor<64x128xf32>) outs(%acc_3 : tensor<64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_max#0.39")
      %73 = tensor.empty() : tensor<64xi1>
      %74 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%72 : tensor<64xf32>) outs(%73 : tensor<64xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<64xi1> loc("reduce_max#0/reduce_max#0.40")
      %75 = tensor.empty() : tensor<64xf32>
      %76 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%74, %cst, %72 : tensor<64xi1>, f32, tensor<64xf32>) outs(%75 : tensor<64xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_max#0.41")
      %77 = tensor.empty() : tensor<64x128xf32>
      %78 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%71, %76 : tensor<64x128xf32>, tensor<64xf32>) outs(%77 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("reduce_max#0/sub#0")
      %79 = tensor.empty() : tensor<64x128xf32>
      %80 = linalg.exp ins(%78 : tensor<64x128xf32>) outs(%79 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("reduce_max#0/exp#0")
      %81 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_3, %76 : tensor<64xf32>, tensor<64xf32>) outs(%75 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.2")
      %82 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%81, %76 : tensor<64xf32>, tensor<64xf32>) outs(%75 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.3")
      %83 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%82 : tensor<64xf32>) outs(%75 : tensor<64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.4")
      %84 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%83, %acc_4 : tensor<64xf32>, tensor<64xf32>) outs(%75 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.5")
      %85 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%80 : tensor<64x128xf32>) outs(%84 : tensor<64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.6")
      %86 = tensor.extract_slice %arg2[%j, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
      %87 = tensor.empty() : tensor<64x4xf32>
      %88 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%83, %acc_5 : tensor<64xf32>, tensor<64x4xf32>) outs(%87 : tensor<64x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x4xf32> loc("reduce_max#0/dot_general#1.5")
      %89 = linalg.matmul ins(%80, %86 : tensor<64x128xf32>, tensor<128x4xf32>) outs(%88 : tensor<64x4xf32>) -> tensor<64x4xf32> loc("reduce_max#0/dot_general#1.6")
      scf.yield %72, %85, %89 : tensor<64xf32>, tensor<64xf32>, tensor<64x4xf32>
    } loc("reduce_max#0/for.1")
    %90 = tensor.insert_slice %54 into %acc[%i] [64] [1] : tensor<64xf32> into tensor<512xf32>
    %91 = tensor.insert_slice %55 into %acc_1[%i] [64] [1] : tensor<64xf32> into tensor<512xf32>
    %92 = tensor.insert_slice %56 into %acc_2[%i, 0] [64, 4] [1, 1] : tensor<64x4xf32> into tensor<512x4xf32>
    scf.yield %90, %91, %92 : tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>
  } loc("reduce_max#0/for")
  %93 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_3, %43 : f32, tensor<512xf32>) outs(%2 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %94 = tensor.empty() : tensor<512xi1>
  %95 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%43, %cst_6 : tensor<512xf32>, f32) outs(%94 : tensor<512xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf olt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<512xi1> loc("reduce_max#0/reduce_sum#0.7")
  %96 = tensor.empty() : tensor<512xf32>
  %97 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%95, %cst, %43 : tensor<512xi1>, f32, tensor<512xf32>) outs(%96 : tensor<512xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.8")
  %98 = tensor.empty() : tensor<512xf32>
  %99 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%97, %93 : tensor<512xf32>, tensor<512xf32>) outs(%98 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.9")
  %100 = tensor.empty() : tensor<512xf32>
  %101 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%99 : tensor<512xf32>) outs(%100 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.exp %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.10")
  %102 = tensor.empty() : tensor<512xf32>
  %103 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%101, %44 : tensor<512xf32>, tensor<512xf32>) outs(%102 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.11")
  %104 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%103 : tensor<512xf32>) outs(%3 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %cst_8 = arith.constant 1.0 : f32
    %t0 = arith.mulf %in, %in : f32
    %t1 = arith.divf %cst_8, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("integer_pow#0")
  %105 = tensor.empty() : tensor<512x4xf32>
  %106 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%101, %45 : tensor<512xf32>, tensor<512x4xf32>) outs(%105 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("reduce_max#0/dot_general#1.11")
  %107 = tensor.empty() : tensor<512x4xf32>
  %108 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%106, %103 : tensor<512x4xf32>, tensor<512xf32>) outs(%107 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("div#2")
  %cst_8 = arith.constant 2.0 : f32
  %109 = tensor.empty() : tensor<512x4xf32>
  %110 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_8, %108 : f32, tensor<512x4xf32>) outs(%109 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("mul#0")
  %cst_9 = arith.constant 1.0 : f32
  %cst_10 = arith.constant 2048.0 : f32
  %111 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_9, %cst_10 : f32, f32) outs(%10 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("div#3")
  %112 = tensor.empty() : tensor<512x4xf32>
  %113 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%111, %110 : tensor<f32>, tensor<512x4xf32>) outs(%112 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("mul#1")
  %114 = tensor.empty() : tensor<512x4xf32>
  %115 = linalg.fill ins(%cst : f32) outs(%114 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("fill#4")
  %116 = tensor.empty() : tensor<512xf32>
  %117 = linalg.fill ins(%cst : f32) outs(%116 : tensor<512xf32>) -> tensor<512xf32> loc("fill#6")
  %118 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%113, %106 : tensor<512x4xf32>, tensor<512x4xf32>) outs(%117 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("reduce_sum#1")
  %119 = tensor.empty() : tensor<512xf32>
  %120 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%118, %104 : tensor<512xf32>, tensor<512xf32>) outs(%119 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("mul#2")
  %121 = tensor.empty() : tensor<512xf32>
  %122 = linalg.negf ins(%120 : tensor<512xf32>) outs(%121 : tensor<512xf32>) -> tensor<512xf32> loc("neg#0")
  %123 = tensor.empty() : tensor<512x8xf32>
  %124 = linalg.fill ins(%cst : f32) outs(%123 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#7")
  %125 = tensor.empty() : tensor<512x8xf32>
  %126 = linalg.fill ins(%cst : f32) outs(%125 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#8")
  %127 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%93 : tensor<512xf32>) outs(%11 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.26")
  %128 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%127, %cst_5 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.27")
  %129 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%31, %128 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.28")
  %130 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%93 : tensor<512xf32>) outs(%15 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.30")
  %131 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%130, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.31")
  %132 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%129, %131 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.32")
  %133 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%93 : tensor<512xf32>) outs(%19 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.34")
  %134 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%133 : tensor<f32>) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.35")
  %135 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%132, %134 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.36")
  %136 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%103 : tensor<512xf32>) outs(%11 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.38")
  %137 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%136, %cst_5 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.39")
  %138 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%135, %137 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.40")
  %139 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%103 : tensor<512xf32>) outs(%15 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.42")
  %cst_11 = arith.constant 5.9604645e-08 : f32
  %140 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%139, %cst_11 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.43")
  %141 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%138, %140 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.44")
  %142 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%103 : tensor<512xf32>) outs(%19 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.46")
  %143 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%142 : tensor<f32>) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.47")
  %144 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%141, %143 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.48")
  %145 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%113 : tensor<512x4xf32>) outs(%11 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.50")
  %146 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%145, %cst_5 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.51")
  %147 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%144, %146 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.52")
  %148 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%113 : tensor<512x4xf32>) outs(%15 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.54")
  %149 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%148, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.55")
  %150 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%147, %149 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.56")
  %151 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%113 : tensor<512x4xf32>) outs(%19 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.58")
  %152 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%151 : tensor<f32>) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.59")
  %153 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%150, %152 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.60")
  %154 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%153, %33 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.64")
  %155 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%154, %36 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.68")
  %156 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%155, %39 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.72")
  %157 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%122 : tensor<512xf32>) outs(%11 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.74")
  %158 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%157, %cst_5 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.75")
  %159 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%156, %158 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.76")
  %160 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%122 : tensor<512xf32>) outs(%15 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.78")
  %161 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%160, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.79")
  %162 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%159, %161 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.80")
  %163 = linalg.generic {indexing_maps = [#i_i, #i_], iterator_types = ["reduction"]}
      ins(%122 : tensor<512xf32>) outs(%19 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("dot_general#2/dot_general#2.82")
  %164 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%163 : tensor<f32>) outs(%8 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.83")
  %165 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%162, %164 : tensor<i1>, tensor<i1>) outs(%8 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("dot_general#2/dot_general#2.84")
  %166 = tensor.extract %165[] : tensor<i1>
  %167 = arith.select %166, %c512, %c512 : index
  %168, %169, %170 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %115, %acc_1 = %124, %acc_2 = %126) -> (tensor<512x4xf32>, tensor<512x8xf32>, tensor<512x8xf32>) {
    %171 = tensor.extract_slice %acc[%i, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
    %172 = tensor.extract_slice %acc_1[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %cst_12 = arith.constant dense<[0, 128, 256, 384]> : tensor<4xi32>
    %173 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %174 = tensor.extract %cst_12[%173] : tensor<4xi32>
    %175 = arith.index_cast %174 : i32 to index
    %176 = arith.select %166, %175, %c0 : index
    %177 = tensor.extract_slice %arg1[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %178 = tensor.extract_slice %arg2[%i, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
    %179, %180, %181 = scf.for %j = %176 to %167 step %c64 iter_args(%acc_3 = %171, %acc_4 = %172, %acc_5 = %acc_2) -> (tensor<128x4xf32>, tensor<128x8xf32>, tensor<512x8xf32>) {
      %182 = tensor.extract_slice %acc_5[%j, 0] [64, 8] [1, 1] : tensor<512x8xf32> to tensor<64x8xf32>
      %183 = tensor.empty() : tensor<64x128xf32>
      %184 = linalg.fill ins(%cst : f32) outs(%183 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#2/fill#0")
      %185 = tensor.extract_slice %arg0[%j, 0] [64, 8] [1, 1] : tensor<512x8xf32> to tensor<64x8xf32>
      %186 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%185, %177 : tensor<64x8xf32>, tensor<128x8xf32>) outs(%184 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/dot_general#0")
      %187 = tensor.empty() : tensor<64x128xf32>
      %188 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%186, %cst_1 : tensor<64x128xf32>, f32) outs(%187 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/div#0")
      %189 = tensor.empty() : tensor<64xi32>
      %190 = tensor.empty() : tensor<128xi32>
      %191 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%189 : tensor<64xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<64xi32> loc("dot_general#2/iota#0")
      %192 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%190 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("dot_general#2/iota#0.1")
      %193 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%191, %cst_2 : tensor<64xi32>, i32) outs(%189 : tensor<64xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<64xi32> loc("dot_general#2/add#0")
      %194 = tensor.empty() : tensor<64x128xi1>
      %195 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%193, %192 : tensor<64xi32>, tensor<128xi32>) outs(%194 : tensor<64x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<64x128xi1> loc("dot_general#2/ge#0")
      %196 = tensor.empty() : tensor<64x128xf32>
      %197 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%195, %cst_3, %188 : tensor<64x128xi1>, f32, tensor<64x128xf32>) outs(%196 : tensor<64x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/select_n#0")
      %198 = tensor.empty() : tensor<64x128xf32>
      %199 = tensor.extract_slice %93[%j] [64] [1] : tensor<512xf32> to tensor<64xf32>
      %200 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%197, %199 : tensor<64x128xf32>, tensor<64xf32>) outs(%198 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/sub#0")
      %201 = tensor.empty() : tensor<64x128xf32>
      %202 = linalg.exp ins(%200 : tensor<64x128xf32>) outs(%201 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#2/exp#0")
      %203 = tensor.empty() : tensor<64x128xf32>
      %204 = tensor.extract_slice %103[%j] [64] [1] : tensor<512xf32> to tensor<64xf32>
      %205 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%202, %204 : tensor<64x128xf32>, tensor<64xf32>) outs(%203 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/div#1")
      %206 = tensor.extract_slice %113[%j, 0] [64, 4] [1, 1] : tensor<512x4xf32> to tensor<64x4xf32>
      %207 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%206, %205 : tensor<64x4xf32>, tensor<64x128xf32>) outs(%acc_3 : tensor<128x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x4xf32> loc("dot_general#2/dot_general#2.85")
      %208 = tensor.empty() : tensor<64x128xf32>
      %209 = linalg.fill ins(%cst : f32) outs(%208 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#2/fill#5")
      %210 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%206, %178 : tensor<64x4xf32>, tensor<128x4xf32>) outs(%209 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/dot_general#3")
      %211 = tensor.empty() : tensor<64x128xf32>
      %212 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%210, %204 : tensor<64x128xf32>, tensor<64xf32>) outs(%211 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/div#4")
      %213 = tensor.empty() : tensor<64x128xf32>
      %214 = tensor.extract_slice %122[%j] [64] [1] : tensor<512xf32> to tensor<64xf32>
      %215 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%212, %214 : tensor<64x128xf32>, tensor<64xf32>) outs(%213 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/add#1")
      %216 = tensor.empty() : tensor<64x128xf32>
      %217 = linalg.mul ins(%215, %202 : tensor<64x128xf32>, tensor<64x128xf32>) outs(%216 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#2/mul#3")
      %218 = tensor.empty() : tensor<64x128xf32>
      %219 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%195, %cst, %217 : tensor<64x128xi1>, f32, tensor<64x128xf32>) outs(%218 : tensor<64x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/select_n#1")
      %220 = tensor.empty() : tensor<64x128xf32>
      %221 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%219, %cst_1 : tensor<64x128xf32>, f32) outs(%220 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#2/div#5")
      %222 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%221, %185 : tensor<64x128xf32>, tensor<64x8xf32>) outs(%acc_4 : tensor<128x8xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x8xf32> loc("dot_general#2/dot_general#4")
      %223 = linalg.matmul ins(%221, %177 : tensor<64x128xf32>, tensor<128x8xf32>) outs(%182 : tensor<64x8xf32>) -> tensor<64x8xf32> loc("dot_general#2/dot_general#5")
      %224 = tensor.insert_slice %223 into %acc_5[%j, 0] [64, 8] [1, 1] : tensor<64x8xf32> into tensor<512x8xf32>
      scf.yield %207, %222, %224 : tensor<128x4xf32>, tensor<128x8xf32>, tensor<512x8xf32>
    } loc("dot_general#2/for.1")
    %225 = tensor.insert_slice %179 into %acc[%i, 0] [128, 4] [1, 1] : tensor<128x4xf32> into tensor<512x4xf32>
    %226 = tensor.insert_slice %180 into %acc_1[%i, 0] [128, 8] [1, 1] : tensor<128x8xf32> into tensor<512x8xf32>
    scf.yield %225, %226, %181 : tensor<512x4xf32>, tensor<512x8xf32>, tensor<512x8xf32>
  } loc("dot_general#2/for")
  return %170, %169, %168 : tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>
}

