#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
#ij_j = affine_map<(d0, d1) -> (d1)>
func.func @attention(%arg0: tensor<512x8xf32>, %arg1: tensor<512x8xf32>, %arg2: tensor<512x4xf32>) -> tensor<512x4xf32> {
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 3.0 : f32
  %cst_2 = arith.constant 0 : i32
  %cst_3 = arith.constant 0xFF800000 : f32
  %0 = tensor.empty() : tensor<512xf32>
  %1 = linalg.fill ins(%cst_3 : f32) outs(%0 : tensor<512xf32>) -> tensor<512xf32> loc("fill#1")
  %2 = tensor.empty() : tensor<512xf32>
  %3 = tensor.empty() : tensor<512xf32>
  %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<512xf32>) -> tensor<512xf32> loc("reduce_max#0/reduce_max#0")
  %5 = tensor.empty() : tensor<512x4xf32>
  %6 = linalg.fill ins(%cst : f32) outs(%5 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("reduce_max#0/reduce_max#0.1")
  %cst_4 = arith.constant true
  %7 = tensor.empty() : tensor<i1>
  %8 = linalg.fill ins(%cst_4 : i1) outs(%7 : tensor<i1>) -> tensor<i1> loc("reduce_max#0/reduce_max#0.2")
  %9 = tensor.empty() : tensor<f32>
  %10 = linalg.fill ins(%cst_3 : f32) outs(%9 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.3")
  %11 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%10 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.4")
  %cst_5 = arith.constant 16777216.0 : f32
  %12 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%11, %cst_5 : tensor<f32>, f32) outs(%7 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.5")
  %13 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%8, %12 : tensor<i1>, tensor<i1>) outs(%7 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.6")
  %cst_6 = arith.constant 0x7F800000 : f32
  %14 = linalg.fill ins(%cst_6 : f32) outs(%9 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.7")
  %15 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%14 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.8")
  %cst_7 = arith.constant -16777216.0 : f32
  %16 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%15, %cst_7 : tensor<f32>, f32) outs(%7 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.9")
  %17 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%13, %16 : tensor<i1>, tensor<i1>) outs(%7 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.10")
  %18 = linalg.fill ins(%cst : f32) outs(%9 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.11")
  %19 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%18 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.12")
  %20 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%19 : tensor<f32>) outs(%7 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.13")
  %21 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%17, %20 : tensor<i1>, tensor<i1>) outs(%7 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.14")
  %22 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%10 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.16")
  %23 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%22, %cst_5 : tensor<f32>, f32) outs(%7 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.17")
  %24 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%21, %23 : tensor<i1>, tensor<i1>) outs(%7 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.18")
  %25 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%14 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.20")
  %26 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%25, %cst_7 : tensor<f32>, f32) outs(%7 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.21")
  %27 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%24, %26 : tensor<i1>, tensor<i1>) outs(%7 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.22")
  %28 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg1 : tensor<512x8xf32>) outs(%18 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.24")
  %29 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%28 : tensor<f32>) outs(%7 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.25")
  %30 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%27, %29 : tensor<i1>, tensor<i1>) outs(%7 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.26")
  %31 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg2 : tensor<512x4xf32>) outs(%10 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.28")
  %32 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%31, %cst_5 : tensor<f32>, f32) outs(%7 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf ole, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.29")
  %33 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%30, %32 : tensor<i1>, tensor<i1>) outs(%7 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.30")
  %34 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg2 : tensor<512x4xf32>) outs(%14 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.32")
  %35 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%34, %cst_7 : tensor<f32>, f32) outs(%7 : tensor<i1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf oge, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.33")
  %36 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%33, %35 : tensor<i1>, tensor<i1>) outs(%7 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.34")
  %37 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg2 : tensor<512x4xf32>) outs(%18 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.36")
  %38 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%37 : tensor<f32>) outs(%7 : tensor<i1>) {
  ^bb0(%in: f32, %out: i1):
    %t0 = math.isfinite %in : f32
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.37")
  %39 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%36, %38 : tensor<i1>, tensor<i1>) outs(%7 : tensor<i1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %t0 = arith.andi %in, %in_1 : i1
    linalg.yield %t0 : i1
  } -> tensor<i1> loc("reduce_max#0/reduce_max#0.38")
  %40 = tensor.extract %39[] : tensor<i1>
  %c0 = arith.constant 0 : index
  %c512 = arith.constant 512 : index
  %c64 = arith.constant 64 : index
  %41 = arith.select %40, %c0, %c0 : index
  %c128 = arith.constant 128 : index
  %42, %43, %44 = scf.for %i = %c0 to %c512 step %c64 iter_args(%acc = %1, %acc_1 = %4, %acc_2 = %6) -> (tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>) {
    %45 = tensor.extract_slice %acc[%i] [64] [1] : tensor<512xf32> to tensor<64xf32>
    %46 = tensor.extract_slice %acc_1[%i] [64] [1] : tensor<512xf32> to tensor<64xf32>
    %47 = tensor.extract_slice %acc_2[%i, 0] [64, 4] [1, 1] : tensor<512x4xf32> to tensor<64x4xf32>
    %cst_8 = arith.constant dense<[128, 128, 256, 256, 384, 384, 512, 512]> : tensor<8xi32>
    %48 = affine.apply affine_map<(d0) -> (d0 floordiv 64)>(%i)
    %49 = tensor.extract %cst_8[%48] : tensor<8xi32>
    %50 = arith.index_cast %49 : i32 to index
    %51 = arith.select %40, %50, %c512 : index
    %52 = tensor.extract_slice %arg0[%i, 0] [64, 8] [1, 1] : tensor<512x8xf32> to tensor<64x8xf32>
    %53, %54, %55 = scf.for %j = %41 to %51 step %c128 iter_args(%acc_3 = %45, %acc_4 = %46, %acc_5 = %47) -> (tensor<64xf32>, tensor<64xf32>, tensor<64x4xf32>) {
      %56 = tensor.empty() : tensor<64x128xf32>
      %57 = linalg.fill ins(%cst : f32) outs(%56 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("reduce_max#0/fill#0")
      %58 = tensor.extract_slice %arg1[%j, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
      %59 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%52, %58 : tensor<64x8xf32>, tensor<128x8xf32>) outs(%57 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<64x128xf32> loc("reduce_max#0/dot_general#0")
      %60 = tensor.empty() : tensor<64x128xf32>
      %61 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%59, %cst_1 : tensor<64x128xf32>, f32) outs(%60 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("reduce_max#0/div#0")
      %62 = tensor.empty() : tensor<64xi32>
      %63 = tensor.empty() : tensor<128xi32>
      %64 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%62 : tensor<64xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<64xi32> loc("reduce_max#0/iota#0")
      %65 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%63 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0.1")
      %66 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%64, %cst_2 : tensor<64xi32>, i32) outs(%62 : tensor<64xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<64xi32> loc("reduce_max#0/add#0")
      %67 = tensor.empty() : tensor<64x128xi1>
      %68 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%66, %65 : tensor<64xi32>, tensor<128xi32>) outs(%67 : tensor<64x128xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<64x128xi1> loc("reduce_max#0/ge#0")
      %69 = tensor.empty() : tensor<64x128xf32>
      %70 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%68, %cst_3, %61 : tensor<64x128xi1>, f32, tensor<64x128xf32>) outs(%69 : tensor<64x128xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("reduce_max#0/select_n#0")
      %71 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%70 : tensor<64x128xf32>) outs(%acc_3 : tensor<64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_max#0.39")
      %72 = tensor.empty() : tensor<64xi1>
      %73 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%71 : tensor<64xf32>) outs(%72 : tensor<64xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<64xi1> loc("reduce_max#0/reduce_max#0.40")
      %74 = tensor.empty() : tensor<64xf32>
      %75 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%73, %cst, %71 : tensor<64xi1>, f32, tensor<64xf32>) outs(%74 : tensor<64xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_max#0.41")
      %76 = tensor.empty() : tensor<64x128xf32>
      %77 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%70, %75 : tensor<64x128xf32>, tensor<64xf32>) outs(%76 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("reduce_max#0/sub#0")
      %78 = tensor.empty() : tensor<64x128xf32>
      %79 = linalg.exp ins(%77 : tensor<64x128xf32>) outs(%78 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("reduce_max#0/exp#0")
      %80 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_3, %75 : tensor<64xf32>, tensor<64xf32>) outs(%74 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.2")
      %81 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%80, %75 : tensor<64xf32>, tensor<64xf32>) outs(%74 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.3")
      %82 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%81 : tensor<64xf32>) outs(%74 : tensor<64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.4")
      %83 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%82, %acc_4 : tensor<64xf32>, tensor<64xf32>) outs(%74 : tensor<64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.5")
      %84 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%79 : tensor<64x128xf32>) outs(%83 : tensor<64xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64xf32> loc("reduce_max#0/reduce_sum#0.6")
      %85 = tensor.extract_slice %arg2[%j, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
      %86 = tensor.empty() : tensor<64x4xf32>
      %87 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%82, %acc_5 : tensor<64xf32>, tensor<64x4xf32>) outs(%86 : tensor<64x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x4xf32> loc("reduce_max#0/dot_general#1.5")
      %88 = linalg.matmul ins(%79, %85 : tensor<64x128xf32>, tensor<128x4xf32>) outs(%87 : tensor<64x4xf32>) -> tensor<64x4xf32> loc("reduce_max#0/dot_general#1.6")
      scf.yield %71, %84, %88 : tensor<64xf32>, tensor<64xf32>, tensor<64x4xf32>
    } loc("reduce_max#0/for.1")
    %89 = tensor.insert_slice %53 into %acc[%i] [64] [1] : tensor<64xf32> into tensor<512xf32>
    %90 = tensor.insert_slice %54 into %acc_1[%i] [64] [1] : tensor<64xf32> into tensor<512xf32>
    %91 = tensor.insert_slice %55 into %acc_2[%i, 0] [64, 4] [1, 1] : tensor<64x4xf32> into tensor<512x4xf32>
    scf.yield %89, %90, %91 : tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>
  } loc("reduce_max#0/for")
  %92 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_3, %42 : f32, tensor<512xf32>) outs(%2 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %93 = tensor.empty() : tensor<512xi1>
  %94 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%42, %cst_6 : tensor<512xf32>, f32) outs(%93 : tensor<512xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf olt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<512xi1> loc("reduce_max#0/reduce_sum#0.7")
  %95 = tensor.empty() : tensor<512xf32>
  %96 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%94, %cst, %42 : tensor<512xi1>, f32, tensor<512xf32>) outs(%95 : tensor<512xf32>) {
  ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
    %t0 = arith.select %in, %in_2, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.8")
  %97 = tensor.empty() : tensor<512xf32>
  %98 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%96, %92 : tensor<512xf32>, tensor<512xf32>) outs(%97 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.9")
  %99 = tensor.empty() : tensor<512xf32>
  %100 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
      ins(%98 : tensor<512xf32>) outs(%99 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.exp %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.10")
  %101 = tensor.empty() : tensor<512xf32>
  %102 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%100, %43 : tensor<512xf32>, tensor<512xf32>) outs(%101 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0/reduce_sum#0.11")
  %103 = tensor.empty() : tensor<512x4xf32>
  %104 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%100, %44 : tensor<512xf32>, tensor<512x4xf32>) outs(%103 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("reduce_max#0/dot_general#1.11")
  %105 = tensor.empty() : tensor<512x4xf32>
  %106 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%104, %102 : tensor<512x4xf32>, tensor<512xf32>) outs(%105 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("div#1")
  return %106 : tensor<512x4xf32>
}

