"""Imports a jaxpr into the IR, with one small rule for each primitive."""

from jaxtile.frontend.importer import (
    calls,
    control,
    elementwise,
    indexing,
    kernels,
    ragged,
    reductions,
    shapes,
    sources,
    windows,
)

_RULE_MODULES = (
    *(calls, control, elementwise, indexing, kernels),
    *(ragged, reductions, shapes, sources, windows),
)
