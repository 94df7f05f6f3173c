"""Gaussian-process regression by conjugate gradients, with a tinygp kernel and no kernel matrix.

The code builds the matrix once, outside the solver. jaxtile rebuilds its tiles in each iteration.

    pip install ".[libraries]"
    python examples/gaussian_process.py --points 20000
"""

import argparse
from collections.abc import Callable

import jax
import jax.numpy as jnp
import timed
from jax.scipy.sparse.linalg import cg
from tinygp import kernels

import jaxtile

NOISE = 0.5  # the standard deviation of an observation


def posterior_mean(x: jax.Array, y: jax.Array, queries: jax.Array) -> jax.Array:
    kernel = 0.25 * kernels.Matern32(1.5, distance=kernels.L2Distance())
    covariance = kernel(x, x) + NOISE**2 * jnp.eye(len(x))
    weights, _ = cg(covariance, y, maxiter=500)
    return kernel(queries, x) @ weights


def truth(x: jax.Array) -> jax.Array:
    return jnp.sin(x[:, 0]) * jnp.cos(x[:, 1])


def report(label: str, predict: Callable, x: jax.Array, y: jax.Array, queries: jax.Array) -> None:
    run = timed.Timed(predict)
    error = jnp.sqrt(jnp.square(run(x, y, queries) - truth(queries)).mean())
    print(f"{label}: root-mean-square error {error:.5f} on {len(queries)} new points; {run}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--points", type=int, default=8000)
    timed.add_arguments(parser, memory="32MiB")
    options = parser.parse_args()

    x_key, noise_key, query_key = jax.random.split(jax.random.key(0), 3)
    x = jax.random.uniform(x_key, (options.points, 2), minval=-4, maxval=4)
    y = truth(x) + NOISE * jax.random.normal(noise_key, (options.points,))
    queries = jax.random.uniform(query_key, (500, 2), minval=-4, maxval=4)
    report("tiled", jaxtile.tile(posterior_mean, memory=options.memory), x, y, queries)
    if options.compare:
        report("original", posterior_mean, x, y, queries)


if __name__ == "__main__":
    main()
