"""Sizes in bytes, as people write and read them."""

import math
import numbers
import re
from collections.abc import Sequence

_UNITS = {"": 1, "b": 1} | {
    prefix + suffix: base ** (power + 1)
    for power, prefix in enumerate("kmgt")
    for suffix, base in (("b", 1000), ("ib", 1024))
}
_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*([a-z]*)\s*", re.ASCII)

KiB, MiB, GiB = 2**10, 2**20, 2**30


def parse_size(size: object, argument: str) -> int:
    """Bytes from a number or a string such as "1.5 GiB". Errors name `argument`."""
    count = math.nan
    if isinstance(size, numbers.Real) and not isinstance(size, bool):
        count = float(size)
    elif isinstance(size, str) and (match := _SIZE.fullmatch(size.lower())):
        count = float(match[1]) * _UNITS.get(match[2], math.nan)
    if not 1 <= count < math.inf:
        raise ValueError(
            f"{argument} must be a positive number of bytes, or a string such as "
            f'"512MB" or "1.5 GiB"; got {size!r}'
        )
    return int(count)


def format_size(count: float) -> str:
    for unit in ("B", "KiB", "MiB", "GiB"):
        if count < 1024:
            return f"{count:.0f} B" if unit == "B" else f"{count:.1f} {unit}"
        count /= 1024
    return f"{count:.1f} TiB"


def format_type(dtype: str, shape: Sequence[int | None]) -> str:
    """Writes a type as JAX prints it, such as `f32[8,128]`."""
    short = re.sub(r"(f)loat|(u)int|(i)nt|(c)omplex", lambda word: word[0][0], dtype)
    return f"{short}[{','.join('?' if n is None else str(n) for n in shape)}]"
