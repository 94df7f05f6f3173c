"""Ends whose values pass near the limits of their type. One that does not apply returns None.

The original stays in range, so a rewrite that moves a factor across a sum must too.
"""

from tests.fuzz.programs import arithmetic, ends
from tests.fuzz.programs.movement import resized

COTANGENTS = (2.0**120, 2.0**120, 2.0**40, 2.0**-90)
COLD = (30.0, 1e6, 1e9, 1e9)  # factors of a softmax's scores


def cold(w, x):
    """A softmax that is close to a choice of the maximum."""
    if not x.size or not x.apart:
        return None
    axis = ends.long_axis(w, x)
    factor, w.is_sensitive = w.pick(*COLD), True
    if w.chance(0.25):
        return w.let(f"jax.nn.logsumexp({x} * {factor}, {axis}) / {factor}", x.bound + 1)
    # The scores' derivative multiplies a cotangent's last bit by the factor, so no nudge is small.
    scores = f"lax.stop_gradient({x})" if w.nudged and w.differentiates and factor > 100 else x
    return ends.contract(w, w.let(f"jax.nn.softmax({scores} * {factor}, {axis})"), axis)


def rescaled(w, x):
    """A sum of tiny or huge terms, brought back to an ordinary size."""
    x = w.within(w.as_float(x), 4)
    if x.dtype == "float16" or not x.size:
        return None
    axis, factor = ends.long_axis(w, x), w.factor(2.0 ** w.pick(90, -90), x.dtype)
    terms = f"({x} * {factor})"
    if w.chance(0.5):
        terms = f"({arithmetic.softmax(w, x, axis)} * {terms})"
    kind = w.pick("sum", "mean")
    return w.let(f"{terms}.{kind}({axis}) / {factor}", x.bound * x.shape[axis])


def near_the_top(w, x):
    """An average that fits its type, of terms whose plain sum does not."""
    if not x.size or w.differentiates:  # the derivative would pass through the smallest numbers
        return None
    x, axis = w.within(w.as_float(x), 1), ends.long_axis(w, x)
    if x.dtype == "float32" and w.chance(0.5):
        x = w.let(f"{x}.astype('float16')")
    top = {"float16": 14, "float64": 1020}.get(x.dtype, 124)
    factor = w.factor(2.0**top, x.dtype)
    values = w.argument(resized((1,) * x.rank, axis, x.shape[axis]), x.dtype, 0, 1)
    weights = arithmetic.softmax(w, x, axis)
    forms = "({0} * ({1} * {2})).sum({3})", "({0} * {1} * {2}).sum({3})"
    forms += ("jnp.tensordot({0}, {1}.ravel() * {2}, ({3}, 0))",)
    return w.let(f"{w.pick(*forms).format(weights, values, factor, axis)} / {factor}")


SINKS = (cold, rescaled, near_the_top)
