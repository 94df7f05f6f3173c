"""Cumulative ops in blocks: the step, and the nests that then cut their own axis."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

import jaxtile
from jaxtile import ir
from jaxtile.errors import ScheduleError
from jaxtile.schedule import InBlocks, Nest, apply
from tests.support import assert_same, loops, normal

NAMES = ["cumsum", "cumprod", "cummax", "cummin", "cumlogsumexp"]


def check(name, x, reverse, size=4, tile=8):
    """Cuts axis 0 of `x`, in a nest that computes the op for its one user."""

    def fun(x):
        return -getattr(lax, name)(x, axis=0, reverse=reverse)

    before = jaxtile.make_ir(fun)(x)
    cut = "." * (x.ndim - 1) + "a"  # the importer puts the op's own axis last
    after = apply([InBlocks(f"{name}#0", size), Nest({"a": tile}, {"neg#0": cut})], before)
    ir.verify(after)
    (nest,) = (op for op in after.body.ops if op.name == "jaxtile.nest")
    assert f"{name}#0/within" in [tile.op.origin.label for tile in nest.grid.history.computed]
    # Nothing but the blocks' totals and the result is computed whole.
    assert not [op for op in after.body.ops if op.origin.label == f"{name}#0/within"]
    lowered = jax.jit(jaxtile.lower(after)).lower(x)
    assert loops(lowered)
    assert_same(jax.tree.leaves(lowered.compile()(x)), [fun(x)])


@pytest.mark.parametrize(("reverse", "length"), [(False, 24), (True, 23)])
@pytest.mark.parametrize("name", NAMES)
def test_nans_and_infinities_reach_as_far_as_in_the_original(name, reverse, length):
    x = 1 + np.array(normal((length, 6))[0]) / 4
    x[5, 0], x[[3, 17], 1], x[[8, 15], 2] = np.nan, np.inf, (np.inf, -np.inf)
    x[:9, 3], x[-9:, 3], x[[2, 20], 4] = -np.inf, -np.inf, (0, np.inf)
    check(name, jnp.asarray(x), reverse)


@pytest.mark.parametrize("name", NAMES[:4])
def test_integers_are_exact_even_where_they_wrap(name):
    x = np.random.default_rng(0).integers(-64, 64, 29) * 2 + 1
    check(name, jnp.asarray(x, jnp.int8), reverse=name == "cummin")


@pytest.mark.parametrize(("size", "tile"), [(5, 3), (6, 3), (4, 7), (22, 22)])
def test_tiles_need_not_be_whole_blocks(size, tile):
    check("cumsum", jnp.arange(23), False, size, tile)


@pytest.mark.parametrize("dtype", [jnp.bfloat16, jnp.complex64])
def test_other_types(dtype):
    check("cumsum", (jnp.arange(46) % 5).reshape(23, 2).astype(dtype), reverse=True)


def test_one_block_changes_nothing():
    function = jaxtile.make_ir(partial(lax.cumsum, axis=0))(jnp.ones(8))
    assert str(InBlocks("cumsum#0", 8).apply(function)) == str(function)


@pytest.mark.parametrize(
    ("fun", "op", "reason"),
    [
        (jnp.sort, "sort#0", "is not one of cumsum"),
        (lambda x: lax.cummax(x * 1j), "cummax#0", "orders complex numbers"),
    ],
)
def test_declines(fun, op, reason):
    with pytest.raises(ScheduleError, match=reason):
        InBlocks(op, 2).apply(jaxtile.make_ir(fun)(jnp.ones(8)))


def test_a_block_has_at_least_two_elements():
    with pytest.raises(ScheduleError, match="size must be an integer of at least 2"):
        InBlocks("cumsum#0", 1)
