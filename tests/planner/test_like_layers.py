"""Like layers are handled once, and other work grows linearly. These tests count that work."""

from collections import Counter

import jax
import jax.numpy as jnp
import pytest

import jaxtile
from jaxtile.analysis import self_comparison
from jaxtile.analysis.fingerprint import Fingerprint
from jaxtile.analysis.uses import Uses
from jaxtile.backends import backend_for
from jaxtile.frontend.jaxprs.program import Inlining, flatten
from jaxtile.ir.structured import Structured
from jaxtile.lowering import interpreter
from jaxtile.planner import plan
from jaxtile.rewrites.canonical.canonicalize import tidy
from jaxtile.rewrites.dead_code import remove_dead_code
from tests.support import assert_tiled, normal

BUDGET = 3 * 2**20
SHAPES = (1024, 8), (8, 8)


def attention_layers(count):
    def loss(x, w):
        visible = jnp.tri(len(x), dtype=bool)
        for _ in range(count):
            h = jnp.sinh(jax.nn.standardize(x) @ w / 8)
            x += jax.nn.softmax(jnp.where(visible, h @ h.T / 4, -1e30)) @ h
        return jnp.square(x).mean()

    return loss


def imported(fun, *shapes):
    return jaxtile.make_ir(fun)(*(jax.ShapeDtypeStruct(shape, jnp.float32) for shape in shapes))


def planned_gradient(count):
    function = imported(jax.grad(attention_layers(count), (0, 1)), *SHAPES)
    return plan(function, BUDGET, backend_for("cpu"))


def counting(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)

    def counted(*args, **kwargs):
        calls.append(args)
        return original(*args, **kwargs)

    monkeypatch.setattr(owner, name, counted)
    return calls


def test_the_first_layer_shares_its_nest_though_it_makes_the_mask():
    def network(x):
        for _ in range(3):
            x = jnp.where(jnp.tri(len(x), dtype=bool), jnp.tanh(x @ x.T), 0) @ x
        return x

    found = plan(imported(network, SHAPES[0]), BUDGET // 4, backend_for("cpu"))
    callees = [op.callee for op in found.function.body.ops if op.callee]
    assert len(callees) == 3 and len(set(callees)) == 1


def test_the_ops_between_like_nests_are_lowered_once():
    def copies(count):
        tiled = jaxtile.tile(attention_layers(count), memory=BUDGET)
        return jax.jit(tiled).lower(*normal(*SHAPES)).as_text().count("chlo.sinh")

    assert 0 < copies(8) == copies(5) < 5


@pytest.mark.parametrize("rows", [1024, 1021])  # a fold takes the terms left over by themselves
def test_sharing_the_ops_between_nests_changes_no_op(monkeypatch, rows):
    def network(x, w):
        for _ in range(4):
            h = jnp.tanh(x @ x.T) @ x
            x = jax.nn.standardize(jnp.sin(h) * w, axis=0) * jnp.cos(h).sum(0) / len(x)
        return jnp.square(x).sum()

    shapes, cpu = [(rows, 64), (64,)], backend_for("cpu")
    found = plan(imported(jax.grad(network, (0, 1)), *shapes), 4 * BUDGET, cpu)

    def lowered_ops():
        run = jax.make_jaxpr(lambda *xs: interpreter.run(found.function, xs, cpu.workarounds))
        return Counter(
            eqn.primitive.name for eqn in flatten(run(*normal(*shapes)), Inlining()).eqns
        )

    assert any(op.callee for op in found.function.body.ops)
    shared = lowered_ops()
    monkeypatch.setattr(interpreter, "outline_like_stretches", lambda function, _: function)
    assert shared == lowered_ops() and shared["reduce"]


@pytest.mark.medium
def test_shared_layers_give_the_same_gradient():
    gradient = jax.grad(attention_layers(4), (0, 1))
    assert_tiled(jaxtile.tile(gradient, memory=BUDGET), gradient, normal(*SHAPES), BUDGET)


def test_self_comparisons_are_found_in_linear_time(monkeypatch):
    visits = counting(monkeypatch, self_comparison._Analysis, "_after")
    planned_gradient(3)
    short = len(visits)
    planned_gradient(9)
    assert len(visits) - short < 3.5 * short


def test_a_loop_is_searched_for_effects_once(monkeypatch):
    def steps(x):
        return jax.lax.fori_loop(0, 3, lambda _, x: jnp.sin(x), x)

    (loop,) = (op for op in imported(steps, (4,)).body.ops if op.regions)
    assert not loop.has_effects
    monkeypatch.setattr(Structured, "has_effects", property(lambda _: pytest.fail("asked again")))
    assert not loop.has_effects


@pytest.mark.parametrize("rewrite", [tidy, remove_dead_code])
def test_a_rewrite_that_changes_nothing_keeps_the_analyses(rewrite):
    function = planned_gradient(1).function
    uses = Uses.of(function := rewrite(function))
    assert Uses.of(rewrite(function)) is uses


def test_a_fingerprint_ignores_only_the_order_of_independent_ops():
    def key(step):
        function = imported(lambda x: jax.lax.fori_loop(0, 3, lambda _, x: step(x), x), (4,))
        return Fingerprint(function.body.ops).key

    def cosine_first(x):
        cosine = jnp.cos(x)
        return jnp.sin(x) - cosine

    assert key(cosine_first) == key(lambda x: jnp.sin(x) - jnp.cos(x))
    assert key(cosine_first) != key(lambda x: jnp.cos(x) - jnp.sin(x))
