#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
func.func @nearest(%arg0: tensor<500x8xf32>, %arg1: tensor<700x8xf32>) -> (tensor<500x3xf32>, tensor<500x3xi32>, tensor<700xi32>) {
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 0xFF800000 : f32
  %0 = tensor.empty() : tensor<500x3xf32>
  %1 = linalg.fill ins(%cst_1 : f32) outs(%0 : tensor<500x3xf32>) -> tensor<500x3xf32> loc("fill#1")
  %cst_2 = arith.constant -1 : i32
  %2 = tensor.empty() : tensor<500x3xi32>
  %3 = linalg.fill ins(%cst_2 : i32) outs(%2 : tensor<500x3xi32>) -> tensor<500x3xi32> loc("fill#2")
  %cst_3 = arith.constant 0x7F800000 : f32
  %4 = tensor.empty() : tensor<700xf32>
  %5 = linalg.fill ins(%cst_3 : f32) outs(%4 : tensor<700xf32>) -> tensor<700xf32> loc("fill#3")
  %cst_4 = arith.constant 2147483647 : i32
  %6 = tensor.empty() : tensor<700xi32>
  %7 = linalg.fill ins(%cst_4 : i32) outs(%6 : tensor<700xi32>) -> tensor<700xi32> loc("fill#4")
  %c16 = arith.constant 16 : index
  %c0 = arith.constant 0 : index
  %c496 = arith.constant 496 : index
  %8, %9, %10, %11 = scf.for %i = %c0 to %c496 step %c16 iter_args(%acc = %1, %acc_1 = %3, %acc_2 = %5, %acc_3 = %7) -> (tensor<500x3xf32>, tensor<500x3xi32>, tensor<700xf32>, tensor<700xi32>) {
    %12 = tensor.empty() : tensor<16x3xf32>
    %13 = linalg.fill ins(%cst_1 : f32) outs(%12 : tensor<16x3xf32>) -> tensor<16x3xf32> loc("top_k#0/top_k#0")
    %14 = tensor.empty() : tensor<16x3xi32>
    %15 = linalg.fill ins(%cst_2 : i32) outs(%14 : tensor<16x3xi32>) -> tensor<16x3xi32> loc("top_k#0/top_k#0.1")
    %16 = tensor.empty() : tensor<16x700x8xf32>
    %17 = tensor.extract_slice %arg0[%i, 0] [16, 8] [1, 1] : tensor<500x8xf32> to tensor<16x8xf32>
    %18 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%17, %arg1 : tensor<16x8xf32>, tensor<700x8xf32>) outs(%16 : tensor<16x700x8xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<16x700x8xf32> loc("top_k#0/sub#0")
    %19 = tensor.empty() : tensor<16x700x8xf32>
    %20 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%18 : tensor<16x700x8xf32>) outs(%19 : tensor<16x700x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.mulf %in, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<16x700x8xf32> loc("top_k#0/square#0")
    %21 = tensor.empty() : tensor<16x700xf32>
    %22 = linalg.fill ins(%cst : f32) outs(%21 : tensor<16x700xf32>) -> tensor<16x700xf32> loc("top_k#0/fill#0")
    %23 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%20 : tensor<16x700x8xf32>) outs(%22 : tensor<16x700xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<16x700xf32> loc("top_k#0/reduce_sum#0")
    %24 = tensor.empty() : tensor<16x700xf32>
    %25 = linalg.negf ins(%23 : tensor<16x700xf32>) outs(%24 : tensor<16x700xf32>) -> tensor<16x700xf32> loc("top_k#0/neg#0")
    %26, %27 = "jax.top_k"(%25, %13, %15, %i) {jaxtile.structure = {payload = "TopK", inputs = 1, maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterators = ["parallel", "parallel", "reduction"], starts = [unit, 0, 0]}} : (tensor<16x700xf32>, tensor<16x3xf32>, tensor<16x3xi32>, index) -> (tensor<16x3xf32>, tensor<16x3xi32>) loc("top_k#0/top_k#0.2")
    %28, %29 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_j], iterator_types = ["reduction", "parallel"]}
        ins(%23 : tensor<16x700xf32>) outs(%acc_2, %acc_3 : tensor<700xf32>, tensor<700xi32>) {
    ^bb0(%in: f32, %out: f32, %out_1: i32):
      %t0 = linalg.index 0 : index
      %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
      %t2 = arith.index_cast %t1 : index to i32
      %t3 = arith.cmpf olt, %in, %out : f32
      %t4 = arith.cmpf oeq, %in, %out : f32
      %t5 = arith.cmpf une, %in, %in : f32
      %t6 = arith.cmpf oeq, %out, %out : f32
      %t7 = arith.andi %t5, %t6 : i1
      %t8 = arith.ori %t3, %t7 : i1
      %t9 = arith.ori %t4, %t5 : i1
      %t10 = arith.cmpi slt, %t2, %out_1 : i32
      %t11 = arith.andi %t9, %t10 : i1
      %t12 = arith.ori %t8, %t11 : i1
      %t13 = arith.select %t12, %in, %out : f32
      %t14 = arith.select %t12, %t2, %out_1 : i32
      linalg.yield %t13, %t14 : f32, i32
    } -> (tensor<700xf32>, tensor<700xi32>) loc("top_k#0/argmin#0")
    %30 = tensor.insert_slice %26 into %acc[%i, 0] [16, 3] [1, 1] : tensor<16x3xf32> into tensor<500x3xf32>
    %31 = tensor.insert_slice %27 into %acc_1[%i, 0] [16, 3] [1, 1] : tensor<16x3xi32> into tensor<500x3xi32>
    scf.yield %30, %31, %28, %29 : tensor<500x3xf32>, tensor<500x3xi32>, tensor<700xf32>, tensor<700xi32>
  } loc("top_k#0/for")
  %c500 = arith.constant 500 : index
  %32, %33, %34, %35 = scf.for %i = %c496 to %c500 step %c16 iter_args(%acc = %8, %acc_1 = %9, %acc_2 = %10, %acc_3 = %11) -> (tensor<500x3xf32>, tensor<500x3xi32>, tensor<700xf32>, tensor<700xi32>) {
    %36 = tensor.empty() : tensor<4x3xf32>
    %37 = linalg.fill ins(%cst_1 : f32) outs(%36 : tensor<4x3xf32>) -> tensor<4x3xf32> loc("top_k#0/top_k#0.3")
    %38 = tensor.empty() : tensor<4x3xi32>
    %39 = linalg.fill ins(%cst_2 : i32) outs(%38 : tensor<4x3xi32>) -> tensor<4x3xi32> loc("top_k#0/top_k#0.4")
    %40 = tensor.empty() : tensor<4x700x8xf32>
    %41 = tensor.extract_slice %arg0[%i, 0] [4, 8] [1, 1] : tensor<500x8xf32> to tensor<4x8xf32>
    %42 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%41, %arg1 : tensor<4x8xf32>, tensor<700x8xf32>) outs(%40 : tensor<4x700x8xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<4x700x8xf32> loc("top_k#0/sub#0.1")
    %43 = tensor.empty() : tensor<4x700x8xf32>
    %44 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%42 : tensor<4x700x8xf32>) outs(%43 : tensor<4x700x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.mulf %in, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<4x700x8xf32> loc("top_k#0/square#0.1")
    %45 = tensor.empty() : tensor<4x700xf32>
    %46 = linalg.fill ins(%cst : f32) outs(%45 : tensor<4x700xf32>) -> tensor<4x700xf32> loc("top_k#0/fill#0.1")
    %47 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%44 : tensor<4x700x8xf32>) outs(%46 : tensor<4x700xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<4x700xf32> loc("top_k#0/reduce_sum#0.1")
    %48 = tensor.empty() : tensor<4x700xf32>
    %49 = linalg.negf ins(%47 : tensor<4x700xf32>) outs(%48 : tensor<4x700xf32>) -> tensor<4x700xf32> loc("top_k#0/neg#0.1")
    %50, %51 = "jax.top_k"(%49, %37, %39, %i) {jaxtile.structure = {payload = "TopK", inputs = 1, maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterators = ["parallel", "parallel", "reduction"], starts = [unit, 0, 0]}} : (tensor<4x700xf32>, tensor<4x3xf32>, tensor<4x3xi32>, index) -> (tensor<4x3xf32>, tensor<4x3xi32>) loc("top_k#0/top_k#0.5")
    %52, %53 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_j], iterator_types = ["reduction", "parallel"]}
        ins(%47 : tensor<4x700xf32>) outs(%acc_2, %acc_3 : tensor<700xf32>, tensor<700xi32>) {
    ^bb0(%in: f32, %out: f32, %out_1: i32):
      %t0 = linalg.index 0 : index
      %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %i)
      %t2 = arith.index_cast %t1 : index to i32
      %t3 = arith.cmpf olt, %in, %out : f32
      %t4 = arith.cmpf oeq, %in, %out : f32
      %t5 = arith.cmpf une, %in, %in : f32
      %t6 = arith.cmpf oeq, %out, %out : f32
      %t7 = arith.andi %t5, %t6 : i1
      %t8 = arith.ori %t3, %t7 : i1
      %t9 = arith.ori %t4, %t5 : i1
      %t10 = arith.cmpi slt, %t2, %out_1 : i32
      %t11 = arith.andi %t9, %t10 : i1
      %t12 = arith.ori %t8, %t11 : i1
      %t13 = arith.select %t12, %in, %out : f32
      %t14 = arith.select %t12, %t2, %out_1 : i32
      linalg.yield %t13, %t14 : f32, i32
    } -> (tensor<700xf32>, tensor<700xi32>) loc("top_k#0/argmin#0.1")
    %54 = tensor.insert_slice %50 into %acc[%i, 0] [4, 3] [1, 1] : tensor<4x3xf32> into tensor<500x3xf32>
    %55 = tensor.insert_slice %51 into %acc_1[%i, 0] [4, 3] [1, 1] : tensor<4x3xi32> into tensor<500x3xi32>
    scf.yield %54, %55, %52, %53 : tensor<500x3xf32>, tensor<500x3xi32>, tensor<700xf32>, tensor<700xi32>
  } loc("top_k#0/for.1")
  return %32, %33, %35 : tensor<500x3xf32>, tensor<500x3xi32>, tensor<700xi32>
}

