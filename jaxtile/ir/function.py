"""Functions and modules, the units that are rewritten, printed and lowered."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jaxtile.ir.expansion import in_mlir_ops
from jaxtile.ir.ops import Block, Op
from jaxtile.ir.text.printer import print_functions


@dataclass(frozen=True, slots=True, eq=False)
class Function:
    name: str
    body: Block
    analyses: dict[type, Any] = field(default_factory=dict, init=False, repr=False)  # a cache

    def walk(self) -> Iterator[Op]:
        """Every op as it prints, so with loops for a nest. `body.walk()` has the nest itself."""
        return in_mlir_ops(self.body).walk()

    def with_body(self, body: Block) -> Function:
        return self if body is self.body else Function(self.name, body)

    def text(self, nests: bool = False) -> str:
        """Returns MLIR text. With `nests`, each nest stays one op, and is not written as loops."""
        return print_functions([(self.name, self.body)], nests)

    def __str__(self) -> str:
        return self.text()


@dataclass(frozen=True, slots=True, eq=False)
class Module:
    functions: tuple[Function, ...]

    def __getitem__(self, name: str) -> Function:
        for function in self.functions:
            if function.name == name:
                return function
        names = ", ".join(function.name for function in self.functions) or "none"
        raise KeyError(f"the module has no function {name!r}; it has {names}")

    def __str__(self) -> str:
        return print_functions(((each.name, each.body) for each in self.functions), nests=False)
