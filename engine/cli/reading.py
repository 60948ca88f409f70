"""The file and the reading options that the subcommands share."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.data.dataset import Dataset
from engine.data.options import DECIMAL_MARKS, DELIMITERS, Kind, ReadOptions
from engine.data.readers.grids import Grid, read_grid
from engine.data.readers.reading import read_file
from engine.project.models.new_rows import options_for_new_file
from engine.project.project import Project
from engine.refusal import Refusal


def read_given(given: Namespace, *, lines: bool | None = None) -> Dataset:
    return _read(given.file, replace(_options(given), lines=lines), given)


def read_like(path: Path, project: Project, given: Namespace) -> Dataset:
    """Another file with the columns of the project's."""
    own, like = _options(given), options_for_new_file(project)
    missing = tuple(dict.fromkeys(own.missing + like.missing))
    return _read(path, replace(own, kinds=like.kinds + own.kinds, missing=missing), given)


def _read(path: Path, options: ReadOptions, given: Namespace) -> Dataset:
    given.datasets.append(dataset := read_file(path, options))
    if path == given.file:
        for name in given.text:
            dataset.column(name)
    return dataset


def grid_in(path: Path) -> Grid:
    return read_grid(partial(read_file, path))


def _options(given: Namespace) -> ReadOptions:
    if (given.header_row or 0) < 0:
        raise Refusal("--header-row counts from 1, or is 0 for a file without a header.")
    return ReadOptions(
        encoding=given.encoding,
        delimiter={**DELIMITERS, "\\t": "\t"}.get(given.delimiter, given.delimiter),
        decimal=DECIMAL_MARKS.get(given.decimal, given.decimal),
        header_row=given.header_row,
        sheet=given.sheet,
        missing=tuple(given.missing),
        kinds=tuple((name, Kind.TEXT) for name in given.text),
        leave_out_bad_rows=given.leave_out_bad_rows,
        for_export="out" in given,
    )
