"""Holds the decorator, and the JAX primitive behind it."""

from jaxtile.transform.decorator import make_ir, tile
from jaxtile.transform.differentiation import (  # they register the primitive's rules
    checkpoints,
    derivatives,
    taylor,
)

__all__ = ["checkpoints", "derivatives", "make_ir", "taylor", "tile"]
