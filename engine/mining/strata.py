"""Strata of basket size, and the test of a 2×2 table within them."""

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.mining.fisher import log_chance_of
from engine.progress import Progress

_WIDTH = 2.4
_MAX_STEPS = 60
_FITTING_ROUNDS = 300
_TINY = 1e-12


def size_strata(lengths: Ints) -> Ints:
    """Each basket's stratum, numbered from 0.

    Sizes within a stratum of width w, in logs, leave a lift of about 1 + w²/12. The width falls with the
    fourth root of the number of baskets, which keeps that to a quarter of a standard error.

    >>> size_strata(np.repeat([1, 2, 3, 40, 41], 2000))[::2000].tolist()
    [0, 1, 2, 3, 3]
    """
    width = _WIDTH / max(len(lengths), 1) ** 0.25
    present = np.flatnonzero(np.bincount(lengths))
    strata = np.zeros(lengths.max(initial=0) + 1, dtype=np.int64)
    strata[present] = np.unique(np.floor(np.log(np.maximum(present, 0.1)) / width), return_inverse=True)[1]
    return strata[lengths]


def stratified_z(both: Floats, first: Floats, second: Floats, total: Floats) -> Floats:
    """The z of the one-sided conditional test of each row's tables, which has a column for each stratum.

    The normal curve of Mantel and Haenszel is far too bold in the tail that a search needs, so this is the
    double saddlepoint approximation to the exact test, with a correction for continuity. It is 0 where the
    two sets share no more than is expected.
    """
    tells = (np.minimum(first, second) > 0) & (np.maximum(first, second) < total)
    # A stratum that tells nothing gets a harmless table, which no sum takes in.
    first, second, total = np.where(tells, first, 1), np.where(tells, second, 1), np.where(tells, total, 2)
    observed = np.sum(both, axis=1, where=tells) - 0.5
    expected = _cells(np.zeros(len(both)), first, second, total)
    z = np.zeros(len(both))
    own = np.flatnonzero(observed > np.sum(expected[0], axis=1, where=tells) + 0.01)
    tells = tells[own]
    expected = expected[:, own]
    margins = first[own], second[own], total[own]
    tilts = _tilts(observed[own], tells, *margins)
    fitted = _cells(tilts, *margins)
    root = np.sqrt(np.maximum(2 * np.sum((fitted * np.log(fitted / expected)).sum(0), 1, where=tells), _TINY))
    variances = _variances(fitted)
    nuisance = np.log(fitted / expected).sum(axis=0) - np.log(variances / _variances(expected))
    log_score = np.log(2 * np.sinh(tilts / 2)) + 0.5 * (
        np.log(np.sum(variances, axis=1, where=tells)) + np.sum(nuisance, axis=1, where=tells)
    )
    # The correction is unstable near 0, where nothing is significant anyway.
    z[own] = np.where(root > 1, root + (log_score - np.log(root)) / root, root)
    return z


def least_log_p(first: Floats, second: Floats, total: Floats) -> Floats:
    """The log p of the greatest overlap that each row's strata allow."""
    one, other, whole = np.ceil([first, second, total]).astype(np.int64)
    return np.asarray(log_chance_of(np.minimum(one, other), one, other, whole).sum(axis=1))


def rates_by_size(
    item_counts: Floats, basket_counts: Floats, mean_lengths: Floats, progress: Progress
) -> Floats:
    """The chance of each item in each stratum, if only sizes and items' counts mattered: Rasch's model."""
    total = basket_counts.sum()
    shares, places, repeats = np.unique(item_counts / total, return_inverse=True, return_counts=True)
    items = np.zeros((len(shares), 1))
    sizes = np.zeros(len(basket_counts))

    def rates() -> Floats:
        return np.asarray(1 / (1 + np.exp(-np.clip(items + sizes, -50, 50))))

    kinds = np.count_nonzero(item_counts)
    for done in range(_FITTING_ROUNDS):
        progress(done / _FITTING_ROUNDS)
        items[:, 0] += _logit(shares) - _logit(rates() @ basket_counts / total)
        sizes += _logit(mean_lengths / kinds) - _logit(repeats @ rates() / kinds)
    return rates()[places]


def _logit(shares: Floats) -> Floats:
    shares = np.clip(shares, _TINY, 1 - _TINY)
    return np.asarray(np.log(shares / (1 - shares)))


def _tilts(observed: Floats, tells: Mask, first: Floats, second: Floats, total: Floats) -> Floats:
    """The common log odds ratio at which the strata's expected overlaps add up to the observed one."""
    tilts = np.zeros(len(observed))
    going = np.arange(len(observed))
    for done in range(_MAX_STEPS):
        cells = _cells(tilts[going], first[going], second[going], total[going])
        gaps = observed[going] - np.sum(cells[0], axis=1, where=tells[going])
        steps = gaps / np.sum(_variances(cells), axis=1, where=tells[going])
        reach = 3 / (1 + done / 4)  # Newton's steps could otherwise go to and fro.
        tilts[going] = np.maximum(tilts[going] + np.clip(steps, -reach, reach), _TINY)
        if not len(going := going[np.abs(steps) > 1e-4]):
            break
    return tilts


def _cells(tilts: Floats, first: Floats, second: Floats, total: Floats) -> Floats:
    """The four cells of the tables that have these margins and log odds ratios."""
    ratio = np.exp(tilts)[:, None]
    rest = total - first - second
    spread = first * (total - first) + second * (total - second)
    root = np.sqrt((ratio * (first - second)) ** 2 + 2 * ratio * spread + rest**2)
    both = 2 * ratio * first * second / (ratio * (first + second) + rest + root)
    return np.asarray(np.maximum([both, first - both, second - both, rest + both], _TINY))


def _variances(cells: Floats) -> Floats:
    return np.asarray(1 / np.sum(1 / cells, axis=0))
