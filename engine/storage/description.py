"""project.json: everything in a project but the data's cells. docs/projects.md describes it."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from engine.arrays import Ints
from engine.data.dataset import Column, Dataset, FileFormat, Flag, Origin, Remote, Source, TextColumn
from engine.data.labelled_rows import build_evaluation_set
from engine.data.options import Kind, ReadOptions, StepKind
from engine.data.roles import Roles
from engine.data.sources.counts import Counts, counted_set
from engine.progress import Progress
from engine.project.data import BinaryView, Data, TrainingFile
from engine.project.models.binary_view import open_binary_view
from engine.project.models.multiclass import multiclass_set_of
from engine.project.models.training_file import with_training_file
from engine.project.project import Project
from engine.project.trained_model import TrainedModel
from engine.refusal import Refusal
from engine.storage.checks import check_data
from engine.storage.codec import check_keys, decode, encode, settings_classes
from engine.storage.stored_counts import StoredCounts, count_tables, counts_of, stored_counts
from engine.version import VERSION

FORMAT = "isoline project"
FORMAT_VERSION = 3
DATA_KEYS = ("data", "training", "outputs", "training_scores", "pairs", "counts")
_HEADER = ("format", "version", "saved_by")


@dataclass(frozen=True)
class StoredColumn:
    """What the file says of one column."""

    name: str
    kind: Kind
    decimal: str | None = None
    has_text: bool = False
    """The cells as they came are stored too."""
    flag: Flag | None = None
    date_format: str | None = None


@dataclass(frozen=True)
class StoredData:
    """What the file says of one data set."""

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
    origins: tuple[Origin, ...] = ()
    remote: Remote | None = None


_SHARED = tuple(
    field.name for field in fields(StoredData) if field.name not in ("name", "columns", "path", "credit")
)


@dataclass(frozen=True)
class StoredModels:
    """What project.json says of the roles and the models."""

    roles: Roles = Roles()
    training_roles: Roles | None = None
    trained: tuple[TrainedModel, ...] = ()
    binary_view: BinaryView | None = None
    counted: StoredCounts | None = None


def datasets_of(project: Project) -> dict[str, Dataset]:
    """The project's data sets, by their keys."""
    data = project.data
    training = data.training_file
    datasets = (
        data.dataset,
        training.dataset if training else None,
        data.outputs,
        training.scores if training else None,
        *(count_tables(counts) if (counts := _counts_in(data)) else (None, None)),
    )
    return {key: dataset for key, dataset in zip(DATA_KEYS, datasets, strict=True) if dataset}


def _counts_in(data: Data) -> Counts | None:
    return data.evaluation_set.counted.counts if data.evaluation_set and data.evaluation_set.counted else None


def describe(project: Project, folder: Path) -> dict[str, Any]:
    """The contents of project.json. Every setting is written, so that a new default changes no project."""
    data = project.data
    models = StoredModels(
        data.roles,
        data.training_file.roles if data.training_file else None,
        data.trained,
        data.binary_view,
        stored_counts(counts) if (counts := _counts_in(data)) else None,
    )
    return {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "saved_by": f"Isoline {VERSION}",
        "example": project.example,
        **dict.fromkeys(DATA_KEYS),
        **{key: encode(_stored(dataset, folder)) for key, dataset in datasets_of(project).items()},
        "models": encode(models),
        "settings": {key: encode(project.settings(kind)) for key, kind in settings_classes().items()},
    }


def parse(text: bytes) -> dict[str, Any]:
    """The description, checked to be of a version that can be read."""
    description = json.loads(text)
    if not isinstance(description, dict) or description.get("format") != FORMAT:
        raise ValueError("it does not describe a project")
    if decode(int, description["version"]) > FORMAT_VERSION:
        raise Refusal(
            f"The project was saved by a newer Isoline, in version {description['version']} of the format. "
            f"This one reads up to version {FORMAT_VERSION}. Update Isoline to open it."
        )
    if description["version"] < 1:
        raise ValueError("it has no such version")
    return description


def stored_data(description: dict[str, Any]) -> dict[str, StoredData]:
    """The data sets that a description lists, by their keys."""
    stored = {key: description.get(key) for key in DATA_KEYS} | {"data": description["data"]}
    return {key: decode(StoredData, each) for key, each in stored.items() if each is not None}


def dataset_of(stored: StoredData, columns: Sequence[Column], places: Ints, folder: Path) -> Dataset:
    """A data set, from its description and its cells. Its path is relative to `folder`."""
    path = None if stored.path is None else Path(os.path.normpath(folder / stored.path))
    shared = {name: getattr(stored, name) for name in _SHARED}
    shared["options"] = _with_paths(stored.options, lambda own: os.path.normpath(folder / own))
    return Dataset(Source(stored.name, path, stored.credit), tuple(columns), places, **shared)


def project_of(description: dict[str, Any], datasets: dict[str, Dataset], progress: Progress) -> Project:
    """The project that a description of the current version and its data sets make."""
    project = _checked_project(description, datasets)
    data = project.data
    if data.dataset and data.roles.all_classes:
        multiclass_set_of(project)
        if data.binary_view:
            data = open_binary_view(data.binary_view, project, progress).data
    elif data.dataset and (counted := decode(StoredModels, description["models"]).counted):
        counts = counts_of(counted, datasets["pairs"], datasets["counts"])
        data = replace(data, evaluation_set=counted_set(data.dataset, data.roles, counts))
    elif data.dataset and data.roles.label and data.roles.models:
        judged = build_evaluation_set(data.dataset, data.roles, progress)
        data = replace(data, evaluation_set=with_training_file(judged, data.training_file))
    return replace(project, data=data)


def _checked_project(description: dict[str, Any], datasets: dict[str, Dataset]) -> Project:
    classes = settings_classes()
    example = description["example"]
    check_keys(description, (*_HEADER, "example", *DATA_KEYS, "models", "settings"))
    check_keys(description["settings"], classes)
    try:
        models = decode(StoredModels, description["models"])
        data = Data(
            dataset=datasets.get("data"),
            roles=models.roles if "data" in datasets else Roles(),
            trained=models.trained,
            training_file=TrainingFile(
                datasets["training"], models.training_roles or Roles(), datasets.get("training_scores")
            )
            if "training" in datasets
            else None,
            outputs=datasets.get("outputs"),
            binary_view=models.binary_view,
        )
        check_data(data)
        settings = [decode(classes[key], stored) for key, stored in dict(description["settings"]).items()]
        for each in settings:
            each.check(data)
    except Refusal as refusal:
        # What could not have been typed is damage.
        raise ValueError(f"{refusal.cause[0].lower()}{refusal.cause[1:].removesuffix('.')}") from None
    return Project(data, example=None if example is None else decode(str, example)).with_settings(*settings)


def _stored(dataset: Dataset, folder: Path) -> StoredData:
    source = dataset.source
    columns = tuple(map(_stored_column, dataset.columns))
    shared = {name: getattr(dataset, name) for name in _SHARED}
    shared["options"] = _with_paths(dataset.options, lambda own: _seen_from(folder, Path(own)) or "")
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


def _with_paths(options: ReadOptions, change: Callable[[str], str]) -> ReadOptions:
    """The options, with the path of each joined file changed."""
    steps = [
        replace(each, value=change(each.value)) if each.kind is StepKind.JOIN and each.value else each
        for each in options.steps
    ]
    return replace(options, steps=tuple(steps))
