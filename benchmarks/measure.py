"""Compile, check and time contenders side by side."""

import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import numpy as np

from benchmarks import machine
from benchmarks.by_hand import RaggedTile
from benchmarks.contenders import Contender
from jaxtile.units import format_size

_SPINNING = 0.3  # seconds, for which a library's threads may keep the cores after their work
_PRODUCT = re.compile(r"stablehlo\.(?:dot_general|convolution).*-> tensor<([\dx]+)xb?f(\d+)>")


@dataclass
class Figures:
    """One contender's figures. Those that could not be measured are None."""

    seconds: float | None = None
    compile_seconds: float | None = None
    temporary_bytes: int | None = None  # XLA's own count
    peak_bytes: int | None = None
    error: float | None = None  # against the first contender that ran
    not_run: str | None = None  # the reason


def relative_error(got: Any, want: Any) -> float:
    """The largest difference, relative to each output's largest value.

    For indices it is a tenth of the share that differ, since rounding swaps a few near-ties.
    """
    worst = 0.0
    for a, b in zip(jax.tree.leaves(got), jax.tree.leaves(want), strict=True):
        if (a.shape, a.dtype) != (b.shape, b.dtype):
            return math.inf
        if np.issubdtype(b.dtype, np.integer):
            gap = np.mean(a != b) / 10
        else:
            a, b = np.asarray(a, np.float64), np.asarray(b, np.float64)
            gap = np.abs(a - b).max() / (np.abs(b).max() or 1)
        worst = max(worst, math.inf if np.isnan(gap) else float(gap))
    return worst


def _largest_product_bytes(lowered: jax.stages.Lowered) -> int:
    found = _PRODUCT.findall(lowered.as_text())
    sizes = (math.prod(map(int, shape.split("x"))) * int(bits) // 8 for shape, bits in found)
    return max(sizes, default=0)


def prepare(contender: Contender) -> tuple[Figures, Callable[[], Any] | None]:
    """Compiles the contender, and returns the call to time if that is safe to run."""
    if not contender.is_jax:
        return Figures(), partial(contender.fun, *contender.args)
    start = time.perf_counter()
    try:
        lowered = jax.jit(contender.fun).lower(*contender.args)
        compiled = lowered.compile()
    except (RaggedTile, NotImplementedError) as error:
        return Figures(not_run=str(error)), None
    except jax.errors.JaxRuntimeError as error:
        return Figures(not_run=_out_of_memory(error)), None
    figures = Figures(compile_seconds=time.perf_counter() - start)
    needed = figures.temporary_bytes = compiled.memory_analysis().temp_size_in_bytes
    if jax.default_backend() == "cpu":
        # The count misses the scratch of library fusions, which may hold a product twice over.
        needed = max(needed, 2 * _largest_product_bytes(lowered))
    if needed > (limit := machine.memory_limit()):
        figures.not_run = f"needs about {format_size(needed)}; the limit is {format_size(limit)}"
        return figures, None
    return figures, partial(compiled, *contender.args)


def _out_of_memory(error: Exception) -> str:
    """The reason to report. Any other failure is a bug, and is raised again."""
    if not re.search("RESOURCE_EXHAUSTED|out of memory", str(error), re.IGNORECASE):
        raise error
    return "ran out of memory"


def seconds_for(call: Callable[[], Any], pause: float = 0) -> float:
    time.sleep(pause)
    start = time.perf_counter()
    jax.block_until_ready(call())
    return time.perf_counter() - start


def measure(contenders: dict[str, Contender], repeats: int) -> dict[str, Figures]:
    """Each contender's best time. They take turns, so that a noisy spell hits all alike."""
    table, calls, reference = {}, {}, None
    for who, contender in contenders.items():
        table[who], call = prepare(contender)
        if call is None:
            continue
        try:
            results = jax.device_get(jax.block_until_ready(call()))
        except jax.errors.JaxRuntimeError as error:
            table[who].not_run = _out_of_memory(error)
            continue
        calls[who] = call
        if reference is None and contender.does_the_job:
            reference = results
        elif contender.does_the_job:
            table[who].error = relative_error(results, reference)
    pause = 0 if all(contenders[who].is_jax for who in calls) else _SPINNING
    rounds = [
        {who: seconds_for(call, pause) for who, call in calls.items()} for _ in range(repeats)
    ]
    for who in calls:
        table[who].seconds = min(times[who] for times in rounds)
    return table
