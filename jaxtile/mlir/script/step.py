"""A transform script as a step of a schedule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from jaxtile.ir.function import Function
from jaxtile.mlir.script.ops import run
from jaxtile.mlir.script.statements import NamedSequence
from jaxtile.schedule.base import Step
from jaxtile.schedule.sequence import Schedule

MAIN = "__transform_main"


@dataclass(frozen=True, eq=False, repr=False)
class Script(Step):
    """Runs the `transform.named_sequence` called `entry_point` in `text`. Raises ParseError."""

    text: str
    entry_point: str = MAIN

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise self._invalid("text", "a string of MLIR text", self.text)
        self._text("entry_point", self.entry_point)
        self._read()

    def rewrite(self, function: Function) -> Function:
        (function,) = self.apply_to_all([function])
        return function

    def apply_to_all(self, functions: Sequence[Function]) -> list[Function]:
        """Runs the script on a module's functions, since a handle may point to ops in several."""
        return run(self._read(), functions)

    def _read(self) -> NamedSequence:
        from jaxtile.mlir.script.reading import read_sequence  # only now: it loads lark

        return read_sequence(self.text, self.entry_point)


def from_script(text: str, entry_point: str = MAIN) -> Schedule:
    """Returns a schedule that runs a script in MLIR's transform dialect. Other text is ignored."""
    return Schedule(Script(text, entry_point))
