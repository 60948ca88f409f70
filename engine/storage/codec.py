"""Frozen settings to and from JSON values, led by their type annotations.

A field's name is therefore part of the file format: renaming one takes a migration. Nothing in a file
ever names a class.
"""

import dataclasses
import math
import re
import types
from enum import Enum
from fractions import Fraction
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

Value = TypeVar("Value")


def encode(value: object) -> Any:
    """
    >>> encode((Fraction(1, 50), math.inf, frozenset("ba")))
    ['1/50', 'inf', ['a', 'b']]
    """
    match value:
        case Enum():
            return value.value
        case Fraction():
            return str(value)
        case float() if math.isinf(value):
            return str(value)
        case tuple():
            return [encode(item) for item in value]
        case frozenset():
            return sorted(map(encode, value))
    if dataclasses.is_dataclass(value):
        return {field.name: encode(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return value


def decode(kind: type[Value], stored: object) -> Value:
    """Raises ValueError or TypeError if `stored` does not fit. An absent field takes its default."""
    value: Value = _decode(kind, stored)
    return value


def _decode(kind: Any, stored: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (types.UnionType, Union):
        return None if stored is None and type(None) in parts else _decode(parts[0], stored)
    if origin is Literal and stored in parts:
        return stored
    if origin in (tuple, frozenset) and isinstance(stored, list):
        kinds = parts if origin is tuple and parts[-1] is not ... else parts[:1] * len(stored)
        return origin(_decode(part, item) for part, item in zip(kinds, stored, strict=True))
    if origin is None:
        if dataclasses.is_dataclass(kind) and isinstance(kind, type) and isinstance(stored, dict):
            hints = get_type_hints(kind)
            return kind(
                **{name: _decode(hints[name], item) for name, item in stored.items() if name in hints}
            )
        if issubclass(kind, Enum):
            return kind(stored)
        if (
            kind is Fraction
            and isinstance(stored, str)
            and re.fullmatch(r"-?\d{1,400}(/[1-9]\d{0,399})?", stored)
        ):
            return Fraction(stored)
        if kind is float and (
            stored in ("inf", "-inf") or (type(stored) in (int, float) and math.isfinite(stored))
        ):
            return float(stored)
        if kind in (str, int, bool) and type(stored) is kind:
            return stored
    raise ValueError(f"{str(stored)[:40]!r} does not belong there")
