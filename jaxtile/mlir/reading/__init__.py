"""Turns the syntax tree of MLIR text into IR."""
