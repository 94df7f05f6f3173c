"""From the IR to `jax.lax` loops, slices and primitives."""

from jaxtile.lowering.interpreter import lower, run

__all__ = ["lower", "run"]
