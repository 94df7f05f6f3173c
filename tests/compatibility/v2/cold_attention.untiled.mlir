#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#i_i = affine_map<(d0) -> (d0)>
func.func @cold_attention(%arg0: tensor<512x8xf32>, %arg1: tensor<512x8xf32>, %arg2: tensor<512x4xf32>) -> tensor<512x4xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<512x512xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("fill#0")
  %2 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%arg0, %arg1 : tensor<512x8xf32>, tensor<512x8xf32>) outs(%1 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<512x512xf32> loc("dot_general#0")
  %cst_1 = arith.constant 20.0 : f32
  %3 = tensor.empty() : tensor<512x512xf32>
  %4 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2, %cst_1 : tensor<512x512xf32>, f32) outs(%3 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("mul#0")
  %cst_2 = arith.constant 0xFF800000 : f32
  %5 = tensor.empty() : tensor<512xf32>
  %6 = linalg.fill ins(%cst_2 : f32) outs(%5 : tensor<512xf32>) -> tensor<512xf32> loc("fill#1")
  %7 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%4 : tensor<512x512xf32>) outs(%6 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.maximumf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_max#0")
  %8 = tensor.empty() : tensor<512xf32>
  %9 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
      ins(%cst_2, %7 : f32, tensor<512xf32>) outs(%8 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.maximumf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("max#0")
  %10 = tensor.empty() : tensor<512x512xf32>
  %11 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%4, %9 : tensor<512x512xf32>, tensor<512xf32>) outs(%10 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("sub#0")
  %12 = tensor.empty() : tensor<512x512xf32>
  %13 = linalg.exp ins(%11 : tensor<512x512xf32>) outs(%12 : tensor<512x512xf32>) -> tensor<512x512xf32> loc("exp#0")
  %14 = tensor.empty() : tensor<512xf32>
  %15 = linalg.fill ins(%cst : f32) outs(%14 : tensor<512xf32>) -> tensor<512xf32> loc("fill#2")
  %cst_3 = arith.constant 0.001953125 : f32
  %16 = tensor.empty() : tensor<512x512xf32>
  %17 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%13, %cst_3 : tensor<512x512xf32>, f32) outs(%16 : tensor<512x512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x512xf32> loc("jaxtile_guard#0"("/jaxtile_guard"))
  %18 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%17 : tensor<512x512xf32>) outs(%15 : tensor<512xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("reduce_sum#0")
  %cst_4 = arith.constant 512.0 : f32
  %19 = tensor.empty() : tensor<512xf32>
  %20 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%18, %cst_4 : tensor<512xf32>, f32) outs(%19 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#1"("/jaxtile_guard"))
  %21 = tensor.empty() : tensor<512x4xf32>
  %22 = linalg.fill ins(%cst : f32) outs(%21 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("fill#3")
  %23 = linalg.matmul ins(%17, %arg2 : tensor<512x512xf32>, tensor<512x4xf32>) outs(%22 : tensor<512x4xf32>) -> tensor<512x4xf32> loc("dot_general#1")
  %24 = tensor.empty() : tensor<512x4xf32>
  %25 = tensor.empty() : tensor<512xf32>
  %26 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
      ins(%20, %cst_3 : tensor<512xf32>, f32) outs(%25 : tensor<512xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512xf32> loc("jaxtile_guard#2"("/jaxtile_guard"))
  %27 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%23, %26 : tensor<512x4xf32>, tensor<512xf32>) outs(%24 : tensor<512x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x4xf32> loc("div#0")
  return %27 : tensor<512x4xf32>
}

