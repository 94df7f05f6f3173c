"""A printed schedule has a version, and one from an earlier release is migrated."""

import dataclasses
import pickle

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax.custom_batching import sequential_vmap

import jaxtile
from jaxtile.schedule import FoldAdds, ForGrad, Nest, Schedule, Tile
from jaxtile.schedule.sequence import VERSION
from tests.support import assert_tiled, with_gradient

BUDGET = 128 * 1024
X, Y = np.random.default_rng(0).standard_normal((2, 512, 8)).astype(np.float32)


def totals(x, y):
    return jnp.tanh(x @ y.T).sum(1)


def centred(x):
    return x - jnp.maximum(x.sum(0) / 512, 0)


def after(first):
    """Returns a function whose large sum follows the small one that `first` may take."""
    return lambda x, y: totals(first(x), y)


def in_batched_while(x):
    def shrunk(row):
        return lax.while_loop(lambda row: row.max() > 1, lambda row: row - row.sum() ** 2 - 1, row)

    return jnp.tanh(jax.vmap(shrunk)(x))


def after_groups(x, y):
    rows = lax.ragged_dot(x, jnp.stack([y[:8], y[8:16]]), jnp.array([200, 312]))
    return jnp.maximum(totals(rows, y), 0)


def followed(fun, steps, **options):
    return jaxtile.explain(jaxtile.tile(fun, schedule=steps, **options), X, Y).schedule


def test_a_printed_schedule_has_a_version():
    printed = jaxtile.explain(jaxtile.tile(totals, memory=BUDGET), X, Y).schedule
    assert repr(printed).endswith(f"], version={VERSION})")
    for copy in (eval(repr(printed), vars(jaxtile.schedule)), pickle.loads(pickle.dumps(printed))):
        assert copy == printed and Schedule(copy).version == VERSION


@pytest.mark.parametrize("version", [0, VERSION + 1, "3"])
def test_an_unknown_version_is_refused(version):
    with pytest.raises(jaxtile.ScheduleError, match=f"versions 1 to {VERSION}.*Upgrade jaxtile"):
        Schedule([FoldAdds()], version=version)


def test_a_gradient_takes_its_retired_options_and_drops_them():
    plain = ForGrad([FoldAdds()], [], "1MiB")
    assert ForGrad([FoldAdds()], [], "1MiB", True, saves_products=True, renormalizes=True) == plain
    assert [field.name for field in dataclasses.fields(plain)] == ["forward", "backward", "memory"]
    with pytest.raises(TypeError, match="saves_sums"):
        ForGrad(saves_sums=True)


MOVED = {
    "after a composite": (after(lax.composite(centred, "my.op")), "reduce_sum#0", "reduce_sum#1"),
    "after custom_vmap": (after(sequential_vmap(centred)), "reduce_sum#0", "reduce_sum#1"),
    "after a batched while": (after(in_batched_while), "reduce_sum#0", "reduce_sum#1"),
    "in a composite": (
        lambda x, y: lax.composite(totals, "my.op")(centred(x), y),
        "composite/reduce_sum#0",
        "reduce_sum#1",
    ),
    "after ragged groups": (after_groups, "max#0", "max#1"),
}


@pytest.mark.parametrize("name", MOVED)
@pytest.mark.parametrize("memory", [BUDGET, None])
def test_a_label_of_version_2_names_the_same_op(name, memory):
    fun, old, new = MOVED[name]
    steps = followed(fun, [Tile(old, [8], fuse=True)], memory=memory)
    assert steps == [Tile(new, [8], fuse=True)]


def test_a_translated_nest_is_right_and_within_its_memory():
    fun, old, new = MOVED["in a composite"]
    steps = [Nest({"a": 8}, {old: "a."}, fuse_above="16KiB")]
    assert followed(fun, steps) == [Nest({"a": 8}, {new: "a."}, fuse_above="16KiB")]
    assert_tiled(jaxtile.tile(fun, schedule=steps), fun, (X, Y), BUDGET)


def test_a_version_settles_which_labels_are_meant():
    fun, old, new = MOVED["after a composite"]
    for version, label in ((2, new), (VERSION, old)):
        assert followed(fun, Schedule([Tile(old, [4])], version)) == [Tile(label, [4])]


STALE = {
    "names no op": [Nest({"a": 8}, {"reduce_sum#7": "a."}, fuse_above="16KiB"), FoldAdds()],
    "names another op": [Nest({"a": 8}, {"reduce_sum#0": "a."}, fuse_above="16KiB"), FoldAdds()],
}


@pytest.mark.parametrize("name", STALE)
@pytest.mark.parametrize("memory", [BUDGET, None])
def test_an_earlier_planners_steps_are_chosen_again_if_they_fail(name, memory, caplog):
    fun = after(centred)
    assert_tiled(jaxtile.tile(fun, memory=memory, schedule=STALE[name]), fun, (X, Y), BUDGET)
    assert "from an earlier jaxtile, and is planned again" in caplog.text


def test_two_levels_from_an_earlier_planner_name_the_same_peeled_tiles():
    def attention(x, y):
        return jax.nn.softmax(x @ y.T) @ y

    def inner(maximum, others):
        labels = (f"reduce_max#0{maximum}", f"reduce_sum#0{others}", f"dot_general#1{others}")
        ops = zip((f"reduce_max#0/{label}" for label in labels), ("ab", "ab", "a.b"))
        return Nest({"a": 32, "b": 64}, dict(ops), fuse_above="16KiB")

    roots = {"reduce_max#0": "a.", "reduce_sum#0": "a.", "div#0": "a."}
    steps = [Nest({"a": 200}, roots, "2KiB"), inner(".2", ""), inner(".5", ".1"), FoldAdds()]
    assert followed(attention, steps, memory=BUDGET) == steps


def test_an_earlier_planners_steps_are_followed_while_they_fit(caplog):
    steps = [Nest({"a": 7}, {"reduce_sum#0": "a."}, fuse_above="16KiB"), FoldAdds()]
    assert followed(totals, steps, memory=BUDGET) == followed(totals, steps) == steps
    assert "planned again" not in caplog.text


def test_a_gradients_stale_steps_are_chosen_again_for_its_own_memory():
    steps = [ForGrad(STALE["names no op"], STALE["names no op"], BUDGET, renormalizes=True)]
    tiled = jaxtile.tile(totals, schedule=steps)
    assert_tiled(with_gradient(tiled), with_gradient(totals), (X, Y), 2 * BUDGET)


@pytest.mark.parametrize(
    "steps",
    [
        Schedule(STALE["names no op"], VERSION),
        STALE["names no op"][:1],
        [Nest({"a": 8}, {"argmax#0": "a."}), FoldAdds()],
    ],
    ids=["of this version", "by hand", "for another function"],
)
def test_other_steps_that_do_not_apply_are_an_error(steps):
    with pytest.raises(jaxtile.ScheduleError, match="no op matches"):
        followed(totals, steps, memory=BUDGET)
