"""How sure a model of many classes is, and how often it is right when it is that sure."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.cache import weak_lru_cache
from engine.data.limits import MAX_MODELS
from engine.data.multiclass_set import Classifier
from engine.evaluation.class_confidence import (
    BINS,
    Selective,
    confidence_bins,
    selective_accuracy,
    top_k_hits,
)
from engine.evaluation.class_scores import own_scores, side_by_side
from engine.evaluation.score_scales import ScoreType
from engine.evaluation.uncertainty.means import Mean, mean_of
from engine.progress import Progress, no_progress, part
from engine.project.models.class_rows import ClassRows

MAX_K = 5
MAX_MISTAKES = 50


@dataclass(frozen=True)
class ConfidenceBin:
    """The cases whose confidence lies in one tenth of its range."""

    cases: int
    share: float
    confidence: float
    accuracy: Mean


@dataclass(frozen=True, eq=False)
class Confidence:
    """A case's confidence is the probability of its predicted class."""

    bins: tuple[ConfidenceBin, ...]
    selective: Selective
    mistakes: Ints
    """The rows of its most confident mistakes, in order."""
    ruled_out: int
    """How many rows have a probability of 0 for their actual class."""
    first_ruled_out: int

    @property
    def mean(self) -> float:
        return sum(each.share * each.confidence for each in self.bins)

    @property
    def calibration_error(self) -> float:
        """The ECE: the mean gap between a bin's confidence and its accuracy."""
        return sum(each.share * abs(each.confidence - each.accuracy.value) for each in self.bins)


@weak_lru_cache(size=MAX_MODELS)
def top_k_of(judged: ClassRows, model: Classifier, *, progress: Progress = no_progress) -> list[float]:
    """Top-k accuracy from k = 1, short of all the classes. Empty for a model without scores."""
    if model.scores is None:
        return []
    sums = np.zeros(min(len(model.scores) - 1, MAX_K))
    for block in blocks(len(judged.rows), len(model.scores)):
        progress(block.start / len(judged.rows))
        hits = top_k_hits(side_by_side(model.scores, judged.rows[block]), judged.truth[block], len(sums))
        sums += hits.sum(axis=1) if judged.masses is None else hits @ judged.masses[block]
    total = len(judged.rows) if judged.masses is None else int(judged.masses.sum())
    return [each / total for each in sums.tolist()]


@weak_lru_cache(size=MAX_MODELS)
def confidence_of(
    judged: ClassRows, model: Classifier, *, progress: Progress = no_progress
) -> Confidence | None:
    """None unless the model gives probabilities."""
    if model.scores is None or model.score_type is not ScoreType.PROBABILITY:
        return None
    confidence, own = _highest_and_own(judged, model.scores, part(progress, 0, 0.3))
    mistakes = judged.rows[_mistakes(confidence, own, MAX_MISTAKES)]
    is_ruled_out = own <= 0
    del own
    progress(0.3)
    right = model.choices.losses(judged.rows, judged.truth, np.eye(len(model.scores)))
    return Confidence(
        bins=_bins(judged, confidence, right, part(progress, 0.4, 0.8)),
        selective=selective_accuracy(confidence, right, judged.masses, part(progress, 0.8, 1)),
        mistakes=mistakes,
        ruled_out=int(np.count_nonzero(is_ruled_out)),
        first_ruled_out=int(judged.rows[is_ruled_out.argmax()]),
    )


def every_mistake(judged: ClassRows, scores: tuple[Floats, ...]) -> Ints:
    """The rows in which a wrong class has a higher score than the actual one, the most confident first."""
    return judged.rows[_mistakes(*_highest_and_own(judged, scores, no_progress), len(judged.rows))]


def _highest_and_own(
    judged: ClassRows, columns: tuple[Floats, ...], progress: Progress
) -> tuple[Floats, Floats]:
    highest = np.empty(len(judged.rows))
    own = np.empty(len(judged.rows))
    for block in blocks(len(own), len(columns)):
        progress(block.start / len(own))
        scores = side_by_side(columns, judged.rows[block])
        highest[block] = scores.max(axis=1)
        own[block] = own_scores(scores, judged.truth[block])
    return highest, own


def _mistakes(confidence: Floats, own: Floats, most: int) -> Ints:
    wrong = np.flatnonzero(own < confidence)
    if len(wrong) > most:
        sure = confidence[wrong]
        wrong = wrong[sure >= np.partition(sure, -most)[-most]]
    return wrong[np.lexsort((own[wrong], -confidence[wrong]))[:most]]


def _bins(
    judged: ClassRows, confidence: Floats, right: Floats, progress: Progress
) -> tuple[ConfidenceBin, ...]:
    places = confidence_bins(confidence)
    total = len(places) if judged.masses is None else judged.masses.sum()
    bins = []
    for place in range(BINS):
        progress(place / BINS)
        if len(kept := np.flatnonzero(places == place)):
            own = judged.take(kept)
            mass = len(kept) if own.masses is None else own.masses.sum()
            mean = float(np.average(confidence[kept], weights=own.masses))
            bins.append(ConfidenceBin(own.cases, float(mass / total), mean, mean_of(right[kept], own.units)))
    return tuple(bins)
