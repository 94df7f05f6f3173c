"""`jaxtile-opt`: reads MLIR text, applies the rewrites that its flags name, and prints it."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from jaxtile import ir, schedule
from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined, IRError, ScheduleError
from jaxtile.ir.ops import Origin
from jaxtile.rewrites.algebraic.fold_adds import fold_adds
from jaxtile.rewrites.canonical.canonicalize import canonicalize
from jaxtile.rewrites.driver import Note
from jaxtile.schedule.selectors import Selector
from jaxtile.units import parse_size

_PATTERNS = {"--canonicalize": canonicalize, "--fold-add-into-dest": fold_adds}


class Pass(NamedTuple):
    flag: str
    value: Any = None  # a schedule step, or a budget in bytes


class FailureError(Exception):
    """Ends the program with a message about a place in the file."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(f"{line or 1}:{column or 1}: {message}")


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    name = "<stdin>" if options.file == "-" else options.file
    try:
        module = ir.parse(_read(options.file), name)
        for each in options.passes:
            notes: list[Note] = []
            module = ir.Module(tuple(_run(each, module.functions, notes, name)))
            for note in notes if options.explain else ():
                print(f"{name}:{_place(note.op.origin)}: note: {note}", file=sys.stderr)
        ir.verify(module)
    except IRError as error:
        text = f"\n  {error.text}" if error.text else ""
        failure = FailureError(error.message + text, error.line, error.column)
    except FailureError as error:
        failure = error
    else:
        print(str(module).rstrip("\n"))
        return 0
    print(f"{name}:{failure}", file=sys.stderr)
    return 1


def _read(file: str) -> str:
    try:
        data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        return data.decode()
    except OSError as error:
        raise FailureError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line, column = data.count(b"\n", 0, error.start), data.rfind(b"\n", 0, error.start)
        raise FailureError("the text is not UTF-8", line + 1, error.start - column) from None


def _place(origin: Origin) -> str:
    return f"{origin.line or 1}:{origin.column or 1}"


def _run(
    each: Pass, functions: Sequence[ir.Function], notes: list[Note], name: str
) -> list[ir.Function]:
    if each.flag in _PATTERNS:
        return [_PATTERNS[each.flag](function, notes) for function in functions]
    if each.flag == "--memory":
        return [_plan(function, each.value, name) for function in functions]
    return _apply_step(each.value, functions)


def _plan(function: ir.Function, budget: int, name: str) -> ir.Function:
    from jaxtile import backends, planner  # only this flag needs them

    plan = planner.plan(
        schedule.labelled(function), budget=budget, backend=backends.backend_for("cpu")
    )
    if plan.overrun is not None:
        print(f"{name}: warning: {plan.overrun}", file=sys.stderr)
    return plan.after


def _apply_step(step: Any, functions: Sequence[ir.Function]) -> list[ir.Function]:
    """Applies `step` to each function that has such an op. There must be one."""
    results, misses = [], []
    for function in functions:
        try:
            first, *_ = Selector(Uses.of(schedule.labelled(function))).ops(step.op)
            results.append(step.apply(function))
        except Declined as reason:
            results.append(function)
            misses.append(f"in @{function.name}, {reason}")
        except ScheduleError as error:
            raise FailureError(str(error), first.origin.line, first.origin.column) from None
    if len(misses) == len(functions):
        raise FailureError("\n".join(misses) or "the module has no functions")
    return results


def _tile(text: str) -> schedule.Tile:
    match = re.fullmatch(r"(.+)=(\d{1,18}(?:, ?\d{1,18})*)", text, re.ASCII)
    if match is None:
        raise argparse.ArgumentTypeError(f"expected the form linalg.matmul=2,3,0, not {text!r}")
    return schedule.Tile(match[1], [int(size) for size in match[2].split(",")])


def _split(text: str) -> schedule.Split:
    match = re.fullmatch(r"(.+)=(\d{1,18}):([1-9]\d{0,17})", text, re.ASCII)
    if match is None:
        raise argparse.ArgumentTypeError(
            f"expected the form linalg.matmul=0:16, with a point above 0, not {text!r}"
        )
    return schedule.Split(match[1], int(match[2]), int(match[3]))


def _budget(text: str) -> int:
    try:
        return parse_size(text, "the budget")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


class _AddPass(argparse.Action):
    def __call__(self, parser: Any, options: Any, value: Any, flag: Any = None) -> None:
        options.passes = [*options.passes, Pass(flag, value)]


class _ModifyTile(argparse.Action):
    def __call__(self, parser: Any, options: Any, value: Any, flag: Any = None) -> None:
        if not options.passes or options.passes[-1].flag != "--tile":
            parser.error(f"{flag} must come right after the --tile that it modifies")
        step = options.passes[-1].value
        if flag == "--forall":
            step = schedule.Forall(step.op, step.sizes, fuse=step.fuse)
        else:
            step = replace(step, fuse=True)
        options.passes[-1] = Pass("--tile", step)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="jaxtile-opt",
        description="Rewrites a module of MLIR text, applying the flags in order, and prints it.",
        epilog="OP is an op's name, such as linalg.matmul or tensor.pad, or a label or a kind.",
        allow_abbrev=False,
    )
    parser.set_defaults(passes=[])
    add = parser.add_argument
    add("file", metavar="FILE", help="the module, or - for standard input")
    add("--canonicalize", action=_AddPass, nargs=0, help="fold casts, constants and slices")
    add("--fold-add-into-dest", action=_AddPass, nargs=0, help="start a contraction from an addend")
    add("--tile", action=_AddPass, type=_tile, metavar="OP=2,3,0", help="tile; 0 leaves a loop")
    add("--forall", action=_ModifyTile, nargs=0, help="after --tile: make an scf.forall")
    add("--fuse-producers", action=_ModifyTile, nargs=0, help="after --tile: fuse the producers")
    add("--split", action=_AddPass, type=_split, metavar="OP=LOOP:POINT", help="cut a loop in two")
    add("--memory", action=_AddPass, type=_budget, metavar="SIZE", help="plan for this budget")
    add("--explain", action="store_true", help="say what each pattern did, or why it declined")
    return parser


if __name__ == "__main__":
    sys.exit(main())
