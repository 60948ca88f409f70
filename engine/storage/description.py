"""project.json: everything in a project but the data's cells. docs/projects.md describes it."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, get_type_hints

from engine import __version__
from engine.arrays import Ints
from engine.data.dataset import Column, Dataset, FileFormat, Flag, Source, TextColumn
from engine.data.evaluation_set import build_sample
from engine.data.options import Kind, ReadOptions
from engine.data.roles import Roles
from engine.progress import Progress
from engine.project.models.binary_view import open_duel
from engine.project.models.multiclass import contest_of
from engine.project.project import Project
from engine.project.settings.training import Training
from engine.refusal import Refusal
from engine.storage.checks import check
from engine.storage.codec import decode, encode

FORMAT = "isoline project"
VERSION = 3
DATA_KEYS = ("data", "training", "outputs")

_SETTINGS = tuple(
    field.name
    for field in fields(Project)
    if field.name not in ("dataset", "sample", "bare_roles", "training", "outputs", "evidence")
)


@dataclass(frozen=True)
class StoredColumn:
    name: str
    kind: Kind
    decimal: str | None = None
    has_text: bool = False
    """The cells as they came are stored too."""
    flag: Flag | None = None
    date_format: str | None = None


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


def datasets_of(project: Project) -> dict[str, Dataset]:
    datasets = project.dataset, project.training.dataset if project.training else None, project.outputs
    return {key: dataset for key, dataset in zip(DATA_KEYS, datasets, strict=True) if dataset}


def describe(project: Project, folder: Path) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "saved_by": f"Isoline {__version__}",
        **dict.fromkeys(DATA_KEYS),
        **{key: encode(_stored(dataset, folder)) for key, dataset in datasets_of(project).items()},
        "roles": encode(project.roles) if project.roles != Roles() else None,
        "training_roles": encode(project.training.roles) if project.training else None,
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


def stored_data(description: dict[str, Any]) -> dict[str, StoredData]:
    stored = {key: description.get(key) for key in DATA_KEYS} | {"data": description["data"]}
    return {key: decode(StoredData, each) for key, each in stored.items() if each is not None}


def dataset_of(stored: StoredData, columns: Sequence[Column], places: Ints, folder: Path) -> Dataset:
    path = None if stored.path is None else Path(os.path.normpath(folder / stored.path))
    shared = {name: getattr(stored, name) for name in _SHARED}
    return Dataset(Source(stored.name, path, stored.credit), tuple(columns), places, **shared)


def project_of(description: dict[str, Any], datasets: dict[str, Dataset], progress: Progress) -> Project:
    hints, stored, dataset = get_type_hints(Project), description["settings"], datasets.get("data")
    project = Project(
        dataset, **{name: decode(hints[name], stored[name]) for name in _SETTINGS if name in stored}
    )
    roles = decode(Roles, description["roles"]) if dataset and description["roles"] is not None else Roles()
    project = replace(project, bare_roles=roles, outputs=datasets.get("outputs"))
    if "training" in datasets:
        training = Training(datasets["training"], decode(Roles, description["training_roles"]))
        project = replace(project, training=training)
    check(project)
    if dataset and roles.all_classes:
        contest_of(project)
        return (
            replace(project, sample=open_duel(project.duel, project, progress).sample)
            if project.duel
            else project
        )
    if dataset is None or not roles.models:
        return project
    return replace(project, sample=build_sample(dataset, roles, progress), bare_roles=Roles())


def _stored(dataset: Dataset, folder: Path) -> StoredData:
    source = dataset.source
    columns = tuple(map(_stored_column, dataset.columns))
    shared = {name: getattr(dataset, name) for name in _SHARED}
    return StoredData(source.name, columns, _seen_from(folder, source.path), source.credit, **shared)


def _stored_column(column: Column) -> StoredColumn:
    stored = StoredColumn(column.name, column.kind, has_text=column.written is not None, flag=column.flag)
    if not isinstance(column, TextColumn):
        return stored
    kind = Kind.TEXT if column.is_exact else Kind.CATEGORY
    return replace(stored, kind=kind, decimal=column.decimal, date_format=column.date_format)


def _seen_from(folder: Path, path: Path | None) -> str | None:
    """Relative, so that a folder can move as a whole, and a shared project does not name its owner's home."""
    if path is None:
        return None
    return (Path(os.path.relpath(path, folder)) if path.anchor == folder.anchor else path).as_posix()
