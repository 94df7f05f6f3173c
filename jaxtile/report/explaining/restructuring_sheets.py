"""Lays out the steps that cut through loops or rematerialize."""

from __future__ import annotations

from jaxtile.ir.types import byte_size
from jaxtile.report.display.document import Cell, FactSheet, Table, Words
from jaxtile.report.display.places import kind_of, short_place, tally
from jaxtile.report.display.wording import counted, format_flops
from jaxtile.report.explaining.restructurings import Restructured
from jaxtile.schedule import Checkpoint, Chunk
from jaxtile.units import format_size


def restructuring_sheet(found: Restructured) -> FactSheet:
    step, length = found.step, found.length or 0
    facts: list[list[Cell]]
    if isinstance(step, Chunk):
        title = f"{kind_of(found.op)}, in chunks"
        facts = [["loops", f"{length:,} in {-(-length // step.size):,} chunks of {step.size:,}"]]
    elif isinstance(step, Checkpoint):
        title = f"{kind_of(found.op)}, from checkpoints"
        facts = [["kept", f"the carry of {-(-length // step.every):,} of its {length:,} steps"]]
    else:
        title, facts = f"{counted(length, 'stage')}, rebuilt", [["kept", "the input of each"]]
    if found.kept:
        size = format_size(sum(byte_size(v.type) for op in found.kept for v in op.results))
        each = " a step" if isinstance(step, Checkpoint) else ""
        places = ", ".join(dict.fromkeys(short_place(op.origin) for op in found.kept))
        facts.append(["", f"{counted(len(found.kept), 'product')} ({size}{each}) from {places}"])
    if found.rebuilt:
        facts.append(["rebuilt", tally(map(kind_of, found.rebuilt))])
    if found.extra_flops > 0:
        facts.append(["costs", Words(f"{format_flops(found.extra_flops)} more", "warning")])
    return FactSheet(title, short_place(found.op.origin), Table([], facts), None)
