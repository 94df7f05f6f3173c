"""Avoids two costs of the Python interpreter while jaxtile rewrites a long program."""

from __future__ import annotations

import functools
import gc
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_FRAME_SLOTS = 2**16  # which Python rounds up to a block of 1 MiB, half of it free


def at_full_speed(function: Callable[P, T]) -> Callable[P, T]:
    """Runs `function` on a roomy stack, and with the garbage collector paused.

    CPython keeps its frames in blocks of 16 KiB, and unmaps one as soon as it is empty. A loop
    whose calls happen to cross the edge of a block then spends most of its time in the kernel. One
    very large frame makes CPython map a block that has room for all the calls below it too.

    The collector would keep scanning the objects of a plan, which all stay live.
    """

    def run(*args: Any, **kwargs: Any) -> T:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return function(*args, **kwargs)
        finally:
            if was_enabled:
                gc.enable()

    run.__code__ = run.__code__.replace(co_stacksize=_FRAME_SLOTS)
    return functools.wraps(function)(run)
