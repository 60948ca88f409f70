"""What scores for each class say beyond the top class: top-k accuracy, and how far confidence holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.evaluation.class_scores import Codes, own_scores
from engine.evaluation.tally import Tally
from engine.progress import Progress, no_progress, part

BINS = 10
_STEPS = 200


def top_k_hits(scores: Floats, classes: Codes, most: int) -> Floats:
    """For k from 1 to `most`, whether each row's true class is among its k highest scores.

    A tie across the kth place counts by the chance that a draw puts the true class inside.

    >>> top_k_hits(np.array([[0.5, 0.3, 0.2], [0.2, 0.4, 0.4]]), np.array([1, 1]), 2).tolist()
    [[0.0, 0.5], [1.0, 1.0]]
    """
    own = own_scores(scores, classes)[:, None]
    above = (scores > own).sum(axis=1)
    level = (scores == own).sum(axis=1)
    return np.asarray(np.clip((np.arange(1, most + 1)[:, None] - above) / level, 0, 1))


def confidence_bins(confidence: Floats) -> NDArray[np.int8]:
    """Tenths of the range, each with its upper end.

    >>> confidence_bins(np.array([0.3, 0.31, 0.7, 1.0])).tolist()
    [2, 3, 6, 9]
    """
    bins = np.zeros(len(confidence), dtype=np.int8)
    for end in range(1, BINS):
        bins += confidence > end / BINS
    return bins


@dataclass(frozen=True, eq=False)
class Selective:
    """The accuracy if only the most confident cases are answered, at even steps of their share."""

    shares: Floats
    accuracies: Floats
    least_confidences: Floats

    def place_of(self, share: float) -> int:
        """The step that is nearest to a share."""
        return int(np.abs(self.shares - share).argmin())


def selective_accuracy(
    confidence: Floats, right: Floats, masses: Ints | None, progress: Progress = no_progress
) -> Selective:
    """Equally confident cases are answered in proportion, so the order of the rows plays no part."""
    cases = Tally.of(confidence.copy(), masses, part(progress, 0, 0.6))
    steps = np.arange(1, _STEPS + 1)
    wanted = steps * cases.total / _STEPS
    least = cases.ranked(-(-steps * cases.total // _STEPS))
    hits_above = np.zeros(_STEPS)
    hits_from = np.zeros(_STEPS)
    # A right choice earns 1, and a tie among t classes 1/t.
    for credit in (1, *np.unique(right[(right > 0) & (right < 1)])):
        rows = np.flatnonzero(right == credit)
        hits = Tally.of(confidence[rows], None if masses is None else masses[rows], part(progress, 0.6, 1))
        hits_above += credit * hits.above(least)
        hits_from += credit * hits.at_least(least)
    above = cases.above(least)
    answered = (wanted - above) / (cases.at_least(least) - above)
    accuracies = (hits_above + answered * (hits_from - hits_above)) / wanted
    return Selective(steps / _STEPS, np.minimum(accuracies, 1), least)
