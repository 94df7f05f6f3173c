"""Fine-tuning steps of GPT-2 with optax. The budget covers the loss and its gradient.

pip install ".[gpt2]"
python examples/gpt2_finetune.py book.txt --compare
"""

import argparse
import itertools
from collections.abc import Callable

import gpt2
import jax
import jax.numpy as jnp
import optax
import timed

import jaxtile

OPTIMISER = optax.adamw(5e-5)


def train(
    label: str, loss: Callable, weights: gpt2.Weights, batches: list[gpt2.Batch]
) -> list[float]:
    def step(weights, state, batch):
        value, gradient = jax.value_and_grad(loss)(weights, batch)
        updates, state = OPTIMISER.update(gradient, state, weights)
        return optax.apply_updates(weights, updates), state, value

    run = timed.Timed(step, donate_argnums=(0, 1))
    weights = jax.tree.map(jnp.copy, weights)  # the step overwrites them
    state, losses = OPTIMISER.init(weights), []
    for number, batch in enumerate(batches, 1):
        weights, state, value = run(weights, state, batch)
        losses.append(float(value))
        print(f"{label} step {number}: loss {value:.5f}", flush=True)
    print(f"{label}: last loss {losses[-1]:.5f}; {run}")
    return losses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    gpt2.add_arguments(parser, windows=2)
    timed.add_arguments(parser, memory="1GiB")
    parser.add_argument("--steps", type=int, default=10)
    options = parser.parse_args()

    model, weights, batches = gpt2.from_arguments(options)
    batches = list(itertools.islice(itertools.cycle(batches), options.steps))
    tiled = train("tiled", jaxtile.tile(model.loss, memory=options.memory), weights, batches)
    if options.compare:
        original = train("original", model.loss, weights, batches)
        gap = max(abs(a - b) for a, b in zip(tiled, original))
        print(f"The losses differ by {gap:.1e} at most.")


if __name__ == "__main__":
    main()
