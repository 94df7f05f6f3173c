"""Reads generic and named structured ops."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from jaxtile.errors import Declined
from jaxtile.ir.affine import IndexingMap
from jaxtile.ir.named import GENERIC, define
from jaxtile.ir.named.axiswise import MAP, REDUCE, SOFTMAX
from jaxtile.ir.named.definition import SIGNED, UNSIGNED
from jaxtile.ir.ops import Block
from jaxtile.ir.payloads import Body, Contract
from jaxtile.ir.scalars.recognition import PRECISION
from jaxtile.ir.structured import PARALLEL, REDUCTION, WINDOW, IteratorType, Structured
from jaxtile.ir.text.literals import Verbatim
from jaxtile.ir.text.named_syntax import AXIS_FOR_AXIS, CAST, KIND
from jaxtile.ir.text.printer import WINDOW_LOOPS
from jaxtile.ir.types import TensorType, Value
from jaxtile.mlir.reading.attributes import frozen
from jaxtile.mlir.reading.numbers import read_integer
from jaxtile.mlir.reading.reader import Reader, reads
from jaxtile.mlir.reading.source import Node

Values = tuple[Value, ...]

_LISTS = ("strides", "dilations", "permutation", "dimensions")
_NUMBERED_PREDICATES = {
    "arith.cmpi": "eq ne slt sle sgt sge ult ule ugt uge",
    "arith.cmpf": "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true",
}
_DERIVED = ("linalg.memoized_indexing_maps", "operandSegmentSizes")


def _operands(r: Reader, node: Node) -> Values:
    return r.typed(node.children[0]) if node else ()


def _entries(r: Reader, *nodes: Node) -> dict[str, Any]:
    entries = (item for node in nodes for item in r.dictionary(node).items())
    return {key: value for key, value in entries if key not in _DERIVED}


def _maps(r: Reader, maps: Any) -> tuple[IndexingMap, ...]:
    if not isinstance(maps, tuple) or not all(isinstance(item, IndexingMap) for item in maps):
        raise r.invalid("indexing_maps must be a list of affine maps")
    return maps


def _iterators(r: Reader, written: Any, windows: Any) -> tuple[IteratorType, ...]:
    def plain(item: Any) -> str:
        text = item.text if isinstance(item, Verbatim) else item if isinstance(item, str) else ""
        return text.removeprefix("#linalg.iterator_type<").removesuffix(">")

    names = [plain(item) for item in written] if isinstance(written, tuple) else [""]
    if not set(names) <= {PARALLEL, REDUCTION, WINDOW}:
        raise r.invalid('iterator_types must be a list of "parallel" and "reduction"')
    for loop in r.integers(r.statement, windows, WINDOW_LOOPS):
        if not 0 <= loop < len(names) or names[loop] == PARALLEL:
            raise r.invalid(f"{WINDOW_LOOPS} names loop {loop}, which is not a reduction")
        names[loop] = WINDOW
    return tuple(map(IteratorType, names))


@reads
def generic(
    r: Reader, traits: Node, ins: Node, outs: Node, notes: Node, region: Node, arrow: Node
) -> Values:
    entries, inputs, outputs = _entries(r, traits, notes), _operands(r, ins), _operands(r, outs)
    maps = _maps(r, entries.pop("indexing_maps", None))
    iterators = _iterators(r, entries.pop("iterator_types", None), entries.pop(WINDOW_LOOPS, ()))
    body = Body(r.scalar_region(region, "linalg.yield"))
    op = Structured(inputs, outputs, maps, iterators, body, attributes=frozen(entries))
    return r.add(op, *r.types(arrow))


def _written_entries(r: Reader, *groups: Node) -> dict[str, Any]:
    """Reads the dictionaries and `key = value` pairs around a named op's operands."""
    entries: dict[str, Any] = {}
    for part in (part for group in groups for part in group.children):
        if part.data == "dictionary":
            entries |= _entries(r, part)
        else:
            entries[str(part.children[0])] = r.attribute(part.children[-1])
    return entries


def _take_options(r: Reader, entries: dict[str, Any]) -> dict[str, Any]:
    """Removes the entries that say what a named op computes."""
    options: dict[str, Any] = {
        key: r.integers(r.statement, entries.pop(key), key) for key in _LISTS if key in entries
    }
    if "indexing_maps" in entries:
        options["indexing_maps"] = _maps(r, entries.pop("indexing_maps"))
    for key, prefix in (("kind", KIND), ("cast", CAST)):
        if key in entries:
            text = getattr(entries.pop(key), "text", "")
            options[key] = text.removeprefix(f"{prefix}<").removesuffix(">").strip()
    if options.get("cast", SIGNED) not in (SIGNED, UNSIGNED):
        raise r.invalid(f"a cast must be {CAST}<{SIGNED}> or {CAST}<{UNSIGNED}>")
    return options


def _add_named(
    r: Reader,
    name: str,
    operands: tuple[Values, Values],
    entries: dict[str, Any],
    arrow: Node = None,
    **options: Any,
) -> Values:
    inputs, outputs = operands
    if name == REDUCE and not len(inputs) == len(outputs) > 0:
        raise r.invalid(f"{name} needs an output for each input")
    if name != REDUCE and len(outputs) != 1:
        raise r.invalid(f"{name} has one output, not {len(outputs)}")
    options |= _take_options(r, entries)
    try:
        maps, iterators, payload = define(name, [v.type for v in inputs + outputs], options)
    except Declined as reason:
        raise r.invalid(str(reason)) from None
    if options.get("indexing_maps", maps) != maps:
        raise r.invalid(f"{name} takes no indexing_maps; write a {GENERIC}")
    attributes = dict(frozen(entries))
    if isinstance(payload, Contract):
        payload = Contract(attributes.pop(PRECISION, None))
    kept = tuple(attributes.items())
    op = Structured(inputs, outputs, maps, iterators, payload, op_name=name, attributes=kept)
    tensors = [out.type for out in outputs if isinstance(out.type, TensorType)]
    return r.add(op, *(tensors if name in AXIS_FOR_AXIS and not arrow else r.types(arrow)))


@reads
def named(
    r: Reader, name: Node, before: Node, ins: Node, outs: Node, after: Node, arrow: Node
) -> Values:
    operands = _operands(r, ins), _operands(r, outs)
    return _add_named(r, str(name), operands, _written_entries(r, before, after), arrow)


@reads
def softmax(r: Reader, notes: Node, axis: Node, ins: Node, outs: Node, arrow: Node) -> Values:
    operands, dimension = (_operands(r, ins), _operands(r, outs)), read_integer(r.source, axis)
    return _add_named(r, SOFTMAX, operands, _entries(r, notes), arrow, dimension=dimension)


@reads
def mapped(r: Reader, *parts: Node) -> Values:
    return _with_body(r, MAP, *parts)


@reads
def reduced(r: Reader, *parts: Node) -> Values:
    return _with_body(r, REDUCE, *parts)


def _with_body(
    r: Reader, name: str, short: Node, ins: Node, outs: Node, after: Node, long: Node
) -> Values:
    inputs, outputs = operands = _operands(r, ins), _operands(r, outs)
    if (short is None) == (long is None) or not outputs:
        raise r.invalid(f"{name} needs outputs and one body: an op in braces, or a region")
    if short:
        args = [Value(value.dtype) for value in inputs + outputs]
        # A reduction's op takes the running value first.
        block = _one_op(r, short, args, args[:-1] if name == MAP else [args[-1], *args[:-1]])
    else:
        parameters, region = long.children
        block = r.scalar_region(region, "linalg.yield", r.parameters(parameters))
        if name == MAP and len(block.args) == len(inputs):  # as it was before MLIR 22
            block = replace(block, args=(*block.args, Value(outputs[0].dtype)))
    return _add_named(r, name, operands, _written_entries(r, after), body=Body(block))


def _one_op(r: Reader, node: Node, args: Sequence[Value], operands: Sequence[Value]) -> Block:
    name, notes = node.children
    b, params = r.b.nested(), {}
    if (number := r.dictionary(notes).get("predicate")) is not None:
        numbered = _NUMBERED_PREDICATES.get(name, "").split()
        is_known = isinstance(number, int) and 0 <= number < len(numbered)
        params["predicate"] = numbered[number] if is_known else "unknown"
    return b.block(args, [b.scalar(str(name), operands, args[-1].type, **params)])


@reads
def buffer_copy(r: Reader, source: Node, dest: Node, *types: Node) -> Values:
    operands = (r.value(source, r.type(types[0])),), (r.value(dest, r.type(types[1])),)
    return _add_named(r, "linalg.copy", operands, {})
