"""`isoline train`: trains learners out of fold, and judges them as `evaluate` would."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from engine.analyses.decision import decision
from engine.analyses.in_use.settings import SegmentSettings
from engine.analyses.multiclass import class_decision
from engine.analyses.rows import analysis as rows
from engine.analyses.training import analysis as models
from engine.analyses.training import importance
from engine.analyses.training.edits import tune, use_only
from engine.commands import classes, decision_options, in_use, train_classes
from engine.commands.columns import binary_roles, complete_roles
from engine.commands.evaluation import evaluation_of
from engine.commands.options import apply_options, chosen, column_names, parsed
from engine.commands.reading import read_given, read_like
from engine.commands.result import Json
from engine.commands.results.training import TrainedClassEvaluation, TrainedEvaluation
from engine.data.dataset import Dataset
from engine.data.labelled_rows import evaluation_set_for
from engine.data.rows.splits import split_of
from engine.export.files import save_table
from engine.export.formats import TABLE_FORMATS, format_of
from engine.formatting import quoted
from engine.learning.classification.learners import LOSS_OF, OFFERED, Learner
from engine.project import edits
from engine.project.models import training
from engine.project.models.importances import Importances
from engine.project.project import Project
from engine.project.settings.training import TrainingSettings
from engine.refusal import Refusal, accepted
from engine.storage import files as storage

_LEARNERS = {each.value.replace(" ", "-"): each for each in (*OFFERED, *LOSS_OF)}
_RECALIBRATIONS = {"isotonic": Learner.ISOTONIC, "logistic": Learner.PLATT}


def run(given: Namespace) -> TrainedEvaluation | TrainedClassEvaluation:
    """Trains the learners, and writes the rows or the project if that is asked for."""
    project, learners = _planned(given)
    threshold = decision_options.threshold_given(given)
    methods = [chosen(_RECALIBRATIONS, each, "recalibration") for each in given.recalibrate]
    if given.out and not storage.is_project(given.out):
        format_of(given.out, {**TABLE_FORMATS, "isoline": "Isoline project"})
    dataset, roles = binary_roles(given, read_given(given), needs_scores=False)
    roles = complete_roles(given, dataset, train_classes.roles_for(given, dataset, roles), given.features)
    project, roles = in_use.costs_given(project, roles, dataset, given)
    project = edits.revise_data(project, dataset, evaluation_set_for(dataset, roles), roles)
    project = _with_columns(project, dataset, given)
    if given.test is not None:
        dataset = read_like(given.test, project, given)
        project = training.use_test_file(dataset, project)
    by = [in_use.columns_given(dataset, each) for each in given.by]
    if roles.all_classes:
        project = train_classes.trained(project, learners, given)
    else:
        project = decision_options.declared(training.train(project, learners), given)
        for method, model in product(methods, project.roles.models):
            project = training.add_recalibration(model.name, method, project)
        project = SegmentSettings.columns.set(in_use.current_given(project, given), by[0] if by else ())
    if threshold is not None:
        project = edits.set_threshold(project, threshold)
    if given.out and storage.is_project(given.out):
        storage.save_project(project, given.out)
    elif given.out:
        save_table(project, rows.ANALYSIS.run(project).tables[0], given.out)
    return _result(project, threshold, by, importance.every_model(project) if given.importances else [])


def _result(
    project: Project, threshold: float | None, by: Sequence[tuple[str, ...]], importances: list[Importances]
) -> TrainedEvaluation | TrainedClassEvaluation:
    trained = models.ANALYSIS.result(project)
    training_set = accepted(trained.training_set)
    settings = project.settings(TrainingSettings)
    found = models.present(project.on_test_rows, trained)
    if project.roles.all_classes:
        verdict = class_decision.summary(project, trained.comparison)
        figures = classes.result_for(project).figures()
        further = []
    else:
        uncertainty = decision.ANALYSIS.result(project)
        verdict = decision.present(project, uncertainty)
        used = in_use.InUse.of(project, by)
        figures = evaluation_of(project, uncertainty, threshold, list, *used.figures()).figures()
        further = used.findings(uncertainty)
    del figures["roles"], figures["source"]
    summaries = models.trained_models(project.on_test_rows, trained.comparison)
    figures["models"] = _with_learners(figures["models"], summaries)
    said = *found.notes, *found.caveats
    figures["notes"] = list(dict.fromkeys([*said, *figures["notes"]]))
    verdict = replace(verdict, notes=tuple(note for note in verdict.notes if note not in said))
    split = split_of(training_set.dataset, training_set.roles)
    kind = TrainedClassEvaluation if project.roles.all_classes else TrainedEvaluation
    return kind(
        project=project,
        findings=lambda: [
            replace(found, key_figures=()),
            verdict,
            *further,
            *map(importance.summary, importances),
        ],
        features=training_set.features(settings),
        not_features={
            each.name: each.exclusion.value
            for each in training_set.profiles
            if each.exclusion and not settings.uses(each)
        },
        folds=None if project.data.training_file or (split and split.training.any()) else settings.folds,
        importances=[record for each in importances for record in _importance_records(each)],
        **figures,
    )


def _with_learners(records: Sequence[Json], summaries: Sequence[models.ModelSummary]) -> list[Json]:
    """The trained models come first, in the order given."""
    trained = {
        each.name: {"accuracy": each.accuracy, "learner": models.described(each.spec)} for each in summaries
    }
    own = [each | trained[each["name"]] for each in records if each["name"] in trained]
    others = [{"accuracy": None, **each, "learner": None} for each in records if each["name"] not in trained]
    return [*own, *others]


def _importance_records(importances: Importances) -> list[Json]:
    return [
        {
            "model": importances.model,
            "feature": each.feature,
            "measure": importances.measure,
            "importance": each.mean,
            "sd": each.deviation,
            "range": (each.low, each.high),
        }
        for each in importances.features
    ]


def _planned(given: Namespace) -> tuple[Project, list[Learner]]:
    """Every option that can be checked before the file is read."""
    project = in_use.use_given(decision_options.criterion_given(given), given)
    learners = list(dict.fromkeys(map(_learner, given.learners)))
    if not learners:
        raise Refusal("Give at least one --learner.")
    project = apply_options(project, given, folds=TrainingSettings.folds)
    project = TrainingSettings.seed.set(project, project.seed)
    project = TrainingSettings.learners.set(project, frozenset(learners) & frozenset(OFFERED))
    project = TrainingSettings.ignore_case.set(project, given.ignore_case)
    for text in given.set:
        name, dot, rest = text.partition(".")
        key, equals, value = rest.partition("=")
        if not (dot and equals):
            raise Refusal(f"--set takes LEARNER.SETTING=VALUE, such as tree.leaf=20, and not {quoted(text)}.")
        if (learner := _learner(name)) not in learners or not learner.settings:
            raise Refusal(f"--set names {quoted(name)}, which is not being trained or has no settings.")
        setting = chosen({each.key: each for each in learner.settings}, key, "setting")
        number = parsed(f"--set {name}.{key}", value, models.parser_of(setting))
        project = tune(learner, setting.key, project, number)
    return project, learners


def _learner(name: str) -> Learner:
    return chosen(_LEARNERS, name, "learner")


def _with_columns(project: Project, dataset: Dataset, given: Namespace) -> Project:
    features, dropped = (frozenset(column_names(dataset, names)) for names in (given.features, given.drop))
    for name, role in ((project.roles.label, "label"), (project.roles.count, "count")):
        if name in features:
            raise Refusal(f"The column {quoted(name or '')} is the {role}, so it cannot be a feature too.")
    if both := features & dropped:
        raise Refusal(
            f"The column {quoted(min(both))} is given to both --feature and --drop. Give it to one."
        )
    if features:
        return use_only(project, features)
    return project.with_settings(replace(project.settings(TrainingSettings), dropped=dropped))
