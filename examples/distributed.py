"""A clustering loss and its gradient, sharded over processes and tiled on each device.

Start one copy on each host, or with no arguments for a single process:

    python examples/distributed.py --coordinator HOST0:29500 --processes 2 --rank 0
    python examples/distributed.py --coordinator HOST0:29500 --processes 2 --rank 1
"""

import argparse

import jax
import jax.numpy as jnp
import numpy as np
import timed
from jax.sharding import AxisType, NamedSharding, PartitionSpec

import jaxtile


def clustering_loss(points: jax.Array, centres: jax.Array) -> jax.Array:
    """A soft maximum of each point's similarity to the centres, to be made large."""
    return -jax.nn.logsumexp(points @ centres.T, axis=1).mean()


def sharded_data(count: int) -> tuple[jax.Array, jax.Array]:
    """Points split among all devices, and a copy of the centres on each."""
    mesh = jax.make_mesh((jax.device_count(),), ("points",), (AxisType.Auto,))
    rng = np.random.default_rng(0)  # the same data in every process
    points, centres = 0.3 * rng.standard_normal((2, count, 32), np.float32)
    split, copied = (NamedSharding(mesh, PartitionSpec(axis)) for axis in ("points", None))
    return jax.device_put(points, split), jax.device_put(centres, copied)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--coordinator", metavar="HOST:PORT", help="where process 0 listens")
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--rank", type=int, default=0)
    parser.add_argument("--points", type=int, default=16384, help="a multiple of the device count")
    parser.add_argument("--memory", default="64MiB", help="the budget of each device")
    options = parser.parse_args()

    if options.processes > 1:
        jax.distributed.initialize(
            options.coordinator,
            options.processes,
            options.rank,
            coordinator_bind_address=options.coordinator,  # the default is every interface
            cluster_detection_method="deactivate",
        )
    loss = jaxtile.tile(clustering_loss, memory=options.memory)
    run = timed.Timed(jax.value_and_grad(loss, argnums=(0, 1)))
    value, gradients = run(*sharded_data(options.points))
    points, centres = (float(jnp.linalg.norm(gradient)) for gradient in gradients)
    print(f"process {jax.process_index()} of {jax.process_count()}, {jax.device_count()} devices")
    print(f"tiled: loss {float(value):.6f}, gradient norms {points:.6e} {centres:.6e}; {run}")


if __name__ == "__main__":
    main()
