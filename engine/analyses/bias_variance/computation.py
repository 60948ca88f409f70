"""A learner fitted to many samples, of a known function or of the data."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.bias_variance.settings import COMPLEXITIES, VarianceSettings
from engine.analyses.regression.columns import PointInputs, number_columns, point_inputs, target_of
from engine.analyses.regression.used_rows import UsedRows
from engine.arrays import Ints
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.numeric_columns import measured
from engine.data.roles import Roles
from engine.formatting import plural, quoted, truncate
from engine.learning.regression.bias_variance import Ensemble, bootstrap
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.experiments import Experiment, round_grid
from engine.learning.regression.points import Points
from engine.learning.regression.truths import GRID, Truth
from engine.progress import Progress, part
from engine.project.project import Project
from engine.refusal import Refusal, attempt

MAX_ROWS = 2000
MIN_ROWS = 5
_USUAL_SIZE = 500
COMPARED_KS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 500, 700)


@dataclass(frozen=True)
class Sampling:
    """How the samples are drawn and fitted."""

    noise: float
    size: int
    samples: int
    form: Form
    seed: int


@dataclass(frozen=True)
class VarianceInputs:
    """What is sampled, and how."""

    source: Truth | PointInputs | None
    """None until the data have a target."""
    sampling: Sampling
    dataset: Dataset | None
    typed_k: int | None
    """One that the chart does not compare. On data, that takes longer than a frame."""


@dataclass(frozen=True, eq=False)
class DataPoints:
    """The data's cases that have both numbers, or a random sample of them."""

    points: Points
    groups: Ints | None
    x_name: str
    y_name: str
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class VarianceResult:
    """The experiment or why there is none, and the data that it drew on."""

    experiment: Experiment | Refusal
    columns: list[str]
    feature: str | None = None
    points: DataPoints | None = None


def truth_of(project: Project) -> Truth | None:
    """None for the data."""
    settings = project.settings(VarianceSettings)
    has_data = target_of(project) is not None or (settings.wants_data and project.dataset is not None)
    return settings.truth or (None if has_data else Truth.SINE)


def variance_inputs(project: Project) -> VarianceInputs:
    """What the experiment takes."""
    settings = project.settings(VarianceSettings)
    truth = truth_of(project)
    if truth:
        return VarianceInputs(
            truth,
            Sampling(settings.noise, settings.size, settings.samples, settings.form, project.seed),
            None,
            None,
        )
    sampling = Sampling(0, settings.data_size or _USUAL_SIZE, settings.samples, settings.form, project.seed)
    typed_k = settings.k if settings.form is Form.NEIGHBOURS and settings.k not in COMPARED_KS else None
    return VarianceInputs(point_inputs(project), sampling, project.data.own_dataset, typed_k)


def compute_variance(inputs: VarianceInputs, progress: Progress) -> VarianceResult:
    """Fits every compared complexity to every sample."""
    source = inputs.source
    columns = number_columns(inputs.dataset, part(progress, 0, 0))
    if isinstance(source, Truth):
        return VarianceResult(_experiment(source, inputs.sampling, progress=progress), columns)
    if source is None:
        return VarianceResult(Refusal("Choose a column of numbers to predict, or a known function."), columns)
    feature = attempt(source.feature)
    if isinstance(feature, Refusal):
        return VarianceResult(feature, columns)
    seed = inputs.sampling.seed
    drawing = part(progress, 0, 0.2)
    points = attempt(
        lambda: _points(source.dataset, feature, source.target, source.roles, seed, progress=drawing)
    )
    if isinstance(points, Refusal):
        return VarianceResult(points, columns, feature)
    experiment = attempt(partial(_experiment, points, inputs.sampling, progress=part(progress, 0.2, 1)))
    if inputs.typed_k and isinstance(experiment, Experiment):
        experiment.outcome(inputs.typed_k)
    return VarianceResult(experiment, columns, feature, points)


@weak_lru_cache(size=2)
def _points(
    dataset: Dataset, feature: str | None, target: str, roles: Roles, seed: int, *, progress: Progress
) -> DataPoints:
    if feature is None:
        raise Refusal(f"There is no other column of numbers to predict {quoted(target)} from.")
    progress(0)
    x = measured(dataset, feature)
    y = measured(dataset, target)
    used = UsedRows.of(dataset, roles, ~(np.isnan(x) | np.isnan(y)))
    if len(used) < MIN_ROWS:
        raise Refusal(
            f"Resampling takes at least {MIN_ROWS} rows with both {quoted(target)} and "
            f"{quoted(feature)}, and the data has {plural(len(used), 'such row')}."
        )
    cases = used.sample((x, y), MAX_ROWS, seed, progress)
    rows = used.rows_of(cases)
    is_sample = len(cases) < len(used)
    for name, values in ((feature, x), (target, y)):
        if not np.ptp(values[rows]):
            where = f"all {len(rows):,} rows that were drawn" if np.ptp(values[used.rows]) else "every row"
            raise Refusal(f"{quoted(name)} is the same in {where}. Choose another column.")
    notes = [f"It uses a random {len(cases):,} of the {len(used):,} rows."] if is_sample else []
    notes += used.notes()
    if roles.group:
        notes.append(f"Each {truncate(roles.group)} is drawn, or left out, as a whole.")
    points = Points(x[rows], y[rows], used.weights[cases])
    return DataPoints(points, used.groups_of(dataset, cases), feature, target, tuple(notes))


def _of_truth(truth: Truth, sampling: Sampling, progress: Progress) -> Experiment:
    form = sampling.form
    size = sampling.size
    drawn = [
        Points.unweighted(*truth.sample(sampling.noise, size, sampling.seed, number))
        for number in range(sampling.samples)
    ]
    ensemble = Ensemble(form, drawn, COMPLEXITIES[form][-1], progress)
    return Experiment(form, size, _compared(form, size), ensemble, GRID, drawn[0], truth, sampling.noise)


def _of_data(data: DataPoints, sampling: Sampling, progress: Progress) -> Experiment:
    form = sampling.form
    points = data.points
    size = min(sampling.size, len(points))
    drawn, unseen = bootstrap(points, size, sampling.samples, sampling.seed, data.groups)
    if not (judged := unseen.any(axis=0)).any():
        raise Refusal("No row is left out of a sample, so none can judge the fits. Take more samples.")
    grid = round_grid(float(points.x.min()), float(points.x.max()))
    ensemble = Ensemble(form, drawn, COMPLEXITIES[form][-1], progress)
    return Experiment(
        form,
        size,
        _compared(form, size),
        ensemble,
        grid,
        points.take(np.flatnonzero(judged)),
        unseen=unseen[:, judged],
    )


def _compared(form: Form, size: int) -> tuple[int, ...]:
    if form is Form.NEIGHBOURS:
        return (*(k for k in COMPARED_KS if k < size), size)
    return tuple(COMPLEXITIES[form])


@weak_lru_cache(size=1)
def _experiment(source: Truth | DataPoints, sampling: Sampling, *, progress: Progress) -> Experiment:
    fitting = part(progress, 0, 0.4)
    if isinstance(source, Truth):
        experiment = _of_truth(source, sampling, fitting)
    else:
        experiment = _of_data(source, sampling, fitting)
    for done, complexity in enumerate(experiment.complexities):
        progress(0.4 + 0.6 * done / len(experiment.complexities))
        experiment.outcome(complexity)
    return experiment
