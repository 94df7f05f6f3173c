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
  %0 = tensor.empty() : tensor<700xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<700xf32>) -> tensor<700xf32> loc("fill#1")
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %cst_1 = arith.constant 0xFF800000 : f32
  %c500 = arith.constant 500 : index
  %c25 = arith.constant 25 : index
  %cst_2 = arith.constant 0x7F800000 : f32
  %2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %1) -> (tensor<700xf32>) {
    %3 = tensor.empty() : tensor<700xf32>
    %4 = linalg.fill ins(%cst_1 : f32) outs(%3 : tensor<700xf32>) -> tensor<700xf32> loc("fill#4")
    %5 = tensor.empty() : tensor<700xf32>
    %6 = tensor.empty() : tensor<700xi1>
    %7 = tensor.empty() : tensor<700xf32>
    %8 = tensor.empty() : tensor<700xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%8 : tensor<700xf32>) -> tensor<700xf32> loc("reduce_max#0/reduce_max#0")
    %10, %11 = scf.for %j = %c0 to %c500 step %c25 iter_args(%acc_1 = %4, %acc_2 = %9) -> (tensor<700xf32>, tensor<700xf32>) {
      %12 = tensor.empty() : tensor<25xf32>
      %13 = linalg.fill ins(%cst_1 : f32) outs(%12 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/reduce_max#0.1")
      %14 = linalg.fill ins(%cst : f32) outs(%12 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/reduce_max#0.2")
      %15 = tensor.empty() : tensor<25x700xf32>
      %16 = linalg.fill ins(%cst : f32) outs(%15 : tensor<25x700xf32>) -> tensor<25x700xf32> loc("reduce_max#0/fill#0")
      %17 = tensor.extract_slice %arg0[%j, 0] [25, 8] [1, 1] : tensor<500x8xf32> to tensor<25x8xf32>
      %18 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%17, %arg1 : tensor<25x8xf32>, tensor<700x8xf32>) outs(%16 : tensor<25x700xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<25x700xf32> loc("reduce_max#0/dot_general#0")
      %19 = tensor.empty() : tensor<25x700xf32>
      %20 = linalg.abs ins(%18 : tensor<25x700xf32>) outs(%19 : tensor<25x700xf32>) -> tensor<25x700xf32> loc("reduce_max#0/abs#0")
      %21 = tensor.empty() : tensor<25x700xf32>
      %22 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%acc, %20 : tensor<700xf32>, tensor<25x700xf32>) outs(%21 : tensor<25x700xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25x700xf32> loc("reduce_max#0/sub#0")
      %23 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%22 : tensor<25x700xf32>) outs(%13 : tensor<25xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<25xf32> loc("reduce_max#0/reduce_max#0.3")
      %24 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%cst_1, %23 : f32, tensor<25xf32>) outs(%12 : tensor<25xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.maximumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25xf32> loc("reduce_max#0/max#0")
      %25 = tensor.empty() : tensor<25xi1>
      %26 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%24 : tensor<25xf32>) outs(%25 : tensor<25xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<25xi1> loc("reduce_max#0/is_finite#0")
      %27 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%26, %cst, %24 : tensor<25xi1>, f32, tensor<25xf32>) outs(%12 : tensor<25xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25xf32> loc("reduce_max#0/select_n#0")
      %28 = tensor.empty() : tensor<25x700xf32>
      %29 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%22, %27 : tensor<25x700xf32>, tensor<25xf32>) outs(%28 : tensor<25x700xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25x700xf32> loc("reduce_max#0/sub#1")
      %30 = tensor.empty() : tensor<25x700xf32>
      %31 = linalg.exp ins(%29 : tensor<25x700xf32>) outs(%30 : tensor<25x700xf32>) -> tensor<25x700xf32> loc("reduce_max#0/exp#0")
      %32 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
          ins(%31 : tensor<25x700xf32>) outs(%14 : tensor<25xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<25xf32> loc("reduce_max#0/reduce_sum#0")
      %33 = linalg.abs ins(%32 : tensor<25xf32>) outs(%12 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/abs#1")
      %34 = linalg.log ins(%33 : tensor<25xf32>) outs(%12 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/log#0")
      %35 = linalg.add ins(%34, %27 : tensor<25xf32>, tensor<25xf32>) outs(%12 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/add#0")
      %36 = linalg.negf ins(%35 : tensor<25xf32>) outs(%12 : tensor<25xf32>) -> tensor<25xf32> loc("reduce_max#0/neg#0")
      %37 = tensor.empty() : tensor<25x700xf32>
      %38 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%36, %20 : tensor<25xf32>, tensor<25x700xf32>) outs(%37 : tensor<25x700xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25x700xf32> loc("reduce_max#0/sub#2")
      %39 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
          ins(%38 : tensor<25x700xf32>) outs(%acc_1 : tensor<700xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.maximumf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<700xf32> loc("reduce_max#0/reduce_max#1")
      %40 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%39 : tensor<700xf32>) outs(%6 : tensor<700xi1>) {
      ^bb0(%in: f32, %out: i1):
        %t0 = math.isfinite %in : f32
        linalg.yield %t0 : i1
      } -> tensor<700xi1> loc("reduce_max#0/reduce_max#1.1")
      %41 = tensor.empty() : tensor<700xf32>
      %42 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%40, %cst, %39 : tensor<700xi1>, f32, tensor<700xf32>) outs(%41 : tensor<700xf32>) {
      ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
        %t0 = arith.select %in, %in_2, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<700xf32> loc("reduce_max#0/reduce_max#1.2")
      %43 = tensor.empty() : tensor<25x700xf32>
      %44 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%38, %42 : tensor<25x700xf32>, tensor<700xf32>) outs(%43 : tensor<25x700xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<25x700xf32> loc("reduce_max#0/sub#3")
      %45 = tensor.empty() : tensor<25x700xf32>
      %46 = linalg.exp ins(%44 : tensor<25x700xf32>) outs(%45 : tensor<25x700xf32>) -> tensor<25x700xf32> loc("reduce_max#0/exp#1")
      %47 = tensor.empty() : tensor<700xf32>
      %48 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%acc_1, %42 : tensor<700xf32>, tensor<700xf32>) outs(%47 : tensor<700xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.minimumf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<700xf32> loc("reduce_max#0/reduce_sum#1.2")
      %49 = tensor.empty() : tensor<700xf32>
      %50 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%48, %42 : tensor<700xf32>, tensor<700xf32>) outs(%49 : tensor<700xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<700xf32> loc("reduce_max#0/reduce_sum#1.3")
      %51 = tensor.empty() : tensor<700xf32>
      %52 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
          ins(%50 : tensor<700xf32>) outs(%51 : tensor<700xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = math.exp %in : f32
        linalg.yield %t0 : f32
      } -> tensor<700xf32> loc("reduce_max#0/reduce_sum#1.4")
      %53 = tensor.empty() : tensor<700xf32>
      %54 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
          ins(%52, %acc_2 : tensor<700xf32>, tensor<700xf32>) outs(%53 : tensor<700xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<700xf32> loc("reduce_max#0/reduce_sum#1.5")
      %55 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
          ins(%46 : tensor<25x700xf32>) outs(%54 : tensor<700xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<700xf32> loc("reduce_max#0/reduce_sum#1.6")
      scf.yield %39, %55 : tensor<700xf32>, tensor<700xf32>
    } loc("reduce_max#0/for")
    %56 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_1, %10 : f32, tensor<700xf32>) outs(%5 : tensor<700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("max#1")
    %57 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%56 : tensor<700xf32>) outs(%6 : tensor<700xi1>) {
    ^bb0(%in: f32, %out: i1):
      %t0 = math.isfinite %in : f32
      linalg.yield %t0 : i1
    } -> tensor<700xi1> loc("is_finite#1")
    %58 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%57, %cst, %56 : tensor<700xi1>, f32, tensor<700xf32>) outs(%7 : tensor<700xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("select_n#1")
    %59 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%10, %cst_2 : tensor<700xf32>, f32) outs(%6 : tensor<700xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf olt, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<700xi1> loc("reduce_max#0/reduce_sum#1.7")
    %60 = tensor.empty() : tensor<700xf32>
    %61 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%59, %cst, %10 : tensor<700xi1>, f32, tensor<700xf32>) outs(%60 : tensor<700xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_max#0/reduce_sum#1.8")
    %62 = tensor.empty() : tensor<700xf32>
    %63 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%61, %58 : tensor<700xf32>, tensor<700xf32>) outs(%62 : tensor<700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_max#0/reduce_sum#1.9")
    %64 = tensor.empty() : tensor<700xf32>
    %65 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%63 : tensor<700xf32>) outs(%64 : tensor<700xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.exp %in : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_max#0/reduce_sum#1.10")
    %66 = tensor.empty() : tensor<700xf32>
    %67 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%65, %11 : tensor<700xf32>, tensor<700xf32>) outs(%66 : tensor<700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_max#0/reduce_sum#1.11")
    %68 = tensor.empty() : tensor<700xf32>
    %69 = linalg.abs ins(%67 : tensor<700xf32>) outs(%68 : tensor<700xf32>) -> tensor<700xf32> loc("abs#2")
    %70 = tensor.empty() : tensor<700xf32>
    %71 = linalg.log ins(%69 : tensor<700xf32>) outs(%70 : tensor<700xf32>) -> tensor<700xf32> loc("log#1")
    %72 = tensor.empty() : tensor<700xf32>
    %73 = linalg.add ins(%71, %58 : tensor<700xf32>, tensor<700xf32>) outs(%72 : tensor<700xf32>) -> tensor<700xf32> loc("add#1")
    %74 = tensor.empty() : tensor<700xf32>
    %75 = linalg.negf ins(%73 : tensor<700xf32>) outs(%74 : tensor<700xf32>) -> tensor<700xf32> loc("neg#1")
    scf.yield %75 : tensor<700xf32>
  } loc("scan#0")
  return %2 : tensor<700xf32>
}

