"""What each leaf, or each branch that is drawn as one box, shows in the drawing and in the table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from engine.analyses.common.actions import GridAction
from engine.analyses.tree.drawing import LeafFace
from engine.analyses.tree.leaves import Subtree, estimated
from engine.analyses.tree.readings import Readings, signed
from engine.analyses.tree.selection import LeafSelection
from engine.analyses.tree.settings import Reading, TreeSettings
from engine.evaluation.estimates import Smoothing
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import UNDEFINED, case_count, fixed, plural, truncate
from engine.palette import Tone

_EMPTY = "the leaf has no cases"
_SHORT_NAME = 9
_ESTIMATES = {
    Smoothing.NONE: Header("Empirical", True, "nᵢ / n"),
    Smoothing.LAPLACE: Header("Laplace", True, "(nᵢ + 1) / (n + k)"),
    Smoothing.M_ESTIMATE: Header("m-estimate", True, "(nᵢ + m·πᵢ) / (n + m)"),
}


def face_of(read: Readings, tip: Subtree) -> LeafFace:
    """A box's text, and a tint that grows with the evidence for the positive class."""
    pos, neg = _counts(read, tip)
    sizes = [sum(read.tree.counts[leaf]) for leaf in tip.leaves]
    reading = read.project.settings(TreeSettings).reading
    strengths = read.flags if reading is Reading.DECISIONS else read.probabilities
    mass = sum(size * float(strengths[leaf] or 0) for size, leaf in zip(sizes, tip.leaves, strict=True))
    match reading:
        case Reading.DECISIONS:
            says = _decision(read, tip, is_short=True)
        case Reading.SCORES:
            says = _ends(read.scores, tip, lambda score: signed(round(score, 1)), " to ")
        case Reading.RANKING:
            says = f"rank {_ends(read.ranks, tip, str, '–')}"
        case Reading.PROBABILITIES:
            says = _ends(read.probabilities, tip, lambda share: fixed(share, 2), "–")
    positive, negative = read.classes
    if read.tree.trained is None:
        lines = says, f"{pos:,} {positive}", f"{neg:,} {negative}"
    else:
        lines = (
            says,
            " of ".join(case_count(read.tree.cases(each)) for each in (pos, pos + neg)),
            plural(len(tip.leaves), "leaf", "leaves"),
        )
    return LeafFace(lines, Tone.ACCENT, 0.4 * mass / max(pos + neg, 1), tip.leaves == read.selected)


def tips_table(read: Readings, tips: Sequence[Subtree], key: str, title: str) -> Table:
    """A row for each tip. One of several leaves has the range of their figures."""
    settings = read.project.settings(TreeSettings)
    positive, negative = read.classes
    headers = [
        Header("Leaf", keeps_ends=True),
        Header(truncate(positive, 20), True),
        Header("other" if negative == f"not {positive}" else truncate(negative, 20), True),
        Header("Probability", True, f"Of {positive}, with the chosen smoothing"),
        Header("Score", True, "log₂ of the odds"),
        Header("Rank", True),
        Header("Class", hint="The cheaper one, at your costs and prevalence"),
    ]
    others = []
    if read.tree.trained is None and settings.reading is Reading.PROBABILITIES:
        others = [estimated(settings, read.tree, each) for each in _ESTIMATES]
        headers[4:] = _ESTIMATES.values()

    @cache
    def row(place: int) -> list[Cell]:
        cells = _row(read, tips[place])
        return [*cells[:4], *(_exact(each[place]) for each in others)] if others else cells

    return Table(key, title, tuple(headers), len(tips), lambda place, column: row(place)[column])


def _row(read: Readings, tip: Subtree) -> list[Cell]:
    def figure(values: Sequence[Any], write: Callable[[Any], str], joint: str) -> Cell:
        if len(tip.leaves) > 1:
            return Cell(_ends(values, tip, write, joint))
        return number_cell(values[tip.leaves.start], write, undefined_when=_EMPTY)

    counts = (number_cell(read.tree.cases(each), case_count) for each in _counts(read, tip))
    numbers = [*counts, figure(read.probabilities, fixed, "–")]
    if read.tree.trained is None:
        leaf = tip.leaves.start
        hint = "Click to type another. An empty probability goes back to the estimate."
        numbers = [
            replace(each, action=GridAction(leaf, place), editable=True, hint=hint)
            for place, each in enumerate(numbers)
        ]
        if read.project.settings(TreeSettings).typed[leaf] is not None:
            numbers[2] = replace(numbers[2], caption="typed")
    name = Cell(
        tip.path,
        hint=f"{tip.path}. Click to see its rows.",
        caption=plural(len(tip.leaves), "leaf", "leaves") if len(tip.leaves) > 1 else "",
        strong=tip.leaves == read.selected,
        action=LeafSelection(tip.path),
    )
    return [
        name,
        *numbers,
        figure(read.scores, signed, " to "),
        figure(read.ranks, str, "–"),
        Cell(_decision(read, tip, is_short=False)),
    ]


def _exact(estimate: Fraction | None) -> Cell:
    cell = number_cell(estimate, fixed, undefined_when=_EMPTY)
    is_simple = estimate is not None and 1 < estimate.denominator < 10**4
    return replace(cell, text=f"{estimate} = {cell.text}") if is_simple else cell


def _counts(read: Readings, tip: Subtree) -> tuple[int, int]:
    own = read.tree.counts[tip.leaves.start : tip.leaves.stop]
    return sum(pos for pos, _ in own), sum(neg for _, neg in own)


def _ends(values: Sequence[Any], tip: Subtree, write: Callable[[Any], str], joint: str) -> str:
    """The least and the greatest of a tip's values, or the one value."""
    known = [values[leaf] for leaf in tip.leaves if values[leaf] is not None]
    return joint.join(dict.fromkeys((write(min(known)), write(max(known))))) if known else UNDEFINED


def _decision(read: Readings, tip: Subtree, *, is_short: bool) -> str:
    flagged = sum(read.flags[leaf] for leaf in tip.leaves)
    if 0 < flagged < len(tip.leaves):
        return "mixed"
    names = ("flag", "pass") if is_short and max(map(len, read.classes)) > _SHORT_NAME else read.classes
    return names[0] if flagged else names[1]
