"""Planning does not pay for the edges of CPython's blocks of frames, or for its collector."""

import gc

import pytest

from jaxtile.transform.python_speed import at_full_speed

CALLS = 200


def test_calls_map_no_memory_at_any_depth():
    resource = pytest.importorskip("resource")

    def wide():
        pass

    wide.__code__ = wide.__code__.replace(co_stacksize=100)  # so that some depth puts it on an edge

    def page_faults(depth):
        if depth:
            return page_faults(depth - 1)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        for _ in range(CALLS):
            wide()
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    assert at_full_speed(lambda: sum(page_faults(depth) >= CALLS for depth in range(400)))() <= 1


def test_the_collector_is_paused_and_resumes_after_an_error():
    assert not at_full_speed(gc.isenabled)()
    with pytest.raises(ZeroDivisionError):
        at_full_speed(lambda: 1 / 0)()
    assert gc.isenabled()
