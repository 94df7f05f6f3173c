"""Steps that compare a rounded value with something selected from itself.

A tiled program may compute the two sides from different copies, which round differently.
"""

import jax

from tests.fuzz.programs import arithmetic, ends, scales
from tests.fuzz.programs.movement import along, resized


def _extreme(w, x, axis):
    axes = w.pick(axis, axis, axis, None, tuple(range(x.rank))[-2:])
    forms = ["{x}.max({0}, keepdims=True)", "{x}.min({0}, keepdims=True)"] * 2
    return w.pick(*forms, "-(-{x}).max({0}, keepdims=True)").format(axes, x=x)


def _by_custom_rule(w, x, axis):
    return f"{w.pick('trough', 'trough' if w.mode == 'jvp' else 'peak')}({x}, {axis})"


def _by_position(w, x, axis):
    best = f"{x}.{w.pick('argmax', 'argmin')}({axis}, keepdims=True)"
    return f"jnp.take_along_axis({x}, {best}, {axis})"


def _kth(w, x, axis):
    count = min(w.pick(1, 2, 5), x.shape[axis])
    if w.chance(0.5) and not w.large:
        return f"jnp.sort({x}, {axis}){along(axis, f'{count - 1}:{count}')}"
    return f"lax.top_k({x}, {count}, axis={axis})[0]{along(axis, '-1:')}"


def _of_segments(w, x, _):
    ids = w.argument(x.shape[:1], "int32", 0, 2)
    return f"jax.ops.segment_{w.pick('max', 'min')}({x}, {ids}, 3)[{ids}]"


def _median(w, x, axis):
    return f"jnp.median({x}, {axis}, keepdims=True)"


def _gathered(w, x, axis):
    labels = w.argument(resized(x.shape, axis, 1), "int32", 0, x.shape[axis] - 1)
    return f"jnp.take_along_axis({x}, {labels}, {axis})"


def _sliced(w, x, axis):
    if x.rank == 2 and x.shape[axis] >= x.shape[1 - axis] and w.chance(0.4):
        return f"jnp.expand_dims(jnp.diagonal({x}), {axis})"
    start = w.rng.randrange(x.shape[axis])
    return f"{x}{along(axis, f'{start}:{start + 1}')}"


def _of_windows(w, x, axis):
    window = w.pick(resized((1,) * x.rank, axis, 3), tuple(3 if n > 8 else 1 for n in x.shape))
    return f"lax.reduce_window({x}, -jnp.inf, lax.max, {window}, {(1,) * x.rank}, 'SAME')"


_NEAR_AN_END = *[_extreme] * 4, _by_custom_rule, _by_position, _kth, _kth, _of_segments
_ANYWHERE = _median, _gathered, _gathered, _sliced, _sliced, _of_windows


def _enclosed(w, expression):
    """Mostly the same. Otherwise it is computed in a call, a branch or a loop."""
    if w.chance(0.8):
        return expression
    if w.chance(0.3):
        test = f"{w.argument((), 'int32', 0, 9)} > 0"
        return f"lax.cond({test}, lambda: {expression}, lambda: jnp.ones_like({expression}))"
    forms = "jax.checkpoint(lambda: {})()", "lax.stop_gradient({})"
    return w.pick(*forms, "lax.scan(lambda *_: (None, {}), None, length=2)[1][1]").format(
        expression
    )


def selection(w, x):
    """Elements of `x`, in a shape that broadcasts against it."""
    select = w.pick(*_NEAR_AN_END, *_ANYWHERE * x.has_clear_order)
    expression = select(w, x, ends.long_axis(w, x))
    is_large = select in (_of_segments, _of_windows)
    w.selected[x] = w.moved(expression if is_large else _enclosed(w, expression), x)
    return w.selected[x]


def _test(w, x, chosen):
    forms = "{x} {op} {s}", "{s} {op} {x}", "{x} {op} {s}", "{x} - {s} {op} 0"
    # Before JAX 0.12, XLA may multiply by a reciprocal, so not even the original has x / x == 1.
    forms += ("{x} / {s} {op} 1" if jax.__version_info__ >= (0, 12) else forms[-1],)
    return w.pick(*forms).format(x=x, s=chosen, op=w.pick("==", "==", "!=", ">=", "<=", ">", "<"))


def compared(w, x):
    earlier = w.selected.get(x)
    chosen = earlier if earlier in w.in_scope and w.chance(0.8) else selection(w, x)
    if w.chance(0.15):
        return w.let(f"jnp.sign({x} - {chosen})", 1, 1)
    if w.differentiates and w.chance(0.35):  # only the derivatives of these compare
        forms = "jnp.maximum({0}, {1})", "jnp.minimum({0}, lax.stop_gradient({1}))"
        forms += "jax.nn.relu({0} - lax.stop_gradient({1}))", "jnp.abs({0} - {1})"
        return w.let(w.pick(*forms).format(x, chosen), 2 * x.bound)
    test = _test(w, x, chosen)
    if w.chance(0.2):  # as for mutual nearest neighbours
        test = f"({test}) {w.pick('&', '|')} ({_test(w, x, selection(w, x))})"
    if w.differentiates or w.chance(0.3):
        return w.moved(w.pick("jnp.where({}, {}, 0)", "({}) * {}").format(test, x), x)
    return w.let(test)


def counted(w, x):
    """A rank, or a count of ties."""
    return w.let(f"({_test(w, x, selection(w, x))}).sum({ends.long_axis(w, x)})")


def found(w, x):
    """Whether an element equals itself, which no near tie can change."""
    axis = ends.long_axis(w, x)
    return w.let(f"({x} == {w.pick(_gathered, _sliced)(w, x, axis)}).any({axis})")


def chosen(w, x):
    """The selection alone, whose derivative may compare."""
    return selection(w, x)


def both_ways(w, x):
    """Extremes along two axes, as in a Chamfer distance."""
    kind = w.pick("min", "min", "max")
    return w.let(f"{x}.{kind}(-1).mean() + {x}.{kind}(-2).mean()", 2 * x.bound)


STEPS = (*[compared] * 8, arithmetic.pool, arithmetic.sort)
SINKS = (
    *[ends.extreme, ends.segments] * 3,
    *[both_ways, chosen, scales.cold] * 2,
    *[counted, found, ends.position, ends.top_k],
)
