"""Recognises what a region of scalar ops computes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

from jaxtile.ir.ops import Block
from jaxtile.ir.payloads import Body, Combiner, Contract, Copy, Payload, Reduce
from jaxtile.ir.scalar import Scalar
from jaxtile.ir.scalars.arithmetic import one_op
from jaxtile.ir.scalars.payload_bodies import expand
from jaxtile.ir.scalars.signatures import part_of
from jaxtile.ir.structured import PARALLEL, Structured
from jaxtile.ir.types import DType, Value

PRECISION = "jaxtile.precision"  # the attribute that holds a contraction's precision in text

# On booleans, add and max are also `or`, and mul and min `and`: the bitwise names come first.
_COMBINERS: tuple[Combiner, ...] = ("and", "or", "xor", "add", "mul", "max", "min")
_LONGEST_RAISED = 12  # ops: a complex contraction that widens both inputs


def raise_body(op: Structured) -> Structured:
    """Gives `op` a Contract, Reduce or Copy payload, if its Body is exactly one of those."""
    if not isinstance(op.payload, Body) or len(op.outputs) != 1:
        return op
    block, written = op.payload.block, op.output_maps[0]
    if not written.is_projection or set(written.plain) != set(op.loops_of(PARALLEL)):
        return op
    dtypes = [value.dtype for value in op.inputs + op.outputs]
    if len(block.ops) > _LONGEST_RAISED or not all(_widens(d, dtypes[-1]) for d in dtypes):
        return op
    formula = formula_of(block)
    for payload in _candidates(op):
        expected = expand(payload, dtypes, len(op.inputs))
        if formula is not None and expected is not None and formula_of(expected) == formula:
            others = tuple(item for item in op.attributes if item[0] != PRECISION)
            return replace(op, payload=payload, attributes=others)
    return op


def _candidates(op: Structured) -> list[Payload]:
    found: list[Payload] = []
    if len(op.inputs) == 1 and not op.reduced_loops:
        found.append(Copy())
    if len(op.inputs) == 2:
        found.append(Contract(dict(op.attributes).get(PRECISION)))
    if len(op.inputs) in (1, 2):
        found += map(Reduce, _COMBINERS)
    return found


def _widens(source: DType, target: DType) -> bool:
    if source.inexact != target.inexact:
        return target.inexact
    return source == target or part_of(source).bits < part_of(target).bits


def formula_of(block: Block) -> Hashable | None:
    """Returns what `block` yields, as a tree over its arguments that ignores the order of ops."""
    trees: dict[Value, Hashable] = {arg: position for position, arg in enumerate(block.args)}
    for op in block.ops:
        if not isinstance(op, Scalar) or any(arg not in trees for arg in op.args):
            return None
        args = tuple(trees[arg] for arg in op.args)
        commutes = op.name.partition(".")[2].startswith(_COMBINERS)
        trees[op.result] = op.name, op.result.type, frozenset(args) if commutes else args
    return trees.get(block.yields[0])


def accumulation(op: Structured) -> tuple[Combiner, ...] | None:
    """Returns each output's combiner, if all of them are `acc = combiner(acc, f(inputs))`."""
    match raise_body(op).payload:
        case Contract():
            return ("add",)
        case Reduce(combiner):
            return (combiner,)
        case Body(block) if terms := accumulated_terms(block):
            return tuple(combiner for combiner, _ in terms)
    return None


def accumulated_terms(block: Block) -> list[tuple[Combiner, Value]] | None:
    """Returns each output's combiner, and the value `f(inputs)` that the output takes in."""
    makers = {result: op for op in block.ops for result in op.results}
    uses = Counter([*(value for op in block.ops for value in op.reads), *block.yields])
    terms = []
    for acc, total in zip(block.args[-len(block.yields) :], block.yields):
        step = makers.get(total)
        # With no other use of either, no term can depend on any accumulator.
        if not isinstance(step, Scalar) or acc not in step.args or uses[acc] + uses[total] != 2:
            return None
        combiner = next((c for c in _COMBINERS if one_op(c, acc.dtype) == step.name), None)
        if combiner is None:
            return None
        terms.append((combiner, step.args[1 - step.args.index(acc)]))
    return terms
