"""Takes dense_layer.mlir through jaxtile-opt, and runs the text that it prints."""

import subprocess
import sys
from pathlib import Path

import jax
import numpy as np

import jaxtile

FLAGS = ["--fold-add-into-dest", "--tile", "linalg.max=32,0", "--fuse-producers", "--canonicalize"]


def main():
    source = Path(__file__).with_name("dense_layer.mlir")
    command = [sys.executable, "-m", "jaxtile.mlir.cli", source, *FLAGS]  # the same as jaxtile-opt
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(f"$ jaxtile-opt {source.name} {' '.join(FLAGS)}\n{text}")

    dense = jax.jit(jaxtile.lower(jaxtile.ir.parse(text)["dense"]))
    rng = np.random.default_rng(0)
    for rows in (5, 100):
        x, w, bias = (rng.normal(size=shape).astype("f") for shape in [(rows, 16), (16, 8), 8])
        with jax.default_matmul_precision("highest"):
            result = dense(x, w, bias)
        np.testing.assert_allclose(result, np.maximum(x @ w + bias, 0), atol=1e-5)
        print(f"{rows} rows: equal to NumPy's result")


if __name__ == "__main__":
    main()
