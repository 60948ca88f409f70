"""The Importance panel: which features a trained model relies on."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass import edits as class_edits
from engine.charts import Area, Axis, Chart, Label, Line, Mark, Pointer, Readout
from engine.findings import Action, Cell, EmptyState, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import Real, fixed, percent, plural, span, truncate
from engine.learning.classification.decoding import Decoding
from engine.learning.classification.learners import RECALIBRATIONS
from engine.palette import Tone
from engine.progress import Progress, no_progress, part
from engine.project import edits
from engine.project.data import Data
from engine.project.models.class_comparison import ComparisonInputs, compare_tables, comparison_inputs
from engine.project.models.importances import REPEATS, Importance, Importances, importances_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.project.trained_model import TrainedModel
from engine.refusal import Refusal, attempt

_MAX_BARS = 12
_MIN_ROWS = 5
"""A few features would otherwise give bars as thick as the plot."""
_MAX_FIGURES = 2


@dataclass(frozen=True)
class ImportanceInputs:
    """The data, and the name of the current model. With many classes, None is the one that costs least."""

    data: Data
    model: str | None
    comparison: ComparisonInputs | None
    decoding: Decoding
    seed: int


@dataclass(frozen=True, eq=False)
class ImportanceResult:
    """A model's importances, and its colour."""

    importances: Importances
    colour: int


def models_of(data: Data) -> list[TrainedModel]:
    """Those that learned from features."""
    return [each for each in data.trained if each.spec.learner not in RECALIBRATIONS]


def inputs(project: Project) -> ImportanceInputs | None:
    """None while no model is trained."""
    if not models_of(project.data):
        return None
    settings = project.settings(ClassSettings)
    comparison = comparison_inputs(project)
    current = project.current_model.name if project.current_model else None
    return ImportanceInputs(
        project.data, settings.model if comparison else current, comparison, settings.decoding, project.seed
    )


def compute(inputs: ImportanceInputs | None, progress: Progress) -> ImportanceResult | Refusal | None:
    """For the current model or the one that it recalibrates, and otherwise for the first trained."""
    if inputs is None:
        return None
    data = inputs.data
    name = inputs.model
    names = [each.name for each in data.roles.models]
    if inputs.comparison:
        comparison = compare_tables(inputs.comparison, part(progress, 0, 0))
        names = [each.name for each in comparison.multiclass_set.models]
        name = current.name if (current := comparison.current(name)) else None
    while (own := data.binary_model(name or "")) and own.spec.learner in RECALIBRATIONS:
        name = own.spec.features[0]
    trained = next((each for each in models_of(data) if each.name == name), models_of(data)[0])
    found = attempt(lambda: importances_of(data, trained, inputs.decoding, inputs.seed, progress=progress))
    return found if isinstance(found, Refusal) else ImportanceResult(found, names.index(trained.name))


def present(project: Project, result: ImportanceResult | Refusal | None) -> Finding:
    """The features as sorted bars, and as a table."""
    if result is None:
        text = "Train a model to see which features it relies on."
        start = Action.OPEN_FILE if project.dataset is None else Action.TRAIN
        return Finding(empty_state=EmptyState(text, (start, Action.OPEN_EXAMPLE)))
    if isinstance(result, Refusal):
        return Finding(empty_state=EmptyState(str(result), (Action.TRAIN,)))
    found = result.importances
    baseline = percent(found.baseline) if found.measure == "accuracy" else fixed(found.baseline)
    where = f"mean of {found.folds} folds" if found.folds > 1 else "held out"
    return Finding(
        _headline(found),
        (
            f"Each feature is shuffled {REPEATS} times among cases that the model did not learn from. "
            f"The scores are {wording.validation(project)}.",
            "Features that carry the same information share their importance, and may each look idle. "
            "An importance says what this model uses, and not what causes the outcome.",
        ),
        key_figures=(
            KeyFigure(baseline, found.measure, where, "With no feature shuffled"),
            *(_figure(found, each) for each in found.features[:_MAX_FIGURES]),
        ),
        notes=tuple(_notes(found)),
        charts=(_chart(found, result.colour),),
        tables=(table_of(found),),
    )


def choose_model(project: Project, name: str) -> Project:
    """Makes a model of two classes or of many the current one."""
    return (class_edits.choose_classifier if project.roles.all_classes else edits.choose_model)(project, name)


def every_model(project: Project) -> list[Importances]:
    """The importances of each model that learned from features."""
    decoding = project.settings(ClassSettings).decoding
    return [
        importances_of(project.data, each, decoding, project.seed, progress=no_progress)
        for each in models_of(project.data)
    ]


def summary(found: Importances) -> Finding:
    """The headline and the table alone."""
    return Finding(_headline(found), notes=tuple(_notes(found)), tables=(table_of(found),))


def table_of(found: Importances) -> Table:
    """Every feature, with the mean fall and its spread."""
    write = partial(_amount, found)

    def cell(row: int, column: int) -> Cell:
        each = found.features[row]
        if column == 0:
            return Cell(each.feature)
        if column == 3:
            return Cell(span((each.low, each.high), write))
        return number_cell(each.mean if column == 1 else each.deviation, write)

    headers = (
        Header("Feature"),
        Header(f"Fall in {found.measure}", True, "When the feature's values are shuffled"),
        Header("SD", True, f"The standard deviation over the {_spread(found)}"),
        Header(f"Range over {_spread(found)}", True),
    )
    return Table(
        "importances",
        f"Permutation importances of {truncate(found.model)}",
        headers,
        len(found.features),
        cell,
        sentence_of=lambda row: _described(found, found.features[row]),
    )


def _amount(found: Importances, fall: Real) -> str:
    """Of accuracy in percentage points, and of the AUC to three places."""
    if found.measure == "accuracy":
        return f"{round(100 * float(fall), 1) + 0.0:.1f}%"
    return f"{round(float(fall), 3) + 0.0:.3f}"


def _in_words(found: Importances, fall: float) -> str:
    return _amount(found, fall).replace("%", " points")


def _figure(found: Importances, each: Importance) -> KeyFigure:
    change = _amount(found, -each.mean).replace("-", "−")
    detail = "points, shuffled" if change.endswith("%") else "if shuffled"
    return KeyFigure(change.removesuffix("%"), truncate(each.feature, 18), detail, _described(found, each))


def _spread(found: Importances) -> str:
    return "folds" if found.folds > 1 else "repeats"


def _headline(found: Importances) -> str:
    model = truncate(found.model)
    first, *others = found.features
    if not found.beats_chance:
        return f"{model} is not clearly better than chance, so these importances say little."
    if first.low <= 0:
        return f"{model} relies on no single feature in all {_spread(found)}."
    if others and others[0].low > 0 and others[0].mean >= first.low:
        return f"{model} relies most on {truncate(first.feature, 30)} and {truncate(others[0].feature, 30)}."
    return (
        f"{model} relies most on {truncate(first.feature, 30)}: shuffling it lowers the {found.measure} "
        f"by {_in_words(found, first.mean)}."
    )


def _described(found: Importances, each: Importance) -> str:
    verb = "lowers" if each.mean >= 0 else "raises"
    return (
        f"Shuffling {truncate(each.feature)} {verb} the {found.measure} of {truncate(found.model)} by "
        f"{_in_words(found, abs(each.mean))}; the fall is "
        f"{span((each.low, each.high), partial(_amount, found))} over the {_spread(found)}."
    )


def _notes(found: Importances) -> list[str]:
    notes = []
    if found.is_sampled:
        notes.append(f"Measured on {found.cases:,} random cases, weighted to stand for them all.")
    if found.folds_left_out:
        notes.append(f"Left out, for holding out only one class: {plural(found.folds_left_out, 'fold')}.")
    if found.folds == 1:
        notes.append("The range is that of the shuffles alone. Other test rows would give other figures.")
    return notes


def _chart(found: Importances, colour: int) -> Chart:
    shown = found.features[:_MAX_BARS]
    rows = max(len(shown), _MIN_ROWS)
    factor, unit = (100, ", in percentage points") if found.measure == "accuracy" else (1, "")
    least = min(0, *(each.low for each in shown))
    names = [truncate(each.feature, 28) for each in shown]
    marks: list[Mark] = []
    for place, (each, name) in enumerate(zip(shown, names, strict=True)):
        y = rows - place - 0.5
        bar = factor * np.array([0, each.mean, each.mean, 0]), y + 0.32 * np.array([-1, -1, 1, 1])
        whisker = factor * np.repeat([each.low, each.high], 3), y + 0.12 * np.array([-1, 1, 0, 0, -1, 1])
        marks += [
            Area(f"bar {place}", *bar, colour, 0.75),
            Line(f"range {place}", *whisker, Tone.TEXT, 1.2),
            Label(f"name {place}", factor * max(each.high, 0), y, f" {name}", Tone.TEXT, "right", size=1),
        ]
    # Each name stands after its bar, in a plot that is about 60 letters wide.
    right = max(
        least + (max(each.high, 0) - least) / (1 - (len(name) + 2) / 60)
        for each, name in zip(shown, names, strict=True)
    )

    cut = f"The first {len(shown)} of {len(found.features):,} features. " if shown != found.features else ""
    return Chart(
        "importance",
        f"Permutation importances of {truncate(found.model)}",
        Axis(
            f"Fall in {found.measure} when shuffled{unit}",
            factor * least,
            factor * max(right, 0.01),
            padding=0.02,
            zooms=False,
        ),
        Axis("", 0, rows, padding=0.01, zooms=False, names=("",) * rows),
        tuple(marks),
        hint=f"{cut}Whiskers: the range over the {_spread(found)}.",
        readout=partial(_readout, found, rows),
        caption=(
            f"{cut}The longer a bar, the more {truncate(found.model)} relies on that feature, "
            f"on cases that it did not learn from. Whiskers give the range over {_spread(found)}."
        ),
    )


def _readout(found: Importances, rows: int, pointer: Pointer) -> Readout:
    place = int(rows - pointer.y)
    if not 0 <= place < min(len(found.features), _MAX_BARS):
        return Readout("")
    each = found.features[place]
    ends = span((each.low, each.high), partial(_amount, found))
    return Readout(f"{truncate(each.feature, 30)}: {_amount(found, each.mean)} ({ends})")


ANALYSIS: Analysis[ImportanceInputs | None, ImportanceResult | Refusal | None] = Analysis(
    key="importance",
    title="Importance",
    inputs=inputs,
    compute=compute,
    present=present,
    activity="Shuffling the features",
    in_report=lambda project: bool(models_of(project.data)),
    suits_the_data=lambda project: bool(models_of(project.data)),
)
