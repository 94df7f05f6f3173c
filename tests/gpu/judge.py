"""What XLA's GPU compiler makes of a program, and the two things that must hold of it."""

import warnings
from typing import NamedTuple

import jaxtile
from benchmarks.gpu_compiler import Work, compile_for_gpu, work_of
from tests.support import temporaries


class Judged(NamedTuple):
    bytes: int  # of temporaries, by the compiler's count
    work: Work
    warned: bool


def on_h100(fun, *args):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", jaxtile.BudgetWarning)
        compiled = compile_for_gpu(fun, *args)
    warned = any(warning.category is jaxtile.BudgetWarning for warning in caught)
    return Judged(temporaries(compiled), work_of(compiled), warned)


def assert_keeps_promises(tiled, budget, own_waits=0):
    """No silent overrun, and no wait on the host beyond the program's own."""
    assert tiled.warned or tiled.bytes <= budget
    assert tiled.work.host_waits <= own_waits
