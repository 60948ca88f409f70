"""A coverage plot in which every cell is a pair of one positive and one negative."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.curves import marks
from engine.analyses.curves.frames import RocFrame
from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.charts import Area, Chart, LegendEntry, Line, Mark, Pointer, Readout, Viewport
from engine.evaluation.curve import Curve
from engine.evaluation.ranking import Pairs, tie_bounds
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import format_number, percent, plural
from engine.palette import Tone
from engine.project.settings.curves import Space

_MAX_RULED = 40
_LEAST_ASPECT = 0.4
"""Cells too small to rule need not be square, and a rare positive class would leave a sliver."""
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
        hint="Pairs: blue right, yellow tied, red wrong.",
        zoomed=partial(regions_chart, ranked),
        readout=partial(_readout, ranked),
    )


def error_sentence(pairs: Pairs, model: str = "") -> str:
    """The ranking error, with the pairs that it is made of."""
    ties = f" and {round(pairs.tied):,} tied, at half each," if pairs.tied else ""
    lead = f"{model} has a ranking error of" if model else "Ranking error"
    return (
        f"{lead} {percent(pairs.error)}: "
        f"{round(pairs.wrong):,} wrong{ties} of {plural(round(pairs.total), 'pair')}."
    )


def pairs_table(rows: list[tuple[Cell, Pairs]]) -> Table:
    """The right, tied and wrong pairs of each ranking."""
    headers = [
        Header("Ranking"),
        Header("Error", True, "(wrong + tied/2) / (Pos · Neg), which is 1 − AUC"),
        Header("Accuracy", True, "1 − error, which is the AUC"),
        Header("Wrong", True, "Pairs with the positive below the negative"),
        Header("Tied", True, "Pairs with the same score"),
        Header("Pairs", True, "Pos · Neg"),
    ]
    cells = [
        [
            name,
            *(
                number_cell(share, percent, undefined_when="a class has no cases")
                for share in (pairs.error, pairs.accuracy)
            ),
            *(Cell(f"{round(count):,}", count) for count in (pairs.wrong, pairs.tied, pairs.total)),
        ]
        for name, pairs in rows
    ]
    return Table.of("pairs", "Pairs of a positive and a negative", headers, cells)


@weak_lru_cache(size=2)
def _regions(curve: Curve, frame: RocFrame, viewport: Viewport | None) -> tuple[Mark, ...]:
    (low_x, low_y), (high_x, high_y) = tie_bounds(curve, *frame.spans(viewport))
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
    return format_number(count) if count < 10**9 else f"{count:.3g}"
