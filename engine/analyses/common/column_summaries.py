"""The table that sums up each column, for the Data panel and `isoline info`."""

from collections.abc import Sequence

from engine.arrays import Mask
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset
from engine.data.options import Kind
from engine.data.summaries import Summary, summarise
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import format_number, truncate
from engine.progress import Progress, no_progress

_HEADERS = (
    Header("Column"),
    Header("Kind"),
    *(Header(text, numeric=True) for text in ("Missing", "Distinct", "Least", "Median", "Mean", "Greatest")),
    Header("Commonest"),
)


@weak_lru_cache(size=1)
def summaries_of(dataset: Dataset, *, progress: Progress = no_progress) -> list[Summary]:
    """A summary of each column, over all rows."""
    return summaries_over(dataset, None, progress)


def summaries_over(dataset: Dataset, rows: Mask | None, progress: Progress) -> list[Summary]:
    """A summary of each column, over the marked rows."""
    summaries: list[Summary] = []
    for column in dataset.columns:
        progress(len(summaries) / len(dataset.columns))
        summaries.append(summarise(column, rows))
    return summaries


def summary_table(dataset: Dataset, summaries: Sequence[Summary]) -> Table:
    """A row for each column of a data set, with its summary."""
    return Table.of("columns", "Columns", _HEADERS, list(map(_row, dataset.columns, summaries)))


def _row(column: Column, summary: Summary) -> Sequence[Cell]:
    figures = [
        number_cell(
            value,
            lambda number: format_number(number, 4),
            undefined_when="there is no value, or there are infinities of both signs",
        )
        if column.kind is Kind.NUMBER
        else Cell("")
        for value in (summary.least, summary.median, summary.mean, summary.greatest)
    ]
    commonest = ", ".join(f"{truncate(value, 30)} ({rows:,})" for value, rows in summary.commonest)
    counts = map(number_cell, (summary.missing, summary.distinct))
    return [Cell(column.name, strong=True), Cell(column.kind.value), *counts, *figures, Cell(commonest)]
