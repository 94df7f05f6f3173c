"""Finds the sums that run faster if their terms are first folded, a few onto one.

XLA fuses a short reduction with the elementwise ops before it, and vectorises that loop. For a
long one it often writes the terms out first. Sums that share a term, as a force's components
do, share one fold, and the term then never leaves the registers.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from math import prod

from jaxtile import compat
from jaxtile.analysis.uses import Uses
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import CHEAP, Contract, Iota, Reduce, combiner_of
from jaxtile.ir.scalar import Affine, Constant, Scalar
from jaxtile.ir.structured import BARRIER, ROUNDED, Structured, elementwise_name
from jaxtile.ir.types import BOOL, BufferType, Value, element_count, is_static
from jaxtile.lowering.payloads.fold import term_layout, term_loops
from jaxtile.lowering.workarounds import Fold
from jaxtile.memory.xla_buffers import is_pointwise

_WIDTHS = (8, 4)  # terms that are folded onto one
_MOST_UNROLLED = 176  # ops. LLVM does not unroll a longer fold, and then vectorises nothing.
_FEWEST_TERMS = 2**15
_SHORTEST_VECTOR = 16
_REPEATED = CHEAP | {"copy", "iota"}  # XLA computes these again for each user
_COSTLY = {"div", "exp", "log", "rsqrt", "sqrt", "tanh"}  # yet each is one op to LLVM's unroller
_ARITHMETIC = {"copy", "add", "sub", "mul", "neg", "abs", "max", "min", "square", "integer_pow"}


def find_folds(uses: Uses) -> dict[Op, Fold]:
    """Groups the sums that can share a loop, keyed by each group's first sum."""
    found: dict[Op, Fold] = {}
    for group in _groups(uses):
        together = _fold_of(uses, group)
        folds = [together] if together or len(group) == 1 else [_fold_of(uses, [r]) for r in group]
        found |= {fold.sums[0]: fold for fold in folds if fold}
    return found


def _can_fold(op: Structured) -> bool:
    is_product = isinstance(op.payload, Contract) and not op.payload.has_algorithm
    if not (is_product or op.payload == Reduce("add")):
        return False
    if not op.has_tensor_semantics or op.result.dtype.name not in ("float32", "float64"):
        return False
    if _is_held(op) or not op.has_plain_maps:
        return False
    if is_pointwise(op) or not all(is_static(value.type) for value in op.inputs + op.outputs):
        return False
    is_of_matrices = len(term_loops(op)) < sum(length != 1 for length in op.extents)
    return not is_of_matrices and prod(term_layout(op)[0]) >= _FEWEST_TERMS


def _groups(uses: Uses) -> Iterator[list[Structured]]:
    """Groups the sums that are alike, and whose terms have a part in common."""
    groups: dict[Hashable, list[tuple[set[Op], list[Structured]]]] = {}
    for op in uses.ops:
        if isinstance(op, Structured) and _can_fold(op):
            kind = uses.block[op], term_layout(op), op.result.dtype
            parts = {made for made in _makers(uses, [op]) if _is_as_large(made.result, op)}
            alike = groups.setdefault(kind, [])
            if found := next((pair for pair in alike if not parts.isdisjoint(pair[0])), None):
                found[0].update(parts)
                found[1].append(op)
            else:
                alike.append((parts, [op]))
    return (group for alike in groups.values() for _, group in alike)


def _is_as_large(value: Value, total: Structured) -> bool:
    return is_static(value.type) and element_count(value.type) >= prod(term_layout(total)[0])


def _makers(uses: Uses, group: Sequence[Structured], stored: Collection[Op] = ()) -> set[Op]:
    """Returns the pointwise ops that make the terms, back to those that are `stored`."""
    found: set[Op] = set()
    values = [value for op in group for value in op.inputs]
    for value in values:
        made = uses.producer.get(value)
        if made is None or made in found or made in stored or not is_pointwise(made):
            continue
        is_near = uses.block[made] is uses.block[group[0]] and bool(value.shape)
        is_of_tensors = not any(isinstance(x.type, BufferType) for x in made.operands)
        if is_near and is_of_tensors and not _is_held(made):
            found.add(made)
            values += made.operands
    return found


def _fold_of(uses: Uses, group: Sequence[Structured]) -> Fold | None:
    reached = _makers(uses, group)
    inside = {*reached, *group}
    stored = {op for op in reached if _is_stored(uses, op, inside)}
    ops = [op for op in _makers(uses, group, stored) if isinstance(op, Structured)]
    large = [op for op in ops if _is_as_large(op.result, group[0])]
    if uses.data_free.issuperset(large) or not set(map(_name, ops)) <= _REPEATED | _COSTLY:
        return None
    if len(group) == 1 and _suits_the_library(group[0], large, uses):
        return None
    (shape, axis), length = term_layout(group[0]), sum(_name(op) != "copy" for op in ops)
    for width in _WIDTHS:
        vector = shape[-1] // width if axis == len(shape) - 1 else shape[-1]
        fits = (length + len(group)) * width <= _MOST_UNROLLED
        if fits and width <= shape[axis] and vector >= _SHORTEST_VECTOR:
            prelude, makers = _prelude(uses, group), {op.result: op for op in ops}
            return None if prelude is None else Fold(tuple(group), makers, prelude, width)
    return None


def _name(op: Op) -> str | None:
    """Names what a pointwise op computes. A reduction of one term is named for its combiner."""
    if not isinstance(op, Structured):
        return "copy"
    if isinstance(op.payload, Reduce | Contract) and op.has_plain_maps:
        return combiner_of(op.payload)
    return "iota" if isinstance(op.payload, Iota) else elementwise_name(op)


def _is_stored(uses: Uses, op: Op, inside: set[Op]) -> bool:
    """Whether XLA writes the result of `op` out anyway, for a user that would not recompute it."""
    if _name(op) == "convert" and op.operands[0].dtype == BOOL:
        return False  # a product with it becomes a selection
    others = [user for user in uses.users[op.result] if user not in inside]
    is_repeated = _name(op) in _REPEATED and all(map(is_pointwise, others))
    return op.result in uses.yielded or (bool(others) and not is_repeated)


def _suits_the_library(total: Structured, large: Sequence[Structured], uses: Uses) -> bool:
    """Whether XLA's library is already fast at streaming the ops `large` into the sum `total`.

    It streams from a stored tile or even a product. Where every term comes from thin operands, it
    is fast only for arithmetic, and not in every JAX.
    """
    names = set(map(_name, large))
    if not names <= _ARITHMETIC | _COSTLY or not all(uses.only_user(op.result) for op in large):
        return False
    if isinstance(total.payload, Contract) and not compat.FUSES_SUMS:
        return False
    read = {x for op in (total, *large) for x in op.inputs} - {op.result for op in large}
    return any(_is_as_large(x, total) for x in read) or (compat.FUSES_SUMS and names <= _ARITHMETIC)


def _prelude(uses: Uses, group: Sequence[Structured]) -> tuple[Op, ...] | None:
    """Returns the ops that must move ahead of the group's first sum, or None if one cannot."""
    found: set[Op] = set()
    values = [value for op in group for value in op.operands]
    for value in values:
        made = uses.producer.get(value)
        if made is None or made in found or uses.position[made] < uses.position[group[0]]:
            continue
        reads_buffer = any(isinstance(operand.type, BufferType) for operand in made.operands)
        if reads_buffer or not (is_pointwise(made) or isinstance(made, Constant | Affine | Scalar)):
            return None
        found.add(made)
        values += made.operands
    return tuple(sorted(found, key=uses.position.__getitem__))


def _is_held(op: Op) -> bool:
    return BARRIER in op.attributes or ROUNDED in op.attributes
