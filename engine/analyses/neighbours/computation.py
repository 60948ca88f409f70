"""What each tab of the Nearest neighbours panel works out."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.neighbours.neighbour_data import (
    ColumnChoice,
    DataSource,
    NeighbourData,
    choice_of,
    cubes_in,
    group_folds,
    map_source,
    neighbour_data_of,
    neighbours_in,
    other_roles,
    source_of,
)
from engine.analyses.neighbours.settings import NeighbourSettings, NeighbourTab, Pattern
from engine.analyses.regression.columns import number_columns, set_aside_in
from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.roles import Roles
from engine.learning.neighbours.convergence import LearnerComparison, compare_learners, least_distance
from engine.learning.neighbours.cubes import Cubes
from engine.learning.neighbours.knn import Neighbours, judged
from engine.learning.regression.truths import Truth
from engine.progress import Progress, part
from engine.project.project import Project
from engine.refusal import Refusal, attempt

MAP_COLUMNS = 120
MAP_ROWS = 80
MAP_PADDING = 0.03
GROWING_SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000)


@dataclass(frozen=True)
class MapInputs:
    """What the map of predictions takes. The query is no part of it."""

    source: Pattern | DataSource
    seed: int
    k: int
    scaled: bool


@dataclass(frozen=True, eq=False)
class PredictionMap:
    """k-NN on two features: its predictions over a grid, and how well it does."""

    data: NeighbourData
    model: Neighbours
    answers: Floats
    """For each cell of the grid, from the top left."""
    held_out: tuple[float, float] | None
    """As `judged` gives it. None if there are no more rows than neighbours, or only one group."""


@dataclass(frozen=True, eq=False)
class MapResult:
    """The map or why there is none, and the columns that it could be of."""

    found: PredictionMap | Refusal
    choice: ColumnChoice | None
    """None for generated points."""
    numbers: list[str]


@dataclass(frozen=True)
class GrowthInputs:
    """What the growing sample takes."""

    truth: Truth
    noise: float
    degree: int
    seed: int
    sizes: frozenset[int]


@dataclass(frozen=True, eq=False)
class GrowthResult:
    """Both learners at each size, and the nearest that any polynomial of the degree comes."""

    races: dict[int, LearnerComparison]
    least_distance: float


@dataclass(frozen=True)
class CubeInputs:
    """The data whose own cube is marked, if there is any."""

    dataset: Dataset | None
    roles: Roles
    no_features: frozenset[str]
    seed: int


@dataclass(frozen=True, eq=False)
class CubeResult:
    """The data's cubes, and notes on their rows. None if it has no features."""

    found: tuple[Cubes, list[str]] | Refusal | None


NeighbourInputs = MapInputs | GrowthInputs | CubeInputs
NeighbourResult = MapResult | GrowthResult | CubeResult


def neighbour_inputs(project: Project) -> NeighbourInputs:
    """What the tab on show takes."""
    settings = project.settings(NeighbourSettings)
    match settings.tab:
        case NeighbourTab.MAP:
            return MapInputs(map_source(project), project.seed, settings.k, settings.scaled)
        case NeighbourTab.GROWTH:
            return GrowthInputs(
                settings.truth,
                settings.noise,
                settings.degree,
                project.seed,
                frozenset({*GROWING_SIZES, settings.size}),
            )
        case NeighbourTab.CURSE:
            source = source_of(project)
            target = {source} if isinstance(source, str) else set()
            no_features = other_roles(project) | set_aside_in(project) | target
            return CubeInputs(project.data.own_dataset, project.roles.of_rows(), no_features, project.seed)


def compute_neighbours(inputs: NeighbourInputs, progress: Progress) -> NeighbourResult:
    """Works out the tab that the inputs are for."""
    match inputs:
        case MapInputs(source, seed, k, scaled):
            if isinstance(source, Pattern):
                return MapResult(_map(source, seed, k, scaled, progress), None, [])
            numbers = number_columns(source.dataset, part(progress, 0, 0.4))
            found = attempt(lambda: _map(source, seed, k, scaled, part(progress, 0.4, 1)))
            return MapResult(found, choice_of(source), numbers)
        case GrowthInputs():
            races = {}
            for done, size in enumerate(sorted(inputs.sizes)):
                progress(done / len(inputs.sizes))
                races[size] = compare_learners(inputs.truth, inputs.noise, size, inputs.degree, inputs.seed)
            return GrowthResult(races, least_distance(inputs.truth, inputs.degree))
        case CubeInputs(dataset, roles, apart, seed):
            if dataset is None:
                return CubeResult(None)
            return CubeResult(attempt(lambda: cubes_in(dataset, roles, apart, seed, progress=progress)))


def _map(source: Pattern | DataSource, seed: int, k: int, scaled: bool, progress: Progress) -> PredictionMap:
    data = neighbour_data_of(source, seed, part(progress, 0, 0.5))
    progress(0.5)
    model = neighbours_in(data, scaled)
    return PredictionMap(data, model, *_predict(data, k, scaled, progress=part(progress, 0.6, 1)))


@weak_lru_cache(size=4)
def _predict(
    data: NeighbourData, k: int, scaled: bool, *, progress: Progress
) -> tuple[Floats, tuple[float, float] | None]:
    model = neighbours_in(data, scaled)
    (left, right), (bottom, top) = (
        (low - MAP_PADDING * (high - low), high + MAP_PADDING * (high - low)) for low, high in data.ranges
    )
    across, up = np.meshgrid(
        np.linspace(left, right, 2 * MAP_COLUMNS + 1)[1::2],
        np.linspace(bottom, top, 2 * MAP_ROWS + 1)[-2::-2],
    )
    answers = model.predict(np.column_stack((across.ravel(), up.ravel())), k, part(progress, 0, 0.8))
    if k >= len(model):
        return answers, None
    if data.groups is None:
        rows = data.sampled
        held_out = model.held_out(rows, k, part(progress, 0.8, 1))
    elif folds := group_folds(data, scaled, progress=part(progress, 0.8, 1)):
        rows = np.concatenate([own for own, _ in folds])
        held_out = np.concatenate(
            [others.predict(data.places[own], k, part(progress, 1, 1)) for own, others in folds]
        )
    else:
        return answers, None
    return answers, judged(held_out, rows, data.targets, data.weights)
