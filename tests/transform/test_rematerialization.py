"""Programs just outside the conditions for rebuilding a value beyond its loop or branch."""

import jax
import jax.numpy as jnp
import pytest
from jax import lax
from jax.extend import core
from jax.interpreters import ad, batching, mlir

import jaxtile
from jaxtile.ir.control import For, Switch
from tests.support import assert_same, normal
from tests.transform.programs import BUDGET, X, Y, called, check, gradient, tile

SMALL = normal((64, 4), (96, 4))
BOTH_WAYS = jnp.stack([X[:251], -X[:251]])


def assert_right(use, fun, *args):
    """For a program with a value that has to exist whole."""
    args = args or SMALL
    assert_same(jax.jit(use(jaxtile.tile(fun)))(*args), jax.jit(use(fun))(*args))


def dropout_in_a_scan(impl):
    def fun(x, y):
        def step(x, key):
            s = jnp.tanh(x @ y.T)
            return x + (s * jax.random.bernoulli(key, 0.5, s.shape)) @ y / 99, None

        return lax.scan(step, x, jax.random.split(jax.random.key(0, impl=impl), 3))[0]

    return fun


@pytest.mark.parametrize("impl", ["rbg", "unsafe_rbg"])
@pytest.mark.medium
def test_random_bits_that_vmap_would_change(impl):
    assert_right(gradient, dropout_in_a_scan(impl))


def test_threefry_bits_are_rebuilt():
    fun = tile(dropout_in_a_scan("threefry2x32"))
    saved = jax.make_jaxpr(lambda x, y: jax.vjp(fun, x, y)[1])(X, Y).out_avals
    assert max(aval.size for aval in saved) < len(X) * len(Y)


def test_stacked_bits_from_the_raw_generator():
    def fun(states):
        return lax.map(lambda state: lax.rng_bit_generator(state, (64, 64))[1], states).max(1)

    found = jax.jit(jaxtile.tile(fun, schedule=[jaxtile.schedule.Tile("reduce_max", [1, 8])]))
    states = jnp.arange(12, dtype=jnp.uint32).reshape(3, 4)
    assert_same(found(states), fun(states))


@pytest.mark.medium
def test_an_rbg_key_that_a_batch_shares():
    def fun(x, y):
        def step(state, _):
            return (jnp.sin(state[0]), jax.random.split(state[1])[0]), None

        x, key = lax.scan(step, (x, jax.random.key(0, impl="rbg")), length=2)[0]
        return (jnp.tanh(x @ y.T) * jax.random.bernoulli(key, 0.5, (len(x), len(y)))).mean(1)

    def use(fun):
        return lambda x, y: jax.vmap(gradient(fun), (0, None))(jnp.stack([x, -x]), y)

    assert_right(use, fun)


@pytest.mark.parametrize("has_a_rule_that_refuses", [False, True])
def test_a_primitive_that_vmap_cannot_batch(has_a_rule_that_refuses):
    def refuse(args, dims):
        raise ValueError("not along this axis")

    double = core.Primitive("double")
    double.def_abstract_eval(lambda x: x)
    mlir.register_lowering(double, mlir.lower_fun(lambda x: x * 2, multiple_results=False))
    ad.deflinear2(double, lambda cotangent, _: [double.bind(cotangent)])
    if has_a_rule_that_refuses:
        batching.primitive_batchers[double] = refuse

    def fun(x, y):
        def step(x, _):
            return x + jnp.tanh(double.bind(x @ y.T)) @ y / 99, None

        return lax.scan(step, x, length=3)[0]

    assert_right(gradient, fun)


@pytest.mark.parametrize("dtype", [jnp.float16, jnp.bfloat16])
def test_a_carried_sum_whose_terms_cancel(dtype):
    """Every value of the carry is exact. Each term's own total is not, or overflows."""

    def fun(ups, downs, y):
        def step(total, x):
            return total + x[0][:, None] * y + x[1][:, None] * y, None

        return lax.scan(step, jnp.zeros((256, 512), dtype), (ups, downs))[0].max(1)

    ups = jnp.full((20, 256), 4096, dtype)
    check(called, fun, ups, (-ups).at[-1].add(32), jnp.ones(512, dtype), budget=3 * BUDGET // 2)


def test_a_branch_not_taken_adds_no_nan_to_a_second_derivative():
    def fun(x, y):
        jax.debug.callback(lambda _: None, x[0, 0])  # so the rewritten program is differentiated
        s = x @ y.T
        return lax.cond(x[0, 0] > 99, lambda: jnp.sqrt(s), lambda: jnp.sin(s)).mean(1)

    assert_right(lambda fun: gradient(lambda x, y: gradient(fun)(x, y)[0]), fun)


def switched(x, y):
    branches = [lambda n=n: jnp.tanh((x * n) @ y.T) for n in range(1, 5)]
    return lax.switch((x[0, 0] > 0) + 2 * (y[0, 0] > 0), branches).mean(1)


def switched_pair(x, y):
    def branch(n):
        s = (x * n) @ y.T
        return jnp.sin(s), jnp.cos(s)

    first, second = lax.cond(x[0, 0] > 0, lambda: branch(2), lambda: branch(3))
    return (first * second).mean(1)


def products(block):
    """The most that one way through `block` runs, counting a loop's body once."""
    total = 0
    for op in block.ops:
        inside = [products(region) for region in op.regions]
        total += max(inside) if isinstance(op, Switch) else sum(inside)
        total += op.origin.kind == "dot_general" and len(getattr(op, "inputs", ())) == 2
    return total


@pytest.mark.parametrize("fun", [switched, switched_pair])
@pytest.mark.medium
def test_only_the_chosen_branch_runs(fun):
    after = jaxtile.explain(tile(fun), X, Y).after
    assert any(isinstance(op, For) for op in after.walk()) and products(after.body) == 1
    check(lambda fun: lambda xs, y: lax.map(lambda x: fun(x, y), xs), fun, BOTH_WAYS, Y[:509])


@pytest.mark.medium
def test_the_gradient_of_a_switch_runs_one_branch():
    calls = jaxtile.explain(tile(switched), X, Y, grad=True).calls
    assert [products(call.after.body) for call in calls] == [1, 3]
    check(gradient, switched)


def test_the_branches_of_a_switch_share_the_room_for_what_they_hand_over():
    def fun(x, y):
        def branch(n):  # what comes out of a `while` loop is not rebuilt
            scale = lax.while_loop(lambda v: v.max() < n, lambda v: v + 1, x)
            return jnp.tanh(scale @ y.T)

        return lax.switch(jnp.argmax(x[0]), [lambda n=n: branch(n) for n in range(5, 9)]).mean(1)

    after = jaxtile.explain(tile(fun), X, Y).after
    first = next(op for op in after.walk() if isinstance(op, Switch))
    assert [result.type.shape for result in first.results] == [X.shape, Y.T.shape]
    check(called, fun)
