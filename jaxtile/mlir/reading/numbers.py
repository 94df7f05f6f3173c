"""Reads numbers, strings and dense arrays."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np

from jaxtile.ir.scalars.signatures import part_of
from jaxtile.ir.text.literals import as_array, numpy_dtype, type_text
from jaxtile.ir.types import BOOL, DType
from jaxtile.mlir.reading.source import Node, Source

_INTEGER = re.compile(r"-?(0x[0-9A-Fa-f]{1,32}|[0-9]{1,32})")
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.)")


def read_integer(source: Source, token: Node, bits: int = 64, signless: bool = False) -> int:
    """Reads an integer of that width. A signless one may be written as its unsigned value."""
    if _INTEGER.fullmatch(token):
        number = int(token, 16 if "x" in token else 10)
        if -(2 ** (bits - 1)) <= number < 2 ** (bits - 1 + signless):
            return number
    raise source.error(token, f"expected an integer of at most {bits} bits, not {token[:40]}")


def read_string(text: str) -> str:
    def unescape(match: re.Match[bytes]) -> bytes:
        code = match[1]
        return bytes([int(code, 16)]) if code[1:] else {b"n": b"\n", b"t": b"\t"}.get(code, code)

    return _ESCAPE.sub(unescape, text[1:-1].encode(errors="replace")).decode(errors="replace")


def read_element(source: Source, node: Node, dtype: DType) -> Any:
    """Reads one number, as a NumPy scalar of its type."""
    is_pair = not isinstance(node, str) and node.data == "pair"
    if dtype.kind == "complex" and is_pair:
        parts = (read_element(source, part, part_of(dtype)) for part in node.children)
        return as_array(complex(*parts), dtype)[()]
    if node in ("true", "false") and dtype == BOOL:
        return np.bool_(node == "true")
    if getattr(node, "type", None) != "NUMBER" or dtype.kind in ("complex", "opaque"):
        raise source.error(node, f"expected an element of type {type_text(dtype)}")
    if dtype.kind == "float" and "x" not in node:
        return as_array(float(node), dtype)[()]
    number = read_integer(source, node, dtype.bits, signless=True)
    if dtype.kind != "float":
        return as_array(number, dtype)[()]
    if node.startswith("-"):
        raise source.error(node, "a hexadecimal float is a pattern of bits, and takes no sign")
    return np.frombuffer(number.to_bytes(dtype.bits // 8, "little"), numpy_dtype(dtype))[0]


def read_dense(source: Source, node: Node, shape: tuple[int, ...], dtype: DType) -> Any:
    """Returns the array that `dense<...>` holds, or its one element if it is a splat."""
    content = node.children[0]
    if dtype.kind == "opaque":
        raise source.error(node, f"elements of type {type_text(dtype)} cannot be written")
    if content is None:
        if math.prod(shape):
            raise source.error(node, "only an empty tensor can have no elements")
        return as_array(0, dtype)[()]
    if getattr(content, "type", None) == "STRING":
        return _read_blob(source, content, shape, dtype)
    if getattr(content, "data", None) != "elements":
        return read_element(source, content, dtype)
    level = [content]
    for size in shape:
        for row in level:
            if getattr(row, "data", None) != "elements" or len(row.children) != size:
                raise source.error(row, f"expected a list of {size} elements")
        level = [item for row in level for item in row.children]
    elements = [read_element(source, item, dtype) for item in level]
    return (
        np.array(elements, numpy_dtype(dtype)).reshape(shape) if level else as_array(0, dtype)[()]
    )


def _read_blob(source: Source, token: Node, shape: tuple[int, ...], dtype: DType) -> Any:
    if not re.fullmatch(r'"0x[0-9A-Fa-f]+"', token) or len(token) % 2:
        raise source.error(token, "expected whole bytes in hexadecimal, after 0x")
    data, count, held = bytes.fromhex(token[3:-1]), math.prod(shape), numpy_dtype(dtype)
    if dtype == BOOL and len(data) == -(-count // 8):
        bits = np.unpackbits(np.frombuffer(data, np.uint8), count=count, bitorder="little")
        return bits.astype(bool).reshape(shape)
    if len(data) not in (held.itemsize, held.itemsize * count):
        raise source.error(token, f"expected {held.itemsize * count} bytes, not {len(data)}")
    array = np.frombuffer(data, np.uint8) != 0 if dtype == BOOL else np.frombuffer(data, held)
    return array.reshape(shape) if array.size == count else array[0]
