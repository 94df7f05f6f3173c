"""What XLA's CPU backend leaves out of its count: the values inside a call of a library.

XLA hands a chain of ops, up to a whole attention, to a library that allocates for itself. The
library streams elementwise ops, but may store any product or reduction until its last use.
"""

from __future__ import annotations

import math
import re

_LIBRARY_CALL = re.compile(r"kind=kCustom, calls=(%[\w.-]+)")
_COMPUTATION = re.compile(r"^(%[\w.-]+) [^\n]*\{\n(.*?)^\}", re.M | re.S)
_INSTRUCTION = re.compile(
    r"^ *(?P<root>ROOT )?(?P<name>%[\w.-]+) = (?P<dtype>\w+)\[(?P<shape>[\d,]*)\]\S* "
    r"(?P<opcode>[\w-]+)\((?P<operands>[^)]*)\)",
    re.M,
)
_STORED = {"dot", "convolution", "reduce", "reduce-window"}
_LEAST_ELEMENT = 4  # bytes, since narrower types are summed in 32 bits


def library_scratch(hlo: str) -> int:
    """The most bytes that any one library call holds, given the text of a compiled module."""
    called = set(_LIBRARY_CALL.findall(hlo))
    bodies = (body for name, body in _COMPUTATION.findall(hlo) if name in called)
    return max(map(_peak, bodies), default=0)


def _peak(body: str) -> int:
    sizes: dict[str, int] = {}  # of the stored values
    sources: dict[str, set[str]] = {}  # the stored values that each value is streamed from
    spans: dict[str, list[int]] = {}
    instructions = list(_INSTRUCTION.finditer(body))
    for time, op in enumerate(instructions):
        name = op["name"]
        operands = re.findall(r"%[\w.-]+", op["operands"])
        sources[name] = {source for operand in operands for source in sources.get(operand, ())}
        for source in sources[name]:
            spans[source][1] = time
        if op["opcode"] in _STORED and not op["root"]:
            sources[name], spans[name] = {name}, [time, time]
            sizes[name] = _bytes(op["dtype"], op["shape"])
    held = (
        sum(sizes[name] for name, (first, last) in spans.items() if first <= time <= last)
        for time, _ in spans.values()
    )
    return max(held, default=0)


def _bytes(dtype: str, shape: str) -> int:
    bits = re.search(r"\d+", dtype)
    element = max(int(bits[0]) // 8 if bits else 0, _LEAST_ELEMENT)
    return element * math.prod(int(n) for n in shape.split(",") if n)
