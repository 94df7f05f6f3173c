"""Runs the tests that are meant for a real GPU, in several processes and with pytest alone."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "tests" / "hardware"
_MOST_PROCESSES = 6  # the tests are small, and spend their time compiling
_SECONDS_TO_STOP = 10
_LONGEST_MESSAGE = 200


@dataclass
class Tested:
    passed: int = 0
    problems: list[str] = field(default_factory=list)


def run_tests(chosen: str, seconds: float) -> dict[str, Tested]:
    """By file. `chosen` is an expression for pytest's `-k`."""
    deadline, tests = time.monotonic() + seconds, _collected(chosen)
    count = min(max((os.cpu_count() or 1) // 2, 1), _MOST_PROCESSES, len(tests))
    faults: dict[tuple[str, str], str | None] = {}
    with tempfile.TemporaryDirectory() as folder:
        reports = [Path(folder, f"{n}.xml") for n in range(count)]
        running = [
            _pytest(f"--junitxml={report}", *(f"{FOLDER / f}::{t}" for f, t in tests[n::count]))
            for n, report in enumerate(reports)
        ]
        _finish(running, deadline)
        for report in filter(Path.exists, reports):
            faults |= _faults_in(report)
    found = defaultdict[str, Tested](Tested)
    for file, test in tests:
        stem = Path(file).stem
        own = found[stem.removeprefix("test_").replace("_", " ")]
        if (fault := faults.get((stem, test), "it did not finish")) is None:
            own.passed += 1
        else:
            own.problems.append(f"{test}: {fault}")
    return dict(found)


def _pytest(*arguments: str, **options: object) -> subprocess.Popen:
    """Without the suite's conftest, which needs hypothesis and skips these tests on a CPU."""
    command = [sys.executable, "-m", "pytest", "-q", "--noconftest", "--tb=short", *arguments]
    env = os.environ | {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    return subprocess.Popen(command, cwd=ROOT, env=env, text=True, **options)


def _collected(chosen: str) -> list[tuple[str, str]]:
    """The file and the name of each test."""
    process = _pytest("--collect-only", "-k", chosen, str(FOLDER), stdout=subprocess.PIPE)
    listing = process.communicate()[0]
    if process.returncode:
        sys.exit(f"pytest found no test to run:\n{listing}")
    lines = (line.partition("::") for line in listing.splitlines())
    return [(Path(path).name, test) for path, _, test in lines if test]


def _finish(running: list[subprocess.Popen], deadline: float) -> None:
    """Interrupted, pytest still reports on what has run."""
    for stop, grace in ((signal.SIGINT, 0), (signal.SIGKILL, _SECONDS_TO_STOP)):
        for process in running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline + grace - time.monotonic(), 0))
        for process in running:
            process.send_signal(stop)  # nothing happens to one that has ended
    for process in running:
        process.wait()


def _faults_in(report: Path) -> dict[tuple[str, str], str | None]:
    """For each test that ended: what went wrong, or None."""
    found = {}
    for case in ElementTree.parse(report).iterfind(".//testcase[@name]"):
        faults = [part for part in case if part.tag in ("failure", "error", "skipped")]
        message = " ".join(word for part in faults for word in part.get("message", "?").split())
        key = case.attrib["classname"].rpartition(".")[2], case.attrib["name"]
        found[key] = message[:_LONGEST_MESSAGE] if faults else None
    return found
