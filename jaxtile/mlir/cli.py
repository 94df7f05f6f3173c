"""`jaxtile-opt`: reads MLIR text, applies the rewrites that its flags name, and prints it."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from jaxtile import ir, schedule
from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined, IRError, ScheduleError
from jaxtile.ir.ops import Origin
from jaxtile.mlir.canonical.short_loops import canonicalize_with_loops
from jaxtile.mlir.reading.source import Source
from jaxtile.mlir.script.locating import locate, with_script, without
from jaxtile.mlir.script.ops import ScriptError
from jaxtile.mlir.script.step import MAIN
from jaxtile.rewrites.algebraic.fold_adds import fold_adds
from jaxtile.rewrites.driver import Note, rewrite
from jaxtile.schedule.selectors import Selector
from jaxtile.units import parse_size

_PATTERNS = {
    "--canonicalize": canonicalize_with_loops,
    "--cse": lambda function, notes: rewrite(function, {}, notes, merge=True),
    "--fold-add-into-dest": fold_adds,
}
_INTERPRETER = "--transform-interpreter"
_SEPARATOR = "// -----"


class Request(NamedTuple):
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
        text = _read(options.file)
    except FailureError as failure:
        print(f"{name}:{failure}", file=sys.stderr)
        return 1
    status = 0
    for n, part in enumerate(_parts(text) if options.split_input_file else [text]):
        if n:
            print(_SEPARATOR)
        try:
            print(_process(part, name, options))
        except FailureError as failure:
            print(f"{name}:{failure}", file=sys.stderr)
            status = 1
    return status


def _parts(text: str) -> Iterator[str]:
    """Yields the parts between separators, each after empty lines that keep its line numbers."""
    lines = 0
    for part in re.split(rf"(?m)^[ \t]*{_SEPARATOR}.*", text):
        yield "\n" * lines + part
        lines += part.count("\n")


def _process(text: str, name: str, options: argparse.Namespace) -> str:
    try:
        source = Source(text, name)
        script = locate(source)
        module = ir.parse(without(source.text, script.sequences.values()), name)
        for each in options.requests:
            notes: list[Note] = []
            if each.flag == _INTERPRETER:
                each = Request(each.flag, schedule.Script(text, options.entry_point))
            module = ir.Module(tuple(_run(each, module.functions, notes, name)))
            for note in notes if options.explain else ():
                print(f"{name}:{_place(note.op.origin)}: note: {note}", file=sys.stderr)
        ir.verify(module)
    except IRError as error:
        quoted = f"\n  {error.text}" if error.text else ""
        line = error.line or _first_line(text)
        raise FailureError(error.message + quoted, line, error.column) from None
    except ScriptError as error:
        raise FailureError(error.message, error.line, error.column) from None
    except ScheduleError as error:
        raise FailureError(str(error)) from None
    printed = str(module).rstrip("\n")
    if script.sequences and all(each.flag != _INTERPRETER for each in options.requests):
        return with_script(printed, source.text, script)
    return printed


def _first_line(text: str) -> int:
    return 1 + len(text) - len(text.lstrip("\n"))


def _read(file: str) -> str:
    try:
        data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        return re.sub(r"\r\n?", "\n", data.decode())
    except OSError as error:
        raise FailureError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line, column = data.count(b"\n", 0, error.start), data.rfind(b"\n", 0, error.start)
        raise FailureError("the text is not UTF-8", line + 1, error.start - column) from None


def _place(origin: Origin) -> str:
    return f"{origin.line or 1}:{origin.column or 1}"


def _run(
    each: Request, functions: Sequence[ir.Function], notes: list[Note], name: str
) -> list[ir.Function]:
    if each.flag in _PATTERNS:
        return [_PATTERNS[each.flag](function, notes) for function in functions]
    if each.flag == _INTERPRETER:
        return each.value.apply_to_all(functions)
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


class _AddRequest(argparse.Action):
    def __call__(self, parser: Any, options: Any, value: Any, flag: Any = None) -> None:
        options.requests = [*options.requests, Request(self.option_strings[0], value)]


class _ModifyTile(argparse.Action):
    def __call__(self, parser: Any, options: Any, value: Any, flag: Any = None) -> None:
        if not options.requests or options.requests[-1].flag != "--tile":
            parser.error(f"{flag} must come right after the --tile that it modifies")
        step = options.requests[-1].value
        if flag == "--forall":
            step = schedule.Forall(step.op, step.sizes, fuse=step.fuse)
        else:
            step = replace(step, fuse=True)
        options.requests[-1] = Request("--tile", step)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="jaxtile-opt",
        description="Rewrites a module of MLIR text, applying the flags in order, and prints it.",
        epilog="OP is an op's name, such as linalg.matmul or tensor.pad, or a label or a kind.",
        allow_abbrev=False,
    )
    parser.set_defaults(requests=[])
    add = parser.add_argument

    def add_mlir_flag(flag: str, **settings: Any) -> None:
        add(flag, flag[1:], **settings)  # MLIR's tests write one dash as often as two

    add("file", metavar="FILE", nargs="?", default="-", help="the module; - is standard input")
    add_mlir_flag(_INTERPRETER, action=_AddRequest, nargs=0, help="run the file's transform script")
    add("--entry-point", default=MAIN, metavar="NAME", help="the named sequence to run")
    add_mlir_flag("--split-input-file", action="store_true", help=f"cut the file at {_SEPARATOR}")
    add_mlir_flag("--canonicalize", action=_AddRequest, nargs=0, help="fold casts and slices")
    add_mlir_flag("--cse", action=_AddRequest, nargs=0, help="merge common subexpressions")
    add(
        "--fold-add-into-dest",
        action=_AddRequest,
        nargs=0,
        help="start a contraction from an addend",
    )
    add("--tile", action=_AddRequest, type=_tile, metavar="OP=2,3,0", help="tile; 0 leaves a loop")
    add("--forall", action=_ModifyTile, nargs=0, help="after --tile: make an scf.forall")
    add("--fuse-producers", action=_ModifyTile, nargs=0, help="after --tile: fuse the producers")
    add(
        "--split",
        action=_AddRequest,
        type=_split,
        metavar="OP=LOOP:POINT",
        help="cut a loop in two",
    )
    add("--memory", action=_AddRequest, type=_budget, metavar="SIZE", help="plan for this budget")
    add("--explain", action="store_true", help="say what each pattern did, or why it declined")
    return parser


if __name__ == "__main__":
    sys.exit(main())
