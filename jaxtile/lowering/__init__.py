"""Lowers the IR to `jax.lax` loops, slices and primitives."""

from jaxtile.lowering.entry import lower
from jaxtile.lowering.interpreter import run

__all__ = ["lower", "run"]
