"""The decorator, and the JAX primitive behind it."""

from jaxtile.transform import derivatives  # registers the primitive's rules
from jaxtile.transform.decorator import make_ir, tile

__all__ = ["derivatives", "make_ir", "tile"]
