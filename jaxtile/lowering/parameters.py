"""Turns the parameters of a primitive that was parsed from text back into JAX's own objects."""

from __future__ import annotations

import enum
from typing import Any

from jax import lax

from jaxtile.errors import LoweringError
from jaxtile.ir.ops import Origin
from jaxtile.ir.payloads import Params
from jaxtile.ir.text.literals import Instance, Unwritten, Verbatim


def concrete_params(name: str, params: Params, origin: Origin) -> Params:
    """Raises LoweringError for a parameter that its text could not hold."""

    def refuse(key: str, what: str) -> LoweringError:
        message = f"{name} cannot be lowered: its parameter {key} is {what}, which text cannot hold"
        return LoweringError(message, origin.line or None, origin.column, origin.text)

    def concrete(key: str, value: Any) -> Any:
        match value:
            case Unwritten(description) | Verbatim(description):
                raise refuse(key, f"a {description}")
            case Instance(class_name, content):
                found: Any = getattr(lax, class_name, None) or getattr(lax.linalg, class_name, None)
                if isinstance(found, enum.EnumType) and content in found.__members__:
                    return found.__members__[str(content)]
                if (
                    isinstance(found, type)
                    and len(getattr(found, "_fields", ())) == len(content) > 0
                ):
                    return found(*(concrete(key, field) for field in content))
                raise refuse(key, f"a {class_name}")
        return tuple(concrete(key, item) for item in value) if type(value) is tuple else value

    return tuple((key, concrete(key, value)) for key, value in params)
