"""Records the state of a Python object as a key, which any later change to the object alters."""

from __future__ import annotations

import collections
import contextlib
import decimal
import functools
import hashlib
import struct
import types
from typing import Any

import numpy as np

_SEQUENCES = (list, tuple, set, frozenset, collections.deque)
_PLAIN = frozenset({type(None), bool, int, str, bytes})
# Their objects change only their own caches.
_OPAQUE_PACKAGES = frozenset({"jax", "jaxlib", "jaxtile", "logging"})
_IMMUTABLE_TYPE = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE


def is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def snapshot(value: Any) -> tuple[tuple[Any, ...], list[Any]]:
    """Returns the key, and the objects in it. While those are held, no other can take their ids."""
    parts, key = [value], list[Any]()
    first_seen: dict[int, int] = {}
    for part in parts:
        if type(part) in _PLAIN or type(part) is float:
            key.append(_key(part))
        elif id(part) in first_seen:
            key.append(first_seen[id(part)])
        else:
            first_seen[id(part)] = len(key)
            contents = _contents(part)
            key.append((_key(part), len(contents)))
            parts += contents
    return tuple(key), parts


def _key(value: Any) -> Any:
    """Returns what tells `value` from another, apart from the objects that it holds."""
    kind = type(value)
    if kind in _PLAIN:
        return kind, value
    if kind in _SEQUENCES or kind is dict or kind is types.MethodType:
        return kind
    if isinstance(value, np.generic):
        return kind, value.dtype, value.tobytes()
    if isinstance(value, float | complex):  # 0.0 equals -0.0, and a NaN does not equal itself
        return kind, struct.pack("dd", value.real, value.imag)
    if isinstance(value, decimal.Decimal):
        return kind, value.as_tuple()
    if isinstance(value, np.ndarray):  # with its id, since a trace keeps the array and not a copy
        data = b"" if value.dtype.hasobject else np.ascontiguousarray(value).reshape(-1).view("u1")
        return id(value), value.dtype, value.shape, hashlib.sha1(data).digest()  # type: ignore[arg-type]
    if is_hashable(value):
        return kind, value
    if not _is_opaque(kind.__module__):
        with contextlib.suppress(TypeError):
            return id(value), hashlib.sha1(memoryview(value).tobytes()).digest()
    return id(value)


def _is_opaque(module: Any) -> bool:
    return str(module).partition(".")[0] in _OPAQUE_PACKAGES


def _contents(value: Any) -> list[Any]:
    if isinstance(value, types.FunctionType):
        return [] if _is_opaque(value.__globals__.get("__name__")) else _captured(value)
    if isinstance(value, type):
        return _class_data(value)
    if isinstance(value, types.ModuleType) or _is_opaque(type(value).__module__):
        return []
    return _items(value) + _attributes(value)


def _captured(function: types.FunctionType) -> list[Any]:
    found = [function.__defaults__, function.__kwdefaults__, function.__dict__]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # a variable that has no value yet
            found.append(cell.cell_contents)
    return found


def _class_data(kind: type) -> list[Any]:
    if kind.__flags__ & _IMMUTABLE_TYPE or _is_opaque(kind.__module__):
        return []
    # Python keeps its own records under names such as `__doc__`.
    members = (pair for pair in vars(kind).items() if not pair[0][:2] == "__" == pair[0][-2:])
    data = (pair for pair in members if not hasattr(type(pair[1]), "__get__"))  # not methods
    return [*kind.__bases__, *(item for pair in data for item in pair)]


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict | types.MappingProxyType):
        return [*value, *value.values()]
    if isinstance(value, _SEQUENCES):
        return list(value)
    if isinstance(value, np.ndarray):
        return value.ravel().tolist() if value.dtype.hasobject else []
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    return [value.__self__] if isinstance(value, types.BuiltinMethodType) else []


def _attributes(value: Any) -> list[Any]:
    kind, own = type(value), getattr(value, "__dict__", {})
    found = [*own, *own.values()]
    if kind.__flags__ & _IMMUTABLE_TYPE:
        return found
    for base in kind.__mro__:
        for name, slot in vars(base).items() if "__slots__" in vars(base) else ():
            if isinstance(slot, types.MemberDescriptorType):
                with contextlib.suppress(AttributeError):  # a slot that has no value yet
                    found += [name, slot.__get__(value)]
    return [kind, *found]
