import os
import subprocess
import sys
from pathlib import Path

import pytest

from jaxtile.errors import LoweringError
from jaxtile.lowering import lower
from jaxtile.schedule import Forall
from tests.rewrites.support import arguments, matmul_function


def test_a_forall_is_spread_over_the_devices():
    devices = {"XLA_FLAGS": "--xla_force_host_platform_device_count=4", "JAX_PLATFORMS": "cpu"}
    done = subprocess.run(
        [sys.executable, "-m", "tests.lowering.on_four_devices"],
        cwd=Path(__file__).parents[2],
        env=os.environ | devices,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def test_a_missing_mesh_is_named():
    function = Forall("linalg.matmul", [2], mesh_axis="rows").apply(matmul_function())
    with pytest.raises(LoweringError, match=r"mesh axis 'rows'.*jax\.set_mesh"):
        lower(function)(*arguments(function))
