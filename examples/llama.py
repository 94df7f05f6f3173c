"""A Llama in plain JAX, scanned over its layers, for smollm2_finetune.py. It knows no jaxtile."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Tokenizer

Weights = dict  # "embed", "norm", and "layers", whose arrays are stacked along a first axis
IN_A_LAYER = {
    "attention_norm": "input_layernorm",
    "q": "self_attn.q_proj",
    "k": "self_attn.k_proj",
    "v": "self_attn.v_proj",
    "o": "self_attn.o_proj",
    "mlp_norm": "post_attention_layernorm",
    "gate": "mlp.gate_proj",
    "up": "mlp.up_proj",
    "down": "mlp.down_proj",
}


@dataclass(frozen=True)
class Llama:
    heads: int
    groups: int  # of heads, which share their keys and values
    theta: float
    epsilon: float

    def normalise(self, x: jax.Array, scale: jax.Array) -> jax.Array:
        return x * jax.lax.rsqrt((x * x).mean(-1, keepdims=True) + self.epsilon) * scale

    def rotate(self, x: jax.Array) -> jax.Array:
        half = x.shape[-1] // 2
        angle = jnp.arange(len(x))[:, None, None] * self.theta ** (-jnp.arange(half) / half)
        (a, b), cos, sin = jnp.split(x, 2, -1), jnp.cos(angle), jnp.sin(angle)
        return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], -1)

    def attend(self, q: jax.Array, positions: jax.Array, k: jax.Array, v: jax.Array) -> jax.Array:
        scores = jnp.einsum("tghd,sgd->ghts", q, k) / math.sqrt(q.shape[-1])
        visible = jnp.arange(len(k)) <= positions[:, None]
        return jnp.einsum("ghts,sgd->tghd", jax.nn.softmax(jnp.where(visible, scores, -jnp.inf)), v)

    def layer(self, x: jax.Array, w: Weights) -> jax.Array:
        h, (length, width) = self.normalise(x, w["attention_norm"]), x.shape
        q, k, v = ((h @ w[name]).reshape(length, -1, width // self.heads) for name in "qkv")
        q = self.rotate(q).reshape(length, self.groups, -1, q.shape[-1])
        x += self.attend(q, jnp.arange(length), self.rotate(k), v).reshape(x.shape) @ w["o"]
        h = self.normalise(x, w["mlp_norm"])
        return x + (jax.nn.silu(h @ w["gate"]) * (h @ w["up"])) @ w["down"]

    def surprises(self, x: jax.Array, targets: jax.Array, embed: jax.Array) -> jax.Array:
        return optax.softmax_cross_entropy_with_integer_labels(x @ embed.T, targets)

    def loss(self, weights: Weights, tokens: jax.Array) -> jax.Array:
        """The mean cross-entropy of one sequence's tokens after the first."""
        x = weights["embed"][tokens[:-1]]
        x, _ = jax.lax.scan(lambda x, w: (self.layer(x, w), None), x, weights["layers"])
        x = self.normalise(x, weights["norm"])
        return self.surprises(x, tokens[1:], weights["embed"]).mean()


def load(name: str) -> tuple[Llama, Weights, CompiledTokenizer]:
    """A model in float32, from a folder, or from Hugging Face if there is no such folder."""

    def path(file: str) -> Path:
        return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))

    config = json.loads(path("config.json").read_text())
    if not config.get("tie_word_embeddings") or config.get("rope_scaling"):
        raise SystemExit(
            f"{name} must have tied embeddings and unscaled positions, as SmolLM2 has."
        )
    stored, depth = load_file(path("model.safetensors")), config["num_hidden_layers"]

    def stacked(key: str) -> np.ndarray:
        return np.stack([stored[f"model.layers.{n}.{key}.weight"].T for n in range(depth)])

    weights = {
        "embed": stored["model.embed_tokens.weight"],
        "layers": {short: stacked(key) for short, key in IN_A_LAYER.items()},
        "norm": stored["model.norm.weight"],
    }
    keys = "num_attention_heads", "num_key_value_heads", "rope_theta", "rms_norm_eps"
    return (
        Llama(*(config[key] for key in keys)),
        jax.tree.map(lambda x: jnp.asarray(x, jnp.float32), weights),
        Tokenizer.from_file(str(path("tokenizer.json"))).compile(),
    )


def sequences(
    text: Path, tokenizer: CompiledTokenizer, length: int, count: int
) -> list[np.ndarray]:
    """`count` sequences with `length` targets each. They start again where the text runs out."""
    tokens = np.array(tokenizer.encode(text.read_text(encoding="utf-8")).ids, np.int32)
    starts = range(0, len(tokens) - length, length)
    if not starts:
        raise SystemExit(f"{text} has {len(tokens)} tokens, and a sequence needs {length + 1}.")
    return [tokens[starts[n % len(starts)] :][: length + 1] for n in range(count)]
