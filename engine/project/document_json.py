"""project.json: everything in a project but the data's cells. docs/projects.md describes it."""

import json
import os
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, get_type_hints

from engine import __version__
from engine.arrays import Ints
from engine.data.dataset import Column, Dataset, FileFormat, Source, TextColumn
from engine.data.filters import parse_filter
from engine.data.options import Kind, ReadOptions
from engine.data.roles import Roles
from engine.data.sample import build_sample
from engine.evaluation.contingency import MOST_CASES, Outcome
from engine.progress import Progress
from engine.project.codec import decode, encode
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import MOST_RESAMPLES, is_within_range

FORMAT = "isoline project"
VERSION = 1

_SETTINGS = tuple(
    field.name for field in fields(Project) if field.name not in ("dataset", "sample", "evidence")
)


@dataclass(frozen=True)
class StoredColumn:
    name: str
    kind: Kind
    decimal: str | None = None


@dataclass(frozen=True)
class StoredData:
    name: str
    columns: tuple[StoredColumn, ...]
    path: str | None = None
    """Of the source file, from the project's folder. Only Reload needs it."""
    credit: str = ""
    file_format: FileFormat = "text"
    place_word: str = "line"
    options: ReadOptions = ReadOptions()
    settled: ReadOptions = ReadOptions()
    notes: tuple[str, ...] = ()
    rows_skipped: int = 0
    sheets: tuple[str, ...] = ()
    marked_label: str | None = None


_SHARED = tuple(
    field.name for field in fields(StoredData) if field.name not in ("name", "columns", "path", "credit")
)


def describe(project: Project, folder: Path) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "saved_by": f"Isoline {__version__}",
        "data": encode(_stored(project.dataset, folder)) if project.dataset else None,
        "roles": encode(project.sample.roles) if project.sample else None,
        "settings": {name: encode(getattr(project, name)) for name in _SETTINGS},
    }


def parse(text: bytes) -> dict[str, Any]:
    """The description, checked to be of a version that can be read."""
    description = json.loads(text)
    if not isinstance(description, dict) or description.get("format") != FORMAT:
        raise ValueError("it does not describe a project")
    if decode(int, description["version"]) > VERSION:
        raise Refusal(
            f"The project was saved by a newer Isoline, in version {description['version']} of the format. "
            f"This one reads up to version {VERSION}. Update Isoline to open it."
        )
    return description


def stored_data(description: dict[str, Any]) -> StoredData | None:
    return None if description["data"] is None else decode(StoredData, description["data"])


def dataset_of(stored: StoredData, columns: Sequence[Column], places: Ints, folder: Path) -> Dataset:
    path = None if stored.path is None else Path(os.path.normpath(folder / stored.path))
    shared = {name: getattr(stored, name) for name in _SHARED}
    return Dataset(Source(stored.name, path, stored.credit), tuple(columns), places, **shared)


def project_of(description: dict[str, Any], dataset: Dataset | None, progress: Progress) -> Project:
    hints, stored = get_type_hints(Project), description["settings"]
    project = Project(
        dataset, **{name: decode(hints[name], stored[name]) for name in _SETTINGS if name in stored}
    )
    _check(project)
    if dataset is None or description["roles"] is None:
        return project
    return replace(project, sample=build_sample(dataset, decode(Roles, description["roles"]), progress))


def _stored(dataset: Dataset, folder: Path) -> StoredData:
    source = dataset.source
    columns = tuple(
        StoredColumn(column.name, column.kind, column.decimal if isinstance(column, TextColumn) else None)
        for column in dataset.columns
    )
    shared = {name: getattr(dataset, name) for name in _SHARED}
    return StoredData(source.name, columns, _seen_from(folder, source.path), source.credit, **shared)


def _seen_from(folder: Path, path: Path | None) -> str | None:
    """Relative, so that a folder can move as a whole, and a shared project does not name its owner's home."""
    if path is None:
        return None
    return (Path(os.path.relpath(path, folder)) if path.anchor == folder.anchor else path).as_posix()


def _check(project: Project) -> None:
    """Holds a file to what could have been typed."""
    stakes = project.stakes
    numbers = (stakes.miss, stakes.false_alarm, stakes.prevalence, project.canvas.compared_cost)
    if not all(is_within_range(number or Fraction(0)) for number in numbers):
        raise ValueError("a cost is out of range")
    if stakes.prevalence is not None and not 0 < stakes.prevalence < 1:
        raise ValueError("the prevalence is not between 0 and 1")
    shares = (*astuple(project.wish.targets), *project.canvas.specificities)
    if not all(0 <= share <= 1 and is_within_range(share) for share in shares if share):
        raise ValueError("a share is not between 0 and 1")
    if not 0 <= project.resampling.resamples <= MOST_RESAMPLES or project.resampling.seed < 0:
        raise ValueError("the resampling is out of range")
    for table in project.tables:
        if min(table.counts[cell] for cell in Outcome) < 0 or table.counts.total > MOST_CASES:
            raise ValueError("a typed count is out of range")
    if len({table.name for table in project.tables}) < len(project.tables):
        raise ValueError("two tables share a name")
    if project.dataset:
        parse_filter(project.row_view.filter, project.dataset)
