"""Splits each axis that XLA may shard in two: which device, and where in that device's shard."""

from __future__ import annotations

import math
from typing import Any

from jax.sharding import AxisType

from jaxtile.frontend.importer import views
from jaxtile.frontend.importer.views import View
from jaxtile.frontend.jaxprs.attachments import axes_of
from jaxtile.ir.builder import Builder


def split_by_device(b: Builder, view: View, aval: Any, devices: int) -> View:
    """Splits the axes of `view` by its type's explicit sharding, and by all automatic axes."""
    if devices == 1 or view.exact is None or view.dtype.kind == "opaque" or 0 in view.shape:
        return view
    mesh, exact = aval.sharding.mesh, view.exact
    if not mesh.empty:
        kinds = zip(mesh.axis_sizes, mesh.axis_types)
        devices = math.prod(size for size, kind in kinds if kind == AxisType.Auto)
    spec = [*axes_of(aval.sharding.spec), *[()] * view.rank]
    for dim, (length, names) in enumerate(zip(view.shape, spec)):
        if isinstance(length, int) and len(view.dims[dim]) == 1:
            parts = math.gcd(length, devices * math.prod(mesh.shape[name] for name in names))
            if 1 < parts < length:
                view = views.refined(b, view, dim, [parts, length // parts])
    return View(view.value, view.dims, exact)
