"""One test case as plain data. Its `repr` is Python that makes it again."""

from dataclasses import dataclass
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from tests.fuzz.programs.library import NAMES

# "loss" is the gradient of a scalar, which takes one call. "around" decorates the gradient itself.
REVERSE_MODES = ("grad", "loss", "around")
GRAIN = 0.25  # floats are multiples of this, so that their sums and products are exact


class Argument(NamedTuple):
    shape: tuple[int, ...]
    dtype: str
    low: float = -1
    high: float = 1
    # "nan", "inf" or "-inf" in one place, "rough" for no grain, or "unit" for rows of norm `high`
    special: str = ""

    def sample(self, rng, batch=()):
        shape, dtype = (*batch, *self.shape), jnp.dtype(self.dtype)
        if not jnp.issubdtype(dtype, jnp.inexact):
            return rng.integers(self.low, self.high + 1, shape).astype(dtype)
        if self.special == "unit":
            rows = rng.normal(size=shape)
            return (self.high * rows / np.linalg.norm(rows, axis=-1, keepdims=True)).astype(dtype)
        if self.special == "rough" or self.low == self.high:
            return rng.uniform(self.low, self.high, shape).astype(dtype)
        steps = rng.integers(self.low / GRAIN, self.high / GRAIN + 1, (2, *shape)) * GRAIN
        array = np.array(steps[0] + 1j * steps[1] if dtype.kind == "c" else steps[0], dtype)
        if self.special and array.size:
            array.flat[rng.integers(array.size)] = float(self.special)
        return array


@dataclass(frozen=True, repr=False)
class Case:
    source: str  # defines `program`
    arguments: tuple[Argument, ...]
    memory: int
    mode: str = "call"
    exact: tuple[int, ...] = ()  # the float results that no order of summation can change
    x64: bool = False
    seed: int = 0
    nudged: bool = False
    scale: float = 1  # of the cotangents; the program divides its results by it
    is_sensitive: bool = False  # it is meant to magnify its last bits, as a cold softmax does

    @property
    def is_rough(self):
        return any(argument.special in ("rough", "unit") for argument in self.arguments)

    def function(self):
        names = dict(NAMES)
        exec(self.source, names)
        return names["program"]

    def __repr__(self):
        arguments = "".join(f"        {argument},\n" for argument in self.arguments)
        return (
            f'Case(\n    """\n{self.source.strip()}\n""",\n    (\n{arguments}    ),\n'
            f"    memory={self.memory}, mode={self.mode!r}, exact={self.exact}, "
            f"x64={self.x64}, seed={self.seed},\n    nudged={self.nudged}, scale={self.scale}, "
            f"is_sensitive={self.is_sensitive},\n)"
        )
