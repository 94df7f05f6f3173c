#ijk_ik = affine_map<(d0, d1, d2) -> (d0, d2)>
#ijk_jk = affine_map<(d0, d1, d2) -> (d1, d2)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#ijk_ij = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @kernel_matvec(%arg0: tensor<1024x3xf32>, %arg1: tensor<1024x3xf32>, %arg2: tensor<1024xf32>) -> tensor<1024xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.extract_slice %arg0[0, 0] [1024, 1] [1, 1] : tensor<1024x3xf32> to tensor<1024x1xf32>
  %1 = tensor.extract_slice %arg1[0, 0] [1024, 1] [1, 1] : tensor<1024x3xf32> to tensor<1024x1xf32>
  %2 = tensor.extract_slice %arg0[0, 1] [1024, 1] [1, 1] : tensor<1024x3xf32> to tensor<1024x1xf32>
  %3 = tensor.extract_slice %arg1[0, 1] [1024, 1] [1, 1] : tensor<1024x3xf32> to tensor<1024x1xf32>
  %4 = tensor.extract_slice %arg0[0, 2] [1024, 1] [1, 1] : tensor<1024x3xf32> to tensor<1024x1xf32>
  %5 = tensor.extract_slice %arg1[0, 2] [1024, 1] [1, 1] : tensor<1024x3xf32> to tensor<1024x1xf32>
  %6 = tensor.empty() : tensor<1024xf32>
  %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<1024xf32>) -> tensor<1024xf32> loc("fill#1")
  %c0 = arith.constant 0 : index
  %c1024 = arith.constant 1024 : index
  %c256 = arith.constant 256 : index
  %8 = scf.for %i = %c0 to %c1024 step %c256 iter_args(%acc = %7) -> (tensor<1024xf32>) {
    %9 = tensor.extract_slice %acc[%i] [256] [1] : tensor<1024xf32> to tensor<256xf32>
    %10 = tensor.extract_slice %0[%i, 0] [256, 1] [1, 1] : tensor<1024x1xf32> to tensor<256x1xf32>
    %11 = tensor.extract_slice %2[%i, 0] [256, 1] [1, 1] : tensor<1024x1xf32> to tensor<256x1xf32>
    %12 = tensor.extract_slice %4[%i, 0] [256, 1] [1, 1] : tensor<1024x1xf32> to tensor<256x1xf32>
    %13 = scf.for %j = %c0 to %c1024 step %c256 iter_args(%acc_1 = %9) -> (tensor<256xf32>) {
      %14 = tensor.empty() : tensor<256x256xf32>
      %15 = linalg.fill ins(%cst : f32) outs(%14 : tensor<256x256xf32>) -> tensor<256x256xf32> loc("dot_general#0/fill#0")
      %16 = tensor.empty() : tensor<256x256x1xf32>
      %17 = tensor.extract_slice %1[%j, 0] [256, 1] [1, 1] : tensor<1024x1xf32> to tensor<256x1xf32>
      %18 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%10, %17 : tensor<256x1xf32>, tensor<256x1xf32>) outs(%16 : tensor<256x256x1xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<256x256x1xf32> loc("dot_general#0/sub#0")
      %19 = tensor.empty() : tensor<256x256x1xf32>
      %20 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%18 : tensor<256x256x1xf32>) outs(%19 : tensor<256x256x1xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.mulf %in, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<256x256x1xf32> loc("dot_general#0/square#0")
      %21 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%20 : tensor<256x256x1xf32>) outs(%15 : tensor<256x256xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<256x256xf32> loc("dot_general#0/reduce_sum#0")
      %22 = tensor.empty() : tensor<256x256x1xf32>
      %23 = tensor.extract_slice %3[%j, 0] [256, 1] [1, 1] : tensor<1024x1xf32> to tensor<256x1xf32>
      %24 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%11, %23 : tensor<256x1xf32>, tensor<256x1xf32>) outs(%22 : tensor<256x256x1xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<256x256x1xf32> loc("dot_general#0/sub#0.1")
      %25 = tensor.empty() : tensor<256x256x1xf32>
      %26 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%24 : tensor<256x256x1xf32>) outs(%25 : tensor<256x256x1xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.mulf %in, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<256x256x1xf32> loc("dot_general#0/square#0.1")
      %27 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%26 : tensor<256x256x1xf32>) outs(%21 : tensor<256x256xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<256x256xf32> loc("dot_general#0/reduce_sum#0.1")
      %28 = tensor.empty() : tensor<256x256x1xf32>
      %29 = tensor.extract_slice %5[%j, 0] [256, 1] [1, 1] : tensor<1024x1xf32> to tensor<256x1xf32>
      %30 = linalg.generic {indexing_maps = [#ijk_ik, #ijk_jk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%12, %29 : tensor<256x1xf32>, tensor<256x1xf32>) outs(%28 : tensor<256x256x1xf32>) {
      ^bb0(%in: f32, %in_1: f32, %out: f32):
        %t0 = arith.subf %in, %in_1 : f32
        linalg.yield %t0 : f32
      } -> tensor<256x256x1xf32> loc("dot_general#0/sub#0.2")
      %31 = tensor.empty() : tensor<256x256x1xf32>
      %32 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%30 : tensor<256x256x1xf32>) outs(%31 : tensor<256x256x1xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.mulf %in, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<256x256x1xf32> loc("dot_general#0/square#0.2")
      %33 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_ij], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%32 : tensor<256x256x1xf32>) outs(%27 : tensor<256x256xf32>) {
      ^bb0(%in: f32, %out: f32):
        %t0 = arith.addf %out, %in : f32
        linalg.yield %t0 : f32
      } -> tensor<256x256xf32> loc("dot_general#0/reduce_sum#0.2")
      %34 = tensor.empty() : tensor<256x256xf32>
      %35 = linalg.negf ins(%33 : tensor<256x256xf32>) outs(%34 : tensor<256x256xf32>) -> tensor<256x256xf32> loc("dot_general#0/neg#0")
      %36 = tensor.empty() : tensor<256x256xf32>
      %37 = linalg.exp ins(%35 : tensor<256x256xf32>) outs(%36 : tensor<256x256xf32>) -> tensor<256x256xf32> loc("dot_general#0/exp#0")
      %38 = tensor.extract_slice %arg2[%j] [256] [1] : tensor<1024xf32> to tensor<256xf32>
      %39 = linalg.matvec ins(%37, %38 : tensor<256x256xf32>, tensor<256xf32>) outs(%acc_1 : tensor<256xf32>) -> tensor<256xf32> loc("dot_general#0/dot_general#0")
      scf.yield %39 : tensor<256xf32>
    } loc("dot_general#0/for.1")
    %40 = tensor.insert_slice %13 into %acc[%i] [256] [1] : tensor<256xf32> into tensor<1024xf32>
    scf.yield %40 : tensor<1024xf32>
  } loc("dot_general#0/for")
  return %8 : tensor<1024xf32>
}

