"""The text being read: places in it, its aliases, and the limits on reading it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jaxtile.errors import IRError, ParseError

MAX_CHARACTERS = 64 * 2**20
MAX_NESTING = 64  # of brackets, and of regions, calls and aliases inside one another
MAX_EXPANSION = 2 * 2**20  # characters that inlined calls and aliases may add
MAX_RANK = 32
MAX_DIVISIONS = 16  # in one result of an affine map

_LEAST_EXPANSION = 64  # what a short alias or function counts as
_LONGEST_QUOTE = 160
_BRACKETS = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|//.*|->|([(\[{<])|([)\]}>])')

Node = Any  # one of lark's trees or tokens, or None for an optional part that was left out


class Source:
    def __init__(self, text: str, file: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise ParseError(f"the text is longer than the limit of {MAX_CHARACTERS} characters")
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.file = file
        self.lines = self.text.split("\n")
        self.aliases: dict[str, Node] = {}
        self._depth = self._expanded = 0

    def check_brackets(self) -> None:
        depth = 0
        for match in _BRACKETS.finditer(self.text):
            depth += (match.lastindex == 1) - (match.lastindex == 2)
            if depth > MAX_NESTING:
                message = f"brackets nest deeper than the limit of {MAX_NESTING}"
                raise self.error_at(match.start(), message)

    def place(self, node: Node) -> tuple[int, int, str]:
        """Returns the line and column where `node` starts, and the text there."""
        start: Node = getattr(node, "meta", node)
        return start.line, start.column, self._quote(start.line, start.column)

    def _quote(self, line: int, column: int) -> str:
        text = self.lines[line - 1]
        start = max(0, column - _LONGEST_QUOTE // 2) if len(text) > _LONGEST_QUOTE else 0
        return text[start : start + _LONGEST_QUOTE].strip()

    def error(self, node: Node, message: str, kind: type[IRError] = ParseError) -> IRError:
        return kind(message, *self.place(node))

    def error_at(self, offset: int, message: str) -> ParseError:
        line = self.text.count("\n", 0, offset) + 1
        column = offset - self.text.rfind("\n", 0, offset)
        return ParseError(message, line, column, self._quote(line, column))

    def alias(self, name: Node) -> Node:
        if name not in self.aliases:
            raise self.error(name, f"{name} is not defined")
        return self.aliases[name]

    @contextmanager
    def inside(self, node: Node) -> Iterator[None]:
        if self._depth >= MAX_NESTING:
            message = f"regions, calls and aliases nest deeper than the limit of {MAX_NESTING}"
            raise self.error(node, message)
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def expanding(self, use: Node, definition: Node) -> Iterator[None]:
        """Reads a definition again, in the place of its use."""
        self._expanded += max(definition.meta.end_pos - definition.meta.start_pos, _LEAST_EXPANSION)
        if self._expanded > MAX_EXPANSION:
            message = f"calls and aliases expand beyond the limit of {MAX_EXPANSION} characters"
            raise self.error(use, message)
        with self.inside(use):
            yield
