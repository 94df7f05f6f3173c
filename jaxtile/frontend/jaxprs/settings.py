"""Enters the settings of JAX that jaxtile's own code is written for, whatever the user's are.

A user's settings have had their effect once the function is traced: its jaxpr spells out every
promotion, check and type. Applied again, they would refuse or change the code that jaxtile adds.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from jaxtile.compat import plain_scans, setting

WIDE_TYPES = frozenset({"int64", "uint64", "float64", "complex128"})

_SETTINGS = {
    "jax_numpy_dtype_promotion": "standard",
    "jax_numpy_rank_promotion": "allow",
    "jax_auto_pcast": True,
    "jax_allow_f16_reductions": True,
    "jax_error_checking_behavior_divide": "ignore",
    "jax_error_checking_behavior_nan": "ignore",
    "jax_error_checking_behavior_oob": "ignore",
    "jax_check_static_indices": False,
    "jax_transfer_guard": "allow",
    "jax_debug_key_reuse": False,  # each tile reads the same key
    "jax_disable_jit": False,  # it would unroll the loops
    "eager_constant_folding": False,  # it would store masks and fills whole
}


@contextmanager
def own_settings(x64: bool = False) -> Iterator[None]:
    """Enters those settings. `x64` enables 64-bit types too, which a part of a function may use."""
    with ExitStack() as stack:
        for name, value in (_SETTINGS | ({"jax_enable_x64": True} if x64 else {})).items():
            stack.enter_context(setting(name, value))
        with plain_scans():
            yield
