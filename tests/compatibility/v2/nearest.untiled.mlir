#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
func.func @nearest(%arg0: tensor<500x8xf32>, %arg1: tensor<700x8xf32>) -> (tensor<500x3xf32>, tensor<500x3xi32>, tensor<700xi32>) {
  %0 = tensor.empty() : tensor<500x700x8xf32>
  %1 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%arg0, %arg1 : tensor<500x8xf32>, tensor<700x8xf32>) outs(%0 : tensor<500x700x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<500x700x8xf32> loc("sub#0")
  %2 = tensor.empty() : tensor<500x700x8xf32>
  %3 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%1 : tensor<500x700x8xf32>) outs(%2 : tensor<500x700x8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.mulf %in, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<500x700x8xf32> loc("square#0")
  %cst = arith.constant 0.0 : f32
  %4 = tensor.empty() : tensor<500x700xf32>
  %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<500x700xf32>) -> tensor<500x700xf32> loc("fill#0")
  %6 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%3 : tensor<500x700x8xf32>) outs(%5 : tensor<500x700xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<500x700xf32> loc("reduce_sum#0")
  %7 = tensor.empty() : tensor<500x700xf32>
  %8 = linalg.negf ins(%6 : tensor<500x700xf32>) outs(%7 : tensor<500x700xf32>) -> tensor<500x700xf32> loc("neg#0")
  %cst_1 = arith.constant 0xFF800000 : f32
  %9 = tensor.empty() : tensor<500x3xf32>
  %10 = linalg.fill ins(%cst_1 : f32) outs(%9 : tensor<500x3xf32>) -> tensor<500x3xf32> loc("fill#1")
  %cst_2 = arith.constant -1 : i32
  %11 = tensor.empty() : tensor<500x3xi32>
  %12 = linalg.fill ins(%cst_2 : i32) outs(%11 : tensor<500x3xi32>) -> tensor<500x3xi32> loc("fill#2")
  %13, %14 = "jax.top_k"(%8, %10, %12) {jaxtile.structure = {payload = "TopK", inputs = 1, maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterators = ["parallel", "parallel", "reduction"]}} : (tensor<500x700xf32>, tensor<500x3xf32>, tensor<500x3xi32>) -> (tensor<500x3xf32>, tensor<500x3xi32>) loc("top_k#0")
  %cst_3 = arith.constant 0x7F800000 : f32
  %15 = tensor.empty() : tensor<700xf32>
  %16 = linalg.fill ins(%cst_3 : f32) outs(%15 : tensor<700xf32>) -> tensor<700xf32> loc("fill#3")
  %cst_4 = arith.constant 2147483647 : i32
  %17 = tensor.empty() : tensor<700xi32>
  %18 = linalg.fill ins(%cst_4 : i32) outs(%17 : tensor<700xi32>) -> tensor<700xi32> loc("fill#4")
  %19, %20 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_j], iterator_types = ["reduction", "parallel"]}
      ins(%6 : tensor<500x700xf32>) outs(%16, %18 : tensor<700xf32>, tensor<700xi32>) {
  ^bb0(%in: f32, %out: f32, %out_1: i32):
    %t0 = linalg.index 0 : index
    %t1 = arith.index_cast %t0 : index to i32
    %t2 = arith.cmpf olt, %in, %out : f32
    %t3 = arith.cmpf oeq, %in, %out : f32
    %t4 = arith.cmpf une, %in, %in : f32
    %t5 = arith.cmpf oeq, %out, %out : f32
    %t6 = arith.andi %t4, %t5 : i1
    %t7 = arith.ori %t2, %t6 : i1
    %t8 = arith.ori %t3, %t4 : i1
    %t9 = arith.cmpi slt, %t1, %out_1 : i32
    %t10 = arith.andi %t8, %t9 : i1
    %t11 = arith.ori %t7, %t10 : i1
    %t12 = arith.select %t11, %in, %out : f32
    %t13 = arith.select %t11, %t1, %out_1 : i32
    linalg.yield %t12, %t13 : f32, i32
  } -> (tensor<700xf32>, tensor<700xi32>) loc("argmin#0")
  return %13, %14, %20 : tensor<500x3xf32>, tensor<500x3xi32>, tensor<700xi32>
}

