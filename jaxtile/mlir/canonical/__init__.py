"""Canonicalization as `mlir-opt` does it, which goes further than the decorator needs."""
