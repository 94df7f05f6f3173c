"""Finds the user's line in an equation's traceback."""

from __future__ import annotations

import inspect
import sysconfig
from functools import lru_cache
from pathlib import Path
from typing import Any

import jax

from jaxtile import errors

_INTERNAL = tuple(f"{Path(module.__file__ or '').parent}/" for module in (jax, errors))
_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})


@lru_cache(maxsize=4096)
def _distance(file: str) -> int:
    """0 for the user's own code, 1 for a library's, 2 for JAX's and jaxtile's."""
    return 2 if file.startswith(_INTERNAL) else int(file.startswith(_LIBRARIES))


def user_stack_level() -> int:
    """The `stacklevel` at which a warning from the caller points at the user's own code."""
    frame, level = inspect.currentframe(), 0
    while frame is not None and _distance(frame.f_code.co_filename):
        frame, level = frame.f_back, level + 1
    return 1 if frame is None else level


def user_frame(traceback: Any) -> tuple[str, int] | None:
    """The innermost file and line of the user's own, or else of a library's, in the traced code."""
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
