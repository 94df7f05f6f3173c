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
  %cst_4 = arith.constant 0.001953125 : f32
  %cst_5 = arith.constant 512.0 : f32
  %3 = tensor.empty() : tensor<512xf32>
  %4 = tensor.empty() : tensor<512xf32>
  %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<512xf32>) -> tensor<512xf32> loc("reduce_max#0/reduce_max#0")
  %6 = tensor.empty() : tensor<512x4xf32>
  %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("reduce_max#0/reduce_max#0.1")
  %cst_6 = arith.constant true
  %8 = tensor.empty() : tensor<i1>
  %9 = linalg.fill ins(%cst_6 : i1) outs(%8 : tensor<i1>) -> tensor<i1> loc("reduce_max#0/reduce_max#0.2")
  %10 = tensor.empty() : tensor<f32>
  %11 = linalg.fill ins(%cst_3 : f32) outs(%10 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.3")
  %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%11 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.4")
  %cst_7 = arith.constant 16777216.0 : f32
  %13 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%12, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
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
  %cst_8 = arith.constant 0x7F800000 : f32
  %15 = linalg.fill ins(%cst_8 : f32) outs(%10 : tensor<f32>) -> tensor<f32> loc("reduce_max#0/reduce_max#0.7")
  %16 = linalg.generic {indexing_maps = [#ij_ij, #ij_], iterator_types = ["reduction", "reduction"]}
      ins(%arg0 : tensor<512x8xf32>) outs(%15 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.minimumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/reduce_max#0.8")
  %cst_9 = arith.constant -16777216.0 : f32
  %17 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%16, %cst_9 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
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
      ins(%23, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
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
      ins(%26, %cst_9 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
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
      ins(%32, %cst_7 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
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
      ins(%35, %cst_9 : tensor<f32>, f32) outs(%8 : tensor<i1>) {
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
  %c128 = arith.constant 128 : index
  %42 = arith.select %41, %c0, %c0 : index
  %c8 = arith.constant 8 : index
  %43 = affine.apply affine_map<(d0) -> (d0 * 64)>(%42)
  %c64 = arith.constant 64 : index
  %44, %45, %46 = scf.for %i = %c0 to %c512 step %c128 iter_args(%acc = %1, %acc_1 = %5, %acc_2 = %7) -> (tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>) {
    %47 = tensor.extract_slice %acc[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %48 = tensor.extract_slice %acc_1[%i] [128] [1] : tensor<512xf32> to tensor<128xf32>
    %49 = tensor.extract_slice %acc_2[%i, 0] [128, 4] [1, 1] : tensor<512x4xf32> to tensor<128x4xf32>
    %cst_10 = arith.constant dense<[2, 4, 6, 8]> : tensor<4xi32>
    %50 = affine.apply affine_map<(d0) -> (d0 floordiv 128)>(%i)
    %51 = tensor.extract %cst_10[%50] : tensor<4xi32>
    %52 = arith.index_cast %51 : i32 to index
    %53 = arith.select %41, %52, %c8 : index
    %54 = affine.min affine_map<(d0) -> (d0 * 64, 512)>(%53)
    %55 = tensor.extract_slice %arg0[%i, 0] [128, 8] [1, 1] : tensor<512x8xf32> to tensor<128x8xf32>
    %56, %57, %58 = scf.for %j = %43 to %54 step %c64 iter_args(%acc_3 = %47, %acc_4 = %48, %acc_5 = %49) -> (tensor<128xf32>, tensor<128xf32>, tensor<128x4xf32>) {
      %59 = tensor.empty() : tensor<128x64xf32>
      %60 = linalg.fill ins(%cst : f32) outs(%59 : tensor<128x64xf32>) -> tensor<128x64xf32> loc("reduce_max#0/fill#0")
      %61 = tensor.extract_slice %arg1[%j, 0] [64, 8] [1, 1] : tensor<512x8xf32> to tensor<64x8xf32>
      %62 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%55, %61 : tensor<128x8xf32>, tensor<64x8xf32>) outs(%60 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/dot_general#0")
      %63 = tensor.empty() : tensor<128x64xf32>
      %64 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%62, %cst_1 : tensor<128x64xf32>, f32) outs(%63 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/div#0")
      %65 = tensor.empty() : tensor<128xi32>
      %66 = tensor.empty() : tensor<64xi32>
      %67 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%65 : tensor<128xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<128xi32> loc("reduce_max#0/iota#0")
      %68 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
          outs(%66 : tensor<64xi32>) {
      ^bb0(%out: i32):
        %t0 = linalg.index 0 : index
        %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %j)
        %t2 = arith.index_cast %t1 : index to i32
        linalg.yield %t2 : i32
      } -> tensor<64xi32> loc("reduce_max#0/iota#0.1")
      %69 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%67, %cst_2 : tensor<128xi32>, i32) outs(%65 : tensor<128xi32>) {
      ^bb0(%in: i32, %in_1: i32, %out: i32):
        %t0 = arith.addi %in, %in_1 : i32
        linalg.yield %t0 : i32
      } -> tensor<128xi32> loc("reduce_max#0/add#0")
      %70 = tensor.empty() : tensor<128x64xi1>
      %71 = linalg.generic {indexing_maps = [#ij_i, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%69, %68 : tensor<128xi32>, tensor<64xi32>) outs(%70 : tensor<128x64xi1>) {
      ^bb0(%in: i32, %in_1: i32, %out: i1):
        %t0 = arith.cmpi sge, %in, %in_1 : i32
        linalg.yield %t0 : i1
      } -> tensor<128x64xi1> loc("reduce_max#0/ge#0")
      %72 = tensor.empty() : tensor<128x64xf32>
      %73 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%71, %cst_3, %64 : tensor<128x64xi1>, f32, tensor<128x64xf32>) outs(%72 : tensor<128x64xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/select_n#0")
      %74 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%73 : tensor<128x64xf32>) outs(%acc_3 : tensor<128xf32>) {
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
      %79 = tensor.empty() : tensor<128x64xf32>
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
      %82 = tensor.empty() : tensor<128x64xf32>
      %83 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%73, %81 : tensor<128x64xf32>, tensor<128xf32>) outs(%82 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/jaxtile_guard.2"("jaxtile_guard"))
      %84 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%83, %78 : tensor<128x64xf32>, tensor<128xf32>) outs(%79 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/sub#0")
      %85 = tensor.empty() : tensor<128x64xf32>
      %86 = linalg.exp ins(%84 : tensor<128x64xf32>) outs(%85 : tensor<128x64xf32>) -> tensor<128x64xf32> loc("reduce_max#0/exp#0")
      %87 = tensor.empty() : tensor<128x64xf32>
      %88 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%86, %cst_4 : tensor<128x64xf32>, f32) outs(%87 : tensor<128x64xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x64xf32> loc("reduce_max#0/jaxtile_guard#0"("/jaxtile_guard"))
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
          ins(%88 : tensor<128x64xf32>) outs(%92 : tensor<128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<128xf32> loc("reduce_max#0/reduce_sum#0.6")
      %94 = tensor.extract_slice %arg2[%j, 0] [64, 4] [1, 1] : tensor<512x4xf32> to tensor<64x4xf32>
      %95 = tensor.empty() : tensor<128x4xf32>
      %96 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%91, %acc_5 : tensor<128xf32>, tensor<128x4xf32>) outs(%95 : tensor<128x4xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<128x4xf32> loc("reduce_max#0/dot_general#1.5")
      %97 = linalg.matmul ins(%88, %94 : tensor<128x64xf32>, tensor<64x4xf32>) outs(%96 : tensor<128x4xf32>) -> tensor<128x4xf32> loc("reduce_max#0/dot_general#1.6")
      scf.yield %74, %93, %97 : tensor<128xf32>, tensor<128xf32>, tensor<128x4xf32>
    } loc("reduce_max#0/for.1")
    %98 = tensor.insert_slice %56 into %acc[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    %99 = tensor.insert_slice %57 into %acc_1[%i] [128] [1] : tensor<128xf32> into tensor<512xf32>
    %100 = tensor.insert_slice %58 into %acc_2[%i, 0] [128, 4] [1, 1] : tensor<128x4xf32> into tensor<512x4xf32>
    scf.yield %98, %99, %100 : tensor<512xf32>, tensor<512xf32>, tensor<512x4xf32>
  } loc("reduce_max#0/for")
  %101 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_3, %44 : f32, tensor<512xf32>) outs(%2 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %102 = tensor.empty() : tensor<512xi1>
  %103 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%44, %cst_8 : tensor<512xf32>, f32) outs(%102 : tensor<512xi1>) {
  ^bb0(%in: f32, %in_1: f32, %out: i1):
    %t0 = arith.cmpf olt, %in, %in_1 : f32
    linalg.yield %t0 : i1
  } -> tensor<512xi1> loc("reduce_max#0/reduce_sum#0.7")
  %104 = tensor.empty() : tensor<512xf32>
  %105 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%103, %cst, %44 : tensor<512xi1>, f32, tensor<512xf32>) outs(%104 : tensor<512xf32>) {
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
      ins(%109, %45 : tensor<512xf32>, tensor<512xf32>) outs(%110 : tensor<512xf32>) {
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
  %113 = tensor.empty() : tensor<512x4xf32>
  %114 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%109, %46 : tensor<512xf32>, tensor<512x4xf32>) outs(%113 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("reduce_max#0/dot_general#1.11")
  %115 = tensor.empty() : tensor<512x4xf32>
  %116 = tensor.empty() : tensor<512xf32>
  %117 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%112, %cst_4 : tensor<512xf32>, f32) outs(%116 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
  %118 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%114, %117 : tensor<512x4xf32>, tensor<512xf32>) outs(%115 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("div#1")
  return %118 : tensor<512x4xf32>
}

