"""Writes a program line by line, and tracks which of its values are free of rounding.

Only those may decide anything, as in a comparison, an argmax or a sort, and rounded values whose
elements lie far apart. So a tiled program and its original take the same branches, and can be held
to a tight tolerance.
"""

import contextlib
import itertools
import math
from dataclasses import dataclass, replace

import jax.numpy as jnp

from tests.fuzz.programs.case import GRAIN, REVERSE_MODES, Argument
from tests.fuzz.programs.library import NAMES
from tests.nudging import SPARE_BITS

# With more elements, one is too likely to lie within rounding of a neighbour or of a middle one.
UNCROWDED = 30_000


@dataclass(frozen=True)
class Var:
    name: str
    shape: tuple[int, ...]
    dtype: str
    bound: float  # on the magnitude of its finite elements
    grain: float | None  # they are multiples of this, unless they were rounded
    apart: bool = False  # they were rounded, but only by chance are two of them close

    def __str__(self):
        return self.name

    @property
    def rank(self):
        return len(self.shape)

    @property
    def size(self):
        return math.prod(self.shape)

    @property
    def is_float(self):
        return "float" in self.dtype

    @property
    def is_integer(self):
        return "int" in self.dtype

    @property
    def is_exact(self):
        return self.grain is not None

    @property
    def has_clear_extremes(self):
        return self.is_exact or self.apart

    @property
    def has_clear_order(self):
        return self.is_exact or (self.apart and (self.size <= UNCROWDED or self.dtype == "float64"))


def finest(*operands):
    """The grain of a sum of `operands`, or of a choice among them."""
    return min(x.grain for x in operands) if all(x.is_exact for x in operands) else None


def product_grain(*operands):
    return math.prod(x.grain for x in operands) if all(x.is_exact for x in operands) else None


class Writer:
    """Use it under a JAX trace: each line is evaluated, to learn its shape and dtype."""

    def __init__(self, rng, mode, dtype, poisoned, nudged, large):
        self.rng, self.mode, self.dtype, self.poisoned = rng, mode, dtype, poisoned
        self.nudged, self.large = nudged, large
        self.small = 9000 if large else 700  # elements, of an argument or a result
        self.largest = 4_500_000 if large else 70_000
        self.is_sensitive = False
        self.lines, self.arguments = [], {}
        self.in_scope = []
        self.selected = {}  # for a value, the last one that was selected from it
        self._values, self._numbers, self._depth = dict(NAMES), itertools.count(), 1

    @property
    def reverses(self):
        return self.mode in REVERSE_MODES

    @property
    def differentiates(self):
        return self.reverses or self.mode == "jvp"

    def pick(self, *options):
        return self.rng.choice(options)

    def chance(self, probability):
        return self.rng.random() < probability

    def axis(self, x):
        return self.rng.randrange(x.rank)

    def fresh(self, prefix):
        return f"{prefix}{next(self._numbers)}"

    def line(self, text):
        self.lines.append("    " * self._depth + text)

    def bind(self, expression):
        """A name for a value whose shape is known, so that its line need not be evaluated."""
        name = self.fresh("v")
        self.line(f"{name} = {expression}")
        return name

    def declare(self, name, shape, dtype, bound, grain):
        self._values[name] = jnp.zeros(shape, dtype)
        return self._var(name, bound, grain)

    def suppose(self, name, expression):
        """Declares a function's parameter that is like `expression`."""
        self._values[name] = eval(expression, self._values)

    def _var(self, name, bound, grain):
        value = self._values[name]
        if not jnp.issubdtype(value.dtype, jnp.inexact):
            grain = 1
        elif grain is not None:
            limits = jnp.finfo(value.dtype)
            spare = SPARE_BITS if self.nudged and limits.bits >= 32 else 0
            fits = bound / grain <= 2 ** (limits.nmant - spare) and grain >= float(limits.tiny)
            grain = grain if fits else None
        return Var(name, tuple(value.shape), value.dtype.name, max(bound, GRAIN), grain)

    def argument(self, shape, dtype=None, low=-1, high=1, special=None):
        dtype = dtype or self.dtype
        if dtype == "bool" or dtype.startswith("uint"):
            low = 0
        if special is None:
            poison = self.poisoned and "float" in dtype and self.chance(0.3)
            special = self.pick("nan", "inf", "-inf") if poison else ""
        name = self.fresh("a")
        self.arguments[name] = Argument(tuple(shape), dtype, low, high, special)
        bound = max(-low, high) * (2 if "complex" in dtype else 1)
        return self.declare(name, shape, dtype, bound, None if special == "rough" else GRAIN)

    def factor(self, number, dtype):
        """A number that XLA cannot fold into another, which might take both out of range."""
        return f"lax.stop_gradient({self.argument((), dtype, number, number, '')})"

    def indices(self, shape, length):
        """Some are negative, and some out of range."""
        dtype = self.pick("int32", "int32", "int32", "int16", "uint16", "uint32")
        spill = self.pick(0, 0, 2)
        return self.argument(shape, dtype, -spill, length - 1 + spill)

    def let(self, expression, bound=1, grain=None):
        name = self.fresh("v")
        self._values[name] = eval(expression, self._values)
        self.line(f"{name} = {expression}")
        self.in_scope.append(self._var(name, bound, grain))
        return self.in_scope[-1]

    def moved(self, expression, *sources):
        """A value whose elements all come from `sources`, or are small whole numbers."""
        grain = finest(*sources)
        return self.let(expression, max(1, *(x.bound for x in sources)), grain and min(grain, 1))

    def spread(self, x, apart=True):
        """`x`, which the last line made, with a note of whether its elements lie apart."""
        self.in_scope[-1] = replace(x, apart=apart)
        return self.in_scope[-1]

    def within(self, x, bound):
        """A float `x`, scaled by a power of two if it may exceed `bound`."""
        if x.bound <= bound or x.is_integer or x.dtype == "bool":
            return x
        divisor = 2 ** math.ceil(math.log2(x.bound / bound))
        y = self.let(f"{x} / {float(divisor)}", x.bound / divisor, x.grain and x.grain / divisor)
        return self.spread(y, x.apart)

    def as_float(self, x):
        if x.is_float:
            return x
        if "complex" in x.dtype:
            return self.moved(f"{x}.{self.pick('real', 'imag')}", x)
        small = f"({x} % 5)" if x.is_integer else x
        return self.let(f"{small}.astype('{self.dtype}')", 4, 1)

    def as_number(self, x):
        return self.as_float(x) if x.dtype == "bool" else x

    @contextlib.contextmanager
    def function(self, header):
        self.line(f"def {header}:")
        outer, self._depth = [*self.in_scope], self._depth + 1
        yield
        self.in_scope, self._depth = outer, self._depth - 1

    def source(self, returned):
        last = f"    return {returned}"
        return "\n".join([f"def program({', '.join(self.arguments)}):", *self.lines, last])
