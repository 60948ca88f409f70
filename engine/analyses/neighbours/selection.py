"""Picks out the query's neighbours."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.neighbours.computation import MapInputs
from engine.analyses.neighbours.neighbour_data import map_source, neighbour_data_of, neighbours_in
from engine.analyses.neighbours.prediction_map import query_at
from engine.analyses.neighbours.settings import NeighbourSettings
from engine.computation import Computation, has_few_rows
from engine.data.dataset import Dataset, NumberColumn, unused_name
from engine.progress import Progress
from engine.project.project import Project
from engine.project.settings.rows import RowSelection, SelectedRows
from engine.refusal import Refusal, attempt

DISTANCE = "Distance"


@dataclass(frozen=True)
class NeighbourSelection(RowSelection):
    """The neighbours of the query, wherever it is dragged, with every row that shares the last places."""

    KEY = "neighbours"

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The search that finds them."""
        settings = project.settings(NeighbourSettings)
        mapped = MapInputs(map_source(project), project.seed, settings.k, settings.scaled)
        inputs = project.dataset, mapped, (settings.query_across, settings.query_up)
        return Computation(_near_query, inputs, has_few_rows(project.data.rows))


def _near_query(
    inputs: tuple[Dataset, MapInputs, tuple[float | None, float | None]], progress: Progress
) -> SelectedRows | None:
    dataset, mapped, query = inputs
    data = attempt(partial(neighbour_data_of, mapped.source, mapped.seed, progress))
    if isinstance(data, Refusal) or data.rows is None:
        return None
    cases, apart = neighbours_in(data, mapped.scaled).cases_around(query_at(query, data), mapped.k)
    distances = np.full(dataset.rows, np.nan)
    distances[data.rows[cases]] = apart
    rows = np.unique(data.rows[cases])
    column = NumberColumn(unused_name(DISTANCE, dataset), distances)
    return SelectedRows(rows[np.argsort(distances[rows], kind="stable")], "the query's neighbours", (column,))
