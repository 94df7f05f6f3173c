"""Checks many random programs, and prints each failure and the counts.

    python -m tests.fuzz.long_run --count 10000

Each program comes from its seed alone, so `--start SEED` resumes a run or repeats a failure.
"""

import argparse
import gc
import random
import sys
import traceback
from collections import Counter

import jax

from tests.fuzz.programs.check import check
from tests.fuzz.programs.generate import random_case

REPORT_EVERY = 50


def run(seed, counts):
    case = None
    try:
        case = random_case(random.Random(seed))
        counts.update(["programs", case.mode])
        outcome = check(case)
        counts.update(tiled=outcome.tiled, warned=outcome.warned)
    except Exception as error:
        counts["failures"] += 1
        where = "" if isinstance(error, AssertionError) else traceback.format_exc(limit=-6)
        print(f"FAILED seed {seed}: {type(error).__name__}: {error}\n{where}{case!r}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10_000, help="how many programs to check")
    options = parser.parse_args()
    gc.freeze()
    gc.set_threshold(100_000)  # tracing makes many short-lived objects
    counts = Counter(dict.fromkeys(["programs", "tiled", "warned", "failures"], 0))
    for done, seed in enumerate(range(options.start, options.start + options.count), 1):
        run(seed, counts)
        if done % REPORT_EVERY == 0 or done == options.count:
            figures = ", ".join(f"{name} {count}" for name, count in counts.items())
            share = counts["tiled"] / done
            print(f"Seeds {options.start} to {seed}: {figures}; {share:.0%} tiled", flush=True)
            jax.clear_caches()
            gc.collect()
    return int(counts["failures"] > 0 or 2 * counts["tiled"] < counts["programs"])


if __name__ == "__main__":
    sys.exit(main())
