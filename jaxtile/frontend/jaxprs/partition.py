"""Splits a list in two by a mask, and joins the parts again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any


def picked(mask: Sequence[bool], items: Iterable[Any], keep: bool = True) -> list[Any]:
    return [item for chosen, item in zip(mask, items) if chosen == keep]


def merged(mask: Sequence[bool], trues: Iterable[Any], falses: Iterable[Any]) -> list[Any]:
    sources = iter(falses), iter(trues)
    return [next(sources[bool(chosen)]) for chosen in mask]
