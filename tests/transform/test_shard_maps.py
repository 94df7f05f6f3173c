"""Large values that pass from one `shard_map` to another."""

import warnings

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax.sharding import AxisType, PartitionSpec

import jaxtile
from tests.nudging import nudged
from tests.support import assert_same, temporaries
from tests.transform.programs import BUDGET, X, Y, attend, called, check, gradient, tile

ROWS, WHOLE = PartitionSpec("rows"), PartitionSpec()


def mapped(body, in_specs=ROWS, out_specs=ROWS, **options):
    mesh = jax.make_mesh((2,), ("rows",), (AxisType.Auto,), devices=jax.devices("cpu")[:2])
    return jax.shard_map(body, mesh=mesh, in_specs=in_specs, out_specs=out_specs, **options)


def scores(x, y):
    return mapped(lambda x, y: jnp.sin(x @ y.T), (ROWS, WHOLE))(x, y)


def matches(s, top):
    return (s == top[:, None]).sum(1)


@pytest.mark.medium
def test_the_gradient_of_a_contrastive_loss():
    def loss(a, b):
        s = a @ lax.all_gather(b, "rows", tiled=True).T
        return lax.pmean((jax.nn.logsumexp(s, 1) - (a * b).sum(1)).mean(), "rows")

    check(gradient, mapped(loss, out_specs=WHOLE), Y, Y[::-1])


def test_a_comparison_within_the_second_is_tiled():
    with nudged():
        check(called, lambda x, y: mapped(lambda s: matches(s, s.max(1)))(scores(x, y)))


def selected_in_the_first(x, y):
    def first(x, y):
        s = jnp.sin(x @ y.T)
        return s, s.max(1)

    return mapped(matches)(*mapped(first, (ROWS, WHOLE))(x, y))


def selected_in_between(x, y):
    s = scores(x, y)
    return mapped(matches)(s, mapped(lambda s: s.max(1))(s))


def selected_outside(x, y):
    s = scores(x, y)
    return mapped(matches)(s, s.max(1))


@pytest.mark.parametrize("fun", [selected_in_the_first, selected_in_between, selected_outside])
def test_a_value_that_is_compared_across_them_has_one_copy(fun):
    with nudged(), pytest.warns(jaxtile.BudgetWarning, match="must exist whole"):
        counts = jax.jit(tile(fun))(X, Y)
    assert np.min(counts) >= 1


def test_bodies_that_are_typed_differently():
    def first(x, y):  # its carry starts out the same on each device, which only this allows
        return x @ y.T * lax.while_loop(lambda n: n < 1, lambda n: n + 1 + x[0, 0] ** 2, 0.0)

    def fun(x, y):
        return mapped(lambda s: s.sum(1))(mapped(first, (ROWS, WHOLE), check_vma=False)(x, y))

    with pytest.warns(jaxtile.BudgetWarning, match="must exist whole for shard_map"):
        assert_same(jax.jit(tile(fun))(X, Y), jax.jit(fun)(X, Y))


def test_two_selections_that_the_caller_may_compare():
    check(called, lambda x, y: mapped(lambda s: (s.max(1), s.min(1)))(scores(x, y)))


@pytest.mark.parametrize("reduce", [jnp.max, jax.nn.logsumexp])
@pytest.mark.medium
def test_the_gradient_of_a_selection(reduce):
    with nudged():
        check(gradient, mapped(lambda x, y: reduce(x @ y.T, axis=1), (ROWS, WHOLE)))


def branching(x, y):
    return lax.cond(y[0, 0] < 0, attend, lambda x, y: attend(-x, y), x, y)


@pytest.mark.medium
def test_the_gradient_of_a_branch_in_the_body():
    check(called, gradient(mapped(branching, (ROWS, WHOLE))))


@pytest.mark.medium
def test_the_backward_call_of_a_branch_in_the_body_fits():
    """Before JAX 0.12 it may miss the budget, and must then say so."""
    fun = mapped(branching, (ROWS, WHOLE))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", jaxtile.BudgetWarning)
        compiled = jax.jit(gradient(tile(fun))).lower(X, Y).compile()
    assert bool(caught) == (temporaries(compiled) > BUDGET)
    assert not caught or jax.__version_info__ < (0, 12)
    assert_same(compiled(X, Y), jax.jit(gradient(fun))(X, Y))
