"""Reads generic and named structured ops."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from jaxtile.errors import Declined
from jaxtile.ir.affine import IndexingMap
from jaxtile.ir.named import GENERIC, NAMES, OPTIONS, define
from jaxtile.ir.payloads import Body, Contract
from jaxtile.ir.scalars.recognition import PRECISION
from jaxtile.ir.structured import PARALLEL, REDUCTION, WINDOW, IteratorType, Structured
from jaxtile.ir.text.literals import Verbatim
from jaxtile.ir.text.printer import WINDOW_LOOPS
from jaxtile.ir.text.reading.attributes import frozen
from jaxtile.ir.text.reading.reader import Reader, reads
from jaxtile.ir.text.reading.source import Node
from jaxtile.ir.types import TensorType, Value

_SIGNED_CAST = Verbatim("#linalg.type_fn<cast_signed>")
_DERIVED = ("linalg.memoized_indexing_maps", "operandSegmentSizes")


def _operands(r: Reader, node: Node) -> tuple[Value, ...]:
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
) -> Sequence[Value]:
    entries, inputs, outputs = _entries(r, traits, notes), _operands(r, ins), _operands(r, outs)
    maps = _maps(r, entries.pop("indexing_maps", None))
    iterators = _iterators(r, entries.pop("iterator_types", None), entries.pop(WINDOW_LOOPS, ()))
    outer, r.in_body = r.in_body, True
    body = Body(r.region(region, "linalg.yield"))
    r.in_body = outer
    op = Structured(inputs, outputs, maps, iterators, body, attributes=frozen(entries))
    return r.add(op, *r.types(arrow))


@reads
def named(
    r: Reader,
    name: Node,
    maps: Node,
    before: Node,
    ins: Node,
    outs: Node,
    option: Node,
    after: Node,
    arrow: Node,
) -> Sequence[Value]:
    if name not in NAMES:
        raise r.source.error(name, f"unknown op {name}; the named ops are {', '.join(NAMES)}")
    entries, outputs = _entries(r, before, after), _operands(r, outs)
    if option:
        entries[str(option.children[0])] = r.attribute(option.children[-1])
    if maps:
        entries["indexing_maps"] = r.attribute(maps)
    cast = entries.pop("cast", _SIGNED_CAST)
    if not isinstance(cast, Verbatim) or cast != _SIGNED_CAST:
        raise r.invalid(f"{name} casts only as signed; write a {GENERIC} for any other cast")
    options = {key: r.integers(name, entries.pop(key), key) for key in OPTIONS if key in entries}
    op = _named_op(r, str(name), _operands(r, ins), outputs, options)
    if "indexing_maps" in entries:
        op = replace(op, maps=_maps(r, entries.pop("indexing_maps")), op_name=GENERIC)
    attributes = dict(frozen(entries))
    if isinstance(op.payload, Contract):
        op = replace(op, payload=Contract(attributes.pop(PRECISION, None)))
    tensors = [out.type for out in outputs if isinstance(out.type, TensorType)]
    results = tensors if option and not arrow else r.types(arrow)
    return r.add(replace(op, attributes=tuple(attributes.items())), *results)


@reads
def buffer_copy(r: Reader, source: Node, dest: Node, *types: Node) -> Sequence[Value]:
    operands = r.value(source, r.type(types[0])), r.value(dest, r.type(types[1]))
    return r.add(_named_op(r, "linalg.copy", operands[:1], operands[1:], {}))


def _named_op(
    r: Reader, name: str, inputs: tuple[Value, ...], outputs: tuple[Value, ...], options: Any
) -> Structured:
    if len(outputs) != 1:
        raise r.invalid(f"{name} has one output, not {len(outputs)}")
    try:
        definition = define(name, [value.type for value in inputs + outputs], options)
    except Declined as reason:
        raise r.invalid(str(reason)) from None
    return Structured(inputs, outputs, *definition, op_name=name)
