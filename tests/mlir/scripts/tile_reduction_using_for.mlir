// RUN: mlir-opt %s --transform-interpreter --split-input-file

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @every_handle_is_used(%a: !a, %b: !b, %c: !c) -> !c {
  %r = linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %fill, %partial, %merge, %loop = transform.structured.tile_reduction_using_for %op by tile_sizes = [0, 0, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %0:2 = transform.structured.tile_using_forall %fill tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1:2 = transform.structured.tile_using_for %partial tile_sizes [0, 4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %2:2 = transform.structured.tile_using_for %merge tile_sizes [5]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

#all = affine_map<(i, j) -> (i, j)>
#rows = affine_map<(i, j) -> (i)>
!r = tensor<7xf32>

func.func @sum_and_maximum(%a: tensor<7x5xf32>, %s: !r, %m: !r) -> (!r, !r) {
  %r:2 = linalg.generic {indexing_maps = [#all, #rows, #rows], iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<7x5xf32>) outs(%s, %m : !r, !r) {
  ^bb0(%x: f32, %sum: f32, %most: f32):
    %0 = arith.addf %x, %sum : f32
    %1 = arith.maximumf %x, %most : f32
    linalg.yield %0, %1 : f32, f32
  } -> (!r, !r)
  return %r#0, %r#1 : !r, !r
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:6 = transform.structured.tile_reduction_using_for %op reduction_dims = [1] by tile_sizes = [0, 3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
