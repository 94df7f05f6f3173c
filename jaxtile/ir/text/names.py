"""Short names for values in printed text, which depend only on the order of definitions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from jaxtile.ir.ops import Op, Size
from jaxtile.ir.payloads import Params
from jaxtile.ir.text.literals import dictionary_text, type_text
from jaxtile.ir.types import Value

LOOP_LETTERS = "ijklmnopqr"


def types_of(values: Iterable[Value]) -> str:
    return ", ".join(type_text(value.type) for value in values)


def arrow_text(results: Sequence[Value]) -> str:
    if len(results) == 1:
        return f" -> {types_of(results)}"
    return f" -> ({types_of(results)})" if results else ""


def signature_text(op: Op) -> str:
    return f"({types_of(op.operands)}){arrow_text(op.results) or ' -> ()'}"


def attributes_text(params: Params) -> str:
    return f" {dictionary_text(params)}" if params else ""


class Names:
    def __init__(self) -> None:
        self.names: dict[Value, str] = {}
        self.visible: list[str] = []  # the stem of each name in scope
        self.counts: Counter[str] = Counter()
        self.result_stem = ""

    def define(self, value: Value, stem: str) -> str:
        count = self.counts[stem]
        self.counts[stem] += 1
        self.visible.append(stem)
        numbered = stem in ("", "arg", "t")
        self.names[value] = f"%{stem}{count if numbered else f'_{count}' if count else ''}"
        return self.names[value]

    @contextmanager
    def scope(self, result_stem: str | None = None) -> Iterator[None]:
        """Frees the names defined inside for later use. Numbers run on through the function."""
        depth, outer = len(self.visible), self.result_stem
        self.result_stem = result_stem or outer
        yield
        self.counts.subtract(filter(None, self.visible[depth:]))
        del self.visible[depth:]
        self.result_stem = outer

    def uses(self, *values: Size) -> str:
        names = self.names
        return ", ".join(
            names.get(value, "%undefined") if isinstance(value, Value) else str(value)
            for value in values
        )

    def typed(self, values: Sequence[Value]) -> str:
        return f"{self.uses(*values)} : {types_of(values)}" if values else ""

    def declared(self, values: Sequence[Value], stem: str) -> str:
        return ", ".join(f"{self.define(v, stem)}: {type_text(v.type)}" for v in values)

    def bound(self, args: Sequence[Value], inits: Sequence[Value], stem: str) -> str:
        return ", ".join(f"{self.define(a, stem)} = {self.uses(i)}" for a, i in zip(args, inits))

    def variable(self, value: Value) -> str:
        return self.define(value, min(LOOP_LETTERS, key=lambda letter: self.counts[letter]))
