"""Maps a model's scores to probabilities, learning only from the rows that choose the rule."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine.arrays import Floats, frozen
from engine.data.evaluation_set import EvaluationSet, ModelScores
from engine.data.target import target_of
from engine.evaluation.score_scales import ScoreScale, ScoreType
from engine.learning.classification.estimators import Model
from engine.learning.classification.learners import Learner
from engine.learning.features import Features
from engine.learning.folds import Cases
from engine.learning.validation import out_of_fold
from engine.progress import Progress, part
from engine.project.models.fitting import checked_rounds, fit_spec
from engine.project.models.training_set import cases_of
from engine.project.project import Project
from engine.project.score_types import scale_of
from engine.project.trained_model import ModelSpec, TrainedModel


def recalibrate(project: Project, trained: TrainedModel, progress: Progress) -> tuple[TrainedModel, Floats]:
    """Cross-fitted on the rows that choose the rule. Any other row is mapped by a fit to all of those."""
    judged = project.data.evaluation_set
    assert judged is not None
    base = judged.model(trained.spec.features[0])
    log_odds = trained.spec.learner is Learner.PLATT and scale_of(project, base).is_probability
    spec = replace(trained.spec, settings=(("log_odds", float(log_odds)),))
    source = judged.validation or judged
    waiting = part(progress, 0, 0)
    cases, names = recalibration_cases(source, spec, waiting)
    scores = np.full(len(base.scores), np.nan)
    if judged.validation or (judged.counts is not None and not judged.counts.all()):
        scores = recalibrated(fit_spec(spec, cases, progress), spec, base, base.scores)
    if source.dataset is judged.dataset:
        rounds = checked_rounds(cases, spec, names, waiting)
        own = out_of_fold(partial(fit_spec, spec), cases, rounds, len(scores), progress)
        scores[cases.rows] = own[cases.rows, 1]
    return replace(trained, spec=spec), frozen(scores)


def recalibration_cases(
    source: EvaluationSet, spec: ModelSpec, progress: Progress
) -> tuple[Cases, tuple[str, ...]]:
    """The cases that a recalibration learns from, and the names of their classes."""
    base = source.model(spec.features[0])
    target = target_of(source.dataset, source.roles, (source.positive_class, *source.negative_classes))
    unused = ~(source.positive | source.negative) if source.roles.split else np.isnan(base.scores)
    target = target.without(unused) if unused.any() else target
    features = _as_feature(spec, base, base.scores).columns
    return cases_of(source.dataset, source.roles, target, features, spec.validation, progress), target.names


def recalibrated(model: Model, spec: ModelSpec, base: ModelScores, raw: Floats) -> Floats:
    """A fitted recalibration of some scores. A missing one stays missing."""
    known = np.flatnonzero(~np.isnan(raw))
    scores = np.full(len(raw), np.nan)
    scores[known] = model(_as_feature(spec, base, raw[known]))[:, 1]
    return scores


def _as_feature(spec: ModelSpec, base: ModelScores, scores: Floats) -> Features:
    held = base.curve.sign * scores
    if dict(spec.settings).get("log_odds"):
        own = np.clip(scores, 0, 1)
        held = ScoreScale(ScoreType.PROBABILITY, sign=base.curve.sign).centred(base.curve.sign * own)
    return Features.of_numbers(held[:, None])
