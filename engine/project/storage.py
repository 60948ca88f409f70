"""Saves and loads a project: a zip of project.json and a Parquet file for each data set."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from engine.arrays import frozen
from engine.atomic import replacing
from engine.data import limits
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn
from engine.data.options import Kind
from engine.formatting import quoted
from engine.progress import Progress, part, unwatched
from engine.project import document_json
from engine.project.document_json import StoredData
from engine.project.project import Project
from engine.refusal import Refusal

SUFFIX = ".isoline"
DESCRIPTION = "project.json"

_MOST_DESCRIPTION_BYTES = 64 * 2**20
_CELLS_PER_GROUP = 4_000_000


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(project: Project, path: Path, progress: Progress = unwatched) -> None:
    if not is_project(path):
        raise Refusal(f"The name {quoted(path.name)} should end in {SUFFIX}.")
    with replacing(path, project.source_paths) as file, zipfile.ZipFile(file, "w") as archive:
        description = document_json.describe(project, path.absolute().parent)
        archive.writestr(DESCRIPTION, json.dumps(description, indent=1), zipfile.ZIP_DEFLATED)
        for key, dataset in document_json.datasets_of(project).items():
            with archive.open(f"{key}.parquet", "w", force_zip64=True) as member:
                write_cells(dataset, member, progress)


def load_project(path: Path, progress: Progress = unwatched) -> Project:
    with refusing_damage(path.name), zipfile.ZipFile(path) as archive:
        if archive.getinfo(DESCRIPTION).file_size > _MOST_DESCRIPTION_BYTES:
            raise ValueError("its description is past the limit")
        description = document_json.parse(archive.read(DESCRIPTION))

        def cells_of(key: str) -> bytes:
            limits.check_size(size := archive.getinfo(f"{key}.parquet").file_size)
            limits.check_packing(size, path.stat().st_size)
            return archive.read(f"{key}.parquet")

        return restore(description, cells_of, path.absolute().parent, progress)


def restore(
    description: dict[str, Any], cells_of: Callable[[str], bytes], folder: Path, progress: Progress
) -> Project:
    datasets = {
        key: _read_cells(stored, cells_of(key), folder, part(progress, 0, 0.5))
        for key, stored in document_json.stored_data(description).items()
    }
    return document_json.project_of(description, datasets, part(progress, 0.5, 1))


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    damage = (zipfile.BadZipFile, zlib.error, pa.ArrowException, EOFError, RuntimeError)
    try:
        yield
    except (*damage, LookupError, TypeError, ValueError, OverflowError) as error:
        raise Refusal(
            f"{quoted(name)} is not a whole Isoline project: it is cut short or damaged ({error})."
        ) from None
    except OSError as error:
        raise Refusal(f"{quoted(name)} cannot be read: {error.strerror or error}.") from None


def write_cells(dataset: Dataset, file: IO[bytes], progress: Progress) -> None:
    """The columns in order, and last each row's place in the source."""
    import pyarrow.parquet as pq

    place = "place"
    while place in dataset.names:
        place = f"_{place}"
    table = pa.table(
        [*(column.arrow() for column in dataset.columns), dataset.places], [*dataset.names, place]
    )
    texts = [column.name for column in dataset.columns if column.kind is Kind.CATEGORY]
    step = max(1000, _CELLS_PER_GROUP // table.num_columns)
    with pq.ParquetWriter(file, table.schema, compression="zstd", use_dictionary=texts) as writer:
        for start in range(0, dataset.rows, step):
            progress(start / dataset.rows)
            writer.write_table(table.slice(start, step))


def _read_cells(stored: StoredData, cells: bytes, folder: Path, progress: Progress) -> Dataset:
    from engine.data.parquet import read_flat_columns

    table, _ = read_flat_columns(pa.BufferReader(cells), limits.check_size, progress, extra_columns=1)
    *arrays, places = table.columns
    columns: list[Column] = []
    for column, array in zip(stored.columns, arrays, strict=True):
        if array.type != (pa.float64() if column.kind is Kind.NUMBER else pa.string()):
            raise ValueError(f"{quoted(column.name)} is not of its stated kind")
        if column.decimal not in (".", ",", None):
            raise ValueError(f"{quoted(column.name)} has no valid decimal mark")
        is_number = column.kind is Kind.NUMBER
        columns.append(
            NumberColumn(column.name, frozen(array.to_numpy()))
            if is_number
            else TextColumn(column.name, array, column.decimal)
        )
    return document_json.dataset_of(
        stored, columns, frozen(places.to_numpy().astype(np.int64, copy=False)), folder
    )
