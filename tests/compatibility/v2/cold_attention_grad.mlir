#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#i_ = affine_map<(d0) -> ()>
#i_i = affine_map<(d0) -> (d0)>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
func.func @lambda(%arg0: tensor<512x8xf32>, %arg1: tensor<512x8xf32>, %arg2: tensor<512x4xf32>) -> (tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>) {
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 20.0 : f32
  %cst_2 = arith.constant 0xFF800000 : f32
  %cst_3 = arith.constant 0.001953125 : f32
  %cst_4 = arith.constant 512.0 : f32
  %cst_5 = arith.constant 1.0 : f32
  %0 = tensor.empty() : tensor<512xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<512xf32>) -> tensor<512xf32> loc("fill#4")
  %2 = tensor.empty() : tensor<4xf32>
  %3 = linalg.fill ins(%cst_5 : f32) outs(%2 : tensor<4xf32>) -> tensor<4xf32> loc("fill#5")
  %4 = tensor.empty() : tensor<512xf32>
  %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<512xf32>) -> tensor<512xf32> loc("fill#6")
  %6 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%3, %arg2 : tensor<4xf32>, tensor<512x4xf32>) outs(%5 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512xf32> loc("dot_general#2")
  %7 = tensor.empty() : tensor<512x8xf32>
  %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#8")
  %9 = tensor.empty() : tensor<512x8xf32>
  %10 = linalg.fill ins(%cst : f32) outs(%9 : tensor<512x8xf32>) -> tensor<512x8xf32> loc("fill#9")
  %c0 = arith.constant 0 : index
  %c512 = arith.constant 512 : index
  %c32 = arith.constant 32 : index
  %cst_6 = arith.constant 0x7F800000 : f32
  %11, %12, %13 = scf.for %i = %c0 to %c512 step %c32 iter_args(%acc = %1, %acc_1 = %8, %acc_2 = %10) -> (tensor<512xf32>, tensor<512x8xf32>, tensor<512x8xf32>) {
    %14 = tensor.extract_slice %acc_2[%i, 0] [32, 8] [1, 1] : tensor<512x8xf32> to tensor<32x8xf32>
    %15 = tensor.empty() : tensor<32xf32>
    %16 = linalg.fill ins(%cst_2 : f32) outs(%15 : tensor<32xf32>) -> tensor<32xf32> loc("reduce_max#0/reduce_max#0")
    %17 = linalg.fill ins(%cst : f32) outs(%15 : tensor<32xf32>) -> tensor<32xf32> loc("reduce_max#0/reduce_max#0.1")
    %18 = tensor.empty() : tensor<32x512xf32>
    %19 = linalg.fill ins(%cst : f32) outs(%18 : tensor<32x512xf32>) -> tensor<32x512xf32> loc("reduce_max#0/fill#0")
    %20 = tensor.extract_slice %arg0[%i, 0] [32, 8] [1, 1] : tensor<512x8xf32> to tensor<32x8xf32>
    %21 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%20, %arg1 : tensor<32x8xf32>, tensor<512x8xf32>) outs(%19 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/dot_general#0")
    %22 = tensor.empty() : tensor<32x512xf32>
    %23 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%21, %cst_1 : tensor<32x512xf32>, f32) outs(%22 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/mul#0")
    %24 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%23 : tensor<32x512xf32>) outs(%16 : tensor<32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.maximumf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("reduce_max#0/reduce_max#0.3")
    %25 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_2, %24 : f32, tensor<32xf32>) outs(%15 : tensor<32xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("reduce_max#0/max#0")
    %26 = tensor.empty() : tensor<32x512xf32>
    %27 = tensor.empty() : tensor<32xi1>
    %28 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%24, %24 : tensor<32xf32>, tensor<32xf32>) outs(%27 : tensor<32xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf une, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<32xi1> loc("reduce_max#0/jaxtile_guard"("jaxtile_guard"))
    %29 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%28, %24, %cst_6 : tensor<32xi1>, tensor<32xf32>, f32) outs(%15 : tensor<32xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("reduce_max#0/jaxtile_guard.1"("jaxtile_guard"))
    %30 = tensor.empty() : tensor<32x512xf32>
    %31 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%23, %29 : tensor<32x512xf32>, tensor<32xf32>) outs(%30 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.minimumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/jaxtile_guard.2"("jaxtile_guard"))
    %32 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%31, %25 : tensor<32x512xf32>, tensor<32xf32>) outs(%26 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/sub#0")
    %33 = tensor.empty() : tensor<32x512xf32>
    %34 = linalg.exp ins(%32 : tensor<32x512xf32>) outs(%33 : tensor<32x512xf32>) -> tensor<32x512xf32> loc("reduce_max#0/exp#0")
    %35 = tensor.empty() : tensor<32x512xf32>
    %36 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%34, %cst_3 : tensor<32x512xf32>, f32) outs(%35 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/jaxtile_guard#0"("/jaxtile_guard"))
    %37 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%36 : tensor<32x512xf32>) outs(%17 : tensor<32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("reduce_max#0/reduce_sum#0")
    %38 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%37, %cst_4 : tensor<32xf32>, f32) outs(%15 : tensor<32xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("reduce_max#0/jaxtile_guard#1"("/jaxtile_guard"))
    %39 = tensor.empty() : tensor<32x512xf32>
    %40 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%34, %38 : tensor<32x512xf32>, tensor<32xf32>) outs(%39 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/div#0")
    %41 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%38 : tensor<32xf32>) outs(%15 : tensor<32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_7 = arith.constant 1.0 : f32
      %t0 = arith.mulf %in, %in : f32
      %t1 = arith.divf %cst_7, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<32xf32> loc("reduce_max#0/integer_pow#0")
    %42 = linalg.fill ins(%cst_5 : f32) outs(%15 : tensor<32xf32>) -> tensor<32xf32> loc("reduce_max#0/fill#3")
    %43 = linalg.vecmat ins(%42, %40 : tensor<32xf32>, tensor<32x512xf32>) outs(%acc : tensor<512xf32>) -> tensor<512xf32> loc("reduce_max#0/dot_general#1")
    %44 = tensor.empty() : tensor<32x512xf32>
    %45 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%6, %41 : tensor<512xf32>, tensor<32xf32>) outs(%44 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/mul#1")
    %46 = tensor.empty() : tensor<32x512xf32>
    %47 = linalg.mul ins(%45, %36 : tensor<32x512xf32>, tensor<32x512xf32>) outs(%46 : tensor<32x512xf32>) -> tensor<32x512xf32> loc("reduce_max#0/mul#2")
    %48 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%47 : tensor<32x512xf32>) outs(%17 : tensor<32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("reduce_max#0/reduce_sum#1")
    %49 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%48, %cst_4 : tensor<32xf32>, f32) outs(%15 : tensor<32xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32xf32> loc("reduce_max#0/jaxtile_guard#2"("/jaxtile_guard"))
    %50 = linalg.negf ins(%49 : tensor<32xf32>) outs(%15 : tensor<32xf32>) -> tensor<32xf32> loc("reduce_max#0/neg#0")
    %51 = tensor.empty() : tensor<32x512xf32>
    %52 = linalg.generic {indexing_maps = [#ij_j, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%6, %38 : tensor<512xf32>, tensor<32xf32>) outs(%51 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/div#1")
    %53 = tensor.empty() : tensor<32x512xf32>
    %54 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%52, %50 : tensor<32x512xf32>, tensor<32xf32>) outs(%53 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/add#0")
    %55 = tensor.empty() : tensor<32x512xf32>
    %56 = linalg.mul ins(%54, %34 : tensor<32x512xf32>, tensor<32x512xf32>) outs(%55 : tensor<32x512xf32>) -> tensor<32x512xf32> loc("reduce_max#0/mul#3")
    %57 = tensor.empty() : tensor<32x512xf32>
    %58 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%56, %cst_1 : tensor<32x512xf32>, f32) outs(%57 : tensor<32x512xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x512xf32> loc("reduce_max#0/mul#4")
    %59 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%58, %20 : tensor<32x512xf32>, tensor<32x8xf32>) outs(%acc_1 : tensor<512x8xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<512x8xf32> loc("reduce_max#0/dot_general#3")
    %60 = linalg.matmul ins(%58, %arg1 : tensor<32x512xf32>, tensor<512x8xf32>) outs(%14 : tensor<32x8xf32>) -> tensor<32x8xf32> loc("reduce_max#0/dot_general#4")
    %61 = tensor.insert_slice %60 into %acc_2[%i, 0] [32, 8] [1, 1] : tensor<32x8xf32> into tensor<512x8xf32>
    scf.yield %43, %59, %61 : tensor<512xf32>, tensor<512x8xf32>, tensor<512x8xf32>
  } loc("reduce_max#0/for")
  %62 = tensor.empty() : tensor<512x4xf32>
  %63 = linalg.generic {indexing_maps = [#ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%11 : tensor<512xf32>) outs(%62 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<512x4xf32> loc("copy#0")
  return %13, %12, %63 : tensor<512x8xf32>, tensor<512x8xf32>, tensor<512x4xf32>
}

