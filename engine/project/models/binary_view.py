"""One of many classes against another or against the rest, as a sample of two classes."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, frozen
from engine.data.evaluation_set import LabelledRows, subset_of
from engine.data.multiclass_set import Classifier
from engine.data.roles import ModelColumn, Role
from engine.data.rows.row_facts import masses_of
from engine.evaluation.score_scales import ScoreType
from engine.formatting import join_words, plural, quoted
from engine.progress import Progress, no_progress
from engine.project.data import BinaryView
from engine.project.models.multiclass import multiclass_set_of
from engine.project.project import Project
from engine.project.settings.decision import DeclaredScoreType, ScoreTypeSettings
from engine.refusal import Refusal


def open_binary_view(binary_view: BinaryView, project: Project, progress: Progress = no_progress) -> Project:
    """Makes two classes, or one and the rest, the project's two-class data."""
    multiclass_set = multiclass_set_of(project)
    dataset = project.dataset
    if multiclass_set is None or dataset is None or not multiclass_set.models:
        raise Refusal("There is no model to judge. Train one, or choose a column of predictions or scores.")
    if binary_view.positive == binary_view.negative or {
        binary_view.positive,
        binary_view.negative or binary_view.positive,
    } - set(multiclass_set.classes):
        raise Refusal("Choose two different classes of the data.")
    place = multiclass_set.classes.index(binary_view.positive)
    truth = multiclass_set.truth
    other = None if binary_view.negative is None else multiclass_set.classes.index(binary_view.negative)
    positive = frozen(truth == place)
    negative = frozen((truth >= 0) & ~positive if other is None else truth == other)
    if not np.any(
        (positive | negative) if multiclass_set.counts is None else multiclass_set.counts[positive | negative]
    ):
        raise Refusal("Neither of those classes has a case.")
    models = multiclass_set.models
    negatives = tuple(
        name
        for name in multiclass_set.classes
        if name != binary_view.positive and binary_view.negative in (None, name)
    )
    rows = int(np.count_nonzero(positive | negative))
    note = f"Counted together as negative: {join_words([quoted(name) for name in negatives], most=12)}."
    if other is not None:
        note = f"Left out as another class: {plural(multiclass_set.rows - rows, 'row')}."
    roles = replace(
        project.roles,
        positive=binary_view.positive,
        models=tuple(ModelColumn(m.name, Role.HIGHER if m.scores else Role.PREDICTION) for m in models),
    )
    source = LabelledRows(
        dataset=dataset,
        roles=roles,
        positive_class=binary_view.positive,
        negative_classes=negatives,
        is_positive=positive,
        is_labelled=positive | negative,
        scores={model.name: frozen(binary_view_scores(model, place, other)) for model in models},
        masses=masses_of(dataset, roles),
        gaps={},
        notes=(),
    )
    evaluation_set = replace(
        subset_of(source, source.is_labelled, progress),
        notes=(*multiclass_set.notes, note),
        left_out=dataset.left_out(rows),
    )
    # Only true probabilities stay probabilities, however the others look.
    score_types = {
        m.name: ScoreType.OTHER if m.score_type is ScoreType.FIT and other is not None else m.score_type
        for m in multiclass_set.models
    }
    declared = tuple(DeclaredScoreType(name, score_type) for name, score_type in sorted(score_types.items()))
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
        return np.array(own)
    theirs = model.scores[other]
    with np.errstate(invalid="ignore", over="ignore"):
        if model.score_type is ScoreType.PROBABILITY:
            return np.where(own == theirs, 0.5, own / (own + theirs))
        return np.where(own == theirs, 0.0, own - theirs)
