#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
func.func @sinkhorn(%arg0: tensor<500x8xf32>, %arg1: tensor<700x8xf32>) -> tensor<700xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<700xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<700xf32>) -> tensor<700xf32> loc("fill#1")
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %cst_1 = arith.constant 0xFF800000 : f32
  %c500 = arith.constant 500 : index
  %c50 = arith.constant 50 : index
  %c352 = arith.constant 352 : index
  %c704 = arith.constant 704 : index
  %cst_2 = arith.constant 0x7F800000 : f32
  %2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %1) -> (tensor<700xf32>) {
    %3 = tensor.empty() : tensor<500xf32>
    %4 = linalg.fill ins(%cst_1 : f32) outs(%3 : tensor<500xf32>) -> tensor<500xf32> loc("fill#2")
    %5 = tensor.empty() : tensor<500xf32>
    %6 = tensor.empty() : tensor<500xi1>
    %7 = tensor.empty() : tensor<500xf32>
    %8 = tensor.empty() : tensor<500xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%8 : tensor<500xf32>) -> tensor<500xf32> loc("reduce_max#0/reduce_max#0")
    %10, %11 = scf.for %j = %c0 to %c500 step %c50 iter_args(%acc_1 = %4, %acc_2 = %9) -> (tensor<500xf32>, tensor<500xf32>) {
      %12 = tensor.extract_slice %acc_1[%j] [50] [1] : tensor<500xf32> to tensor<50xf32>
      %13 = tensor.extract_slice %acc_2[%j] [50] [1] : tensor<500xf32> to tensor<50xf32>
      %14 = tensor.extract_slice %arg0[%j, 0] [50, 8] [1, 1] : tensor<500x8xf32> to tensor<50x8xf32>
      %15, %16 = scf.for %k = %c0 to %c352 step %c352 iter_args(%acc_3 = %12, %acc_4 = %13) -> (tensor<50xf32>, tensor<50xf32>) {
        %17 = tensor.empty() : tensor<50x352xf32>
        %18 = linalg.fill ins(%cst : f32) outs(%17 : tensor<50x352xf32>) -> tensor<50x352xf32> loc("reduce_max#0/fill#0")
        %19 = tensor.extract_slice %arg1[%k, 0] [352, 8] [1, 1] : tensor<700x8xf32> to tensor<352x8xf32>
        %20 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
            ins(%14, %19 : tensor<50x8xf32>, tensor<352x8xf32>) outs(%18 : tensor<50x352xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          %t1 = arith.addf %out, %t0 : f32
          linalg.yield %t1 : f32
        } -> tensor<50x352xf32> loc("reduce_max#0/dot_general#0")
        %21 = tensor.empty() : tensor<50x352xf32>
        %22 = linalg.abs ins(%20 : tensor<50x352xf32>) outs(%21 : tensor<50x352xf32>) -> tensor<50x352xf32> loc("reduce_max#0/abs#0")
        %23 = tensor.empty() : tensor<50x352xf32>
        %24 = tensor.extract_slice %acc[%k] [352] [1] : tensor<700xf32> to tensor<352xf32>
        %25 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%24, %22 : tensor<352xf32>, tensor<50x352xf32>) outs(%23 : tensor<50x352xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50x352xf32> loc("reduce_max#0/sub#0")
        %26 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%25 : tensor<50x352xf32>) outs(%acc_3 : tensor<50xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.maximumf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_max#0.1")
        %27 = tensor.empty() : tensor<50xi1>
        %28 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%26 : tensor<50xf32>) outs(%27 : tensor<50xi1>) {
        ^bb0(%in: f32, %out: i1):
          %t0 = math.isfinite %in : f32
          linalg.yield %t0 : i1
        } -> tensor<50xi1> loc("reduce_max#0/reduce_max#0.2")
        %29 = tensor.empty() : tensor<50xf32>
        %30 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%28, %cst, %26 : tensor<50xi1>, f32, tensor<50xf32>) outs(%29 : tensor<50xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_max#0.3")
        %31 = tensor.empty() : tensor<50x352xf32>
        %32 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%25, %30 : tensor<50x352xf32>, tensor<50xf32>) outs(%31 : tensor<50x352xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50x352xf32> loc("reduce_max#0/sub#1")
        %33 = tensor.empty() : tensor<50x352xf32>
        %34 = linalg.exp ins(%32 : tensor<50x352xf32>) outs(%33 : tensor<50x352xf32>) -> tensor<50x352xf32> loc("reduce_max#0/exp#0")
        %35 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%acc_3, %30 : tensor<50xf32>, tensor<50xf32>) outs(%29 : tensor<50xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.2")
        %36 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%35, %30 : tensor<50xf32>, tensor<50xf32>) outs(%29 : tensor<50xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.3")
        %37 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%36 : tensor<50xf32>) outs(%29 : tensor<50xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = math.exp %in : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.4")
        %38 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%37, %acc_4 : tensor<50xf32>, tensor<50xf32>) outs(%29 : tensor<50xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.5")
        %39 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%34 : tensor<50x352xf32>) outs(%38 : tensor<50xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.addf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.6")
        scf.yield %26, %39 : tensor<50xf32>, tensor<50xf32>
      } loc("reduce_max#0/for.1")
      %40, %41 = scf.for %k = %c352 to %c704 step %c352 iter_args(%acc_3 = %15, %acc_4 = %16) -> (tensor<50xf32>, tensor<50xf32>) {
        %42 = tensor.empty() : tensor<50x348xf32>
        %43 = linalg.fill ins(%cst : f32) outs(%42 : tensor<50x348xf32>) -> tensor<50x348xf32> loc("reduce_max#0/fill#0.1")
        %44 = tensor.extract_slice %arg1[%k, 0] [348, 8] [1, 1] : tensor<700x8xf32> to tensor<348x8xf32>
        %45 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
            ins(%14, %44 : tensor<50x8xf32>, tensor<348x8xf32>) outs(%43 : tensor<50x348xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          %t1 = arith.addf %out, %t0 : f32
          linalg.yield %t1 : f32
        } -> tensor<50x348xf32> loc("reduce_max#0/dot_general#0.1")
        %46 = tensor.empty() : tensor<50x348xf32>
        %47 = linalg.abs ins(%45 : tensor<50x348xf32>) outs(%46 : tensor<50x348xf32>) -> tensor<50x348xf32> loc("reduce_max#0/abs#0.1")
        %48 = tensor.empty() : tensor<50x348xf32>
        %49 = tensor.extract_slice %acc[%k] [348] [1] : tensor<700xf32> to tensor<348xf32>
        %50 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%49, %47 : tensor<348xf32>, tensor<50x348xf32>) outs(%48 : tensor<50x348xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50x348xf32> loc("reduce_max#0/sub#0.1")
        %51 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%50 : tensor<50x348xf32>) outs(%acc_3 : tensor<50xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.maximumf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_max#0.4")
        %52 = tensor.empty() : tensor<50xi1>
        %53 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%51 : tensor<50xf32>) outs(%52 : tensor<50xi1>) {
        ^bb0(%in: f32, %out: i1):
          %t0 = math.isfinite %in : f32
          linalg.yield %t0 : i1
        } -> tensor<50xi1> loc("reduce_max#0/reduce_max#0.5")
        %54 = tensor.empty() : tensor<50xf32>
        %55 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%53, %cst, %51 : tensor<50xi1>, f32, tensor<50xf32>) outs(%54 : tensor<50xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_max#0.6")
        %56 = tensor.empty() : tensor<50x348xf32>
        %57 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%50, %55 : tensor<50x348xf32>, tensor<50xf32>) outs(%56 : tensor<50x348xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50x348xf32> loc("reduce_max#0/sub#1.1")
        %58 = tensor.empty() : tensor<50x348xf32>
        %59 = linalg.exp ins(%57 : tensor<50x348xf32>) outs(%58 : tensor<50x348xf32>) -> tensor<50x348xf32> loc("reduce_max#0/exp#0.1")
        %60 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%acc_3, %55 : tensor<50xf32>, tensor<50xf32>) outs(%54 : tensor<50xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.9")
        %61 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%60, %55 : tensor<50xf32>, tensor<50xf32>) outs(%54 : tensor<50xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.10")
        %62 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%61 : tensor<50xf32>) outs(%54 : tensor<50xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = math.exp %in : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.11")
        %63 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%62, %acc_4 : tensor<50xf32>, tensor<50xf32>) outs(%54 : tensor<50xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.12")
        %64 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
            ins(%59 : tensor<50x348xf32>) outs(%63 : tensor<50xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.addf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<50xf32> loc("reduce_max#0/reduce_sum#0.13")
        scf.yield %51, %64 : tensor<50xf32>, tensor<50xf32>
      } loc("reduce_max#0/for.2")
      %65 = tensor.insert_slice %40 into %acc_1[%j] [50] [1] : tensor<50xf32> into tensor<500xf32>
      %66 = tensor.insert_slice %41 into %acc_2[%j] [50] [1] : tensor<50xf32> into tensor<500xf32>
      scf.yield %65, %66 : tensor<500xf32>, tensor<500xf32>
    } loc("reduce_max#0/for")
    %67 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_1, %10 : f32, tensor<500xf32>) outs(%5 : tensor<500xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("max#0")
    %68 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%67 : tensor<500xf32>) outs(%6 : tensor<500xi1>) {
    ^bb0(%in: f32, %out: i1):
      %t0 = math.isfinite %in : f32
      linalg.yield %t0 : i1
    } -> tensor<500xi1> loc("is_finite#0")
    %69 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%68, %cst, %67 : tensor<500xi1>, f32, tensor<500xf32>) outs(%7 : tensor<500xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("select_n#0")
    %70 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%10, %cst_2 : tensor<500xf32>, f32) outs(%6 : tensor<500xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf olt, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<500xi1> loc("reduce_max#0/reduce_sum#0.14")
    %71 = tensor.empty() : tensor<500xf32>
    %72 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%70, %cst, %10 : tensor<500xi1>, f32, tensor<500xf32>) outs(%71 : tensor<500xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("reduce_max#0/reduce_sum#0.15")
    %73 = tensor.empty() : tensor<500xf32>
    %74 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%72, %69 : tensor<500xf32>, tensor<500xf32>) outs(%73 : tensor<500xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("reduce_max#0/reduce_sum#0.16")
    %75 = tensor.empty() : tensor<500xf32>
    %76 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%74 : tensor<500xf32>) outs(%75 : tensor<500xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.exp %in : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("reduce_max#0/reduce_sum#0.17")
    %77 = tensor.empty() : tensor<500xf32>
    %78 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%76, %11 : tensor<500xf32>, tensor<500xf32>) outs(%77 : tensor<500xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<500xf32> loc("reduce_max#0/reduce_sum#0.18")
    %79 = tensor.empty() : tensor<500xf32>
    %80 = linalg.abs ins(%78 : tensor<500xf32>) outs(%79 : tensor<500xf32>) -> tensor<500xf32> loc("abs#1")
    %81 = tensor.empty() : tensor<500xf32>
    %82 = linalg.log ins(%80 : tensor<500xf32>) outs(%81 : tensor<500xf32>) -> tensor<500xf32> loc("log#0")
    %83 = tensor.empty() : tensor<500xf32>
    %84 = linalg.add ins(%82, %69 : tensor<500xf32>, tensor<500xf32>) outs(%83 : tensor<500xf32>) -> tensor<500xf32> loc("add#0")
    %85 = tensor.empty() : tensor<500xf32>
    %86 = linalg.negf ins(%84 : tensor<500xf32>) outs(%85 : tensor<500xf32>) -> tensor<500xf32> loc("neg#0")
    %87 = tensor.empty() : tensor<700xf32>
    %88 = linalg.fill ins(%cst_1 : f32) outs(%87 : tensor<700xf32>) -> tensor<700xf32> loc("fill#4")
    %89 = tensor.empty() : tensor<700xf32>
    %90 = tensor.empty() : tensor<700xi1>
    %91 = tensor.empty() : tensor<700xf32>
    %92 = tensor.empty() : tensor<700xf32>
    %93 = linalg.fill ins(%cst : f32) outs(%92 : tensor<700xf32>) -> tensor<700xf32> loc("reduce_max#1/reduce_max#1")
    %94, %95 = scf.for %j = %c0 to %c352 step %c352 iter_args(%acc_1 = %88, %acc_2 = %93) -> (tensor<700xf32>, tensor<700xf32>) {
      %96 = tensor.extract_slice %acc_1[%j] [352] [1] : tensor<700xf32> to tensor<352xf32>
      %97 = tensor.extract_slice %acc_2[%j] [352] [1] : tensor<700xf32> to tensor<352xf32>
      %98 = tensor.extract_slice %arg1[%j, 0] [352, 8] [1, 1] : tensor<700x8xf32> to tensor<352x8xf32>
      %99, %100 = scf.for %k = %c0 to %c500 step %c50 iter_args(%acc_3 = %96, %acc_4 = %97) -> (tensor<352xf32>, tensor<352xf32>) {
        %101 = tensor.empty() : tensor<50x352xf32>
        %102 = linalg.fill ins(%cst : f32) outs(%101 : tensor<50x352xf32>) -> tensor<50x352xf32> loc("reduce_max#1/fill#0")
        %103 = tensor.extract_slice %arg0[%k, 0] [50, 8] [1, 1] : tensor<500x8xf32> to tensor<50x8xf32>
        %104 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
            ins(%103, %98 : tensor<50x8xf32>, tensor<352x8xf32>) outs(%102 : tensor<50x352xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          %t1 = arith.addf %out, %t0 : f32
          linalg.yield %t1 : f32
        } -> tensor<50x352xf32> loc("reduce_max#1/dot_general#0")
        %105 = tensor.empty() : tensor<50x352xf32>
        %106 = linalg.abs ins(%104 : tensor<50x352xf32>) outs(%105 : tensor<50x352xf32>) -> tensor<50x352xf32> loc("reduce_max#1/abs#0")
        %107 = tensor.empty() : tensor<50x352xf32>
        %108 = tensor.extract_slice %86[%k] [50] [1] : tensor<500xf32> to tensor<50xf32>
        %109 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%108, %106 : tensor<50xf32>, tensor<50x352xf32>) outs(%107 : tensor<50x352xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50x352xf32> loc("reduce_max#1/sub#2")
        %110 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
            ins(%109 : tensor<50x352xf32>) outs(%acc_3 : tensor<352xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.maximumf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<352xf32> loc("reduce_max#1/reduce_max#1.1")
        %111 = tensor.empty() : tensor<352xi1>
        %112 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%110 : tensor<352xf32>) outs(%111 : tensor<352xi1>) {
        ^bb0(%in: f32, %out: i1):
          %t0 = math.isfinite %in : f32
          linalg.yield %t0 : i1
        } -> tensor<352xi1> loc("reduce_max#1/reduce_max#1.2")
        %113 = tensor.empty() : tensor<352xf32>
        %114 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%112, %cst, %110 : tensor<352xi1>, f32, tensor<352xf32>) outs(%113 : tensor<352xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<352xf32> loc("reduce_max#1/reduce_max#1.3")
        %115 = tensor.empty() : tensor<50x352xf32>
        %116 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%109, %114 : tensor<50x352xf32>, tensor<352xf32>) outs(%115 : tensor<50x352xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50x352xf32> loc("reduce_max#1/sub#3")
        %117 = tensor.empty() : tensor<50x352xf32>
        %118 = linalg.exp ins(%116 : tensor<50x352xf32>) outs(%117 : tensor<50x352xf32>) -> tensor<50x352xf32> loc("reduce_max#1/exp#1")
        %119 = tensor.empty() : tensor<352xf32>
        %120 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%acc_3, %114 : tensor<352xf32>, tensor<352xf32>) outs(%119 : tensor<352xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<352xf32> loc("reduce_max#1/reduce_sum#1.2")
        %121 = tensor.empty() : tensor<352xf32>
        %122 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%120, %114 : tensor<352xf32>, tensor<352xf32>) outs(%121 : tensor<352xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<352xf32> loc("reduce_max#1/reduce_sum#1.3")
        %123 = tensor.empty() : tensor<352xf32>
        %124 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%122 : tensor<352xf32>) outs(%123 : tensor<352xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = math.exp %in : f32
          linalg.yield %t0 : f32
        } -> tensor<352xf32> loc("reduce_max#1/reduce_sum#1.4")
        %125 = tensor.empty() : tensor<352xf32>
        %126 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%124, %acc_4 : tensor<352xf32>, tensor<352xf32>) outs(%125 : tensor<352xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<352xf32> loc("reduce_max#1/reduce_sum#1.5")
        %127 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
            ins(%118 : tensor<50x352xf32>) outs(%126 : tensor<352xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.addf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<352xf32> loc("reduce_max#1/reduce_sum#1.6")
        scf.yield %110, %127 : tensor<352xf32>, tensor<352xf32>
      } loc("reduce_max#1/for.1")
      %128 = tensor.insert_slice %99 into %acc_1[%j] [352] [1] : tensor<352xf32> into tensor<700xf32>
      %129 = tensor.insert_slice %100 into %acc_2[%j] [352] [1] : tensor<352xf32> into tensor<700xf32>
      scf.yield %128, %129 : tensor<700xf32>, tensor<700xf32>
    } loc("reduce_max#1/for")
    %130, %131 = scf.for %j = %c352 to %c704 step %c352 iter_args(%acc_1 = %94, %acc_2 = %95) -> (tensor<700xf32>, tensor<700xf32>) {
      %132 = tensor.extract_slice %acc_1[%j] [348] [1] : tensor<700xf32> to tensor<348xf32>
      %133 = tensor.extract_slice %acc_2[%j] [348] [1] : tensor<700xf32> to tensor<348xf32>
      %134 = tensor.extract_slice %arg1[%j, 0] [348, 8] [1, 1] : tensor<700x8xf32> to tensor<348x8xf32>
      %135, %136 = scf.for %k = %c0 to %c500 step %c50 iter_args(%acc_3 = %132, %acc_4 = %133) -> (tensor<348xf32>, tensor<348xf32>) {
        %137 = tensor.empty() : tensor<50x348xf32>
        %138 = linalg.fill ins(%cst : f32) outs(%137 : tensor<50x348xf32>) -> tensor<50x348xf32> loc("reduce_max#1/fill#0.1")
        %139 = tensor.extract_slice %arg0[%k, 0] [50, 8] [1, 1] : tensor<500x8xf32> to tensor<50x8xf32>
        %140 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
            ins(%139, %134 : tensor<50x8xf32>, tensor<348x8xf32>) outs(%138 : tensor<50x348xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          %t1 = arith.addf %out, %t0 : f32
          linalg.yield %t1 : f32
        } -> tensor<50x348xf32> loc("reduce_max#1/dot_general#0.1")
        %141 = tensor.empty() : tensor<50x348xf32>
        %142 = linalg.abs ins(%140 : tensor<50x348xf32>) outs(%141 : tensor<50x348xf32>) -> tensor<50x348xf32> loc("reduce_max#1/abs#0.1")
        %143 = tensor.empty() : tensor<50x348xf32>
        %144 = tensor.extract_slice %86[%k] [50] [1] : tensor<500xf32> to tensor<50xf32>
        %145 = linalg.generic {indexing_maps = [#ij_i, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%144, %142 : tensor<50xf32>, tensor<50x348xf32>) outs(%143 : tensor<50x348xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50x348xf32> loc("reduce_max#1/sub#2.1")
        %146 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
            ins(%145 : tensor<50x348xf32>) outs(%acc_3 : tensor<348xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.maximumf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<348xf32> loc("reduce_max#1/reduce_max#1.4")
        %147 = tensor.empty() : tensor<348xi1>
        %148 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%146 : tensor<348xf32>) outs(%147 : tensor<348xi1>) {
        ^bb0(%in: f32, %out: i1):
          %t0 = math.isfinite %in : f32
          linalg.yield %t0 : i1
        } -> tensor<348xi1> loc("reduce_max#1/reduce_max#1.5")
        %149 = tensor.empty() : tensor<348xf32>
        %150 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%148, %cst, %146 : tensor<348xi1>, f32, tensor<348xf32>) outs(%149 : tensor<348xf32>) {
        ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
          %t0 = arith.select %in, %in_2, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<348xf32> loc("reduce_max#1/reduce_max#1.6")
        %151 = tensor.empty() : tensor<50x348xf32>
        %152 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
            ins(%145, %150 : tensor<50x348xf32>, tensor<348xf32>) outs(%151 : tensor<50x348xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<50x348xf32> loc("reduce_max#1/sub#3.1")
        %153 = tensor.empty() : tensor<50x348xf32>
        %154 = linalg.exp ins(%152 : tensor<50x348xf32>) outs(%153 : tensor<50x348xf32>) -> tensor<50x348xf32> loc("reduce_max#1/exp#1.1")
        %155 = tensor.empty() : tensor<348xf32>
        %156 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%acc_3, %150 : tensor<348xf32>, tensor<348xf32>) outs(%155 : tensor<348xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.minimumf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<348xf32> loc("reduce_max#1/reduce_sum#1.9")
        %157 = tensor.empty() : tensor<348xf32>
        %158 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%156, %150 : tensor<348xf32>, tensor<348xf32>) outs(%157 : tensor<348xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.subf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<348xf32> loc("reduce_max#1/reduce_sum#1.10")
        %159 = tensor.empty() : tensor<348xf32>
        %160 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
            ins(%158 : tensor<348xf32>) outs(%159 : tensor<348xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = math.exp %in : f32
          linalg.yield %t0 : f32
        } -> tensor<348xf32> loc("reduce_max#1/reduce_sum#1.11")
        %161 = tensor.empty() : tensor<348xf32>
        %162 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
            ins(%160, %acc_4 : tensor<348xf32>, tensor<348xf32>) outs(%161 : tensor<348xf32>) {
        ^bb0(%in: f32, %in_1: f32, %out: f32):
          %t0 = arith.mulf %in, %in_1 : f32
          linalg.yield %t0 : f32
        } -> tensor<348xf32> loc("reduce_max#1/reduce_sum#1.12")
        %163 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
            ins(%154 : tensor<50x348xf32>) outs(%162 : tensor<348xf32>) {
        ^bb0(%in: f32, %out: f32):
          %t0 = arith.addf %out, %in : f32
          linalg.yield %t0 : f32
        } -> tensor<348xf32> loc("reduce_max#1/reduce_sum#1.13")
        scf.yield %146, %163 : tensor<348xf32>, tensor<348xf32>
      } loc("reduce_max#1/for.3")
      %164 = tensor.insert_slice %135 into %acc_1[%j] [348] [1] : tensor<348xf32> into tensor<700xf32>
      %165 = tensor.insert_slice %136 into %acc_2[%j] [348] [1] : tensor<348xf32> into tensor<700xf32>
      scf.yield %164, %165 : tensor<700xf32>, tensor<700xf32>
    } loc("reduce_max#1/for.2")
    %166 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_1, %130 : f32, tensor<700xf32>) outs(%89 : tensor<700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("max#1")
    %167 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%166 : tensor<700xf32>) outs(%90 : tensor<700xi1>) {
    ^bb0(%in: f32, %out: i1):
      %t0 = math.isfinite %in : f32
      linalg.yield %t0 : i1
    } -> tensor<700xi1> loc("is_finite#1")
    %168 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%167, %cst, %166 : tensor<700xi1>, f32, tensor<700xf32>) outs(%91 : tensor<700xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("select_n#1")
    %169 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%130, %cst_2 : tensor<700xf32>, f32) outs(%90 : tensor<700xi1>) {
    ^bb0(%in: f32, %in_1: f32, %out: i1):
      %t0 = arith.cmpf olt, %in, %in_1 : f32
      linalg.yield %t0 : i1
    } -> tensor<700xi1> loc("reduce_max#1/reduce_sum#1.14")
    %170 = tensor.empty() : tensor<700xf32>
    %171 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%169, %cst, %130 : tensor<700xi1>, f32, tensor<700xf32>) outs(%170 : tensor<700xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_max#1/reduce_sum#1.15")
    %172 = tensor.empty() : tensor<700xf32>
    %173 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%171, %168 : tensor<700xf32>, tensor<700xf32>) outs(%172 : tensor<700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_max#1/reduce_sum#1.16")
    %174 = tensor.empty() : tensor<700xf32>
    %175 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%173 : tensor<700xf32>) outs(%174 : tensor<700xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = math.exp %in : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_max#1/reduce_sum#1.17")
    %176 = tensor.empty() : tensor<700xf32>
    %177 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%175, %131 : tensor<700xf32>, tensor<700xf32>) outs(%176 : tensor<700xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<700xf32> loc("reduce_max#1/reduce_sum#1.18")
    %178 = tensor.empty() : tensor<700xf32>
    %179 = linalg.abs ins(%177 : tensor<700xf32>) outs(%178 : tensor<700xf32>) -> tensor<700xf32> loc("abs#2")
    %180 = tensor.empty() : tensor<700xf32>
    %181 = linalg.log ins(%179 : tensor<700xf32>) outs(%180 : tensor<700xf32>) -> tensor<700xf32> loc("log#1")
    %182 = tensor.empty() : tensor<700xf32>
    %183 = linalg.add ins(%181, %168 : tensor<700xf32>, tensor<700xf32>) outs(%182 : tensor<700xf32>) -> tensor<700xf32> loc("add#1")
    %184 = tensor.empty() : tensor<700xf32>
    %185 = linalg.negf ins(%183 : tensor<700xf32>) outs(%184 : tensor<700xf32>) -> tensor<700xf32> loc("neg#1")
    scf.yield %185 : tensor<700xf32>
  } loc("scan#0")
  return %2 : tensor<700xf32>
}

