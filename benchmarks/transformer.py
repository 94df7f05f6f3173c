"""A language model with its layers unrolled: a long program for the planner."""

import jax
import jax.numpy as jnp

WIDTH, HEADS, VOCABULARY = 256, 4, 8192


def loss(params, tokens):
    x = params["embedding"][tokens[:-1]]
    for layer in params["layers"]:
        qkv = (jax.nn.standardize(x) @ layer["qkv"]).reshape(len(x), 3 * HEADS, -1)
        attended = jax.nn.dot_product_attention(*jnp.split(qkv, 3, axis=1), is_causal=True)
        x += attended.reshape(x.shape) @ layer["out"]
        x += jax.nn.gelu(jax.nn.standardize(x) @ layer["up"]) @ layer["down"]
    logp = jax.nn.log_softmax(jax.nn.standardize(x) @ params["embedding"].T)
    return -jnp.take_along_axis(logp, tokens[1:, None], axis=1).mean()


def argument_shapes(layers: int, tokens: int) -> tuple:
    def matrix(*shape):
        return jax.ShapeDtypeStruct(shape, jnp.float32)

    layer = {
        "qkv": matrix(WIDTH, 3 * WIDTH),
        "out": matrix(WIDTH, WIDTH),
        "up": matrix(WIDTH, 4 * WIDTH),
        "down": matrix(4 * WIDTH, WIDTH),
    }
    params = {"embedding": matrix(VOCABULARY, WIDTH), "layers": [layer] * layers}
    return params, jax.ShapeDtypeStruct((tokens + 1,), jnp.int32)
