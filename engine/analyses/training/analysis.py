"""The Models panel: the features, the learners, and the models that were trained."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.feature_lists import clicked, columns_table
from engine.analyses.multiclass import class_grids
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.scoring.score_types import MODEL
from engine.analyses.training import edits as learn_edits
from engine.evaluation.contingency import ratio
from engine.evaluation.score_scales import Sense
from engine.findings import Cell, Finding, Header, Need, Offer, Table, number_cell
from engine.formatting import Real, clipped, fixed, listed, percent, plural, shortest
from engine.gestures import CellClick, Gesture
from engine.learning.classification.learners import OFFERED, RECALIBRATIONS, Setting
from engine.project import edits
from engine.project.decision import Contender
from engine.project.models.fitting import feature_warnings
from engine.project.models.multiclass import contest_of, current_classifier, judged
from engine.project.models.training_set import Study, groundwork_of, study_of
from engine.project.project import Project
from engine.project.settings.training import Made, Recipe
from engine.refusal import Refusal
from engine.typed import parse_between, parse_whole

_ACCURACY = "Of flagging from the model's own boundary up: a probability of ½, or a score of 0."


LEARNERS = OFFERED


@dataclass(frozen=True)
class Trained:
    """A trained model of two classes or of many."""

    name: str
    colour: int
    recipe: Recipe
    notes: tuple[str, ...]
    auc: float | None
    accuracy: Real | None


def trained_models(project: Project) -> list[Trained]:
    if contest := contest_of(project):
        colours, own = {model.name: colour for colour, model in enumerate(contest.models)}, judged(contest)
        return [
            Trained(
                each.name,
                colours[each.name],
                each.recipe,
                each.notes,
                own[each.name].auc,
                own[each.name].table.accuracy,
            )
            for each in project.learned
        ]
    return [
        Trained(model.name, model.colour, made.recipe, made.notes, model.curve.auc, _accuracy(model, made))
        for model in (project.decision.models if project.decision else ())
        if (made := project.made_as(model.name))
    ]


def current_name(project: Project) -> str | None:
    current = current_classifier(project) if project.roles.all_classes else project.current_model
    return current.name if current else None


def removable_name(project: Project) -> str | None:
    return name if (name := current_name(project)) in _names(project) else None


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
    made = trained_models(project)
    tables = [_results(project, made), _recipes(made)] if made else []
    notes = [*left_out(study), *feature_warnings(study, study.features, project.plan.validation.group)]
    notes += [note for each in made for note in each.notes]
    if made and made[0].recipe.validation != project.plan.validation and not project.training:
        notes.append("The folds have changed. Train again, and every model is scored on the new ones.")
    return Finding(
        _headline(project, study, made),
        (_size(project, study),),
        tuple(dict.fromkeys(notes)),
        tables=(*tables, columns_table(study.candidates, study.plan)),
    )


def respond(project: Project, gesture: Gesture) -> Project:
    if not isinstance(gesture, CellClick):
        return project
    if gesture.action.startswith(MODEL):
        choose = class_edits.choose_classifier if project.roles.all_classes else edits.choose_model
        return choose(project, gesture.action.removeprefix(MODEL))
    return learn_edits.switch_feature(project, clicked(study_of(project).candidates, gesture.action))


def groundwork(project: Project) -> Hashable:
    dataset = project.training.dataset if project.training else project.dataset
    is_quick = dataset is None or (dataset.rows + 2000) * len(dataset.columns) < 100_000
    classes = class_grids.groundwork(project)
    return (
        None
        if (is_quick and not classes) or project.roles.label is None
        else (groundwork_of(project), classes)
    )


def outcome(before: Project, after: Project) -> str:
    """What long work did to the models, for the status bar."""
    old, new = _names(before), _names(after)
    if added := [clipped(name) for name in new if name not in old]:
        known = set(before.outputs.names if before.outputs else ())
        columns = {
            name for each in after.learned if each.code and each.name not in old for name in each.columns
        }
        reused = (
            f" Trained {len(columns - known):,} of {plural(len(columns), 'column')}; the others were there."
        )
        return f"Added {listed(added)}.{reused * bool(columns & known)}"
    if gone := [clipped(name) for name in old if name not in new]:
        return f"Removed {listed(gone)}, which no longer applied. Undo goes back."
    return (
        "Those models are there already. Change a setting or a feature to add others."
        if after is before
        else ""
    )


def _names(project: Project) -> list[str]:
    return [*(each.name for each in project.made), *(each.name for each in project.learned)]


def _accuracy(model: Contender, made: Made) -> Fraction | None:
    table = model.curve.at(0 if made.recipe.learner.meaning.sense is Sense.OTHER else 0.5).table
    return ratio(table.tp + table.tn, table.total)


def group_options(project: Project) -> list[tuple[str, str | None]]:
    roles, dataset = project.roles, project.own_dataset
    names = [name for name in (dataset.names if dataset else ()) if name not in (roles.label, roles.count)]
    return [("No groups", None), *((name, name) for name in names)]


def asks_about_case(project: Project) -> bool:
    study = study_of(project)
    asks = any(each.asks_about_case and study.plan.uses(each) for each in study.candidates)
    return asks or project.plan.ignore_case is not None


def left_out(study: Study) -> list[str]:
    unused = [
        f"{clipped(each.name)} ({each.flaw.value})"
        for each in study.candidates
        if each.flaw and not study.plan.uses(each)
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


def _headline(project: Project, study: Study, made: list[Trained]) -> str:
    if not made:
        return f"Learn to predict {_aim(study)} from {plural(len(study.features), 'feature')}."
    if study.roles.all_classes:
        names, tied, accuracy = class_grids.leaders({each.name: each.accuracy for each in made})
        verb = "tie, and are right" if tied else "is right most often," if len(made) > 1 else "is right"
        return f"{names} {verb} on {percent(accuracy)} of cases."
    names, tied, auc = class_grids.leaders({each.name: each.auc for each in made})
    verb = "tie, with" if tied else "ranks best, with" if len(made) > 1 else "has"
    return f"{names} {verb} an AUC of {fixed(auc)}."


def _aim(study: Study) -> str:
    label = study.roles.label or ""
    return (
        clipped(label)
        if study.roles.all_classes
        else wording.named_classes(label, study.target.names[1], ())[0]
    )


def _size(project: Project, study: Study) -> str:
    sizes = study.target.sizes
    split = (
        f"in {plural(len(sizes), 'class', 'classes')}"
        if study.roles.all_classes
        else f"of which {sizes[1]:,} are {_aim(study)}"
    )
    size = f"{plural(sum(sizes), 'case')}, {split}"
    if project.training is None:
        return f"{size}. Scores are {wording.validation(project)}."
    source = clipped(project.training.dataset.source.name)
    return f"Models learn from {source}: {size}. Scores are on a test file: {_test_size(project, study)}."


def _test_size(project: Project, study: Study) -> str:
    if contest := contest_of(project):
        cases = contest.rows if contest.counts is None else int(contest.counts[contest.truth >= 0].sum())
        return plural(cases, "case")
    if project.sample is None:
        return plural(project.dataset.rows if project.dataset else 0, "row")
    totals = project.sample.totals
    return f"{plural(totals.total, 'case')}, of which {totals.pos:,} are {_aim(study)}"


def _results(project: Project, made: list[Trained]) -> Table:
    current, has_many = current_name(project), project.roles.all_classes
    rows = [
        [
            Cell(
                each.name,
                hint=(
                    f"{each.name}: {described(each.recipe)}; {plural(len(each.recipe.features), 'feature')}."
                ),
                swatch=each.colour,
                strong=each.name == current,
                action=MODEL + each.name,
            ),
            number_cell(each.auc, fixed, undefined_when="a class has no cases"),
            number_cell(each.accuracy, percent),
        ]
        for each in made
    ]
    headers = [
        Header("Model"),
        Header("AUC", True, "Hand and Till's" * has_many),
        Header("Accuracy", True, "" if has_many else _ACCURACY),
    ]
    return Table.of("trained", "Trained models", headers, rows)


def _recipes(made: list[Trained]) -> Table:
    rows = []
    before: tuple[str, ...] = ()
    for each in made:
        features = () if each.recipe.learner in RECALIBRATIONS else each.recipe.features
        used = (
            "as above"
            if features and features == before
            else listed([clipped(name) for name in features], 30)
        )
        rows.append([Cell(each.name, swatch=each.colour), Cell(described(each.recipe)), Cell(used)])
        before = features
    return Table.of(
        "recipes", "How they were made", [Header("Model"), Header("Learner"), Header("Features")], rows
    )


ANALYSIS = Analysis(
    "models",
    "Models",
    analyse,
    respond,
    groundwork=groundwork,
    in_report=lambda project: bool(_names(project)),
    uses_evidence=False,
)
