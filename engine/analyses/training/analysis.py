"""The Models panel: the features, the learners, and the models that were trained."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from engine.analyses.common import wording
from engine.analyses.common.actions import FeatureAction, ModelAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.feature_lists import columns_table
from engine.analyses.common.parts import on_test_rows
from engine.analyses.multiclass import class_grids, class_verdict
from engine.analyses.multiclass import edits as class_edits
from engine.data.column_profiles import ExclusionReason
from engine.data.roles import Role
from engine.evaluation.contingency import ratio
from engine.evaluation.score_scales import ScoreType
from engine.findings import Action, Cell, EmptyState, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import Real, case_count, fixed, join_words, percent, plural, shortest, truncate
from engine.gestures import CellClick, Gesture
from engine.learning.classification.learners import OFFERED, RECALIBRATIONS, HyperparameterRange
from engine.progress import Progress, part
from engine.project import edits
from engine.project.candidates import Candidate
from engine.project.data import Data
from engine.project.models.class_comparison import (
    ClassComparison,
    ComparisonInputs,
    compare_classifiers,
    comparison_inputs,
    is_quick_comparison,
)
from engine.project.models.fitting import feature_warnings, revalidated
from engine.project.models.multiclass import imported_set
from engine.project.models.training_set import TrainingSet, training_set_of
from engine.project.project import Project
from engine.project.settings.feature_choice import FeatureChoice
from engine.project.settings.multiclass import ClassSettings
from engine.project.settings.training import TrainingSettings
from engine.project.trained_model import ModelSpec, TrainedModel
from engine.refusal import Refusal, attempt
from engine.typed import parse_between, parse_whole

_ACCURACY = "Of flagging from the model's own boundary up: a probability of ½, or a score of 0."
_AUC = "The chance that a positive case scores above a negative one"
_HAND_TILL = "Hand and Till's: the mean AUC over all pairs of classes"
LEARNERS = OFFERED


@dataclass(frozen=True)
class ModelSummary:
    """A trained model of two classes or of many."""

    name: str
    colour: int
    spec: ModelSpec
    notes: tuple[str, ...]
    auc: float | None
    accuracy: Real | None


@dataclass(frozen=True)
class TrainingInputs:
    """The data to screen for features, and with many classes the models to judge."""

    data: Data
    comparison: ComparisonInputs | None


@dataclass(frozen=True, eq=False)
class TrainingResult:
    """The training set with its columns screened, or why there is none."""

    training_set: TrainingSet | Refusal
    comparison: ClassComparison | None


def inputs(project: Project) -> TrainingInputs:
    """What the panel's figures take."""
    return TrainingInputs(project.data, comparison_inputs(project))


def is_quick(inputs: TrainingInputs) -> bool:
    """Whether there is no label to screen against, or there are few cells."""
    data = inputs.data
    dataset = data.training_file.dataset if data.training_file else data.dataset
    if dataset is None or data.roles.label is None:
        return True
    return (dataset.rows + 2000) * len(dataset.columns) < 100_000 and is_quick_comparison(inputs.comparison)


def compute(inputs: TrainingInputs, progress: Progress) -> TrainingResult:
    """Screens the columns, and judges any models of many classes."""
    training_set = attempt(partial(_screened, inputs.data, part(progress, 0, 0.5)))
    return TrainingResult(training_set, compare_classifiers(inputs.comparison, part(progress, 0.5, 1)))


def _screened(data: Data, progress: Progress) -> TrainingSet:
    training_set = training_set_of(data)
    training_set.screen(progress)
    _ = training_set.prevalence  # Here, and not on the window's thread.
    return training_set


def trained_models(project: Project, comparison: ClassComparison | None) -> list[ModelSummary]:
    """The trained models with their figures, in the order in which they were made."""
    if comparison:
        colours = {model.name: colour for colour, model in enumerate(comparison.multiclass_set.models)}
        own = comparison.plain
        return [
            ModelSummary(
                each.name,
                colours[each.name],
                each.spec,
                each.notes,
                own[each.name].auc,
                own[each.name].table.accuracy,
            )
            for each in project.data.multiclass_models
        ]
    return [
        ModelSummary(
            model.name, model.colour, trained.spec, trained.notes, model.curve.auc, _accuracy(model, trained)
        )
        for model in (project.decision.models if project.decision else ())
        if (trained := project.data.binary_model(model.name))
    ]


def current_name(project: Project, result: TrainingResult) -> str | None:
    """The name of the model that is being looked at."""
    current = (
        result.comparison.current(project.settings(ClassSettings).model)
        if result.comparison
        else project.current_model
    )
    return current.name if current else None


def removable_name(project: Project, result: TrainingResult) -> str | None:
    """The current model's name, if Isoline trained it."""
    return name if (name := current_name(project, result)) in _names(project) else None


def present(project: Project, result: TrainingResult) -> Finding:
    """The trained models, the features, and what may flatter them."""
    if project.dataset is None:
        text = "Open a file with a label and features to train models."
        return Finding(empty_state=EmptyState(text, (Action.OPEN_FILE, Action.OPEN_EXAMPLE)))
    training_set = result.training_set
    settings = project.settings(TrainingSettings)
    if isinstance(training_set, Refusal):
        return Finding(empty_state=EmptyState(str(training_set), (Action.CHOOSE_COLUMNS,)))
    trained = trained_models(project, result.comparison)
    tables = [_results(project, trained, current_name(project, result)), _specs(trained)] if trained else []
    features = training_set.features(settings)
    caveats = feature_warnings(training_set, features, training_set.roles.group)
    notes = [*left_out(training_set, settings), *(note for each in trained for note in each.notes)]
    notes = [note for note in notes if note not in caveats]
    if (
        trained
        and trained[0].spec.validation != revalidated(project, trained[0].spec).validation
        and not project.data.training_file
    ):
        notes.append("The folds have changed. Train again, and every model is scored on the new ones.")
    leakage = _leakage(project, training_set, trained)
    validation = f"Scores {'are' if trained else 'will be'} {wording.validation(project)}."
    return Finding(
        _headline(project, training_set, trained, result.comparison),
        (_size(project, training_set), *([validation] if leakage else [])),
        tuple(dict.fromkeys(notes)),
        subhead=leakage or validation,
        key_figures=_key_figures(project, training_set, trained, result),
        caveats=tuple(caveats),
        tables=(*tables, columns_table(training_set.profiles, settings)),
    )


def parser_of(setting: HyperparameterRange) -> Callable[[str], float]:
    """The function that reads a typed hyperparameter, within its range."""
    if setting.is_whole:
        return partial(parse_whole, int(setting.least), int(setting.most))
    return partial(parse_between, setting.least, setting.most)


def respond(project: Project, result: TrainingResult, gesture: Gesture) -> Project:
    """A click looks at a model, or ticks a feature."""
    match gesture:
        case CellClick(ModelAction(name)) if project.roles.all_classes:
            return class_edits.choose_classifier(project, name)
        case CellClick(ModelAction(name)):
            return edits.choose_model(project, name)
        case CellClick(FeatureAction(profile)):
            return project.with_settings(project.settings(TrainingSettings).switched(profile))
    return project


def group_options(project: Project) -> list[tuple[str, str | None]]:
    """The columns that could keep rows in one fold, each with its name."""
    roles = project.roles
    dataset = project.data.own_dataset
    names = [
        name for name in (dataset.names if dataset else ()) if roles.of(name) in (Role.OTHER, Role.GROUP)
    ]
    return [("No groups", None), *((name, name) for name in names)]


def asks_about_case(project: Project, result: TrainingResult) -> bool:
    """Whether the user has a choice to make, or has made one, about letter case in the features."""
    profiles = result.training_set.profiles if isinstance(result.training_set, TrainingSet) else ()
    asks = any(each.asks_about_case and project.settings(TrainingSettings).uses(each) for each in profiles)
    return asks or project.settings(TrainingSettings).ignore_case is not None


def left_out(training_set: TrainingSet, choice: FeatureChoice) -> list[str]:
    """Which columns are not features, and why."""
    unused = [
        f"{truncate(each.name)} ({each.exclusion.value})"
        for each in training_set.profiles
        if each.exclusion and not choice.uses(each)
    ]
    return [f"Not features: {join_words(unused, most=12)}."] if unused else []


def described(spec: ModelSpec) -> str:
    """The learner and its settings."""
    if spec.learner in RECALIBRATIONS:
        return f"{spec.learner.title} of {truncate(spec.features[0])}"
    values = {each: dict(spec.settings).get(each.key, each.default) for each in spec.learner.settings}
    settings = [f"{each.title.lower()} {_setting_text(value)}" for each, value in values.items()]
    return ", ".join([spec.learner.title, *settings])


def default_text(setting: HyperparameterRange) -> str:
    """A hyperparameter's default, as its field shows it."""
    return _setting_text(setting.default)


def _names(project: Project) -> list[str]:
    return [each.name for each in project.data.trained]


def _accuracy(model: Candidate, trained: TrainedModel) -> Fraction | None:
    table = model.curve.at(0 if trained.spec.learner.scale.score_type is ScoreType.OTHER else 0.5).table
    return ratio(table.tp + table.tn, table.total)


def _setting_text(value: float | None) -> str:
    return "√cases" if value is None else shortest(value)


def _headline(
    project: Project,
    training_set: TrainingSet,
    trained: list[ModelSummary],
    comparison: ClassComparison | None,
) -> str:
    if not trained:
        features = training_set.features(project.settings(TrainingSettings))
        return f"Learn to predict {_target_text(training_set)} from {plural(len(features), 'feature')}."
    if comparison:
        return class_verdict.with_rivals(comparison, comparison.standing.best)
    names, tied, auc = class_grids.leaders({each.name: each.auc for each in trained})
    if len(trained) > 1:
        return f"{names} {'share' if tied else 'has'} the highest AUC, {fixed(auc)}."
    return f"{names} has an AUC of {fixed(auc)}."


def _leakage(project: Project, training_set: TrainingSet, trained: list[ModelSummary]) -> str:
    """A warning of any feature that gives the answer away."""
    used = {name for each in trained for name in each.spec.features}
    used = used or set(training_set.features(project.settings(TrainingSettings)))
    leaks = [
        truncate(each.name, 24)
        for each in training_set.profiles
        if each.name in used and (each.lone_auc or each.exclusion is ExclusionReason.COPY)
    ]
    if leaks:
        verb = "give" if len(leaks) > 1 else "gives"
        return f"Check for leakage: {join_words(leaks, most=2)} nearly {verb} the answer."
    return ""


def _key_figures(
    project: Project, training_set: TrainingSet, trained: list[ModelSummary], result: TrainingResult
) -> tuple[KeyFigure, ...]:
    sizes = training_set.target.sizes
    cases = KeyFigure(f"{sum(sizes):,}", "cases", hint="The labelled cases that models learn from")
    if trained:
        name = current_name(project, result)
        model = next((each for each in trained if each.name == name), trained[0])
        has_many = training_set.roles.all_classes
        return (
            KeyFigure(fixed(model.auc), "AUC", truncate(model.name), _HAND_TILL if has_many else _AUC),
            KeyFigure(
                percent(model.accuracy), "accuracy", truncate(model.name), "" if has_many else _ACCURACY
            ),
            cases,
        )
    if training_set.roles.all_classes:
        classes = KeyFigure(f"{len(sizes):,}", "classes", hint="The values of the label")
    else:
        hint = (
            "The share of those cases, by weight" if training_set.roles.weight else "The share of those cases"
        )
        classes = KeyFigure(percent(training_set.prevalence), "positive", _target_text(training_set), hint)
    if project.data.training_file or project.roles.split:
        return cases, classes
    folds = str(project.settings(TrainingSettings).folds)
    return cases, classes, KeyFigure(folds, "folds", hint="Each is scored by a model of the others")


def _target_text(training_set: TrainingSet) -> str:
    label = training_set.roles.label or ""
    return (
        truncate(label)
        if training_set.roles.all_classes
        else wording.named_classes(label, training_set.target.names[1], ())[0]
    )


def _size(project: Project, training_set: TrainingSet) -> str:
    sizes = training_set.target.sizes
    split = (
        f"in {plural(len(sizes), 'class', 'classes')}"
        if training_set.roles.all_classes
        else f"of which {sizes[1]:,} are {_target_text(training_set)}"
    )
    size = f"{plural(sum(sizes), 'case')}, {split}"
    if project.data.training_file is None:
        return f"{size}."
    source = truncate(project.data.training_file.dataset.source.name)
    return (
        f"Models learn from {source}: {size}. Scores are on a test file: {_test_size(project, training_set)}."
    )


def _test_size(project: Project, training_set: TrainingSet) -> str:
    if multiclass_set := imported_set(project.data):
        cases = (
            multiclass_set.rows
            if multiclass_set.counts is None
            else round(multiclass_set.counts[multiclass_set.truth >= 0].sum() / multiclass_set.unit)
        )
        return plural(cases, "case")
    if project.evaluation_set is None:
        return plural(project.dataset.rows if project.dataset else 0, "row")
    totals = project.evaluation_set.totals
    cases = plural(round(totals.cases(totals.total)), "case")
    return f"{cases}, of which {case_count(totals.cases(totals.pos))} are {_target_text(training_set)}"


def _results(project: Project, trained: list[ModelSummary], current: str | None) -> Table:
    has_many = project.roles.all_classes
    rows = [
        [
            Cell(
                each.name,
                hint=(f"{each.name}: {described(each.spec)}; {plural(len(each.spec.features), 'feature')}."),
                swatch=each.colour,
                strong=each.name == current,
                action=ModelAction(each.name),
            ),
            number_cell(each.auc, fixed, undefined_when="a class has no cases"),
            number_cell(each.accuracy, percent),
        ]
        for each in trained
    ]
    headers = [
        Header("Model"),
        Header("AUC", True, _HAND_TILL if has_many else _AUC),
        Header("Accuracy", True, "" if has_many else _ACCURACY),
    ]
    return Table.of("trained", "Trained models", headers, rows)


def _specs(trained: list[ModelSummary]) -> Table:
    rows = []
    before: tuple[str, ...] = ()
    for each in trained:
        features = () if each.spec.learner in RECALIBRATIONS else each.spec.features
        used = (
            "as above"
            if features and features == before
            else join_words([truncate(name) for name in features], 30)
        )
        rows.append([Cell(each.name, swatch=each.colour), Cell(described(each.spec)), Cell(used)])
        before = features
    return Table.of(
        "recipes",
        "How the models were trained",
        [Header("Model"), Header("Learner"), Header("Features")],
        rows,
    )


ANALYSIS = on_test_rows(
    Analysis(
        key="models",
        title="Models",
        inputs=inputs,
        compute=compute,
        present=present,
        respond=respond,
        is_quick=is_quick,
        in_report=lambda project: bool(project.data.trained),
    )
)
