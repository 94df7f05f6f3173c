"""Has both sides of each self-comparison read one copy of the value that they share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from jaxtile.analysis.blocks import counted_twice
from jaxtile.analysis.fma import adds_products
from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Reduce
from jaxtile.ir.structured import BARRIER, Structured
from jaxtile.ir.types import Value
from jaxtile.memory.xla_buffers import is_pointwise
from jaxtile.rewrites.driver import Note, apply_rule
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.nests.turns import take_turns
from jaxtile.tiling.bounds_inference import Fuses, describe
from jaxtile.tiling.copies import Conflict, find_conflicts
from jaxtile.tiling.cuts import Cuts
from jaxtile.tiling.geometry import is_tileable


def tile_soundly(function: Function, record: Callable[[Edit], None]) -> Function:
    """Applies what `record` does to an edit, which may fuse producers into several nests.

    Nests that would then compare two copies of a value take turns around one. Where they cannot,
    that value is not fused, and so exists whole.
    """
    unfused = Uses.of(function).shared_by_turns
    while True:
        record(edit := Edit(function, unfused))
        uses = edit.uses
        conflicts = find_conflicts(uses, [fusion.demand for fusion in edit.fusions])
        if not conflicts:
            return edit.finish()
        try:
            return _with_turns(edit, conflicts)
        except _Unsettled as failure:
            if failure.forks <= unfused:
                raise second_copy(min(failure.forks, key=uses.position.__getitem__)) from None
            unfused |= failure.forks


def second_copy(fork: Op) -> Declined:
    return Declined(
        f"{describe(fork)} is compared with elements selected from it, so it cannot be "
        "computed twice"
    )


class _Unsettled(Exception):
    def __init__(self, forks: frozenset[Op]) -> None:
        self.forks = forks


def _with_turns(edit: Edit, conflicts: Sequence[Conflict]) -> Function:
    """The other nests are made first, since they may lie between those that take turns."""
    groups = []
    for forks, places in conflicts:
        fusions = [edit.fusions[n] for n in sorted(n for n in places if n is not None)]
        nests = [(f.cuts, f.fused) for f in fusions if f.cuts is not None]
        if len(nests) < len(places):
            raise _Unsettled(forks)
        edit.retract([op for cuts, _ in nests for op in cuts.roots])
        groups.append((forks, nests, fusions[0].step))
    function = edit.finish()
    while groups:
        for group in groups:  # one that lies within another goes first
            others = [cuts for other in groups if other is not group for cuts, _ in other[1]]
            try:
                function = _settled(function, *group, others)
            except Declined:
                continue
            groups.remove(group)
            break
        else:
            raise _Unsettled(groups[0][0])
    return function


def _settled(
    function: Function,
    forks: frozenset[Op],
    nests: Sequence[tuple[Cuts, frozenset[Value]]],
    step: object,
    others: Sequence[Cuts],
) -> Function:
    """The ops are those of an earlier form of `function`, and are known by their results."""
    edit = Edit(function)
    edit.step = step

    def current(op: Op) -> Op:
        if not op.results or op.results[0] not in edit.uses.producer:
            raise Declined(f"{describe(op)} has moved")
        return edit.uses.producer[op.results[0]]

    def fusing(values: frozenset[Value]) -> Fuses:
        return lambda op, _: op.results[0] in values and op not in stored

    pending = {current(op) for cuts in others for op in cuts.roots}
    stored = pending | {current(op) for cuts, _ in nests for op in cuts.roots}
    renewed = [
        (Cuts(cuts.sizes, {current(op): loops for op, loops in cuts.roots.items()}), fusing(fused))
        for cuts, fused in nests
    ]
    take_turns(edit, renewed, set(map(current, forks)), pending)
    return edit.finish()


def mark_forks(function: Function, untiled: Function, notes: list[Note] | None = None) -> Function:
    """XLA too copies a cheap op into each of its users. A marked one gets a buffer instead.

    The forks are those of `untiled`: a loop's carried values would hide them from the analysis.
    """
    uses = Uses.of(function)
    counted = [uses.producer[x] for c in counted_twice(uses.ops, uses.producer) for x in c.forks]
    labels = {op.origin.own_label for op in (*_rounding_forks(Uses.of(untiled)), *counted)} - {""}

    def mark_fork(edit: Edit, op: Op) -> None:
        if op.origin.own_label in labels:
            _mark(edit, op)

    return apply_rule(function, mark_fork, notes) if labels else function


def _rounding_forks(uses: Uses) -> Iterator[Op]:
    """For a fork that only moves elements, such as a slice, the ops that compute them."""
    ops = list(uses.forks)
    for op in ops:
        if isinstance(op, Structured):
            yield op
        elif is_tileable(op):
            makers = (uses.producer.get(value) for value in op.operands if value.shape)
            ops += [made for made in makers if made and made not in uses.data_free]


def mark_unsteady_score(edit: Edit, op: Op) -> None:
    if len(op.results) == 1 and _is_unsteady_score(edit.uses, op.result):
        _mark(edit, op)


def _mark(edit: Edit, op: Op) -> None:
    if isinstance(op, Structured) and is_pointwise(op) and BARRIER not in op.attributes:
        edit.replaced[op] = [replace(op, attributes=(*op.attributes, BARRIER))]


def _is_unsteady_score(uses: Uses, value: Value) -> bool:
    """Whether XLA might take the extreme of one copy, and subtract it from a different one."""
    if len(uses.users[value]) < 2:
        return False
    users = [user for user in uses.users[value] if isinstance(user, Structured)]
    has_extreme = any(user.payload in (Reduce("max"), Reduce("min")) for user in users)
    return has_extreme and len(users) > 1 and adds_products(uses, value)
