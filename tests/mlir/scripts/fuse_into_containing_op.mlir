// RUN: mlir-opt %s --transform-interpreter --split-input-file

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @several_producers(%a: !a, %b: !b, %c: !c) -> !c {
  %start = arith.constant 1.0 : f32
  %filled = linalg.fill {producer} ins(%start : f32) outs(%c : !c) -> !c
  %p = linalg.matmul {producer} ins(%a, %b : !a, !b) outs(%filled : !c) -> !c
  %r = linalg.max {root} ins(%p, %c : !c, !c) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {root} in %root : (!transform.any_op) -> !transform.any_op
    %producers = transform.structured.match attributes {producer} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %op num_threads [2, 3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused, %new = transform.structured.fuse_into_containing_op %producers into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @through_a_shared_output(%a: !a, %b: !b, %c: !c) -> !c {
  %start = arith.constant 1.0 : f32
  %filled = linalg.fill ins(%start : f32) outs(%c : !c) -> !c
  %r = linalg.matmul ins(%a, %b : !a, !b) outs(%filled : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %op num_threads [3, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused, %new = transform.structured.fuse_into_containing_op %fill into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %0:2 = transform.structured.tile_using_for %fused tile_sizes [1]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @into_for(%a: !a, %b: !b, %c: !c) -> !c {
  %negated = linalg.negf ins(%a : !a) outs(%a : !a) -> !a
  %start = arith.constant 1.0 : f32
  %filled = linalg.fill ins(%start : f32) outs(%c : !c) -> !c
  %p = linalg.matmul ins(%negated, %b : !a, !b) outs(%filled : !c) -> !c
  %r = linalg.max ins(%p, %c : !c, !c) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %max = transform.structured.match ops{["linalg.max"]} in %root : (!transform.any_op) -> !transform.any_op
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %max tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %product, %same = transform.structured.fuse_into_containing_op %op into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused, %new = transform.structured.fuse_into_containing_op %fill into %same
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %0:2 = transform.structured.tile_using_for %product tile_sizes [0, 0, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!a = tensor<7x5xf32>
!b = tensor<5x6xf32>
!c = tensor<7x6xf32>

func.func @used_whole(%a: !a, %b: !b, %c: !c) -> !c {
  %negated = linalg.negf ins(%a : !a) outs(%a : !a) -> !a
  %r = linalg.matmul ins(%negated, %b : !a, !b) outs(%c : !c) -> !c
  return %r : !c
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %negation = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [0, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused, %new = transform.structured.fuse_into_containing_op %negation into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

!v = tensor<7xf32>
!part = tensor<?xf32>

func.func @written_by_hand(%x: !v) -> !v {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : !v
  %start = arith.constant 2.0 : f32
  %filled = linalg.fill ins(%start : f32) outs(%x : !v) -> !v
  %count = affine.apply affine_map<()[n, s] -> (n ceildiv s)>()[%n, %c3]
  %r = scf.forall (%i) in (%count) shared_outs(%o = %filled) -> (!v) {
    %at = affine.apply affine_map<(i)[s] -> (i * s)>(%i)[%c3]
    %size = affine.min affine_map<(i)[n, s] -> (n - i * s, s)>(%i)[%n, %c3]
    %old = tensor.extract_slice %o[%at] [%size] [1] : !v to !part
    %part = tensor.extract_slice %x[%at] [%size] [1] : !v to !part
    %new = linalg.add ins(%old, %part : !part, !part) outs(%old : !part) -> !part
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %o[%at] [%size] [1] : !part into !v
    }
  }
  return %r : !v
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %fused, %new = transform.structured.fuse_into_containing_op %fill into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
