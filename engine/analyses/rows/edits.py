"""Edits in the Data panel."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.analyses.common.row_verdicts import VERDICTS, judge_of
from engine.analyses.registry import all_analyses
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, normalize_name, unused_name
from engine.data.options import Kind
from engine.data.rows.filter_language import narrowed, parse_filter
from engine.data.rows.row_filters import column_tests
from engine.project.project import Project
from engine.project.settings.rows import RowSettings
from engine.refusal import Refusal


def checked_filter(project: Project, shown: Dataset | None, text: str) -> str:
    """A typed filter, if it fits the columns on show or an added column that is not shown just now."""
    tree = parse_filter(text)
    dataset = project.dataset
    if dataset is None:
        return text.strip()
    with suppress(Refusal):
        column_tests(tree, dataset)
        return text.strip()
    words = normalize_name(text.replace('""', '"'))
    possible = {dataset.place_word.capitalize(): Kind.NUMBER, **dict.fromkeys(VERDICTS, Kind.CATEGORY)}
    always = list(possible) if judge_of(project) else list(possible)[:1]
    for analysis in all_analyses():
        possible |= analysis.added_names(project)
    # A misspelled name is offered the columns that are shown, and none that are absent.
    shown = shown or dataset
    added = [
        _empty_column(own, kind)
        for name, kind in possible.items()
        if (own := unused_name(name, dataset)) not in shown.names
        and (name in always or normalize_name(own) in words)
    ]
    column_tests(tree, replace(shown, columns=(*added, *shown.columns)))
    return text.strip()


def filter_rows(project: Project, text: str | None) -> Project:
    """Sets the filter. None empties it."""
    return RowSettings.filter.set(project, text or "")


def narrow_filter(project: Project, condition: str) -> Project:
    """Keeps only those of the filter's rows that also meet a condition."""
    return filter_rows(project, narrowed(project.settings(RowSettings).filter, condition))


def show_all_rows(project: Project) -> Project:
    """Drops the filter and the selection."""
    return project.with_settings(replace(project.settings(RowSettings), selection=None, filter=""))


def _empty_column(name: str, kind: Kind) -> Column:
    return (
        NumberColumn(name, np.empty(0))
        if kind is Kind.NUMBER
        else TextColumn(name, pa.chunked_array([], pa.string()))
    )
