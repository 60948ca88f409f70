"""The Models panel: the features, the learners, and the models that were trained."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from engine.analyses import wording
from engine.analyses.analysis import Analysis
from engine.analyses.score_meanings import MODEL, model_cell
from engine.data.candidates import Candidate
from engine.evaluation.contingency import ratio
from engine.evaluation.meanings import Sense
from engine.findings import Cell, Finding, Header, Need, Offer, Table, number_cell
from engine.formatting import clipped, fixed, listed, percent, plural, shortest
from engine.gestures import CellClick, Gesture
from engine.learning.learners import OFFERED, RECALIBRATIONS, Setting
from engine.project import edits, learn_edits
from engine.project.decision import Contender
from engine.project.fitting import feature_warnings
from engine.project.plans import Made, Recipe
from engine.project.project import Project
from engine.project.study import Study, groundwork_of, study_of
from engine.refusal import Refusal
from engine.typed import parse_between, parse_whole

_FEATURE = "feature:"
_ACCURACY = "Of flagging from the model's own boundary up: a probability of ½, or a score of 0."


LEARNERS = OFFERED


def parser_of(setting: Setting) -> Callable[[str], float]:
    if setting.is_whole:
        return partial(parse_whole, int(setting.least), int(setting.most))
    return partial(parse_between, setting.least, setting.most)


def analyse(project: Project) -> Finding:
    if project.dataset is None:
        return Finding(
            need=Need(
                "Open a file with a label and features to train models.",
                (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE),
            )
        )
    try:
        study = study_of(project)
    except Refusal as refusal:
        return Finding(need=Need(str(refusal), (Offer.CHOOSE_COLUMNS,)))
    made = [(model, each) for model in _models(project) if (each := project.made_as(model.name))]
    tables = [_results(project, made), _recipes(made)] if made else []
    notes = [*left_out(study), *feature_warnings(study, study.features, project.plan.validation.group)]
    notes += [note for _, each in made for note in each.notes]
    if made and made[0][1].recipe.validation != project.plan.validation and not project.training:
        notes.append("The folds have changed. Train again, and every model is scored on the new ones.")
    return Finding(
        _headline(project, study, made),
        (_size(project, study),),
        tuple(dict.fromkeys(notes)),
        tables=(*tables, _features(study)),
    )


def respond(project: Project, gesture: Gesture) -> Project:
    if not isinstance(gesture, CellClick):
        return project
    if gesture.action.startswith(MODEL):
        return edits.choose_model(project, gesture.action.removeprefix(MODEL))
    study = study_of(project)
    for each in (each for each in study.candidates if _FEATURE + each.name == gesture.action):
        return learn_edits.use_feature(project, each.name, not study.uses(each), by_default=not each.flaw)
    return project


def groundwork(project: Project) -> Hashable:
    dataset = project.training.dataset if project.training else project.dataset
    is_quick = dataset is None or (dataset.rows + 2000) * len(dataset.columns) < 100_000
    return None if is_quick or project.roles.label is None else groundwork_of(project)


def outcome(before: Project, after: Project) -> str:
    """What long work did to the models, for the status bar."""
    old, new = ([each.name for each in project.made] for project in (before, after))
    if added := [clipped(name) for name in new if name not in old]:
        return f"Added {listed(added)}."
    if gone := [clipped(name) for name in old if name not in new]:
        return f"Removed {listed(gone)}, which no longer applied. Undo brings them back."
    return (
        "Those models are there already. Change a setting or a feature to add others."
        if after is before
        else ""
    )


def accuracy(model: Contender, made: Made) -> Fraction | None:
    table = model.curve.at(0 if made.recipe.learner.meaning.sense is Sense.OTHER else 0.5).table
    return ratio(table.tp + table.tn, table.total)


def group_options(project: Project) -> list[tuple[str, str | None]]:
    roles, dataset = project.roles, project.own_dataset
    names = [name for name in (dataset.names if dataset else ()) if name not in (roles.label, roles.count)]
    return [("No groups", None), *((name, name) for name in names)]


def asks_about_case(project: Project) -> bool:
    study = study_of(project)
    asks = any(each.asks_about_case and study.uses(each) for each in study.candidates)
    return asks or project.plan.ignore_case is not None


def left_out(study: Study) -> list[str]:
    unused = [
        f"{clipped(each.name)} ({each.flaw.value})"
        for each in study.candidates
        if each.flaw and not study.uses(each)
    ]
    return [f"Not features: {listed(unused, most=12)}."] if unused else []


def described(recipe: Recipe) -> str:
    """The learner and its settings."""
    if recipe.learner in RECALIBRATIONS:
        return f"{recipe.learner.title} of {clipped(recipe.features[0])}"
    values = {each: dict(recipe.settings).get(each.key, each.default) for each in recipe.learner.settings}
    settings = [f"{each.title.lower()} {_setting_text(value)}" for each, value in values.items()]
    return ", ".join([recipe.learner.title, *settings])


def default_text(setting: Setting) -> str:
    return _setting_text(setting.default)


def _setting_text(value: float | None) -> str:
    return "√cases" if value is None else shortest(value)


def _models(project: Project) -> tuple[Contender, ...]:
    return project.decision.models if project.decision else ()


def _headline(project: Project, study: Study, made: list[tuple[Contender, Made]]) -> str:
    if not made:
        return f"Learn to predict {_positive(study)} from {plural(len(study.features), 'feature')}."
    best = max((model for model, _ in made), key=lambda model: model.curve.auc or 0)
    verb = "ranks best, with" if len(made) > 1 else "has"
    return f"{clipped(best.name)} {verb} an AUC of {fixed(best.curve.auc)}."


def _positive(study: Study) -> str:
    return wording.named_classes(study.roles.label, study.target.names[1], ())[0]


def _size(project: Project, study: Study) -> str:
    positive, (neg, pos) = _positive(study), study.target.sizes
    sizes = f"{plural(pos + neg, 'case')}, of which {pos:,} are {positive}"
    return f"{sizes}. Scores are {wording.validation(project)}."


def _results(project: Project, made: list[tuple[Contender, Made]]) -> Table:
    rows = [
        [
            model_cell(
                project, model, f"{described(each.recipe)}; {plural(len(each.recipe.features), 'feature')}."
            ),
            number_cell(model.curve.auc, fixed, undefined_when="a class has no cases"),
            number_cell(accuracy(model, each), percent),
        ]
        for model, each in made
    ]
    headers = [Header("Model"), Header("AUC", True), Header("Accuracy", True, _ACCURACY)]
    return Table.of("trained", "Trained models", headers, rows)


def _recipes(made: list[tuple[Contender, Made]]) -> Table:
    rows = []
    before: tuple[str, ...] = ()
    for model, each in made:
        features = () if each.recipe.learner in RECALIBRATIONS else each.recipe.features
        used = (
            "as above"
            if features and features == before
            else listed([clipped(name) for name in features], 30)
        )
        rows.append([Cell(model.name, swatch=model.colour), Cell(described(each.recipe)), Cell(used)])
        before = features
    return Table.of(
        "recipes", "How they were made", [Header("Model"), Header("Learner"), Header("Features")], rows
    )


def _features(study: Study) -> Table:
    def cell(row: int, column: int) -> Cell:
        each = study.candidates[row]
        is_used = study.uses(each)
        if column:
            return Cell(_remark(each, is_used), muted=not (is_used and each.lone_auc))
        hint = f"{each.name}. Click to {'leave it out' if is_used else 'use it'}."
        return Cell(each.name, hint=hint, muted=not is_used, action=_FEATURE + each.name, checked=is_used)

    table = Table(
        "features",
        f"Features: {len(study.features):,} of {len(study.candidates):,}",
        (Header("Column"), Header("Is")),
        len(study.candidates),
        cell,
    )
    return replace(table, in_report=False)


def _remark(candidate: Candidate, is_used: bool) -> str:
    if candidate.flaw:
        return candidate.flaw.value + ", but used" * is_used
    if not is_used:
        return "left out"
    return "nearly the answer" if candidate.lone_auc else "a number" if candidate.is_number else "a category"


ANALYSIS = Analysis(
    "models",
    "Models",
    analyse,
    respond,
    groundwork=groundwork,
    in_report=lambda project: bool(project.made),
    uses_evidence=False,
)
