"""Judges a tiled result as a numerical analyst would: against float64, and row by row."""

import jax
import jax.numpy as jnp
import numpy as np

FACTOR = 4  # times the original's own error in a row
EPSILONS = 8  # of the largest row, in the result's type


def in_float64(fun, *args):
    """Returns `fun(*args)` as NumPy arrays, with every float argument widened first."""

    def widened(x):
        is_float = hasattr(x, "dtype") and jnp.issubdtype(x.dtype, jnp.inexact)
        return _wide(x) if is_float else x

    with jax.enable_x64(True):
        return jax.tree.map(np.asarray, jax.jit(fun)(*jax.tree.map(widened, args)))


def assert_accurate(got, original, exact):
    """Asserts that each row of `got` is about as near to `exact` as that row of `original` is.

    The three are pytrees of arrays. A row runs along the last axis, and each element of a vector
    is a row. Integers, NaNs and infinities must be the original's, in the same places.
    """
    assert jax.tree.structure(got) == jax.tree.structure(original)
    for n, leaves in enumerate(zip(*map(jax.tree.leaves, (got, original, exact)), strict=True)):
        _assert_rows(f"result {n}", *map(np.asarray, leaves))


def _assert_rows(name, got, original, exact):
    assert (got.shape, got.dtype) == (original.shape, original.dtype), name
    if not jnp.issubdtype(original.dtype, jnp.inexact):
        np.testing.assert_array_equal(got, original, name)
        return
    epsilon = float(jnp.finfo(original.dtype).eps)
    got, original, exact = map(_rows, (got, original, exact))
    finite = np.isfinite(original)
    np.testing.assert_array_equal(
        np.where(np.isfinite(got), 0, got),
        np.where(finite, 0, original),
        f"{name} differs in its NaNs or infinities",
    )
    exact = np.where(np.isfinite(exact), exact, original)
    got, original, exact = (np.where(finite, x, 0) for x in (got, original, exact))
    error, own = (np.abs(x - exact).max(1, initial=0) for x in (got, original))
    allowed = FACTOR * own + EPSILONS * epsilon * np.abs(exact).max(initial=0)
    if (bad := error > allowed).any():
        row = np.argmax(error - allowed)
        raise AssertionError(
            f"{name} is off in {bad.sum()} of {bad.size} rows. Row {row} is off by "
            f"{error[row]:.3g}, the original's by {own[row]:.3g}; {allowed[row]:.3g} is allowed."
        )


def _wide(x):
    return np.asarray(x).astype(np.complex128 if jnp.iscomplexobj(x) else np.float64)


def _rows(x):
    width = x.shape[-1] if x.ndim > 1 else 1
    return _wide(x).reshape(x.size // max(width, 1), width)
