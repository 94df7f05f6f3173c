"""Runs a case with and without the decorator, and compares results and memory."""

import contextlib
import math
import re
import warnings
from dataclasses import dataclass, replace
from unittest import mock

import jax

import jaxtile
from jaxtile.backends.cpu.library_scratch import library_scratch
from jaxtile.transform.compilation.budget import Compilation
from jaxtile.transform.compilation.placement import Placement
from tests.fuzz.programs.judge import judge
from tests.fuzz.programs.running import ONE_THREAD, QUICK_COMPILE, decorated, inputs_of, transformed
from tests.nudging import nudged

FLOOR = 4096  # bytes beyond the budget, for the code around the calls that a transformation derives


class OverBudget(AssertionError):
    pass


@dataclass(frozen=True)
class Outcome:
    tiled: bool
    warned: bool
    excused: bool  # its results differ, but only where the original has a near tie by chance
    steps: frozenset[str]  # the kinds of step in the schedules of its calls


@contextlib.contextmanager
def _recording_steps():
    kinds, checked = set(), Compilation.checked

    def recorded(*args):
        found = checked(*args)
        kinds.update(re.findall(r"\b[A-Z]\w+(?=\()", "".join(map(repr, found.plan.schedule))))
        return found

    with mock.patch.object(Compilation, "checked", recorded):
        yield kinds


def check(case, values_only=False):
    """`values_only` asks XLA for no count and no fast code, and so takes about half the time.

    Nor does a nudged case ask for them: its nudges take memory, and keep XLA from contracting ops.
    """
    is_counted = not (values_only or case.nudged)
    counting = mock.patch.object(Placement, "has_compiler", is_counted)
    with jax.enable_x64(case.x64):
        function = case.function()
        inputs = inputs_of(case, function)
        original = jax.jit(transformed(case, function)).lower(*inputs)
        nudging = nudged() if case.nudged else contextlib.nullcontext()
        with (
            nudging,
            counting,
            _recording_steps() as steps,
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.simplefilter("always", jaxtile.BudgetWarning)
            tiled = jax.jit(decorated(case, function)).lower(*inputs)
        warned = any(w.category is jaxtile.BudgetWarning for w in caught)
        compiled, text = tiled.compile(ONE_THREAD if is_counted else QUICK_COMPILE), tiled.as_text()
        actual = compiled(*inputs)
        excused = judge(case, inputs, actual, original, tiled) and not case.is_sensitive
    if not values_only:
        given = max((x.nbytes for x in jax.tree.leaves((inputs, actual))), default=0)
        has_large_value = largest_value(text) > max(case.memory + FLOOR, given)
        if case.nudged and has_large_value:  # only a count can say whether that is too much
            return check(replace(case, nudged=False))
        if is_counted and not warned:
            _check_temporaries(allowed_bytes(case), compiled, has_large_value)
    return Outcome(_loops(text) > _loops(original.as_text()), warned, excused, frozenset(steps))


def allowed_bytes(case):
    return case.memory + (0 if case.mode == "call" else FLOOR)


def programs(case):
    """The original, the decorated function, and their inputs."""
    function = case.function()
    return transformed(case, function), decorated(case, function), inputs_of(case, function)


def _loops(text):
    return text.count("stablehlo.while")


def largest_value(text):
    """In bytes, in a StableHLO module. An operand that is only broadcast is not a value."""
    lines = (
        line for line in text.splitlines() if not re.search("broadcast_in_dim|iota|func", line)
    )
    text = " ".join("".join(line.rpartition("tensor<")[1:]) for line in lines)
    sizes = [0]
    for shape, is_complex, bits in set(re.findall(r"tensor<((?:\d+x)+)(complex<)?\D+(\d+)", text)):
        elements = math.prod(map(int, shape.split("x")[:-1]))
        sizes.append(elements * max(int(bits) // 8, 1) * (2 if is_complex else 1))
    return max(sizes)


def _check_temporaries(budget, compiled, has_large_value):
    """A large value that XLA does not count has been fused away, or is inside a library call."""
    temporaries = compiled.memory_analysis().temp_size_in_bytes
    temporaries += library_scratch(compiled.as_text()) if has_large_value else 0
    if temporaries > budget:
        raise OverBudget(f"XLA counts {temporaries} bytes of temporaries for a budget of {budget}")
