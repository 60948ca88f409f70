"""The Data panel: the rows themselves, each with the decision made about it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.analyses.common import wording
from engine.analyses.common.analysis import QUICK_ROWS, Analysis
from engine.analyses.common.column_summaries import summary_table
from engine.analyses.common.row_verdicts import OUTCOMES, VERDICT_TEXTS, Judge, judge_of, verdict_cell
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.rows import filtering as row_filter
from engine.analyses.rows import selections
from engine.analyses.rows.added_columns import VERDICTS
from engine.arrays import Ints, Mask, frozen
from engine.cache import kept_with_owner
from engine.data.dataset import Column, Dataset, NumberColumn
from engine.data.row_filters import equality, spelled
from engine.data.values.exported_cells import ExportedColumn
from engine.findings import Cell, Finding, Header, Need, Offer, Table
from engine.formatting import plural, trimmed
from engine.gestures import CellClick, Gesture, HeaderClick
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.decision import Sorting

_BATCH_ROWS = 100_000
_BATCH_CELLS = 5_000_000
_PICK_HINT = "Click to see this row's risks, and to decode its outputs."


@dataclass(frozen=True, eq=False)
class _Rows:
    """Columns in order: the line, the two verdicts if there is a model, then the data's own."""

    dataset: Dataset
    judge: Judge | None
    order: Ints | None
    has_pickable_lines: bool = False
    rounded: frozenset[Column] = frozenset()
    """Those that Isoline worked out for this view. The data's own are shown as they are."""
    shows_values: bool = False
    """What each cell was read as, in place of its text."""

    @property
    def first_own(self) -> int:
        return 1 + len(VERDICT_TEXTS) if self.judge else 1

    def __len__(self) -> int:
        return self.dataset.rows if self.order is None else len(self.order)

    def cell(self, position: int, column: int) -> Cell:
        row = position if self.order is None else int(self.order[position])
        if column == 0:
            line = Cell(str(place := int(self.dataset.places[row])), place, muted=True)
            return replace(line, action=str(row), hint=_PICK_HINT) if self.has_pickable_lines else line
        if self.judge and column < self.first_own:
            return verdict_cell(column - 1, int(self.judge.codes(slice(row, row + 1))[0]))
        own = self.dataset.columns[column - self.first_own]
        if isinstance(own, NumberColumn) and own in self.rounded and not np.isnan(own.values[row]):
            return Cell(trimmed(value := float(own.values[row])), value)
        return Cell(own.text_at(row)) if self.shows_values else _as_it_came(own, row)

    def condition_of(self, position: int, column: int) -> str:
        row = position if self.order is None else int(self.order[position])
        if column >= self.first_own:
            return equality(self.dataset.columns[column - self.first_own], row)
        name = _headers(self.dataset, self.judge is not None)[column].text
        return f"{spelled(name)} = {spelled(self.cell(position, column).text)}" if column else ""

    def batches(self) -> Iterator[list[Any]]:
        columns = [ExportedColumn(column, self.dataset, self.order) for column in self.dataset.columns]
        step = max(1, min(_BATCH_ROWS, _BATCH_CELLS // len(columns)))
        for start in range(0, len(self), step):
            here = slice(start, start + step)
            rows = here if self.order is None else self.order[here]
            verdicts = (
                [pa.array(texts).take(self.judge.codes(rows)) for texts in VERDICT_TEXTS]
                if self.judge
                else []
            )
            own = [column.cells(start, start + step) for column in columns]
            yield [pa.array(self.dataset.places[rows]), *verdicts, *own]


def _as_it_came(column: Column, row: int) -> Cell:
    value, written = column.text_at(row), column.written_at(row).strip()
    if not written or written == value:
        return Cell(value)
    if not value:
        return Cell(written, hint="Missing", muted=True)
    return Cell(written, hint=f"Read as {value}")


def analyse(project: Project) -> Finding:
    dataset, view = project.dataset, project.row_view
    if dataset is None:
        return Finding(need=Need("Open a file to see its rows.", (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE)))
    judge, selection = judge_of(project), selections.selection_of(project)
    own = dataset
    dataset = (selection and selection.dataset) or selections.with_predictions(project) or own
    dataset = selections.with_clusters(project, dataset)
    leading = [each.text for each in _headers(dataset, judge is not None)[: -len(dataset.columns)]]
    matching, remarks = row_filter.matching(view.filter, own, dataset, judge, leading)
    selected = _selected(project, matching, judge, selection)
    table = (
        summary_table(dataset, selected)
        if view.sums_up
        else _row_table(project, dataset, judge, selected, selection)
    )
    shown = plural(dataset.rows, "row")
    if selected is not None:
        shown = f"{np.count_nonzero(selected):,} of {shown}"
    if judge and view.outcome:
        shown += f": {VERDICT_TEXTS[1][OUTCOMES.index(view.outcome)]}"
    if selection:
        shown += f": {selection.description}"
    elif judge and project.decision and project.decision.current:
        shown += f", by {wording.current_rule(project, project.decision.current)}"
    notes = remarks or (() if project.sample else dataset.notes)
    return Finding(shown, notes=notes, tables=(table,))


def preview(dataset: Dataset) -> Table:
    """The values as they were read, so that a wrong decimal mark or missing word shows."""
    rows = _Rows(dataset, None, None, shows_values=True)
    return Table("rows", "Rows", _headers(dataset, False), len(rows), rows.cell, rows.batches)


def _row_table(
    project: Project,
    dataset: Dataset,
    judge: Judge | None,
    selected: Mask | None,
    selection: selections.Selection | None,
) -> Table:
    sorting = _sorting(project, dataset, judge)
    order = selection.rows if selection and sorting is None else _order(sorting, dataset, judge)
    if selected is not None:
        order = np.flatnonzero(selected) if order is None else order[selected[order]]
    added = frozenset(dataset.columns).difference(project.dataset.columns if project.dataset else ())
    rows = _Rows(dataset, judge, order, project.roles.all_classes, added)
    return Table(
        "rows",
        "Rows with their decisions" if judge else "Rows",
        _headers(dataset, judge is not None),
        len(rows),
        rows.cell,
        rows.batches,
        sorting,
        condition_of=rows.condition_of,
    )


def possible_cells(project: Project) -> dict[int, list[Cell]]:
    """All that the verdicts' columns can show, by position."""
    if project.row_view.sums_up or judge_of(project) is None:
        return {}
    return {
        1 + verdict: [verdict_cell(verdict, code) for code in range(len(texts))]
        for verdict, texts in enumerate(VERDICT_TEXTS)
    }


def respond(project: Project, gesture: Gesture) -> Project:
    """Clicks on one header sort up, then down, then not at all."""
    if isinstance(gesture, CellClick):
        return class_edits.set_view("row", project, int(gesture.action))
    if not isinstance(gesture, HeaderClick) or project.row_view.sums_up or project.dataset is None:
        return project
    sorting, name = project.row_view.sorting, gesture.text
    if sorting is None or sorting.column != name:
        return edits.sort_rows(project, Sorting(name))
    return edits.sort_rows(project, None if sorting.descending else Sorting(name, descending=True))


def is_slow(project: Project) -> bool:
    dataset, view = project.dataset, project.row_view
    if dataset is None:
        return False
    if view.sums_up or view.filter:
        return (dataset.rows + 500) * len(dataset.columns) > QUICK_ROWS
    return dataset.rows > QUICK_ROWS and bool(view.selection or view.sorting)


@kept_with_owner(size=2)
def _headers(dataset: Dataset, has_verdicts: bool) -> tuple[Header, ...]:
    """Isoline's own columns give way if the data has one of the same name."""
    taken = {name.casefold() for name in dataset.names}
    added = [dataset.place_word.capitalize(), *(VERDICTS if has_verdicts else ())]
    added = [f"Isoline {name.lower()}" if name.casefold() in taken else name for name in added]
    return (
        *(Header(name, numeric=position == 0) for position, name in enumerate(added)),
        *(Header(column.name, isinstance(column, NumberColumn)) for column in dataset.columns),
    )


def _sorting(project: Project, dataset: Dataset, judge: Judge | None) -> tuple[int, bool] | None:
    """The sorted column's position, if it is still there, and whether it descends."""
    sorting, names = (
        project.row_view.sorting,
        [header.text for header in _headers(dataset, judge is not None)],
    )
    return (names.index(sorting.column), sorting.descending) if sorting and sorting.column in names else None


def _selected(
    project: Project, matching: Mask | None, judge: Judge | None, selection: selections.Selection | None
) -> Mask | None:
    if selection and project.dataset:
        chosen = np.zeros(project.dataset.rows, dtype=bool)
        chosen[selection.rows] = True
    elif judge and (outcome := project.row_view.outcome):
        chosen = judge.codes() == OUTCOMES.index(outcome)
    else:
        return matching
    return chosen if matching is None else chosen & matching


def _order(sorting: tuple[int, bool] | None, dataset: Dataset, judge: Judge | None) -> Ints | None:
    if sorting is None:
        return None
    column, descending = sorting
    first_own = _Rows(dataset, judge, None).first_own
    if column >= first_own:
        return _sorted_by(dataset, column - first_own, descending)
    if column and judge:
        texts = VERDICT_TEXTS[column - 1]
        ranks = np.array([sorted(set(texts), reverse=descending).index(text) for text in texts], np.int8)
        return np.argsort(ranks[judge.codes()], kind="stable")
    return np.arange(dataset.rows)[::-1] if descending else None


@kept_with_owner(size=1)
def _sorted_by(dataset: Dataset, position: int, descending: bool) -> Ints:
    """Stable, with missing values last, and text without regard to letter case."""
    column: Column = dataset.columns[position]
    if isinstance(column, NumberColumn):
        return frozen(np.argsort(-column.values if descending else column.values, kind="stable"))
    lowered = pc.utf8_lower(column.text).cast(pa.large_string()).combine_chunks()
    order = pc.array_sort_indices(lowered, "descending" if descending else "ascending")
    return frozen(np.asarray(order.to_numpy()).view(np.int64))


ANALYSIS = Analysis(
    "data",
    "Data",
    analyse,
    respond,
    is_slow,
    selections.groundwork,
    selections.prepare,
    in_report=lambda project: False,
    uses_evidence=False,
)
