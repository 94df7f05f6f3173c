"""Large values that were rounded, and whose elements lie apart.

Nothing here saturates or is symmetric, since that would bring elements within rounding.
"""

from tests.fuzz.programs import movement


def _points(w, shape, depth):
    *batch, rows, columns = shape
    return (w.argument(s, special="rough") for s in [(*batch, rows, depth), (columns, depth)])


def product(w, shape):
    depth = w.pick(3, 8, 24, 24) if w.large else w.pick(2, 3, 5, 8)
    x, y = _points(w, shape, depth)
    return w.let(f"{x} @ {y}.T", depth)


def distances(w, shape):
    depth = w.pick(2, 3, 3, 3, 3, 5)
    x, y = _points(w, shape, depth)
    gaps = f"({x}[..., None, :] - {y})"
    forms = "({0} ** 2).sum(-1)", "({0} * {0}).sum(-1)", "jnp.square({0}).sum(-1)"
    forms += "jnp.linalg.norm({0}, axis=-1)", "jnp.abs({0}).sum(-1)"
    return w.let(w.pick(*forms).format(gaps), 4 * depth)


def outer(w, shape):
    """A product and a sum, which XLA may or may not contract into one rounding."""
    x, y = _points(w, shape, 1)
    return w.let(f"{x} * {y}.T + {w.argument(shape[-1:], special='rough')}", 2)


def stretched(w, x):
    axis = w.axis(x)
    shape = movement.resized((1,) * x.rank, axis, x.shape[axis])
    forms = "{x} * 0.3 + {b}", "{x} + {b}", "{x} * (1.5 + {b})", "{x} / (2 + {b})", "{b} - {x} / 3"
    if w.chance(0.3):
        x = w.within(x, 4)
        forms = "jnp.exp({x} + {b}) / 32", "jnp.sinh({x} + {b}) / 16"
    expression = w.pick(*forms).format(x=x, b=w.argument(shape, x.dtype, special="rough"))
    return w.spread(w.let(expression, 3 * x.bound + 4))


def rearranged(w, x):
    moves = movement.transpose, movement.cut, movement.mirror, movement.split_axis
    y = w.pick(*moves)(w, x)
    return w.spread(y) if y else x


def value(w, shape):
    x = w.spread(w.pick(product, product, distances, distances, outer)(w, shape))
    for _ in range(w.pick(0, 0, 0, 1, 1, 2)):
        x = w.pick(stretched, stretched, rearranged)(w, x)
    return x
