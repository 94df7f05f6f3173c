"""How a large value begins, from small ones, and how it ends in a small one."""

from tests.fuzz.programs import arithmetic
from tests.fuzz.programs.movement import along, resized, take_options
from tests.fuzz.programs.writer import product_grain


def product(w, shape):
    *batch, rows, columns = shape
    depth = w.pick(1, 2, 3, 5, 5, 0 if w.chance(0.1) else 4)
    x = w.argument((*batch, rows, depth))
    y = x if rows == columns and w.chance(0.5) else w.argument((*batch, columns, depth))
    return w.let(f"{x} @ {y}.mT", depth * x.bound * y.bound, product_grain(x, y))


def distances(w, shape):
    *batch, rows, columns = shape
    depth = w.pick(1, 2, 3, 6)
    x = w.argument((*batch, rows, depth))
    y = x if rows == columns and w.chance(0.5) else w.argument((columns, depth))
    gaps = f"{x}[..., None, :] - {y}[..., None, :, :]"
    return w.let(f"jnp.{w.pick('abs', 'square')}({gaps}).sum(-1)", 4 * depth, product_grain(x, y))


def outer(w, shape):
    *batch, rows, columns = shape
    dtype = w.pick(*[w.dtype] * 12, *arithmetic.INTEGERS, "bool", "complex64")
    dtype = w.pick(dtype, "int64") if w.dtype == "float64" and "int" in dtype else dtype
    high = 9 if "int" in dtype else 1
    x, y = w.argument((*batch, rows, 1), dtype, high=high), w.argument((columns,), dtype, high=high)
    return w.let(f"{x} {w.pick('+', '*')} {y}", 4, product_grain(x, y))


def lookup(w, shape):
    *batch, rows, columns = shape
    table = w.argument((w.pick(1, 3, 5), columns))
    indices = w.indices((*batch, rows), table.shape[0])
    return w.moved(f"jnp.take({table}, {indices}, 0, {take_options(w, table)})", table)


def one_hot(w, shape):
    labels = w.indices(shape[:-1], max(shape[-1], 1))
    hot = w.let(f"jax.nn.one_hot({labels}, {shape[-1]}, dtype='{w.dtype}')", 1, 1)
    return arithmetic.binary(w, hot)


SOURCES = (*[product] * 4, *[distances, outer] * 2, lookup, one_hot)


def long_axis(w, x):
    """Mostly a long one, so that the result is small."""
    return w.pick(*[n for n in range(x.rank) if 8 * x.shape[n] >= max(x.shape)] or [w.axis(x)])


def _axes(w, x):
    axes = tuple(sorted({long_axis(w, x), *(n for n in range(x.rank) if w.chance(0.2))}))
    count = 1
    for axis in axes:
        count *= x.shape[axis]
    return f"{axes}, keepdims={w.chance(0.3)}", count


def total(w, x):
    x = w.within(x, 1) if x.dtype == "float16" else x
    axes, count = _axes(w, x)
    if x.is_float and w.chance(0.2):
        return w.let(f"{x}.{w.pick('mean', 'var')}({axes})", x.bound**2 + 1)
    return w.let(f"{x}.sum({axes})", x.bound * count, x.grain)


def extreme(w, x):
    if "complex" in x.dtype or not x.size or (w.differentiates and not x.has_clear_extremes):
        return None
    kinds = ("any", "all") if x.dtype == "bool" else ("max", "min")
    return w.moved(f"{x}.{w.pick(*kinds)}({_axes(w, x)[0]})", x)


def other_reduction(w, x):
    axis = long_axis(w, x)
    if x.is_integer:
        kind = w.pick("prod", "bitwise_xor.reduce", "bitwise_or.reduce", "bitwise_and.reduce")
        return w.let(f"jnp.{kind}({x} | 1, {axis})")
    if x.dtype not in ("float32", "float64") or w.differentiates or x.shape[axis] > 300:
        return None
    return w.let(f"(1 + {w.within(x, 1)} / 256).prod({axis})", 4)


def position(w, x):
    if not x.has_clear_extremes or "complex" in x.dtype or not x.size:
        return None
    return w.let(f"{x}.{w.pick('argmax', 'argmin')}({w.pick(None, *[long_axis(w, x)] * 4)})")


def top_k(w, x):
    axis = long_axis(w, x)
    if not x.has_clear_extremes or not (x.is_float or x.is_integer) or x.shape[axis] < 5:
        return None
    # The sign of a zero or a NaN counts in top_k's order, and depends on the order of a sum.
    if x.is_float:
        x = w.moved(f"jnp.where(({x} == 0) | jnp.isnan({x}), 0, {x})", x)
    return w.moved(f"lax.top_k({x}, {w.pick(1, 2, 5)}, axis={axis})[{w.pick(0, 1, 1)}]", x)


def contract(w, x, axis=None):
    x, axis = w.within(w.as_number(x), 4), long_axis(w, x) if axis is None else axis
    length = x.shape[axis]
    if length > w.small:
        return None
    batch = [n for n in range(x.rank) if n != axis and x.shape[n] < 5 and w.chance(0.5)]
    y = w.argument((*(x.shape[n] for n in batch), length, *w.pick((), (1,), (2,), (3,))), x.dtype)
    sides = [(x, [axis], batch), (y, [len(batch)], list(range(len(batch))))]
    (a, b), summed, batches = zip(*w.rng.sample(sides, 2))
    expression = f"lax.dot_general({a}, {b}, {(summed, batches)})"
    return w.let(expression, length * x.bound * y.bound, product_grain(x, y))


def attend(w, x):
    axis = long_axis(w, x)
    weights = arithmetic.softmax(w, x, axis)
    return weights and contract(w, weights, axis)


def logsumexp(w, x):
    if not x.size:
        return None
    x = w.within(w.as_float(x), 8)
    mask = f", where={arithmetic.positional_mask(w, x)}" if w.chance(0.3) else ""
    return w.let(f"jax.nn.logsumexp({x}, {_axes(w, x)[0]}{mask})", 20)


def picked(w, x):
    axis = long_axis(w, x)
    if not x.size or x.size // x.shape[axis] > w.small:
        return None
    if x.rank == 2 and w.chance(0.3):
        return w.moved(w.pick(f"jnp.diagonal({x}, 1)", f"{x}{along(axis, -1)}"), x)
    labels = w.indices(resized(x.shape, axis, w.pick(1, 1, 2)), x.shape[axis])
    return w.moved(f"jnp.take_along_axis({x}, {labels}, {axis}, {take_options(w, x)})", x)


def segments(w, x):
    x = w.within(w.as_number(x), 4)
    if not 8 < x.shape[0] < w.small:
        return None
    kinds = ["sum"] + ["max", "min"] * (x.has_clear_extremes and "complex" not in x.dtype)
    count = w.pick(3, 3, 10) if w.large else 3
    ids, mode = w.indices(x.shape[:1], count), w.pick("drop", "clip")
    expression = f"jax.ops.segment_{w.pick(*kinds)}({x}, {ids}, {count}, mode='{mode}')"
    return w.let(expression, x.bound * x.shape[0], x.grain)


def histogram(w, x):
    if not x.is_exact or not x.is_float:
        return None
    bins = f"jnp.clip({x} * 4, -9, 9).astype('int32')"
    return w.let(f"jnp.zeros(7, 'int32').at[{bins}].add(1, mode='{w.pick('drop', 'clip')}')")


SINKS = (
    *[total, contract] * 4,
    *[extreme, position, attend] * 3,
    *[logsumexp, picked, top_k] * 2,
    *[other_reduction, segments, histogram],
)
