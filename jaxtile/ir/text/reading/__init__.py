"""Turns the syntax tree of MLIR text into IR. Only `jaxtile.ir.parser` imports it."""
