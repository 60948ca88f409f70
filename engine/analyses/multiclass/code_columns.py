"""A code's columns: what each separates, what it would learn from, and how well it was learned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.multiclass.class_grids import short_names
from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.multiclass_set import MulticlassSet
from engine.data.values.classes import place_of
from engine.evaluation.curve import build_curve
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import fixed, percent
from engine.learning.classification.codes import Code
from engine.learning.classification.learners import Learner
from engine.palette import Ink, Tone
from engine.progress import Progress, part
from engine.project.models.class_comparison import ClassComparison, ComparisonInputs, compare_classifiers
from engine.project.models.class_standing import Standing
from engine.project.models.multiclass import outputs_of
from engine.project.models.training_set import training_set_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.project.trained_model import TrainedModel

Sides = tuple[frozenset[str], frozenset[str]]
PLUS: Ink = Tone.ACCENT
MINUS: Ink = 4

_MAX_DIGITS = 6
_MAX_NAMED = 3
_MAX_PRINTED = 60


@dataclass(frozen=True, eq=False)
class CodeResult:
    """What the data say of output codes."""

    comparison: ClassComparison
    class_sizes: dict[str, int]
    """Among the cases that models learn from."""
    trained: dict[tuple[object, Sides], tuple[Floats, float | None]]
    """The latest scores and AUC of each column, by its learner and by what it separates."""
    standing: Standing | None
    """Of the trained codes among themselves, by accuracy."""

    def columns_by(self, learner: Learner) -> dict[Sides, tuple[Floats, float | None]]:
        """The columns that one learner was trained on."""
        return {sides: found for (own, sides), found in self.trained.items() if own is learner}


def title_of(code: Code, column: int, names: Sequence[str]) -> str:
    """What a column separates, with the classes under these names.

    >>> title_of(Code(("a", "b", "c"), ("+", "-", "-")), 0, "012")
    '0 vs {1, 2}'
    """
    plus, minus = code.sides(column)

    def side(places: list[int], others: list[int]) -> str:
        own = [names[place] for place in places]
        if len(own) <= 1:
            return "".join(own) or "none"
        if len(own) > max(_MAX_NAMED, len(others)) and len(own) + len(others) == len(names):
            return "rest"
        is_run = (
            len(own) > _MAX_NAMED
            and own[0].isdecimal()
            and len(own[0]) <= _MAX_DIGITS
            and own == [str(int(own[0]) + step) for step in range(len(own))]
        )
        return f"{{{own[0]}–{own[-1]}}}" if is_run else f"{{{', '.join(own)}}}"

    return f"{side(plus, minus)} vs {side(minus, plus)}"


def sign_cell(sign: int) -> Cell:
    """The cell of +1, −1 or 0, in its colour."""
    return Cell(
        ("−1", "0", "+1")[sign + 1],
        sign,
        strong=bool(sign),
        muted=not sign,
        tint=(0.18, 0, 0.35)[sign + 1],
        fill=PLUS if sign > 0 else MINUS,
    )


def class_cells(code: Code) -> list[Cell]:
    """The classes' names, with any numbers that the column titles know them by."""
    is_numbered = short_names(code.classes) is not code.classes
    return [Cell(name, ordinal=place + 1 if is_numbered else None) for place, name in enumerate(code.classes)]


def column_headers(code: Code) -> list[Header]:
    """A title for each column, with the classes' whole names on hover."""
    names = short_names(code.classes)
    return [
        Header(title_of(code, column, names), True, title_of(code, column, code.classes), centred=True)
        for column in range(code.width)
    ]


def sides_of(code: Code, column: int) -> Sides:
    """The names of the classes that a column marks + and those that it marks −."""
    plus, minus = (frozenset(code.classes[place] for place in places) for places in code.sides(column))
    return plus, minus


def columns_table(project: Project, result: CodeResult | None, code: Code) -> Table:
    """A row for each column of the code."""
    headers = [Header("Column"), Header("Separates")]
    sizes = result.class_sizes if result else {}
    trained = result.columns_by(project.settings(ClassSettings).code_learner) if result else {}
    if result:
        headers += [
            Header("Cases", True, "Those that its model learns from"),
            Header("Positive", True, "The share of them on its + side"),
            Header("AUC", True, "On the classes that it separates, once it is trained"),
        ]

    def cell(row: int, column: int) -> Cell:
        if column < 2:
            return (
                Cell(title_of(code, row, code.classes)) if column else Cell(str(row + 1), row + 1, muted=True)
            )
        sides = sides_of(code, row)
        plus, minus = (sum(sizes.get(name, 0) for name in side) for side in sides)
        if column == 2:
            return replace(number_cell(plus + minus), bar=(plus + minus) / (sum(sizes.values()) or 1))
        if column == 3:
            share = plus / (plus + minus) if plus + minus else None
            return replace(number_cell(share, percent, undefined_when="it has no cases"), bar=share or 0)
        if sides not in trained:
            return Cell("untrained", muted=True)
        return number_cell(trained[sides][1], fixed, undefined_when="a side has no cases")

    return Table(
        "code columns",
        "The binary models",
        tuple(headers),
        code.width,
        cell,
        in_report=code.width <= _MAX_PRINTED,
    )


def compute_codes(inputs: ComparisonInputs | None, progress: Progress) -> CodeResult | None:
    """Judges the trained codes, and each of their columns. None without data of many classes."""
    comparison = compare_classifiers(inputs, part(progress, 0, 0.7))
    if inputs is None or comparison is None:
        return None
    data = inputs.data
    target = training_set_of(data).target
    trained = (
        _trained(
            comparison.multiclass_set, data.outputs, data.multiclass_models, progress=part(progress, 0.7, 1)
        )
        if data.outputs
        else {}
    )
    coded = [each.name for each in data.multiclass_models if each.code]
    standing = comparison.standing_among(coded, by_costs=False) if coded else None
    return CodeResult(comparison, dict(zip(target.names, target.sizes, strict=True)), trained, standing)


@weak_lru_cache(size=1)
def _trained(
    multiclass_set: MulticlassSet, outputs: Dataset, trained: Sequence[TrainedModel], *, progress: Progress
) -> dict[tuple[object, Sides], tuple[Floats, float | None]]:
    found: dict[tuple[object, Sides], tuple[Floats, float | None]] = {}
    for each in trained:
        if (code := each.code) is None:
            continue
        places = [place_of(name, multiclass_set.classes) or 0 for name in code.classes]
        for column, scores in enumerate(outputs_of(outputs, each)):
            progress(column / code.width)
            key = each.spec.learner, sides_of(code, column)
            if key not in found or found[key][0] is not scores:
                signs = np.zeros(len(multiclass_set.classes) + 1, dtype=np.int8)
                signs[places] = code.signs[:, column]
                own = signs[multiclass_set.truth]
                found[key] = scores, build_curve(scores, own > 0, own < 0, multiclass_set.counts).auc
    return found
