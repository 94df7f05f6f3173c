"""An interval must hold every result of its op, or skipping a tile would change the answer."""

import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

from jaxtile.ir.types import DTYPES
from jaxtile.tiling import intervals
from jaxtile.tiling.intervals import Interval

FLOATS = [-np.inf, -3e38, -200, -1.5, -1e-30, 0, 0.1, 1, 7, 100, 2e19, 3e38, np.inf]
INTEGERS = [-(2**31), -70, -7, -1, 0, 1, 3, 8, 64, 2**31 - 1]
COMPARISONS = ["lt", "le", "gt", "ge", "eq", "ne"]
CASES = [
    *((name, 1, "float32") for name in ["neg", "abs", "square", "exp", "log", "tanh", "sqrt"]),
    *((name, 2, "float32") for name in ["add", "sub", "mul", "div", "max", "min", *COMPARISONS]),
    *((name, 2, "int32") for name in ["add", "sub", "mul", "div", "rem", *COMPARISONS]),
]


@pytest.mark.parametrize(("name", "arity", "dtype"), CASES)
def test_every_result_lies_in_its_interval(name, arity, dtype):
    edges = np.array(FLOATS if dtype == "float32" else INTEGERS, dtype)
    # For each operand, a random low edge, a point and a high edge, in order.
    low, point, high = np.sort(np.random.default_rng(0).choice(edges, (3, arity, 4000)), axis=0)
    low[:, :500] = high[:, :500] = point[:, :500]
    results = np.asarray(getattr(lax, name)(*map(jnp.asarray, point)))
    args = [Interval(a.astype(float), b.astype(float)) for a, b in zip(low, high)]
    with np.errstate(all="ignore"):
        found = intervals.elementwise(name, {}, args, DTYPES[results.dtype.name])
    known = ~np.isnan(found.low)
    assert (found.low[known] <= results[known]).all()
    assert (results[known] <= found.high[known]).all()
    assert len(np.unique(np.stack(found)[:, known], axis=1).T) > 2  # so it does say something
