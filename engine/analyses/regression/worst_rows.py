"""The rows that a model misses by most: their table, and their selection in the Data panel."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.regressors import Regressor
from engine.cache import weak_lru_cache
from engine.computation import Computation
from engine.data.column_profiles import ColumnProfile, ExclusionReason
from engine.data.dataset import Column, Dataset
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import format_number, trimmed, truncate
from engine.progress import Progress
from engine.project.data import Data
from engine.project.project import Project
from engine.project.settings.rows import RowSelection, SelectedRows

_LOOKED_AT = 30


@dataclass(frozen=True)
class WorstRows(RowSelection):
    """A model's worst rows, with the one that was clicked first."""

    KEY = "worst rows"
    model: str
    rows: tuple[int, ...]

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """They are known already."""
        return Computation(_selected, (self, project.data.rows), True)

    def survives(self, before: Data, after: Data) -> bool:
        """Only while the rows are the same."""
        return bool(before.dataset and after.dataset and before.dataset.places is after.dataset.places)


def worst_rows_table(
    dataset: Dataset, profiles: tuple[ColumnProfile, ...], cases: RegressionCases, regressor: Regressor
) -> Table | None:
    """None if it misses no row. Each row goes by its line, and by its id or name if the data has one."""
    worst, predicted = regressor.worst
    rows = cases.used.rows_of(worst).tolist()
    if not rows:
        return None
    ids = [each for each in _naming_columns(dataset, profiles) if each.name != cases.y_name][:1]
    name = truncate(regressor.name, 30)

    def cell(place: int, column: int) -> Cell:
        row = rows[place]
        actual = float(cases.y[worst[place]])
        own = float(predicted[place])
        if column == 0:
            line = int(dataset.places[row])
            opened = WorstRows(regressor.name, (row, *(each for each in rows if each != row)))
            return Cell(
                str(line), line, "Click to open these rows in Data, with this one first.", action=opened
            )
        if column <= len(ids):
            return Cell(ids[0].text_at(row))
        return (
            number_cell(actual, trimmed),
            number_cell(own, trimmed if regressor.model is None else lambda value: format_number(value, 4)),
            number_cell(actual - own),
        )[column - 1 - len(ids)]

    headers = (
        Header("Line", hint="Its place in the file"),
        *(Header(truncate(each.name, 30)) for each in ids),
        Header(truncate(cases.y_name, 30), True),
        Header("Predicted", True, f"By {name}"),
        Header("Residual", True, "Actual − predicted"),
    )
    return Table("worst rows", f"The worst rows of {name}", headers, len(rows), cell)


@weak_lru_cache(size=1)
def _naming_columns(dataset: Dataset, profiles: tuple[ColumnProfile, ...]) -> list[Column]:
    """The ids, and then the columns of text that mostly differ from row to row."""
    rows = range(0, dataset.rows, 1 + dataset.rows // _LOOKED_AT)
    ids = [dataset.column(each.name) for each in profiles if each.exclusion is ExclusionReason.ID]
    texts = [dataset.column(each.name) for each in profiles if not each.is_number][:_LOOKED_AT]
    return [*ids, *(each for each in texts if 2 * len({each.text_at(row) for row in rows}) > len(rows))]


def _selected(inputs: tuple[WorstRows, int], progress: Progress) -> SelectedRows | None:
    selection, size = inputs
    if not all(0 <= row < size for row in selection.rows):
        return None
    return SelectedRows(
        np.array(selection.rows, dtype=np.int64), f"the worst rows of {truncate(selection.model)}"
    )
