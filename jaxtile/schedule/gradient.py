"""The step that extends a schedule to a function's gradient."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from jaxtile.ir.function import Function
from jaxtile.schedule.base import Step
from jaxtile.schedule.sequence import Schedule
from jaxtile.schedule.versions import ignoring_retired_options


@ignoring_retired_options
@dataclass(frozen=True, eq=False, repr=False)
class ForGrad(Step):
    """Steps for the two calls that `grad` derives. The function as written is left alone.

    `memory` is the budget that they were planned under. It decides what the forward call saves,
    and so which ops each call has. Where the steps do not fit a call, the planner takes over.
    """

    forward: Sequence[Step] = ()
    backward: Sequence[Step] = ()
    memory: int | str | None = None

    def __post_init__(self) -> None:
        self._set(forward=Schedule(self.forward), backward=Schedule(self.backward))
        if self.memory is not None:
            self._set(memory=self._size("memory", self.memory))

    def rewrite(self, function: Function) -> Function:
        return function
