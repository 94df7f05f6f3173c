"""Names ops and lines of code briefly, as their author would."""

from __future__ import annotations

import linecache
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

from jaxtile.ir.ops import Op, Origin

_NOTEBOOK_CELL = re.compile(r"ipykernel_\d+|<ipython-input-")


def short_place(origin: Origin) -> str:
    if not origin.file:
        return "unknown"
    name = "cell" if _NOTEBOOK_CELL.search(origin.file) else PurePath(origin.file).name
    return f"{name}:{origin.line}"


def with_short_places(text: str, ops: Iterable[Op]) -> str:
    for origin in {op.origin.place: op.origin for op in ops if op.origin.file}.values():
        text = text.replace(origin.place, short_place(origin))
    return text


def source_line(origin: Origin) -> str:
    return linecache.getline(origin.file, origin.line).strip()


def kind_of(op: Op) -> str:
    return op.origin.kind or op.name


def tally(kinds: Iterable[str]) -> str:
    """Lists kinds with their counts, as in "2 dot_general, exp"."""
    return ", ".join(kind if n == 1 else f"{n} {kind}" for kind, n in Counter(kinds).items())
