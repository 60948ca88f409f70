"""Classification as regression: k fits to 0/1 targets, against one fit to the classes' codes."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.common.analysis import Analysis, when_large
from engine.analyses.multiclass.class_grids import MOST_PRINTED
from engine.analyses.neighbours.neighbour_data import ranked_features
from engine.arrays import Floats, Mask, weights_of
from engine.cache import kept_with_owner
from engine.charts import Area, Axis, Chart, LegendEntry, Line, Mark
from engine.data.dataset import NumberColumn
from engine.data.target import Target
from engine.evaluation.class_scores import choose, highest
from engine.evaluation.confusion import Confusion
from engine.findings import Cell, Finding, Header, Need, Offer, Table, number_cell
from engine.formatting import clipped, listed, percent, plural, shortest
from engine.learning.classification.class_regression import ClassFits, fit_classes
from engine.palette import Tone
from engine.project.models.training_set import shown_target
from engine.project.project import Project
from engine.refusal import Refusal

DEGREE_NAMES = {None: "Steps", 1: "Lines", 2: "Parabolas", 3: "Cubics"}

_POINTS = 600
_LARGEST = 1e150


@dataclass(frozen=True, eq=False)
class _Fitted:
    charts: tuple[Chart, ...]
    tables: tuple[Confusion, Confusion]
    strays: bool
    left_out: int


def analyse(project: Project) -> Finding:
    name, dataset = feature_of(project), project.dataset
    if (
        name is None
        or dataset is None
        or not 3 <= len((target := shown_target(project)).names) <= MOST_PRINTED
    ):
        text = f"This takes a label of 3 to {MOST_PRINTED} classes, and a column of numbers."
        return Finding(need=Need(text, (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE)))
    column = dataset.column(name)
    fitted = _fit(target, column, project.class_view.degree) if isinstance(column, NumberColumn) else None
    if fitted is None:
        return Finding(
            invitation=Need(f"{clipped(name)} has fewer than two values. Choose another column.", ())
        )
    (each, one), size = fitted.tables, len(target.names)
    notes = [
        "Least squares on a 0/1 target estimates that class's probability. "
        "One fit to codes gives their mean, "
        "so a case that is either the first class or the last comes out as one in between.",
        "Both are judged on the rows that they were fitted to.",
        *["Some fits leave 0 to 1, which a probability cannot."] * fitted.strays,
        *[f"Left out for a missing or infinite value: {plural(fitted.left_out, 'row')}."]
        * bool(fitted.left_out),
    ]
    rows = [
        [
            Cell("All cases", strong=True),
            *(number_cell(table.accuracy, percent, strong=True) for table in fitted.tables),
        ],
        *(
            [
                Cell(name, swatch=place),
                *(
                    number_cell(table.recalls[place], percent, undefined_when="the class has no cases")
                    for table in fitted.tables
                ),
            ]
            for place, name in enumerate(target.names)
        ),
    ]
    headers = [
        Header("Share that is right"),
        Header(f"{size} fits to 0/1", True),
        Header("One fit to the codes", True),
    ]
    return Finding(
        f"{size} fits to 0/1 are right on {percent(each.accuracy)} of cases, "
        f"and one fit to codes on {percent(one.accuracy)}.",
        notes=tuple(notes),
        charts=fitted.charts,
        tables=(Table.of("ways", "Accuracy, and each class's recall", headers, rows),),
    )


def features(project: Project) -> list[str]:
    dataset, roles = project.dataset, project.roles
    if dataset is None or not roles.all_classes:
        return []
    taken = {roles.label, roles.count, *roles.model_columns}
    return [
        each.name for each in dataset.columns if isinstance(each, NumberColumn) and each.name not in taken
    ]


def feature_of(project: Project) -> str | None:
    """The chosen one, or else the one that goes most with the classes."""
    offered, chosen, roles = features(project), project.class_view.feature, project.roles
    if chosen in offered:
        return chosen
    ranked: tuple[str, ...] = ()
    if offered and project.dataset and roles.label:
        with suppress(Refusal):  # There are too many classes, as the finding says.
            ranked = ranked_features(project.dataset, roles.label, True, roles.ignore_case)
    return next((name for name in (*ranked, *offered) if name in offered), None)


def groundwork(project: Project) -> Hashable:
    return when_large(
        project, (project.dataset, project.roles, project.class_view.feature, project.class_view.degree)
    )


@kept_with_owner(size=2)
def _fit(target: Target, column: NumberColumn, degree: int | None) -> _Fitted | None:
    has_cases = (target.codes >= 0) & (True if target.counts is None else target.counts > 0)
    rows = np.flatnonzero(has_cases & (np.abs(column.values) < _LARGEST))
    x, classes, size = column.values[rows], target.codes[rows], len(target.names)
    if not len(x) or x.min() == x.max():
        return None
    counts = None if target.counts is None else target.counts[rows]
    fits = fit_classes(
        x,
        classes.astype(np.int64),
        size,
        weights_of(counts, len(x)),
        degree,
    )
    each, one = (choose([x], size, partial(_leaders, fits, way)).table(classes, counts) for way in (0, 1))
    along = np.linspace(x.min(), x.max(), _POINTS)
    values = fits.at(along)[:, :-1]
    strays = bool(values.min() < -1e-9 or values.max() > 1 + 1e-9)
    return _Fitted(
        _charts(target.names, column.name, fits, along), (each, one), strays, int(has_cases.sum()) - len(x)
    )


def _leaders(fits: ClassFits, way: int, block: Floats) -> Mask:
    return highest(fits.merits(block[:, 0])[way])


def _charts(classes: tuple[str, ...], feature: str, fits: ClassFits, x: Floats) -> tuple[Chart, Chart]:
    values, (own, nearest), across = (
        fits.at(x),
        fits.merits(x),
        Axis(clipped(feature), x[0], x[-1], padding=0.01),
    )
    posteriors = Axis("Fit to 0/1", min(0, values[:, :-1].min()), max(1, values[:, :-1].max()), zooms=False)
    means = Axis(
        "Fit to the codes",
        min(fits.codes[0], values[:, -1].min()),
        max(fits.codes[-1], values[:, -1].max()),
        padding=0.1,
        zooms=False,
    )
    levels = [
        Line(f"code {place}", x[[0, -1]], np.full(2, code), place, 1.2, "dashed")
        for place, code in enumerate(fits.codes)
    ]
    hint = "The background shows the class that is chosen."
    return (
        Chart(
            "fits to 0 and 1",
            f"{len(classes)} fits to 0/1: the highest wins",
            across,
            posteriors,
            (
                *_strips(x, own, posteriors),
                *(Line(f"fit {place}", x, values[:, place], place) for place in range(len(classes))),
            ),
            legend=tuple(LegendEntry(name, place, "solid") for place, name in enumerate(classes)),
            hint=hint,
        ),
        Chart(
            "fit to codes",
            f"One fit to the codes {listed([shortest(code) for code in fits.codes.tolist()])}: "
            "the nearest wins",
            across,
            means,
            (*_strips(x, nearest, means), *levels, Line("fit", x, values[:, -1], Tone.TEXT)),
            legend=(
                LegendEntry("The fit", Tone.TEXT, "solid"),
                *(
                    LegendEntry(f"{shortest(float(fits.codes[place]))}: {name}", place, "dashed")
                    for place, name in enumerate(classes)
                ),
            ),
            hint=hint,
        ),
    )


def _strips(x: Floats, merits: Floats, up: Axis) -> list[Mark]:
    winners, (low, high) = merits.argmax(axis=1), up.limits
    starts: list[int] = np.flatnonzero(np.diff(winners, prepend=-1)).tolist()
    return [
        Area(
            f"strip {start}",
            x[[start, end, end, start]],
            np.array([low, low, high, high]),
            int(winners[start]),
            0.13,
        )
        for start, end in zip(starts, [*starts[1:], len(x) - 1], strict=True)
    ]


ANALYSIS = Analysis(
    "class regression",
    "Classes by regression",
    analyse,
    lambda project, gesture: project,
    groundwork=groundwork,
    in_report=lambda project: project.class_view.feature is not None or project.class_view.degree is not None,
    suits_the_data=lambda project: project.roles.all_classes,
    uses_evidence=False,
)
