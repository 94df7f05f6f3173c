"""What the decorator costs before it runs, on a transformer's gradient, and on each cached call."""

import argparse
import math
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass

import jax
import jax.numpy as jnp

import jaxtile
from benchmarks import machine, output, transformer
from benchmarks.arguments import positive
from benchmarks.contenders import BARE, BUDGET, JIT
from benchmarks.output import mebibytes

CALLS = 1000


@dataclass(frozen=True)
class Build:
    lower_seconds: float  # tracing, differentiating, planning and lowering
    compile_seconds: float
    temporary_bytes: int
    loops: int

    @property
    def seconds(self) -> float:
        return self.lower_seconds + self.compile_seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count = positive(int)
    parser.add_argument("--layers", nargs="+", type=count, default=(3, 6, 12, 24))
    parser.add_argument("--tokens", type=count, default=4096)


def _build(loss: Callable, shapes: tuple) -> Build:
    jax.clear_caches()
    start = time.perf_counter()
    lowered = jax.jit(jax.grad(loss)).lower(*shapes)
    middle = time.perf_counter()
    compiled = lowered.compile()
    return Build(
        lower_seconds=middle - start,
        compile_seconds=time.perf_counter() - middle,
        temporary_bytes=compiled.memory_analysis().temp_size_in_bytes,
        loops=lowered.as_text().count("stablehlo.while"),
    )


def builds(layers: int, tokens: int) -> dict[str, Build]:
    """The budget is half of the temporaries that `jax.jit` needs."""
    shapes = transformer.argument_shapes(layers, tokens)
    plain = _build(transformer.loss, shapes)
    return {
        JIT: plain,
        BARE: _build(jaxtile.tile(transformer.loss), shapes),
        BUDGET: _build(jaxtile.tile(transformer.loss, memory=plain.temporary_bytes // 2), shapes),
    }


def cached_call_seconds() -> dict[str, float]:
    """The time of a call that has next to nothing to compute."""

    def affine(weights, x):
        return weights @ x + 1

    args = jnp.ones((4, 4)), jnp.ones(4)
    funs = {
        JIT: jax.jit(affine),
        BARE: jaxtile.tile(affine),
        "jax.jit of jaxtile": jax.jit(jaxtile.tile(affine)),
    }
    best = dict.fromkeys(funs, math.inf)
    for _ in range(10):
        for who, fun in funs.items():
            seconds = timeit.timeit(lambda fun=fun: fun(*args).block_until_ready(), number=CALLS)
            best[who] = min(best[who], seconds / CALLS)
    return best


def _cells(build: Build, plain: Build, layers: int) -> list[str]:
    times = build.lower_seconds, build.lower_seconds / layers, build.compile_seconds
    numbers = (f"{x:.2f}" for x in (*times, build.seconds / plain.seconds))
    return [*numbers, mebibytes(build.temporary_bytes), str(build.loops)]


def main(options: argparse.Namespace) -> None:
    device = machine.describe()
    calls = cached_call_seconds()  # first, so that no build pays for starting JAX
    results = {layers: builds(layers, options.tokens) for layers in options.layers}
    header = ["layers", "contender", "trace, plan and lower, s", "a layer, s", "compile, s"]
    header += ["total / jax.jit's", "temporaries, MiB", "loops"]
    rows = [
        [str(layers), who, *_cells(build, row[JIT], layers)]
        for layers, row in results.items()
        for who, build in row.items()
    ]
    title = f"{device}. The gradient of a transformer on {options.tokens:,} tokens"
    output.print_table(title, header, rows, options.markdown)
    rows = [[who, f"{s * 1e6:.1f}", f"{s / calls[JIT]:.2f}"] for who, s in calls.items()]
    output.print_table("A cached call", ["contender", "µs", "/ jax.jit's"], rows, options.markdown)
    output.write_json(options.json, device=device, builds=results, cached_call_seconds=calls)
