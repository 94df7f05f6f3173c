"""Writes a budget warning: what is needed, the main causes, and the ways out."""

from __future__ import annotations

import math

from jaxtile.ir.function import Function
from jaxtile.memory.estimate import Memory
from jaxtile.planner.overrun.causes import Causes, Saved
from jaxtile.units import GiB, KiB, MiB, format_size

_MOST_CAUSES = 3
_LEAST_SHARE = 0.4  # of the largest cause, for another to be named too
_HEADROOM = 1.1  # the plan for another budget is not quite the same one
_NOTICEABLE = 1.1  # times XLA's count, above which an estimated cause seems to contradict it


def explain_overrun(
    title: str,
    function: Function,
    memory: Memory,
    budget: int,
    saved: Saved,
    counted: int | None = None,
) -> str:
    """Writes the warning for the call `title`. `counted` is XLA's count, if there is one."""
    estimate = memory.peak + saved.bytes + saved.moved
    needed, causes = counted or estimate, Causes(function, memory, saved)
    if estimate <= budget:
        amount = f"{format_size(needed)} of temporaries by XLA's count"
        found = [causes.of_excess(needed - estimate)]
    else:
        amount = f"about {format_size(needed)} of temporaries"
        found = [*causes.of_saving(), *causes.of_peak(budget)]
        explained = sum(cause.bytes for cause in found)
        if counted and needed > 2 * explained:
            found.append(causes.of_excess(needed - explained))
    found.sort(key=lambda cause: -cause.bytes)
    found = [cause for cause in found if cause.bytes >= _LEAST_SHARE * found[0].bytes]
    found = found[:_MOST_CAUSES]
    change = next((f", or {cause.advice}" for cause in found if cause.advice), "")
    limit = format_size(budget)
    if limit == format_size(needed):
        limit = f"a little less, at {limit}"
    headline = f"{title} needs {amount}; the budget is {limit}."
    if needed < estimate and any(cause.bytes > _NOTICEABLE * needed for cause in found):
        headline += " XLA counted that need. The sizes below are estimates, which err high."
    lines = [
        headline,
        *(cause.sentence for cause in found),
        f"Raise the budget to {_rounded_up(needed * _HEADROOM)}{change}.",
    ]
    return "\n  ".join(lines)


def explain_unchecked(title: str, estimate: int, budget: int, failure: str) -> str:
    """Writes the warning for a call whose estimate fits, but which XLA could not count."""
    return (
        f"{title} could not be checked against its budget of {format_size(budget)}: {failure}."
        f"\n  Its temporaries are estimated at {format_size(estimate)}, but XLA may need more."
        "\n  Lower it where XLA can compile it, or accept the estimate by leaving out strict=True"
        " and filtering BudgetWarning."
    )


def _rounded_up(size: float) -> str:
    """Rounds `size` up to two digits, and writes it as `memory=` takes it."""
    unit, name = next(
        (pair for pair in ((GiB, "GiB"), (MiB, "MiB")) if size >= pair[0]), (KiB, "KiB")
    )
    step = 10.0 ** (math.floor(math.log10(size / unit)) - 1)
    return f"{math.ceil(size / unit / step) * step:g} {name}"
