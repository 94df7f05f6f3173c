#ij_ij = affine_map<(d0, d1) -> (d0, d1)>
#ij_i = affine_map<(d0, d1) -> (d0)>
func.func @dense(%arg0: tensor<300x16xf32>, %arg1: tensor<16x200xf32>, %arg2: tensor<200xf32>) -> tensor<300xf32> {
  %cst = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<300x200xf32>
  %c64 = arith.constant 64 : index
  %c0 = arith.constant 0 : index
  %c256 = arith.constant 256 : index
  %c32 = arith.constant 32 : index
  %c192 = arith.constant 192 : index
  %c200 = arith.constant 200 : index
  %1 = scf.for %i = %c0 to %c256 step %c64 iter_args(%acc = %0) -> (tensor<300x200xf32>) {
    %2 = tensor.extract_slice %acc[%i, 0] [64, 200] [1, 1] : tensor<300x200xf32> to tensor<64x200xf32>
    %3 = tensor.extract_slice %arg0[%i, 0] [64, 16] [1, 1] : tensor<300x16xf32> to tensor<64x16xf32>
    %4 = scf.for %j = %c0 to %c192 step %c32 iter_args(%acc_1 = %2) -> (tensor<64x200xf32>) {
      %5 = tensor.extract_slice %acc_1[0, %j] [64, 32] [1, 1] : tensor<64x200xf32> to tensor<64x32xf32>
      %6 = tensor.empty() : tensor<64x32xf32>
      %7 = tensor.extract_slice %arg2[%j] [32] [1] : tensor<200xf32> to tensor<32xf32>
      %8 = linalg.broadcast ins(%7 : tensor<32xf32>) outs(%6 : tensor<64x32xf32>) dimensions = [0] loc("tanh#0/add#0"("layer"))
      %9 = tensor.extract_slice %arg1[0, %j] [16, 32] [1, 1] : tensor<16x200xf32> to tensor<16x32xf32>
      %10 = linalg.matmul ins(%3, %9 : tensor<64x16xf32>, tensor<16x32xf32>) outs(%8 : tensor<64x32xf32>) -> tensor<64x32xf32> loc("tanh#0/dot_general#0"("layer"))
      %11 = linalg.tanh ins(%10 : tensor<64x32xf32>) outs(%5 : tensor<64x32xf32>) -> tensor<64x32xf32> loc("tanh#0/tanh#0"("layer"))
      %12 = tensor.insert_slice %11 into %acc_1[0, %j] [64, 32] [1, 1] : tensor<64x32xf32> into tensor<64x200xf32>
      scf.yield %12 : tensor<64x200xf32>
    } loc("tanh#0/for.1"("layer"))
    %13 = scf.for %j = %c192 to %c200 step %c32 iter_args(%acc_1 = %4) -> (tensor<64x200xf32>) {
      %14 = tensor.extract_slice %acc_1[0, %j] [64, 8] [1, 1] : tensor<64x200xf32> to tensor<64x8xf32>
      %15 = tensor.empty() : tensor<64x8xf32>
      %16 = tensor.extract_slice %arg2[%j] [8] [1] : tensor<200xf32> to tensor<8xf32>
      %17 = linalg.broadcast ins(%16 : tensor<8xf32>) outs(%15 : tensor<64x8xf32>) dimensions = [0] loc("tanh#0/add#0.1"("layer"))
      %18 = tensor.extract_slice %arg1[0, %j] [16, 8] [1, 1] : tensor<16x200xf32> to tensor<16x8xf32>
      %19 = linalg.matmul ins(%3, %18 : tensor<64x16xf32>, tensor<16x8xf32>) outs(%17 : tensor<64x8xf32>) -> tensor<64x8xf32> loc("tanh#0/dot_general#0.1"("layer"))
      %20 = linalg.tanh ins(%19 : tensor<64x8xf32>) outs(%14 : tensor<64x8xf32>) -> tensor<64x8xf32> loc("tanh#0/tanh#0.1"("layer"))
      %21 = tensor.insert_slice %20 into %acc_1[0, %j] [64, 8] [1, 1] : tensor<64x8xf32> into tensor<64x200xf32>
      scf.yield %21 : tensor<64x200xf32>
    } loc("tanh#0/for.2"("layer"))
    %22 = tensor.insert_slice %13 into %acc[%i, 0] [64, 200] [1, 1] : tensor<64x200xf32> into tensor<300x200xf32>
    scf.yield %22 : tensor<300x200xf32>
  } loc("tanh#0/for"("layer"))
  %c300 = arith.constant 300 : index
  %23 = scf.for %i = %c256 to %c300 step %c64 iter_args(%acc = %1) -> (tensor<300x200xf32>) {
    %24 = tensor.extract_slice %acc[%i, 0] [44, 200] [1, 1] : tensor<300x200xf32> to tensor<44x200xf32>
    %25 = tensor.extract_slice %arg0[%i, 0] [44, 16] [1, 1] : tensor<300x16xf32> to tensor<44x16xf32>
    %26 = scf.for %j = %c0 to %c192 step %c32 iter_args(%acc_1 = %24) -> (tensor<44x200xf32>) {
      %27 = tensor.extract_slice %acc_1[0, %j] [44, 32] [1, 1] : tensor<44x200xf32> to tensor<44x32xf32>
      %28 = tensor.empty() : tensor<44x32xf32>
      %29 = tensor.extract_slice %arg2[%j] [32] [1] : tensor<200xf32> to tensor<32xf32>
      %30 = linalg.broadcast ins(%29 : tensor<32xf32>) outs(%28 : tensor<44x32xf32>) dimensions = [0] loc("tanh#0/add#0.2"("layer"))
      %31 = tensor.extract_slice %arg1[0, %j] [16, 32] [1, 1] : tensor<16x200xf32> to tensor<16x32xf32>
      %32 = linalg.matmul ins(%25, %31 : tensor<44x16xf32>, tensor<16x32xf32>) outs(%30 : tensor<44x32xf32>) -> tensor<44x32xf32> loc("tanh#0/dot_general#0.2"("layer"))
      %33 = linalg.tanh ins(%32 : tensor<44x32xf32>) outs(%27 : tensor<44x32xf32>) -> tensor<44x32xf32> loc("tanh#0/tanh#0.2"("layer"))
      %34 = tensor.insert_slice %33 into %acc_1[0, %j] [44, 32] [1, 1] : tensor<44x32xf32> into tensor<44x200xf32>
      scf.yield %34 : tensor<44x200xf32>
    } loc("tanh#0/for.4"("layer"))
    %35 = scf.for %j = %c192 to %c200 step %c32 iter_args(%acc_1 = %26) -> (tensor<44x200xf32>) {
      %36 = tensor.extract_slice %acc_1[0, %j] [44, 8] [1, 1] : tensor<44x200xf32> to tensor<44x8xf32>
      %37 = tensor.empty() : tensor<44x8xf32>
      %38 = tensor.extract_slice %arg2[%j] [8] [1] : tensor<200xf32> to tensor<8xf32>
      %39 = linalg.broadcast ins(%38 : tensor<8xf32>) outs(%37 : tensor<44x8xf32>) dimensions = [0] loc("tanh#0/add#0.3"("layer"))
      %40 = tensor.extract_slice %arg1[0, %j] [16, 8] [1, 1] : tensor<16x200xf32> to tensor<16x8xf32>
      %41 = linalg.matmul ins(%25, %40 : tensor<44x16xf32>, tensor<16x8xf32>) outs(%39 : tensor<44x8xf32>) -> tensor<44x8xf32> loc("tanh#0/dot_general#0.3"("layer"))
      %42 = linalg.tanh ins(%41 : tensor<44x8xf32>) outs(%36 : tensor<44x8xf32>) -> tensor<44x8xf32> loc("tanh#0/tanh#0.3"("layer"))
      %43 = tensor.insert_slice %42 into %acc_1[0, %j] [44, 8] [1, 1] : tensor<44x8xf32> into tensor<44x200xf32>
      scf.yield %43 : tensor<44x200xf32>
    } loc("tanh#0/for.5"("layer"))
    %44 = tensor.insert_slice %35 into %acc[%i, 0] [44, 200] [1, 1] : tensor<44x200xf32> into tensor<300x200xf32>
    scf.yield %44 : tensor<300x200xf32>
  } loc("tanh#0/for.3"("layer"))
  %45 = tensor.empty() : tensor<300x200xf32>
  %46 = linalg.mul ins(%23, %23 : tensor<300x200xf32>, tensor<300x200xf32>) outs(%45 : tensor<300x200xf32>) -> tensor<300x200xf32> loc("mul#0")
  %47 = tensor.empty() : tensor<300xf32>
  %48 = linalg.fill ins(%cst : f32) outs(%47 : tensor<300xf32>) -> tensor<300xf32> loc("fill#1")
  %49 = linalg.generic {indexing_maps = [#ij_ij, #ij_i], iterator_types = ["parallel", "reduction"]}
      ins(%46 : tensor<300x200xf32>) outs(%48 : tensor<300xf32>) {
  ^bb0(%in: f32, %out: f32):
    %t0 = arith.addf %out, %in : f32
    linalg.yield %t0 : f32
  } -> tensor<300xf32> loc("reduce_sum#0")
  return %49 : tensor<300xf32>
}

