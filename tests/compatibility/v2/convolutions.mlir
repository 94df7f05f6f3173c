#i_i = affine_map<(d0) -> (d0)>
#ijklm_ijml = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d4, d3)>
#ijklm_k = affine_map<(d0, d1, d2, d3, d4) -> (d2)>
#ijklm_ijkl = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3)>
#ijklmno_jomn = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d1, d6, d4, d5)>
#ijklmno_ijkl = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>
#ijk_ijk = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#ijk_ = affine_map<(d0, d1, d2) -> ()>
#i_ = affine_map<(d0) -> ()>
#ijkl_k = affine_map<(d0, d1, d2, d3) -> (d2)>
#ijkl_ = affine_map<(d0, d1, d2, d3) -> ()>
#ijkl_ijkl = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
func.func @convolutions(%arg0: tensor<1x2x64x64xf32>, %arg1: tensor<32x2x3x3xf32>, %arg2: tensor<2x32x3x3xf32>) -> tensor<1x2x64x64xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%at: index, %at_1: index, %at_2: index, %at_3: index):
    tensor.yield %cst : f32
  } : tensor<1x2x64x64xf32> to tensor<1x2x66x66xf32> loc("pad#0")
  %1 = tensor.empty() : tensor<1x2x64x64xf32>
  %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x2x64x64xf32>) -> tensor<1x2x64x64xf32> loc("fill#1")
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c8 = arith.constant 8 : index
  %cst_1 = arith.constant 0 : i32
  %3 = scf.for %i = %c0 to %c64 step %c8 iter_args(%acc = %2) -> (tensor<1x2x64x64xf32>) {
    %4 = tensor.extract_slice %acc[0, 0, %i, 0] [1, 2, 8, 64] [1, 1, 1, 1] : tensor<1x2x64x64xf32> to tensor<1x2x8x64xf32>
    %5 = tensor.empty() : tensor<1x32x10x64xf32>
    %6 = linalg.fill ins(%cst : f32) outs(%5 : tensor<1x32x10x64xf32>) -> tensor<1x32x10x64xf32> loc("conv_general_dilated#1/fill#0")
    %7 = affine.max affine_map<(d0) -> (d0 - 1, 0)>(%i)
    %8 = affine.min affine_map<(d0) -> (d0, 54)>(%7)
    %9 = tensor.extract_slice %0[0, 0, %8, 0] [1, 2, 12, 66] [1, 1, 1, 1] : tensor<1x2x66x66xf32> to tensor<1x2x12x66xf32>
    %10 = tensor.empty() : tensor<1x2x12x66xf32>
    %11 = tensor.empty() : tensor<12xi32>
    %12 = affine.apply affine_map<(d0, d1) -> (d0 - d1 - 1)>(%i, %8)
    %13 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
        outs(%11 : tensor<12xi32>) {
    ^bb0(%out: i32):
      %t0 = linalg.index 0 : index
      %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %12)
      %t2 = arith.index_cast %t1 : index to i32
      linalg.yield %t2 : i32
    } -> tensor<12xi32> loc("conv_general_dilated#1/conv_general_dilated#0")
    %14 = linalg.generic {indexing_maps = [#ijklm_ijml, #ijklm_k, #ijklm_ijkl], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]}
        ins(%9, %13 : tensor<1x2x12x66xf32>, tensor<12xi32>) outs(%10 : tensor<1x2x12x66xf32>) {
    ^bb0(%in: f32, %in_1: i32, %out: f32):
      %t0 = arith.index_cast %in_1 : i32 to index
      %t1 = linalg.index 4 : index
      %t2 = arith.cmpi eq, %t0, %t1 : index
      %t3 = arith.select %t2, %in, %out : f32
      linalg.yield %t3 : f32
    } -> tensor<1x2x12x66xf32> loc("conv_general_dilated#1/conv_general_dilated#0.1")
    %15 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d6, d2 + d4, d3 + d5)>, #ijklmno_jomn, #ijklmno_ijkl], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
        ins(%14, %arg1 : tensor<1x2x12x66xf32>, tensor<32x2x3x3xf32>) outs(%6 : tensor<1x32x10x64xf32>) attrs = {jaxtile.window = [4, 5]} {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<1x32x10x64xf32> loc("conv_general_dilated#1/conv_general_dilated#0.2")
    %16 = tensor.collapse_shape %15 [[0, 1], [2], [3]] : tensor<1x32x10x64xf32> into tensor<32x10x64xf32>
    %17 = tensor.empty() : tensor<32x10x64xf32>
    %18 = linalg.generic {indexing_maps = [#ijk_ijk, #ijk_, #ijk_ijk], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%16, %cst : tensor<32x10x64xf32>, f32) outs(%17 : tensor<32x10x64xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.maximumf %in, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<32x10x64xf32> loc("conv_general_dilated#1/max#0")
    %19 = tensor.expand_shape %18 [[0, 1], [2], [3]] output_shape [1, 32, 10, 64] : tensor<32x10x64xf32> into tensor<1x32x10x64xf32>
    %20 = tensor.empty() : tensor<10xi32>
    %21 = affine.apply affine_map<(d0) -> (d0 - 1)>(%i)
    %22 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
        outs(%20 : tensor<10xi32>) {
    ^bb0(%out: i32):
      %t0 = linalg.index 0 : index
      %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %21)
      %t2 = arith.index_cast %t1 : index to i32
      linalg.yield %t2 : i32
    } -> tensor<10xi32> loc("conv_general_dilated#1/pad#1")
    %23 = affine.apply affine_map<(d0) -> (d0 - 65)>(%i)
    %24 = linalg.generic {indexing_maps = [#i_i], iterator_types = ["parallel"]}
        outs(%20 : tensor<10xi32>) {
    ^bb0(%out: i32):
      %t0 = linalg.index 0 : index
      %t1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%t0, %23)
      %t2 = arith.index_cast %t1 : index to i32
      linalg.yield %t2 : i32
    } -> tensor<10xi32> loc("conv_general_dilated#1/pad#1.1")
    %25 = tensor.empty() : tensor<10xi1>
    %26 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%22, %cst_1 : tensor<10xi32>, i32) outs(%25 : tensor<10xi1>) {
    ^bb0(%in: i32, %in_1: i32, %out: i1):
      %t0 = arith.cmpi sge, %in, %in_1 : i32
      linalg.yield %t0 : i1
    } -> tensor<10xi1> loc("conv_general_dilated#1/pad#1.2")
    %27 = linalg.generic {indexing_maps = [#i_i, #i_, #i_i], iterator_types = ["parallel"]}
        ins(%24, %cst_1 : tensor<10xi32>, i32) outs(%25 : tensor<10xi1>) {
    ^bb0(%in: i32, %in_1: i32, %out: i1):
      %t0 = arith.cmpi slt, %in, %in_1 : i32
      linalg.yield %t0 : i1
    } -> tensor<10xi1> loc("conv_general_dilated#1/pad#1.3")
    %28 = linalg.generic {indexing_maps = [#i_i, #i_i, #i_i], iterator_types = ["parallel"]}
        ins(%26, %27 : tensor<10xi1>, tensor<10xi1>) outs(%25 : tensor<10xi1>) {
    ^bb0(%in: i1, %in_1: i1, %out: i1):
      %t0 = arith.andi %in, %in_1 : i1
      linalg.yield %t0 : i1
    } -> tensor<10xi1> loc("conv_general_dilated#1/pad#1.4")
    %29 = tensor.empty() : tensor<1x32x10x64xf32>
    %30 = linalg.generic {indexing_maps = [#ijkl_k, #ijkl_, #ijkl_ijkl, #ijkl_ijkl], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
        ins(%28, %cst, %19 : tensor<10xi1>, f32, tensor<1x32x10x64xf32>) outs(%29 : tensor<1x32x10x64xf32>) {
    ^bb0(%in: i1, %in_1: f32, %in_2: f32, %out: f32):
      %t0 = arith.select %in, %in_2, %in_1 : f32
      linalg.yield %t0 : f32
    } -> tensor<1x32x10x64xf32> loc("conv_general_dilated#1/pad#1.5")
    %31 = tensor.pad %30 low[0, 0, 0, 1] high[0, 0, 0, 1] {
    ^bb0(%at: index, %at_1: index, %at_2: index, %at_3: index):
      tensor.yield %cst : f32
    } : tensor<1x32x10x64xf32> to tensor<1x32x10x66xf32> loc("conv_general_dilated#1/pad")
    %32 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d6, d2 + d4, d3 + d5)>, #ijklmno_jomn, #ijklmno_ijkl], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
        ins(%31, %arg2 : tensor<1x32x10x66xf32>, tensor<2x32x3x3xf32>) outs(%4 : tensor<1x2x8x64xf32>) attrs = {jaxtile.window = [4, 5]} {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %t0 = arith.mulf %in, %in_1 : f32
      %t1 = arith.addf %out, %t0 : f32
      linalg.yield %t1 : f32
    } -> tensor<1x2x8x64xf32> loc("conv_general_dilated#1/conv_general_dilated#1")
    %33 = tensor.insert_slice %32 into %acc[0, 0, %i, 0] [1, 2, 8, 64] [1, 1, 1, 1] : tensor<1x2x8x64xf32> into tensor<1x2x64x64xf32>
    scf.yield %33 : tensor<1x2x64x64xf32>
  } loc("conv_general_dilated#1/for")
  return %3 : tensor<1x2x64x64xf32>
}

