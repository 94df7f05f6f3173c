"""Runs scripts in MLIR's transform dialect."""
