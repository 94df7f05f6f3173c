// RUN: mlir-opt %s --transform-interpreter --split-input-file

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @in_order(%a: !a, %b: !b, %c: !c) -> !c {
  %x = linalg.add {stage = 1} ins(%c, %c : !c, !c) outs(%c : !c) -> !c
  %y = linalg.mul {stage = 2} ins(%x, %c : !c, !c) outs(%c : !c) -> !c
  %r = linalg.sub ins(%y, %c : !c, !c) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %all = transform.structured.match interface{LinalgOp} in %root : (!transform.any_op) -> !transform.any_op
    %0:3 = transform.split_handle %all
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %1:2 = transform.structured.tile_using_for %0#0 tile_sizes [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %2:2 = transform.structured.tile_using_forall %0#2 tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @overflow(%a: !a, %b: !b, %c: !c) -> !c {
  %x = linalg.add {stage = 1} ins(%c, %c : !c, !c) outs(%c : !c) -> !c
  %y = linalg.mul {stage = 2} ins(%x, %c : !c, !c) outs(%c : !c) -> !c
  %r = linalg.sub ins(%y, %c : !c, !c) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %all = transform.structured.match interface{LinalgOp} in %root : (!transform.any_op) -> !transform.any_op
    %first, %rest = transform.split_handle %all {overflow_result = 1}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %0:2 = transform.structured.tile_using_for %rest tile_sizes [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %one, %none = transform.split_handle %first {fail_on_payload_too_small = false}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1:2 = transform.structured.tile_using_forall %one tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @inner_loops_come_first(%a: !a, %b: !b, %c: !c) -> !c {
  %negated = linalg.negf ins(%a : !a) outs(%a : !a) -> !a
  %r = linalg.matmul ins(%negated, %b : !a, !b) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:3 = transform.structured.tile_using_for %op tile_sizes [2, 0, 3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %loops = transform.structured.match interface{LoopLikeInterface} in %root : (!transform.any_op) -> !transform.any_op
    %inner, %outer = transform.split_handle %loops
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %negation = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    %1:2 = transform.structured.fuse_into_containing_op %negation into %inner
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
