"""Finds the rows that the Data panel shows, their order, and the columns that other features add."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.common.analysis import AddedColumns
from engine.analyses.common.column_summaries import summaries_of, summaries_over
from engine.analyses.common.row_table import row_headers
from engine.analyses.common.row_verdicts import VERDICT_TEXTS, Judge, judge_of
from engine.analyses.registry import all_analyses
from engine.analyses.rows import filtering
from engine.analyses.rows.sorting import sorted_rows
from engine.arrays import Ints, frozen
from engine.cache import weak_lru_cache
from engine.computation import Computation, has_few_rows
from engine.data.dataset import Dataset
from engine.data.summaries import Summary
from engine.progress import Progress, part
from engine.project.project import Project
from engine.project.settings.rows import RowSettings, SelectedRows, Sorting


@dataclass(frozen=True)
class RowsInputs:
    """All that the rows on show depend on."""

    dataset: Dataset
    filter: str
    sorting: Sorting | None
    sums_up: bool
    has_verdicts: bool
    judge: Judge | None
    """Only if the filter or the sorting may ask for verdicts, so that a drag changes nothing else."""
    selection: Computation[SelectedRows | None] | None
    added: tuple[Computation[AddedColumns], ...]

    @property
    def is_quick(self) -> bool:
        """Whether all of it fits in a frame."""
        if not all(each.is_quick for each in (self.selection, *self.added) if each):
            return False
        if self.sums_up or self.filter:
            return has_few_rows((self.dataset.rows + 500) * len(self.dataset.columns))
        return has_few_rows(self.dataset.rows) or not (self.selection or self.sorting)


@dataclass(frozen=True, eq=False)
class RowsResult:
    """The rows that pass, in their order."""

    dataset: Dataset
    """With the added columns."""
    kept: int | None
    """None if neither a filter nor a selection narrows the rows."""
    description: str
    notes: tuple[str, ...]
    order: Ints | None = None
    sorted_by: tuple[int, bool] | None = None
    summaries: list[Summary] | None = None


def rows_inputs(project: Project) -> RowsInputs | None:
    """What the Data panel's rows take. None without data."""
    if project.dataset is None:
        return None
    settings = project.settings(RowSettings)
    judge = judge_of(project)
    added = (each.added_columns(project) for each in all_analyses())
    return RowsInputs(
        dataset=project.dataset,
        filter=settings.filter,
        sorting=settings.sorting,
        sums_up=settings.sums_up,
        has_verdicts=judge is not None,
        judge=judge if settings.filter or settings.sorting else None,
        selection=settings.selection.computation(project) if settings.selection else None,
        added=tuple(each for each in added if each),
    )


def compute_rows(inputs: RowsInputs | None, progress: Progress) -> RowsResult | None:
    """Adds the columns, and selects, filters and sorts the rows or sums them up."""
    if inputs is None:
        return None
    own = inputs.dataset
    selection = inputs.selection.run(part(progress, 0, 0.2)) if inputs.selection else None
    added = [AddedColumns(selection.columns)] if selection else []
    added += [each.run(part(progress, 0.2, 0.4)) for each in inputs.added]
    dataset = _with_added(own, added)
    names = [each.text for each in row_headers(dataset, inputs.has_verdicts)]
    leading = names[: -len(dataset.columns)]
    kept, notes = filtering.matching(
        inputs.filter, own, dataset, inputs.judge, leading, part(progress, 0.4, 0.5)
    )
    if selection:
        is_selected = np.zeros(own.rows, dtype=bool)
        is_selected[selection.rows] = True
        kept = is_selected if kept is None else is_selected & kept
    result = RowsResult(
        dataset,
        None if kept is None else int(np.count_nonzero(kept)),
        selection.description if selection else "",
        notes,
    )
    rest = part(progress, 0.5, 1)
    if inputs.sums_up and kept is None:
        return replace(result, summaries=summaries_of(dataset, progress=rest))
    if inputs.sums_up:
        return replace(result, summaries=summaries_over(dataset, kept, rest))
    sorting = inputs.sorting
    sorted_by = (
        (names.index(sorting.column), sorting.descending) if sorting and sorting.column in names else None
    )
    order = (
        selection.rows
        if selection and sorted_by is None
        else _order(sorted_by, dataset, inputs.judge, leading, rest)
    )
    if kept is not None:
        order = np.flatnonzero(kept) if order is None else order[kept[order]]
    return replace(result, order=order, sorted_by=sorted_by)


def _with_added(own: Dataset, added: Sequence[AddedColumns]) -> Dataset:
    columns = own.columns
    for each in added:
        columns = (*each.before, *columns, *each.after)
    return own if columns == own.columns else replace(own, columns=columns)


def _order(
    sorting: tuple[int, bool] | None,
    dataset: Dataset,
    judge: Judge | None,
    leading: list[str],
    progress: Progress,
) -> Ints | None:
    if sorting is None or not dataset.rows:
        return None
    column, descending = sorting
    if column >= len(leading):
        return _sorted_by(dataset, column - len(leading), descending, progress=progress)
    if column and judge:
        texts = VERDICT_TEXTS[column - 1]
        ranks = np.array([sorted(set(texts), reverse=descending).index(text) for text in texts], np.int8)
        return np.argsort(ranks[judge.codes()], kind="stable")
    return np.arange(dataset.rows)[::-1] if descending else None


@weak_lru_cache(size=1)
def _sorted_by(dataset: Dataset, position: int, descending: bool, *, progress: Progress) -> Ints:
    return frozen(sorted_rows(dataset.columns[position], dataset.rows, progress, descending=descending))
