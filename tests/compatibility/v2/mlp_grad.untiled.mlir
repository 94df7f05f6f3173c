#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @lambda(%arg0: tensor<1024x8xf32>, %arg1: tensor<8x256xf32>, %arg2: tensor<256x8xf32>) -> (tensor<1024x8xf32>, tensor<8x256xf32>, tensor<256x8xf32>) {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<1024x256xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("fill#0")
  %2 = linalg.matmul ins(%arg0, %arg1 : tensor<1024x8xf32>, tensor<8x256xf32>) outs(%1 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("dot_general#0")
  %3 = tensor.empty() : tensor<1024x256xf32>
  %4 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2 : tensor<1024x256xf32>) outs(%3 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.mulf %in, %in : f32
    %t1 = arith.mulf %t0, %in : f32
    linalg.yield %t1 : f32
  } -> tensor<1024x256xf32> loc("integer_pow#0")
  %5 = tensor.empty() : tensor<1024x256xf32>
  %6 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2 : tensor<1024x256xf32>) outs(%5 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.mulf %in, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("integer_pow#1")
  %cst_1 = arith.constant 3.0 : f32
  %7 = tensor.empty() : tensor<1024x256xf32>
  %8 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_1, %6 : f32, tensor<1024x256xf32>) outs(%7 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#0")
  %cst_2 = arith.constant 0.044715 : f32
  %9 = tensor.empty() : tensor<1024x256xf32>
  %10 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_2, %4 : f32, tensor<1024x256xf32>) outs(%9 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#1")
  %11 = tensor.empty() : tensor<1024x256xf32>
  %12 = linalg.add ins(%2, %10 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%11 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("add#0")
  %cst_3 = arith.constant 0.7978846 : f32
  %13 = tensor.empty() : tensor<1024x256xf32>
  %14 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_3, %12 : f32, tensor<1024x256xf32>) outs(%13 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#2")
  %15 = tensor.empty() : tensor<1024x256xf32>
  %16 = linalg.tanh ins(%14 : tensor<1024x256xf32>) outs(%15 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("tanh#0")
  %cst_4 = arith.constant 1.0 : f32
  %17 = tensor.empty() : tensor<1024x256xf32>
  %18 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_4, %16 : f32, tensor<1024x256xf32>) outs(%17 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("sub#0")
  %19 = tensor.empty() : tensor<1024x256xf32>
  %20 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_4, %16 : f32, tensor<1024x256xf32>) outs(%19 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.addf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("add#1")
  %cst_5 = arith.constant 0.5 : f32
  %21 = tensor.empty() : tensor<1024x256xf32>
  %22 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_5, %20 : f32, tensor<1024x256xf32>) outs(%21 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#3")
  %23 = tensor.empty() : tensor<1024x256xf32>
  %24 = linalg.mul ins(%2, %22 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%23 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("mul#4")
  %25 = tensor.empty() : tensor<1024xf32>
  %26 = linalg.fill ins(%cst_4 : f32) outs(%25 : tensor<1024xf32>) -> tensor<1024xf32> loc("fill#1")
  %27 = tensor.empty() : tensor<256xf32>
  %28 = linalg.fill ins(%cst : f32) outs(%27 : tensor<256xf32>) -> tensor<256xf32> loc("fill#2")
  %29 = linalg.vecmat ins(%26, %24 : tensor<1024xf32>, tensor<1024x256xf32>) outs(%28 : tensor<256xf32>) -> tensor<256xf32> loc("dot_general#1")
  %30 = tensor.empty() : tensor<8xf32>
  %31 = linalg.fill ins(%cst_4 : f32) outs(%30 : tensor<8xf32>) -> tensor<8xf32> loc("fill#3")
  %32 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%31, %arg2 : tensor<8xf32>, tensor<256x8xf32>) outs(%28 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<256xf32> loc("dot_general#2")
  %33 = tensor.empty() : tensor<1024x256xf32>
  %34 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2, %32 : tensor<1024x256xf32>, tensor<256xf32>) outs(%33 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#5")
  %35 = tensor.empty() : tensor<1024x256xf32>
  %36 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%32, %22 : tensor<256xf32>, tensor<1024x256xf32>) outs(%35 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#6")
  %37 = tensor.empty() : tensor<1024x256xf32>
  %38 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_5, %34 : f32, tensor<1024x256xf32>) outs(%37 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#7")
  %39 = tensor.empty() : tensor<1024x256xf32>
  %40 = linalg.mul ins(%38, %18 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%39 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("mul#8")
  %41 = tensor.empty() : tensor<1024x256xf32>
  %42 = linalg.mul ins(%40, %16 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%41 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("mul#9")
  %43 = tensor.empty() : tensor<1024x256xf32>
  %44 = linalg.add ins(%40, %42 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%43 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("add#2")
  %45 = tensor.empty() : tensor<1024x256xf32>
  %46 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_3, %44 : f32, tensor<1024x256xf32>) outs(%45 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#10")
  %47 = tensor.empty() : tensor<1024x256xf32>
  %48 = linalg.add ins(%36, %46 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%47 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("add#3")
  %49 = tensor.empty() : tensor<1024x256xf32>
  %50 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_2, %46 : f32, tensor<1024x256xf32>) outs(%49 : tensor<1024x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x256xf32> loc("mul#11")
  %51 = tensor.empty() : tensor<1024x256xf32>
  %52 = linalg.mul ins(%50, %8 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%51 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("mul#12")
  %53 = tensor.empty() : tensor<1024x256xf32>
  %54 = linalg.add ins(%48, %52 : tensor<1024x256xf32>, tensor<1024x256xf32>) outs(%53 : tensor<1024x256xf32>) -> tensor<1024x256xf32> loc("add#4")
  %55 = tensor.empty() : tensor<8x256xf32>
  %56 = linalg.fill ins(%cst : f32) outs(%55 : tensor<8x256xf32>) -> tensor<8x256xf32> loc("fill#4")
  %57 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%54, %arg0 : tensor<1024x256xf32>, tensor<1024x8xf32>) outs(%56 : tensor<8x256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<8x256xf32> loc("dot_general#3")
  %58 = tensor.empty() : tensor<1024x8xf32>
  %59 = linalg.fill ins(%cst : f32) outs(%58 : tensor<1024x8xf32>) -> tensor<1024x8xf32> loc("fill#5")
  %60 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%54, %arg1 : tensor<1024x256xf32>, tensor<8x256xf32>) outs(%59 : tensor<1024x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<1024x8xf32> loc("dot_general#4")
  %61 = tensor.empty() : tensor<1024x8xf32>
  %62 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_4, %60 : f32, tensor<1024x8xf32>) outs(%61 : tensor<1024x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.addf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x8xf32> loc("add#5")
  %63 = tensor.empty() : tensor<256x8xf32>
  %64 = linalg.generic {indexing_maps = [#ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%29 : tensor<256xf32>) outs(%63 : tensor<256x8xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<256x8xf32> loc("copy#0")
  return %62, %57, %64 : tensor<1024x8xf32>, tensor<8x256xf32>, tensor<256x8xf32>
}

