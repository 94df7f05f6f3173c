"""A sequence of steps, and how it is applied."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from itertools import takewhile

from jaxtile.analysis.uses import Uses
from jaxtile.errors import ScheduleError
from jaxtile.ir.function import Function
from jaxtile.ir.labels import labelled
from jaxtile.rewrites.canonical.canonicalize import resolve_dims
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.nests.one_copy import tile_soundly
from jaxtile.schedule.base import Step
from jaxtile.schedule.planned import BatchedStep
from jaxtile.schedule.selectors import Selector, opened_for

VERSION = 3  # of the labels and steps. versions.py migrates the schedules of earlier ones.


class Schedule(tuple[Step, ...]):
    """Steps in order, which print as Python to paste into `jaxtile.tile(schedule=...)`.

    `version` says which release's labels the steps use. A plain list of steps has none.
    """

    version: int | None

    def __new__(cls, steps: Iterable[Step] | Step = (), version: int | None = None) -> Schedule:
        if version is not None and version not in range(1, VERSION + 1):
            raise ScheduleError(
                f"this jaxtile reads schedules of versions 1 to {VERSION}, not {version!r}. "
                "Upgrade jaxtile, or print the schedule again with jaxtile.explain."
            )
        is_list = isinstance(steps, Iterable) and not isinstance(steps, str)
        items = tuple(steps) if is_list else (steps,)  # type: ignore[arg-type]
        for item in items:
            if not isinstance(item, Step):
                raise ScheduleError(
                    f"a schedule is a list of steps from jaxtile.schedule, and {item!r} is not one"
                )
        self = super().__new__(cls, items)  # type: ignore[arg-type]
        self.version = version or (steps.version if isinstance(steps, Schedule) else None)
        return self

    def apply(self, function: Function) -> Function:
        pending = deque(self)
        while pending:
            step = pending.popleft()
            if isinstance(step, BatchedStep):
                function = resolve_dims(_apply_batch(step, pending, function))
            else:
                function = step.apply(function)
        return function

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | tuple) and tuple(self) == tuple(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __repr__(self) -> str:
        if not self:
            return "[]"
        listed = "[\n" + "".join(f"    {step},\n" for step in self) + "]"
        return f"Schedule({listed}, version={self.version})" if self.version else listed


def apply(steps: Iterable[Step], function: Function) -> Function:
    return Schedule(steps).apply(function)


def _apply_batch(first: BatchedStep, pending: deque[Step], function: Function) -> Function:
    """Applies `first`, and takes from `pending` the steps of its type that name other ops."""
    batch, function = [first], labelled(function)
    labels = Selector(Uses.of(function)).labels
    later = takewhile(lambda step: isinstance(step, type(first)), pending)
    named = [selector for step in later for selector in step.selectors if selector in labels]
    function = opened_for(function, [*first.selectors, *named])

    def record(edit: Edit) -> None:
        select = Selector(edit.uses)

        def names_untouched_ops(step: BatchedStep) -> bool:
            ops = [select.labels.get(selector) for selector in step.selectors]
            return all(op is not None and op not in edit.replaced for op in ops)

        shares = names_untouched_ops(first)
        for step in batch:
            with step.explaining():
                step.record(edit, select)
            following = pending[0] if shares and pending and step is batch[-1] else None
            if isinstance(following, type(first)) and names_untouched_ops(following):
                batch.append(following)
                pending.popleft()

    with first.explaining():
        return first.finish(tile_soundly(function, record))
