import os
import shutil

import pytest


@pytest.fixture(autouse=True)
def _mlir_is_installed():
    if not (shutil.which("mlir-opt-22") and shutil.which("mlir-runner-22")):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("mlir-opt-22 and mlir-runner-22 are missing: install Debian's mlir-22-tools")
