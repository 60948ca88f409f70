"""The lesson on outliers: where they lie once dragged, and the line that each loss then fits."""

from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.scoring.settings import LossSettings
from engine.arrays import Floats, Mask
from engine.learning.classification.learners import LOSS_OF
from engine.learning.features import Features
from engine.learning.folds import Cases
from engine.progress import no_progress
from engine.project.data import Data
from engine.project.models.fitting import fitted_line
from engine.project.models.training_set import training_cases, training_set_of
from engine.project.project import Project

LESSON = "outliers"
_FAR = 8
"""An outlier lies this many times as far from the middle of its class as the typical case does."""
_MAX_CASES = 1000
"""Few enough to fit every line again in a frame."""


@dataclass(frozen=True)
class OutlierInputs:
    """The lesson's data and models, and how far the outliers have moved."""

    data: Data
    shift: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Outliers:
    """The outliers where they lie, and by each fit's name its line and its error rate on the other cases."""

    rows: frozenset[int]
    places: Floats
    lines: dict[str, tuple[float, float, float]]
    error_rates: dict[str, float]


def outlier_inputs(project: Project) -> OutlierInputs | None:
    """None unless the lesson's fits are on show."""
    settings = project.settings(LossSettings)
    data = project.data
    if project.example != LESSON or not settings.shows_fits or data.training_file or data.rows > _MAX_CASES:
        return None
    return OutlierInputs(data, settings.outlier_shift)


def refit(inputs: OutlierInputs) -> Outliers | None:
    """Fits each line to all the cases, with the outliers moved. None if there is no line or no outlier."""
    fits = [each for each in inputs.data.binary_models if each.line and each.spec.learner in LOSS_OF]
    if not fits:
        return None
    own = training_set_of(inputs.data)
    spec = fits[-1].spec
    cases = training_cases(own, spec.features, spec.validation, None, no_progress)[1]
    is_far = _are_far(cases)
    if not is_far.any():
        return None
    numbers = cases.features.numbers + np.outer(is_far, inputs.shift)
    moved = replace(cases, features=Features.of_numbers(numbers))
    lines = {
        each.name: line
        for each in fits
        if each.spec.features == spec.features and (line := fitted_line(each.spec, moved, no_progress))
    }
    signs = 2 * cases.classes - 1
    error_rates = {
        name: float(np.mean((signs * (numbers @ line[:2] + line[2]) <= 0)[~is_far]))
        for name, line in lines.items()
    }
    return Outliers(frozenset(cases.rows[is_far].tolist()), numbers[is_far], lines, error_rates)


def _are_far(cases: Cases) -> Mask:
    is_far = np.zeros(len(cases), dtype=bool)
    for own in (cases.classes == 0, cases.classes == 1):
        numbers = cases.features.numbers[own]
        distances = np.hypot(*(numbers - np.median(numbers, axis=0)).T)
        is_far[own] = distances > _FAR * np.median(distances)
    return is_far
