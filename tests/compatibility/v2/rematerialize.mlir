#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @three_layers(%arg0: tensor<256x16xf32>, %arg1: tensor<16x16xf32>) -> tensor<256x16xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<256x16xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("fill#0")
  %c0 = arith.constant 0 : index
  %c256 = arith.constant 256 : index
  %c64 = arith.constant 64 : index
  %2 = scf.for %i = %c0 to %c256 step %c64 iter_args(%acc = %1) -> (tensor<256x16xf32>) {
    %3 = tensor.extract_slice %acc[%i, 0] [64, 16] [1, 1] : tensor<256x16xf32> to tensor<64x16xf32>
    %4 = tensor.extract_slice %arg0[%i, 0] [64, 16] [1, 1] : tensor<256x16xf32> to tensor<64x16xf32>
    %5 = linalg.matmul ins(%4, %arg1 : tensor<64x16xf32>, tensor<16x16xf32>) outs(%3 : tensor<64x16xf32>) -> tensor<64x16xf32> loc("dot_general#0/dot_general#0")
    %6 = tensor.insert_slice %5 into %acc[%i, 0] [64, 16] [1, 1] : tensor<64x16xf32> into tensor<256x16xf32>
    scf.yield %6 : tensor<256x16xf32>
  } loc("dot_general#0/for")
  %cst_1 = arith.constant 4.0 : f32
  %7 = tensor.empty() : tensor<256x16xf32>
  %8 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%2, %cst_1 : tensor<256x16xf32>, f32) outs(%7 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("div#0")
  %9 = tensor.empty() : tensor<256x16xf32>
  %10 = linalg.tanh ins(%8 : tensor<256x16xf32>) outs(%9 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("tanh#0")
  %cst_2 = arith.constant 1.0 : f32
  %11 = tensor.empty() : tensor<256x16xf32>
  %12 = tensor.empty() : tensor<256x16xf32>
  %13 = linalg.fill ins(%cst : f32) outs(%12 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("fill#1")
  %14 = linalg.matmul ins(%10, %arg1 : tensor<256x16xf32>, tensor<16x16xf32>) outs(%13 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("dot_general#1")
  %15 = tensor.empty() : tensor<256x16xf32>
  %16 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%14, %cst_1 : tensor<256x16xf32>, f32) outs(%15 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("div#1")
  %17 = tensor.empty() : tensor<256x16xf32>
  %18 = linalg.tanh ins(%16 : tensor<256x16xf32>) outs(%17 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("tanh#1")
  %19 = tensor.empty() : tensor<256x16xf32>
  %20 = tensor.empty() : tensor<256x16xf32>
  %21 = linalg.fill ins(%cst : f32) outs(%20 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("fill#2")
  %22 = linalg.matmul ins(%18, %arg1 : tensor<256x16xf32>, tensor<16x16xf32>) outs(%21 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("dot_general#2")
  %23 = tensor.empty() : tensor<256x16xf32>
  %24 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%22, %cst_1 : tensor<256x16xf32>, f32) outs(%23 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("div#2")
  %25 = tensor.empty() : tensor<256x16xf32>
  %26 = linalg.tanh ins(%24 : tensor<256x16xf32>) outs(%25 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("tanh#2")
  %27 = tensor.empty() : tensor<256x16xf32>
  %28 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_2, %26 : f32, tensor<256x16xf32>) outs(%27 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("sub#2")
  %29 = tensor.empty() : tensor<256x16xf32>
  %30 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%26 : tensor<256x16xf32>) outs(%29 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.cos %in : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("cos#0")
  %31 = tensor.empty() : tensor<256x16xf32>
  %32 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_2, %30 : f32, tensor<256x16xf32>) outs(%31 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("mul#0")
  %33 = tensor.empty() : tensor<256x16xf32>
  %34 = linalg.mul ins(%32, %28 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%33 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("mul#1")
  %35 = tensor.empty() : tensor<256x16xf32>
  %36 = linalg.mul ins(%34, %26 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%35 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("mul#2")
  %37 = tensor.empty() : tensor<256x16xf32>
  %38 = linalg.add ins(%34, %36 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%37 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("add#0")
  %39 = tensor.empty() : tensor<256x16xf32>
  %40 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%38, %cst_1 : tensor<256x16xf32>, f32) outs(%39 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("div#3")
  %41 = tensor.empty() : tensor<256x16xf32>
  %42 = linalg.fill ins(%cst : f32) outs(%41 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("fill#3")
  %43 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%40, %arg1 : tensor<256x16xf32>, tensor<16x16xf32>) outs(%42 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<256x16xf32> loc("dot_general#3")
  %44 = tensor.empty() : tensor<256x16xf32>
  %45, %46 = "jax.optimization_barrier"(%18, %43) : (tensor<256x16xf32>, tensor<256x16xf32>) -> (tensor<256x16xf32>, tensor<256x16xf32>)
  %47 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_2, %45 : f32, tensor<256x16xf32>) outs(%19 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("sub#1")
  %48 = linalg.mul ins(%46, %47 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%44 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("mul#3")
  %49 = tensor.empty() : tensor<256x16xf32>
  %50 = linalg.mul ins(%48, %45 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%49 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("mul#4")
  %51 = tensor.empty() : tensor<256x16xf32>
  %52 = linalg.add ins(%48, %50 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%51 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("add#1")
  %53 = tensor.empty() : tensor<256x16xf32>
  %54 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%52, %cst_1 : tensor<256x16xf32>, f32) outs(%53 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("div#4")
  %55 = tensor.empty() : tensor<256x16xf32>
  %56 = linalg.fill ins(%cst : f32) outs(%55 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("fill#4")
  %57 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%54, %arg1 : tensor<256x16xf32>, tensor<16x16xf32>) outs(%56 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<256x16xf32> loc("dot_general#4")
  %58 = tensor.empty() : tensor<256x16xf32>
  %59, %60 = "jax.optimization_barrier"(%10, %57) : (tensor<256x16xf32>, tensor<256x16xf32>) -> (tensor<256x16xf32>, tensor<256x16xf32>)
  %61 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_2, %59 : f32, tensor<256x16xf32>) outs(%11 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("sub#0")
  %62 = linalg.mul ins(%60, %61 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%58 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("mul#5")
  %63 = tensor.empty() : tensor<256x16xf32>
  %64 = linalg.mul ins(%62, %59 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%63 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("mul#6")
  %65 = tensor.empty() : tensor<256x16xf32>
  %66 = linalg.add ins(%62, %64 : tensor<256x16xf32>, tensor<256x16xf32>) outs(%65 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("add#2")
  %67 = tensor.empty() : tensor<256x16xf32>
  %68 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%66, %cst_1 : tensor<256x16xf32>, f32) outs(%67 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<256x16xf32> loc("div#5")
  %69 = tensor.empty() : tensor<256x16xf32>
  %70 = linalg.fill ins(%cst : f32) outs(%69 : tensor<256x16xf32>) -> tensor<256x16xf32> loc("fill#5")
  %71 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%68, %arg1 : tensor<256x16xf32>, tensor<16x16xf32>) outs(%70 : tensor<256x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<256x16xf32> loc("dot_general#5")
  return %71 : tensor<256x16xf32>
}

