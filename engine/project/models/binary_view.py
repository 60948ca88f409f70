"""One of many classes against another or against the rest, as a sample of two classes."""

from dataclasses import replace

import numpy as np

from engine.analyses.scoring.settings import Declared
from engine.arrays import Floats, frozen
from engine.data.evaluation_set import Sample, Scored
from engine.data.multiclass_set import Classifier
from engine.data.roles import ModelColumn, Role
from engine.evaluation.curve import build_curve
from engine.evaluation.score_scales import Sense
from engine.formatting import listed, plural, quoted
from engine.progress import Progress, unwatched
from engine.project import edits
from engine.project.models.multiclass import contest_of
from engine.project.project import Project
from engine.project.settings.multiclass import Duel
from engine.refusal import Refusal


def open_duel(duel: Duel, project: Project, progress: Progress = unwatched) -> Project:
    contest, dataset = contest_of(project), project.dataset
    if contest is None or dataset is None or not contest.models:
        raise Refusal("There is no model to judge. Train one, or choose a column of predictions or scores.")
    if duel.positive == duel.negative or {duel.positive, duel.negative or duel.positive} - set(
        contest.classes
    ):
        raise Refusal("Choose two different classes of the data.")
    place, truth = contest.classes.index(duel.positive), contest.truth
    other = None if duel.negative is None else contest.classes.index(duel.negative)
    positive = frozen(truth == place)
    negative = frozen((truth >= 0) & ~positive if other is None else truth == other)
    if not np.any((positive | negative) if contest.counts is None else contest.counts[positive | negative]):
        raise Refusal("Neither of those classes has a case.")
    models = []
    for done, model in enumerate(contest.models):
        progress(done / len(contest.models))
        scores = frozen(duel_scores(model, place, other))
        role = Role.HIGHER if model.scores else Role.PREDICTION
        models.append(
            Scored(model.name, role, scores, build_curve(scores, positive, negative, contest.counts))
        )
    negatives = tuple(
        name for name in contest.classes if name != duel.positive and duel.negative in (None, name)
    )
    rows = int(np.count_nonzero(positive | negative))
    note = f"Counted together as negative: {listed([quoted(name) for name in negatives], most=12)}."
    if other is not None:
        note = f"Left out as another class: {plural(contest.rows - rows, 'row')}."
    roles = replace(
        project.roles, positive=duel.positive, models=tuple(ModelColumn(m.name, m.role) for m in models)
    )
    sample = Sample(
        dataset,
        roles,
        duel.positive,
        negatives,
        positive,
        negative,
        contest.counts,
        tuple(models),
        rows,
        (*contest.notes, note),
    )
    # Only true probabilities stay probabilities, however the others look.
    senses = {
        m.name: Sense.OTHER if m.sense is Sense.FIT and other is not None else m.sense for m in contest.models
    }
    declared = tuple(Declared(name, sense) for name, sense in sorted(senses.items()))
    return replace(edits.revise_data(project, dataset, sample, project.roles), duel=duel, declared=declared)


def with_duel_again(project: Project, progress: Progress) -> Project:
    """After the models have changed. A duel that no longer applies is closed."""
    if project.duel is not None:
        try:
            return open_duel(project.duel, project, progress)
        except Refusal:
            pass
    assert project.dataset is not None
    return replace(edits.revise_data(project, project.dataset, None, project.roles), duel=None)


def duel_scores(model: Classifier, place: int, other: int | None) -> Floats:
    """Against one other class: a probability given that it is one of the two, or the lead in score."""
    if model.scores is None:
        return np.where(model.choices.classes == -1, np.nan, model.choices.classes == place)
    own = model.scores[place]
    if other is None:
        return np.array(own)
    rival = model.scores[other]
    with np.errstate(invalid="ignore", over="ignore"):
        if model.sense is Sense.PROBABILITY:
            return np.where(own == rival, 0.5, own / (own + rival))
        return np.where(own == rival, 0.0, own - rival)
