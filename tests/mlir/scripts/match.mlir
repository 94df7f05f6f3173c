// RUN: mlir-opt %s --transform-interpreter --split-input-file

#all = affine_map<(i, j) -> (i, j)>
#rows = affine_map<(i, j) -> (i)>
!a = tensor<7x5xf32>
!r = tensor<7xf32>

func.func @by_iterators(%a: !a, %s: !r) -> (!a, !r) {
  %doubled = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%a : !a) outs(%a : !a) {
  ^bb0(%x: f32, %y: f32):
    %0 = arith.addf %x, %y : f32
    linalg.yield %0 : f32
  } -> !a
  %r = linalg.generic {indexing_maps = [#all, #rows], iterator_types = ["parallel", "reduction"]}
      ins(%a : !a) outs(%s : !r) {
  ^bb0(%x: f32, %y: f32):
    %0 = arith.addf %x, %y : f32
    linalg.yield %0 : f32
  } -> !r
  return %doubled, %r : !a, !r
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %sum = transform.structured.match attributes {iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>]} in %root : (!transform.any_op) -> !transform.any_op
    %0:2 = transform.structured.tile_using_for %sum tile_sizes [0, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %other = transform.structured.match interface{LinalgOp} attributes {indexing_maps = [#all, #all]} filter_result_type = !a in %root : (!transform.any_op) -> !transform.any_op
    %1:2 = transform.structured.tile_using_forall %other tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @by_value_and_inside_a_loop(%a: !a, %b: !b, %c: !c) -> !c {
  %x = linalg.add {stage = 1} ins(%c, %c : !c, !c) outs(%c : !c) -> !c
  %y = linalg.mul {stage = 2} ins(%x, %c : !c, !c) outs(%c : !c) -> !c
  %r = linalg.sub ins(%y, %c : !c, !c) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add", "linalg.mul"]} attributes {stage = 2 : i64} filter_operand_types = [!c] in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %inner = transform.structured.match interface{TilingInterface} in %loop : (!transform.any_op) -> !transform.any_op
    %0:2 = transform.structured.tile_using_forall %inner tile_sizes [0, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @nothing_matches(%a: !a, %b: !b, %c: !c) -> !c {
  %r = linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:2 = transform.structured.tile_using_for %op tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %none = transform.structured.match ops{["linalg.dot"]} in %root : (!transform.any_op) -> !transform.any_op
    %1:2 = transform.structured.tile_using_for %none tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
