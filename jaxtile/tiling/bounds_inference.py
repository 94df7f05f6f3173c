"""Everything that one step of a loop nest computes: tiles of its roots and of their producers."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import TensorType, Value
from jaxtile.tiling import geometry
from jaxtile.tiling.rescaling import Rescaling, find_rescaling, may_overflow
from jaxtile.tiling.windows import Window, contains, hull, whole

Fuses = Callable[[Op, Window], bool]  # whether to compute this window of an op's result in the loop
Reads = Callable[[Op, Window], list[geometry.Read]]

# Each layer that needs a value in two ways can double the tiles of the layer before it.
MOST_TILES_OF_AN_OP, MEAN_TILES_OF_AN_OP = 32, 8


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """One tile of one op."""

    op: Op
    domain: Window
    reads: list[geometry.Read]

    @property
    def inputs(self) -> list[geometry.Read]:
        """Its reads, without a structured op's destinations."""
        return self.reads[: len(self.op.inputs)] if isinstance(self.op, Structured) else self.reads


@dataclass(frozen=True, slots=True)
class Demand:
    uses: Uses
    fuses: Fuses
    pieces: list[Piece]  # producers first
    roots: dict[Op, Piece]
    rescalings: dict[Op, Rescaling]  # the roots that follow a running maximum


def describe(op: Op) -> str:
    return op.origin.label or op.name


def infer_bounds(
    uses: Uses, roots: Mapping[Op, Window], fuses: Fuses, root_reads: Reads = geometry.reads
) -> Demand:
    """Follows the tiles of `roots` back through every producer that `fuses` accepts.

    An op between two roots is always fused. The roots' destinations are left to the caller.
    """
    for op, domain in roots.items():
        if not isinstance(op, Structured) and geometry.domain_for(op, op.result, domain) != domain:
            raise Declined(f"such a tile of {describe(op)} is not a block of its source")
    between = uses.downstream(roots)
    rescalings = _rescalings(uses, roots)
    stand_ins: dict[Op, Op] = {r.difference: r.running for r in rescalings.values()}
    wanted: defaultdict[Op, list[Window]] = defaultdict(list)
    wanted.update({op: [domain] for op, domain in roots.items()})
    queue = [-uses.position[op] for op in roots]
    heapq.heapify(queue)
    pieces: list[Piece] = []
    while queue:
        op = uses.ops[-heapq.heappop(queue)]
        for domain in _merged(op, wanted[op]):
            emitted = stand_ins.get(op, op)
            reads = root_reads if op in roots else geometry.reads
            piece = Piece(emitted, domain, reads(emitted, domain))
            pieces.append(piece)
            if len(pieces) > MOST_TILES_OF_AN_OP + MEAN_TILES_OF_AN_OP * len(wanted):
                raise Declined(f"a step would need too many tiles of {describe(op)} and its users")
            for value, window in piece.inputs if op in roots else piece.reads:
                producer = uses.producer.get(value)
                if producer is None or window is None or not isinstance(value.type, TensorType):
                    continue
                if producer in roots:
                    _check_ready(op, producer, value, window, roots[producer], op in stand_ins)
                elif geometry.is_tileable(producer) and (
                    producer in between or fuses(producer, window)
                ):
                    if producer not in wanted:
                        heapq.heappush(queue, -uses.position[producer])
                    wanted[producer].append(geometry.domain_for(producer, value, window))
                elif producer in between:
                    raise Declined(f"{describe(producer)} lies between them and cannot be tiled")
    pieces.reverse()
    _check_rescaled(pieces, rescalings)
    for piece in pieces:
        _check_other_operands(uses, piece, piece.op in roots, between)
    own = {piece.op: piece for piece in pieces if piece.op in roots}
    return Demand(uses, fuses, pieces, own, rescalings)


def cut_reductions(op: Op, domain: Window) -> list[int]:
    """The reduction loops of which `domain` holds only a part."""
    extents = geometry.domain_extents(op)
    return [n for n in geometry.reduced_loops(op) if not domain[n].is_whole(extents[n])]


def _rescalings(uses: Uses, roots: Mapping[Op, Window]) -> dict[Op, Rescaling]:
    found: dict[Op, Rescaling] = {}
    for op, domain in roots.items():
        rescaling = find_rescaling(uses, op) if len(roots) > 1 else None
        if rescaling is None or rescaling.maximum not in roots or may_overflow(rescaling.chain):
            continue
        maximum = rescaling.maximum
        steps = {roots[maximum][n] for n in cut_reductions(maximum, roots[maximum])}
        if uses.position[maximum] > uses.position[rescaling.difference]:
            continue
        if steps and steps == {domain[n] for n in cut_reductions(op, domain)}:
            found[op] = rescaling
    return found


def _merged(op: Op, domains: list[Window]) -> list[Window]:
    """`domains`, with those that overlap, as neighbouring halos do, computed as one."""
    merged: list[Window] = []
    extents = geometry.domain_extents(op) if len(domains) > 1 else ()
    for domain in dict.fromkeys(domains):
        for other in list(merged):
            if contains(other, domain, extents):
                both: Window | None = other
            else:
                both = domain if contains(domain, other, extents) else hull(other, domain)
            if both is not None:
                merged.remove(other)
                domain = both
        merged.append(domain)
        if len(merged) > MOST_TILES_OF_AN_OP:
            raise Declined(f"one step would need too many different tiles of {describe(op)}")
    return merged


def _check_ready(
    user: Op, root: Op, value: Value, window: Window, domain: Window, may_be_partial: bool
) -> None:
    lengths = tuple(span.size for span in whole(value))
    if not contains(geometry.result_window(root, value, domain), window, lengths):
        raise Declined(f"{describe(user)} needs more of {describe(root)} than one tile")
    if cut_reductions(root, domain) and not may_be_partial:
        raise Declined(f"{describe(user)} needs {describe(root)} before its reduction is complete")


def _check_other_operands(uses: Uses, piece: Piece, is_root: bool, between: set[Op]) -> None:
    """Offsets, scalars and the destinations of roots must exist before the loop starts."""
    tiled = {value for value, _ in piece.reads if isinstance(value.type, TensorType)}
    if is_root and isinstance(piece.op, Structured):
        tiled -= set(piece.op.outputs)
    for value in piece.op.reads:
        if value not in tiled and uses.producer.get(value) in between:
            raise Declined(f"{describe(piece.op)} needs another of the ops to have finished")


def _check_rescaled(pieces: list[Piece], rescalings: dict[Op, Rescaling]) -> None:
    """What is shifted by a running maximum may only flow into sums that get rescaled."""
    allowed = {(link.op, link.position) for r in rescalings.values() for link in r.chain}
    shifted = {link.op.inputs[link.position] for r in rescalings.values() for link in r.chain}
    maxima = {r.running: r.maximum for r in rescalings.values()}
    for piece in pieces if rescalings else ():
        used = [n for n, (value, _) in enumerate(piece.reads) if value in shifted]
        if len(used) > 1 or any((piece.op, n) not in allowed for n in used):
            raise Declined(f"{describe(piece.op)} needs a maximum before it is complete")
        if piece.op in maxima:
            seen = next(other for other in pieces if other.op is maxima[piece.op]).reads[0]
            if piece.reads[0] != seen:
                raise Declined(f"{describe(piece.op)} and its maximum read different tiles")
