#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_ = affine_map<(d0, d1) -> ()>
#ij_j = affine_map<(d0, d1) -> (d1)>
#i_i = affine_map<(d0) -> (d0)>
#i_ = affine_map<(d0) -> ()>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @lambda(%arg0: tensor<36x16x16xf32>, %arg1: tensor<512x16xf32>) -> (tensor<36x16x16xf32>, tensor<512x16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = tensor.empty() : tensor<9x512x16xf32>
  %c9 = arith.constant 9 : index
  %c4 = arith.constant 4 : index
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 8.0 : f32
  %cst_2 = arith.constant 512.0 : f32
  %cst_3 = arith.constant 4.0 : f32
  %1, %2 = scf.for %i = %c0 to %c9 step %c1 iter_args(%acc = %arg1, %acc_1 = %0) -> (tensor<512x16xf32>, tensor<9x512x16xf32>) {
    %3 = affine.apply affine_map<(d0) -> (d0 * 4)>(%i)
    %4 = tensor.extract_slice %arg0[%3, 0, 0] [4, 16, 16] [1, 1, 1] : tensor<36x16x16xf32> to tensor<4x16x16xf32>
    %5 = scf.for %j = %c0 to %c4 step %c1 iter_args(%acc_2 = %acc) -> (tensor<512x16xf32>) {
      %6 = tensor.extract_slice %4[%j, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<4x16x16xf32> to tensor<16x16xf32>
      %7 = tensor.empty() : tensor<512x16xf32>
      %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("fill#5")
      %9 = linalg.matmul ins(%acc_2, %6 : tensor<512x16xf32>, tensor<16x16xf32>) outs(%8 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("dot_general#3")
      %10 = tensor.empty() : tensor<512x16xf32>
      %11 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%9, %cst_1 : tensor<512x16xf32>, f32) outs(%10 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("div#7")
      %12 = tensor.empty() : tensor<512x16xf32>
      %13 = linalg.tanh ins(%11 : tensor<512x16xf32>) outs(%12 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("tanh#1")
      %14 = tensor.empty() : tensor<16xf32>
      %15 = linalg.fill ins(%cst : f32) outs(%14 : tensor<16xf32>) -> tensor<16xf32> loc("fill#6")
      %16 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
          ins(%13 : tensor<512x16xf32>) outs(%15 : tensor<16xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<16xf32> loc("reduce_sum#2")
      %17 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%16, %cst_2 : tensor<16xf32>, f32) outs(%14 : tensor<16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<16xf32> loc("div#8")
      %18 = tensor.empty() : tensor<512x16xf32>
      %19 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%13, %17 : tensor<512x16xf32>, tensor<16xf32>) outs(%18 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("sub#2")
      %20 = tensor.empty() : tensor<512x16xf32>
      %21 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%19, %cst_3 : tensor<512x16xf32>, f32) outs(%20 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("div#9")
      %22 = tensor.empty() : tensor<512x16xf32>
      %23 = linalg.add ins(%acc_2, %21 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%22 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("add#4")
      scf.yield %23 : tensor<512x16xf32>
    } loc("scan#2")
    %24 = tensor.expand_shape %acc [[0, 1], [2]] output_shape [1, 512, 16] : tensor<512x16xf32> into tensor<1x512x16xf32>
    %25 = tensor.insert_slice %24 into %acc_1[%i, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<1x512x16xf32> into tensor<9x512x16xf32>
    scf.yield %5, %25 : tensor<512x16xf32>, tensor<9x512x16xf32>
  } {jaxtile.chunks = "scan#0"} loc("chunks#0")
  %26 = tensor.empty() : tensor<512x16xf32>
  %27 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%1 : tensor<512x16xf32>) outs(%26 : tensor<512x16xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = math.cos %in : f32
    linalg.yield %t0 : f32
  } -> tensor<512x16xf32> loc("cos#0")
  %cst_4 = arith.constant 1.0 : f32
  %28 = tensor.empty() : tensor<f32>
  %29 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%cst_4, %cst_2 : f32, f32) outs(%28 : tensor<f32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.divf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<f32> loc("div#3")
  %30 = tensor.empty() : tensor<512x16xf32>
  %31 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%29, %27 : tensor<f32>, tensor<512x16xf32>) outs(%30 : tensor<512x16xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<512x16xf32> loc("mul#0")
  %32 = tensor.empty() : tensor<36x16x16xf32>
  %33, %34 = scf.for %i = %c0 to %c9 step %c1 iter_args(%acc = %31, %acc_1 = %32) -> (tensor<512x16xf32>, tensor<36x16x16xf32>) {
    %35 = affine.apply affine_map<(d0) -> (-d0 + 8)>(%i)
    %36 = tensor.extract_slice %2[%35, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<9x512x16xf32> to tensor<1x512x16xf32>
    %37 = tensor.collapse_shape %36 [[0, 1], [2]] : tensor<1x512x16xf32> into tensor<512x16xf32>
    %38 = tensor.empty() : tensor<4x512x16xf32>
    %39 = tensor.empty() : tensor<4x512x16xf32>
    %40 = tensor.empty() : tensor<4x512x16xf32>
    %41 = affine.apply affine_map<(d0) -> (-d0 * 4 + 32)>(%i)
    %42 = tensor.extract_slice %arg0[%41, 0, 0] [4, 16, 16] [1, 1, 1] : tensor<36x16x16xf32> to tensor<4x16x16xf32>
    %43, %44, %45, %46 = scf.for %j = %c0 to %c4 step %c1 iter_args(%acc_2 = %37, %acc_3 = %38, %acc_4 = %39, %acc_5 = %40) -> (tensor<512x16xf32>, tensor<4x512x16xf32>, tensor<4x512x16xf32>, tensor<4x512x16xf32>) {
      %47 = tensor.extract_slice %42[%j, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<4x16x16xf32> to tensor<16x16xf32>
      %48 = tensor.empty() : tensor<512x16xf32>
      %49 = linalg.fill ins(%cst : f32) outs(%48 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("fill#0")
      %50 = linalg.matmul ins(%acc_2, %47 : tensor<512x16xf32>, tensor<16x16xf32>) outs(%49 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("dot_general#0")
      %51 = tensor.empty() : tensor<512x16xf32>
      %52 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%50, %cst_1 : tensor<512x16xf32>, f32) outs(%51 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("div#0")
      %53 = tensor.empty() : tensor<512x16xf32>
      %54 = linalg.tanh ins(%52 : tensor<512x16xf32>) outs(%53 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("tanh#0")
      %55 = tensor.empty() : tensor<512x16xf32>
      %56 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_4, %54 : f32, tensor<512x16xf32>) outs(%55 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("sub#0")
      %57 = tensor.empty() : tensor<16xf32>
      %58 = linalg.fill ins(%cst : f32) outs(%57 : tensor<16xf32>) -> tensor<16xf32> loc("fill#1")
      %59 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
          ins(%54 : tensor<512x16xf32>) outs(%58 : tensor<16xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<16xf32> loc("reduce_sum#0")
      %60 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%59, %cst_2 : tensor<16xf32>, f32) outs(%57 : tensor<16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<16xf32> loc("div#1")
      %61 = tensor.empty() : tensor<512x16xf32>
      %62 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%54, %60 : tensor<512x16xf32>, tensor<16xf32>) outs(%61 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("sub#1")
      %63 = tensor.empty() : tensor<512x16xf32>
      %64 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%62, %cst_3 : tensor<512x16xf32>, f32) outs(%63 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("div#2")
      %65 = tensor.empty() : tensor<512x16xf32>
      %66 = linalg.add ins(%acc_2, %64 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%65 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("add#0")
      %67 = tensor.expand_shape %acc_2 [[0, 1], [2]] output_shape [1, 512, 16] : tensor<512x16xf32> into tensor<1x512x16xf32>
      %68 = tensor.insert_slice %67 into %acc_3[%j, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<1x512x16xf32> into tensor<4x512x16xf32>
      %69 = tensor.expand_shape %54 [[0, 1], [2]] output_shape [1, 512, 16] : tensor<512x16xf32> into tensor<1x512x16xf32>
      %70 = tensor.insert_slice %69 into %acc_4[%j, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<1x512x16xf32> into tensor<4x512x16xf32>
      %71 = tensor.expand_shape %56 [[0, 1], [2]] output_shape [1, 512, 16] : tensor<512x16xf32> into tensor<1x512x16xf32>
      %72 = tensor.insert_slice %71 into %acc_5[%j, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<1x512x16xf32> into tensor<4x512x16xf32>
      scf.yield %66, %68, %70, %72 : tensor<512x16xf32>, tensor<4x512x16xf32>, tensor<4x512x16xf32>, tensor<4x512x16xf32>
    } loc("scan#0")
    %73 = tensor.empty() : tensor<4x16x16xf32>
    %74, %75 = scf.for %j = %c0 to %c4 step %c1 iter_args(%acc_2 = %acc, %acc_3 = %73) -> (tensor<512x16xf32>, tensor<4x16x16xf32>) {
      %76 = affine.apply affine_map<(d0) -> (-d0 + 3)>(%j)
      %77 = tensor.extract_slice %42[%76, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<4x16x16xf32> to tensor<16x16xf32>
      %78 = tensor.extract_slice %44[%76, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<4x512x16xf32> to tensor<512x16xf32>
      %79 = tensor.extract_slice %45[%76, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<4x512x16xf32> to tensor<512x16xf32>
      %80 = tensor.extract_slice %46[%76, 0, 0] [1, 512, 16] [1, 1, 1] : tensor<4x512x16xf32> to tensor<512x16xf32>
      %81 = tensor.empty() : tensor<512x16xf32>
      %82 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%acc_2, %cst_3 : tensor<512x16xf32>, f32) outs(%81 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("div#4")
      %83 = tensor.empty() : tensor<512x16xf32>
      %84 = linalg.negf ins(%82 : tensor<512x16xf32>) outs(%83 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("neg#0")
      %85 = tensor.empty() : tensor<16xf32>
      %86 = linalg.fill ins(%cst : f32) outs(%85 : tensor<16xf32>) -> tensor<16xf32> loc("fill#2")
      %87 = linalg.generic {indexing_maps = [#ij_ij, #ij_j], iterator_types = ["reduction", "parallel"]}
          ins(%84 : tensor<512x16xf32>) outs(%86 : tensor<16xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<16xf32> loc("reduce_sum#1")
      %88 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
          ins(%87, %cst_2 : tensor<16xf32>, f32) outs(%85 : tensor<16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<16xf32> loc("div#5")
      %89 = tensor.empty() : tensor<512x16xf32>
      %90 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%82, %88 : tensor<512x16xf32>, tensor<16xf32>) outs(%89 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("add#1")
      %91 = tensor.empty() : tensor<512x16xf32>
      %92 = linalg.mul ins(%90, %80 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%91 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("mul#1")
      %93 = tensor.empty() : tensor<512x16xf32>
      %94 = linalg.mul ins(%92, %79 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%93 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("mul#2")
      %95 = tensor.empty() : tensor<512x16xf32>
      %96 = linalg.add ins(%92, %94 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%95 : tensor<512x16xf32>) -> tensor<512x16xf32> loc("add#2")
      %97 = tensor.empty() : tensor<512x16xf32>
      %98 = linalg.generic {indexing_maps = [#ij_ij, #ij_, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%96, %cst_1 : tensor<512x16xf32>, f32) outs(%97 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.divf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<512x16xf32> loc("div#6")
      %99 = tensor.empty() : tensor<16x16xf32>
      %100 = linalg.fill ins(%cst : f32) outs(%99 : tensor<16x16xf32>) -> tensor<16x16xf32> loc("fill#3")
      %101 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%98, %78 : tensor<512x16xf32>, tensor<512x16xf32>) outs(%100 : tensor<16x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<16x16xf32> loc("dot_general#1")
      %102 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%98, %77 : tensor<512x16xf32>, tensor<16x16xf32>) outs(%acc_2 : tensor<512x16xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<512x16xf32> loc("dot_general#2")
      %103 = tensor.expand_shape %101 [[0, 1], [2]] output_shape [1, 16, 16] : tensor<16x16xf32> into tensor<1x16x16xf32>
      %104 = tensor.insert_slice %103 into %acc_3[%76, 0, 0] [1, 16, 16] [1, 1, 1] : tensor<1x16x16xf32> into tensor<4x16x16xf32>
      scf.yield %102, %104 : tensor<512x16xf32>, tensor<4x16x16xf32>
    } loc("scan#1")
    %105 = tensor.insert_slice %75 into %acc_1[%41, 0, 0] [4, 16, 16] [1, 1, 1] : tensor<4x16x16xf32> into tensor<36x16x16xf32>
    scf.yield %74, %105 : tensor<512x16xf32>, tensor<36x16x16xf32>
  } {jaxtile.chunks = "scan#0"} loc("chunks#4")
  return %34, %33 : tensor<36x16x16xf32>, tensor<512x16xf32>
}

