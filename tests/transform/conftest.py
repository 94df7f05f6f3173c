import pytest

from jaxtile.transform import planning


@pytest.fixture
def plans(monkeypatch):
    """The name of each function that has been planned so far."""
    names, plan = [], planning.plan

    def recorded(function, *args):
        names.append(function.name)
        return plan(function, *args)

    monkeypatch.setattr(planning, "plan", recorded)
    return names
