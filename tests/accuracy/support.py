"""Inputs that span a type's range, and consumers that magnify what a rewrite got wrong."""

import jax
import jax.numpy as jnp
import numpy as np

import jaxtile
from jaxtile.schedule import apply
from tests.accuracy.judge import assert_accurate, in_float64


def spanning(*shape, dtype="float32", axis=0, share=0.8, seed=0):
    """Returns positive numbers whose scale along `axis` spans `share` of the type's range."""
    rng = np.random.default_rng([seed, *shape])
    exponents = rng.permutation(np.linspace(-1, 1, shape[axis])) * share * -jnp.finfo(dtype).minexp
    scales = np.expand_dims(2**exponents, [n for n in range(len(shape)) if n != axis])
    return jnp.asarray(rng.uniform(0.5, 1, shape) * scales, dtype)


def moderate(*shape, dtype="float32", seed=1):
    return spanning(*shape, dtype=dtype, share=0.01, seed=seed)


def consumed(fun):
    """Returns `fun`, followed by a logarithm, a reciprocal, a narrowing cast and a mask.

    The logarithm makes a small row's error count as much as a large row's.
    """

    def run(*args):
        def uses(x):
            return x, jnp.log(x), 1 / x, x.astype("float16"), jnp.where(x > 1, x, 0)

        return jax.tree.map(uses, fun(*args))

    return run


def assert_rewritten_accurately(fun, args, shows, schedule):
    """Asserts that `schedule` leaves the text `shows` in the IR, and loses no accuracy."""
    fun = consumed(fun)
    assert shows in str(apply(schedule, jaxtile.make_ir(fun)(*args)))
    tiled = jax.jit(jaxtile.tile(fun, schedule=schedule))
    assert_accurate(tiled(*args), jax.jit(fun)(*args), in_float64(fun, *args))
