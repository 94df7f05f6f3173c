"""Random JAX programs give the original's results, within their budgets."""

import pytest
from hypothesis import Phase, given, note, settings

from tests.fuzz.programs.check import check
from tests.fuzz.programs.generate import MODE_SHARES, cases


@pytest.mark.parametrize("mode", MODE_SHARES)
def test_random_programs(mode):
    outcomes = []
    count = max(settings().max_examples * MODE_SHARES[mode] // 100, 8)

    @settings(max_examples=count, phases=[Phase.generate])
    @given(cases(mode))
    def agrees(case):
        note(repr(case))
        outcomes.append(check(case))

    agrees()
    assert 2 * sum(outcome.tiled and not outcome.warned for outcome in outcomes) >= len(outcomes)
