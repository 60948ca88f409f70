"""Unsaved work, kept in a folder so that it can be offered back after a crash.

The cells are written once for each data set, so keeping an edit costs a small JSON file even at 10M rows.
"""

import json
import secrets
import threading
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from weakref import WeakKeyDictionary

from engine.atomic import Stamp, replacing
from engine.data.dataset import Dataset
from engine.progress import Progress
from engine.project.project import Project
from engine.storage import files
from engine.storage.description import datasets_of, describe, parse
from engine.storage.stored_cells import write_cells

_DESCRIPTION = "snapshot.json"
_OWN_KEYS = ("title", "project_file", "stamp", "cells")


@dataclass(frozen=True)
class Recovered:
    """A project from a snapshot, and the file that it belonged to."""

    project: Project
    path: Path | None
    """The project file that the work belongs in, if it had one."""
    stamp: Stamp | None
    """Of that file, as the work last knew it."""


class Snapshots:
    """One running copy's folder. Any thread may call it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def keep(
        self, project: Project, title: str, path: Path | None, stamp: Stamp | None, progress: Progress
    ) -> None:
        """Writes a snapshot. Cells that are there already are not written again."""
        with self._lock:
            progress(0)  # A job that was overtaken while it waited ends here.
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            cells = {}
            for key, dataset in datasets_of(project).items():
                cells[key] = self._files.get(dataset, f"{secrets.token_hex(6)}.parquet")
                if not (self.folder / cells[key]).exists():
                    with replacing(self.folder / cells[key]) as file:
                        write_cells(dataset, file, progress)
                    self._files[dataset] = cells[key]
            own = {"title": title, "project_file": path and str(path), "stamp": stamp, "cells": cells}
            with replacing(self.folder / _DESCRIPTION) as file:
                file.write(json.dumps(describe(project, self.folder) | own).encode())
            self._remove(spared={_DESCRIPTION, *cells.values()})

    def clear(self) -> None:
        """Deletes the snapshot and its folder."""
        with self._lock:
            (self.folder / _DESCRIPTION).unlink(missing_ok=True)
            self._remove(spared=set())
            if self.folder.exists():
                self.folder.rmdir()

    @property
    def holds_work(self) -> bool:
        return (self.folder / _DESCRIPTION).exists()

    def describe(self) -> tuple[str, datetime] | None:
        """The work's title and when it was last kept, if there is any."""
        file = self.folder / _DESCRIPTION
        try:
            return str(json.loads(file.read_bytes())["title"]), datetime.fromtimestamp(file.stat().st_mtime)
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def recover(self, progress: Progress) -> Recovered:
        """Reads the snapshot."""
        with self._lock, files.refusing_damage("The recovered work"):
            description = parse((self.folder / _DESCRIPTION).read_bytes())
            own = {key: description.pop(key, None) for key in _OWN_KEYS}
            cells = own["cells"]
            path = own["project_file"]
            project = files.restore(
                description, lambda key: (self.folder / cells[key]).read_bytes(), self.folder, progress
            )
            for key, dataset in datasets_of(project).items():
                self._files[dataset] = cells[key]
            return Recovered(project, Path(path) if path else None, tuple(own["stamp"] or ()) or None)

    def _remove(self, spared: set[str]) -> None:
        for file in self.folder.glob("*"):
            if file.name not in spared:
                file.unlink()
