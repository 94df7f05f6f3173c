"""A loss's gradient is taken early, with a cotangent of 1, and is right for any other."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxtile.frontend.jaxprs.program import equations
from tests.support import assert_same, normal
from tests.transform.programs import X, Y, check, loss, rows, tile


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


def test_a_huge_tangent():
    def use(fun):
        return lambda x, y: jax.linearize(fun, x, y)[1](2.0**100 * x, 2.0**100 * y)

    check(use, behind_barriers(2.0**-66, jnp.float32), jnp.abs(X) / 9, jnp.abs(Y) / 9)


@pytest.mark.parametrize(("cotangent", "is_taken_again"), [(0.3, 0), (-500, 0), (2.0**17, 1)])
def test_an_ordinary_cotangent_only_scales(cotangent, is_taken_again, monkeypatch):
    def spoiled(self, cotangent, *primals):
        return [jnp.full_like(x, jnp.nan) for x in primals]

    monkeypatch.setattr("jaxtile.transform.differentiation.losses.Loss.gradient", spoiled)
    args = normal((8, 4), (8, 4))
    found, _ = jax.jit(pulled_back(tile(loss)))(*args, jnp.float32(cotangent))
    assert jnp.isnan(found).any() == is_taken_again


@pytest.mark.parametrize("nest", [lambda fun: fun, tile], ids=["alone", "nested"])
def test_plain_grad_has_no_call_to_fall_back_on(nest):
    def derived_calls(outer):
        jaxpr = jax.make_jaxpr(jax.grad(lambda x: outer(nest(tile(loss))(x, Y))))(X)
        calls = (eqn for eqn in equations(jaxpr) if eqn.primitive.name == "tiled")
        return sum(eqn.params["options"].role == "derived" for eqn in calls)

    assert derived_calls(lambda value: value + 1) == 0 < derived_calls(jnp.log)
