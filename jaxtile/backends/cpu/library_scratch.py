"""Counts the memory that the libraries of XLA's CPU backend allocate, which XLA leaves out.

XLA hands a chain of ops, up to a whole attention, to a library that streams elementwise ops, but
may store any product or reduction until its last use. Transforms, sorts and factorizations have
working arrays too. The sizes here were measured as the growth of a process.
"""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from jaxtile import compat
from jaxtile.units import MiB

_LIBRARY_CALL = re.compile(r"kind=kCustom, calls=(%[\w.-]+)")
_COMPUTATION = re.compile(r"^(?:ENTRY )?(%[\w.-]+) [^\n]*\{\n(.*?)^\}", re.M | re.S)
_INSTRUCTION = re.compile(r"^ *(ROOT )?(%[\w.-]+) = (.*?) ([a-z][\w-]*)\(([^)]*)\)(.*)", re.M)
_ARRAY = re.compile(r"(?:pred|[a-z]+(\d+)\w*)\[([\d,]*)\]")
_HAS_WORKING_ARRAYS = re.compile(r' (sort|fft)\(|"lapack_')
_STORED = {"dot", "convolution", "reduce", "reduce-window"}
_LEAST_ELEMENT = 4  # bytes, since narrower types are summed in 32 bits
_BLOCK = MiB  # up to which a packed operand is a thread's fixed working block, like its stack
_PANEL = 64  # columns of a product that each thread packs, where the library does not stream
_CHIRP = 6  # copies of a line whose length has a large prime factor
_SMALL_PRIMES = 2 * 3 * 5 * 7 * 11 * 13
_LAPACK_COPIES = {"syevd": 2, "heevd": 2, "gesdd": 4}  # of one matrix


class _Op(NamedTuple):
    is_root: bool
    opcode: str
    shape: list[int]  # of its first result
    element: int  # bytes, of all its results together
    operands: list[str]
    attributes: str

    @property
    def bytes(self) -> int:
        return self.element * math.prod(self.shape)

    def numbers(self, attribute: str) -> list[int]:
        found = re.search(rf"\b{attribute}=(\S*)", self.attributes)
        return _numbers(found[1]) if found else []


def library_scratch(hlo: str, threads: int = 1) -> int:
    """Returns the most bytes that any one library call holds, given a compiled module's text."""
    called, sizes = set(_LIBRARY_CALL.findall(hlo)), [0]
    for name, body in _COMPUTATION.findall(hlo):
        ops = _parsed(body) if name in called or _HAS_WORKING_ARRAYS.search(body) else {}
        if name in called:
            packed = (_packed(op, ops, threads) for op in ops.values())
            sizes.append(_stored(ops) + sum(size for size in packed if size > _BLOCK))
        sizes += (_working(op, ops, threads) for op in ops.values())
    return max(sizes)


def _parsed(body: str) -> dict[str, _Op]:
    ops = {}
    for root, name, types, opcode, operands, attributes in _INSTRUCTION.findall(body):
        arrays = _ARRAY.findall(types) or [("", "")]
        element = sum(max(int(bits or 0) // 8, _LEAST_ELEMENT) for bits, _ in arrays)
        names = re.findall(r"%[\w.-]+", operands)
        ops[name] = _Op(bool(root), opcode, _numbers(arrays[0][1]), element, names, attributes)
    return ops


def _stored(ops: dict[str, _Op]) -> int:
    sources: dict[str, set[str]] = {}  # the stored values that each value is streamed from
    spans: dict[str, list[int]] = {}
    for time, (name, op) in enumerate(ops.items()):
        sources[name] = {source for operand in op.operands for source in sources.get(operand, ())}
        for source in sources[name]:
            spans[source][1] = time
        if op.opcode in _STORED and not op.is_root:
            sources[name], spans[name] = {name}, [time, time]
    held = (
        sum(ops[name].bytes for name, (first, last) in spans.items() if first <= time <= last)
        for time, _ in spans.values()
    )
    return max(held, default=0)


def _packed(op: _Op, ops: dict[str, _Op], threads: int) -> int:
    """Returns the size of the copy that the library lays out for a product or a convolution."""
    if op.opcode not in ("dot", "convolution"):
        return 0
    left, right = (ops[name] for name in op.operands)
    is_reduced = any(other.opcode == "reduce" for other in ops.values())
    if op.opcode == "dot":
        if compat.LIBRARY_PACKS_WHOLE and is_reduced:
            return right.bytes
        terms = math.prod(right.shape[axis] for axis in op.numbers("rhs_contracting_dims"))
        panels = min(right.bytes, threads * _PANEL * terms * right.element)
        return 0 if compat.LIBRARY_STREAMS else panels
    if compat.LIBRARY_STREAMS and not is_reduced:
        return 0
    if op.numbers("pad") and not compat.LIBRARY_STREAMS:
        return left.bytes
    labels = op.attributes.partition("dim_labels=")[2].split("_")[1]
    features, (groups,) = right.shape[labels.index("o")], op.numbers("feature_group_count") or [1]
    return math.prod(op.shape) * right.bytes * groups // features**2  # every window, written out


def _working(op: _Op, ops: dict[str, _Op], threads: int) -> int:
    """Returns the size of the working arrays of a sort, a transform or a factorization."""
    if op.opcode == "sort":
        return compat.SORT_COPIES * op.element * op.shape[op.numbers("dimensions")[0]]
    if op.opcode == "fft":
        source, lengths = ops[op.operands[0]], op.numbers("fft_length")
        elements = max(math.prod(op.shape), math.prod(source.shape))
        lines = (min(threads * n, elements) * _copies_of_line(n) for n in filter(None, lengths))
        is_copied = "IRFFT" in op.attributes and len(lengths) > 1
        return max(lines, default=0) * max(op.element, source.element) + is_copied * source.bytes
    routine = op.opcode == "custom-call" and re.search(r'"lapack_\w(\w+?)_ffi"', op.attributes)
    if routine and routine[1] in _LAPACK_COPIES:
        matrix = ops[op.operands[0]]
        return _LAPACK_COPIES[routine[1]] * matrix.element * min(matrix.shape[-2:]) ** 2
    return 0


def _copies_of_line(length: int) -> int:
    return _CHIRP if pow(_SMALL_PRIMES, length.bit_length(), length) else 1


def _numbers(text: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", text)))
