"""Frozen values to and from JSON, led by their type annotations. Nothing in a file ever names a class.

A field is stored under its name, unless it is declared with another `key`. A member of an enumeration is
stored by its name in lower case, never by the text that the window shows. A test holds all of these to a
golden file.
"""

import math
import re
import types
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from engine.analyses.registry import all_analyses
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import (
    CostSettings,
    CriterionSettings,
    DecisionSettings,
    ResamplingSettings,
    ScoreTypeSettings,
)
from engine.project.settings.multiclass import ClassSettings
from engine.project.settings.report import ReportSettings
from engine.project.settings.rows import RowSelection, RowSettings
from engine.project.settings.setting import Setting, Settings
from engine.project.settings.training import TrainingSettings
from engine.project.settings.use import CurrentRuleSettings, PeriodSettings, ReviewSettings, VolumeSettings
from engine.project.settings.window import WindowSettings

Value = TypeVar("Value")
KIND = "kind"
"""Beside a row selection's own keys, this says which it is."""
_SHARED: tuple[type[Settings], ...] = (
    CostSettings,
    CriterionSettings,
    ResamplingSettings,
    DecisionSettings,
    ScoreTypeSettings,
    CurveSettings,
    RowSettings,
    TrainingSettings,
    ClassSettings,
    ReportSettings,
    WindowSettings,
    VolumeSettings,
    ReviewSettings,
    CurrentRuleSettings,
    PeriodSettings,
)


@dataclass(frozen=True)
class StoredField:
    """A dataclass's field, as a file holds it."""

    name: str
    kind: Any


class UnknownKey(Exception):
    """A file holds something that this version has no place for."""


def encode(value: object) -> Any:
    """A value as JSON's own.

    >>> encode((Fraction(1, 50), math.inf, frozenset("ba")))
    ['1/50', 'inf', ['a', 'b']]
    """
    match value:
        case Enum():
            return value.name.lower()
        case Fraction():
            return str(value)
        case float() if math.isinf(value):
            return str(value)
        case tuple():
            return [encode(item) for item in value]
        case frozenset():
            return sorted(map(encode, value))
    if not is_dataclass(value):
        return value
    kind: type = type(value)
    stored = {key: encode(getattr(value, field.name)) for key, field in stored_fields(kind).items()}
    return {KIND: value.KEY, **stored} if isinstance(value, RowSelection) else stored


def decode(kind: type[Value], stored: object) -> Value:
    """The value that was stored. An absent key takes its default.

    Raises ValueError or TypeError if `stored` does not fit, and UnknownKey rather than drop anything.
    """
    value: Value = _decode(kind, stored)
    return value


@cache
def stored_fields(kind: type) -> dict[str, StoredField]:
    """A dataclass's fields, by their keys in a file."""
    hints = get_type_hints(kind)
    found = {}
    for field in fields(kind):
        if isinstance(field.default, Setting):
            found[field.default.key or field.name] = StoredField(field.name, get_args(hints[field.name])[0])
        else:
            found[field.metadata.get("key", field.name)] = StoredField(field.name, hints[field.name])
    return found


def settings_classes() -> dict[str, type[Settings]]:
    """Every class of settings, by its key: those that features share, and each feature's own."""
    return {kind.KEY: kind for kind in (*_SHARED, *(own for each in all_analyses() for own in each.settings))}


def selection_classes() -> dict[str, type[RowSelection]]:
    """Every kind of row selection, by its key."""
    return {kind.KEY: kind for each in all_analyses() for kind in each.selections}


def check_keys(stored: Iterable[str], known: Collection[str]) -> None:
    """Refuses a key that this version does not know, since saving again would lose it."""
    if unknown := [key for key in stored if key not in known]:
        raise UnknownKey(unknown[0])


def _decode(kind: Any, stored: Any) -> Any:
    origin = get_origin(kind)
    parts = get_args(kind)
    if origin in (types.UnionType, Union):
        return None if stored is None and type(None) in parts else _decode(parts[0], stored)
    if origin is Literal and stored in parts:
        return stored
    if origin in (tuple, frozenset) and isinstance(stored, list):
        kinds = parts if origin is tuple and parts[-1] is not ... else parts[:1] * len(stored)
        return origin(_decode(part, item) for part, item in zip(kinds, stored, strict=True))
    if kind is RowSelection and isinstance(stored, dict):
        check_keys([stored[KIND]], selection_classes())
        return _decode(
            selection_classes()[stored[KIND]], {key: item for key, item in stored.items() if key != KIND}
        )
    if origin is None and isinstance(kind, type) and is_dataclass(kind) and isinstance(stored, dict):
        known = stored_fields(kind)
        check_keys(stored, known)
        return kind(**{known[key].name: _decode(known[key].kind, item) for key, item in stored.items()})
    if origin is None and issubclass(kind, Enum) and isinstance(stored, str):
        members = {each.name.lower(): each for each in kind}
        check_keys([stored], members)
        return members[stored]
    return _decode_number_or_text(kind, stored)


def _decode_number_or_text(kind: Any, stored: Any) -> Any:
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
