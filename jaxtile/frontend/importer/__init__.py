"""Imports a jaxpr into the IR, with one small rule for each primitive."""

from jaxtile.frontend.importer import (
    along_axes,
    calls,
    control,
    elementwise,
    indexing,
    ragged,
    reductions,
    shapes,
    sources,
    windows,
)

_RULE_MODULES = (
    *(calls, control, elementwise, indexing, along_axes),
    *(ragged, reductions, shapes, sources, windows),
)
