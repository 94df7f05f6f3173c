"""What the cost model knows about each platform. Times are in seconds."""

from __future__ import annotations

from dataclasses import dataclass, replace

import jax

from jaxtile.planner import host_memory

MiB, GiB = 2**20, 2**30


@dataclass(frozen=True)
class Target:
    platform: str
    memory: int  # for arguments, results and temporaries together
    flop: float  # one operation of a large matrix product
    element: float  # one element of a cheap elementwise op or a reduction
    cached_byte: float  # reading or writing a byte, while a step's tiles fit in `cache`
    memory_byte: float  # the same, once they are far too large for it
    cache: int
    launch: float  # starting one op that is large enough to use the whole device
    step: float  # one step of a loop
    alignment: int  # tile sizes are multiples of this where the budget allows
    worth_tiling: int | None = None  # values above this size may be tiled only for speed
    longest_unroll: int = 0
    batching: float = 0  # how much slower a batch of products is than each on its own
    skips_tiles: bool = False  # elsewhere, a trip count that is not static waits on the host


_CPU = Target(
    "cpu",
    memory=16 * GiB,
    flop=1 / 200e9,
    element=0.08e-9,
    cached_byte=0.03e-9,
    memory_byte=0.25e-9,
    cache=12 * MiB,
    launch=40e-6,
    step=3e-6,
    alignment=16,
    worth_tiling=6 * MiB,
    longest_unroll=4,
    batching=0.7,
    skips_tiles=True,
)
# Round guesses, not measured. Only their ratios matter, and they all favour the largest tiles.
_GPU = Target(
    "cuda",
    memory=16 * GiB,
    flop=1 / 100e12,
    element=0.1e-12,
    cached_byte=0.5e-12,
    memory_byte=0.5e-12,
    cache=32 * MiB,
    launch=5e-6,
    step=20e-6,
    alignment=128,
)
_TARGETS = {
    "cpu": _CPU,
    "cuda": _GPU,
    "gpu": _GPU,
    "rocm": replace(_GPU, platform="rocm"),
    "tpu": replace(_GPU, platform="tpu", alignment=256),
}


def target_for(platform: str | None = None) -> Target:
    """The target for `platform`, or for JAX's default one. It need not be present."""
    platform = platform or jax.default_backend()
    if platform not in _TARGETS:
        raise ValueError(f"platform must be one of {', '.join(_TARGETS)}; got {platform!r}")
    target = _TARGETS[platform]
    return replace(target, memory=_device_memory(target.platform) or target.memory)


def target_for_lowering(platform: str) -> Target:
    """A platform that a plugin adds is planned for as a GPU is."""
    return target_for(platform) if platform in _TARGETS else replace(_GPU, platform=platform)


def _device_memory(platform: str) -> int | None:
    if platform == "cpu":
        return host_memory.total_bytes()
    if _TARGETS.get(jax.default_backend(), _CPU).platform == "cpu":
        return None
    return (jax.local_devices()[0].memory_stats() or {}).get("bytes_limit")
