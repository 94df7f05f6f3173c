#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#i_i = affine_map<(d0) -> (d0)>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
func.func @lambda(%arg0: tensor<500x8xf32>, %arg1: tensor<700x8xf32>) -> (tensor<500x8xf32>, tensor<700x8xf32>) {
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 0.05 : f32
  %cst_2 = arith.constant 0xFF800000 : f32
  %cst_3 = arith.constant 1.0 : f32
  %cst_4 = arith.constant 500.0 : f32
  %0 = tensor.empty() : tensor<700x8xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<700x8xf32>) -> tensor<700x8xf32> loc("fill#3")
  %2 = tensor.empty() : tensor<500x8xf32>
  %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<500x8xf32>) -> tensor<500x8xf32> loc("fill#4")
  %c0 = arith.constant 0 : index
  %c500 = arith.constant 500 : index
  %c25 = arith.constant 25 : index
  %cst_5 = arith.constant 0x7F800000 : f32
  %4 = tensor.empty() : tensor<f32>
  %5 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_3, %cst_4 : f32, f32) outs(%4 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("reduce_max#0/div#1")
  %6, %7 = scf.for %i = %c0 to %c500 step %c25 iter_args(%acc = %1, %acc_1 = %3) -> (tensor<700x8xf32>, tensor<500x8xf32>) {
    %8 = tensor.extract_slice %acc_1[%i, 0] [25, 8] [1, 1] : tensor<500x8xf32> to tensor<25x8xf32>
    %9 = tensor.empty() : tensor<25xf32>
    %10 = linalg.fill ins(%cst_2 : f32) outs(%9 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/reduce_max#0")
    %11 = linalg.fill ins(%cst : f32) outs(%9 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/reduce_max#0.1")
    %12 = tensor.empty() : tensor<25x700xf32>
    %13 = linalg.fill ins(%cst : f32) outs(%12 : tensor<25x700xf32>) -> tensor<25x700xf32> loc("reduce_max#0/fill#0")
    %14 = tensor.extract_slice %arg0[%i, 0] [25, 8] [1, 1] : tensor<500x8xf32> to tensor<25x8xf32>
    %15 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%14, %arg1 : tensor<25x8xf32>, tensor<700x8xf32>) outs(%13 : tensor<25x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<25x700xf32> loc("reduce_max#0/dot_general#0")
    %16 = tensor.empty() : tensor<25x700xf32>
    %17 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%15, %cst_1 : tensor<25x700xf32>, f32) outs(%16 : tensor<25x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25x700xf32> loc("reduce_max#0/div#0")
    %18 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%17 : tensor<25x700xf32>) outs(%10 : tensor<25xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.maximumf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/reduce_max#0.2")
    %19 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_2, %18 : f32, tensor<25xf32>) outs(%9 : tensor<25xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/max#0")
    %20 = tensor.empty() : tensor<25xi1>
    %21 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%19 : tensor<25xf32>) outs(%20 : tensor<25xi1>) {
    ^bb0(%in: f32, %out: i1):
      %t0 = math.isfinite %in : f32
      linalg.yield %t0 : i1
    } -> tensor<25xi1> loc("reduce_max#0/is_finite#0")
    %22 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%21, %cst, %19 : tensor<25xi1>, f32, tensor<25xf32>) outs(%9 : tensor<25xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/select_n#0")
    %23 = tensor.empty() : tensor<25x700xf32>
    %24 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%18, %18 : tensor<25xf32>, tensor<25xf32>) outs(%20 : tensor<25xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf une, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<25xi1> loc("reduce_max#0/jaxtile_guard"("jaxtile_guard"))
    %25 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%24, %18, %cst_5 : tensor<25xi1>, tensor<25xf32>, f32) outs(%9 : tensor<25xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/jaxtile_guard.1"("jaxtile_guard"))
    %26 = tensor.empty() : tensor<25x700xf32>
    %27 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%17, %25 : tensor<25x700xf32>, tensor<25xf32>) outs(%26 : tensor<25x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.minimumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25x700xf32> loc("reduce_max#0/jaxtile_guard.2"("jaxtile_guard"))
    %28 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%27, %22 : tensor<25x700xf32>, tensor<25xf32>) outs(%23 : tensor<25x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25x700xf32> loc("reduce_max#0/sub#0")
    %29 = tensor.empty() : tensor<25x700xf32>
    %30 = linalg.exp ins(%28 : tensor<25x700xf32>) outs(%29 : tensor<25x700xf32>) -> tensor<25x700xf32> loc("reduce_max#0/exp#0")
    %31 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%30 : tensor<25x700xf32>) outs(%11 : tensor<25xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/reduce_sum#0")
    %32 = linalg.abs ins(%31 : tensor<25xf32>) outs(%9 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/abs#0")
    %33 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%31, %cst : tensor<25xf32>, f32) outs(%20 : tensor<25xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf oge, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<25xi1> loc("reduce_max#0/ge#0")
    %34 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%5, %32 : tensor<f32>, tensor<25xf32>) outs(%9 : tensor<25xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/div#2")
    %35 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%33, %34, %cst : tensor<25xi1>, tensor<25xf32>, f32) outs(%9 : tensor<25xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/select_n#1")
    %36 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%33, %cst, %34 : tensor<25xi1>, f32, tensor<25xf32>) outs(%9 : tensor<25xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25xf32> loc("reduce_max#0/select_n#2")
    %37 = linalg.negf ins(%35 : tensor<25xf32>) outs(%9 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/neg#0")
    %38 = linalg.add ins(%36, %37 : tensor<25xf32>, tensor<25xf32>) outs(%9 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/add#0")
    %39 = tensor.empty() : tensor<25x700xf32>
    %40 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%38, %30 : tensor<25xf32>, tensor<25x700xf32>) outs(%39 : tensor<25x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25x700xf32> loc("reduce_max#0/mul#0")
    %41 = tensor.empty() : tensor<25x700xf32>
    %42 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%40, %cst_1 : tensor<25x700xf32>, f32) outs(%41 : tensor<25x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<25x700xf32> loc("reduce_max#0/div#3")
    %43 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%42, %14 : tensor<25x700xf32>, tensor<25x8xf32>) outs(%acc : tensor<700x8xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<700x8xf32> loc("reduce_max#0/dot_general#1")
    %44 = linalg.matmul ins(%42, %arg1 : tensor<25x700xf32>, tensor<700x8xf32>) outs(%8 : tensor<25x8xf32>) -> tensor<25x8xf32> loc("reduce_max#0/dot_general#2")
    %45 = tensor.insert_slice %44 into %acc_1[%i, 0] [25, 8] [1, 1] : tensor<25x8xf32> into tensor<500x8xf32>
    scf.yield %43, %45 : tensor<700x8xf32>, tensor<500x8xf32>
  } loc("reduce_max#0/for")
  return %7, %6 : tensor<500x8xf32>, tensor<700x8xf32>
}

