"""Training steps of a Flax NNX transformer on one long sequence, with Flax's own attention.

pip install ".[libraries]"
python examples/flax_transformer.py --tokens 16384
"""

import argparse
from collections.abc import Callable

import jax
import jax.numpy as jnp
import optax
import timed
from flax import nnx

import jaxtile

VOCABULARY, HEADS = 256, 4


class Block(nnx.Module):
    def __init__(self, width: int, rngs: nnx.Rngs):
        self.attention_norm = nnx.LayerNorm(width, rngs=rngs)
        self.attention = nnx.MultiHeadAttention(HEADS, width, decode=False, rngs=rngs)
        self.mlp_norm = nnx.LayerNorm(width, rngs=rngs)
        self.up = nnx.Linear(width, 4 * width, rngs=rngs)
        self.down = nnx.Linear(4 * width, width, rngs=rngs)

    def __call__(self, x: jax.Array) -> jax.Array:
        x += self.attention(self.attention_norm(x), mask=nnx.make_causal_mask(x[..., 0]))
        return x + self.down(nnx.gelu(self.up(self.mlp_norm(x))))


def transformer(layers: int, width: int) -> nnx.Module:
    rngs = nnx.Rngs(0)
    return nnx.Sequential(
        nnx.Embed(VOCABULARY, width, rngs=rngs),
        *(Block(width, rngs) for _ in range(layers)),
        nnx.LayerNorm(width, rngs=rngs),
        nnx.Linear(width, VOCABULARY, rngs=rngs),
    )


def next_token_loss(model: nnx.Module, tokens: jax.Array) -> jax.Array:
    logits = model(tokens[:, :-1])
    return optax.softmax_cross_entropy_with_integer_labels(logits, tokens[:, 1:]).mean()


def train(label: str, loss: Callable, options: argparse.Namespace) -> None:
    def step(model, optimiser, tokens):
        value, gradient = nnx.value_and_grad(loss)(model, tokens)
        optimiser.update(model, gradient)
        return model, optimiser, value

    model = transformer(options.layers, options.width)
    optimiser = nnx.Optimizer(model, optax.adam(3e-3), wrt=nnx.Param)
    tokens = jnp.arange(options.tokens + 1)[None] % VOCABULARY  # the task is to count
    run = timed.Timed(step)
    for number in range(1, options.steps + 1):
        model, optimiser, value = run(model, optimiser, tokens)
        print(f"{label} step {number}: loss {value:.5f}", flush=True)
    print(f"{label}: last loss {value:.5f}; {run}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tokens", type=int, default=8192)
    parser.add_argument("--layers", type=int, default=2)
    parser.add_argument("--width", type=int, default=128)
    parser.add_argument("--steps", type=int, default=5)
    timed.add_arguments(parser, memory="512MiB")
    options = parser.parse_args()

    train("tiled", jaxtile.tile(next_token_loss, memory=options.memory), options)
    if options.compare:
        train("original", next_token_loss, options)


if __name__ == "__main__":
    main()
