"""A static argument that changed is traced again, and one that did not is not."""

import array
import collections
import dataclasses
import enum
import functools
from decimal import Decimal
from types import SimpleNamespace

import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile


@dataclasses.dataclass(slots=True)
class Slotted:
    value: object = 1.0

    def read(self):
        return self.value


class Private:
    __slots__ = ("__value", "unset")

    def __init__(self):
        self.write(1.0)

    def write(self, value):
        self.__value = value

    def read(self):
        return self.__value


class Annotated(dict):
    pass


def slots():
    held = Slotted()
    return held, Slotted.read, lambda: setattr(held, "value", 2.0)


def private_slots():
    held = Private()
    return held, Private.read, lambda: held.write(2.0)


def item_of(make):
    def case():
        items = make([1.0, 1.0])
        return Slotted(items), lambda held: held.value[1], lambda: items.__setitem__(1, 2)

    return case


def closure():
    value = 1.0

    def change():
        nonlocal value
        value = 2.0

    return lambda: value, lambda held: held(), change


def default_argument():
    values = [1.0]
    return lambda values=values: values[0], lambda held: held(), lambda: values.insert(0, 2.0)


def partial():
    held = functools.partial(dict, value=1.0)
    return held, lambda held: held()["value"], lambda: held.keywords.update(value=2.0)


def bound_method():
    owner = Slotted()
    return owner.read, lambda held: held(), lambda: setattr(owner, "value", 2.0)


def class_attribute():
    base = type("Base", (), {"value": 1.0})
    return type("Child", (base,), {})(), lambda h: h.value, lambda: setattr(base, "value", 2.0)


def class_attribute_named(name):
    def case():
        kind = type("Settings", (), {name: 1.0})
        return kind(), lambda held: getattr(held, name), lambda: setattr(kind, name, 2.0)

    return case


def renamed_attribute():
    held = SimpleNamespace(old=2.0)
    return (
        held,
        lambda h: getattr(h, "new", 1.0),
        lambda: vars(held).update(new=vars(held).pop("old")),
    )


def attribute_of_a_container():
    held = Annotated()
    held.value = 1.0
    return Slotted(held), lambda held: held.value.value, lambda: setattr(held, "value", 2.0)


def cycle():
    held = Slotted([1.0])
    held.value.append(held)
    return held, lambda held: held.value[0], lambda: held.value.__setitem__(0, 2.0)


CHANGES = {
    case.__name__: case
    for case in (
        slots,
        private_slots,
        closure,
        default_argument,
        partial,
        bound_method,
        class_attribute,
        renamed_attribute,
        attribute_of_a_container,
        cycle,
    )
} | {
    "lambda_": class_attribute_named("lambda_"),
    "_lambda_": class_attribute_named("_lambda_"),
    "numpy": item_of(np.array),
    "numpy view": item_of(lambda items: np.array(items * 2)[::2]),
    "numpy bfloat16": item_of(lambda items: np.array(items, jnp.bfloat16)),
    "numpy objects": item_of(lambda items: np.array(items, object)),
    "array": item_of(functools.partial(array.array, "d")),
    "bytearray": item_of(lambda items: bytearray(map(int, items))),
    "deque": item_of(collections.deque),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_seen(name):
    (held, read, change), traces = CHANGES[name](), []

    @jaxtile.tile
    def scaled(held, x):
        traces.append(None)
        return x * float(read(held))

    assert [scaled(held, 1.0), scaled(held, 1.0), len(traces)] == [1, 1, 1]
    change()
    assert [scaled(held, 1.0), scaled(held, 1.0), len(traces)] == [2, 2, 2]


@pytest.mark.parametrize("kind", [float, np.float32, Decimal, lambda x: complex(x, 0)])
@pytest.mark.parametrize("container", [tuple, frozenset])
def test_zeros_of_both_signs_differ(kind, container):
    @jaxtile.tile(static_argnums=0)
    def signed(zeros, x):
        return jnp.copysign(x, complex(*zeros).real)

    assert [signed(container([kind(zero)]), 1.0) for zero in (0.0, -0.0)] == [1, -1]


def test_a_member_of_an_enum_is_traced_once():
    traces, kind = [], enum.Enum("Kind", ["A", "B"])
    fun = jaxtile.tile(lambda member, x: traces.append(None) or x * member.value)
    assert [fun(member, 1.0) for member in (*kind, *kind)] == [1, 2, 1, 2] and len(traces) == 2


def test_a_nan_is_traced_once():
    traces = []
    fun = jaxtile.tile(lambda fill, x: traces.append(None) or x + fill, static_argnums=0)
    fun(float("nan"), 1.0), fun(float("nan"), 1.0)
    assert len(traces) == 1
