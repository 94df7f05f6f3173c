"""One back end for each platform: its limits, costs, memory model, workarounds and compiler."""

from __future__ import annotations

import jax

from jaxtile.backends.accelerators import gpu, tpu
from jaxtile.backends.backend import Backend
from jaxtile.backends.cpu import cpu

__all__ = ["PLATFORMS", "Backend", "backend_for", "backend_for_lowering"]

_BACKENDS = {"cpu": cpu, "cuda": gpu, "rocm": gpu, "tpu": tpu}
_ALIASES = {"gpu": "cuda"}
PLATFORMS = tuple(_BACKENDS)


def backend_for(platform: str | None = None) -> Backend:
    """For a platform that a user names, present or not. By default, the one being traced for."""
    if platform is not None and platform not in (*PLATFORMS, *_ALIASES):
        names = ", ".join((*PLATFORMS, *_ALIASES))
        raise ValueError(f"platform must be one of {names}; got {platform!r}")
    described = jax.sharding.get_abstract_mesh().abstract_device
    device = described or jax.config.jax_default_device  # type: ignore[attr-defined]
    platform = platform or getattr(device, "platform", device) or jax.default_backend()
    return backend_for_lowering(_ALIASES.get(platform, platform))


def backend_for_lowering(platform: str) -> Backend:
    """A platform that a plugin adds is planned for as a GPU is."""
    return _BACKENDS.get(platform, gpu)(platform)
