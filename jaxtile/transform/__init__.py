"""The decorator, and the JAX primitive behind it."""

from jaxtile.transform import checkpoints, derivatives  # they register the primitive's rules
from jaxtile.transform.decorator import make_ir, tile

__all__ = ["checkpoints", "derivatives", "make_ir", "tile"]
