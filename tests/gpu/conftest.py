"""These tests compile for a GPU that need not be present, and so need the `cuda` extra."""

import os

import pytest

from jaxtile.backends.absent_gpus import has_compiler


@pytest.fixture(autouse=True, scope="package")
def gpu_compiler():
    if not has_compiler():
        give_up = pytest.fail if os.environ.get("JAXTILE_REQUIRE_CUDA") else pytest.skip
        give_up("needs the `cuda` extra")
