"""Attention as one fused kernel from cuDNN, which needs a recent NVIDIA GPU and 16-bit floats."""

import jax
import jax.numpy as jnp

IMPLEMENTATION = "cudnn"


def runs_here(dtype: jnp.dtype) -> bool:
    device = jax.devices()[0]
    is_recent = "NVIDIA" in device.device_kind and float(device.compute_capability) >= 8
    return is_recent and dtype in (jnp.bfloat16, jnp.float16)


def attention(q, k, v):
    """The heads stand for the batch, so that nothing is transposed."""
    q, k, v = (x[:, :, None] for x in (q, k, v))
    out = jax.nn.dot_product_attention(q, k, v, is_causal=True, implementation=IMPLEMENTATION)
    return out[:, :, 0]


def attention_grad(q, k, v):
    return jax.value_and_grad(lambda *qkv: jnp.square(attention(*qkv)).sum(), (0, 1, 2))(q, k, v)


JOBS = {"attention": attention, "attention_grad": attention_grad}
