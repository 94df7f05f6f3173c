"""What the user asked of a tiled function, as the primitive carries it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from jaxtile.schedule import ForGrad, Schedule

Role = Literal["call", "forward", "backward", "derived"]


@dataclass(frozen=True, repr=False)
class Options:
    name: str
    memory: int | None = None
    schedule: Schedule | None = None
    strict: bool = False
    role: Role = "call"  # as written, one of the two calls of `grad`, or any other derived call
    aim: int | None = None  # a budget to plan for, which the user did not promise anything by
    checked: bool = False  # whether it was traced under `checkify`

    @property
    def for_grad(self) -> ForGrad | None:
        return next((step for step in self.schedule or () if isinstance(step, ForGrad)), None)

    @property
    def limit(self) -> int | None:
        return min(filter(None, (self.memory, self.aim)), default=None)

    def __repr__(self) -> str:
        return self.name if self.role == "call" else f"{self.name}.{self.role}"
