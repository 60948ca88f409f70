"""A learner fitted to many samples, of a known function or of the data."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from engine.analyses.bias_variance.settings import COMPLEXITIES
from engine.arrays import Floats, Mask
from engine.cache import Shelf, shelf_of
from engine.data.numeric_columns import Points, points_of, target_of
from engine.formatting import plural, quoted
from engine.learning.regression.bias_variance import Ensemble, Split, bootstrap, split
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.truths import GRID, Truth
from engine.learning.row_samples import some_rows
from engine.progress import Progress, part, unwatched
from engine.project.project import Project
from engine.refusal import Refusal

MOST_ROWS = 2000
FEWEST_ROWS = 5
_USUAL_SIZE = 500
_NEAR_SHARE = 0.1
_FEWEST_NEAR = 5
_NEGLIGIBLE = 0.03
"""As a share of the variance of y."""
COMPARED_KS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 500, 700)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Of one complexity."""

    curves: Floats
    """A row for each fit, along the grid."""
    parts: Split
    """Along the grid for a known function, and otherwise at each judged row."""
    not_unique: int


@dataclass(frozen=True)
class Errors:
    squared_bias: float
    """On data it includes the noise."""
    variance: float
    noise: float

    @property
    def total(self) -> float:
        return self.squared_bias + self.variance + self.noise


@dataclass(frozen=True, eq=False)
class Spot:
    """What the fits do at one x."""

    x: float
    predictions: Floats
    aim: float
    """The truth, or the mean of the rows nearby."""
    errors: Errors
    near: Floats | None = None
    """The x of those rows."""


@dataclass(frozen=True, eq=False)
class Experiment:
    form: Form
    size: int
    complexities: tuple[int, ...]
    """Those that are compared."""
    ensemble: Ensemble
    grid: Floats
    x: Floats
    y: Floats
    """The first sample of a known function, or the rows that are judged."""
    truth: Truth | None = None
    noise: float = 0
    unseen: Mask | None = None
    """For each fit, the judged rows that were not in its sample."""
    _outcomes: dict[int, Outcome] = field(default_factory=dict)

    def outcome(self, complexity: int) -> Outcome:
        if (known := self._outcomes.get(complexity)) is None:
            if self.truth:
                curves = self.ensemble.predictions(complexity, self.grid)
                parts = split(curves, self.truth.at(self.grid))
            else:
                both = self.ensemble.predictions(complexity, np.concatenate((self.grid, self.x)))
                curves = both[:, : len(self.grid)].copy()
                parts = split(both[:, len(self.grid) :], self.y, self.unseen)
            known = self._outcomes[complexity] = Outcome(curves, parts, self.ensemble.not_unique(complexity))
        return known

    def overall(self, complexity: int) -> Errors:
        parts = self.outcome(complexity).parts
        # The trapezoid rule: the grid's ends, where fits are wildest, stand for half a step each.
        bias, variance = (
            float(np.trapezoid(each, self.grid) if self.truth else each.mean())
            for each in (parts.squared_bias, parts.variance)
        )
        return Errors(bias, variance, self.noise**2)

    def on_grid(self, x: float) -> float:
        return float(self.grid[np.abs(self.grid - x).argmin()])

    def bias_is_lost(self, complexity: int) -> bool:
        """The mean of n fits strays by variance/n, which passes for bias². Whether that matters here."""
        fits = len(self.outcome(complexity).curves) if self.unseen is None else self.unseen.sum(axis=0).mean()
        return bool(self.overall(complexity).variance / fits > _NEGLIGIBLE * self.y.var() > 0)

    def spot(self, complexity: int, x: float) -> Spot:
        outcome, (places,) = self.outcome(complexity), np.nonzero(self.grid == x)
        at = np.array([x])
        values = outcome.curves[:, places[:1]] if len(places) else self.ensemble.predictions(complexity, at)
        if self.truth:
            parts = split(values, aim := self.truth.at(at))
            errors = Errors(parts.squared_bias.item(), parts.variance.item(), self.noise**2)
            return Spot(x, values[:, 0], aim.item(), errors)
        gaps = np.abs(self.x - x)
        last = min(max(_FEWEST_NEAR, round(_NEAR_SHARE * len(gaps))), len(gaps)) - 1
        near, parts = gaps <= np.partition(gaps, last)[last] * (1 + 1e-12), outcome.parts
        errors = Errors(float(parts.squared_bias[near].mean()), float(parts.variance[near].mean()), 0)
        return Spot(x, values[:, 0], float(self.y[near].mean()), errors, self.x[near])


def truth_of(project: Project) -> Truth | None:
    """None for the data."""
    view = project.variance
    has_data = target_of(project) is not None or (view.wants_data and project.dataset is not None)
    return view.truth or (None if has_data else Truth.SINE)


def recipe(project: Project) -> Hashable:
    """All that an experiment depends on. It takes no work."""
    view, chosen = project.variance, project.regression
    source = (
        (truth, view.noise, view.size)
        if (truth := truth_of(project))
        else (
            project.own_dataset,
            chosen.target,
            chosen.feature,
            chosen.predictions,
            project.roles.count,
            view.data_size,
        )
    )
    return source, view.samples, view.form, project.resampling.seed


def finished_experiment(project: Project) -> Experiment | None:
    """For a gesture, which must not wait for one."""
    try:
        owner, key = _order(project)
    except Refusal:
        return None
    experiment: Experiment | None = _shelf(owner).find("experiment", (truth_of(project), key))
    return experiment


def experiment_of(project: Project, progress: Progress = unwatched) -> Experiment:
    owner, key = _order(project)

    def make() -> Experiment:
        made = _run(owner, *key, part(progress, 0, 0.4))
        for done, complexity in enumerate(made.complexities):
            progress(0.4 + 0.6 * done / len(made.complexities))
            made.outcome(complexity)
        return made

    return _shelf(owner).keep("experiment", (truth_of(project), key), make, 2)


def _order(project: Project) -> tuple[Truth | Points, tuple[float, int, int, Form, int]]:
    view, truth = project.variance, truth_of(project)
    noise, size = (view.noise, view.size) if truth else (0, view.data_size or _USUAL_SIZE)
    return truth or _usable_points(project), (noise, size, view.samples, view.form, project.resampling.seed)


def _shelf(source: Truth | Points) -> Shelf:
    """The known functions share one, since they never go away and an experiment can take 60 MB."""
    return shelf_of(Truth if isinstance(source, Truth) else source)


def _usable_points(project: Project) -> Points:
    target, points = target_of(project), points_of(project)
    if target is None:
        raise Refusal("Choose a column of numbers to predict, or a known function.")
    if points is None:
        raise Refusal(f"There is no other column of numbers to predict {quoted(target)} from.")
    if len(points.x) < FEWEST_ROWS:
        raise Refusal(
            f"Resampling takes at least {FEWEST_ROWS} rows with both {quoted(points.y_name)} and "
            f"{quoted(points.x_name)}, and the data has {plural(len(points.x), 'such row')}."
        )
    return points


def _run(
    source: Truth | Points, noise: float, size: int, samples: int, form: Form, seed: int, progress: Progress
) -> Experiment:
    most = COMPLEXITIES[form][-1]
    if isinstance(source, Truth):
        drawn = [source.sample(noise, size, seed, number) for number in range(samples)]
        ensemble = Ensemble(form, drawn, most, progress)
        return Experiment(form, size, _compared(form, size), ensemble, GRID, *drawn[0], source, noise)
    rows = some_rows((source.x, source.y), MOST_ROWS, seed)
    x, y, size = source.x[rows], source.y[rows], min(size, len(rows))
    for name, values, whole in ((source.x_name, x, source.x), (source.y_name, y, source.y)):
        if values.min() == values.max():
            where = "every row" if whole.min() == whole.max() else f"all {len(rows):,} rows that were drawn"
            raise Refusal(f"{quoted(name)} is the same in {where}. Choose another column.")
    drawn, unseen = bootstrap(x, y, size, samples, seed)
    if not (judged := unseen.any(axis=0)).any():
        raise Refusal("Every sample holds every row, so none is left to judge by. Take more samples.")
    grid = _round_grid(float(x.min()), float(x.max()))
    ensemble = Ensemble(form, drawn, most, progress)
    return Experiment(
        form, size, _compared(form, size), ensemble, grid, x[judged], y[judged], unseen=unseen[:, judged]
    )


def _round_grid(low: float, high: float) -> Floats:
    """A drag stops only here, where the fits are already worked out, so the values have few digits."""
    places = -math.floor(math.log10(high - low) - math.log10(len(GRID)))
    inner = [round(each, places) for each in np.linspace(low, high, len(GRID)).tolist()]
    return np.unique([low, *(each + 0.0 for each in inner if low < each < high), high])


def _compared(form: Form, size: int) -> tuple[int, ...]:
    if form is Form.NEIGHBOURS:
        return (*(k for k in COMPARED_KS if k < size), size)
    return tuple(COMPLEXITIES[form])
