"""Classification as regression: k fits to 0/1 targets, against one fit to the classes' codes."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass.class_grids import MAX_PRINTED
from engine.arrays import Floats, Mask, weights_of
from engine.cache import weak_lru_cache
from engine.charts import Area, Axis, Chart, LegendEntry, Line, Mark
from engine.computation import has_few_rows
from engine.data.dataset import NumberColumn
from engine.data.numeric_columns import ranked_features
from engine.data.target import Target
from engine.evaluation.class_scores import choose, highest
from engine.evaluation.confusion import Confusion
from engine.findings import Action, Cell, EmptyState, Finding, Header, Table, number_cell
from engine.formatting import join_words, percent, plural, shortest, truncate
from engine.learning.classification.class_regression import ClassFits, fit_classes
from engine.palette import Tone
from engine.progress import Progress
from engine.project.data import Data
from engine.project.models.training_set import shown_target
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings

DEGREE_NAMES = {None: "Steps", 1: "Lines", 2: "Parabolas", 3: "Cubics"}

_POINTS = 600
_LARGEST = 1e150


@dataclass(frozen=True)
class ClassRegressionInputs:
    """The data, and the feature and the degree that the user chose."""

    data: Data
    feature: str | None
    degree: int | None


@dataclass(frozen=True, eq=False)
class _Fitted:
    fits: ClassFits
    span: tuple[float, float]
    tables: tuple[Confusion, Confusion]
    left_out: int


@dataclass(frozen=True, eq=False)
class ClassRegressionResult:
    """Both ways of fitting the classes along one feature."""

    features: list[str]
    """Those that could be chosen."""
    feature: str
    classes: tuple[str, ...]
    fitted: _Fitted | None
    """None if the feature has fewer than two values."""


def inputs(project: Project) -> ClassRegressionInputs | None:
    """What the fits take. None without data of many classes."""
    settings = project.settings(ClassSettings)
    return (
        ClassRegressionInputs(project.data, settings.feature, settings.degree)
        if project.roles.all_classes
        else None
    )


def compute(inputs: ClassRegressionInputs | None, progress: Progress) -> ClassRegressionResult | None:
    """Fits the chosen feature, or else the one that best tells the classes. None if the data do not suit."""
    if inputs is None or (dataset := inputs.data.dataset) is None:
        return None
    roles = inputs.data.roles
    target = shown_target(inputs.data)
    taken = {roles.label, roles.count, *roles.model_columns}
    offered = {
        each.name: each
        for each in dataset.columns
        if isinstance(each, NumberColumn) and each.name not in taken
    }
    if not offered or not 3 <= len(target.names) <= MAX_PRINTED:
        return None
    name = inputs.feature
    if name is None or name not in offered:
        ranked = ranked_features(dataset, roles.label or "", True, roles.ignore_case)
        name = next(each for each in (*ranked, *offered) if each in offered)
    return ClassRegressionResult(
        list(offered), name, target.names, _fit(target, offered[name], inputs.degree)
    )


def present(project: Project, result: ClassRegressionResult | None) -> Finding:
    """Both fits, and how often each is right."""
    if result is None:
        text = f"This takes a label of 3 to {MAX_PRINTED} classes, and a column of numbers."
        return Finding(empty_state=EmptyState(text, (Action.OPEN_FILE, Action.OPEN_EXAMPLE)))
    name = result.feature
    fitted = result.fitted
    if fitted is None:
        return Finding(
            invitation=EmptyState(f"{truncate(name)} has fewer than two values. Choose another column.", ())
        )
    each, one = fitted.tables
    size = len(result.classes)
    charts, strays = _drawn(fitted, result.classes, name)
    notes = [
        "Least squares on a 0/1 target estimates that class's probability. "
        "One fit to codes gives their mean, "
        "so a case that is either the first class or the last comes out as one in between.",
        "Both are judged on the rows that they were fitted to.",
        *(["Some fits leave 0 to 1, which a probability cannot."] if strays else []),
        *(
            [f"Left out for a missing or infinite value: {plural(fitted.left_out, 'row')}."]
            if fitted.left_out
            else []
        ),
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
            for place, name in enumerate(result.classes)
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
        charts=charts,
        tables=(Table.of("ways", "Accuracy, and each class's recall", headers, rows),),
    )


@weak_lru_cache(size=2)
def _fit(target: Target, column: NumberColumn, degree: int | None) -> _Fitted | None:
    has_cases = (target.codes >= 0) & (True if target.counts is None else target.counts > 0)
    rows = np.flatnonzero(has_cases & (np.abs(column.values) < _LARGEST))
    x = column.values[rows]
    classes = target.codes[rows]
    size = len(target.names)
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
    return _Fitted(fits, (x.min(), x.max()), (each, one), int(has_cases.sum()) - len(x))


@weak_lru_cache(size=1)
def _drawn(fitted: _Fitted, classes: tuple[str, ...], feature: str) -> tuple[tuple[Chart, Chart], bool]:
    """The charts, and whether a fit to 0/1 leaves 0 to 1 in them."""
    along = np.linspace(*fitted.span, _POINTS)
    values = fitted.fits.at(along)[:, :-1]
    strays = bool(values.min() < -1e-9 or values.max() > 1 + 1e-9)
    return _charts(classes, feature, fitted.fits, along), strays


def _leaders(fits: ClassFits, way: int, block: Floats) -> Mask:
    return highest(fits.merits(block[:, 0])[way])


def _charts(classes: tuple[str, ...], feature: str, fits: ClassFits, x: Floats) -> tuple[Chart, Chart]:
    values = fits.at(x)
    own, nearest = fits.merits(x)
    across = Axis(truncate(feature), x[0], x[-1], padding=0.01)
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
            f"One fit to the codes {join_words([shortest(code) for code in fits.codes.tolist()])}: "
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
    winners = merits.argmax(axis=1)
    low, high = up.limits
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
    key="class regression",
    title="Classes by regression",
    inputs=inputs,
    compute=compute,
    present=present,
    is_quick=lambda inputs: inputs is None or has_few_rows(inputs.data.rows),
    in_report=lambda project: (
        project.settings(ClassSettings).feature is not None
        or project.settings(ClassSettings).degree is not None
    ),
    suits_the_data=lambda project: project.roles.all_classes,
)
