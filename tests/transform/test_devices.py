"""Plans for accelerators that stand-ins describe: their memory, and a plugin's platform."""

from types import SimpleNamespace

import jax
import jax.numpy as jnp
import pytest

import jaxtile
from jaxtile.backends import absent_gpus, backend_for
from tests.support import assert_same, loops, normal

GiB = 2**30
ROWS = jax.ShapeDtypeStruct((2**15, 64), jnp.float32)  # their pairs take 4 GiB


def similarity(x, y):
    return jax.nn.logsumexp(jnp.tanh(x @ y.T), axis=1)


@pytest.fixture
def with_stats(monkeypatch):
    def with_stats(stats):
        device = SimpleNamespace(platform="gpu", device_kind="a GPU", memory_stats=lambda: stats)
        monkeypatch.setattr(jax, "local_devices", lambda *_, **__: [device])

    return with_stats


def default_budget(fun=similarity, *args):
    found = jaxtile.explain(fun, *(args or (ROWS, ROWS)), platform="cuda")
    return found.calls[0].plan.budget


def lowered_for(platform, fun, *args):
    return jax.jit(fun).trace(*args).lower(lowering_platforms=(platform,))


@pytest.mark.parametrize(("in_use", "is_tiled"), [(0, False), (58 * GiB, True)])
def test_memory_in_use_makes_a_program_tile(in_use, is_tiled, with_stats):
    with_stats({"bytes_limit": 60 * GiB, "bytes_in_use": in_use})
    assert bool(loops(lowered_for("cuda", jaxtile.tile(similarity), ROWS, ROWS))) == is_tiled
    assert (60 * GiB - in_use) * 0.75 < default_budget() < 60 * GiB - in_use


def test_arguments_that_are_in_use_count_once(with_stats):
    weights, budgets = jax.ShapeDtypeStruct((2**16, 2**17), jnp.float32), []
    for in_use in (0, 32 * GiB):
        with_stats({"bytes_limit": 60 * GiB, "bytes_in_use": in_use})
        budgets.append(default_budget(lambda w: jnp.sin(w).sum(), weights))
    assert budgets[0] == budgets[1] > 20 * GiB


def test_the_processes_of_one_job_plan_for_its_smallest_card(with_stats, monkeypatch):
    cards = [SimpleNamespace(device_kind=absent_gpus.CARDS[n].kind) for n in ("H100", "A100-40GB")]
    monkeypatch.setattr(jax, "process_count", lambda: 2)
    monkeypatch.setattr(jax, "devices", lambda *_: cards)
    budgets = set()
    for limit, in_use in (60 * GiB, 58 * GiB), (30 * GiB, 0):
        with_stats({"bytes_limit": limit, "bytes_in_use": in_use})
        budgets.add(default_budget())
    (budget,) = budgets
    assert 20 * GiB < budget < 30 * GiB


@pytest.mark.parametrize("stats", [None, {}, {"bytes_limit": 0}, {"bytes_in_use": 5}])
def test_a_device_that_keeps_no_statistics(stats, with_stats):
    with_stats(stats)
    assert 12 * GiB < default_budget() < 16 * GiB


@pytest.mark.slow
@pytest.mark.parametrize("transform", [jax.grad, lambda fun: jax.vmap(jax.grad(fun))])
def test_a_plugins_platform_under_grad(transform, monkeypatch):
    def loss(x):
        return similarity(x, x).sum()

    monkeypatch.setattr(jax, "default_backend", lambda: "plugin")
    (x,) = normal((512, 8) if transform is jax.grad else (2, 512, 8))
    tiled = transform(jaxtile.tile(loss, memory="1MiB"))
    assert loops(lowered_for("plugin", tiled, x))
    assert_same(tiled(x), transform(loss)(x))


def test_explain_knows_the_plugin_that_is_present(monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "plugin")
    for platform in (None, "plugin"):
        assert jaxtile.explain(similarity, ROWS, ROWS, platform=platform).platform == "plugin"


@pytest.mark.parametrize("name", ["RTX 4090", "rtx-4090", "NVIDIA GeForce RTX 4090"])
def test_a_named_card_gives_the_memory(name):
    assert 17 * GiB < backend_for(name).memory < 18 * GiB


def test_an_unknown_card_is_refused_with_those_that_are_known():
    with pytest.raises(ValueError, match=r"H100, .*A100, .*RTX 4090.*; got 'H99'"):
        jaxtile.explain(similarity, ROWS, ROWS, platform="H99")


def test_a_card_needs_the_extra(monkeypatch):
    monkeypatch.setattr(absent_gpus, "_installed_plugin", lambda: None)
    absent_gpus.absent_devices.cache_clear()
    with pytest.raises(ModuleNotFoundError, match=r"jaxtile\[cuda\]"):
        jaxtile.explain(similarity, ROWS, ROWS, platform="H100")
