"""These tests use only JAX, NumPy and pytest, so that `python -m benchmarks gpu` runs anywhere."""

import warnings

import jax

import jaxtile
from tests.support import assert_same, loops, temporaries


def assert_right_on_the_device(tiled, original, args, budget):
    """With exact products. A library's workspace may be over a budget so small, but not quietly."""
    with jax.default_matmul_precision("highest"), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", jaxtile.BudgetWarning)
        before, after = (jax.jit(fun).lower(*args) for fun in (original, tiled))
    compiled = after.compile()
    assert_same(compiled(*args), before.compile()(*args))
    assert loops(after) > loops(before)
    warned = any(warning.category is jaxtile.BudgetWarning for warning in caught)
    assert warned or temporaries(compiled) <= budget
