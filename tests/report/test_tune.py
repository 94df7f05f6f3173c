import itertools

import jax
import numpy as np
import pytest

from jaxtile import BudgetError, explain, lowering, tile, tune
from jaxtile.report import candidates, measuring, try_schedules, tuning
from jaxtile.report.subject import Subject
from jaxtile.schedule import ForGrad, Fuse
from tests.report.programs import XY, normal, row_sums, shape

X, Y = normal(200, 8), normal(300, 8, seed=1)
TILED = tile(row_sums, memory="64KiB")
UNHURRIED = 3600


@pytest.fixture
def first_three(monkeypatch):
    def few(subject):
        return itertools.islice(candidates.find_candidates(subject), 3)

    monkeypatch.setattr(tuning, "find_candidates", few)


@pytest.mark.parametrize(("memory", "has_untiled"), [("512KiB", False), ("1GiB", True)])
def test_candidates_are_distinct_and_untiled_only_if_it_fits(memory, has_untiled):
    found = list(candidates.find_candidates(Subject(tile(row_sums, memory=memory), XY, {})))
    schedules = [candidate.schedule for candidate in found]
    assert len(set(schedules)) == len(schedules) >= 3
    assert ([] in schedules) == has_untiled


def test_the_fastest_wins(first_three):
    found = try_schedules(TILED, X, Y, seconds=UNHURRIED)
    assert [trial.rejected for trial in found.trials] == [None] * 3
    assert len({len(trial.measured.times) for trial in found.trials}) == 1
    for winner in found.trials:
        winner.measured.times.append(found.ranked[0].measured.seconds / 2)
        assert found.schedule == winner.candidate.schedule


def test_one_candidate_is_tried_however_short_the_time():
    assert tune(TILED, X, Y, seconds=1e-9) == explain(TILED, X, Y).schedule


def test_a_gradients_schedule():
    (step,) = tune(TILED, X, Y, grad=True, seconds=1e-9)
    assert isinstance(step, ForGrad) and step.backward and step.memory == "64KiB"


def test_a_schedule_over_the_budget_is_rejected():
    greedy = tile(row_sums, memory="64KiB", schedule=[Fuse("tanh", [100])])
    with pytest.raises(BudgetError, match=r"your schedule.*over the budget"):
        tune(greedy, X, Y, seconds=1e-9)


def test_wrong_values_are_rejected(first_three, monkeypatch):
    offsets = iter([0, 1, 0])

    def spoiled(*args, run=lowering.run):
        return [result + next(offsets) for result in run(*args)]

    monkeypatch.setattr(lowering, "run", spoiled)
    found = try_schedules(TILED, X, Y, seconds=UNHURRIED)
    assert [trial.rejected for trial in found.trials] == [None, "out differs", None]
    assert found.ranked[-1] is found.trials[1]


def test_a_candidate_that_cannot_be_judged_is_rejected():
    calls = itertools.count()

    def drifting(x):
        return x + jax.pure_callback(lambda: np.float32(next(calls)), shape())

    with pytest.raises(BudgetError, match=r"(?s)cannot be judged.*does not repeat"):
        tune(drifting, X, seconds=1e-9)


def test_an_original_that_would_not_fit_is_not_needed(monkeypatch):
    monkeypatch.setattr(measuring, "free_bytes", lambda: 100_000)
    found = try_schedules(TILED, X, Y, seconds=1e-9)
    assert found.schedule and "The original would not fit" in found.text()


def test_bad_input():
    with pytest.raises(TypeError, match="needs arrays"):
        tune(row_sums, *XY)
    with pytest.raises(ValueError, match="seconds must be"):
        tune(row_sums, X, Y, seconds=0)
