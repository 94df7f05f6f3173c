"""Divides the ops before the peak into stages to rebuild, where least is handed on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import Value, byte_size
from jaxtile.planner.restructuring.keeping import packed, worth_keeping
from jaxtile.planner.restructuring.probe import Probe
from jaxtile.rewrites.restructuring.stages import Stages
from jaxtile.schedule import Rematerialize

_LEAST_GAIN = 0.8  # of the peak


def in_stages(probe: Probe, aim: int) -> Probe | None:
    if not probe.memory.path:
        return None
    ops = probe.uses.block[peak := max(probe.memory.path, key=lambda m: m.held).op].ops
    early = ops[: ops.index(peak) + 1]
    live = set(probe.memory.live)
    held = np.cumsum(
        [0, *(sum(byte_size(v.type) for v in op.results if v in live) for op in early)]
    )
    places = _narrow_places(probe, early, held)
    if len(places) < 2:
        return None
    turn = next(op for op in reversed(early) if _can_be_named(op))
    labels = [ops[n].origin.label for n in places]
    step = Rematerialize(labels, turn.origin.label, fuse_above=probe.above)
    bare = probe.then(step)
    least = bare.memory.peak
    if least > aim:
        return bare if least < _LEAST_GAIN * probe.memory.peak else None
    # The room that is left goes to the costliest products, and then to whole stages.
    stages = Stages(probe.uses, [ops[n] for n in places], turn)
    rerun = dict.fromkeys(op for stage in stages.ranges for op in stages.rerun(stage, ()))
    step = replace(step, keep=packed(worth_keeping(probe, stages.block, rerun), aim - least))
    needed = int(np.searchsorted(held[places], probe.memory.peak - aim))
    fewer = (replace(step, stages=labels[: n + 1]) for n in (needed + 1, 2 * needed + 1))
    options = (probe.then(each) for each in (*fewer, step))
    return next((p for p in options if p.memory.peak <= aim), bare)


def _can_be_named(op: Op) -> bool:
    return isinstance(op, Structured) and bool(op.origin.label)


def _narrow_places(probe: Probe, ops: Sequence[Op], held: np.ndarray) -> list[int]:
    """Returns where to end each stage. `held` has what earlier ops leave for the peak.

    With stages that hold h and hand on w, the memory is about `held[-1] * w / h + h`.
    """
    named = np.array([n for n, op in enumerate(ops) if _can_be_named(op)], int)
    if not len(named) or not held[-1]:
        return []
    widths = _handed_on(probe, ops, held)
    middle = named[abs(held[named] - held[-1] / 2) <= held[-1] / 4]
    least = int(widths[middle].min()) if len(middle) else int(held[-1])
    span, places = math.sqrt(held[-1] * float(max(least, 1))), [int(named[0])]
    while len(ahead := named[held[named] > held[places[-1]] + span / 2]):
        near = ahead[held[ahead] <= held[ahead[0]] + span]
        places.append(int(near[widths[near].argmin()]))
    return places


def _handed_on(probe: Probe, ops: Sequence[Op], held: np.ndarray) -> np.ndarray:
    """Returns the bytes that cross each place. What most stages read is stored in any case."""
    last: dict[Value, int] = {value: n for n, op in enumerate(ops) for value in op.reads}
    changes = np.zeros(len(ops) + 1, np.int64)
    for n, op in enumerate(ops):
        for value in () if op in probe.uses.data_free else op.results:
            if value in last and held[last[value]] - held[n] <= held[-1] / 2:
                changes[n + 1] += byte_size(value.type)
                changes[last[value] + 1] -= byte_size(value.type)
    return np.cumsum(changes)
