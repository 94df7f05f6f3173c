"""Optimal transport between two point clouds with ott, and its gradient, with no cost matrix.

pip install ".[libraries]"
python examples/ott_sinkhorn.py --points 20000
"""

import argparse
from collections.abc import Callable

import jax
import jax.numpy as jnp
import timed
from ott.geometry import pointcloud
from ott.solvers import linear

import jaxtile


def transport_cost(x: jax.Array, y: jax.Array) -> jax.Array:
    return linear.solve(pointcloud.PointCloud(x, y, epsilon=0.5)).reg_ot_cost


def report(label: str, cost: Callable, x: jax.Array, y: jax.Array) -> None:
    run = timed.Timed(jax.value_and_grad(cost))
    value, gradient = run(x, y)
    # Each point has mass 1/n, and a squared distance's gradient is twice the displacement.
    distance = jnp.linalg.norm(gradient * len(x) / 2, axis=1).mean()
    print(f"{label}: cost {value:.5f}, points move by {distance:.5f} on average; {run}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--points", type=int, default=8000)
    timed.add_arguments(parser, memory="32MiB")
    options = parser.parse_args()

    x, y = jax.random.normal(jax.random.key(0), (2, options.points, 3))
    y = 2 * y / jnp.linalg.norm(y, axis=1, keepdims=True) + 1  # from a blob to a sphere beside it
    report("tiled", jaxtile.tile(transport_cost, memory=options.memory), x, y)
    if options.compare:
        report("original", transport_cost, x, y)


if __name__ == "__main__":
    main()
