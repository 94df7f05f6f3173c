"""Tiles large enough for the CPU to search only their best blocks."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

import jaxtile
from jaxtile.schedule import Tile
from tests.support import loops


def full_of_ties(kind, shape, dtype):
    rng = np.random.default_rng(0)
    x = rng.integers(-40, 40, shape).astype(np.float32)
    if kind == "zeros":  # which are equal for argmax, and not for top_k
        x = np.where(rng.random(shape) < 0.99, np.float32(-0.0), np.float32(0.0))
    if kind == "nans":
        x[3, 700] = x[3, -2] = x[9, 2] = np.nan
        x[5, 900], x[6], x[7] = -np.nan, np.inf, -np.inf
    x[11, -1], x[12, -1] = 99, -99  # after the last whole block
    return jnp.asarray(x).astype(dtype)


def assert_goes_by_blocks(tiled, x):
    lowered = jax.jit(tiled).lower(x)
    assert loops(lowered) and "stablehlo.gather" in lowered.as_text()


KINDS = {
    "float32": ("plain", "zeros", "nans"),
    "bfloat16": ("nans",),
    "int32": ("plain",),
    "uint16": ("plain",),
}
each_dtype = pytest.mark.parametrize(
    "dtype", [t if t == "float32" else pytest.param(t, marks=pytest.mark.medium) for t in KINDS]
)


@each_dtype
@pytest.mark.parametrize(("axis", "size"), [(1, 500), (0, 500), (1, 1100)])
@pytest.mark.parametrize("find", [jnp.argmin, jnp.argmax])
def test_the_first_best_or_the_first_nan_wins(find, axis, size, dtype):
    tiled = jaxtile.tile(
        lambda x: find(x, axis), schedule=[Tile(find.__name__, (40, size) if axis else (size, 40))]
    )
    for kind in KINDS[dtype]:
        x = full_of_ties(kind, (64, 1100), dtype)
        x = x if axis else x.T
        assert_goes_by_blocks(tiled, x)
        wanted = getattr(np, find.__name__)(np.asarray(x, "f4"), axis)
        np.testing.assert_array_equal(tiled(x), wanted, kind)


@each_dtype
@pytest.mark.parametrize(("count", "size"), [(1, 4200), (5, 1500), (20, 3000)])
def test_top_k_keeps_the_order_of_ties(count, size, dtype):
    tiled = jaxtile.tile(lambda x: lax.top_k(x, count), schedule=[Tile("top_k", (8, 0, size))])
    for kind in KINDS[dtype]:
        x = full_of_ties(kind, (16, 4207), dtype)
        assert_goes_by_blocks(tiled, x)
        for got, wanted in zip(tiled(x), lax.top_k(x, count)):
            assert np.asarray(got).tobytes() == np.asarray(wanted).tobytes(), kind
