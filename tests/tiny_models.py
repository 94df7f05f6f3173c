"""Writes tiny models with random weights, laid out as those that the examples download."""

import json

import numpy as np
import pytest


def write_words(folder, rng, size, count):
    """A tokenizer with `size` words, and a text of `count` of them."""
    vocabulary = {f"w{n}": n for n in range(size)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "w0"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "text.txt").write_text(" ".join(rng.choice(list(vocabulary), count)))


def write_llama(folder):
    """Returns the arguments that name a text and a model of two layers."""
    for library in ("huggingface_hub", "tokenizers", "optax"):
        pytest.importorskip(library)
    safetensors, rng = pytest.importorskip("safetensors.numpy"), np.random.default_rng(0)
    layer = {"input_layernorm": (16,), "post_attention_layernorm": (16,)}
    layer |= {f"self_attn.{name}_proj": (rows, 16) for name, rows in zip("qkvo", (16, 8, 8, 16))}
    layer |= {"mlp.gate_proj": (24, 16), "mlp.up_proj": (24, 16), "mlp.down_proj": (16, 24)}
    shapes = {f"layers.{n}.{name}": shape for n in range(2) for name, shape in layer.items()}
    shapes |= {"embed_tokens": (1009, 16), "norm": (16,)}
    weights = {f"model.{k}.weight": rng.normal(0, 0.5, s).astype("f") for k, s in shapes.items()}
    safetensors.save_file(weights, folder / "model.safetensors")
    config = {"num_hidden_layers": 2, "num_attention_heads": 4, "num_key_value_heads": 2}
    config |= {"rope_theta": 1e5, "rms_norm_eps": 1e-5, "tie_word_embeddings": True}
    (folder / "config.json").write_text(json.dumps(config))
    write_words(folder, rng, 1009, 600)
    return folder / "text.txt", "--model", folder
