"""A case's inputs, and its function under its mode, with and without the decorator."""

import jax
import jax.numpy as jnp
import numpy as np

import jaxtile

BATCH = 2
ONE_THREAD = {"xla_cpu_parallel_codegen_split_count": 1}  # the default's code, for less work
# These programs take longer to compile than to run.
QUICK_COMPILE = ONE_THREAD | {
    "xla_backend_optimization_level": 0,
    "xla_llvm_disable_expensive_passes": True,
}
# Three times quicker again, but XLA then fuses a little differently.
_OLDER_EMITTERS = {"xla_cpu_use_fusion_emitters": False} if jax.__version_info__ < (0, 11) else {}
HURRIED_COMPILE = QUICK_COMPILE | _OLDER_EMITTERS


def is_inexact(x):
    return jnp.issubdtype(x.dtype, jnp.inexact)


def _batch_axes(case):
    return [0 if n == 0 or (case.seed >> n) % 2 else None for n in range(len(case.arguments))]


def inputs_of(case, function):
    """The arguments, and tangents for them or cotangents for the results."""
    rng = np.random.default_rng(case.seed)
    axes = _batch_axes(case) if case.mode == "vmap" else [None] * len(case.arguments)
    args = [
        a.sample(rng, () if axis is None else (BATCH,)) for a, axis in zip(case.arguments, axes)
    ]
    if case.mode in ("call", "vmap"):
        return args, []
    like = args if case.mode == "jvp" else jax.tree.leaves(jax.eval_shape(function, *args))
    # A loss's cotangent is never 0, which would hide its whole gradient.
    low = 1 if case.mode == "loss" else -4
    return args, [
        (rng.integers(low, 5, x.shape) / 4 * case.scale).astype(x.dtype)
        for x in filter(is_inexact, like)
    ]


def decorated(case, function):
    if case.mode == "around":
        return jaxtile.tile(transformed(case, function), memory=case.memory)
    return transformed(case, jaxtile.tile(function, memory=case.memory))


def transformed(case, function):
    def run(args, directions):
        if case.mode == "call":
            return function(*args)
        if case.mode == "vmap":
            return jax.vmap(function, _batch_axes(case))(*args)

        def of_floats(*floats):
            rest = iter(floats)
            results = jax.tree.leaves(function(*(next(rest) if is_inexact(x) else x for x in args)))
            return list(filter(is_inexact, results)), results

        floats = list(filter(is_inexact, args))
        if case.mode == "jvp":
            _, tangents, results = jax.jvp(of_floats, floats, directions, has_aux=True)
            return results, tangents
        _, pull_back, results = jax.vjp(of_floats, *floats, has_aux=True)
        return results, pull_back(directions)

    return run
