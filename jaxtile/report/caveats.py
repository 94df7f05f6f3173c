"""What a report's figures could be mistaken for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from jax.extend import core

from jaxtile.analysis.uses import Uses, uses_with_callees
from jaxtile.frontend.jaxprs.program import array_type, equations, size_of
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import elementwise_name
from jaxtile.report.subject import Subject
from jaxtile.transform.primitive import tiled_p
from jaxtile.units import format_size, format_type

_LARGE_RESULT = 8  # times the largest argument
_LEAST_WORTH_SAYING = 2**20  # bytes, where there is no budget to go by


def find_caveats(subject: Subject) -> list[str]:
    jaxpr = subject.trace(subject.as_written())
    return [*_not_decorated(subject, jaxpr), *_large_result(subject, jaxpr)]


def cold_softmax_caveats(tiled: Iterable[Function]) -> list[str]:
    """For each line whose cold softmax got no single copy of its scores."""
    every = (uses for function in tiled for uses in uses_with_callees(function))
    places = (op.origin.place for uses in every for op in _held_to_another_copy(uses))
    return [
        f"The softmax at {place} may have a low temperature, and its scores are computed more than "
        "once. If they go far above 100, near ties lose accuracy. Check with jaxtile.compare."
        for place in dict.fromkeys(places)
    ]


def _held_to_another_copy(uses: Uses) -> Iterator[Op]:
    for op in map(uses.producer.get, uses.cold_exponents):
        if op is not None and elementwise_name(op) == "sub":
            makers = map(uses.producer.get, op.operands)
            if any(m and m.origin.is_guard and elementwise_name(m) == "select_n" for m in makers):
                yield op


def _not_decorated(subject: Subject, jaxpr: core.Jaxpr) -> Iterator[str]:
    if subject.is_decorated:
        return
    name = subject.options.name
    inner = [eqn.params["options"] for eqn in equations(jaxpr) if eqn.primitive is tiled_p]
    words = f"These figures are for jaxtile.tile({name}), since {name} itself is not decorated."
    if inner:
        names = ", ".join(dict.fromkeys(options.name for options in inner))
        words += f" As it stands, only its calls of {names} are tiled, and it may need more."
    if budgets := [options.memory for options in inner if options.memory is not None]:
        words += f" The plan aims at their budget of {format_size(min(budgets))}."
    yield words


def _large_result(subject: Subject, jaxpr: core.Jaxpr) -> Iterator[str]:
    given = max(map(size_of, jaxpr.invars), default=0)
    least = max(_LARGE_RESULT * given, subject.options.memory or _LEAST_WORTH_SAYING)
    largest = max(jaxpr.outvars, key=size_of, default=None)
    if largest is not None and size_of(largest) > least:
        type = format_type(str(array_type(largest).dtype), array_type(largest).shape)
        yield (
            f"The result {type} ({format_size(size_of(largest))}) exists whole, and is not "
            "counted. If a caller reduces it, decorate that caller."
        )
