"""Gives `(e / sum(e)) @ v` an op after the product, which stands for its division."""

from __future__ import annotations

from dataclasses import replace

from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import RECHECK, Op
from jaxtile.ir.payloads import Contract
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.rewrites.edit import Edit
from jaxtile.tiling.rescaling import find_rescaling


def add_late_division(edit: Edit, op: Op) -> None:
    """Divides the product by 1, which is exact, in an op that takes over the division's label.

    A nest may keep the product undivided until its sum ends. With an op after it, that running sum
    is an intermediate, which an outer nest need not store whole.
    """
    is_product = isinstance(op, Structured) and isinstance(op.payload, Contract)
    rescaling = find_rescaling(edit.uses, op) if is_product else None
    if rescaling is None or not rescaling.normalizers:
        return
    b = Builder(op.origin)
    result = b.add(op, op.result.type).result
    for link in rescaling.normalizers:
        name, one = elementwise_name(link.op) or "", b.constant(1.0, result.dtype)
        result = b.elementwise(name, result, one)
        if all(edit.uses.only_user(each.op.result) for each in rescaling.chain[1:-1]):
            edit.replaced[link.op] = [replace(link.op, origin=link.op.origin.under(RECHECK))]
    edit.replace([op], b.ops, [result])
