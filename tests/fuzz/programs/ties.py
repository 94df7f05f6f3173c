"""Whether near ties in the original account for a result that differs from its own."""

import jax
import numpy as np

TRIALS = 60
LAST_BITS = (1, 2, 4)  # how far the inputs move


def explain(case, inputs, original, actual, allowances):
    """Each element must lie among those that `original` gives when its inputs barely move.

    Elements that no near tie reaches stay where they are, so they keep their usual allowance.
    """
    (args, directions), rng = inputs, np.random.default_rng(case.seed)
    lows = highs = _parts(original(*inputs))
    actual = _parts(actual)
    matched = [np.zeros(x.shape, bool) for x in actual]
    for trial in range(TRIALS):
        moved = [
            _moved(x, rng, LAST_BITS[trial % len(LAST_BITS)]) if a.special == "rough" else x
            for a, x in zip(case.arguments, args)
        ]
        results = _parts(original(moved, directions))
        lows, highs = list(map(np.fmin, lows, results)), list(map(np.fmax, highs, results))
        matched = [m | (np.isnan(x) & np.isnan(r)) for m, x, r in zip(matched, actual, results)]
    return all(
        (both_nan | ((low - allowed <= x) & (x <= high + allowed))).all()
        for x, low, high, allowed, both_nan in zip(actual, lows, highs, allowances, matched)
    )


def _moved(x, rng, most):
    return (x + rng.integers(-most, most + 1, x.shape) * np.spacing(x)).astype(x.dtype)


def _parts(results):
    arrays = (np.asarray(x, "complex128") for x in jax.tree.leaves(results))
    return [np.stack([x.real, x.imag]) for x in arrays]
