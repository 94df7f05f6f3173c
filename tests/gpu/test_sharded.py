"""The gradient of attention and a large head, compiled for eight H100s."""

import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.sharding import AxisType, Mesh, NamedSharding
from jax.sharding import PartitionSpec as P

import jaxtile
from benchmarks.gpu_compiler import devices, work_of
from tests.support import MiB, temporaries

BUDGET = 512 * MiB
WAYS = {  # the batch, then the specs of the projection, the head and the activations
    "data": (8, P(), P(), P("d")),
    "fully sharded": (8, P("d"), P("d"), P("d")),
    "vocabulary": (1, P(), P(None, "d"), P()),
}


def loss(weights, x):
    q, k, v = jnp.split((x @ weights[0]).reshape(*x.shape[:2], 12, 64), 3, 2)
    hidden = x + jax.nn.dot_product_attention(q, k, v, is_causal=True).reshape(x.shape)
    return jax.nn.logsumexp((hidden @ weights[1]).astype("float32"), -1).mean()


def gathers(compiled):
    return len(re.findall(r" all-gather(-start)?\(", compiled.as_text()))


@pytest.mark.parametrize(
    ("way", "is_told"), [("data", False), ("fully sharded", True), ("vocabulary", False)]
)
@pytest.mark.slow
def test_each_device_keeps_to_its_own_work(way, is_told):
    mesh, (batch, *specs) = Mesh(np.array(devices(8)), ("d",), (AxisType.Auto,)), WAYS[way]
    shapes = (256, 768), (256, 65536), (batch, 8192, 256)
    *weights, x = (
        jax.ShapeDtypeStruct(shape, jnp.bfloat16, sharding=NamedSharding(mesh, spec))
        for shape, spec in zip(shapes, specs)
    )
    told = ([weight.sharding for weight in weights], x.sharding) if is_told else None
    original, tiled = (
        jax.jit(jax.grad(fun)).lower(weights, x).compile()
        for fun in (loss, jaxtile.tile(loss, memory=BUDGET, in_shardings=told))
    )
    assert temporaries(tiled) <= BUDGET < temporaries(original)
    assert gathers(tiled) <= gathers(original)
    before, after = work_of(original), work_of(tiled)
    assert not after.host_waits
    assert after.flops <= 2 * before.flops  # the scores and the logits are computed again
    assert after.relative_to(before) <= 2.5
