"""Reads one sheet of an Excel or OpenDocument workbook."""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data import limits
from engine.data.options import ReadOptions
from engine.data.readers.cells import Cells
from engine.data.readers.header import ROWS_LOOKED_AT, Start, find_start
from engine.data.readers.orange import orange_header
from engine.data.readers.raw_column import RawColumn
from engine.data.values import numbers
from engine.formatting import join_words, quoted, shortest, truncate
from engine.progress import Progress
from engine.refusal import Refusal, Remedy

Value = float | str | None


def read_sheet(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    """Reads the sheet in a process of its own."""
    about: dict[str, Any] = {}
    rows: list[list[Value]] = []
    size = 0
    with closing(_worker_lines(path, options.sheet)) as lines:
        for line in lines:
            progress(len(rows) / about.get("height", 1))
            limits.check_packing(size := size + len(line), path.stat().st_size)
            message = json.loads(line or "{}")
            if "has_password" in message:
                raise has_password()
            if "refusal" in message:
                raise Refusal(message["refusal"], *(Remedy[name] for name in message["remedies"]))
            rows += message.pop("rows", [])
            about |= message

    first_row = about["height"] - len(rows) + 1
    start = _start(rows, first_row, options.header_row, about["sheet"])
    orange = orange_header(_texts(rows[start.row : start.row + 4])) if start.is_header else None
    body = start.row + (orange.rows if orange else start.is_header)
    (titles,) = [orange.names] if orange else _texts(rows[start.row : start.row + 1])
    cases = rows[body:]
    columns = []
    for position, title in enumerate(titles):
        progress(1)
        name = " ".join(title.split()) if start.is_header else ""
        columns.append(_column(name, [row[position] for row in cases]))
    for position in about["unsaved_formulas"]:
        columns[position].has_unsaved_formulas = True
    others = [truncate(name) for name in about["sheets"] if name != about["sheet"]]
    cells = Cells(
        columns,
        np.arange(first_row + body, first_row + len(rows)),
        replace(options, sheet=about["sheet"], header_row=first_row + start.row if start.is_header else 0),
        file_format="workbook",
        place_word="row",
        sheets=tuple(about["sheets"]),
        notes=[
            f"Read from the sheet {truncate(about['sheet'])}, and not from {join_words(others, joint='or')}."
        ]
        if others
        else [],
    )
    if orange:
        orange.apply(cells)
    return cells


def has_password() -> Refusal:
    """The refusal of an encrypted workbook."""
    return Refusal("The workbook has a password. Save a copy without one.")


def _worker_lines(path: Path, sheet: str | None) -> Generator[str, None, None]:
    """The worker's lines, with an empty one now and then while it is silent, so that Cancel is heard."""
    # With -P, a folder of this package's name beside the user's data is not imported in its place.
    module = f"{__package__}.sheet_worker"
    command = [
        sys.executable,
        "-P",
        "-m",
        module,
        str(path),
        *([] if sheet is None else [sheet]),
    ]
    variables = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[module.count(".")])}
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=variables,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # Or Windows flashes a console.
    ) as worker:

        def listen() -> None:
            for line in worker.stdout or ():
                if line.endswith("\n"):
                    lines.put(line)
            lines.put(None)

        listener = threading.Thread(target=listen)
        listener.start()
        try:
            while (line := _next_line(lines)) is not None:
                yield line
            if worker.wait():
                raise limits.sheet_too_large()
        finally:
            worker.kill()
            listener.join()


def _next_line(lines: queue.SimpleQueue[str | None]) -> str | None:
    try:
        return lines.get(timeout=0.1)
    except queue.Empty:
        return ""


def _text(cell: Value) -> str:
    return "" if cell is None else cell if isinstance(cell, str) else shortest(cell)


def _texts(rows: list[list[Value]]) -> list[list[str]]:
    return [[_text(cell).strip() for cell in row] for row in rows]


def _column(name: str, cells: list[Value]) -> RawColumn:
    if not any(isinstance(cell, str) for cell in cells):
        return RawColumn(name, pa.chunked_array([cells], pa.float64()))
    text = pa.chunked_array([[cell if isinstance(cell, str) else None for cell in cells]], pa.string())
    if text.null_count == cells.count(None):
        return RawColumn(name, text)
    stored = pa.chunked_array([[None if isinstance(cell, str) else cell for cell in cells]], pa.float64())
    return RawColumn(name, pc.coalesce(text, numbers.as_text(stored)), stored=stored)


def _start(rows: list[list[Value]], first_row: int, header_row: int | None, sheet: str) -> Start:
    filled = (place for place, row in enumerate(rows) if any(cell is not None for cell in row))
    if (top := next(filled, None)) is None:
        raise Refusal(f"The sheet {quoted(sheet)} is empty.", Remedy.SHEET)
    if header_row is None:
        head = _texts(rows[top : top + ROWS_LOOKED_AT])
        found = Start(0, True) if orange_header(head) else find_start(head)
        return replace(found, row=top + found.row)
    if header_row == 0:
        return Start(top, False)
    if header_row - first_row not in (top, *filled):
        raise Refusal(f"There is no header on row {header_row}.", Remedy.HEADER_ROW)
    return Start(header_row - first_row, True)
