"""Finds the user's line in an equation's traceback, and the library function that it calls."""

from __future__ import annotations

import inspect
import sys
import sysconfig
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

import jax

from jaxtile import errors

_INTERNAL = tuple(f"{Path(module.__file__ or '').parent}/" for module in (jax, errors))
_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_PACKAGES = tuple({f"{sysconfig.get_path(name)}/" for name in ("purelib", "platlib")})
# JAX's public modules, and how people write them.
_SPELLINGS = {
    "jax.numpy": "jnp",
    "jax.numpy.linalg": "jnp.linalg",
    "jax.numpy.fft": "jnp.fft",
    "jax.lax": "lax",
    "jax.lax.linalg": "lax.linalg",
} | {
    f"jax.{name}": f"jax.{name}"
    for name in (
        *("nn", "random", "ops", "image"),
        *(f"scipy.{n}" for n in ("linalg", "special", "signal", "ndimage", "fft", "sparse.linalg")),
    )
}


@lru_cache(maxsize=4096)
def _distance(file: str) -> int:
    """Returns 0 for the user's own code, 1 for a library's, 2 for JAX's and jaxtile's."""
    return 2 if file.startswith(_INTERNAL) else int(file.startswith(_LIBRARIES))


def user_stack_level() -> int:
    """Returns the `stacklevel` at which a warning from the caller points at the user's own code."""
    frame, level = inspect.currentframe(), 0
    while frame is not None and _distance(frame.f_code.co_filename):
        frame, level = frame.f_back, level + 1
    return 1 if frame is None else level


@lru_cache(maxsize=4096)  # like layers have equal tracebacks
def user_frame(traceback: Any) -> tuple[str, int] | None:
    """Returns the innermost file and line of the user's own code, or else of a library's."""
    if traceback is None:
        return None
    found = None
    for code, instruction in zip(*traceback.raw_frames()):
        distance = _distance(code.co_filename)
        if distance == 0 or (
            distance == 1 and found is None and "contextlib" not in code.co_filename
        ):
            found = code.co_filename, traceback.code_addr2line(code, instruction)
        if distance == 0:
            break
    return found


def called_from(traceback: Any, caller: Any) -> Any:
    """Returns the traceback of an inlined equation, whose own ends at the `jit` around it."""
    if user_frame(traceback):
        return traceback
    return caller if traceback is None or caller is None else traceback + caller


@lru_cache(maxsize=4096)
def user_call(traceback: Any) -> str:
    """Returns the outermost public function below the user's line, such as "jnp.nonzero", or ""."""
    found = ""
    for code in traceback.raw_frames()[0]:
        if _distance(code.co_filename) == 0:
            break
        is_ours = code.co_filename.startswith(_INTERNAL[1])  # so what it calls is not the user's
        found = "" if is_ours else _public_name(code) or found
    return found


@lru_cache(maxsize=4096)
def _public_name(code: CodeType) -> str:
    root = next((path for path in _PACKAGES if code.co_filename.startswith(path)), "")
    if code.co_filename.startswith(_INTERNAL[0]):
        spellings = _SPELLINGS
    elif root:
        package = code.co_filename.removeprefix(root).partition("/")[0]
        spellings = {package: package}
    else:
        return ""
    for module, spelling in spellings.items():
        # Not `getattr`, which warns of a deprecated name.
        function = getattr(sys.modules.get(module), "__dict__", {}).get(code.co_name)
        if function and getattr(inspect.unwrap(function), "__code__", None) is code:
            return f"{spelling}.{code.co_name}"
    return ""
