"""Keeps schedules and counts of memory as JSON, beside JAX's persistent compilation cache."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import jax
import jaxlib

from jaxtile import progress

T = TypeVar("T")

_ADDRESS = re.compile(r" at 0x[0-9a-f]+")  # in the text of a function or another plain object
_IDLE_SETTINGS = re.compile("cache|log_|logging|traceback|dump")  # which change no program


def folder() -> Any:
    """Returns the folder of the entries, or None if JAX's cache is off."""
    settings = jax.config.values
    if not (settings["jax_enable_compilation_cache"] and settings["jax_compilation_cache_dir"]):
        return None
    if "://" not in (place := str(settings["jax_compilation_cache_dir"])):
        return Path(place, "jaxtile")
    with suppress(ImportError, NotImplementedError):  # JAX's own cache is then off as well
        return import_module("etils.epath").Path(place, "jaxtile")
    return None


def digest(*parts: object) -> str:
    """Returns a hash of how `parts` print, which is the same in every process."""
    return hashlib.sha256(_ADDRESS.sub("", repr(parts)).encode()).hexdigest()


def remembered(key: Callable[[], object], compute: Callable[[], T]) -> T:
    """Returns what `compute` gave for this key before, or else calls it and stores the result.

    The name of an entry covers the software, so a stale one is never looked up. Its checksum covers
    its name and value, so one that is damaged, or only half written, counts as missing.
    """
    if (entries := folder()) is None:
        return compute()
    settings = [pair for pair in jax.config.values.items() if not _IDLE_SETTINGS.search(pair[0])]
    flags = [os.environ.get(name) for name in ("XLA_FLAGS", "LIBTPU_INIT_ARGS")]
    name = digest(_software(), flags, sorted(settings), key())
    path = entries / f"{name}.json"
    with suppress(Exception):  # a bucket's library has errors of its own
        value, checksum = json.loads(path.read_text())
        if checksum == digest(name, json.dumps(value)):
            progress.say("found the answer in the cache")
            return value
    value = compute()
    with suppress(Exception):  # a cache that cannot be written only costs time
        entries.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([value, digest(name, json.dumps(value))]))
    return value


@functools.cache
def _software() -> str:
    """Returns a hash of jaxtile's own source, and of the versions of JAX."""
    sources = sorted(Path(progress.__file__).parent.rglob("*.py"))
    own = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    return digest(own, jax.__version__, jaxlib.__version__)
