"""Decides whether a call keeps to a budget: by the estimate where that is enough, else by XLA."""

from __future__ import annotations

import math
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import jax
from jax.extend import core

from jaxtile import lowering
from jaxtile.analysis.uses import makers_in
from jaxtile.backends import Backend
from jaxtile.compat import BARRIER_MAY_MIX
from jaxtile.errors import BudgetError, BudgetWarning
from jaxtile.frontend.jaxprs.program import equations, pruned, run_untiled, sizes_made, trace
from jaxtile.frontend.jaxprs.source import user_stack_level
from jaxtile.ir.types import byte_size
from jaxtile.memory.blind_spots import unmodelled_bytes
from jaxtile.planner import Plan, Planner
from jaxtile.planner.overrun import Saved, explain_overrun
from jaxtile.schedule import Schedule
from jaxtile.transform.compilation import xla_count
from jaxtile.transform.compilation.meshes import run_on_mesh
from jaxtile.transform.compilation.placement import Placement, Run
from jaxtile.transform.compilation.planning import (
    budget_of,
    first_plan,
    plan_within,
    planner_for,
    saved_values,
    with_room_to_spare,
)
from jaxtile.transform.options import Options, Promise

_UNTILED_SLACK = 4  # times all of a small call's values, which its budget could hold
_NEGLIGIBLE = 8  # values of this fraction of a budget are not worth a rewrite
_MOST_UNFORESEEN_COPIES = 4  # of the largest value
_MOST_OPS = 3000  # above which a compilation is too slow to spend on such copies alone
_MOST_REORDERED = 0.4  # of the peak, that XLA's order of ops may add in a program that long
_MOST_REPLANS = 3
SHRINK = 0.9  # beyond what XLA's count was over by
_LEAST_SHARE = 0.25  # of a plan's memory, for the next to aim at
_MOST_OVERESTIMATED = 4  # times a tiled plan's estimate, for the untiled call to be worth a count
_TITLES = {
    "call": "{}",
    "forward": "Differentiating {}",
    "linear": "The tangent of {}",
    "backward": "The backward pass of {}",
    "derived": "{}, as vmap or a derivative transforms it,",
}


class Checked(NamedTuple):
    plan: Plan
    run: Run
    bytes: int  # on each device, with what the call saves
    is_counted: bool  # by XLA, and not estimated


@dataclass
class Call:
    """One call of the primitive as it is being lowered, and the owner of its budget."""

    jaxpr: core.Jaxpr
    options: Options
    backend: Backend
    placement: Placement
    _counts: dict[Schedule, Checked] = field(default_factory=dict)

    @property
    def whole(self) -> Call:
        """The call on whole arrays, of which this may be one device's part."""
        return self

    @cached_property
    def budget(self) -> int:
        return budget_of(self.jaxpr, self.options, self.backend)

    @cached_property
    def is_small(self) -> bool:
        """Whether tiling has nothing to gain, unless XLA needs more than the values show."""
        aim = self.options.aim or self.budget
        fits = _UNTILED_SLACK * sum(self._sizes) + self.options.held <= aim
        is_fast = max(self._sizes, default=0) <= (self.backend.tiles_for_speed_above or aim)
        return fits and is_fast and self.options.schedule is None

    @cached_property
    def planner(self) -> Planner:
        return planner_for(self.jaxpr, self.options, self.backend, self.placement.devices)

    @cached_property
    def plan(self) -> Plan:
        if self.is_small and self.planner.untiled.peak_bytes <= (self.options.aim or self.budget):
            return self.planner.untiled
        return first_plan(self.planner, self.jaxpr, self.options)

    def runner(self, plan: Plan) -> Run:
        run = self._on_its_own_arrays(plan)
        return run if self._runs_as_written(plan) else partial(run_on_mesh, run, self.jaxpr)

    def _on_its_own_arrays(self, plan: Plan) -> Run:
        if self._runs_as_written(plan):
            return partial(run_untiled, self.jaxpr)
        workarounds = replace(self.backend.workarounds, sharded=self.placement.devices > 1)
        as_traced = jax.default_matmul_precision(None)  # each product has its precision by now
        return as_traced(lambda *xs: lowering.run(plan.function, xs, workarounds))

    def checked(self, budget: int, strict: bool, is_promised: bool = True) -> Checked:
        """The plan, or one that comes nearer to `budget` by XLA's count.

        The default budget is not promised, so XLA is asked about it only before a complaint.
        """
        found = self.plan
        is_over = found.peak_bytes > budget
        spared = with_room_to_spare(budget, self.jaxpr, self.options)
        aim = min(max(spared, found.peak_bytes), budget)
        in_doubt = strict or is_over or (is_promised and self._may_exceed(found, aim))
        if not (in_doubt and self.placement.has_compiler):
            return Checked(found, self._isolated(self.runner(found)), found.peak_bytes, False)
        best = self._counted(found)
        steps = self.options.steps
        is_given = found.schedule == steps and (bool(steps) or self.options.role == "call")
        if is_given or not best.is_counted:
            return best
        if not is_over:  # otherwise the planner has already found that no tiles are small enough
            best = self._shrunk(best, aim, budget)
        return best if best.bytes <= budget else self._untiled_if_it_fits(best, budget)

    def overrun(self, checked: Checked, budget: int) -> str | None:
        """Why `checked` does not fit `budget`, or None if it does."""
        if checked.bytes <= budget:
            return None
        plan, marked = checked.plan, set(saved_values(self.jaxpr))
        outputs = enumerate(self.jaxpr.outvars)
        results = [n for n, atom in outputs if isinstance(atom, core.Var) and atom in marked]
        saved = Saved(plan.saved, results, self.options.held)
        title = _TITLES[self.options.role].format(self.options.name)
        return explain_overrun(title, plan.function, plan.memory, budget, saved, checked.bytes)

    @cached_property
    def _sizes(self) -> list[int]:
        return [size for eqn in equations(self.jaxpr) for size in sizes_made(eqn)]

    def _left_unbuilt(self, plan: Plan) -> list[int]:
        """The sizes of the values that importing alone shrinks, such as broadcasts."""
        kept = (byte_size(value.type) for value in makers_in(plan.function))
        largest = max(kept, default=0)
        return [size for size in self._sizes if size > largest]

    def _runs_as_written(self, plan: Plan) -> bool:
        if plan.schedule:
            return False
        negligible = (self.options.aim or self.budget) // _NEGLIGIBLE
        return self.is_small or max(self._left_unbuilt(plan), default=0) <= negligible

    def _may_exceed(self, plan: Plan, aim: int) -> bool:
        """Whether what the estimate does not see could take `plan` over `aim`."""
        unseen = unmodelled_bytes(plan.function)
        if self._runs_as_written(plan):
            unseen += sum(self._left_unbuilt(plan))
        ops = list(plan.function.body.walk_with_callees())
        unseen += max(map(self.backend.buffers.library_workspace, ops), default=0)
        if len(ops) <= _MOST_OPS:
            unseen += _MOST_UNFORESEEN_COPIES * plan.memory.largest
        else:
            unseen += int(_MOST_REORDERED * plan.memory.peak)
        return plan.peak_bytes + unseen > aim

    def _isolated(self, run: Run) -> Run:
        """Kept from overlapping other calls. A branch would hide shardings, so needs one device."""
        if self.options.role == "backward" and not BARRIER_MAY_MIX:
            run = xla_count.after_all_operands(run)  # the transpose could bar only each by itself
        is_plain = self.placement.is_one_device and not self.jaxpr.effects
        overlaps = self.options.role != "call" and self.backend.overlaps_calls
        is_bounded = self.options.memory is not None and not self.is_small
        return (
            xla_count.in_isolation(run, self.jaxpr) if is_plain and overlaps and is_bounded else run
        )

    def _counted(self, plan: Plan) -> Checked:
        if plan.schedule not in self._counts:
            avals = [var.aval for var in self.whole.jaxpr.invars]
            # The count's own `jit` drops dead code, so the program that is emitted must too.
            run: Run = pruned(trace(self._isolated(self.runner(plan)), avals))
            count = xla_count.counted(run, self.placement, self.backend, self.options.name)
            if count is None:
                self._counts[plan.schedule] = Checked(plan, run, plan.peak_bytes, False)
            else:
                # The estimate holds for any sharding, and the count for the one that it assumed.
                if plan.peak_bytes + unmodelled_bytes(plan.function) > self.budget:
                    run = self.placement.pinned(run)
                self._counts[plan.schedule] = Checked(plan, run, count + plan.saved, True)
        return self._counts[plan.schedule]

    def _shrunk(self, first: Checked, aim: int, budget: int) -> Checked:
        best = last = first
        saved = first.plan.saved
        for _ in range(_MOST_REPLANS):
            if last.bytes <= aim:
                break
            share = max(SHRINK * (aim - saved) / (last.bytes - saved), _LEAST_SHARE)
            lower = min(saved + math.ceil(last.plan.memory.peak * share), self.budget)
            smaller = plan_within(self.planner, self.jaxpr, self.options, lower)
            if smaller.schedule == last.plan.schedule:
                break
            last = self._counted(smaller)
            # Smaller tiles are slower, so they are kept only if they fit or come far closer.
            if last.bytes <= min(budget, best.bytes) or last.bytes <= best.bytes / 2:
                best = last
        return best

    def _untiled_if_it_fits(self, tiled: Checked, budget: int) -> Checked:
        """XLA may fuse or shard away what the planner set out to tile, and loops can undo that."""
        untiled = self.planner.untiled
        if untiled.peak_bytes > _MOST_OVERESTIMATED * tiled.plan.peak_bytes:
            return tiled
        found = self._counted(untiled)
        return found if found.bytes <= budget else tiled


def complain(message: str, promise: Promise | Options) -> None:
    if promise.strict:
        raise BudgetError(message)
    warnings.warn(message, BudgetWarning, stacklevel=user_stack_level())
