"""Small programs, each with a step that makes one kind of nest."""

import jax
import jax.numpy as jnp

import jaxtile
from jaxtile import schedule
from jaxtile.ir.nest import Nest
from tests.support import normal

SOFTMAX = {"reduce_max#0": "ab", "reduce_sum#0": "ab", "dot_general#1": "a.b"}


def attention(q, k):
    return jax.nn.softmax(q @ k.T) @ k


def causal(q, k):
    return jax.nn.softmax(jnp.where(jnp.tri(len(q), dtype=bool), q @ k.T, -jnp.inf)) @ k


def sums(x):
    return jnp.exp(x).sum(0), jnp.exp(x).sum(1)


def differences(x):
    padded = jnp.pad(x, 1)
    return padded[2:] - padded[:-2]


def nest_step(roots, sizes=(16, 16), **options):
    return schedule.Nest(dict(zip("ab", sizes)), roots, 1024, **options)


NESTS = {
    "ragged": (attention, [(64, 4), (70, 4)], nest_step(SOFTMAX)),
    "batches": (attention, [(4, 2), (140, 2)], nest_step(SOFTMAX, (2, 2))),
    "skipping": (causal, [(64, 4)] * 2, nest_step(SOFTMAX, skip=True)),
    "listed": (causal, [(256, 4)] * 2, nest_step(SOFTMAX, (64, 64), skip="static")),
    "two sums": (sums, [(40, 48)], nest_step({"reduce_sum#0": "ab", "reduce_sum#1": "ab"})),
    "halo": (differences, [(1000,)], nest_step({"sub#0": "a"}, (128,))),
    "lanes": (jnp.sum, [(30,)], schedule.TileReduction("reduce_sum#0", [8])),
}


def tiled(fun, shapes, step):
    args = normal(*shapes)
    function = step.apply(jaxtile.make_ir(fun)(*args))
    (nest,) = (op for op in function.body.walk() if isinstance(op, Nest))
    return function, nest, args
