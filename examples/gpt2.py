"""GPT-2 in plain JAX, for gpt2_perplexity.py and gpt2_finetune.py. It knows nothing of jaxtile."""

import argparse
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Tokenizer

Weights = dict[str, jax.Array]  # under the checkpoint's own names
FILES = "config.json", "model.safetensors", "tokenizer.json"


class Batch(NamedTuple):
    """Windows of text, each array of shape [windows, positions]."""

    inputs: np.ndarray
    targets: np.ndarray
    is_text: np.ndarray  # false in the padding after the text's end


@dataclass(frozen=True)
class GPT2:
    layers: int
    heads: int
    epsilon: float

    def normalise(self, weights: Weights, name: str, x: jax.Array) -> jax.Array:
        x = jax.nn.standardize(x, epsilon=self.epsilon)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def attend(self, weights: Weights, name: str, x: jax.Array) -> jax.Array:
        windows, positions, _ = x.shape
        qkv = linear(weights, f"{name}.c_attn", x).reshape(windows, positions, 3 * self.heads, -1)
        q, k, v = jnp.split(qkv.transpose(0, 2, 1, 3), 3, axis=1)
        scores = q @ k.mT / math.sqrt(q.shape[-1])
        visible = jnp.tril(jnp.ones((positions, positions), bool))
        mixed = jax.nn.softmax(jnp.where(visible, scores, -jnp.inf)) @ v
        return linear(weights, f"{name}.c_proj", mixed.transpose(0, 2, 1, 3).reshape(x.shape))

    def logits(self, weights: Weights, tokens: jax.Array) -> jax.Array:
        x = weights["wte.weight"][tokens] + weights["wpe.weight"][: tokens.shape[1]]
        for layer in (f"h.{n}" for n in range(self.layers)):
            x += self.attend(weights, f"{layer}.attn", self.normalise(weights, f"{layer}.ln_1", x))
            wide = linear(weights, f"{layer}.mlp.c_fc", self.normalise(weights, f"{layer}.ln_2", x))
            x += linear(weights, f"{layer}.mlp.c_proj", jax.nn.gelu(wide))
        return self.normalise(weights, "ln_f", x) @ weights["wte.weight"].T

    def loss(self, weights: Weights, batch: Batch) -> jax.Array:
        """The mean cross-entropy of the batch's tokens."""
        logp = jax.nn.log_softmax(self.logits(weights, batch.inputs))
        chosen = jnp.take_along_axis(logp, batch.targets[..., None], axis=-1)[..., 0]
        return -chosen.mean(where=batch.is_text)


def linear(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def load(name: str) -> tuple[GPT2, Weights, CompiledTokenizer]:
    """A model from a folder, or from Hugging Face if there is no such folder."""
    folder = Path(name if Path(name).is_dir() else snapshot_download(name, allow_patterns=FILES))
    config = json.loads((folder / "config.json").read_text())
    weights = {
        key.removeprefix("transformer."): jnp.asarray(value)
        for key, value in load_file(folder / "model.safetensors").items()
        if not key.endswith((".attn.bias", ".attn.masked_bias"))  # stored masks, not weights
    }
    model = GPT2(config["n_layer"], config["n_head"], config["layer_norm_epsilon"])
    return model, weights, Tokenizer.from_file(str(folder / "tokenizer.json")).compile()


def batches(tokens: list[int], windows: int, positions: int) -> list[Batch]:
    """Batches of one shape, in which every token but the first is a target once."""
    count = len(tokens) - 1
    columns = tokens[:-1], tokens[1:], np.ones(count, bool)
    padding = 0, -count % (windows * positions)
    padded = (np.pad(column, padding).reshape(-1, windows, positions) for column in columns)
    return [Batch(*arrays) for arrays in zip(*padded)]


def add_arguments(parser: argparse.ArgumentParser, windows: int) -> None:
    parser.add_argument("text", type=Path, help="a UTF-8 text file")
    parser.add_argument(
        "--model", default="distilbert/distilgpt2", help="a Hugging Face name, or a folder"
    )
    parser.add_argument("--batch", type=int, default=windows, help="windows in a batch")
    parser.add_argument("--window", type=int, default=1024, help="tokens in a window")


def from_arguments(options: argparse.Namespace) -> tuple[GPT2, Weights, list[Batch]]:
    text = options.text.read_text(encoding="utf-8")
    model, weights, tokenizer = load(options.model)
    tokens = tokenizer.encode(text).ids
    if len(tokens) < 2:
        raise SystemExit(f"{options.text} has fewer than two tokens, so nothing to predict.")
    if options.window > (longest := len(weights["wpe.weight"])):
        raise SystemExit(f"--window is {options.window}, but the model has {longest} positions.")
    return model, weights, batches(tokens, options.batch, options.window)
