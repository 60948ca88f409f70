"""A trained model's permutation importances, on the rows that it was judged on."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.cache import weak_lru_cache
from engine.data.rows.row_facts import groups_of, masses_of
from engine.data.rows.splits import split_of
from engine.data.values.classes import place_of
from engine.evaluation.class_scores import highest
from engine.formatting import truncate
from engine.learning import importance
from engine.learning.classification.decoding import Decoding, winners
from engine.learning.importance import HeldOut, Measure
from engine.progress import Progress, part
from engine.project.data import Data
from engine.project.models.class_training import fit_of
from engine.project.models.fitting import Trainer
from engine.project.models.multiclass import imported_set
from engine.project.trained_model import TrainedModel
from engine.refusal import Refusal

REPEATS = 5
MAX_CASES = 20_000
"""Over all folds, shared among the classes. More would add time, and hardly any precision."""
_LEAST_IN_A_CLASS = 50


@dataclass(frozen=True)
class Importance:
    """The mean fall in the measure when a feature is shuffled, and its spread over folds or repeats."""

    feature: str
    mean: float
    low: float
    high: float
    deviation: float


@dataclass(frozen=True, eq=False)
class Importances:
    """Every feature of a model, the most important first."""

    model: str
    measure: str
    """`AUC` for two classes, and `accuracy` for many."""
    baseline: float
    features: tuple[Importance, ...]
    folds: int
    """How many were used. With one set of held-out rows, the spread is over the repeats."""
    folds_left_out: int
    cases: int
    is_sampled: bool
    beats_chance: bool


@dataclass(frozen=True, eq=False)
class _Round:
    learned: Ints
    """The places of the cases that the model learns from."""
    rows: Ints
    """Those that are held out."""
    counts: Ints


@weak_lru_cache(size=8)
def importances_of(
    data: Data, trained: TrainedModel, decoding: Decoding, seed: int, *, progress: Progress
) -> Importances:
    """Fits the model again for each fold, and shuffles each feature within its held-out rows."""
    assert data.dataset is not None
    trainer = Trainer(data)
    names = trainer.training_set.target.names
    truth = _truth(data, names)
    masses = masses_of(data.dataset, data.roles)
    counts = np.ones(len(truth), dtype=np.int64) if masses.counts is None else masses.counts
    weights = (counts if masses.values is None else masses.values) / np.maximum(counts, 1)
    fit = fit_of(trained, names, range(len(trained.columns)))
    measure = _measure(trained, names, decoding)
    random = np.random.default_rng(seed)
    layout, cases = trainer.cases_for(trained.spec, progress)
    features = layout.columns_in(data.dataset)
    rounds = _rounds(trainer, trained, (truth >= 0) & (weights > 0), counts, part(progress, 0, 0))
    total = len(rounds)
    most = max(MAX_CASES // (total * len(names)), _LEAST_IN_A_CLASS)
    results = []
    used = []
    is_sampled = False
    for done, each in enumerate(rounds):
        step = part(progress, done / total, (done + 1) / total)
        step(0)
        if len(np.unique(truth[each.rows])) < 2:
            continue
        places, shares = importance.sampled(truth[each.rows], each.counts, most, random)
        rows = each.rows[places]
        held = HeldOut(features[rows], truth[rows], weights[rows] * shares)
        orders = importance.shuffles(held.weights, REPEATS, random)
        model = fit(cases.take(each.learned, part(step, 0, 0)), part(step, 0, 0.4))
        results.append(importance.drops(model, held, measure, orders, part(step, 0.4, 1)))
        used.append((rows, held.weights))
        is_sampled |= bool(shares.max() > 1)
    if not results:
        raise Refusal(
            f"No fold of {truncate(trained.name)} holds out two classes, so there is nothing to measure. "
            "Train with fewer folds."
        )
    falls = results[0][1] if len(results) == 1 else np.column_stack([own.mean(axis=1) for _, own in results])
    baseline = float(np.mean([own for own, _ in results]))
    found = [
        Importance(name, float(own.mean()), float(own.min()), float(own.max()), float(own.std(ddof=1)))
        for name, own in zip((*layout.numbers, *layout.categories), falls, strict=True)
    ]
    rows, case_weights = (np.concatenate(each) for each in zip(*used, strict=True))
    groups = groups_of(data.dataset, data.roles.group)
    units = np.arange(len(rows)) if groups is None else groups[rows]
    chance, error = _by_chance(truth[rows], case_weights, units, is_auc=not trained.classes)
    # Folds learn from each other's cases, which about doubles the variance of their mean on noise.
    error *= math.sqrt(2) if total > 1 else 1
    return Importances(
        model=trained.name,
        measure="accuracy" if trained.classes else "AUC",
        baseline=baseline,
        features=tuple(sorted(found, key=lambda each: -each.mean)),
        folds=len(results),
        folds_left_out=total - len(results),
        cases=len(rows),
        is_sampled=is_sampled,
        beats_chance=baseline > chance + 2 * error,
    )


def _truth(data: Data, names: tuple[str, ...]) -> Ints:
    """Each row's place among the learned classes, one past them for another, or −1 if it is not judged."""
    if (many := imported_set(data)) is not None:
        places = [len(names) if (own := place_of(name, names)) is None else own for name in many.classes]
        return np.array([*places, -1])[many.truth]
    assert data.evaluation_set is not None
    return np.select([data.evaluation_set.positive, data.evaluation_set.negative], [1, 0], -1)


def _rounds(
    trainer: Trainer, trained: TrainedModel, is_judged: Mask, counts: Ints, progress: Progress
) -> list[_Round]:
    """The model's own folds, or its one set of test rows."""
    data = trainer.data
    assert data.dataset is not None
    cases = trainer.cases_for(trained.spec, progress)[1]
    split = split_of(data.dataset, data.roles)
    if data.training_file or (split and not (split.learning & split.judged).any()):
        rows = np.flatnonzero(is_judged)
        return [_Round(np.arange(len(cases)), rows, counts[rows])]
    rounds = []
    for learned, held in trainer.folds_for(trained.spec, progress).rounds:
        progress(0)
        rows = cases.rows[held]
        rows = rows[is_judged[rows]]
        rounds.append(_Round(learned, rows, np.ones(len(rows), dtype=np.int64)))
    return rounds


def _measure(trained: TrainedModel, names: tuple[str, ...], decoding: Decoding) -> Measure:
    code = trained.code
    if code is None:
        return partial(importance.accuracy, highest) if trained.classes else importance.auc
    order = [code.classes.index(name) for name in names]
    return partial(
        importance.accuracy, lambda outputs: winners(code, decoding.for_code(code), outputs)[:, order]
    )


def _by_chance(classes: Ints, weights: Floats, units: Ints, *, is_auc: bool) -> tuple[float, float]:
    """The best that a model with no information would measure, and the standard error of that."""

    def size(rows: Mask) -> float:
        sums = np.bincount(units[rows], weights[rows])
        return float(sums.sum() ** 2 / (sums @ sums))

    if is_auc:
        return 0.5, math.sqrt((1 / size(classes == 1) + 1 / size(classes == 0)) / 12)
    commonest = float(np.bincount(classes, weights).max() / weights.sum())
    return commonest, math.sqrt(commonest * (1 - commonest) / size(classes >= 0))
