"""How closely one column goes with another, and how far that is beyond chance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints

Codes = NDArray[np.integer]
"""Each row's class, or −1."""
CLEAR = 3.0
"""The z beyond which an association is taken to be no chance."""
USEFUL = 0.2
"""The least Somers' D or kappa of a column that is taken for a model against its name."""
TOO_FEW_TO_TELL = 50
"""Rows."""


@dataclass(frozen=True)
class Association:
    """A strength from −1 to 1, and its z against no association."""

    strength: float = 0
    z: float = 0

    @property
    def is_clear(self) -> bool:
        return abs(self.z) >= CLEAR


def ranking(scores: Floats, sides: Codes) -> Association:
    """Somers' D, which is 2 AUC − 1, of scores against the classes 0 and 1.

    >>> ranking(np.array([0.1, 0.5, 0.5, 0.9]), np.array([0, 0, 1, 1])).strength
    0.75
    """
    known = ~np.isnan(scores) & (sides >= 0)
    is_positive = sides[known] == 1
    positives = int(is_positive.sum())
    pairs = positives * (len(is_positive) - positives)
    if not pairs:
        return Association()
    auc = (_ranks(scores[known])[is_positive].sum() - positives * (positives + 1) / 2) / pairs
    return Association(float(2 * auc - 1), float((auc - 0.5) * np.sqrt(12 * pairs / (len(is_positive) + 1))))


def promised_ranking(probabilities: Floats) -> float:
    """The Somers' D that some probabilities would have if they were calibrated.

    >>> round(promised_ranking(np.array([0.1, 0.9])), 2)
    0.8
    """
    known = np.clip(probabilities[~np.isnan(probabilities)], 0, 1)
    pairs = known.sum() * (1 - known).sum()
    return float(np.sum(known * (2 * _ranks(known) - len(known) - 1)) / pairs) if pairs else 0.0


def correlation(one: Floats, other: Floats) -> float:
    """Spearman's, on the rows that have both. It is 0 if either is constant."""
    known = ~(np.isnan(one) | np.isnan(other))
    ranks = [_ranks(each[known]) for each in (one, other)]
    return (
        float(np.asarray(np.corrcoef(ranks))[0, 1])
        if known.any() and all(np.ptp(each) for each in ranks)
        else 0.0
    )


def agreement(one: Codes, other: Codes) -> Association:
    """Cohen's kappa of two columns with the same codes."""
    known = (one >= 0) & (other >= 0)
    if not known.any():
        return Association()
    table = cross_table(one, other)
    chance = float(table.sum(axis=0) @ table.sum(axis=1) / known.sum() ** 2)
    if not 0 < chance < 1:
        return Association()
    gain = float(np.trace(table) / known.sum()) - chance
    across, down = table.sum(axis=0) / known.sum(), table.sum(axis=1) / known.sum()
    variance = (chance + chance**2 - float(np.sum(across * down * (across + down)))) / known.sum()
    return Association(gain / (1 - chance), gain / np.sqrt(variance) if variance > 1e-15 else 0)


def cross_table(one: Codes, other: Codes) -> Ints:
    """The rows for each pair of codes, as a square."""
    known = (one >= 0) & (other >= 0)
    size = int(max(one.max(), other.max(), 0)) + 1
    return np.bincount(one[known].astype(np.int64) * size + other[known], minlength=size**2).reshape(
        size, size
    )


def is_function_of(one: Codes, other: Codes) -> bool:
    """Whether two columns part the rows alike, whatever their codes."""
    filled = cross_table(one, other) > 0
    return bool(filled.sum() > 1 and filled.sum(axis=0).max() == filled.sum(axis=1).max() == 1)


def _ranks(values: Floats) -> Floats:
    """From 1, with ties at their mean."""
    _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(sizes) - (sizes - 1) / 2)[places])
