"""A coverage plot in which every cell is a pair of one positive and one negative."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from engine.analyses.curves import marks
from engine.analyses.curves.frames import RocFrame
from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.charts import Area, Chart, Label, LegendEntry, Line, Mark, Pointer, Readout, Viewport
from engine.evaluation.curve import Curve
from engine.evaluation.ranking import Pairs, pairs_of, tie_bounds
from engine.evaluation.thinning import whole_outline
from engine.findings import Cell, Header, KeyFigure, Table, number_cell
from engine.formatting import case_count, fixed, format_number, percent, plural
from engine.palette import Tone
from engine.project.settings.curves import Space

_MAX_RULED = 40
_LEAST_ASPECT = 0.4
"""Cells too small to rule need not be square, and a rare positive class would leave a sliver."""
_MAX_BLOCKS = 6
"""Along one side. With more, only the regions are labelled."""
_NARROWEST_LABELLED = 0.08
_RIGHT = Tone.ACCENT
_TIED = Tone.HIGHLIGHT
_WRONG = Tone.ALERT


@dataclass(frozen=True, eq=False)
class Ranked:
    """A ranking to draw, with its pairs counted."""

    key: str
    title: str
    curve: Curve
    pairs: Pairs
    colour: int
    classes: tuple[str, str]
    lit: tuple[Floats, Floats] | None = None
    """A stretch of the curve to light up."""
    most_aspect: float = math.inf
    """A plot with little height would be a sliver where most cases are positive."""


def regions_chart(ranked: Ranked, viewport: Viewport | None = None) -> Chart:
    """Needs both classes."""
    curve = ranked.curve
    pairs = ranked.pairs
    frame = RocFrame(Space.COVERAGE, curve.negatives.total / curve.unit, curve.positives.total / curve.unit)
    lit = [Line("lit", *ranked.lit, Tone.TEXT, width=6, opacity=0.8)] if ranked.lit else []
    return Chart(
        ranked.key,
        ranked.title,
        *frame.axes(*ranked.classes),
        marks=(
            *_regions(curve, frame, viewport),
            *lit,
            *marks.curve_marks(curve, ranked.colour, frame, viewport),
            *_labels(curve, frame),
        ),
        legend=tuple(
            LegendEntry(name, ink, "shade", _short(count))
            for name, ink, count in (
                ("Right", _RIGHT, pairs.right),
                ("Tied", _TIED, pairs.tied),
                ("Wrong", _WRONG, pairs.wrong),
            )
        ),
        aspect=min(
            frame.aspect if _is_ruled(frame) else max(frame.aspect, _LEAST_ASPECT), ranked.most_aspect
        ),
        hint="Pairs of a positive and a negative: blue right, yellow tied, red wrong.",
        zoomed=partial(regions_chart, ranked),
        readout=partial(_readout, ranked),
        caption=(
            f"Of all pairs of {ranked.classes[0]} and {ranked.classes[1]}, "
            f"{percent(pairs.right / pairs.total)} lie under the curve and are ranked rightly, "
            f"{percent(pairs.tied / pairs.total)} are tied, and the rest are ranked wrongly."
        ),
    )


def error_sentence(pairs: Pairs, subject: str) -> str:
    """
    >>> error_sentence(Pairs(right=1300, tied=950, wrong=250), "tree")
    'tree makes 725 ranking errors in 2,500 pairs: 29.0%.'
    """
    errors = pairs.wrong + pairs.tied / 2
    count = case_count(errors) if pairs.total < 10**4 else f"{round(errors):,}"
    noun = "error" if errors == 1 else "errors"
    among = plural(round(pairs.total), "pair")
    if pairs.total >= 10**9:
        count, among = _short(errors), f"{_short(pairs.total)} pairs"
    return f"{subject} makes {count} ranking {noun} in {among}: {percent(pairs.error)}."


def pair_figures(pairs: Pairs) -> tuple[KeyFigure, ...]:
    """The ranking error, and what it is made of."""
    return (
        KeyFigure(
            _short(round(pairs.wrong)), "wrong pairs", "1 error each", "The positive is below the negative."
        ),
        KeyFigure(_short(round(pairs.tied)), "tied pairs", "½ error each", "Both have the same score."),
        KeyFigure(percent(pairs.error), "ranking error", hint="(wrong + tied/2) / (Pos · Neg)"),
        KeyFigure(fixed(pairs.accuracy), "AUC", hint="1 − the ranking error"),
    )


def pairs_table(rows: list[tuple[Cell, Pairs]]) -> Table:
    """The right, tied and wrong pairs of each ranking."""
    headers = [
        Header("Ranking"),
        Header("Error", True, "(wrong + tied/2) / (Pos · Neg), which is 1 − AUC"),
        Header("AUC", True, "1 − error: the ranking accuracy"),
        Header("Wrong", True, "Pairs with the positive below the negative"),
        Header("Tied", True, "Pairs with the same score"),
        Header("Pairs", True, "Pos · Neg"),
    ]
    cells = [
        [
            name,
            number_cell(pairs.error, percent, undefined_when="a class has no cases"),
            number_cell(pairs.accuracy, fixed, undefined_when="a class has no cases"),
            *(Cell(f"{round(count):,}", count) for count in (pairs.wrong, pairs.tied, pairs.total)),
        ]
        for name, pairs in rows
    ]
    return Table.of("pairs", "Pairs of a positive and a negative", headers, cells)


@weak_lru_cache(size=2)
def _regions(curve: Curve, frame: RocFrame, viewport: Viewport | None) -> tuple[Mark, ...]:
    (low_x, low_y), (high_x, high_y) = np.array(tie_bounds(curve, *frame.spans(viewport))) / curve.unit
    width = float(frame.width)
    height = float(frame.height)
    regions: list[Mark] = [
        Area("right", np.append(low_x, width), np.append(low_y, 0), _RIGHT, 0.16),
        Area("wrong", np.append(high_x, 0), np.append(high_y, height), _WRONG, 0.22),
        Area("tied", np.append(low_x, high_x[::-1]), np.append(low_y, high_y[::-1]), _TIED, 0.35),
    ]
    if _is_ruled(frame):
        # One line that winds to and fro draws all of a direction's rules.
        for key, across, along in (("columns", width, height), ("rows", height, width)):
            stops = np.repeat(np.arange(across + 1), 2)
            ends = np.resize([0, along, along, 0], len(stops))
            x, y = (stops, ends) if key == "columns" else (ends, stops)
            regions.append(Line(key, x, y, Tone.FAINT, 0.7))
    return tuple(regions)


@weak_lru_cache(size=1)
def _labels(curve: Curve, frame: RocFrame) -> tuple[Mark, ...]:
    """The number of pairs in each block, where the scores fall into a few groups."""
    groups = _groups(curve)
    if max(np.count_nonzero(groups, axis=0)) > _MAX_BLOCKS:
        return _region_labels(curve, frame)
    starts = np.cumsum(groups, axis=0) - groups
    found: list[Mark] = []
    for row, column in product(np.flatnonzero(groups[:, 0]), np.flatnonzero(groups[:, 1])):
        bottom, height, left, width = starts[row, 0], groups[row, 0], starts[column, 1], groups[column, 1]
        key = f"block {row} {column}"
        x = left + width * np.array([0, 1, 1, 0, 0])
        y = bottom + height * np.array([0, 0, 1, 1, 0])
        found.append(Line(key, x, y, Tone.MUTED, 0.8))
        if min(width / frame.width, height / frame.height) >= _NARROWEST_LABELLED:
            verdict = "tied" if row == column else "right" if row < column else "wrong"
            # The curve runs through the middle of a tied block.
            across, up = (0.36, 0.78) if row == column else (0.5, 0.5)
            found += _count(key, left + across * width, bottom + up * height, height * width, verdict)
    return tuple(found)


def _groups(curve: Curve) -> Floats:
    """The positives and the negatives of each score from the top down, with runs of one class joined."""
    points = whole_outline(curve)
    steps = np.column_stack((np.diff(points.tp), np.diff(points.fp))) / curve.unit
    kinds = np.sign(steps) @ (1, -1)
    return np.add.reduceat(steps, np.flatnonzero((kinds == 0) | (np.diff(kinds, prepend=2) != 0)))


def _region_labels(curve: Curve, frame: RocFrame) -> tuple[Mark, ...]:
    """Each in its own corner, if its region has room there."""
    (low_x, low_y), (high_x, high_y) = np.array(tie_bounds(curve, *frame.spans(None))) / curve.unit
    width, height = frame.width, frame.height
    pairs = pairs_of(curve)
    found: list[Mark] = []
    if np.interp(0.6 * width, low_x, low_y) > 0.35 * height:
        found += _count("right", 0.75 * width, 0.25 * height, pairs.right, "right")
    if np.interp(0.24 * width, high_x, high_y) < 0.86 * height:
        found += _count("wrong", 0.12 * width, 0.93 * height, pairs.wrong, "wrong")
    return tuple(found)


def _count(key: str, x: float, y: float, pairs: float, verdict: str) -> list[Mark]:
    return [
        Label(f"{key} count", x, y, _short(round(pairs)), Tone.TEXT, "above", size=1.1),
        Label(f"{key} verdict", x, y, verdict, Tone.MUTED, "below"),
    ]


def _is_ruled(frame: RocFrame) -> bool:
    return max(frame.width, frame.height) <= _MAX_RULED and frame.width % 1 == frame.height % 1 == 0


def _readout(ranked: Ranked, pointer: Pointer) -> Readout:
    unit = ranked.curve.unit
    positives = ranked.curve.positives
    negatives = ranked.curve.negatives
    up, across = (
        min(max(int(place * unit) + 1, 1), tally.total)
        for place, tally in ((pointer.y, positives), (pointer.x, negatives))
    )
    positive = positives.ranked(np.array([up]))[0]
    negative = negatives.ranked(np.array([across]))[0]
    verdict = (
        "tied" if positive == negative else "ranked rightly" if positive > negative else "ranked wrongly"
    )
    return Readout(
        f"Positive {math.ceil(up / unit):,} and negative {math.ceil(across / unit):,}, from the top: "
        f"{verdict}."
    )


def _short(count: float) -> str:
    """
    >>> _short(1300), _short(12_345_678)
    ('1,300', '12.3M')
    """
    for power, suffix in ((12, "T"), (9, "B"), (6, "M")):
        if count >= 10**power:
            return f"{format_number(count / 10**power)}{suffix}"
    return format_number(count)
