"""Every call that JAX derives from a tiled function is right, and inside the same budget."""

import jax
import jax.numpy as jnp
import pytest
from jax import lax
from jax.experimental.jet import jet

import jaxtile
from tests.support import assert_same, assert_tiled, normal
from tests.transform.programs import BUDGET, X, Y, attend, called, check, gradient, loss, rows, tile


def tangent(fun):
    return lambda x, y: jax.jvp(fun, (x, y), (jnp.cos(x), jnp.sin(y)))


def linearized(fun):
    def run(x, y):
        value, linear = jax.linearize(fun, x, y)
        return value, linear(jnp.cos(x), jnp.sin(y))

    return run


def hessian_vector(fun):
    return tangent(gradient(fun))


def second_gradient(fun):
    return gradient(lambda x, y: 0.01 * gradient(fun)(x, y)[0])


def gradient_of_tangent(fun):
    return gradient(lambda x, y: 0.01 * tangent(fun)(x, y)[1])


def in_scan(fun):
    def run(x, y):
        return lax.scan(lambda x, _: (x + 0.01 * fun(x, y).mean(), None), x, length=2)[0]

    return gradient(run)


def in_cond(fun):
    return gradient(lambda x, y: lax.cond(x[0, 0] > 0, fun, lambda x, y: -fun(x, 2 * y), x, y))


def in_checkpoint(fun):
    return gradient(jax.checkpoint(fun))


def mapped(fun):
    return lambda x, y: jax.vmap(fun, (0, None))(jnp.stack([x, 2 * x]), y)


def mean_rows(x, y):
    return rows(x, y) / len(y)


@pytest.mark.parametrize("fun", [attend, loss])
@pytest.mark.parametrize("derive", [gradient, tangent, linearized, hessian_vector])
def test_derivatives(derive, fun):
    check(derive, fun)


@pytest.mark.parametrize(
    "derive",
    [
        second_gradient,
        gradient_of_tangent,
        in_scan,
        in_cond,
        in_checkpoint,
        mapped,
        pytest.param(lambda fun: mapped(gradient(fun)), id="vmap of grad"),
        pytest.param(lambda fun: gradient(mapped(fun)), id="grad of vmap"),
    ],
)
@pytest.mark.slow
def test_compositions(derive):
    check(derive, mean_rows)


@pytest.mark.parametrize("derive", [gradient, hessian_vector, mapped, in_checkpoint])
@pytest.mark.slow
def test_the_decorator_outside(derive):
    assert_tiled(tile(derive(attend)), derive(attend), (X, Y), BUDGET)


def test_a_loss_under_a_cotangent_other_than_one():
    check(lambda fun: lambda x, y: jax.vjp(fun, x, y)[1](jnp.float32(-3)), loss)


def test_a_loss_with_auxiliary_outputs():
    def fun(x, y):
        return loss(x, y), (x @ y.T).argmax(1)

    check(lambda fun: jax.value_and_grad(fun, has_aux=True), fun)


def test_a_real_loss_of_complex_arguments():
    check(jax.grad, lambda z, y: jnp.log1p(jnp.abs(z @ y.T)).mean(), X + 1j * X[::-1], Y)


@pytest.mark.parametrize("fun", [loss, attend])
@pytest.mark.slow
def test_gradients_for_a_large_batch_of_small_examples(fun):
    check(lambda fun: jax.vmap(gradient(fun)), fun, *normal((32, 64, 1), (32, 64, 1)))


def test_vmap_leaves_an_unbatched_output_unbatched():
    def fun(x, y):
        return rows(x, y), y.sum(0)

    check(lambda fun: jax.vmap(fun, (1, None), (0, None)), fun, jnp.stack([X, -X], 1), Y)


def test_vmap_with_a_named_axis():
    def fun(x, y):
        return lax.psum(rows(x, y), "batch") + lax.axis_index("batch")

    check(lambda fun: jax.vmap(fun, (0, None), axis_name="batch"), fun, jnp.stack([X, 2 * X]), Y)


@pytest.mark.parametrize(("outer", "inner"), [(BUDGET, None), (None, BUDGET), ("1GiB", BUDGET)])
@pytest.mark.slow
def test_nested_decorators_keep_the_smaller_budget(outer, inner):
    layer = jaxtile.tile(attend, memory=inner)
    nested = jaxtile.tile(lambda x, y: 2 * layer(x, y), memory=outer)
    assert_tiled(gradient(nested), gradient(lambda x, y: 2 * attend(x, y)), (X, Y), BUDGET)


@jax.custom_jvp
def odd_tangent(s):
    return jnp.tanh(s)


@odd_tangent.defjvp
def _(primals, tangents):
    return odd_tangent(*primals), jnp.cos(odd_tangent(*primals)) * tangents[0]


@jax.custom_vjp
def odd_cotangent(s):
    return jnp.tanh(s)


odd_cotangent.defvjp(lambda s: (odd_cotangent(s), odd_cotangent(s)), lambda t, g: (jnp.cos(t) * g,))


def half_stopped(s):
    return jnp.tanh(s) * lax.stop_gradient(s)


@jax.custom_vjp
def clipped(s):
    return s


clipped.defvjp(lambda s: (s, None), lambda _, g: (jnp.clip(g, -1e-3, 1e-3),))


@pytest.mark.parametrize("derive", [gradient, second_gradient])
@pytest.mark.parametrize("activation", [odd_tangent, odd_cotangent, half_stopped])
@pytest.mark.slow
def test_a_rule_that_is_not_the_true_derivative(activation, derive):
    check(derive, lambda x, y: (activation(x @ y.T) * y[:, 0]).mean(1))


def test_clipping_sees_the_true_cotangent():
    check(
        lambda fun: jax.grad(lambda x, y: 500 * fun(x, y)),
        lambda x, y: jnp.sin(clipped(x @ y.T)).mean(),
    )


@pytest.mark.parametrize("derive", [gradient, tangent])
@pytest.mark.medium
def test_ties_share_the_derivative_of_a_maximum(derive):
    def fun(x, y):
        s = x @ y.T
        return s.max(1) + s.min(0).mean()

    check(derive, fun, jnp.round(X), jnp.round(Y))


@pytest.mark.medium
def test_jacobians_and_integer_arguments():
    def fun(x, n):
        return jnp.sin(x) * n, n + 1

    args = X[0], jnp.arange(4)
    for derive in (jax.jacfwd, jax.jacrev, jax.hessian):
        got, want = (derive(f, has_aux=True)(*args) for f in (tile(fun), fun))
        assert_same(got, want)


def test_a_linear_function_can_be_transposed():
    def transposed(fun):
        return lambda x, y: jax.linear_transpose(lambda v: fun(x, y, v), y[:, 0])(x[:, 0])

    check(transposed, lambda x, y, v: jnp.tanh(x @ y.T) @ v)


@pytest.mark.parametrize("fun", [rows, attend, loss])
def test_a_pullback_can_be_transposed(fun):
    def use(fun):
        def pushed(x, y):
            value, pull_back = jax.vjp(fun, x, y)
            return jax.linear_transpose(pull_back, value)((x, y))

        return pushed

    check(use, fun, budget=2 * BUDGET)


def test_the_pullback_of_a_loss_with_a_large_gradient_can_be_transposed():
    def use(fun):
        return lambda x, y: jax.linear_transpose(jax.vjp(fun, x, y)[1], 1.0)((x, y))

    check(use, loss, *normal((256, 16), (512, 16)), budget=3 * BUDGET // 2)


def test_a_batch_of_pullbacks_can_be_transposed():
    def use(fun):
        def pushed(x, y):
            pull_back = jax.vmap(jax.vjp(lambda x: fun(x, y), x)[1])
            return jax.linear_transpose(pull_back, jnp.ones(2))((jnp.stack([x, x**2]),))

        return pushed

    check(use, loss, budget=2 * BUDGET)


def smooth(x, y):
    return jnp.tanh(jnp.tanh(x @ y.T).mean(1) + jax.lax.stop_gradient(x[:, 0]))


@pytest.mark.parametrize(
    "around",
    [
        called,
        lambda f: lambda x, y: jax.vmap(f, (0, None))(x[None], y),
        lambda f: lambda x, y: jax.jvp(f, (x, y), (x, y)),
        gradient,
    ],
    ids=["call", "vmap", "jvp", "grad"],
)
@pytest.mark.parametrize("fun", [smooth, lambda x, y: smooth(x, y).mean()], ids=["rows", "loss"])
@pytest.mark.medium
def test_taylor_mode(fun, around):
    def use(fun):
        return lambda x, y: jet(around(fun), (x, y), ((x, -x), (y / 3, y)))

    check(use, fun, budget=2 * BUDGET)


@pytest.mark.medium
def test_taylor_mode_with_integer_arguments_and_results():
    def fun(x, y, picks):
        return smooth(x, y)[picks], picks + 1

    def use(fun):
        return lambda x, y: jet(lambda x: fun(x, y, jnp.arange(5))[0], (x,), ((x, -x, x),))

    check(use, fun, budget=2 * BUDGET)
