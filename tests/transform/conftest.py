import pytest

from jaxtile.planner import Planner
from jaxtile.transform.compilation import xla_count


@pytest.fixture
def plans(monkeypatch):
    """The name of each function that has been planned so far."""
    names, plan = [], Planner.within

    def recorded(planner, aim):
        names.append(planner.function.name)
        return plan(planner, aim)

    monkeypatch.setattr(Planner, "within", recorded)
    return names


@pytest.fixture
def counts(monkeypatch):
    """Each count that XLA has been asked for."""
    found, counted = [], xla_count.counted

    def recorded(*args):
        found.append(counted(*args))
        return found[-1]

    monkeypatch.setattr(xla_count, "counted", recorded)
    return found
