"""A loss's gradient is taken early, with a cotangent of 1, and is right for any other."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from jaxtile.frontend.jaxprs.program import equations
from tests.accuracy.judge import assert_accurate, in_float64
from tests.support import assert_same, loops, normal
from tests.transform.programs import BUDGET, X, Y, check, loss, rows, tile


def pulled_back(fun):
    return lambda x, y, cotangent: jax.vjp(fun, x, y)[1](cotangent)


def assert_right_under(fun, cotangents, args=(X, Y)):
    tiled, original = (jax.jit(pulled_back(f)) for f in (tile(fun), fun))
    for cotangent in (jnp.asarray(c, jax.eval_shape(fun, *args).dtype) for c in cotangents):
        assert_same(tiled(*args, cotangent), original(*args, cotangent))


def behind_barriers(scale, dtype):
    """XLA would otherwise multiply the two constants together."""

    def fun(x, y):
        factor = jax.lax.optimization_barrier(jnp.asarray(scale, dtype))
        return (rows(x, y).astype(dtype) * factor).sum() * factor

    return fun


@pytest.mark.parametrize("dtype", [jnp.float32, jnp.bfloat16])
@pytest.mark.parametrize(
    ("scale", "cotangents"), [(2.0**-64, [2.0**100, 2.0**16]), (2.0**66, [2.0**-100, 0])]
)
def test_a_cotangent_of_one_would_underflow_or_overflow(scale, cotangents, dtype):
    assert_right_under(behind_barriers(scale, dtype), cotangents, (X / 9, Y / 9))


def test_a_cotangent_is_rounded_to_bfloat16_as_in_the_original():
    def fun(x, y):
        return jax.lax.reduce_precision(rows(x, y), exponent_bits=8, mantissa_bits=7).sum() / 3

    assert_right_under(fun, [0.25, 0.3, -0.7])


def test_the_log_of_a_tiny_likelihood():
    def likelihood(x, y):
        return jnp.exp(-80 - jnp.square(x @ y.T)).mean()

    check(lambda fun: jax.grad(lambda x, y: jnp.log(fun(x, y))), likelihood)


def test_an_infinite_cotangent_leaves_an_unused_row_at_zero():
    assert_right_under(lambda x, y: rows(x[1:], y).sum(), [np.inf, 3])


def test_a_solver_with_an_absolute_tolerance_sees_the_true_cotangent():
    def fun(x, y):
        solution, _ = jax.scipy.sparse.linalg.cg(lambda v: 2 * v, rows(x, y), tol=0, atol=1e-3)
        return 1e-5 * solution.sum()

    assert_right_under(fun, [1000])


def test_each_of_a_batch_of_cotangents():
    def use(fun):
        cotangents = 2.0 ** jnp.array([-20, 100])
        return lambda x, y: jax.vmap(jax.vjp(fun, x, y)[1])(cotangents)

    check(use, behind_barriers(2.0**-66, jnp.float32))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("factor", [0.1, 10])
def test_a_float64_gradient_inside_a_float32_program(factor):
    def use(fun):
        def slope(x, y):
            with jax.enable_x64(True):
                at = jax.grad(lambda x: factor * fun(x, y.astype("float64")))
                wide = x.astype("float64")
                return ((at(wide * (1 + 1e-7)) - at(wide)) * 1e7).astype("float32")

        return slope

    check(use, loss, budget=4 * BUDGET)


def test_a_huge_tangent():
    def use(fun):
        return lambda x, y: jax.linearize(fun, x, y)[1](2.0**100 * x, 2.0**100 * y)

    check(use, behind_barriers(2.0**-66, jnp.float32), jnp.abs(X) / 9, jnp.abs(Y) / 9)


@pytest.mark.parametrize(
    ("cotangent", "is_taken_again"), [(0.3, 0), (-1, 0), (0, 0), (1.5, 1), (np.nan, 1)]
)
def test_only_a_cotangent_up_to_one_scales(cotangent, is_taken_again, monkeypatch):
    def spoiled(self, cotangent, *primals):
        return [jnp.full_like(x, jnp.nan) for x in primals]

    monkeypatch.setattr("jaxtile.transform.differentiation.losses.Loss._pulled_back", spoiled)
    args = normal((8, 4), (8, 4))
    found, _ = jax.jit(pulled_back(tile(loss)))(*args, jnp.float32(cotangent))
    assert jnp.isnan(found).any() == is_taken_again


@pytest.mark.parametrize("nest", [lambda fun: fun, tile], ids=["alone", "nested"])
def test_plain_grad_has_no_call_to_fall_back_on(nest):
    def fallbacks(outer):
        jaxpr = jax.make_jaxpr(jax.grad(lambda x: outer(nest(tile(loss))(x, Y))))(X)
        return sum(eqn.primitive.name == "shortcut" for eqn in equations(jaxpr))

    assert fallbacks(lambda value: value + 1) == 0 < fallbacks(jnp.log)


def weighed(x, y, scales):
    """The cotangent of each row passes through three factors, which may be tiny or huge."""
    value = jnp.tanh(jnp.abs(x).astype(y.dtype) @ jnp.abs(y).T / 64).mean(1)
    for scale in scales:  # XLA may not multiply the factors together
        value = jax.lax.optimization_barrier(value * scale)
    return value.sum()


CONSUMERS = {
    "logarithm": lambda g: jnp.log(jnp.abs(g)),
    "reciprocal": lambda g: 1 / g,
    "cast": lambda g: g.astype(jnp.float16),
    "mask": lambda g: g != 0,
}


@functools.cache
def pullbacks(dtype):
    def pull(fun, x, y, scales, cotangent):
        return jax.vjp(lambda x: fun(x, y, scales), x)[1](cotangent)[0]

    tiled, original = (jax.jit(functools.partial(pull, fun)) for fun in (tile(weighed), weighed))
    args = X.astype(dtype), Y, jnp.ones((3, len(X))), jnp.float32(1)
    assert loops(tiled.lower(*args)) > 1  # one of them is the fallback's
    return tiled, original


@pytest.mark.filterwarnings("ignore:overflow encountered in cast")
@pytest.mark.parametrize("dtype", [jnp.float32, jnp.bfloat16])
@given(
    powers=st.lists(st.integers(-100, 100), min_size=4, max_size=4),
    fraction=st.sampled_from([1, -1, 0.7, -0.37]),
)
@example(powers=[60, -60, -70, 16], fraction=1)  # these rows underflow only under a cotangent of 1
@example(powers=[-100, 70, 70, -100], fraction=0.7)  # and these overflow
def test_the_gradient_is_accurate_under_any_cotangent(dtype, powers, fraction):
    """Every other row is ordinary, so that the gradient as a whole is too."""
    scales = np.ones((3, len(X)), np.float32)
    scales[:, ::2] = 2.0 ** np.array(powers[:3])[:, None]
    args = X.astype(dtype), Y, scales, np.float32(fraction * 2.0 ** powers[3])
    tiled, original = pullbacks(dtype)
    got, want, exact = tiled(*args), original(*args), in_float64(original, *args)
    # An element that the original loses on the way to float64's value may be kept.
    is_kept = np.isclose(np.asarray(want, np.float64), exact, rtol=0.1, atol=0)
    for consume in CONSUMERS.values():
        for half in slice(0, None, 2), slice(1, None, 2):
            parts = [np.where(is_kept, g, np.ones_like(g))[half] for g in (got, want, exact)]
            assert_accurate(consume(parts[0]), consume(parts[1]), in_float64(consume, parts[2]))
