"""Other libraries' kernels for the workloads' jobs, on NumPy arrays. Each runs if installed."""

import importlib
import importlib.util
import os
from collections.abc import Callable

_NATIVE = ("torch", "faiss", "numba")


def native(name: str) -> Callable | None:
    """The fastest kernel for a CPU that is known to do the job."""
    return next(filter(None, (_found(package, f"by_{package}", name) for package in _NATIVE)), None)


def in_keops(name: str) -> Callable | None:
    os.environ.setdefault("KEOPS_VERBOSE", "0")
    os.environ.setdefault("PYKEOPS_VERBOSE", "0")
    return _found("pykeops", "by_keops", name)


def _found(package: str, module: str, name: str) -> Callable | None:
    if importlib.util.find_spec(package) is None:
        return None
    return getattr(importlib.import_module(f"{__name__}.{module}"), name, None)
