"""The several syntaxes that MLIR has for named ops."""

from __future__ import annotations

from collections.abc import Callable

from jaxtile.ir.affine import IndexingMap
from jaxtile.ir.named import written_as
from jaxtile.ir.named.axiswise import MAP, REDUCE, SOFTMAX
from jaxtile.ir.structured import Structured
from jaxtile.ir.text.literals import Verbatim, as_array, attribute_text
from jaxtile.ir.text.names import arrow_text, attributes_text
from jaxtile.ir.types import INDEX

WITH_BODY = (MAP, REDUCE)
# Their results are not written, and MLIR wants an extent to be `?` in every operand or in none.
AXIS_FOR_AXIS = (*WITH_BODY, "linalg.transpose", "linalg.broadcast")

KIND, CAST = "#linalg.elementwise_kind", "#linalg.type_fn"


def is_written_by_name(op: Structured) -> bool:
    if written_as(op) is None:
        return False
    if op.name not in AXIS_FOR_AXIS:
        return True
    pairs = zip(op.inputs + op.outputs, op.maps)
    extents = {axis for value, indexing in pairs for axis in zip(indexing.plain, value.shape)}
    return len(extents) == len(op.iterators)


def named_text(op: Structured, operands: str, alias: Callable[[IndexingMap], Verbatim]) -> str:
    """Writes all of a named op but its body."""
    options = written_as(op) or {}

    def axes(key: str) -> str:
        return f" {key} = {attribute_text(options[key])}" if key in options else ""

    if op.name in AXIS_FOR_AXIS:
        ending = axes("permutation") + axes("dimensions") + attributes_text(op.attributes)
        return f"{op.name} {operands}{ending}"
    head = f" kind={KIND}<{options['kind']}>" if "kind" in options else ""
    if "indexing_maps" in options:
        head += f" indexing_maps = {attribute_text(tuple(map(alias, op.maps)))}"
    steps = (key for key in ("strides", "dilations") if key in options)
    own = [(key, as_array(list(options[key]), INDEX)) for key in steps]
    cast = [("cast", Verbatim(f"{CAST}<{options['cast']}>"))] if "cast" in options else []
    head += attributes_text((*own, *cast, *op.attributes))
    if op.name == SOFTMAX:
        head += f" dimension({options['dimension']})"
    return f"{op.name}{head} {operands}{arrow_text(op.results)}"
