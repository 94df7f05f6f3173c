"""The default budget follows a container's limit."""

import jax
import jax.numpy as jnp
import pytest

import jaxtile
from jaxtile.backends import backend_for
from jaxtile.backends.cpu import host
from jaxtile.report.measuring import free_bytes
from tests.support import MiB

LIMIT = 64 * MiB
V1, V2 = "sys/fs/cgroup/memory", "sys/fs/cgroup"
SYSTEMS = {
    "v2": {"proc/self/cgroup": "0::/\n", f"{V2}/memory.max": f"{LIMIT}\n"},
    "v2, limited by a parent": {
        "proc/self/cgroup": "0::/job/step\n",
        f"{V2}/job/memory.max": f"{LIMIT}\n",
        f"{V2}/job/step/memory.max": "max\n",
    },
    "v1": {
        "proc/self/cgroup": "5:cpu:/other\n4:memory:/job\n",
        f"{V1}/memory.limit_in_bytes": f"{2**63 - 4096}\n",
        f"{V1}/job/memory.limit_in_bytes": f"{LIMIT}\n",
        f"{V1}/other/memory.limit_in_bytes": "1\n",
    },
    "v1, with the group mounted as the root": {
        "proc/self/cgroup": "4:memory:/docker/abc\n",
        f"{V1}/memory.limit_in_bytes": f"{LIMIT}\n",
    },
}


@pytest.fixture
def system(tmp_path, monkeypatch):
    def install(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.setattr(host, "_ROOT", tmp_path)
    return install


@pytest.mark.parametrize("name", SYSTEMS)
def test_the_limit_is_found(system, name):
    assert backend_for("cpu").memory > LIMIT
    system(SYSTEMS[name])
    assert backend_for("cpu").memory == LIMIT
    assert LIMIT / 2 < free_bytes() < LIMIT


def test_what_other_processes_use_is_not_free(system):
    system({"proc/meminfo": "MemTotal: 999999 kB\nMemAvailable:   1024 kB\n"})
    assert free_bytes() < MiB < backend_for("cpu").memory


def test_a_bare_decorator_warns_of_what_the_container_cannot_hold(system):
    system(SYSTEMS["v2"])
    tiled = jaxtile.tile(lambda x: jnp.linalg.cholesky(x @ x.T).sum())
    with pytest.warns(jaxtile.BudgetWarning, match=r"the budget is 3[12]\.\d MiB"):
        jax.jit(tiled).lower(jax.ShapeDtypeStruct((4096, 4), jnp.float32))
