"""`isoline train`: trains learners out of fold, and judges them as `evaluate` would."""

from argparse import Namespace
from dataclasses import replace
from itertools import product

from engine.analyses.decision import decision
from engine.analyses.multiclass import class_decision
from engine.analyses.rows import analysis as rows
from engine.analyses.training import analysis as models
from engine.analyses.training import edits as learn_edits
from engine.cli import settings, train_classes
from engine.cli.classes_json import classes_json
from engine.cli.decision_json import decision_json
from engine.cli.output import Json, as_json, as_text
from engine.cli.reading import read_given, read_like
from engine.cli.values import chosen, column_name, column_names, parsed, whole
from engine.data.dataset import Dataset
from engine.data.evaluation_set import sample_for
from engine.export.files import save_report, save_table
from engine.export.formats import TABLE_FORMATS, format_of
from engine.formatting import quoted
from engine.learning.classification.learners import LOSS_OF, OFFERED, Learner
from engine.project import edits
from engine.project.models import training
from engine.project.models.training_set import study_of
from engine.project.project import Project, with_evidence
from engine.project.settings.training import MOST_FOLDS
from engine.refusal import Refusal
from engine.storage import files as storage

_LEARNERS = {each.value.replace(" ", "-"): each for each in (*OFFERED, *LOSS_OF)}
_RECALIBRATIONS = {"isotonic": Learner.ISOTONIC, "logistic": Learner.PLATT}


def run(given: Namespace) -> str:
    project, learners = _planned(given)
    threshold = settings.threshold_given(given)
    if given.out and not storage.is_project(given.out):
        format_of(given.out, {**TABLE_FORMATS, "isoline": "Isoline project"})
    dataset = read_given(given)
    roles = train_classes.roles_for(given, dataset, settings.roles_given(given, dataset))
    project = edits.revise_data(project, dataset, sample_for(dataset, roles), roles)
    project = _with_columns(project, dataset, given)
    if given.test:
        project = training.use_test_file(read_like(given.test, project, given), project)
    if roles.all_classes:
        project = train_classes.trained(project, learners, given)
    else:
        project = _recalibrated(
            settings.declared(training.train(project, learners), given), given.recalibrate
        )
    project = with_evidence(project if threshold is None else edits.set_threshold(project, threshold))
    if given.out and storage.is_project(given.out):
        storage.save_project(project, given.out)
    elif given.out:
        save_table(project, rows.analyse(project).tables[0], given.out)
    if given.report:
        save_report(project, given.report)
    if given.json:
        return as_json(_json(project, threshold))
    found = models.analyse(project)
    verdict = class_decision.summary(project) if roles.all_classes else decision.analyse(project)
    return as_text(
        [found, replace(verdict, notes=tuple(note for note in verdict.notes if note not in found.notes))]
    )


def _recalibrated(project: Project, methods: list[str]) -> Project:
    for method, model in product(methods, project.roles.models):
        project = training.add_recalibration(model.name, _RECALIBRATIONS[method], project)
    return project


def _planned(given: Namespace) -> tuple[Project, list[Learner]]:
    """Every option that can be checked before the file is read."""
    project = settings.stakes_given(given)
    learners = list(dict.fromkeys(map(_learner, given.learner)))
    folds = whole("--folds", given.folds, 2, MOST_FOLDS)
    project = learn_edits.set_validation("folds", project, folds)
    project = learn_edits.set_validation("seed", project, project.resampling.seed)
    project = learn_edits.set_plan("learners", project, frozenset(learners) & frozenset(OFFERED))
    project = learn_edits.set_plan("ignore_case", project, given.ignore_case)
    for text in given.set:
        name, dot, rest = text.partition(".")
        key, equals, value = rest.partition("=")
        if not (dot and equals):
            raise Refusal(f"--set takes LEARNER.SETTING=VALUE, such as tree.leaf=20, and not {quoted(text)}.")
        if (learner := _learner(name)) not in learners or not learner.settings:
            raise Refusal(f"--set names {quoted(name)}, which is not being trained or has no settings.")
        setting = chosen({each.key: each for each in learner.settings}, key, "setting")
        number = parsed(f"--set {name}.{key}", value, models.parser_of(setting))
        project = learn_edits.tune(learner, setting.key, project, number)
    return project, learners


def _learner(name: str) -> Learner:
    return chosen(_LEARNERS, name, "learner")


def _with_columns(project: Project, dataset: Dataset, given: Namespace) -> Project:
    features, dropped = (frozenset(column_names(dataset, names)) for names in (given.feature, given.drop))
    group = column_name(dataset, given.group)
    for name, role in ((project.roles.label, "label"), (project.roles.count, "count")):
        if name in (*features, group) and name is not None:
            raise Refusal(
                f"The column {quoted(name)} is the {role}, so it cannot be a feature or the group too."
            )
    if both := features & dropped:
        raise Refusal(
            f"The column {quoted(min(both))} is given to both --feature and --drop. Give it to one."
        )
    project = learn_edits.set_validation("group", project, group)
    if features:
        return learn_edits.use_only(project, features)
    return learn_edits.set_plan("dropped", project, dropped)


def _json(project: Project, threshold: float | None) -> Json:
    """The trained models come first, in the order given."""
    study, made = study_of(project), {each.name: each for each in models.trained_models(project)}
    judged = classes_json(project) if project.roles.all_classes else decision_json(project, threshold)
    trained = [
        {**each, "accuracy": own.accuracy, "learner": models.described(own.recipe)}
        for each in judged["models"]
        if (own := made.get(each["name"]))
    ]
    imported = [
        {"accuracy": None, **each, "learner": None} for each in judged["models"] if each["name"] not in made
    ]
    return {
        **judged,
        "models": [*trained, *imported],
        "features": study.features,
        "not_features": {
            each.name: each.flaw.value for each in study.candidates if each.flaw and not study.plan.uses(each)
        },
        "folds": None if project.training else project.plan.validation.folds,
        "notes": list(dict.fromkeys([*models.analyse(project).notes, *judged["notes"]])),
    }
