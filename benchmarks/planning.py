"""What the decorator costs before it runs, on a transformer's gradient, and on each cached call."""

import argparse
import math
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from unittest import mock

import jax
import jax.numpy as jnp

import jaxtile
from benchmarks import machine, output, transformer
from benchmarks.arguments import positive
from benchmarks.contenders import BARE, BUDGET, JIT
from benchmarks.output import cell, mebibytes
from jaxtile.transform.compilation import xla_count

CALLS = 1000
IMPOSSIBLE = "jaxtile, 1 MiB"


@dataclass(frozen=True)
class Build:
    lower_seconds: float  # tracing, differentiating, planning and lowering, without the counts
    count_seconds: float  # in the compilations that only count memory
    compile_seconds: float
    temporary_bytes: int
    loops: int

    @property
    def seconds(self) -> float:
        return self.lower_seconds + self.count_seconds + self.compile_seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count = positive(int)
    parser.add_argument("--layers", nargs="+", type=count, default=(3, 6, 12, 24))
    parser.add_argument("--tokens", type=count, default=4096)


def _build(loss: Callable, shapes: tuple) -> Build:
    counted, counts = xla_count.counted, []

    def timed_count(*args):
        start = time.perf_counter()
        count = counted(*args)
        counts.append(time.perf_counter() - start)
        return count

    jax.clear_caches()
    start = time.perf_counter()
    with mock.patch.object(xla_count, "counted", timed_count):
        lowered = jax.jit(jax.grad(loss)).lower(*shapes)
    middle = time.perf_counter()
    compiled = lowered.compile()
    return Build(
        lower_seconds=middle - start - sum(counts),
        count_seconds=sum(counts),
        compile_seconds=time.perf_counter() - middle,
        temporary_bytes=compiled.memory_analysis().temp_size_in_bytes,
        loops=lowered.as_text().count("stablehlo.while"),
    )


def builds(layers: int, tokens: int) -> dict[str, Build]:
    """One budget is half of the temporaries that `jax.jit` needs. The other cannot be met."""
    shapes = transformer.argument_shapes(layers, tokens)
    found = {JIT: _build(transformer.loss, shapes)}
    budgets = {BARE: None, BUDGET: found[JIT].temporary_bytes // 2, IMPOSSIBLE: "1MiB"}
    for who, memory in budgets.items():
        with warnings.catch_warnings():
            if who == IMPOSSIBLE:
                warnings.simplefilter("ignore", jaxtile.BudgetWarning)
            found[who] = _build(jaxtile.tile(transformer.loss, memory=memory), shapes)
    return found


def warm_builds(layers: int, tokens: int) -> dict[str, Build]:
    """Each is made in a new process, after another process has filled the persistent cache."""
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for who in 2 * [JIT, BARE]:
            found[who] = machine.in_new_process(_build_with_cache, who, layers, tokens, folder)
    return found


def _build_with_cache(who: str, layers: int, tokens: int, folder: str) -> Build:
    jax.config.update("jax_compilation_cache_dir", folder)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    jax.jit(jnp.sin)(0.0)  # so that the build does not pay for starting JAX
    loss = transformer.loss if who == JIT else jaxtile.tile(transformer.loss)
    return _build(loss, transformer.argument_shapes(layers, tokens))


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


def _print_builds(title: str, results: dict[int, dict[str, Build]], markdown: bool) -> None:
    header = ["layers", "contender", "trace, plan and lower, s", "/ jax.jit's total", "/ jaxtile's"]
    header += ["count, s", "compile, s", "total, s", "/ jax.jit's", "temporaries, MiB", "loops"]
    rows = []
    for layers, row in results.items():
        for who, build in row.items():
            own, plain = build.lower_seconds, row[JIT].seconds
            figures = own, own / plain, own / row[BARE].lower_seconds, build.count_seconds
            figures += build.compile_seconds, build.seconds, build.seconds / plain
            sizes = mebibytes(build.temporary_bytes), str(build.loops)
            rows.append([str(layers), who, *(cell(x, ".2f") for x in figures), *sizes])
    output.print_table(title, header, rows, markdown)


def main(options: argparse.Namespace) -> None:
    # These come first, while this process has not yet taken the device.
    warm = {layers: warm_builds(layers, options.tokens) for layers in options.layers}
    device = machine.describe()
    calls = cached_call_seconds()  # before the builds, so that none pays for starting JAX
    results = {layers: builds(layers, options.tokens) for layers in options.layers}
    title = f"{device}. The gradient of a transformer on {options.tokens:,} tokens"
    _print_builds(title, results, options.markdown)
    _print_builds("A new process, with a warm persistent cache", warm, options.markdown)
    rows = [[who, f"{s * 1e6:.1f}", f"{s / calls[JIT]:.2f}"] for who, s in calls.items()]
    output.print_table("A cached call", ["contender", "µs", "/ jax.jit's"], rows, options.markdown)
    figures = {"builds": results, "warm_builds": warm, "cached_call_seconds": calls}
    output.write_json(options.json, device=device, **figures)
