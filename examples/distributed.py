"""A contrastive loss and its gradient, sharded over processes and tiled on each device.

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


def contrastive_loss(images: jax.Array, texts: jax.Array) -> jax.Array:
    return (jax.nn.logsumexp(images @ texts.T, axis=1) - (images * texts).sum(1)).mean()


def sharded_embeddings(pairs: int) -> tuple[jax.Array, jax.Array]:
    """Images split among all devices, and a copy of the texts on each."""
    mesh = jax.make_mesh((jax.device_count(),), ("pairs",), (AxisType.Auto,))
    rng = np.random.default_rng(0)  # the same data in every process
    images, noise = 0.3 * rng.standard_normal((2, pairs, 32), np.float32)
    split, copied = (NamedSharding(mesh, PartitionSpec(axis)) for axis in ("pairs", None))
    return jax.device_put(images, split), jax.device_put(images + noise, copied)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--coordinator", metavar="HOST:PORT", help="where process 0 listens")
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--rank", type=int, default=0)
    parser.add_argument("--pairs", type=int, default=16384, help="a multiple of the device count")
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
    loss = jaxtile.tile(contrastive_loss, memory=options.memory)
    run = timed.Timed(jax.value_and_grad(loss, argnums=(0, 1)))
    value, gradients = run(*sharded_embeddings(options.pairs))
    images, texts = (float(jnp.linalg.norm(gradient)) for gradient in gradients)
    print(f"process {jax.process_index()} of {jax.process_count()}, {jax.device_count()} devices")
    print(f"tiled: loss {float(value):.6f}, gradient norms {images:.6e} {texts:.6e}; {run}")


if __name__ == "__main__":
    main()
