"""Which model of many classes is best, and whether the data show that it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.data.limits import MAX_MODELS
from engine.data.multiclass_set import Classifier
from engine.evaluation.uncertainty.means import Mean, mean_of
from engine.evaluation.uncertainty.paired_losses import RISK, LossComparison, compare_losses
from engine.progress import Progress, no_progress, part
from engine.project.models.class_rows import ClassRows


@dataclass(frozen=True)
class Standing:
    """Models compared by their cost per case, which without costs is their error rate."""

    names: tuple[str, ...]
    losses: LossComparison
    constant: int
    """The class that it is cheapest always to predict."""
    constant_cost: float
    beats_constant: bool
    """Whether the best model is shown to cost less than that."""

    @property
    def best(self) -> str:
        return self.names[self.losses.best]


def cheapest(rows: ClassRows, models: Sequence[Classifier], costs: Floats) -> int:
    """The place of the first model with the least cost on some rows."""
    losses = (each.choices.losses(rows.rows, rows.truth, costs) for each in models)
    return int(np.argmin([np.average(each, weights=rows.masses) for each in losses]))


def standing_of(
    judged: ClassRows, models: Sequence[Classifier], costs: Floats, chosen: int | None, progress: Progress
) -> Standing:
    """Pairs the models' losses on the judged rows. `chosen` is the best, if other rows have picked it."""
    constant = int((np.bincount(judged.truth, judged.masses, len(costs)) @ costs).argmin())

    def losses_of(own: ClassRows) -> list[Floats]:
        return [
            *(each.choices.losses(own.rows, own.truth, costs) for each in models),
            costs[own.truth, constant],
        ]

    (*losses, blind), units = judged.collapsed(losses_of, part(progress, 0, 0.8))
    compared = compare_losses(losses, units, chosen, part(progress, 0.8, 1))
    if chosen is None:
        compared = replace(compared, best=cheapest(judged, models, costs))
    against = compare_losses([losses[compared.best], blind], units)
    gap = against.pairs[0]
    # Any of the models might have come first.
    tries = len(models) if chosen is None else 1
    beats_constant = gap.difference < 0 and gap.p is not None and gap.p * tries < RISK
    return Standing(
        tuple(each.name for each in models), compared, constant, against.means[1].value, beats_constant
    )


@weak_lru_cache(size=MAX_MODELS)
def accuracy_of(judged: ClassRows, model: Classifier, *, progress: Progress = no_progress) -> Mean:
    """A model's accuracy, with an interval that allows for groups and weights."""
    costs = 1 - np.eye(model.choices.class_count)
    (errors,), units = judged.collapsed(
        lambda own: [model.choices.losses(own.rows, own.truth, costs)], progress
    )
    rate = mean_of(errors, units)
    return Mean(1 - rate.value, rate.interval and (max(1 - rate.interval[1], 0), 1 - rate.interval[0]))
