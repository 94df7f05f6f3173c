"""Tiles large enough for the CPU's fast argmin, where XLA's own minimum may pass over a NaN."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from jaxtile.schedule import Tile
from tests.support import loops


@pytest.mark.parametrize("with_nan", [False, True])
@pytest.mark.parametrize("find", [jnp.argmin, jnp.argmax])
def test_the_first_best_or_the_first_nan_wins(find, with_nan):
    x = np.random.default_rng(0).integers(-9, 9, (64, 1100)).astype(np.float32)
    if with_nan:
        x[3, 700] = x[3, 1090] = x[9, 2] = np.nan
    tiled = jaxtile.tile(lambda x: find(x, 1), schedule=[Tile(find.__name__, (0, 512))])
    assert loops(jax.jit(tiled).lower(x))
    np.testing.assert_array_equal(tiled(x), getattr(np, find.__name__)(x, 1))
