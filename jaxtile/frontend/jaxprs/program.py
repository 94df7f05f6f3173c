"""Inlines a jaxpr's calls, to give a flat program that can be cut and run."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, cast

import jax
import numpy as np
from jax.extend import source_info_util
from jax.extend.core import (
    ClosedJaxpr,
    DebugInfo,
    Jaxpr,
    JaxprEqn,
    Literal,
    Var,
    jaxpr_as_fun,
    jaxprs_in_params,
    subjaxprs,
)
from jax.interpreters import partial_eval

from jaxtile.compat import open_jaxpr
from jaxtile.frontend.jaxprs import attachments, hijax
from jaxtile.frontend.jaxprs.settings import WIDE_TYPES, own_settings
from jaxtile.frontend.jaxprs.source import called_from

Atom = Var | Literal

_CALLS = {"jit", "closed_call", "call", "core_call", "eval_jaxpr"}
_CALLS_WITH_RULES = {"custom_jvp_call", "custom_vjp_call", "remat2", "tiled"}
# Lineax's and jaxtile's own, which lower by tracing their implementations.
_DEFINED_IN_JAX = {"linear_solve", "shortcut"}
_PLATFORMS = {"cpu", "cuda", "rocm", "tpu"}


@dataclass(frozen=True)
class Inlining:
    platform: str | None = None  # once known, it picks the branch of a `platform_dependent`
    keeps_rules: bool = False  # leaves the calls that have derivative rules of their own
    names: frozenset[str] = frozenset()  # leaves these labels, for a checkpoint policy to read
    saved_names: frozenset[str] = frozenset()  # those of them that a policy has asked for


@dataclass(frozen=True, eq=False)
class Program:
    """A program is a flat list of equations. It may be differentiated only if it kept its rules."""

    inputs: Sequence[Var]
    outputs: Sequence[Atom]
    eqns: Sequence[JaxprEqn]
    constants: dict[Var, Any]

    def __call__(self, *args: Any) -> list[Any]:
        values = self.constants | dict(zip(self.inputs, args, strict=True))

        def read(atom: Atom) -> Any:
            return atom.val if isinstance(atom, Literal) else values[atom]

        for eqn in self.eqns:
            values.update(zip(eqn.outvars, bind(eqn, [read(atom) for atom in eqn.invars])))
        return [read(atom) for atom in self.outputs]

    def between(
        self, inputs: Sequence[Var], outputs: Sequence[Atom], effects: bool = False
    ) -> Program:
        """Returns the part that computes `outputs` from `inputs`, and any `effects`."""
        given, needed, kept = set(inputs), set(variables(outputs)), []
        for eqn in reversed(self.eqns):
            wanted = any(var in needed and var not in given for var in eqn.outvars)
            if wanted or (effects and has_side_effects(eqn)):
                kept.append(eqn)
                needed.update(variables(eqn.invars))
        constants = {var: value for var, value in self.constants.items() if var in needed}
        return Program(inputs, outputs, kept[::-1], constants)

    def returning(self, outputs: Sequence[Atom]) -> Program:
        return self.between(self.inputs, outputs, effects=True)


def variables(atoms: Iterable[Atom]) -> list[Var]:
    return [atom for atom in atoms if not isinstance(atom, Literal)]


def renaming(atoms: Iterable[Atom], names: Mapping[Var, Atom]) -> list[Atom]:
    return [atom if isinstance(atom, Literal) else names.get(atom, atom) for atom in atoms]


def array_type(atom: Atom) -> jax.core.ShapedArray:
    """Returns the type of an atom that is known to be an array, and not a token or a reference."""
    return cast(jax.core.ShapedArray, atom.aval)


def has_side_effects(eqn: Any) -> bool:
    """Whether `eqn` has an effect other than the use of a named axis, which dead code may have."""
    return any(type(effect).__name__ != "NamedAxisEffect" for effect in eqn.effects)


def size_of(atom: Any) -> int:
    """Returns the bytes of `atom`, with each symbolic extent counted as 1."""
    aval = atom.aval
    if not isinstance(aval, jax.core.ShapedArray):
        return 0
    return _size(aval.shape, aval.dtype)


def sizes_made(eqn: JaxprEqn) -> list[int]:
    """Returns the bytes of each result, and of the copies that a ragged product may make."""
    sizes = [size_of(var) for var in eqn.outvars]
    if eqn.primitive.name == "ragged_dot_general":
        lhs, rhs, groups = eqn.invars
        count = _size(array_type(groups).shape[-1:], np.dtype("int8"))
        has_groups = eqn.params["ragged_dot_dimension_numbers"].rhs_group_dimensions
        sizes += [count * size_of(side) for side in ([lhs] if has_groups else [lhs, rhs])]
    return sizes


@lru_cache(maxsize=4096)
def _size(shape: tuple[Any, ...], dtype: Any) -> int:
    return math.prod(n for n in shape if not jax.export.is_symbolic_dim(n)) * dtype.itemsize


@contextmanager
def as_written(eqn: JaxprEqn) -> Iterator[None]:
    """Enters the equation's line, scope and settings."""
    info = eqn.source_info
    scope = source_info_util.current_name_stack() + info.name_stack
    with source_info_util.user_context(info.traceback, name_stack=scope), eqn.ctx.manager:
        yield


def bind(eqn: JaxprEqn, args: Sequence[Any]) -> Sequence[Any]:
    """Applies an equation again, as if from the user's line and scope."""
    with as_written(eqn):
        return bind_with(eqn, eqn.params, *args)


def bind_with(eqn: JaxprEqn, params: dict[str, Any], *args: Any) -> list[Any]:
    """Applies the primitive of `eqn` with other parameters, in the caller's scope and settings."""
    results = eqn.primitive.bind(*args, **eqn.primitive.get_bind_params(params))
    return results if eqn.primitive.multiple_results else [results]


def barrier(args: Sequence[Any]) -> list[Any]:
    """Passes `args` through one barrier for each set of `shard_map` axes that they vary along."""
    kinds = [getattr(jax.typeof(arg), "manual_axis_type", None) for arg in args]
    passed = {
        kind: iter(jax.lax.optimization_barrier([a for a, k in zip(args, kinds) if k == kind]))
        for kind in dict.fromkeys(kinds)
    }
    return [next(passed[kind]) for kind in kinds]


def trace(fun: Callable[..., Sequence[Any]], avals: Sequence[Any]) -> Any:
    """Returns the closed jaxpr of `fun`, for arguments of the abstract types `avals`."""
    with own_settings():
        return jax.make_jaxpr(lambda *args: list(fun(*args)))(*avals)


def equations(jaxpr: Any) -> Iterator[JaxprEqn]:
    """Yields every equation, those of nested jaxprs too."""
    pending, seen = [open_jaxpr(jaxpr)[0]], set()
    while pending:
        if id(current := pending.pop()) not in seen:
            seen.add(id(current))
            yield from current.eqns
            pending += subjaxprs(current)
            if current.is_high:
                pending += (inner for eqn in current.eqns for inner in hijax.hidden_jaxprs(eqn))


def equations_inside(eqn: JaxprEqn) -> Iterator[JaxprEqn]:
    return (inner for jaxpr in jaxprs_in_params(eqn.params) for inner in equations(jaxpr))


def is_symbolic(jaxpr: Jaxpr) -> bool:
    shapes = (getattr(v.aval, "shape", ()) for eqn in equations(jaxpr) for v in eqn.outvars)
    return any(jax.export.is_symbolic_dim(n) for shape in shapes for n in shape)


def has_wide_types(eqns: Sequence[JaxprEqn]) -> bool:
    """Whether the equations use a type that JAX has only under `jax_enable_x64`."""
    every = [*eqns, *(inner for eqn in eqns for inner in equations_inside(eqn))]
    dtypes = {getattr(a.aval, "dtype", None) for eqn in every for a in (*eqn.invars, *eqn.outvars)}
    return not WIDE_TYPES.isdisjoint(map(str, dtypes))


def settings_for(jaxpr: Any) -> AbstractContextManager[None]:
    """Returns the settings for rewriting `jaxpr`. No user's code may run under them."""
    return own_settings(x64=has_wide_types(jaxpr.eqns))


def without_dead_code(jaxpr: Jaxpr) -> Jaxpr:
    return partial_eval.dce_jaxpr(jaxpr, [True] * len(jaxpr.outvars), instantiate=True)[0]


def with_constants_first(closed: Any, name: str) -> Jaxpr:
    """Returns an open jaxpr, which takes the constants of `closed` before its other inputs."""
    jaxpr, names = open_jaxpr(closed)[0], DebugInfo("jaxtile", name, None, None)
    inputs = [*jaxpr.constvars, *jaxpr.invars]
    return Jaxpr([], inputs, jaxpr.outvars, jaxpr.eqns, jaxpr.effects, names)


def pruned(closed: Any) -> Callable[..., list[Any]]:
    """Returns a function that runs only the live equations of `closed`, as `jax.jit` would."""
    live = without_dead_code(with_constants_first(closed, "pruned"))
    return partial(run_untiled, live, *open_jaxpr(closed)[1])


def run_untiled(jaxpr: Jaxpr, *args: Any) -> list[Any]:
    return jaxpr_as_fun(ClosedJaxpr(jaxpr, []))(*args)


def flatten(jaxpr: Any, how: Inlining) -> Program:
    inputs = list(open_jaxpr(jaxpr)[0].invars)
    splicer = Splicer(how)
    outputs = splicer.splice(jaxpr, inputs, None)
    return Program(inputs, outputs, splicer.eqns, splicer.constants).returning(outputs)


class Splicer:
    """Appends the equations of jaxprs to one list, with fresh variables."""

    def __init__(self, how: Inlining) -> None:
        self.how = how
        self.eqns: list[JaxprEqn] = []
        self.constants: dict[Var, Any] = {}

    def splice(self, closed: Any, args: Sequence[Atom], caller: Any) -> list[Atom]:
        """Adds the equations of `closed`. Those with no source information get the `caller`'s."""
        jaxpr, constants = open_jaxpr(closed)
        given = [Var(var.aval) for var in jaxpr.constvars]
        self.constants.update(zip(given, constants, strict=True))
        if not self.how.keeps_rules and hijax.expands_in_place(jaxpr):
            return self.splice(hijax.expanded(jaxpr), [*given, *args], caller)
        names = dict(zip([*jaxpr.constvars, *jaxpr.invars], [*given, *args], strict=True))

        def read(atoms: Sequence[Atom]) -> list[Atom]:
            return [atom if isinstance(atom, Literal) else names[atom] for atom in atoms]

        for eqn in jaxpr.eqns:
            names.update(zip(eqn.outvars, self.add(eqn, read(eqn.invars), caller)))
        return read(jaxpr.outvars)

    def add(self, eqn: JaxprEqn, args: list[Atom], caller: Any) -> Sequence[Atom]:
        info = eqn.source_info
        if caller is not None:
            traceback = called_from(info.traceback, caller.traceback)
            info = info.replace(traceback=traceback, name_stack=caller.name_stack + info.name_stack)
        start = len(self.eqns)
        results = None if attachments.is_placed(eqn) else self._inline(eqn, args, info)
        if results is None:
            results = [Var(var.aval) for var in eqn.outvars]
            self.eqns.append(eqn.replace(invars=args, outvars=results, source_info=info))
        elif attachments.metadata_of(eqn):
            self.eqns[start:] = [attachments.with_metadata_of(eqn, e) for e in self.eqns[start:]]
        return results

    def _inline(self, eqn: JaxprEqn, args: list[Atom], info: Any) -> Sequence[Atom] | None:
        name, params = eqn.primitive.name, eqn.params
        if name in _CALLS:
            args = self._constrained(args, params.get("in_shardings", ()), info)
            results = self.splice(params.get("jaxpr") or params["call_jaxpr"], args, info)
            return self._constrained(results, params.get("out_shardings", ()), info)
        if name == "cond" and (branch := self._platform_branch(eqn)) is not None:
            return self.splice(branch, args[1:], info)
        if name == "name" and params["name"] not in self.how.names:
            return args
        if name in _CALLS_WITH_RULES and not self.how.keeps_rules:
            if name == "remat2" and params["differentiated"] and params["prevent_cse"] and args:
                guard = trace(lambda *xs: barrier(xs), [arg.aval for arg in args])
                args = self.splice(guard, args, info)
            return self.splice(params.get("jaxpr") or params["call_jaxpr"], args, info)
        if name == "custom_linear_solve" and not self.how.keeps_rules:
            lengths = params["const_lengths"]
            start = lengths.matvec + lengths.vecmat
            operands = args[start : start + lengths.solve] + args[sum(lengths) :]
            return self.splice(params["jaxprs"].solve, operands, info)
        if name in _DEFINED_IN_JAX and not self.how.keeps_rules:
            body = trace(lambda *xs: eqn.primitive.impl(*xs, **params), [a.aval for a in args])
            return self.splice(body, args, info)
        return None

    def _constrained(self, atoms: list[Atom], shardings: Sequence[Any], info: Any) -> list[Atom]:
        atoms = list(atoms)
        for n, sharding in enumerate(shardings):
            if attachments.is_constraint(sharding):
                constrain = partial(jax.lax.with_sharding_constraint, shardings=sharding)
                (atoms[n],) = self.splice(
                    jax.make_jaxpr(constrain)(atoms[n].aval), [atoms[n]], info
                )
        return atoms

    def _platform_branch(self, eqn: JaxprEqn) -> Any:
        for names, branch in zip(
            eqn.params.get("branches_platforms") or (), eqn.params["branches"]
        ):
            if names is None or self.how.platform in names:
                return branch
            if self.how.platform is None and _PLATFORMS.intersection(names):
                break
        return None
