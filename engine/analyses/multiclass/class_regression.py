"""Classification as regression: k fits to 0/1 targets, against one fit to the classes' codes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass.class_grids import MAX_PRINTED
from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.charts import Area, Axis, Chart, LegendEntry, Line, Mark
from engine.computation import has_few_rows
from engine.data.dataset import Dataset, NumberColumn
from engine.data.numeric_columns import ranked_features
from engine.data.roles import Roles
from engine.data.rows.row_facts import masses_of
from engine.data.rows.splits import rows_meeting
from engine.data.target import Target
from engine.data.values.kinds import numbers_in
from engine.evaluation.class_scores import choose, highest
from engine.evaluation.confusion import Confusion
from engine.findings import Action, Cell, EmptyState, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import join_words, percent, plural, shortest, truncate
from engine.learning.classification.class_regression import ClassFits, fit_classes
from engine.palette import Tone
from engine.progress import Progress, part
from engine.project.data import Data
from engine.project.models.training_set import shown_target, training_set_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.terms import term

DEGREE_NAMES = {None: "Steps", 1: "Lines", 2: "Parabolas", 3: "Cubics"}

_PER_CLASS = "A regression on a 0/1 target for each class. The highest fit wins."
_ON_CODES = "One regression on codes such as −1, 0 and 1. The nearest code wins."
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
    usable = {
        each.name
        for each in training_set_of(replace(inputs.data, training_file=None)).screen(part(progress, 0, 0.2))
        if not each.as_a_measure().exclusion or each.name == inputs.feature
    }
    offered = {
        each.name: each for each in dataset.columns if isinstance(each, NumberColumn) and each.name in usable
    }
    if not offered or not 3 <= len(target.names) <= MAX_PRINTED:
        return None
    name = inputs.feature
    if name is None or name not in offered:
        ranked = ranked_features(
            dataset, roles.label or "", True, roles.ignore_case, progress=part(progress, 0.2, 0.3)
        )
        name = next(each for each in (*ranked, *offered) if each in offered)
    fitted = _fit(dataset, target, roles, name, inputs.degree, progress=part(progress, 0.3, 1))
    return ClassRegressionResult(list(offered), name, target.names, fitted)


def present(project: Project, result: ClassRegressionResult | None) -> Finding:
    """Both fits, and how often each is right."""
    if result is None:
        text = f"This takes a label of 3 to {MAX_PRINTED} classes, and a numeric feature that is not an id."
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
    notes = ["Both accuracies are on the rows that were fitted, so new cases may do worse."]
    if strays:
        notes.append("Some fitted values lie outside 0 to 1, which a probability cannot.")
    if fitted.left_out:
        notes.append(f"Left out for a missing or infinite value: {plural(fitted.left_out, 'row')}.")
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
        Header("Predicted correctly"),
        Header("One per class", True, _PER_CLASS),
        Header("One on codes", True, _ON_CODES),
    ]
    return Finding(
        f"One regression per class is right on {percent(each.accuracy)} of cases; "
        f"a single regression on class codes, on {percent(one.accuracy)}.",
        (
            "Least squares on a 0/1 target estimates that class's probability, so the highest fit is "
            "the Bayes decision. Least squares on codes estimates their mean, which is no class.",
        ),
        subhead="On codes, a case that is either the first class or the last comes out as one in between.",
        key_figures=(
            KeyFigure(percent(each.accuracy), "accuracy", f"{size} fits to 0/1", _PER_CLASS),
            KeyFigure(percent(one.accuracy), "accuracy", "one fit to codes", _ON_CODES),
        ),
        notes=tuple(notes),
        charts=charts,
        tables=(Table.of("ways", f"Accuracy, and each class's {term('recall')}", headers, rows),),
    )


@weak_lru_cache(size=2)
def _fit(
    dataset: Dataset, target: Target, roles: Roles, feature: str, degree: int | None, *, progress: Progress
) -> _Fitted | None:
    values = numbers_in(dataset.column(feature), dataset)
    masses = masses_of(dataset, roles).values
    has_cases = (target.codes >= 0) & rows_meeting(dataset, roles) & (True if masses is None else masses > 0)
    is_used = has_cases & (values > -_LARGEST) & (values < _LARGEST)
    x = values[is_used]
    if not len(x) or x.min() == x.max():
        return None
    classes = target.codes[is_used]
    size = len(target.names)
    masses = None if masses is None else masses[is_used]
    progress(0)
    fits = fit_classes(x, classes, size, masses, degree, part(progress, 0, 0.3))

    def table(merits: Callable[[Floats], Floats], step: Progress) -> Confusion:
        return choose([x], size, lambda block: highest(merits(block[:, 0])), step).table(classes, masses)

    tables = table(fits.own_merits, part(progress, 0.3, 0.6)), table(fits.code_merits, part(progress, 0.6, 1))
    return _Fitted(fits, (x.min(), x.max()), tables, int(has_cases.sum()) - len(x))


@weak_lru_cache(size=1)
def _drawn(fitted: _Fitted, classes: tuple[str, ...], feature: str) -> tuple[tuple[Chart, Chart], bool]:
    """The charts, and whether a fit to 0/1 leaves 0 to 1 in them."""
    along = np.linspace(*fitted.span, _POINTS)
    values = fitted.fits.at(along)[:, :-1]
    strays = bool(values.min() < -1e-9 or values.max() > 1 + 1e-9)
    return _charts(classes, feature, fitted.fits, along), strays


def _charts(classes: tuple[str, ...], feature: str, fits: ClassFits, x: Floats) -> tuple[Chart, Chart]:
    values = fits.at(x)
    across = Axis(truncate(feature), x[0], x[-1], padding=0.01)
    posteriors = Axis(
        "One fit per class", min(0, values[:, :-1].min()), max(1, values[:, :-1].max()), zooms=False
    )
    means = Axis(
        "One fit to codes",
        min(fits.codes[0], values[:, -1].min()),
        max(fits.codes[-1], values[:, -1].max()),
        padding=0.1,
        zooms=False,
    )
    levels = [
        Line(f"code {place}", x[[0, -1]], np.full(2, code), place, 1.2, "dashed")
        for place, code in enumerate(fits.codes)
    ]
    return (
        Chart(
            "fits to 0 and 1",
            "One regression per class",
            across,
            posteriors,
            (
                *_strips(x, fits.own_merits(x), posteriors),
                *(Line(f"fit {place}", x, values[:, place], place) for place in range(len(classes))),
            ),
            legend=tuple(LegendEntry(name, place, "solid") for place, name in enumerate(classes)),
            hint="The highest fit wins. The background is the predicted class.",
            caption=(
                f"Each line estimates one class's probability from {truncate(feature)}, and the background "
                "is the class whose line is highest."
            ),
        ),
        Chart(
            "fit to codes",
            "One regression on class codes",
            across,
            means,
            (*_strips(x, fits.code_merits(x), means), *levels, Line("fit", x, values[:, -1], Tone.TEXT)),
            legend=(
                LegendEntry("Fit", Tone.TEXT, "solid"),
                *(
                    LegendEntry(f"{shortest(float(fits.codes[place]))}: {name}", place, "dashed")
                    for place, name in enumerate(classes)
                ),
            ),
            hint="The nearest code wins. The background is the predicted class.",
            caption=(
                f"The line is the mean of the codes {join_words(list(map(shortest, fits.codes.tolist())))} "
                f"along {truncate(feature)}, and the background is the class whose code is nearest to it."
            ),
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
