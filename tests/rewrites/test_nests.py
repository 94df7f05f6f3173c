"""A nest is one op with one body, until it is opened."""

import re

import jax
import jax.numpy as jnp
import numpy as np

import jaxtile
from jaxtile import ir, schedule
from jaxtile.ir.grid import GridLoop
from jaxtile.ir.nest import Nest
from jaxtile.ir.types import is_static
from jaxtile.rewrites.canonical.opening import open_nests
from jaxtile.schedule import Tile, TileReduction, apply
from tests.support import normal


def ragged():
    (x,) = normal((5, 3))
    return apply([Tile("exp#0", [2, 2])], jaxtile.make_ir(jnp.exp)(x)), x


def test_a_nest_keeps_its_grid():
    function, _ = ragged()
    (nest,) = (op for op in function.body.ops if isinstance(op, Nest))
    assert nest.grid.loops == (GridLoop(5, 2), GridLoop(3, 2))
    assert [root.origin.label for root in nest.grid.history.roots] == ["exp#0"]
    assert nest.grid.history.step == Tile("exp#0", [2, 2])


def test_ragged_ends_print_as_one_body():
    function, x = ragged()
    text = str(function)
    assert (text.count("math.exp") + text.count("linalg.exp"), text.count("affine.min")) == (1, 2)
    np.testing.assert_allclose(jaxtile.lower(ir.parse(text)["exp"])(x), jnp.exp(x), rtol=1e-6)


def test_peeling_makes_every_tile_static():
    function, x = ragged()
    opened = open_nests(function, notes=(notes := []))
    ir.verify(opened)
    assert all(is_static(result.type) for op in opened.walk() for result in op.results)
    fired = {note.pattern for note in notes if note.declined is None}
    assert fired >= {"peel_ragged_end", "make_slice_static", "make_insert_static", "absorb_casts"}
    np.testing.assert_allclose(jaxtile.lower(opened)(x), jnp.exp(x), rtol=1e-6)


def test_a_label_names_the_same_tile_before_and_after_its_nest_is_opened():
    def attention(q, k):
        return jax.nn.softmax(q @ k.T) @ k

    roots = {"reduce_max#0": "ab", "reduce_sum#0": "ab", "dot_general#1": "a.b"}
    nest = schedule.Nest({"a": 16, "b": 16}, roots, 2048)
    closed = nest.apply(jaxtile.make_ir(attention)(*normal((64, 4), (70, 4))))
    step = Tile("reduce_max#0/dot_general#1.11", [2])
    texts = (str(open_nests(step.apply(f))) for f in (closed, open_nests(closed)))
    directly, opened = (re.sub(r" loc\(.*", "", text) for text in texts)
    assert directly == opened


def test_peeling_a_nest_moves_none_of_its_labels():
    args = normal((10, 10), (10, 10))
    steps = [
        TileReduction("dot_general#0", [0, 0, 4]),
        Tile("dot_general#0/dot_general#0.1", [5]),
        TileReduction("dot_general#0/dot_general#0.2", [0, 0, 2]),
    ]
    function = apply(steps, jaxtile.make_ir(jnp.dot)(*args))
    assert str(function).count("scf.for") == 4
    assert 'loc("dot_general#0/dot_general#0.2/for")' in str(function)
    np.testing.assert_allclose(jaxtile.lower(function)(*args), jnp.dot(*args), atol=1e-5)


def test_a_rewrite_on_the_decorators_path_says_why_it_declined():
    def outcomes(use):
        def loss(q, k, labels):
            scores = q @ k.T + k[:, 0]
            return use(scores, jnp.take_along_axis(scores, labels, 1)).sum(1)

        shapes = [jax.ShapeDtypeStruct((512, 8), jnp.float32)] * 2
        labels = jax.ShapeDtypeStruct((512, 1), jnp.int32)
        notes = jaxtile.explain(jaxtile.tile(loss, memory="256KiB"), *shapes, labels).notes
        return [note.declined for note in notes if note.pattern == "gather_early"]

    assert outcomes(jnp.multiply) == [None]
    (reason,) = outcomes(jnp.greater)
    assert "compared" in reason
