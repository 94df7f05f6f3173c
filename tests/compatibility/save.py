"""Saves what the installed jaxtile prints for each program, as a user might have.

    python -m tests.compatibility.save tests/compatibility/v2

Run it from a release that starts a new format version, once with each supported JAX: the ops
that a schedule names are those that JAX traces. Start with the oldest, since the first run saves
the text, and a newer JAX has primitives that an older one lacks.
"""

import json
import sys
from pathlib import Path

import jax

import jaxtile
from tests.compatibility.programs import PROGRAMS


def read_schedule(source):
    return jaxtile.schedule.Schedule(eval(source, dict(vars(jaxtile.schedule))))


def save(folder):
    schedules, texts = {}, {}
    for name, program in PROGRAMS.items():
        steps = program.by_hand and read_schedule(program.by_hand)
        tiled = jaxtile.tile(program.fun, memory=program.memory, schedule=steps)
        plan = jaxtile.explain(tiled, *program.arguments(), grad=program.grad)
        schedules[name] = repr(plan.schedule)
        if program.grad:
            gradient = jaxtile.tile(summed_gradient(program), memory=program.memory)
            plan = jaxtile.explain(gradient, *program.arguments())
        texts[name] = plan.after
        if not program.by_hand:
            texts[f"{name}.untiled"] = plan.before
    folder.mkdir(exist_ok=True)
    version = "{}.{}".format(*jax.__version_info__)
    (folder / f"schedules-jax-{version}.json").write_text(json.dumps(schedules, indent=1) + "\n")
    for name, function in texts.items():
        if not (path := folder / f"{name}.mlir").exists():
            path.write_text(f"{function}\n")


def summed_gradient(program):
    return jax.grad(lambda *args: program.fun(*args).sum(), range(len(program.shapes)))


if __name__ == "__main__":
    save(Path(sys.argv[1]))
