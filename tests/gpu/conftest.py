"""These tests compile for a GPU that need not be present, and so need the `cuda` extra."""

import os

import pytest

from jaxtile.backends.absent_gpus import has_compiler


def pytest_runtest_setup():
    if not has_compiler():
        pytest.skip("needs the `cuda` extra")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where CI has installed what they need, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("JAXTILE_REQUIRE_CUDA"):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]
    return report
