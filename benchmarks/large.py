"""Run sizes whose intermediates fit no ordinary machine, and check rows against float64 NumPy."""

import argparse
import time

import jax
import numpy as np

from benchmarks import machine, output
from benchmarks.arguments import positive
from benchmarks.contenders import BARE, BUDGET, contenders
from benchmarks.measure import Figures, prepare, relative_error
from benchmarks.output import cell, mebibytes
from benchmarks.workloads import WORKLOADS
from jaxtile.units import format_size

SAMPLED_ROWS = 32


def _kernel_row(row, x, y, weights):
    offsets = x[row].astype(np.float64) - y
    return np.exp(-np.square(offsets).sum(1) / 2) @ weights


def _attention_row(row, q, k, v):
    def head(q, k, v):
        scores = k[: row + 1] @ q[row].astype(np.float64) / np.sqrt(q.shape[-1])
        weights = np.exp(scores - scores.max())
        return weights @ v[: row + 1] / weights.sum()

    return np.stack([head(*qkv) for qkv in zip(q, k, v)])


# The scale, the result's axis of rows, and one row in float64.
CASES = {"kernel_matvec": (16, 0, _kernel_row), "attention": (8, 1, _attention_row)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scale",
        type=positive(float),
        default=1.0,
        help="multiplies the 131,072 points and the 32,768 tokens",
    )


def _run(name: str, who: str, factor: float) -> dict:
    scale, axis, exact_row = CASES[name]
    work = WORKLOADS[name](scale * factor)
    shape = work.args[0].shape
    length = shape[axis]
    matrix_bytes = int(np.prod(shape[:axis])) * length**2 * work.args[0].dtype.itemsize
    figures, call = prepare(contenders(name, work, (who,))[who])
    if call is not None:
        start = time.perf_counter()
        result = jax.block_until_ready(call())
        figures.seconds = time.perf_counter() - start
        figures.peak_bytes = machine.peak_bytes()
        rows = np.linspace(0, length - 1, SAMPLED_ROWS, dtype=int)  # the first and last included
        args = jax.device_get(work.args)
        want = np.stack([exact_row(row, *args) for row in rows], axis)
        figures.error = relative_error(np.take(np.asarray(result), rows, axis).astype(float), want)
    return {"length": length, "matrix_bytes": matrix_bytes, "figures": figures}


def _cells(length: int, matrix_bytes: int, figures: Figures) -> list[str]:
    return [
        f"{length:,}",
        format_size(matrix_bytes),
        figures.not_run or cell(figures.seconds, ".1f"),
        mebibytes(figures.temporary_bytes),
        mebibytes(figures.peak_bytes),
        cell(figures.error, ".0e"),
    ]


def main(options: argparse.Namespace) -> None:
    device = machine.in_new_process(machine.describe)
    results = {
        name: {
            who: machine.in_new_process(_run, name, who, options.scale) for who in (BARE, BUDGET)
        }
        for name in CASES
    }
    header = ["workload", "contender", "length", "untiled matrix", "time, s"]
    header += ["temporaries, MiB", "peak, MiB", "error"]
    rows = [[name, who, *_cells(**got)] for name in results for who, got in results[name].items()]
    title = f"{device}. On a CPU, the peak is the whole process's resident memory."
    output.print_table(title, header, rows, options.markdown)
    output.write_json(options.json, device=device, results=results)
