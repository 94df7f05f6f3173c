#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_i = affine_map<(d0, d1) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#i_i = affine_map<(d0) -> (d0)>
#ij_ji = affine_map<(d0, d1) -> (d1, d0)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#ijk_ = affine_map<(d0, d1, d2) -> ()>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
func.func @lambda(%arg0: tensor<400x4xf32>, %arg1: tensor<2x4x4xf32>) -> (tensor<400x4xf32>, tensor<2x4x4xf32>) {
  %0 = tensor.empty() : tensor<2x400x4xf32>
  %1 = tensor.empty() : tensor<2x4x400xf32>
  %2 = tensor.empty() : tensor<2x400x4xf32>
  %3 = tensor.empty() : tensor<2x400x1xf32>
  %4 = tensor.empty() : tensor<2x400x1xf32>
  %5 = tensor.empty() : tensor<2x400x4xf32>
  %6 = tensor.empty() : tensor<2x4x400xf32>
  %7 = tensor.empty() : tensor<2x400x1xf32>
  %8 = tensor.empty() : tensor<2x400x1xf32>
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %9, %10, %11, %12, %13, %14, %15, %16, %17, %18 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %arg0, %acc_1 = %0, %acc_2 = %1, %acc_3 = %2, %acc_4 = %3, %acc_5 = %4, %acc_6 = %5, %acc_7 = %6, %acc_8 = %7, %acc_9 = %8) -> (tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x4xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>) {
    %19 = tensor.extract_slice %arg1[%i, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %cst = arith.constant 0.0 : f32
    %20 = tensor.empty() : tensor<400x4xf32>
    %21 = linalg.fill ins(%cst : f32) outs(%20 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#0")
    %22 = linalg.matmul ins(%acc, %19 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%21 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("dot_general#0")
    %23 = tensor.empty() : tensor<400x400xf32>
    %24 = linalg.fill ins(%cst : f32) outs(%23 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("fill#1")
    %25 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%22, %acc : tensor<400x4xf32>, tensor<400x4xf32>) outs(%24 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x400xf32> loc("dot_general#1")
    %cst_1 = arith.constant 9.0 : f32
    %26 = tensor.empty() : tensor<400x400xf32>
    %27 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%25, %cst_1 : tensor<400x400xf32>, f32) outs(%26 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("div#0")
    %cst_2 = arith.constant 0xFF800000 : f32
    %28 = tensor.empty() : tensor<400xf32>
    %29 = linalg.fill ins(%cst_2 : f32) outs(%28 : tensor<400xf32>) -> tensor<400xf32> loc("fill#2")
    %30 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%27 : tensor<400x400xf32>) outs(%29 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.maximumf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_max#0")
    %31 = tensor.empty() : tensor<400xf32>
    %32 = linalg.generic {indexing_maps = [#i_, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%cst_2, %30 : f32, tensor<400xf32>) outs(%31 : tensor<400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("max#0")
    %33 = tensor.empty() : tensor<400x400xf32>
    %34 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%27, %32 : tensor<400x400xf32>, tensor<400xf32>) outs(%33 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.subf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("sub#0")
    %35 = tensor.empty() : tensor<400x400xf32>
    %36 = linalg.exp ins(%34 : tensor<400x400xf32>) outs(%35 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("exp#0")
    %37 = tensor.empty() : tensor<400xf32>
    %38 = linalg.fill ins(%cst : f32) outs(%37 : tensor<400xf32>) -> tensor<400xf32> loc("fill#3")
    %39 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%36 : tensor<400x400xf32>) outs(%38 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_sum#0")
    %40 = tensor.empty() : tensor<400xf32>
    %41 = linalg.generic {indexing_maps = [#i_i, #i_i], iterator_types = ["parallel"]}
        ins(%39 : tensor<400xf32>) outs(%40 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_3 = arith.constant 1.0 : f32
      %t0 = arith.mulf %in, %in : f32
      %t1 = arith.divf %cst_3, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400xf32> loc("integer_pow#0")
    %42 = tensor.empty() : tensor<400x4xf32>
    %43 = linalg.fill ins(%cst : f32) outs(%42 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#4")
    %44 = linalg.matmul ins(%36, %acc : tensor<400x400xf32>, tensor<400x4xf32>) outs(%43 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("dot_general#2")
    %45 = tensor.empty() : tensor<400x4xf32>
    %46 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%44, %39 : tensor<400x4xf32>, tensor<400xf32>) outs(%45 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("div#1")
    %47 = tensor.empty() : tensor<400x4xf32>
    %48 = linalg.add ins(%acc, %46 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%47 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#0")
    %49 = tensor.expand_shape %acc [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %50 = tensor.insert_slice %49 into %acc_1[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %51 = tensor.empty() : tensor<4x400xf32>
    %52 = linalg.generic {indexing_maps = [#ij_ji, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc : tensor<400x4xf32>) outs(%51 : tensor<4x400xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x400xf32> loc("copy#0")
    %53 = tensor.expand_shape %52 [[0, 1], [2]] output_shape [1, 4, 400] : tensor<4x400xf32> into tensor<1x4x400xf32>
    %54 = tensor.insert_slice %53 into %acc_2[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %55 = tensor.expand_shape %22 [[0, 1], [2]] output_shape [1, 400, 4] : tensor<400x4xf32> into tensor<1x400x4xf32>
    %56 = tensor.insert_slice %55 into %acc_3[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %57 = tensor.expand_shape %39 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %58 = tensor.insert_slice %57 into %acc_4[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %59 = tensor.expand_shape %41 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %60 = tensor.insert_slice %59 into %acc_5[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %61 = tensor.insert_slice %55 into %acc_6[%i, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<1x400x4xf32> into tensor<2x400x4xf32>
    %62 = tensor.insert_slice %53 into %acc_7[%i, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<1x4x400xf32> into tensor<2x4x400xf32>
    %63 = tensor.expand_shape %32 [[0, 1, 2]] output_shape [1, 400, 1] : tensor<400xf32> into tensor<1x400x1xf32>
    %64 = tensor.insert_slice %63 into %acc_8[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    %65 = tensor.insert_slice %57 into %acc_9[%i, 0, 0] [1, 400, 1] [1, 1, 1] : tensor<1x400x1xf32> into tensor<2x400x1xf32>
    scf.yield %48, %50, %54, %56, %58, %60, %61, %62, %64, %65 : tensor<400x4xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x4xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>, tensor<2x400x4xf32>, tensor<2x4x400xf32>, tensor<2x400x1xf32>, tensor<2x400x1xf32>
  } loc("scan#0")
  %66 = tensor.collapse_shape %13 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %67 = tensor.collapse_shape %14 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %68 = tensor.collapse_shape %17 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %69 = tensor.collapse_shape %18 [[0], [1, 2]] : tensor<2x400x1xf32> into tensor<2x400xf32>
  %cst = arith.constant 0.0 : f32
  %70 = tensor.empty() : tensor<2x400x400xf32>
  %71 = linalg.fill ins(%cst : f32) outs(%70 : tensor<2x400x400xf32>) -> tensor<2x400x400xf32> loc("fill#5")
  %72 = linalg.batch_matmul ins(%15, %16 : tensor<2x400x4xf32>, tensor<2x4x400xf32>) outs(%71 : tensor<2x400x400xf32>) -> tensor<2x400x400xf32> loc("dot_general#3")
  %cst_1 = arith.constant 9.0 : f32
  %73 = tensor.empty() : tensor<2x400x400xf32>
  %74 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%72, %cst_1 : tensor<2x400x400xf32>, f32) outs(%73 : tensor<2x400x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("div#2")
  %75 = tensor.empty() : tensor<2x400x400xf32>
  %76 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%74, %68 : tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%75 : tensor<2x400x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.subf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("sub#1")
  %77 = tensor.empty() : tensor<2x400x400xf32>
  %78 = linalg.exp ins(%76 : tensor<2x400x400xf32>) outs(%77 : tensor<2x400x400xf32>) -> tensor<2x400x400xf32> loc("exp#1")
  %79 = tensor.empty() : tensor<2x400x400xf32>
  %80 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%78, %69 : tensor<2x400x400xf32>, tensor<2x400xf32>) outs(%79 : tensor<2x400x400xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<2x400x400xf32> loc("div#3")
  %cst_2 = arith.constant 1.0 : f32
  %81 = tensor.empty() : tensor<2x4x4xf32>
  %82 = tensor.empty() : tensor<400x4xf32>
  %83 = linalg.fill ins(%cst_2 : f32) outs(%82 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#6")
  %84, %85 = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %83, %acc_1 = %81) -> (tensor<400x4xf32>, tensor<2x4x4xf32>) {
    %86 = affine.apply affine_map<(d0) -> (-d0 + 1)>(%i)
    %87 = tensor.extract_slice %arg1[%86, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<2x4x4xf32> to tensor<4x4xf32>
    %88 = tensor.extract_slice %10[%86, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %89 = tensor.extract_slice %11[%86, 0, 0] [1, 4, 400] [1, 1, 1] : tensor<2x4x400xf32> to tensor<4x400xf32>
    %90 = tensor.extract_slice %12[%86, 0, 0] [1, 400, 4] [1, 1, 1] : tensor<2x400x4xf32> to tensor<400x4xf32>
    %91 = tensor.extract_slice %78[%86, 0, 0] [1, 400, 400] [1, 1, 1] : tensor<2x400x400xf32> to tensor<400x400xf32>
    %92 = tensor.extract_slice %66[%86, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %93 = tensor.extract_slice %67[%86, 0] [1, 400] [1, 1] : tensor<2x400xf32> to tensor<400xf32>
    %94 = tensor.extract_slice %80[%86, 0, 0] [1, 400, 400] [1, 1, 1] : tensor<2x400x400xf32> to tensor<400x400xf32>
    %95 = tensor.empty() : tensor<400x4xf32>
    %96 = linalg.fill ins(%cst : f32) outs(%95 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#7")
    %97 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%acc, %94 : tensor<400x4xf32>, tensor<400x400xf32>) outs(%96 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#4")
    %98 = tensor.empty() : tensor<400x4xf32>
    %99 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%acc, %97 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%98 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x4xf32> loc("add#1")
    %100 = tensor.empty() : tensor<400x400xf32>
    %101 = linalg.fill ins(%cst : f32) outs(%100 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("fill#8")
    %102 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%acc, %88 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%101 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x400xf32> loc("dot_general#5")
    %103 = tensor.empty() : tensor<400x400xf32>
    %104 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%102, %93 : tensor<400x400xf32>, tensor<400xf32>) outs(%103 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("mul#0")
    %105 = tensor.empty() : tensor<400x400xf32>
    %106 = linalg.mul ins(%104, %91 : tensor<400x400xf32>, tensor<400x400xf32>) outs(%105 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("mul#1")
    %107 = tensor.empty() : tensor<400xf32>
    %108 = linalg.fill ins(%cst : f32) outs(%107 : tensor<400xf32>) -> tensor<400xf32> loc("fill#9")
    %109 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
        ins(%106 : tensor<400x400xf32>) outs(%108 : tensor<400xf32>) {
    ^bb0(%in: f32, %out: f32):
      %t0 = arith.addf %out, %in : f32
      linalg.yield %t0 : f32
    } -> tensor<400xf32> loc("reduce_sum#1")
    %110 = tensor.empty() : tensor<400xf32>
    %111 = linalg.negf ins(%109 : tensor<400xf32>) outs(%110 : tensor<400xf32>) -> tensor<400xf32> loc("neg#0")
    %112 = tensor.empty() : tensor<400x400xf32>
    %113 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%102, %92 : tensor<400x400xf32>, tensor<400xf32>) outs(%112 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("div#4")
    %114 = tensor.empty() : tensor<400x400xf32>
    %115 = linalg.generic {indexing_maps = [#ij_ij, #ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%113, %111 : tensor<400x400xf32>, tensor<400xf32>) outs(%114 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.addf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("add#2")
    %116 = tensor.empty() : tensor<400x400xf32>
    %117 = linalg.mul ins(%115, %91 : tensor<400x400xf32>, tensor<400x400xf32>) outs(%116 : tensor<400x400xf32>) -> tensor<400x400xf32> loc("mul#2")
    %118 = tensor.empty() : tensor<400x400xf32>
    %119 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
        ins(%117, %cst_1 : tensor<400x400xf32>, f32) outs(%118 : tensor<400x400xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.divf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<400x400xf32> loc("div#5")
    %120 = tensor.empty() : tensor<400x4xf32>
    %121 = linalg.fill ins(%cst : f32) outs(%120 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#10")
    %122 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%119, %90 : tensor<400x400xf32>, tensor<400x4xf32>) outs(%121 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#6")
    %123 = tensor.empty() : tensor<400x4xf32>
    %124 = linalg.fill ins(%cst : f32) outs(%123 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#11")
    %125 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%119, %89 : tensor<400x400xf32>, tensor<4x400xf32>) outs(%124 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#7")
    %126 = tensor.empty() : tensor<400x4xf32>
    %127 = linalg.add ins(%99, %122 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%126 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#3")
    %128 = tensor.empty() : tensor<4x4xf32>
    %129 = linalg.fill ins(%cst : f32) outs(%128 : tensor<4x4xf32>) -> tensor<4x4xf32> loc("fill#12")
    %130 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%125, %88 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%129 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<4x4xf32> loc("dot_general#8")
    %131 = tensor.empty() : tensor<400x4xf32>
    %132 = linalg.fill ins(%cst : f32) outs(%131 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("fill#13")
    %133 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%125, %87 : tensor<400x4xf32>, tensor<4x4xf32>) outs(%132 : tensor<400x4xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<400x4xf32> loc("dot_general#9")
    %134 = tensor.empty() : tensor<400x4xf32>
    %135 = linalg.add ins(%127, %133 : tensor<400x4xf32>, tensor<400x4xf32>) outs(%134 : tensor<400x4xf32>) -> tensor<400x4xf32> loc("add#4")
    %136 = tensor.expand_shape %130 [[0, 1], [2]] output_shape [1, 4, 4] : tensor<4x4xf32> into tensor<1x4x4xf32>
    %137 = tensor.insert_slice %136 into %acc_1[%86, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<1x4x4xf32> into tensor<2x4x4xf32>
    scf.yield %135, %137 : tensor<400x4xf32>, tensor<2x4x4xf32>
  } loc("scan#1")
  return %84, %85 : tensor<400x4xf32>, tensor<2x4x4xf32>
}

