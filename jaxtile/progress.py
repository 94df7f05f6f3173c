"""Says what planning is doing: through `logging`, and on a terminal once it has taken a while."""

from __future__ import annotations

import logging
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_PATIENCE = 3.0  # seconds before the line appears
_REFRESH = 0.5  # seconds

_logger = logging.getLogger("jaxtile")


class _Status:
    """The function that is being planned, and the latest thing that was said of it."""

    def __init__(self, name: str) -> None:
        self.name, self.activity, self.is_done = name, "planning", threading.Event()

    def show_until_done(self) -> None:
        start, stream, width = time.monotonic(), sys.stderr, 0
        while not self.is_done.wait(_REFRESH if width else _PATIENCE):
            line = f"jaxtile: {self.name}, {time.monotonic() - start:.0f} s: {self.activity}"
            line = line[: shutil.get_terminal_size().columns - 1].ljust(width)
            print(f"\r{line}", end="", file=stream, flush=True)
            width = len(line)
        if width:
            print(f"\r{'':{width}}\r", end="", file=stream, flush=True)


_current: ContextVar[_Status | None] = ContextVar("status", default=None)


def say(activity: str) -> None:
    if (status := _current.get()) is not None:
        status.activity = activity
    _logger.info("%s: %s", status.name if status else "planner", activity)


def _is_watched() -> bool:
    with suppress(AttributeError, ValueError):  # a user may have replaced or closed the stream
        return type(sys.stderr).__module__.startswith("ipykernel") or sys.stderr.isatty()
    return False


@contextmanager
def shown(name: str) -> Iterator[None]:
    """Keeps one line of progress on a terminal or in a notebook, and erases it at the end."""
    if _current.get() is not None:  # a function inside the one that is being planned
        yield
        return
    token = _current.set(status := _Status(name))
    display = threading.Thread(target=status.show_until_done, daemon=True)
    if is_watched := _is_watched():
        display.start()
    try:
        yield
    finally:
        _current.reset(token)
        status.is_done.set()
        if is_watched:
            display.join()
