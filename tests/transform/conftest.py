import pytest

from jaxtile.transform import planning, xla_count


@pytest.fixture
def plans(monkeypatch):
    """The name of each function that has been planned so far."""
    names, plan = [], planning.plan

    def recorded(function, *args):
        names.append(function.name)
        return plan(function, *args)

    monkeypatch.setattr(planning, "plan", recorded)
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
