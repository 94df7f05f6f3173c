#ij_j = affine_map<(d0, d1) -> (d1)>
#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
#ij_ = affine_map<(d0, d1) -> ()>
#ijk_ki = affine_map<(d0, d1, d2) -> (d2, d0)>
#ijk_kj = affine_map<(d0, d1, d2) -> (d2, d1)>
#ijk_ji = affine_map<(d0, d1, d2) -> (d1, d0)>
#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @lambda(%arg0: tensor<1024x8xf32>, %arg1: tensor<8x256xf32>, %arg2: tensor<256x8xf32>) -> (tensor<1024x8xf32>, tensor<8x256xf32>, tensor<256x8xf32>) {
  %cst = arith.constant 0.0 : f32
  %cst_1 = arith.constant 3.0 : f32
  %cst_2 = arith.constant 0.044715 : f32
  %cst_3 = arith.constant 0.7978846 : f32
  %cst_4 = arith.constant 1.0 : f32
  %cst_5 = arith.constant 0.5 : f32
  %0 = tensor.empty() : tensor<256xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<256xf32>) -> tensor<256xf32> loc("fill#2")
  %2 = tensor.empty() : tensor<8xf32>
  %3 = linalg.fill ins(%cst_4 : f32) outs(%2 : tensor<8xf32>) -> tensor<8xf32> loc("fill#3")
  %4 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%3, %arg2 : tensor<8xf32>, tensor<256x8xf32>) outs(%1 : tensor<256xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.mulf %in, %in_1 : f32
    %t1 = arith.addf %out, %t0 : f32
    linalg.yield %t1 : f32
  } -> tensor<256xf32> loc("dot_general#2")
  %5 = tensor.empty() : tensor<8x256xf32>
  %6 = linalg.fill ins(%cst : f32) outs(%5 : tensor<8x256xf32>) -> tensor<8x256xf32> loc("fill#4")
  %7 = tensor.empty() : tensor<1024x8xf32>
  %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<1024x8xf32>) -> tensor<1024x8xf32> loc("fill#5")
  %c0 = arith.constant 0 : index
  %c256 = arith.constant 256 : index
  %c128 = arith.constant 128 : index
  %c1024 = arith.constant 1024 : index
  %c64 = arith.constant 64 : index
  %9, %10, %11 = scf.for %i = %c0 to %c256 step %c128 iter_args(%acc = %1, %acc_1 = %6, %acc_2 = %8) -> (tensor<256xf32>, tensor<8x256xf32>, tensor<1024x8xf32>) {
    %12 = tensor.extract_slice %acc[%i] [128] [1] : tensor<256xf32> to tensor<128xf32>
    %13 = tensor.extract_slice %acc_1[0, %i] [8, 128] [1, 1] : tensor<8x256xf32> to tensor<8x128xf32>
    %14 = tensor.extract_slice %arg1[0, %i] [8, 128] [1, 1] : tensor<8x256xf32> to tensor<8x128xf32>
    %15 = tensor.extract_slice %4[%i] [128] [1] : tensor<256xf32> to tensor<128xf32>
    %16, %17, %18 = scf.for %j = %c0 to %c1024 step %c64 iter_args(%acc_3 = %12, %acc_4 = %13, %acc_5 = %acc_2) -> (tensor<128xf32>, tensor<8x128xf32>, tensor<1024x8xf32>) {
      %19 = tensor.extract_slice %acc_5[%j, 0] [64, 8] [1, 1] : tensor<1024x8xf32> to tensor<64x8xf32>
      %20 = tensor.empty() : tensor<64x128xf32>
      %21 = linalg.fill ins(%cst : f32) outs(%20 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/fill#0")
      %22 = tensor.extract_slice %arg0[%j, 0] [64, 8] [1, 1] : tensor<1024x8xf32> to tensor<64x8xf32>
      %23 = linalg.matmul ins(%22, %14 : tensor<64x8xf32>, tensor<8x128xf32>) outs(%21 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/dot_general#0")
      %24 = tensor.empty() : tensor<64x128xf32>
      %25 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%23 : tensor<64x128xf32>) outs(%24 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.mulf %in, %in : f32
        %t1 = arith.mulf %t0, %in : f32
        linalg.yield %t1 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/integer_pow#0")
      %26 = tensor.empty() : tensor<64x128xf32>
      %27 = linalg.generic {indexing_maps = [#ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%23 : tensor<64x128xf32>) outs(%26 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.mulf %in, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/integer_pow#1")
      %28 = tensor.empty() : tensor<64x128xf32>
      %29 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_1, %27 : f32, tensor<64x128xf32>) outs(%28 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/mul#0")
      %30 = tensor.empty() : tensor<64x128xf32>
      %31 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_2, %25 : f32, tensor<64x128xf32>) outs(%30 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/mul#1")
      %32 = tensor.empty() : tensor<64x128xf32>
      %33 = linalg.add ins(%23, %31 : tensor<64x128xf32>, tensor<64x128xf32>) outs(%32 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/add#0")
      %34 = tensor.empty() : tensor<64x128xf32>
      %35 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_3, %33 : f32, tensor<64x128xf32>) outs(%34 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/mul#2")
      %36 = tensor.empty() : tensor<64x128xf32>
      %37 = linalg.tanh ins(%35 : tensor<64x128xf32>) outs(%36 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/tanh#0")
      %38 = tensor.empty() : tensor<64x128xf32>
      %39 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_4, %37 : f32, tensor<64x128xf32>) outs(%38 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/sub#0")
      %40 = tensor.empty() : tensor<64x128xf32>
      %41 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_4, %37 : f32, tensor<64x128xf32>) outs(%40 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.addf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/add#1")
      %42 = tensor.empty() : tensor<64x128xf32>
      %43 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_5, %41 : f32, tensor<64x128xf32>) outs(%42 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/mul#3")
      %44 = tensor.empty() : tensor<64x128xf32>
      %45 = linalg.mul ins(%23, %43 : tensor<64x128xf32>, tensor<64x128xf32>) outs(%44 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/mul#4")
      %46 = tensor.empty() : tensor<64xf32>
      %47 = linalg.fill ins(%cst_4 : f32) outs(%46 : tensor<64xf32>) -> tensor<64xf32> loc("dot_general#1/fill#1")
      %48 = linalg.vecmat ins(%47, %45 : tensor<64xf32>, tensor<64x128xf32>) outs(%acc_3 : tensor<128xf32>) -> tensor<128xf32> loc("dot_general#1/dot_general#1")
      %49 = tensor.empty() : tensor<64x128xf32>
      %50 = linalg.generic {indexing_maps = [#ij_ij, #ij_j, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%23, %15 : tensor<64x128xf32>, tensor<128xf32>) outs(%49 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/mul#5")
      %51 = tensor.empty() : tensor<64x128xf32>
      %52 = linalg.generic {indexing_maps = [#ij_j, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%15, %43 : tensor<128xf32>, tensor<64x128xf32>) outs(%51 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/mul#6")
      %53 = tensor.empty() : tensor<64x128xf32>
      %54 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_5, %50 : f32, tensor<64x128xf32>) outs(%53 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/mul#7")
      %55 = tensor.empty() : tensor<64x128xf32>
      %56 = linalg.mul ins(%54, %39 : tensor<64x128xf32>, tensor<64x128xf32>) outs(%55 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/mul#8")
      %57 = tensor.empty() : tensor<64x128xf32>
      %58 = linalg.mul ins(%56, %37 : tensor<64x128xf32>, tensor<64x128xf32>) outs(%57 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/mul#9")
      %59 = tensor.empty() : tensor<64x128xf32>
      %60 = linalg.add ins(%56, %58 : tensor<64x128xf32>, tensor<64x128xf32>) outs(%59 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/add#2")
      %61 = tensor.empty() : tensor<64x128xf32>
      %62 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_3, %60 : f32, tensor<64x128xf32>) outs(%61 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/mul#10")
      %63 = tensor.empty() : tensor<64x128xf32>
      %64 = linalg.add ins(%52, %62 : tensor<64x128xf32>, tensor<64x128xf32>) outs(%63 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/add#3")
      %65 = tensor.empty() : tensor<64x128xf32>
      %66 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
          ins(%cst_2, %62 : f32, tensor<64x128xf32>) outs(%65 : tensor<64x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<64x128xf32> loc("dot_general#1/mul#11")
      %67 = tensor.empty() : tensor<64x128xf32>
      %68 = linalg.mul ins(%66, %29 : tensor<64x128xf32>, tensor<64x128xf32>) outs(%67 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/mul#12")
      %69 = tensor.empty() : tensor<64x128xf32>
      %70 = linalg.add ins(%64, %68 : tensor<64x128xf32>, tensor<64x128xf32>) outs(%69 : tensor<64x128xf32>) -> tensor<64x128xf32> loc("dot_general#1/add#4")
      %71 = linalg.generic {indexing_maps = [#ijk_ki, #ijk_kj, #ijk_ji], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%70, %22 : tensor<64x128xf32>, tensor<64x8xf32>) outs(%acc_4 : tensor<8x128xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<8x128xf32> loc("dot_general#1/dot_general#3")
      %72 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%70, %14 : tensor<64x128xf32>, tensor<8x128xf32>) outs(%19 : tensor<64x8xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.mulf %in, %in_1 : f32
        %t1 = arith.addf %out, %t0 : f32
        linalg.yield %t1 : f32
      } -> tensor<64x8xf32> loc("dot_general#1/dot_general#4")
      %73 = tensor.insert_slice %72 into %acc_5[%j, 0] [64, 8] [1, 1] : tensor<64x8xf32> into tensor<1024x8xf32>
      scf.yield %48, %71, %73 : tensor<128xf32>, tensor<8x128xf32>, tensor<1024x8xf32>
    } loc("dot_general#1/for.1")
    %74 = tensor.insert_slice %16 into %acc[%i] [128] [1] : tensor<128xf32> into tensor<256xf32>
    %75 = tensor.insert_slice %17 into %acc_1[0, %i] [8, 128] [1, 1] : tensor<8x128xf32> into tensor<8x256xf32>
    scf.yield %74, %75, %18 : tensor<256xf32>, tensor<8x256xf32>, tensor<1024x8xf32>
  } loc("dot_general#1/for")
  %76 = tensor.empty() : tensor<1024x8xf32>
  %77 = linalg.generic {indexing_maps = [#ij_, #ij_ij, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%cst_4, %11 : f32, tensor<1024x8xf32>) outs(%76 : tensor<1024x8xf32>) {
  ^bb0(%in: f32, %in_1: f32, %out: f32):
    %t0 = arith.addf %in, %in_1 : f32
    linalg.yield %t0 : f32
  } -> tensor<1024x8xf32> loc("add#5")
  %78 = tensor.empty() : tensor<256x8xf32>
  %79 = linalg.generic {indexing_maps = [#ij_i, #ij_ij], iterator_types = ["parallel", "parallel"]}
      ins(%9 : tensor<256xf32>) outs(%78 : tensor<256x8xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<256x8xf32> loc("copy#0")
  return %77, %10, %79 : tensor<1024x8xf32>, tensor<8x256xf32>, tensor<256x8xf32>
}

