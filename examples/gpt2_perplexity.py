"""The perplexity of GPT-2 on a text file, without ever holding a batch's logits.

pip install ".[gpt2]"
python examples/gpt2_perplexity.py book.txt --compare
"""

import argparse
import math
from collections.abc import Callable

import gpt2
import timed
from rich.progress import track

import jaxtile


def score(label: str, loss: Callable, weights: gpt2.Weights, batches: list[gpt2.Batch]) -> None:
    run = timed.Timed(loss)
    total = sum(float(run(weights, batch)) * batch.is_text.sum() for batch in track(batches, label))
    tokens = sum(batch.is_text.sum() for batch in batches)
    print(f"{label}: perplexity {math.exp(total / tokens):.5f} on {tokens} tokens; {run}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    gpt2.add_arguments(parser, windows=4)
    timed.add_arguments(parser, memory="192MiB")
    parser.add_argument("--batches", type=int, help="stop after this many (default: all)")
    options = parser.parse_args()

    model, weights, batches = gpt2.from_arguments(options)
    batches = batches[: options.batches]
    score("tiled", jaxtile.tile(model.loss, memory=options.memory), weights, batches)
    if options.compare:
        score("original", model.loss, weights, batches)


if __name__ == "__main__":
    main()
