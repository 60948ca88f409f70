"""A code's columns: what each separates, what it would learn from, and how well it was learned."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.cache import kept_with_owner
from engine.data.dataset import Dataset
from engine.data.multiclass_set import Contest
from engine.data.values.classes import place_of
from engine.evaluation.curve import build_curve
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import fixed, percent
from engine.learning.classification.codes import Code
from engine.project.models.multiclass import contest_of, outputs_of
from engine.project.models.training_set import study_of
from engine.project.project import Project
from engine.project.settings.multiclass import Learned

Sides = tuple[frozenset[str], frozenset[str]]

_MOST_NAMED = 3
_MOST_PRINTED = 60


def title_of(code: Code, column: int, *, by_name: bool = False) -> str:
    """
    >>> title_of(Code(("a", "b", "c"), ("+", "-", "-")), 0)
    '1 vs {2, 3}'
    """
    plus, minus = code.sides(column)

    def side(places: list[int], others: list[int]) -> str:
        names = [code.classes[place] if by_name else str(place + 1) for place in places]
        if len(names) <= 1:
            return "".join(names) or "none"
        if (
            len(names) > _MOST_NAMED
            and len(names) + len(others) == len(code.classes)
            and len(names) > len(others)
        ):
            return "rest"
        is_run = len(names) > _MOST_NAMED and not by_name and places[-1] - places[0] == len(places) - 1
        return f"{{{names[0]}–{names[-1]}}}" if is_run else f"{{{', '.join(names)}}}"

    return f"{side(plus, minus)} vs {side(minus, plus)}"


def sides_of(code: Code, column: int) -> Sides:
    plus, minus = (frozenset(code.classes[place] for place in places) for places in code.sides(column))
    return plus, minus


def trained_columns(project: Project) -> dict[Sides, tuple[Floats, float | None]]:
    """The latest scores and AUC of each column that the editor's learner was trained on."""
    contest, learner = contest_of(project), project.class_view.code_learner
    if contest is None or project.outputs is None:
        return {}
    every = _trained(contest, project.outputs, project.learned)
    return {sides: found for (own, sides), found in every.items() if own is learner}


def columns_table(project: Project, code: Code) -> Table:
    headers = [Header("Column"), Header("Separates")]
    has_data = contest_of(project) is not None
    target, trained = study_of(project).target if has_data else None, trained_columns(project)
    sizes = dict(zip(target.names, target.sizes, strict=True)) if target else {}
    if has_data:
        headers += [
            Header("Cases", True, "Those that its model learns from"),
            Header("Positive", True, "The share of them on its + side"),
            Header("AUC", True, "On the classes that it separates, once it is trained"),
        ]

    def cell(row: int, column: int) -> Cell:
        if column < 2:
            return (
                Cell(title_of(code, row, by_name=True)) if column else Cell(str(row + 1), row + 1, muted=True)
            )
        sides = sides_of(code, row)
        plus, minus = (sum(sizes.get(name, 0) for name in side) for side in sides)
        if column == 2:
            return _with_bar(number_cell(plus + minus), (plus + minus) / (sum(sizes.values()) or 1))
        if column == 3:
            share = plus / (plus + minus) if plus + minus else None
            return _with_bar(number_cell(share, percent, undefined_when="it has no cases"), share or 0)
        if sides not in trained:
            return Cell("untrained", muted=True)
        return number_cell(trained[sides][1], fixed, undefined_when="a side has no cases")

    return Table(
        "code columns",
        "The code's columns",
        tuple(headers),
        code.width,
        cell,
        in_report=code.width <= _MOST_PRINTED,
    )


def _with_bar(cell: Cell, share: float) -> Cell:
    return replace(cell, bar=share)


@kept_with_owner(size=1)
def _trained(
    contest: Contest, outputs: Dataset, learned: Sequence[Learned]
) -> dict[tuple[object, Sides], tuple[Floats, float | None]]:
    found: dict[tuple[object, Sides], tuple[Floats, float | None]] = {}
    for each in learned:
        if (code := each.code) is None:
            continue
        places = [place_of(name, contest.classes) or 0 for name in code.classes]
        for column, scores in enumerate(outputs_of(outputs, each)):
            key = each.recipe.learner, sides_of(code, column)
            if key not in found or found[key][0] is not scores:
                signs = np.zeros(len(contest.classes) + 1, dtype=np.int8)
                signs[places] = code.signs[:, column]
                own = signs[contest.truth]
                found[key] = scores, build_curve(scores, own > 0, own < 0, contest.counts).auc
    return found
