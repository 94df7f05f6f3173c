"""Prints the IR as MLIR text."""
