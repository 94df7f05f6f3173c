"""What a report's figures could be mistaken for."""

from __future__ import annotations

from collections.abc import Iterator

from jax.extend import core

from jaxtile.frontend.jaxprs.program import array_type, equations, size_of
from jaxtile.report.subject import Subject
from jaxtile.transform.primitive import tiled_p
from jaxtile.units import format_size, format_type

_LARGE_RESULT = 8  # times the largest argument
_LEAST_WORTH_SAYING = 2**20  # bytes, where there is no budget to go by


def find_caveats(subject: Subject) -> list[str]:
    jaxpr = subject.trace(subject.as_written())
    return [*_not_decorated(subject, jaxpr), *_large_result(subject, jaxpr)]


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
