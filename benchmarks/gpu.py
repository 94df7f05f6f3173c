"""Run the tests and the benchmarks that need a real GPU, and write their tables to a file."""

import argparse
import contextlib
import io
import sys
import time
from dataclasses import replace
from pathlib import Path

from benchmarks import by_cudnn, machine, output, speed
from benchmarks.arguments import positive, workload_name
from benchmarks.contenders import BUDGET, CUDNN, JIT, contenders
from benchmarks.hardware_tests import Tested, run_tests
from benchmarks.measure import Figures, measure
from benchmarks.workloads import WORKLOADS, gpu_dtype

_TESTS_SHARE = 0.5  # of the time
_CONTENDERS = JIT, CUDNN, BUDGET
_REPEATS = 5
_FAILED = "it failed with"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", type=workload_name, metavar="WORKLOAD")
    parser.add_argument("--scale", type=positive(float), default=4, help="multiplies the long axes")
    parser.add_argument("-k", default="", metavar="EXPRESSION", help="picks tests, as for pytest")
    parser.add_argument(
        "--minutes", type=positive(float), default=9, help="after which nothing more is started"
    )
    parser.add_argument("--out", type=Path, default=Path("gpu-results.md"), metavar="FILE")


def time_workload(name: str, scale: float) -> dict[str, Figures]:
    work = WORKLOADS[name](scale, gpu_dtype(name))
    work = replace(work, memory=int(work.memory * scale**2))  # as its intermediates grow
    return measure(contenders(name, work, _CONTENDERS), _REPEATS)


def _timed(name: str, scale: float, deadline: float) -> dict[str, Figures]:
    if time.monotonic() > deadline:
        return {BUDGET: Figures(not_run="there was no time left")}
    print(f"Timing {name}", file=sys.stderr)
    try:
        return machine.in_new_process(time_workload, name, scale)
    except Exception as error:  # time on a GPU is scarce, so the other rows still run
        return {BUDGET: Figures(not_run=f"{_FAILED} {error!r:.200}")}


def print_tests(tested: dict[str, Tested]) -> None:
    rows = [[name, str(own.passed), str(len(own.problems))] for name, own in tested.items()]
    output.print_table("Tests", ["tests", "passed", "problems"], rows, markdown=True)
    for name, own in tested.items():
        for problem in own.problems:
            print(f"- {name}: {problem}")


def main(options: argparse.Namespace) -> None:
    seconds = 60 * options.minutes
    deadline = time.monotonic() + seconds
    device = machine.in_new_process(machine.describe)
    tested = run_tests(options.k, _TESTS_SHARE * seconds)
    # Attention comes first, so that cuDNN's figures are there even if time runs out.
    names = options.names or sorted(WORKLOADS, key=lambda name: name not in by_cudnn.JOBS)
    results = {name: _timed(name, options.scale, deadline) for name in names}
    with contextlib.redirect_stdout(io.StringIO()) as page:
        print(f"{device}; scale {options.scale:g}, best of {_REPEATS}.\n")
        print_tests(tested)
        speed.print_results(results, markdown=True)
        if not any(CUDNN in row for row in results.values()):
            print("- Not run: cuDNN, which needs attention on an NVIDIA GPU from the A100 on.")
    options.out.write_text(page.getvalue(), encoding="utf-8")
    print(page.getvalue())
    output.write_json(options.json, device=device, tests=tested, results=results)
    has_failed = any((row[BUDGET].not_run or "").startswith(_FAILED) for row in results.values())
    if has_failed or any(own.problems for own in tested.values()):
        sys.exit(f"Something failed; see {options.out}.")
