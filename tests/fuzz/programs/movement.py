"""Steps that move a large value's elements. One that does not apply returns None."""

from tests.fuzz.programs.arithmetic import partner
from tests.fuzz.programs.writer import finest


def along(axis, index):
    return "[" + ":, " * axis + f"{index}]"


def resized(shape, axis, *lengths):
    return (*shape[:axis], *lengths, *shape[axis + 1 :])


def transpose(w, x):
    return w.moved(f"{x}.transpose({w.rng.sample(range(x.rank), x.rank)})", x)


def split_axis(w, x):
    axis = w.axis(x)
    length = x.shape[axis]
    factor = w.pick(1, *(n for n in range(2, length) if length % n == 0))
    shape = resized(x.shape, axis, factor, length // factor)
    return w.moved(f"{x}.reshape{shape}", x) if x.rank < 4 else None


def merge_axes(w, x):
    if x.rank < 2:
        return None
    axis = w.rng.randrange(x.rank - 1)
    first, second = x.shape[axis : axis + 2]
    merged = (second, first) if x.rank == 2 and w.chance(0.6) else (first * second,)
    return w.moved(f"{x}.reshape({(*x.shape[:axis], *merged, *x.shape[axis + 2 :])})", x)


def repeat(w, x):
    axis = w.axis(x)
    forms = (
        f"jnp.repeat({x}, 2, {axis})",
        f"jnp.tile({x}, {resized((1,) * x.rank, axis, 2)})",
        f"jnp.broadcast_to({x}, {(2, *x.shape)})",
    )
    return w.moved(w.pick(*forms), x)


def cut(w, x):
    start, stop = w.pick("", 1, 3, 17), w.pick("", -1, -5)
    axis = w.axis(x)
    index = f"{start}:{stop}:{w.pick(1, 1, 2, 3)}"
    return w.moved(f"{x}{along(axis, index)}", x) if x.shape[axis] > 24 else None


def difference(w, x):
    """Two overlapping slices of one value."""
    x, axis, gap = w.as_number(x), w.axis(x), w.pick(1, 2, 9)
    first, second = along(axis, f"{gap}:"), along(axis, f":-{gap}")
    return w.let(f"{x}{first} - {x}{second}", 2 * x.bound, x.grain) if x.shape[axis] > 9 else None


def mirror(w, x):
    axis = w.axis(x)
    forms = f"jnp.flip({x}, {axis})", f"jnp.roll({x}, {w.pick(1, -3, 20)}, {axis})"
    return w.moved(w.pick(*forms), x)


def symmetrize(w, x):
    if x.rank < 2 or x.shape[-1] != x.shape[-2]:
        return None
    x = w.as_number(x)
    return w.let(f"{x} + {x}.mT", 2 * x.bound, x.grain)


def pad(w, x):
    config = [
        (w.pick(0, 1, 5, -2), w.pick(0, 2, 19, -1), w.pick(0, 0, 0, 1, 2))
        if n > 8 and w.chance(0.6)
        else (0, 0, 0)
        for n in x.shape
    ]
    return w.moved(f"lax.pad({x}, jnp.{w.pick('zeros', 'ones')}((), {x}.dtype), {config})", x)


def join(w, x):
    y, axis = partner(w, x), w.axis(x)
    parts = ", ".join(map(str, w.rng.sample([x, y], 2)))
    if y.shape == x.shape:
        return w.moved(f"jnp.{w.pick('concatenate', 'stack')}([{parts}], {axis})", x, y)
    strip = w.argument(resized(x.shape, axis, w.pick(0, 1, 2)), x.dtype)
    if strip.size > w.small:
        return None
    return w.moved(f"jnp.concatenate([{w.pick(strip, x)}, {x}, {strip}], {axis})", x, strip)


def halves(w, x):
    x, axis = w.within(w.as_number(x), 8), w.axis(x)
    if x.shape[axis] % 2:
        return w.moved(f"jnp.split({x}, [{x.shape[axis] // 3}], {axis})[1]", x)
    return w.let(f"jnp.subtract(*jnp.split({x}, 2, {axis}))", 2 * x.bound, x.grain)


def dynamic_slice(w, x):
    axis = w.axis(x)
    start, length = w.indices((), 12), max(x.shape[axis] - w.pick(0, 1, 8), min(x.shape[axis], 1))
    return w.moved(f"lax.dynamic_slice_in_dim({x}, {start}, {length}, {axis})", x)


def dynamic_update(w, x):
    patch = w.argument([min(n, w.pick(1, 3, 20)) for n in x.shape], x.dtype)
    starts = ", ".join(str(w.argument((), "int32", -2, n + 2)) for n in x.shape)
    return w.moved(f"lax.dynamic_update_slice({x}, {patch}, [{starts}])", x, patch)


def take_options(w, x):
    fills = "mode='fill', fill_value=True" if x.dtype == "bool" else "mode='fill', fill_value=1"
    return w.pick("mode='clip'", "mode='fill'", fills)


def gather(w, x):
    axis = w.axis(x)
    if not 0 < x.shape[axis] < w.small:
        return None
    indices = w.indices((x.shape[axis] + w.pick(0, 0, 3),), x.shape[axis])
    options = w.pick(take_options(w, x), "mode='wrap'")
    return w.moved(f"jnp.take({x}, {indices}, {axis}, {options})", x)


def scatter(w, x):
    """A few rows or elements of `x` are updated."""
    x, axis = w.as_number(x), w.axis(x)
    if not x.size or x.size // x.shape[axis] > w.small // 2:
        return None
    count, mode = w.pick(1, 3, 7), w.pick("drop", "clip")
    if w.chance(0.5):
        place = along(axis, w.indices((count,), x.shape[axis]))
        update = w.argument(resized((1,) * x.rank, axis, count), x.dtype)
    else:
        place = f"[{', '.join(str(w.indices((count,), n)) for n in x.shape)}]"
        update = w.argument((count,), x.dtype)
    kinds = ["add", "subtract", "set"]
    kinds += ["max", "min"] * (x.is_exact and "complex" not in x.dtype)
    kind = w.pick(*kinds)
    value = w.pick(1, update, update) if kind == "set" else update
    expression = f"{x}.at{place}.{kind}({value}, mode='{mode}')"
    return w.let(expression, x.bound + count * update.bound, finest(x, update))


def overwrite(w, x):
    """Part of `x` is replaced by another part, through a scatter with unique indices."""
    axis, step = w.axis(x), w.pick(1, 2, 3)
    target, source = along(axis, f"1::{step}"), along(axis, f":-1:{step}")
    return w.moved(f"{x}.at{target}.set({x}{source})", x) if 8 < x.shape[axis] < w.small else None


STEPS = (
    *[transpose, split_axis, merge_axes, cut, mirror, pad, join, symmetrize] * 2,
    *[repeat, difference, halves, dynamic_slice, dynamic_update, gather, scatter, overwrite],
)
