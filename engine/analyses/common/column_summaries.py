"""The table that sums up each column, for the Data panel and `isoline info`."""

from collections.abc import Sequence

from engine.arrays import Mask
from engine.cache import kept_with_owner
from engine.data.dataset import Column, Dataset
from engine.data.options import Kind
from engine.data.summaries import Summary, summarise
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import amount, clipped

_HEADERS = (
    Header("Column"),
    Header("Kind"),
    *(Header(text, numeric=True) for text in ("Missing", "Distinct", "Least", "Median", "Mean", "Greatest")),
    Header("Commonest"),
)


@kept_with_owner(size=1)
def summaries_of(dataset: Dataset) -> list[Summary]:
    return [summarise(column) for column in dataset.columns]


def summary_table(dataset: Dataset, rows: Mask | None = None) -> Table:
    summaries = (
        summaries_of(dataset) if rows is None else [summarise(column, rows) for column in dataset.columns]
    )
    return Table.of("columns", "Columns", _HEADERS, list(map(_row, dataset.columns, summaries)))


def _row(column: Column, summary: Summary) -> Sequence[Cell]:
    figures = [
        number_cell(
            value,
            lambda number: amount(number, 4),
            undefined_when="there is no value, or there are infinities of both signs",
        )
        if column.kind is Kind.NUMBER
        else Cell("")
        for value in (summary.least, summary.median, summary.mean, summary.greatest)
    ]
    commonest = ", ".join(f"{clipped(value, 30)} ({rows:,})" for value, rows in summary.commonest)
    counts = map(number_cell, (summary.missing, summary.distinct))
    return [Cell(column.name, strong=True), Cell(column.kind.value), *counts, *figures, Cell(commonest)]
