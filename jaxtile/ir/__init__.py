"""The destination-style tensor IR, after MLIR's Linalg. It imports no JAX."""

from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import Function, Module
from jaxtile.ir.verifier import verify

__all__ = ["Builder", "Function", "Module", "verify"]
