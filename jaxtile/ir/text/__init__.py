"""The IR as MLIR text: printing it, and reading it back."""
