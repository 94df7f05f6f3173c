"""A transform script as data."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple


class HandleName(NamedTuple):
    name: str
    number: int  # among the results of that name: `%loops#1`

    def __str__(self) -> str:
        return f"{self.name}#{self.number}" if self.number else self.name


class Packed(NamedTuple):
    """A list of sizes that is written `*(%handle)`: one for each op of the handle."""

    handle: HandleName


class Result(NamedTuple):
    handle: HandleName | None  # None if the script gives it no name
    op_name: str | None  # that its type requires of its ops


class Statement(NamedTuple):
    op: str  # the last part of its name, such as "tile_using_for"
    operands: tuple[HandleName, ...]
    options: Mapping[str, Any]
    results: tuple[Result, ...]
    place: tuple[int, int]  # its line and column


class NamedSequence(NamedTuple):
    root: HandleName
    statements: tuple[Statement, ...]
