"""Runs a case with and without the decorator, and compares results and memory."""

import contextlib
import math
import re
import warnings
from dataclasses import dataclass, replace
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np

import jaxtile
from jaxtile.backends.cpu.library_scratch import library_scratch
from jaxtile.transform.compilation.budget import Call
from jaxtile.transform.compilation.placement import Placement
from tests.fuzz.programs import ties
from tests.nudging import nudged

FLOOR = 4096  # bytes beyond the budget: XLA's loop counters, tuples and alignment
BATCH = 2
# For the original, which takes longer to compile than to run. The tiled program gets the defaults.
QUICK_COMPILE = {
    "xla_backend_optimization_level": 0,
    "xla_llvm_disable_expensive_passes": True,
    "xla_cpu_parallel_codegen_split_count": 1,
}
# Three times quicker again, but XLA then fuses a little differently.
_OLDER_EMITTERS = {"xla_cpu_use_fusion_emitters": False} if jax.__version_info__ < (0, 11) else {}
HURRIED_COMPILE = QUICK_COMPILE | _OLDER_EMITTERS
# XLA itself hides NaNs, tiled or not: in a maximum from YNNPACK, and where it turns a product with
# a boolean mask into a choice.
KEEPING_NANS = {"xla_cpu_experimental_ynn_fusion_type": "", "xla_disable_hlo_passes": "algsimp"}
# XLA also copies and contracts the original's products, so that a value may not equal itself there.
OP_BY_OP = KEEPING_NANS | {"xla_disable_hlo_passes": "algsimp,fusion"}
# Of the largest element of a result, by the narrowest float in the program.
TOLERANCES = {"bfloat16": 2**-6, "float16": 2**-9, "float32": 2**-16, "complex64": 2**-16}
FLOAT64_TOLERANCE = 2**-44


class WrongResult(AssertionError):
    def __init__(self, message, error=None):
        super().__init__(message)
        self.error = error


class OverBudget(AssertionError):
    pass


@dataclass(frozen=True)
class Outcome:
    tiled: bool
    warned: bool
    excused: bool  # its results differ, but only where the original has a near tie
    steps: frozenset[str]  # the kinds of step in the schedules of its calls


@contextlib.contextmanager
def _recording_steps():
    kinds, checked = set(), Call.checked

    def recorded(*args):
        found = checked(*args)
        kinds.update(re.findall(r"\b[A-Z]\w+(?=\()", "".join(map(repr, found.plan.schedule))))
        return found

    with mock.patch.object(Call, "checked", recorded):
        yield kinds


def check(case, values_only=False):
    """`values_only` asks XLA for no count and no fast code, and so takes about half the time."""
    counting = mock.patch.object(Placement, "has_compiler", not values_only)
    with jax.enable_x64(case.x64):
        function = case.function()
        inputs = _inputs(case, function)
        original = jax.jit(_transformed(case, function)).lower(*inputs)
        nudging = nudged() if case.nudged else contextlib.nullcontext()
        with (
            nudging,
            counting,
            _recording_steps() as steps,
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.simplefilter("always", jaxtile.BudgetWarning)
            tiled = jax.jit(_decorated(case, function)).lower(*inputs)
        warned = any(w.category is jaxtile.BudgetWarning for w in caught)
        compiled, text = tiled.compile(QUICK_COMPILE if values_only else {}), tiled.as_text()
        actual = compiled(*inputs)
        excused = judge(case, inputs, actual, original, tiled)
    if not (warned or values_only):
        given = max((x.nbytes for x in jax.tree.leaves((inputs, actual))), default=0)
        has_large_value = largest_value(text) > max(case.memory + FLOOR, given)
        if case.nudged and has_large_value:  # the nudges take memory of their own
            return check(replace(case, nudged=False))
        if not case.nudged:
            _check_temporaries(case.memory, compiled, has_large_value)
    return Outcome(_loops(text) > _loops(original.as_text()), warned, excused, frozenset(steps))


def programs(case):
    """The original, the decorated function, and their inputs."""
    function = case.function()
    return _transformed(case, function), _decorated(case, function), _inputs(case, function)


def judge(case, inputs, actual, original, tiled):
    """Raises if `actual` is wrong. Returns whether it took a near tie to explain it."""
    try:
        _check_results(case, inputs, actual, original.compile(HURRIED_COMPILE)(*inputs))
    except WrongResult as wrong:
        if wrong.error is None:
            raise
        unfused = original.compile(OP_BY_OP) if case.is_rough else None
        attempts = _with_care(case, inputs, actual, tiled, original, unfused, wrong.error)
        if any(_agree(case, inputs, *pair) for pair in attempts):
            return False
        if unfused is None:
            raise
        if not ties.explain(case, inputs, unfused, actual, _allowances(case, unfused(*inputs))):
            raise
        return True
    return False


def _with_care(case, inputs, actual, tiled, original, unfused, error):
    """Pairs of results, of which one must agree."""
    may_hide_nans = error == math.inf
    if unfused:
        yield actual, (expected := unfused(*inputs))
        # Other flags round otherwise, and could hide a comparison that found no match.
        may_hide_nans &= any(np.isnan(x).any() for x in jax.tree.leaves(expected))
    options = KEEPING_NANS if may_hide_nans else {}
    actual = tiled.compile(options)(*inputs) if options else actual
    # A quick compile does not vectorise sums, so they round worse than a user's do.
    yield actual, original.compile(options)(*inputs)
    # XLA can miscompile the original, as JAX 0.10.2 does some `x.at[1:].set(x[:-1])`.
    yield actual, _transformed(case, case.function())(*inputs)


def _agree(case, inputs, actual, expected):
    try:
        _check_results(case, inputs, actual, expected)
    except WrongResult:
        return False
    return True


def _is_inexact(x):
    return jnp.issubdtype(x.dtype, jnp.inexact)


def _batch_axes(case):
    return [0 if n == 0 or (case.seed >> n) % 2 else None for n in range(len(case.arguments))]


def _inputs(case, function):
    """The arguments, and tangents for them or cotangents for the results."""
    rng = np.random.default_rng(case.seed)
    axes = _batch_axes(case) if case.mode == "vmap" else [None] * len(case.arguments)
    args = [
        a.sample(rng, () if axis is None else (BATCH,)) for a, axis in zip(case.arguments, axes)
    ]
    if case.mode in ("call", "vmap"):
        return args, []
    like = args if case.mode == "jvp" else jax.tree.leaves(jax.eval_shape(function, *args))
    # A loss's cotangent is never 0, which would hide its whole gradient.
    low = 1 if case.mode == "loss" else -4
    return args, [
        (rng.integers(low, 5, x.shape) / 4 * case.scale).astype(x.dtype)
        for x in filter(_is_inexact, like)
    ]


def _decorated(case, function):
    if case.mode == "around":
        return jaxtile.tile(_transformed(case, function), memory=case.memory)
    return _transformed(case, jaxtile.tile(function, memory=case.memory))


def _transformed(case, function):
    def run(args, directions):
        if case.mode == "call":
            return function(*args)
        if case.mode == "vmap":
            return jax.vmap(function, _batch_axes(case))(*args)

        def of_floats(*floats):
            rest = iter(floats)
            results = jax.tree.leaves(
                function(*(next(rest) if _is_inexact(x) else x for x in args))
            )
            return list(filter(_is_inexact, results)), results

        floats = list(filter(_is_inexact, args))
        if case.mode == "jvp":
            _, tangents, results = jax.jvp(of_floats, floats, directions, has_aux=True)
            return results, tangents
        _, pull_back, results = jax.vjp(of_floats, *floats, has_aux=True)
        return results, pull_back(directions)

    return run


def _allowances(case, expected):
    """How far each result may be off."""
    names = re.findall(r"\w+", repr(case))
    tolerance = max(TOLERANCES.get(name, FLOAT64_TOLERANCE) for name in names)
    scaled = len(jax.tree.leaves(expected[0])) if case.scale != 1 else 0
    return [
        tolerance * max(1 / case.scale if n < scaled else 1, _largest(np.asarray(x, "complex128")))
        if _is_inexact(x) and n not in case.exact
        else 0
        for n, x in enumerate(jax.tree.leaves(expected))
    ]


def _check_results(case, inputs, actual, expected):
    if jax.tree.map(jax.typeof, actual) != jax.tree.map(jax.typeof, expected):
        raise WrongResult(f"types differ: {jax.tree.map(jax.typeof, (actual, expected))}")
    leaves = jax.tree.leaves(actual), jax.tree.leaves(expected), _allowances(case, expected)
    truths = None
    for n, (got, wanted, allowed) in enumerate(zip(*leaves)):
        got, wanted = (np.asarray(x, "complex128") if _is_inexact(x) else x for x in (got, wanted))
        if _error(got, wanted) <= allowed:
            continue
        if allowed:  # where terms cancel, the original's own error shows how much to expect
            truths = truths or jax.tree.leaves(_in_float64(case, inputs))
            with np.errstate(invalid="ignore"):
                own = _largest(wanted - np.asarray(truths[n], "complex128"))
            if case.is_rough:  # a larger one comes from a near tie, and excuses no other element
                own = min(own, 4 * allowed)
            if _error(got, wanted) <= allowed + 8 * own:
                continue
        error = _error(got, wanted)
        raise WrongResult(f"result {n} is off by {error:.3g}; {allowed:.3g} is allowed", error)


def _largest(x):
    return np.abs(x[np.isfinite(x)]).max(initial=0)


def _error(got, wanted):
    """Infinite unless NaNs and infinities are in the same places."""
    got, wanted = np.asarray(got), np.asarray(wanted)
    if got.dtype.kind != "c":
        return 0 if np.array_equal(got, wanted) else math.inf
    finite = np.isfinite(wanted) & np.isfinite(got)
    if not np.array_equal(got[~finite].real, wanted[~finite].real, equal_nan=True):
        return math.inf
    return _largest(got[finite] - wanted[finite])


def _in_float64(case, inputs):
    def widened(x):
        return x.astype(np.result_type(x.dtype, np.float64)) if _is_inexact(x) else x

    source = re.sub(r"b?float(16|32)", "float64", case.source).replace("complex64", "complex128")
    wide, inputs = replace(case, source=source), jax.tree.map(widened, inputs)
    with jax.enable_x64(True):
        lowered = jax.jit(_transformed(wide, wide.function())).lower(*inputs)
        return lowered.compile(HURRIED_COMPILE)(*inputs)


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
    if temporaries > budget + FLOOR:
        raise OverBudget(f"XLA counts {temporaries} bytes of temporaries for a budget of {budget}")
