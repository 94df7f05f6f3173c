"""Plain causal attention, before and after one decorator. Needs no download."""

import argparse

import jax
import jax.numpy as jnp

import jaxtile


@jaxtile.tile(memory="16MiB")
def attention(q, k, v):
    scores = q @ k.T / jnp.sqrt(q.shape[-1])
    causal = jnp.tril(jnp.ones(scores.shape, bool))
    weights = jax.nn.softmax(jnp.where(causal, scores, -jnp.inf))
    return weights @ v


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="2,048 tokens in place of 8,192")
    tokens = 2048 if parser.parse_args().small else 8192
    q, k, v = jax.random.normal(jax.random.key(0), (3, tokens, 64))

    print(f"What jaxtile plans for {tokens:,} tokens, from the shapes alone:\n")
    print(jaxtile.explain(attention, q, k, v))

    print("\nThe original and the tiled function, run side by side:\n")
    comparison = jaxtile.compare(attention, q, k, v)
    print(comparison)
    comparison.assert_ok()


if __name__ == "__main__":
    main()
