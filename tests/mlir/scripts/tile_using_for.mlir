// RUN: mlir-opt %s --transform-interpreter --split-input-file | FileCheck %s

// CHECK-LABEL: func @interchanged
// CHECK-COUNT-3: scf.for
func.func @interchanged(%a: tensor<7x5xf32>, %b: tensor<5x6xf32>, %c: tensor<7x6xf32>) -> tensor<7x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<7x5xf32>, tensor<5x6xf32>) outs(%c : tensor<7x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}

// One handle holds the products of both functions. Here a size exceeds its extent.
func.func @narrow(%a: tensor<7x5xf32>, %b: tensor<5x2xf32>, %c: tensor<7x2xf32>) -> tensor<7x2xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<7x5xf32>, tensor<5x2xf32>) outs(%c : tensor<7x2xf32>) -> tensor<7x2xf32>
  return %r : tensor<7x2xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [2, 3, 4] interchange = [1, 2, 0]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// The script comes first, and tiles a ragged tile again.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.op<"linalg.matmul">
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [5]
      : (!transform.op<"linalg.matmul">) -> (!transform.op<"linalg.matmul">, !transform.op<"scf.for">)
    %0:3 = transform.structured.tile_using_for %tile tile_sizes [2, 0, 3] {interchange = array<i64: 2, 1, 0>}
      : (!transform.op<"linalg.matmul">) -> (!transform.any_op, !transform.op<"scf.for">, !transform.op<"scf.for">)
    transform.yield
  }
}

func.func @twice(%a: tensor<7x5xf32>, %b: tensor<5x6xf32>, %c: tensor<7x6xf32>) -> tensor<7x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<7x5xf32>, tensor<5x6xf32>) outs(%c : tensor<7x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}

// -----

// A sum of many tiles has one loop all the same.
func.func @long_sum(%a: tensor<150xf32>, %b: tensor<150xf32>, %c: tensor<f32>) -> tensor<f32> {
  %r = linalg.dot ins(%a, %b : tensor<150xf32>, tensor<150xf32>) outs(%c : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!transform.any_op) -> !transform.any_op
    %same = transform.structured.tile_using_for %op tile_sizes [0] : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %same tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @padded(%x: tensor<7x5xf32>) -> tensor<12x13xf32> {
  %nine = arith.constant 9.0 : f32
  %r = tensor.pad %x low[4, 1] high[1, 7] {
  ^bb0(%i: index, %j: index):
    tensor.yield %nine : f32
  } : tensor<7x5xf32> to tensor<12x13xf32>
  return %r : tensor<12x13xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %i, %j = transform.structured.tile_using_for %op tile_sizes [3, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// The size is a value of the function.
func.func @computed_size(%a: tensor<7x5xf32>, %b: tensor<5x6xf32>, %c: tensor<7x6xf32>) -> tensor<7x6xf32> {
  %c1 = arith.constant 1 : index
  %k = tensor.dim %a, %c1 : tensor<7x5xf32>
  %size = arith.subi %k, %c1 : index
  %r = linalg.matmul ins(%a, %b : tensor<7x5xf32>, tensor<5x6xf32>) outs(%c : tensor<7x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %size = transform.structured.match ops{["arith.subi"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [%size, 0, 2]
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
