// RUN: mlir-opt %s --transform-interpreter --split-input-file

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @folded(%a: !a, %b: !b, %c: !c) -> !c {
  %start = arith.constant 0.0 : f32
  %filled = linalg.fill ins(%start : f32) outs(%c : !c) -> !c
  %p = linalg.matmul ins(%a, %b : !a, !b) outs(%filled : !c) -> !c
  %r = linalg.add ins(%p, %c : !c, !c) outs(%c : !c) -> !c
  return %r : !c
}

func.func @left_alone(%a: !a, %b: !b, %c: !c) -> !c {
  %start = arith.constant 0.0 : f32
  %filled = linalg.fill ins(%start : f32) outs(%c : !c) -> !c
  %p = linalg.matmul ins(%a, %b : !a, !b) outs(%filled : !c) -> !c
  %r = linalg.add ins(%p, %c : !c, !c) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} attributes {sym_name = "folded"} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.fold_add_into_dest
    } : !transform.any_op
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @handles_survive(%a: !a, %b: !b, %c: !c) -> !c {
  %unused = linalg.negf ins(%a : !a) outs(%a : !a) -> !a
  %r = linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !transform.any_op
    %0:2 = transform.structured.tile_using_for %tile tile_sizes [0, 4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
