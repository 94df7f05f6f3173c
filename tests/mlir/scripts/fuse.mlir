// RUN: mlir-opt %s --transform-interpreter --split-input-file

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @inputs(%a: !a, %b: !b, %c: !c) -> !c {
  %negated = linalg.negf ins(%a : !a) outs(%a : !a) -> !a
  %start = arith.constant 1.0 : f32
  %filled = linalg.fill ins(%start : f32) outs(%c : !c) -> !c
  %p = linalg.matmul ins(%negated, %b : !a, !b) outs(%filled : !c) -> !c
  %r = linalg.max ins(%p, %c : !c, !c) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.max"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loops:2 = transform.structured.fuse %op tile_sizes [2, 4] interchange [1, 0] {apply_cleanup}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @destinations(%a: !a, %b: !b, %c: !c) -> !c {
  %negated = linalg.negf ins(%a : !a) outs(%a : !a) -> !a
  %start = arith.constant 1.0 : f32
  %filled = linalg.fill ins(%start : f32) outs(%c : !c) -> !c
  %d = linalg.sub ins(%c, %filled : !c, !c) outs(%filled : !c) -> !c
  %r = linalg.matmul ins(%negated, %b : !a, !b) outs(%d : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loops:2 = transform.structured.fuse %op tile_sizes [3, 4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %0:2 = transform.structured.tile_using_for %tile tile_sizes [0, 0, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @to_forall(%a: !a, %b: !b, %c: !c) -> !c {
  %negated = linalg.negf ins(%a : !a) outs(%a : !a) -> !a
  %start = arith.constant 1.0 : f32
  %filled = linalg.fill ins(%start : f32) outs(%c : !c) -> !c
  %p = linalg.matmul ins(%negated, %b : !a, !b) outs(%filled : !c) -> !c
  %r = linalg.max ins(%p, %c : !c, !c) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.max"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %op tile_sizes [3, 2] {use_forall}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
