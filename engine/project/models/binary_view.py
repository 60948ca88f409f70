"""One of many classes against another or against the rest, as a sample of two classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, frozen
from engine.data.dataset import Dataset
from engine.data.evaluation_set import EvaluationSet, LabelledRows, confirming, subset_of
from engine.data.multiclass_set import Classifier, MulticlassSet
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.rows.row_facts import masses_of
from engine.evaluation.score_scales import ScoreType
from engine.formatting import join_words, plural, quoted
from engine.progress import Progress, no_progress, part
from engine.project.data import BinaryView, Data
from engine.project.models.class_comparison import ClassComparison, comparison_of
from engine.project.models.class_rows import ClassRows
from engine.project.models.training_set import training_roles
from engine.project.project import Project
from engine.project.settings.decision import DeclaredScoreType, ScoreTypeSettings
from engine.refusal import Refusal


def open_binary_view(binary_view: BinaryView, project: Project, progress: Progress = no_progress) -> Project:
    """Makes two classes, or one and the rest, the project's two-class data."""
    comparison = comparison_of(project, part(progress, 0, 0.1))
    dataset = project.dataset
    if comparison is None or dataset is None or not comparison.plain:
        raise Refusal("There is no model to judge. Train one, or choose a column of predictions or scores.")
    multiclass_set = comparison.multiclass_set
    sides = {binary_view.positive, binary_view.negative} - {None}
    if binary_view.positive == binary_view.negative or not sides <= set(multiclass_set.classes):
        raise Refusal("Choose two different classes of the data.")
    names = tuple(comparison.plain)
    evaluation_set = _two_sides(
        binary_view,
        dataset,
        project.roles,
        multiclass_set,
        names,
        comparison.judged,
        part(progress, 0.1, 0.6),
    )
    if evaluation_set is None:
        raise Refusal("Neither of those classes has a case.")
    if binary_view.negative is None:
        negatives = join_words([quoted(name) for name in evaluation_set.negative_classes], most=12)
        note = f"Counted together as negative: {negatives}."
    else:
        note = (
            f"Left out as another class: {plural(len(comparison.judged.rows) - evaluation_set.rows, 'row')}."
        )
    evaluation_set = replace(
        evaluation_set, notes=(*multiclass_set.notes, note), left_out=dataset.left_out(evaluation_set.rows)
    )
    chosen_on = _choosing_sides(binary_view, project.data, comparison, part(progress, 0.6, 1))
    if chosen_on and chosen_on.totals.has_both_classes and evaluation_set.totals.has_both_classes:
        evaluation_set = confirming(evaluation_set, chosen_on)
    # Only true probabilities stay probabilities, however the others look.
    declared = tuple(
        DeclaredScoreType(
            each.name,
            ScoreType.OTHER if each.score_type is ScoreType.FIT and binary_view.negative else each.score_type,
        )
        for each in sorted(multiclass_set.models, key=lambda each: each.name)
    )
    return project.with_data(
        replace(project.data, evaluation_set=evaluation_set, binary_view=binary_view)
    ).with_settings(ScoreTypeSettings(declared))


def with_binary_view_again(project: Project, progress: Progress) -> Project:
    """After the models have changed. A binary view that no longer applies is closed."""
    if project.data.binary_view is not None:
        try:
            return open_binary_view(project.data.binary_view, project, progress)
        except Refusal:
            pass
    return project.with_data(replace(project.data, evaluation_set=None, binary_view=None))


def binary_view_scores(model: Classifier, place: int, other: int | None) -> Floats:
    """Against one other class: a probability given that it is one of the two, or the lead in score."""
    if model.scores is None:
        return np.where(model.choices.classes == -1, np.nan, model.choices.classes == place)
    own = model.scores[place]
    if other is None:
        return own
    theirs = model.scores[other]
    with np.errstate(invalid="ignore", over="ignore"):
        if model.score_type is ScoreType.PROBABILITY:
            return np.where(own == theirs, 0.5, own / (own + theirs))
        return np.where(own == theirs, 0.0, own - theirs)


def _choosing_sides(
    binary_view: BinaryView, data: Data, comparison: ClassComparison, progress: Progress
) -> EvaluationSet | None:
    """The two sides among the rows that choose the rule, if test rows judge it."""
    assert data.dataset is not None
    if comparison.choosing is None:
        return None
    dataset = data.training_file.dataset if data.training_file and comparison.held_out else data.dataset
    roles = training_roles(data) if comparison.held_out else data.roles
    multiclass_set = (comparison.held_out or comparison).multiclass_set
    names = tuple(comparison.plain)
    return _two_sides(binary_view, dataset, roles, multiclass_set, names, comparison.choosing, progress)


def _two_sides(
    binary_view: BinaryView,
    dataset: Dataset,
    roles: Roles,
    multiclass_set: MulticlassSet,
    names: Sequence[str],
    among: ClassRows,
    progress: Progress,
) -> EvaluationSet | None:
    """The named models on those of some rows that are on either side. None if no row is."""
    classes = multiclass_set.classes
    if not {binary_view.positive, binary_view.negative} <= {*classes, None}:
        return None
    place = classes.index(binary_view.positive)
    other = None if binary_view.negative is None else classes.index(binary_view.negative)
    truth = np.full(dataset.rows, -1, dtype=np.int16)
    truth[among.rows] = among.truth
    positive = frozen(truth == place)
    is_labelled = truth >= 0 if other is None else positive | (truth == other)
    if not is_labelled.any():
        return None
    models = [each for name in names if (each := multiclass_set.model(name))]
    columns = tuple(
        ModelColumn(each.name, Role.HIGHER if each.scores else Role.PREDICTION) for each in models
    )
    source = LabelledRows(
        dataset=dataset,
        roles=replace(roles, positive=binary_view.positive, models=columns),
        positive_class=binary_view.positive,
        negative_classes=tuple(
            name for name in classes if name != binary_view.positive and binary_view.negative in (None, name)
        ),
        is_positive=positive,
        is_labelled=is_labelled,
        scores={each.name: frozen(binary_view_scores(each, place, other)) for each in models},
        masses=masses_of(dataset, roles),
        gaps={},
        notes=(),
    )
    return subset_of(source, is_labelled, progress)
