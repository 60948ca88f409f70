"""Applies the current model and threshold to a new file."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pyarrow as pa

from engine.arrays import Floats, frozen
from engine.data.dataset import Dataset, NumberColumn, TextColumn, unused_name
from engine.data.feature_columns import check_scale, holds_percentages, options_like
from engine.data.multiclass_set import Classifier, scored_classifier
from engine.data.options import ReadOptions
from engine.data.predictions import scores_of
from engine.data.roles import Role
from engine.data.rows.row_costs import expected_losses
from engine.data.values.classes import classes_in, place_of
from engine.data.values.kinds import numbers_in
from engine.formatting import truncate
from engine.learning.classification.learners import RECALIBRATIONS
from engine.progress import Progress, no_progress, part
from engine.project.models.binary_view import binary_view_scores
from engine.project.models.class_comparison import comparison_of
from engine.project.models.class_training import fit_of
from engine.project.models.fitting import Trainer, fit_spec
from engine.project.models.multiclass import classifier_of
from engine.project.models.predictions import prediction_columns
from engine.project.models.recalibration import recalibrated, recalibration_cases
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.project.use_edits import operating_rule
from engine.refusal import Refusal, Remedy


@dataclass(frozen=True)
class Applied:
    """The new rows with their scores and decisions, and how many were flagged."""

    dataset: Dataset
    """The new file, after the columns of decisions and scores."""
    flagged: int | None
    """None if there are many classes and no threshold."""
    unscored: int
    notes: tuple[str, ...]


def options_for_new_file(project: Project) -> ReadOptions:
    """The options under which a new file is read as the project's own was."""
    dataset = project.data.training_file.dataset if project.data.training_file else project.data.own_dataset
    return options_like(dataset, project.roles.model_columns) if dataset else ReadOptions()


def apply_model(project: Project, new: Dataset, progress: Progress = no_progress) -> Applied:
    """Scores a new file's rows, and decides on each."""
    if new.is_sample:
        raise Refusal(
            "Those rows stay in their source, so they cannot be scored here. Copy the rule as SQL.",
            Remedy.MEMORY,
        )
    if project.roles.all_classes:
        return _classified(project, new, progress)
    return _at_the_threshold(project, new, partial(scores_in, new, project, progress=progress))


def _classified(project: Project, new: Dataset, progress: Progress) -> Applied:
    """By the current model of many classes; and at the threshold too, if two sides are open."""
    comparison = comparison_of(project)
    binary_view = project.data.binary_view
    if comparison is None or (current := comparison.current(project.settings(ClassSettings).model)) is None:
        raise Refusal("There is no model to score with. Train one, or choose columns of scores.")
    classes = comparison.multiclass_set.classes
    of_new = cache(partial(_classifier_in, new, project, classes, progress))
    model, notes = of_new(current.name)
    added = prediction_columns(model, classes, project.settings(ClassSettings).costs, project.roles, new)
    if binary_view is None:
        return Applied(
            replace(new, columns=(*added, *new.columns)),
            None,
            int(np.sum(model.choices.classes == -1)),
            tuple(notes),
        )
    sides = (
        classes.index(binary_view.positive),
        None if binary_view.negative is None else classes.index(binary_view.negative),
    )
    applied = _at_the_threshold(
        project, new, lambda name: (binary_view_scores(of_new(name)[0], *sides), notes)
    )
    return replace(applied, dataset=replace(new, columns=(*added, *applied.dataset.columns)))


def _classifier_in(
    new: Dataset, project: Project, classes: tuple[str, ...], progress: Progress, name: str
) -> tuple[Classifier, list[str]]:
    if trained := next((each for each in project.data.multiclass_models if each.name == name), None):
        trainer = Trainer(project.data)
        fit = fit_of(trained, trainer.training_set.target.names, range(len(trained.columns)))
        outputs, notes = trainer.scores_in(new, trained.spec, fit, progress)
        return classifier_of(
            trained, list(outputs.T), classes, project.settings(ClassSettings).decoding
        ), notes
    if (columns := project.roles.score_sets.get(name)) is None:
        raise Refusal(f"{truncate(name)} holds predicted classes, so there is nothing to apply.")
    own = {
        classes[place_of(each.class_name, classes) or 0]: numbers_in(new.column(each.column), new)
        for each in columns
    }
    return scored_classifier(name, own, classes, np.ones(new.rows, dtype=bool), new, progress)[0], []


def _at_the_threshold(
    project: Project, new: Dataset, scores_for: Callable[[str], tuple[Floats, list[str]]]
) -> Applied:
    current = project.decision.current if project.decision else None
    if current is None or (model := current.candidate.scored) is None:
        raise Refusal("There is no model to score with. Train one, or choose a column of scores.")
    if model.role is Role.PREDICTION:
        raise Refusal(f"{truncate(model.name)} holds predicted classes, so it has no threshold to apply.")
    rule = operating_rule(project)
    assert rule is not None
    scores, notes = scores_for(model.name)
    flags = replace(model, scores=scores).flags(rule.threshold)
    gaps = np.isnan(scores)
    words = pa.array(["not flagged", "flagged"]).take(pa.array(flags.view(np.int8), mask=gaps))
    added = [TextColumn(unused_name("Decision", new), pa.chunked_array([words]))]
    own = (
        [NumberColumn(unused_name(model.expression or model.name, new), frozen(scores))]
        if model.expression or model.name not in project.data.own_roles.model_columns
        else []
    )
    return Applied(
        replace(new, columns=(*added, *own, *new.columns)), int(flags.sum()), int(gaps.sum()), tuple(notes)
    )


def scores_in(new: Dataset, project: Project, name: str, progress: Progress) -> tuple[Floats, list[str]]:
    """A model's scores for other rows. One that Isoline trained is first fitted to all the cases."""
    if (own := project.data.model(name)) and own.base:
        probabilities, notes = scores_in(new, project, own.base, progress)
        return expected_losses(probabilities, new, project.roles), notes
    if (trained := project.data.binary_model(name)) is None:
        had_percentages = project.dataset is not None and holds_percentages(project.dataset.column(name))
        check_scale(new.column(name), new, had_percentages=had_percentages)
        roles = project.roles
        model = next(each for each in roles.models if each.name == name)
        if model.beside is None or project.dataset is None:
            return numbers_in(new.column(name), new), []
        label = classes_in(project.dataset.column(roles.label or ""), roles.ignore_case)
        return scores_of(model, new, label, roles), []
    spec = trained.spec
    if spec.learner in RECALIBRATIONS and (source := project.on_validation_rows.evaluation_set):
        base = source.model(spec.features[0])
        raw, notes = scores_in(new, project, base.name, part(progress, 0, 0.8))
        cases = recalibration_cases(source, spec, part(progress, 0.8, 0.9))[0]
        fitted = fit_spec(spec, cases, part(progress, 0.9, 1))
        return recalibrated(fitted, spec, base, raw), notes
    both, notes = Trainer(project.data).scores_in(new, spec, partial(fit_spec, spec), progress)
    return both[:, 1].copy(), notes
