"""What a forward call saves for its derivative, decided without planning or compiling."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax.ad_checkpoint import checkpoint_name

import jaxtile
from jaxtile.frontend.jaxprs.program import Inlining, equations, without_dead_code
from jaxtile.frontend.rematerialization.control_flow import rematerialize
from jaxtile.frontend.rematerialization.imported import Consumer
from jaxtile.transform.differentiation import derivatives
from tests.support import KiB
from tests.transform.test_shard_maps import ROWS as BY_ROWS
from tests.transform.test_shard_maps import WHOLE, mapped

ROWS, KEYS, BUDGET = 200, 300, 96 * KiB
SCORES = ROWS, KEYS
ARGS = [jax.ShapeDtypeStruct(shape, jnp.float32) for shape in ((ROWS, 8), (KEYS, 8), (KEYS, 4))]
GROUPS = np.arange(ROWS) % 7


class Choice:
    """Records what `choose_saved` returns while `fun` is differentiated."""

    def __init__(self, fun, args=ARGS, budget=BUDGET, forward_mode=False):
        choose_saved = derivatives.choose_saved

        def recorded(region, *rest):
            self.program, self.part = region.program, choose_saved(region, *rest)
            return self.part

        def derivative(*args):
            tiled = jaxtile.tile(fun, memory=budget)
            return jax.jvp(tiled, args, args) if forward_mode else jax.vjp(tiled, *args)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(derivatives, "choose_saved", recorded)
            jax.eval_shape(derivative, *args)
        makers = {var: eqn for eqn in self.program.eqns for var in eqn.outvars}
        saved = [var for var in self.part.inputs if var in makers]
        self.saved = [(makers[var].primitive.name, var.aval.shape) for var in saved]
        self.bytes = sum(var.aval.size * var.aval.dtype.itemsize for var in saved)
        self.rebuilt = [(eqn.primitive.name, eqn.outvars[0].aval.shape) for eqn in self.part.eqns]


def scored(use):
    return lambda q, k, v: use(q @ k.T, v)


def terms(s):
    return jnp.exp(s - lax.stop_gradient(s.max(1, keepdims=True)))


def normalized(e):
    return e / e.sum(1, keepdims=True)


def layers(x, w):
    for _ in range(6):
        x = jnp.tanh(x @ w)
    return x


def test_small_values_are_saved_and_large_ones_rebuilt():
    choice = Choice(lambda q, k, v: jnp.sin(jnp.sin(q @ k.T) @ v))
    assert ("cos", (ROWS, 4)) in choice.saved and ("cos", SCORES) in choice.rebuilt
    assert ("dot_general", (ROWS, 4)) not in choice.rebuilt


def test_less_is_saved_under_a_smaller_budget():
    args = [jax.ShapeDtypeStruct(shape, jnp.float32) for shape in ((256, 16), (16, 16))]
    ample, tight = (Choice(layers, args, budget) for budget in (1024 * KiB, 128 * KiB))
    assert ("dot_general", (256, 16)) not in ample.rebuilt
    assert tight.rebuilt.count(("dot_general", (256, 16))) == 6
    assert tight.bytes <= 128 * KiB / 3 < ample.bytes <= 1024 * KiB / 3


def test_a_value_that_a_policy_names_is_saved_whatever_its_size():
    policy = jax.checkpoint_policies.save_only_these_names("scores")
    use = jax.checkpoint(lambda s, v: jnp.sin(checkpoint_name(jnp.sin(s), "scores")), policy=policy)
    assert SCORES in [shape for _, shape in Choice(scored(use)).saved]


@pytest.mark.parametrize("place", [lambda f: f, lambda f: mapped(f, (BY_ROWS, WHOLE, WHOLE))])
def test_a_callback_is_not_run_again(place):
    def fun(q, k, v):
        s = lax.stop_gradient(q @ k.T)
        return jnp.sin(jax.pure_callback(np.sin, jax.typeof(s), s) * q[:, :1]).sum(1)

    tiled = jaxtile.tile(place(fun), memory=BUDGET)
    jaxpr = jax.make_jaxpr(jax.grad(lambda *args: tiled(*args).sum()))(*ARGS)
    assert [eqn.primitive.name for eqn in equations(jaxpr)].count("pure_callback") == 1


def test_a_maximum_is_taken_again_of_the_scores_that_it_is_compared_with():
    choice = Choice(scored(lambda s, _: s.max(1)))
    assert {("reduce_max", (ROWS,)), ("reduce_sum", (ROWS,))} <= set(choice.rebuilt)
    assert not choice.saved


def test_a_comparison_in_a_custom_rule_is_seen():
    top = jax.custom_vjp(lambda s: s.max(1))
    top.defvjp(
        lambda s: (s.max(1), (s, s.max(1, keepdims=True))),
        lambda saved, g: (jnp.where(saved[0] == saved[1], g[:, None], 0),),
    )
    choice = Choice(scored(lambda s, _: top(s)))
    assert ("reduce_max", (ROWS,)) in choice.rebuilt and not choice.saved


def test_scores_are_saved_if_their_maximum_cannot_be_taken_again():
    def use(s, _):
        top = lax.optimization_barrier(s.max(1, keepdims=True))
        return jnp.where(s == top, s, 0).sum(1)

    assert ("dot_general", SCORES) in Choice(scored(use)).saved


def test_a_softmax_takes_its_statistics_again_and_saves_them_as_guesses():
    choice = Choice(scored(lambda s, v: normalized(terms(s)) @ v))
    statistics = {("reduce_max", (ROWS,)), ("reduce_sum", (ROWS,))}
    assert statistics <= set(choice.rebuilt)
    assert statistics | {("dot_general", (ROWS, 4))} <= set(choice.saved)


def test_a_tangent_gets_no_guess_at_what_it_is_divided_by():
    choice = Choice(scored(lambda s, v: jnp.log(normalized(terms(s)) @ v)), forward_mode=True)
    assert {("reduce_sum", (ROWS,)), ("dot_general", (ROWS, 4))} <= set(choice.rebuilt)
    assert choice.saved == [("reduce_max", (ROWS,))]


def by_groups(s, _):
    e = jnp.exp(s - lax.stop_gradient(jax.ops.segment_max(s, GROUPS, 7))[GROUPS])
    return (e / jax.ops.segment_sum(e, GROUPS, 7)[GROUPS]).sum(1)


def divided_late(s, v):
    e = jnp.exp(s - lax.stop_gradient(lax.top_k(s, 1)[0]))
    return e @ v / e.sum(1, keepdims=True)


def divided_in_a_rule(s, v):
    odd = jax.custom_jvp(jnp.sin)
    odd.defjvps(lambda slope, _, x: slope / x)
    return odd(normalized(terms(s)) @ v + 1)


@pytest.mark.parametrize(
    ("use", "tied"),
    [
        (by_groups, ("scatter-add", (7, KEYS))),
        (divided_late, ("reduce_sum", (ROWS,))),
        (lambda s, v: normalized(jnp.cumsum(terms(s), 1)) @ v, ("reduce_sum", (ROWS,))),
        (lambda s, v: normalized(checkpoint_name(terms(s), "e")) @ v, ("reduce_sum", (ROWS,))),
        (lambda s, _: jnp.log(normalized(terms(s))[:, :3]), ("slice", (ROWS, 3))),
        (lambda s, v: jnp.log1p(normalized(terms(s)) @ v), ("add", (ROWS, 4))),
        (divided_in_a_rule, ("add", (ROWS, 4))),
    ],
    ids=["groups", "top_k", "cumsum", "name", "slice", "log1p", "custom_jvp"],
)
def test_what_cancels_against_the_weights_is_taken_again(use, tied):
    assert tied in Choice(scored(use)).rebuilt


def stacked_shapes(fun):
    """Returns the shapes that the loops of `fun` give, if its caller may do anything with it."""
    jaxpr = jax.make_jaxpr(fun)(*ARGS)
    program = rematerialize(jaxpr, Inlining(), Consumer(None, range(len(jaxpr.out_avals)))).program
    return [
        v.aval.shape for eqn in program.eqns if eqn.primitive.name == "scan" for v in eqn.outvars
    ]


def test_a_loop_keeps_a_result_that_its_caller_may_compare_with_another():
    def fun(q, k, _):
        def step(top, scale):
            s = q @ k.T * scale
            return jnp.maximum(top, s.max(1)), s

        return lax.scan(step, q[:, 0], jnp.arange(2.0))

    assert (2, *SCORES) in stacked_shapes(fun)
    assert (2, *SCORES) not in stacked_shapes(lambda *args: fun(*args)[1])


def test_a_loss_and_its_gradient_do_not_keep_a_loops_residuals():
    def loss(q, k, v):
        def step(bias, scale):
            s = -jnp.square(q[:, None] - k).sum(-1) * scale + bias
            return bias, jax.nn.softmax(s) * v[:, 0]

        return (lax.scan(step, k[:, 0], jnp.arange(2.0))[1] * v[:, 1]).sum()

    assert max(map(np.prod, stacked_shapes(jax.value_and_grad(loss)))) < ROWS * KEYS


def in_a_scan(fun):
    return lambda q, *rest: lax.map(lambda q: fun(q, *rest), jnp.stack([q, -q]))


def in_a_branch(fun):
    return lambda q, *rest: lax.cond(q[0, 0] > 0, fun, lambda *_: jnp.ones((ROWS, 4)), q, *rest)


@pytest.mark.parametrize("place", [in_a_scan, in_a_branch, lambda f: in_a_scan(in_a_branch(f))])
@pytest.mark.parametrize(
    "weights", [jax.nn.softmax, lambda s: jnp.exp(s - jax.nn.logsumexp(s, 1, keepdims=True))]
)
def test_a_body_hands_over_no_product_that_only_its_gradient_divides_by(weights, place):
    """The loss is not returned, so no logarithm is left in the forward pass."""
    losses = place(scored(lambda s, v: jnp.log(weights(s) @ v)))
    jaxpr = jax.make_jaxpr(jax.grad(lambda *args: losses(*args).sum()))(*ARGS).jaxpr
    eqns = rematerialize(without_dead_code(jaxpr), Inlining()).program.eqns
    products = [eqn.outvars[0].aval.shape for eqn in eqns if eqn.primitive.name == "dot_general"]
    assert (ROWS, 4) in [shape[-2:] for shape in products]
