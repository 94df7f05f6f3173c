"""Back ends whose costs can be added up by hand, and small functions to cost."""

from dataclasses import replace

import jax
import jax.numpy as jnp

import jaxtile
from jaxtile.analysis.uses import Uses
from jaxtile.backends import backend_for
from jaxtile.memory.model import BufferModel

_COSTS = "flop packing element shifting cached_byte memory_byte launch step batching"


def charging(**fields):
    """Returns a back end with one core, on which only the costs in `fields` take any time."""
    plain = {"cores": 1, "cache": 2**30, "updates_serially": False, "buffers": BufferModel()}
    return replace(backend_for("cpu"), **dict.fromkeys(_COSTS.split(), 0) | plain | fields)


def traced(fun, *shapes):
    return Uses.of(jaxtile.make_ir(fun)(*(jax.ShapeDtypeStruct(s, "float32") for s in shapes)))


def rows(x, y):
    return jnp.tanh(x @ y.T).sum(1)
