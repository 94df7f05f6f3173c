"""How much of the host's memory this process may use."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_ROOT = Path("/")
# For cgroup v2 and v1: the controller's name in /proc/self/cgroup, its mount, and its limit.
_CGROUPS = (
    ("", "sys/fs/cgroup", "memory.max"),
    ("memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes"),
)


def total_bytes() -> int | None:
    """The machine's memory, or a container's limit if that is less."""
    limits = list(_container_limits())
    if hasattr(os, "sysconf"):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    return min(limits, default=None)


def available_bytes() -> int | None:
    """What the machine has free just now, where it says."""
    match = re.search(r"MemAvailable:\s+(\d+) kB", _read(_ROOT / "proc/meminfo"))
    return int(match[1]) * 1024 if match else None


def _container_limits() -> Iterator[int]:
    """A process is bound by the limit of its own group, and of each group above that."""
    memberships = re.findall(r"^\d+:([^:]*):/(.*)$", _read(_ROOT / "proc/self/cgroup"), re.M)
    groups = {name: path for names, path in memberships for name in names.split(",")}
    for controller, mount, file in _CGROUPS:
        group = PurePosixPath(groups.get(controller, ""))
        for folder in (group, *group.parents):
            if (limit := _read(_ROOT / mount / folder / file).strip()).isdigit():
                yield int(limit)


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
