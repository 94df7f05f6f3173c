"""Guesses how a call's operands are sharded, from the arguments of the whole program.

XLA shards over automatic axes only after JAX has lowered the call, so a guess is all there is.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from jax.sharding import PartitionSpec


class Seen(NamedTuple):
    shape: tuple[int, ...]
    dtype: str
    spec: PartitionSpec | None = None


def likely_specs(operands: Sequence[Seen], arguments: Sequence[Seen]) -> list[PartitionSpec | None]:
    """Gives each operand the spec of the arguments of its type, or else its shape or its batch."""
    by_type = _paired(operands, arguments, lambda seen: (seen.shape, seen.dtype))
    by_shape = _paired(operands, arguments, lambda seen: seen.shape)
    return [
        next((s for s in (*specs, _by_batch(operand, arguments)) if s is not None), None)
        for operand, *specs in zip(operands, by_type, by_shape)
    ]


def _paired(
    operands: Sequence[Seen], arguments: Sequence[Seen], key: Callable[[Seen], Hashable]
) -> list[PartitionSpec | None]:
    """Pairs operands with the arguments of the same key, in order if there are as many of each."""
    offered: dict[Hashable, list[PartitionSpec | None]] = {}
    for argument in arguments:
        offered.setdefault(key(argument), []).append(argument.spec)
    keys, specs = list(map(key, operands)), []
    for n, own in enumerate(keys):
        alike = offered.get(own, [])
        if len(alike) == keys.count(own):
            specs.append(alike[keys[:n].count(own)])
        else:
            specs.append(alike[0] if len(set(alike)) == 1 else None)
    return specs


def _by_batch(operand: Seen, arguments: Sequence[Seen]) -> PartitionSpec | None:
    """Shards the leading dims as those of the tokens or rows that the operand may be made from."""
    sharded = [a for a in arguments if a.spec is not None and any(a.spec.partitions)]
    for count in range(len(operand.shape), 0, -1):
        alike = (a.spec for a in sharded if a.shape[:count] == operand.shape[:count])
        starts = {
            spec.partitions[:count] for spec in alike if spec and any(spec.partitions[:count])
        }
        if len(starts) == 1:
            rest = [PartitionSpec.UNCONSTRAINED] * (len(operand.shape) - count)
            start = starts.pop()
            return PartitionSpec(*start, *[None] * (count - len(start)), *rest)
    return None
