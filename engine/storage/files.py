"""Saves and loads a project: a zip of project.json and a Parquet file for each data set."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from engine.atomic import replacing
from engine.data import limits
from engine.data.readers.reporting_file import reporting
from engine.formatting import quoted
from engine.progress import Progress, no_progress, part
from engine.project.project import Project
from engine.refusal import Refusal, reason_for
from engine.storage.codec import UnknownKey
from engine.storage.description import datasets_of, describe, parse, project_of, stored_data
from engine.storage.migrations import migrate
from engine.storage.stored_cells import read_cells, write_cells

SUFFIX = ".isoline"
DESCRIPTION = "project.json"

_MAX_DESCRIPTION_BYTES = 64 * 2**20


def is_project(path: Path) -> bool:
    """Whether a file is named as a project."""
    return path.suffix.lower() == SUFFIX


def save_project(project: Project, path: Path, progress: Progress = no_progress) -> None:
    """Writes a project. A failure leaves any old file whole."""
    if not is_project(path):
        raise Refusal(f"The name {quoted(path.name)} should end in {SUFFIX}.")
    with replacing(path, project.data.source_paths) as file, zipfile.ZipFile(file, "w") as archive:
        description = describe(project, path.absolute().parent)
        archive.writestr(DESCRIPTION, json.dumps(description, indent=1), zipfile.ZIP_DEFLATED)
        for key, dataset in datasets_of(project).items():
            with archive.open(f"{key}.parquet", "w", force_zip64=True) as member:
                write_cells(dataset, member, progress)


def load_project(path: Path, progress: Progress = no_progress) -> Project:
    """Reads a project of this or any earlier version of the format."""
    reading = reporting(path, part(progress, 0, 0))
    with refusing_damage(path.name), reading as file, zipfile.ZipFile(file) as archive:
        if archive.getinfo(DESCRIPTION).file_size > _MAX_DESCRIPTION_BYTES:
            raise ValueError("its description is past the limit")
        description = parse(archive.read(DESCRIPTION))

        def cells_of(key: str) -> bytes:
            limits.check_size(size := archive.getinfo(f"{key}.parquet").file_size)
            limits.check_packing(size, path.stat().st_size)
            return archive.read(f"{key}.parquet")

        return restore(description, cells_of, path.absolute().parent, progress)


def restore(
    stored: dict[str, Any], cells_of: Callable[[str], bytes], folder: Path, progress: Progress
) -> Project:
    """The project that a description of any version and its cells make."""
    datasets = {
        key: read_cells(each, cells_of(key), folder, part(progress, 0, 0.5))
        for key, each in stored_data(stored).items()
    }
    return project_of(*migrate(stored, datasets), part(progress, 0.5, 1))


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    """Turns the errors of reading a damaged file into one refusal."""
    damage = (zipfile.BadZipFile, zlib.error, pa.ArrowException, EOFError, RuntimeError)
    try:
        yield
    except MemoryError:
        raise
    except UnknownKey as error:
        raise Refusal(
            f"{quoted(name)} holds {quoted(str(error))}, which this Isoline does not know and would lose. "
            "If a newer Isoline saved it, update this one."
        ) from None
    except (*damage, AttributeError, LookupError, TypeError, ValueError, OverflowError) as error:
        raise Refusal(
            f"{quoted(name)} is not a whole Isoline project: it is cut short or damaged ({error})."
        ) from None
    except OSError as error:
        raise Refusal(
            f"{quoted(name)} cannot be read: {reason_for(error, Path(error.filename or ''))}."
        ) from None
