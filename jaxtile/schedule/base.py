"""What all steps share: they are checked when made, and print as Python."""

from __future__ import annotations

import json
import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, fields
from typing import Any, TypeVar

from jaxtile.errors import Declined, ScheduleError
from jaxtile.ir.function import Function
from jaxtile.ir.labels import labelled
from jaxtile.ir.ops import Op
from jaxtile.rewrites.canonical.canonicalize import resolve_dims
from jaxtile.schedule.selectors import opened_for, summary
from jaxtile.units import parse_size

V = TypeVar("V")


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """A rewrite as plain data. Two steps are equal when they print alike."""

    def apply(self, function: Function) -> Function:
        """Returns the rewritten function, or raises ScheduleError if the step cannot apply."""
        if not isinstance(function, Function):
            raise TypeError(f"a step applies to an ir.Function, not to {type(function).__name__}")
        with self.explaining():
            return resolve_dims(self.rewrite(opened_for(labelled(function), self.selectors)))

    @property
    def selectors(self) -> Sequence[str]:
        """The selectors of the ops that this step rewrites."""
        return ()

    def rewrite(self, function: Function) -> Function:
        """Rewrites `function`, which has a label on each op that can be selected, or declines."""
        raise NotImplementedError

    @contextmanager
    def explaining(self, *ops: Op) -> Iterator[None]:
        """Turns a declined rewrite into an error that names this step, and the loops of `ops`."""
        try:
            yield
        except Declined as reason:
            lines = [f"{self} cannot apply: {reason}", *(f"  {summary(op)}" for op in ops)]
            raise ScheduleError("\n".join(lines)) from None

    def __repr__(self) -> str:
        shown = [
            ("" if field.default is MISSING else f"{field.name}=") + _source(value)
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Step) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def _set(self, **values: Any) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _invalid(self, name: str, wanted: str, value: object) -> ScheduleError:
        return ScheduleError(f"{type(self).__name__}: {name} must be {wanted}; got {value!r}")

    def _text(self, name: str, value: object) -> str:
        if not isinstance(value, str) or not value:
            raise self._invalid(name, "a string that is not empty", value)
        return value

    def _count(self, name: str, value: object, least: int = 0) -> int:
        if not isinstance(value, numbers.Integral) or isinstance(value, bool) or int(value) < least:
            raise self._invalid(name, f"an integer of at least {least}", value)
        return int(value)

    def _counts(self, name: str, values: object) -> tuple[int, ...]:
        if not isinstance(values, Iterable) or isinstance(values, str | Mapping):
            raise self._invalid(name, "a sequence of integers, one for each loop", values)
        return tuple(self._count(f"each of {name}", value) for value in values)

    def _size(self, name: str, value: object) -> int | str:
        """Checks a number of bytes, and returns it in the largest unit that gives it exactly."""
        try:
            count = byte_count(value if isinstance(value, str) else self._count(name, value))
        except ValueError:
            raise self._invalid(name, 'a number of bytes, or a string like "4MiB"', value) from None
        units = ((unit, 1024**power) for power, unit in ((3, "GiB"), (2, "MiB"), (1, "KiB")))
        return next((f"{count // n}{unit}" for unit, n in units if count and not count % n), count)


def byte_count(size: int | str) -> int:
    return parse_size(size, "a size") if isinstance(size, str) else size


class FrozenMap(Mapping[str, V]):
    def __init__(self, items: Mapping[str, V]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: str) -> V:
        return self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return _source(self)


def _source(value: object) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, tuple):
        return f"[{', '.join(map(_source, value))}]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_source(k)}: {_source(v)}" for k, v in value.items()) + "}"
    return repr(value)
