"""Labels for the ops that a rewrite makes. Saved schedules name them, so they are a format.

The tiles of "exp#0" that are made for "sum#1" are "sum#1/exp#0", "sum#1/exp#0.1" and so on, in
program order. Any op that is not structured goes by its name: "sum#1/for", "sum#1/for.1".
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from jaxtile.ir.nest import Nest
from jaxtile.ir.ops import Block, Op, Origin
from jaxtile.ir.structured import Structured


def made_for(ops: Sequence[Op], old: Origin) -> tuple[Op, ...]:
    """`ops`, labelled as what replaces `old`. Each comes with the origin of its untiled op."""

    def origin(op: Op) -> Origin:
        return replace(
            op.origin, made_for=old, tile_of=op.origin if isinstance(op, Structured) else None
        )

    return _numbered(ops, origin, Counter())


def renumbered(block: Block, is_stale: Callable[[Op], bool]) -> Block:
    """`block`, with the labels of the ops that are stale counted again."""

    def origin(op: Op) -> Origin | None:
        return op.origin if op.origin.made_for and is_stale(op) else None

    return Block(block.args, _numbered(block.ops, origin, Counter()), block.yields)


def _numbered(
    ops: Sequence[Op], origin_of: Callable[[Op], Origin | None], seen: Counter[str]
) -> tuple[Op, ...]:
    done = []
    for op in ops:
        if (origin := origin_of(op)) is not None and origin.made_for is not None:
            tile_of = (origin.tile_of or origin.made_for) if isinstance(op, Structured) else None
            own = tile_of.label.rpartition("/")[2] if tile_of else op.name.partition(".")[2]
            stem = f"{origin.made_for.label}/{own}"
            op = replace(
                op, origin=replace(origin, label=stem + (f".{seen[stem]}" if seen[stem] else ""))
            )
            seen[stem] += 1
        if op.regions and not isinstance(op, Structured):
            _leave_numbers(op, "extract_slice", seen)
            blocks = (
                Block(r.args, _numbered(r.ops, origin_of, seen), r.yields) for r in op.regions
            )
            op = op.with_regions(tuple(blocks))
            _leave_numbers(op, "insert_slice", seen)
        done.append(op)
    return tuple(done)


def _leave_numbers(op: Op, name: str, seen: Counter[str]) -> None:
    """For the slices of carried values that a nest expands to, so that expanding renames no op."""
    if isinstance(op, Nest) and op.origin.made_for is not None:
        windows = (window for carry in op.grid.carries for window in carry.windows)
        count = sum(len({cut.loop for cut in window if cut and cut.moves}) for window in windows)
        seen[f"{op.origin.made_for.label}/{name}"] += count
