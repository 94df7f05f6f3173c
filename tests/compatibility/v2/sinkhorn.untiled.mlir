#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#i_i = affine_map<(d0) -> (d0)>
func.func @sinkhorn(%arg0: tensor<500x8xf32>, %arg1: tensor<700x8xf32>) -> tensor<700xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<500x700xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<500x700xf32>) -> tensor<500x700xf32> loc("fill#0")
  %2 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%arg0, %arg1 : tensor<500x8xf32>, tensor<700x8xf32>) outs(%1 : tensor<500x700xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<500x700xf32> loc("dot_general#0")
  %3 = tensor.empty() : tensor<500x700xf32>
  %4 = linalg.abs ins(%2 : tensor<500x700xf32>) outs(%3 : tensor<500x700xf32>) -> tensor<500x700xf32> loc("abs#0")
  %5 = tensor.empty() : tensor<700xf32>
  %6 = linalg.fill ins(%cst : f32) outs(%5 : tensor<700xf32>) -> tensor<700xf32> loc("fill#1")
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %7 = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %6) -> (tensor<700xf32>) {
    %8 = tensor.empty() : tensor<500x700xf32>
    %9 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %4 : tensor<700xf32>, tensor<500x700xf32>) outs(%8 : tensor<500x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500x700xf32> loc("sub#0")
    %cst_1 = arith.constant 0xFF800000 : f32
    %10 = tensor.empty() : tensor<500xf32>
    %11 = linalg.fill ins(%cst_1 : f32) outs(%10 : tensor<500xf32>) -> tensor<500xf32> loc("fill#2")
    %12 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%9 : tensor<500x700xf32>) outs(%11 : tensor<500xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.maximumf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("reduce_max#0")
    %13 = tensor.empty() : tensor<500xf32>
    %14 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_1, %12 : f32, tensor<500xf32>) outs(%13 : tensor<500xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("max#0")
    %15 = tensor.empty() : tensor<500xi1>
    %16 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%14 : tensor<500xf32>) outs(%15 : tensor<500xi1>) {
    ^bb0(%in: f32, %out: i1):
      %t0 = math.isfinite %in : f32
      linalg.yield %t0 : i1
    } -> tensor<500xi1> loc("is_finite#0")
    %17 = tensor.empty() : tensor<500xf32>
    %18 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%16, %cst, %14 : tensor<500xi1>, f32, tensor<500xf32>) outs(%17 : tensor<500xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("select_n#0")
    %19 = tensor.empty() : tensor<500x700xf32>
    %20 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%9, %18 : tensor<500x700xf32>, tensor<500xf32>) outs(%19 : tensor<500x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500x700xf32> loc("sub#1")
    %21 = tensor.empty() : tensor<500x700xf32>
    %22 = linalg.exp ins(%20 : tensor<500x700xf32>) outs(%21 : tensor<500x700xf32>) -> tensor<500x700xf32> loc("exp#0")
    %23 = tensor.empty() : tensor<500xf32>
    %24 = linalg.fill ins(%cst : f32) outs(%23 : tensor<500xf32>) -> tensor<500xf32> loc("fill#3")
    %25 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%22 : tensor<500x700xf32>) outs(%24 : tensor<500xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("reduce_sum#0")
    %26 = tensor.empty() : tensor<500xf32>
    %27 = linalg.abs ins(%25 : tensor<500xf32>) outs(%26 : tensor<500xf32>) -> tensor<500xf32> loc("abs#1")
    %28 = tensor.empty() : tensor<500xf32>
    %29 = linalg.log ins(%27 : tensor<500xf32>) outs(%28 : tensor<500xf32>) -> tensor<500xf32> loc("log#0")
    %30 = tensor.empty() : tensor<500xf32>
    %31 = linalg.add ins(%29, %18 : tensor<500xf32>, tensor<500xf32>) outs(%30 : tensor<500xf32>) -> tensor<500xf32> loc("add#0")
    %32 = tensor.empty() : tensor<500xf32>
    %33 = linalg.negf ins(%31 : tensor<500xf32>) outs(%32 : tensor<500xf32>) -> tensor<500xf32> loc("neg#0")
    %34 = tensor.empty() : tensor<500x700xf32>
    %35 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%33, %4 : tensor<500xf32>, tensor<500x700xf32>) outs(%34 : tensor<500x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500x700xf32> loc("sub#2")
    %36 = tensor.empty() : tensor<700xf32>
    %37 = linalg.fill ins(%cst_1 : f32) outs(%36 : tensor<700xf32>) -> tensor<700xf32> loc("fill#4")
    %38 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
        ins(%35 : tensor<500x700xf32>) outs(%37 : tensor<700xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.maximumf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_max#1")
    %39 = tensor.empty() : tensor<700xf32>
    %40 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_1, %38 : f32, tensor<700xf32>) outs(%39 : tensor<700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("max#1")
    %41 = tensor.empty() : tensor<700xi1>
    %42 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%40 : tensor<700xf32>) outs(%41 : tensor<700xi1>) {
    ^bb0(%in: f32, %out: i1):
      %t0 = math.isfinite %in : f32
      linalg.yield %t0 : i1
    } -> tensor<700xi1> loc("is_finite#1")
    %43 = tensor.empty() : tensor<700xf32>
    %44 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%42, %cst, %40 : tensor<700xi1>, f32, tensor<700xf32>) outs(%43 : tensor<700xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("select_n#1")
    %45 = tensor.empty() : tensor<500x700xf32>
    %46 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%35, %44 : tensor<500x700xf32>, tensor<700xf32>) outs(%45 : tensor<500x700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500x700xf32> loc("sub#3")
    %47 = tensor.empty() : tensor<500x700xf32>
    %48 = linalg.exp ins(%46 : tensor<500x700xf32>) outs(%47 : tensor<500x700xf32>) -> tensor<500x700xf32> loc("exp#1")
    %49 = tensor.empty() : tensor<700xf32>
    %50 = linalg.fill ins(%cst : f32) outs(%49 : tensor<700xf32>) -> tensor<700xf32> loc("fill#5")
    %51 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
        ins(%48 : tensor<500x700xf32>) outs(%50 : tensor<700xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_sum#1")
    %52 = tensor.empty() : tensor<700xf32>
    %53 = linalg.abs ins(%51 : tensor<700xf32>) outs(%52 : tensor<700xf32>) -> tensor<700xf32> loc("abs#2")
    %54 = tensor.empty() : tensor<700xf32>
    %55 = linalg.log ins(%53 : tensor<700xf32>) outs(%54 : tensor<700xf32>) -> tensor<700xf32> loc("log#1")
    %56 = tensor.empty() : tensor<700xf32>
    %57 = linalg.add ins(%55, %44 : tensor<700xf32>, tensor<700xf32>) outs(%56 : tensor<700xf32>) -> tensor<700xf32> loc("add#1")
    %58 = tensor.empty() : tensor<700xf32>
    %59 = linalg.negf ins(%57 : tensor<700xf32>) outs(%58 : tensor<700xf32>) -> tensor<700xf32> loc("neg#1")
    scf.yield %59 : tensor<700xf32>
  } loc("scan#0")
  return %7 : tensor<700xf32>
}

