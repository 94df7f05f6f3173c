"""Turns like nests into calls of one body, which is then opened, measured and lowered once."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from jaxtile.analysis.fingerprint import Fingerprint
from jaxtile.analysis.uses import Uses
from jaxtile.ir.control import TRIPS, Call
from jaxtile.ir.function import Function
from jaxtile.ir.nest import Nest
from jaxtile.ir.ops import Block, Op, clone
from jaxtile.ir.scalar import Constant
from jaxtile.ir.structured import is_fill
from jaxtile.ir.tensor import Empty
from jaxtile.ir.types import TensorType, Value, is_static
from jaxtile.rewrites.dead_code import remove_dead_code

_FEWEST_ALIKE = 3  # below which sharing saves too little time


class _Segment(NamedTuple):
    """A nest, with the ops that were made to start and finish it."""

    own: list[Op]
    constants: list[Op]  # that it reads. The callee gets copies, since it must know their numbers.
    inputs: list[Value]
    outputs: list[Value]


def outline_like_nests(function: Function, finish: Callable[[Function], Function]) -> Function:
    """`finish` is applied to each callee. Sound because like segments have equal fingerprints."""
    nests = list(filter(_runs_a_nest, function.body.ops))
    if len(nests) < _FEWEST_ALIKE:
        return function
    alike: defaultdict[Hashable, list[_Segment]] = defaultdict(list)
    for key, segment in _segments(Uses.of(function)):
        alike[key].append(segment)
    replaced: dict[Op, list[Op]] = {}
    for segments in alike.values():
        if len(segments) >= _FEWEST_ALIKE:
            segments = _with_inputs_in_order(Uses.of(function), segments)
            body = finish(Function(function.name, _isolated(segments[0]))).body
            for own, _, inputs, outputs in segments:
                call = Call(tuple(inputs), body, results=tuple(outputs), origin=own[-1].origin)
                replaced |= {op: [] for op in own} | {own[-1]: [call]}
    if not replaced:
        return function
    ops = tuple(new for op in function.body.ops for new in replaced.get(op, [op]))
    return remove_dead_code(
        function.with_body(Block(function.body.args, ops, function.body.yields))
    )


def _runs_a_nest(op: Op) -> bool:
    return isinstance(op, Nest) or TRIPS in op.attributes


def _with_inputs_in_order(uses: Uses, segments: list[_Segment]) -> list[_Segment]:
    """As they are made, since the lowering has a loop's fills wait for the last that it reads."""
    made = [uses.producer.get(value) for value in segments[-1].inputs]
    times = [-1 if op is None else uses.position[op] for op in made]
    order = sorted(range(len(times)), key=times.__getitem__)
    return [each._replace(inputs=[each.inputs[n] for n in order]) for each in segments]


def _segments(uses: Uses) -> Iterator[tuple[Hashable, _Segment]]:
    for made_for, group in itertools.groupby(uses.function.body.ops, lambda op: op.origin.made_for):
        own = list(group)
        if made_for is None or not any(map(_runs_a_nest, own)):
            continue
        block = Block((), tuple(own), ())
        constants = _constants(uses, block.captures)
        found, inside = Fingerprint([*constants, *own]), set(block.walk())
        outputs = [
            result
            for op in own
            for result in op.results
            if result in uses.yielded or not inside.issuperset(uses.users[result])
        ]
        types = (value.type for value in (*found.inputs, *outputs))
        if all(isinstance(type, TensorType) and is_static(type) for type in types) and not any(
            op.has_effects for op in own
        ):
            yield (found.key, found.of(outputs)), _Segment(own, constants, found.inputs, outputs)


def _constants(uses: Uses, values: tuple[Value, ...]) -> list[Op]:
    """The scalar constants, empty tensors and fills among `values`, each after what it reads."""
    found: dict[Op, None] = {}
    for value in values:
        op = uses.producer.get(value)
        if op and op in uses.data_free and (is_fill(op) or isinstance(op, Constant | Empty)):
            found |= dict.fromkeys([*_constants(uses, op.operands), op])
    return list(found)


def _isolated(segment: _Segment) -> Block:
    copies = {value: Value(value.type) for value in segment.inputs}
    args = tuple(copies.values())
    ops = tuple(clone(op, copies) for op in (*segment.constants, *segment.own))
    return Block(args, ops, tuple(copies[value] for value in segment.outputs))
