"""The transform ops by name, and how a sequence of them is run."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from jaxtile.errors import Declined, ScheduleError
from jaxtile.ir.function import Function
from jaxtile.mlir.canonical.short_loops import canonicalize_with_loops
from jaxtile.mlir.script import matching, tiling
from jaxtile.mlir.script.statements import NamedSequence, Statement
from jaxtile.mlir.script.workspace import Handle, Target, Workspace
from jaxtile.rewrites.algebraic.fold_adds import fold_adds

PATTERNS = {
    "transform.apply_patterns.canonicalization": canonicalize_with_loops,
    "transform.apply_patterns.linalg.fold_add_into_dest": fold_adds,
}


def apply_patterns(workspace: Workspace, statement: Statement) -> list[Handle]:
    """Applies patterns to the whole of each function that the handle points to, or into."""
    named = {target.function for target in workspace.read(statement.operands[0])}
    rewrites = [PATTERNS[name] for name in statement.options["patterns"]]

    def simplified(function: Function) -> Function:
        size = None
        while size != (size := sum(1 for _ in function.body.walk())):  # one may enable another
            for rewrite in rewrites:
                function = rewrite(function)
        return function

    for name in workspace.functions:
        if name in named or None in named:
            workspace.simplify(name, simplified)
    return []


OPS: dict[str, Callable[[Workspace, Statement], list[Handle]]] = {
    "transform.structured.match": matching.match,
    "transform.split_handle": matching.split_handle,
    "transform.structured.tile_using_for": tiling.tile_using_for,
    "transform.structured.tile_using_forall": tiling.tile_using_forall,
    "transform.structured.tile_reduction_using_for": tiling.tile_reduction_using_for,
    "transform.structured.split": tiling.split,
    "transform.structured.fuse": tiling.fuse,
    "transform.structured.fuse_into_containing_op": tiling.fuse_into_containing_op,
    "transform.apply_patterns": apply_patterns,
}


class ScriptError(ScheduleError):
    """A statement cannot apply. The error has a place in the text, as an `IRError` has."""

    def __init__(self, message: str, line: int, column: int) -> None:
        super().__init__(f"line {line} of the script: {message}")
        self.message, self.line, self.column = message, line, column


def run(sequence: NamedSequence, functions: Sequence[Function]) -> list[Function]:
    workspace = Workspace(functions)
    workspace.define(sequence.root, [Target()])
    for statement in sequence.statements:
        name = next(name for name in OPS if name.endswith(f".{statement.op}"))
        try:
            _define_results(workspace, statement, OPS[name](workspace, statement))
        except Declined as reason:
            raise ScriptError(f"{name} cannot apply: {reason}", *statement.place) from None
    return workspace.results()


def _define_results(workspace: Workspace, statement: Statement, handles: list[Handle]) -> None:
    if len(handles) != len(statement.results):
        raise Declined(f"it makes {len(handles)} handles, but has {len(statement.results)} results")
    for (name, op_name), handle in zip(statement.results, handles):
        for found in map(workspace.name, handle if op_name else ()):
            if found != op_name:
                raise Declined(f"a result's type says {op_name}, but it points to a {found}")
        if name is not None:
            workspace.define(name, handle)
