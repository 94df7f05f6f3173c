"""What the decorator takes and returns, and what it says when it cannot help."""

import inspect
import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from tests.support import assert_same, assert_tiled, loops, normal
from tests.transform.programs import BUDGET, X, Y, attend, called, check, loss, rows, tile


class Pair(NamedTuple):
    x: jax.Array
    y: jax.Array


def test_pytrees_in_and_out():
    def fun(tree):
        out = rows(*tree["pair"])
        return {"twice": [out, out], "given": tree["pair"], "none": tree["none"], "count": 3}

    check(called, fun, {"pair": Pair(X, Y), "none": None})


def test_keyword_arguments():
    def fun(x, y, *, scale=1.0):
        return rows(scale * x, y)

    check(lambda f: lambda x, y: f(y=y, x=x, scale=0.5), fun)


@pytest.mark.parametrize(
    "static", [{"static_argnums": 2}, {"static_argnums": [-1]}, {"static_argnames": "axis"}]
)
def test_a_static_argument_by_position_or_by_name(static):
    def fun(x, y, axis):
        return (x @ y.T).max(axis)

    tiled = jaxtile.tile(fun, **static)
    assert_same(tiled(X[:3], Y[:4], 0), fun(X[:3], Y[:4], 0))
    assert_same(tiled(X[:3], Y[:4], axis=1), fun(X[:3], Y[:4], 1))


def test_bad_static_arguments():
    with pytest.raises(ValueError, match="rows has no argument 'axis'"):
        jaxtile.tile(rows, static_argnames="axis")
    with pytest.raises(ValueError, match="rows has no argument -3"):
        jaxtile.tile(rows, static_argnums=-3)
    for unhashable in ([1], ([1], 2)):
        with pytest.raises(TypeError, match="static argument 1 of rows must be hashable"):
            jaxtile.tile(rows, static_argnums=1)(X, unhashable)


def test_static_values_that_are_equal_but_differ_in_type():
    scaled = jaxtile.tile(lambda n, factors: n * factors[0], static_argnums=1)
    assert scaled(jnp.arange(3), (1,)).dtype == jnp.int32
    assert scaled(jnp.arange(3), (1.0,)).dtype == jnp.float32


def test_a_closure_over_an_array():
    assert_tiled(tile(lambda x: rows(x, Y)), lambda x: rows(x, Y), [X], BUDGET)


def test_a_closure_over_a_tracer():
    def gradient(decorate):
        return jax.grad(lambda y, x: decorate(lambda x: loss(x, y))(x))

    assert_tiled(gradient(tile), gradient(called), (Y, X), BUDGET)


def test_a_method_sees_changes_to_its_object():
    @dataclass
    class Kernel:
        scale: float

        @tile
        def apply(self, x, y):
            return rows(self.scale * x, y)

    kernel = Kernel(2.0)
    assert_tiled(kernel.apply, lambda x, y: rows(2 * x, y), (X, Y), BUDGET)
    kernel.scale = 3.0
    assert_same(kernel.apply(X, Y), rows(3 * X, Y))


def test_a_method_sees_changes_deep_inside_its_object():
    class Model:
        def __init__(self):
            self.params = {"scales": [2.0, np.ones(3, np.float32)]}

        @jaxtile.tile
        def apply(self, x):
            return self.params["scales"][0] * self.params["scales"][1] * x

    model, x = Model(), jnp.ones(3)
    assert_same(model.apply(x), 2 * x)
    model.params["scales"][0] = 3.0
    assert_same(model.apply(x), 3 * x)
    model.params["scales"][1] = np.full(3, 2, np.float32)
    assert_same(model.apply(x), 6 * x)


def test_a_partial_and_a_callable_object():
    class Doubler:
        def __call__(self, x):
            return 2 * x

    assert_same(jaxtile.tile(Doubler())(X), 2 * X)
    assert_same(jaxtile.tile(partial(jnp.multiply, 2))(X), 2 * X)


def test_it_keeps_the_name_docstring_and_signature():
    def documented(x, y=None):
        """Some words."""

    tiled = tile(documented)
    assert (tiled.__name__, tiled.__doc__) == ("documented", "Some words.")
    assert inspect.signature(tiled) == inspect.signature(documented)


def test_leaves_that_are_not_arrays():
    @jaxtile.tile
    def fun(layer, x):
        return layer["activation"](x) if layer["on"] else x, layer["name"], layer["activation"]

    for activation in (jnp.sin, jnp.cos):
        layer = {"activation": activation, "on": True, "name": "first"}
        assert_same(fun(layer, X), (activation(X), "first", activation))


def test_weak_types():
    def fun(x, y, scale):
        weak = jnp.where(x @ y.T > 0, scale, 2.0)
        return weak.max(1), (weak * x[:, :1].astype(jnp.bfloat16)).max(1), scale + 1

    assert jax.jit(fun)(X, Y, 0.5)[2].weak_type
    check(called, fun, X, Y, 0.5)


def test_numpy_arguments_no_arguments_and_no_results():
    assert_same(jaxtile.tile(jnp.sin)(np.ones(3)), jnp.sin(np.ones(3)))
    assert_same(jaxtile.tile(lambda: jnp.arange(3))(), jnp.arange(3))
    assert jaxtile.tile(lambda x: None)(X) is None


def test_it_plans_once_for_each_signature(plans):
    tiled = tile(rows)
    for x in (X, X + 1, np.asarray(X)):
        tiled(x, Y)
    assert plans == ["rows"]
    tiled(X[:128], Y)
    assert plans == ["rows", "rows"]


def test_identical_layers_are_planned_once_under_grad(plans):
    layer = tile(attend)

    def model(x, y):
        for _ in range(4):
            x = layer(x, y)
        return x.sum()

    jax.jit(jax.value_and_grad(model)).lower(X, Y)
    assert sorted(plans) == ["attend_backward", "attend_forward"]


@pytest.mark.parametrize("memory", [None, "1GiB"])
def test_a_small_program_is_left_as_it_is(memory):
    def operations(fun):
        return Counter(re.findall(r"stablehlo\.\w+", jax.jit(fun).lower(X[:16], Y[:32]).as_text()))

    assert operations(jaxtile.tile(attend, memory=memory)) == operations(attend)


def test_without_a_budget_a_huge_program_is_tiled():
    points = jax.ShapeDtypeStruct((2**20, 4), jnp.float32)
    assert loops(jax.jit(jaxtile.tile(rows)).lower(points, points))


def log_determinant(x):
    gram = jnp.exp(-jnp.abs(x - x.T))
    return jnp.log(jnp.diagonal(jax.lax.linalg.cholesky(gram, symmetrize_input=False))).sum()


def test_the_warning_names_the_value_the_line_and_the_obstacle():
    x = jnp.arange(256.0)[:, None]
    with pytest.warns(jaxtile.BudgetWarning) as caught:
        got = tile(log_determinant)(x)
    assert_same(got, log_determinant(x))
    (message,) = (str(warning.message) for warning in caught)
    line = log_determinant.__code__.co_firstlineno
    assert re.match(r"log_determinant needs about .*; the budget is 128.0 KiB", message)
    assert re.search(r"f32\[256,256\] \(256.0 KiB\), made at \S*test_decorator.py:\d+", message)
    assert re.search(
        rf"whole for lax.linalg.cholesky at \S*test_decorator.py:{line + 2}\b", message
    )
    assert caught[0].filename == __file__


def test_strict_raises_every_time():
    tiled = jaxtile.tile(log_determinant, memory=BUDGET, strict=True)
    for _ in range(2):
        with pytest.raises(jaxtile.BudgetError, match="cholesky"):
            tiled(*normal((256, 1)))


@pytest.mark.parametrize("memory", ["lots", -1, 0, "1,5GB", float("nan")])
def test_a_bad_budget_fails_when_decorating(memory):
    with pytest.raises(ValueError, match="memory must be"):
        jaxtile.tile(memory=memory)


def test_a_budget_given_by_position():
    with pytest.raises(TypeError, match="Give options by keyword"):
        jaxtile.tile("256MiB")


def test_the_users_own_error_comes_through():
    error = KeyError("mine")

    def failing(x):
        raise error

    with pytest.raises(KeyError) as caught:
        tile(failing)(X)
    assert caught.value is error
    with pytest.raises(jax.errors.TracerBoolConversionError, match="argument flag"):
        tile(lambda x, flag: x if flag > 0 else -x)(X, 1.0)
