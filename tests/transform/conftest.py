import pytest

from jaxtile.transform import compiling


@pytest.fixture
def plans(monkeypatch):
    """The name of each function that has been planned so far."""
    names, plan = [], compiling.plan

    def recorded(function, *args):
        names.append(function.name)
        return plan(function, *args)

    monkeypatch.setattr(compiling, "plan", recorded)
    return names
