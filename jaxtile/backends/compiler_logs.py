"""Holds back the alarms that JAX and XLA raise when they compile for a GPU that is not present."""

from __future__ import annotations

import logging
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

_STDERR = 2
_OVER_MEMORY = re.compile(rb"\) exceeds the base limit|Can't reduce memory use below")


@contextmanager
def without_errors_of(plugin: str) -> Iterator[None]:
    """Hides the traceback that JAX logs when the CUDA plugin finds no driver."""

    def is_other(record: logging.LogRecord) -> bool:
        return plugin not in record.getMessage()

    logger = logging.getLogger("jax._src.xla_bridge")
    logger.addFilter(is_other)
    try:
        yield
    finally:
        logger.removeFilter(is_other)


@contextmanager
def without_memory_complaints() -> Iterator[None]:
    """Drops the lines on stderr in which XLA says that a program is too large, and no others."""
    with tempfile.TemporaryFile() as held, open(os.dup(_STDERR), "wb") as stderr:
        os.dup2(held.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), _STDERR)
            held.seek(0)
            stderr.writelines(line for line in held if not _OVER_MEMORY.search(line))
