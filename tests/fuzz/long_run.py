"""Checks many random programs, and prints each failure and the counts.

    python -m tests.fuzz.long_run --count 10000
    python -m tests.fuzz.long_run --count 2000 --loops --values-only
    python -m tests.fuzz.long_run --count 2000 --loops --steps

Each program comes from its seed alone, so `--start SEED` resumes a run or repeats a failure. Those
with odd seeds are nudged, or with `--loops` every fourth. The counts include how many programs
used each kind of schedule step.
"""

import argparse
import contextlib
import gc
import random
import sys
import traceback
from collections import Counter

import jax

from tests.fuzz.programs.check import check
from tests.fuzz.programs.generate import random_case
from tests.fuzz.programs.loops.generate import random_loop_case
from tests.fuzz.programs.loops.steps_at_random import check_steps
from tests.gpu_plans import planned_as_for_a_gpu

REPORT_EVERY = 50
MOST_EXCUSED = 0.01  # of the programs; near ties are rarer, so more would be hiding a fault


def run(seed, counts, options):
    case = None
    try:
        generate, period = (random_loop_case, 4) if options.loops else (random_case, 2)
        case = generate(random.Random(seed), nudged=seed % period == 1)
        counts.update(["programs", case.mode])
        counts.update(nudged=case.nudged, rough=case.is_rough)
        values_only = options.values_only or options.gpu_plans
        outcome = check_steps(case) if options.steps else check(case, values_only)
        counts.update(tiled=outcome.tiled, warned=outcome.warned, excused=outcome.excused)
        counts.update(outcome.steps)
        if outcome.excused:
            print(f"Excused seed {seed}: the original has a near tie", flush=True)
    except Exception as error:
        counts["failures"] += 1
        where = "" if isinstance(error, AssertionError) else traceback.format_exc(limit=-6)
        print(f"FAILED seed {seed}: {type(error).__name__}: {error}\n{where}{case!r}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10_000, help="how many programs to check")
    parser.add_argument("--loops", action="store_true", help="only large values in loops")
    parser.add_argument("--values-only", action="store_true", help="skip the checks of memory")
    parser.add_argument("--steps", action="store_true", help="restructure at random, unplanned")
    parser.add_argument("--gpu-plans", action="store_true", help="judge a GPU's values on the CPU")
    options = parser.parse_args()
    gc.freeze()
    gc.set_threshold(100_000)  # tracing makes many short-lived objects
    names = "programs", "nudged", "rough", "tiled", "warned", "excused", "failures"
    counts = Counter(dict.fromkeys(names, 0))
    for done, seed in enumerate(range(options.start, options.start + options.count), 1):
        with planned_as_for_a_gpu() if options.gpu_plans else contextlib.nullcontext():
            run(seed, counts, options)
        if done % REPORT_EVERY == 0 or done == options.count:
            figures = ", ".join(f"{name} {count}" for name, count in counts.items())
            share = counts["tiled"] / done
            print(f"Seeds {options.start} to {seed}: {figures}; {share:.0%} tiled", flush=True)
            jax.clear_caches()
            gc.collect()
    is_lenient = counts["excused"] > 1 + MOST_EXCUSED * counts["programs"]
    return int(counts["failures"] > 0 or is_lenient or 2 * counts["tiled"] < counts["programs"])


if __name__ == "__main__":
    sys.exit(main())
