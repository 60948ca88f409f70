"""Subgroups as named bars, each above a thinner bar for its complement."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.charts import Area, Axis, Chart, Label, LegendEntry, Mark, Pointer, Readout, Scale
from engine.formatting import truncate
from engine.palette import Ink, Tone

_LEAST_ROWS = 3
_LONGEST_NAME = 90
_ROOM_FOR_FIGURES = 0.7
"""Beyond the longest bar, as a share of its length."""
_MAX_PAST_ALL = 1.05
"""An axis of shares ends at 100%. If that leaves too little room, the figures follow the names."""


@dataclass(frozen=True)
class BarRow:
    """A subgroup's share or mean, and its complement's."""

    name: str
    value: float
    figures: str
    """Written after the bar."""
    complement: float | None = None
    ink: Ink = 0
    sentence: str = ""
    """Read out under the pointer."""
    action: Hashable = None
    is_picked: bool = False


def bar_chart(
    key: str,
    title: str,
    rows: Sequence[BarRow],
    measure: str,
    *,
    base: float | None = None,
    legend: Sequence[LegendEntry] = (),
    caption: str = "",
    hint: str = "",
) -> Chart:
    """Shares start from 0. Means start from `base`, the mean of all."""
    start = base or 0.0
    values = [
        start,
        *(value for each in rows for value in (each.value, each.complement) if value is not None),
    ]
    low = min(values)
    room = _ROOM_FOR_FIGURES if base is None else _ROOM_FOR_FIGURES / 2
    high = max(values) + (room * (max(values) - low) or max(abs(low), 1))
    is_cramped = base is None and high > _MAX_PAST_ALL
    high = min(high, 1) if base is None else high
    marks = list[Mark]()
    for place, row in enumerate(rows):
        if row.is_picked and len(rows) > 1:
            marks.append(_box(f"picked {place}", low, high, place, 1, Tone.ACCENT, 0.07))
        marks.append(_box(f"bar {place}", start, row.value, place + 0.46, 0.32, row.ink, 0.9))
        if row.complement is not None:
            marks.append(_box(f"rest {place}", start, row.complement, place + 0.8, 0.13, Tone.FAINT, 0.9))
        name = truncate(row.name, _LONGEST_NAME)
        if is_cramped:
            name = f"{name}:  {row.figures}"
        marks.append(Label(f"name {place}", low, -place - 0.26, f" {name}", Tone.TEXT, "right", 1))
        if is_cramped:
            continue
        end = max(start, row.value)
        marks.append(
            Label(f"figures {place}", end, -place - 0.62, f"  {row.figures}", Tone.MUTED, "right", 0.95)
        )
    has_complements = any(each.complement is not None for each in rows)
    return Chart(
        key,
        title,
        Axis(measure, low, high, Scale.SHARE if base is None else Scale.NUMBER, padding=0, zooms=False),
        Axis("", -max(len(rows), _LEAST_ROWS), 0, padding=0, zooms=False, names=("",)),
        tuple(marks),
        legend=(*legend, LegendEntry("Elsewhere", Tone.FAINT, "bar")) if has_complements else (),
        hint=hint,
        readout=partial(_readout, rows),
        caption=caption,
    )


def row_under(rows: Sequence[BarRow], pointer: Pointer) -> BarRow | None:
    """The row that is level with the pointer."""
    return rows[int(-pointer.y)] if 0 <= -pointer.y < len(rows) else None


def _box(key: str, start: float, end: float, top: float, height: float, ink: Ink, opacity: float) -> Area:
    y = -top - np.array([0, 0, height, height])
    return Area(key, np.array([start, end, end, start]), y, ink, opacity)


def _readout(rows: Sequence[BarRow], pointer: Pointer) -> Readout:
    row = row_under(rows, pointer)
    return Readout(row.sentence, is_clickable=row.action is not None) if row else Readout("")
