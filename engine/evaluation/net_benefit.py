"""Decision curves: the net benefit of acting at each threshold probability (Vickers and Elkin, 2006)."""

import numpy as np

from engine.arrays import Floats
from engine.evaluation.curve import Curve


def net_benefit(fpr: Floats | float, tpr: Floats | float, at: Floats, prevalence: float) -> Floats:
    """True positives per case, less false positives per case at the odds of the threshold probability.

    >>> net_benefit(0.25, 0.75, np.array([0.5]), prevalence=0.5)
    array([0.25])
    """
    return np.asarray(prevalence * tpr - (1 - prevalence) * fpr * at / (1 - at))


def shifted(probabilities: Floats, odds_ratio: float) -> Floats:
    """Probabilities with their odds multiplied, as they are by a change of prevalence."""
    if odds_ratio == 1:
        return probabilities
    return probabilities * odds_ratio / (probabilities * odds_ratio + 1 - probabilities)


def rates_at_probabilities(curve: Curve, probabilities: Floats) -> tuple[Floats, Floats]:
    """The (fpr, tpr) of flagging the cases whose predicted probability is at least each of these."""
    cuts = probabilities if curve.sign > 0 else probabilities - 1
    fpr, tpr = (tally.at_least(cuts) / tally.total for tally in (curve.negatives, curve.positives))
    return fpr, tpr
