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

import engine
from engine.data import limits
from engine.data.cells import Cells
from engine.data.header import ROWS_LOOKED_AT, Start, find_start
from engine.data.options import ReadOptions
from engine.formatting import clipped, listed, quoted, shortest
from engine.progress import Progress
from engine.refusal import Refusal, Remedy

Value = float | str | None


def read_sheet(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    about: dict[str, Any] = {}
    rows: list[list[Value]] = []
    size = 0
    with closing(_worker_lines(path, options.sheet)) as lines:
        for line in lines:
            progress(len(rows) / about.get("height", 1))
            limits.check_packing(size := size + len(line), path.stat().st_size)
            message = json.loads(line or "{}")
            if "refusal" in message:
                raise Refusal(message["refusal"], *(Remedy[name] for name in message["remedies"]))
            rows += message.pop("rows", [])
            about |= message

    first_row = about["height"] - len(rows) + 1
    start = _start(rows, first_row, options.header_row, about["sheet"])
    body = start.row + start.is_header
    names = [" ".join(_text(cell).split()) if start.is_header else "" for cell in rows[start.row]]
    columns = [_column([row[position] for row in rows[body:]]) for position in range(len(names))]
    others = [clipped(name) for name in about["sheets"] if name != about["sheet"]]
    return Cells(
        names,
        columns,
        np.arange(first_row + body, first_row + len(rows)),
        replace(options, sheet=about["sheet"], header_row=first_row + start.row if start.is_header else 0),
        file_format="workbook",
        place_word="row",
        sheets=tuple(about["sheets"]),
        notes=[f"Read from the sheet {clipped(about['sheet'])}, and not from {listed(others, joint='or')}."]
        if others
        else [],
    )


def _worker_lines(path: Path, sheet: str | None) -> Generator[str, None, None]:
    """The worker's lines, with an empty one now and then while it is silent, so that Cancel is heard."""
    # With -P, a folder called engine beside the user's data is not imported in place of this one.
    command = [
        sys.executable,
        "-P",
        "-m",
        "engine.data.sheet_worker",
        str(path),
        *([] if sheet is None else [sheet]),
    ]
    variables = {**os.environ, "PYTHONPATH": str(Path(engine.__file__).parent.parent)}
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=variables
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


def _column(cells: list[Value]) -> pa.ChunkedArray:
    if any(isinstance(cell, str) for cell in cells):
        return pa.chunked_array([pa.array([_text(cell) or None for cell in cells], pa.string())])
    return pa.chunked_array([pa.array(cells, pa.float64())])


def _start(rows: list[list[Value]], first_row: int, header_row: int | None, sheet: str) -> Start:
    filled = (place for place, row in enumerate(rows) if any(cell is not None for cell in row))
    if (top := next(filled, None)) is None:
        raise Refusal(f"The sheet {quoted(sheet)} is empty.", Remedy.SHEET)
    if header_row is None:
        found = find_start([[_text(cell) for cell in row] for row in rows[top : top + ROWS_LOOKED_AT]])
        return replace(found, row=top + found.row)
    if header_row == 0:
        return Start(top, False)
    if header_row - first_row not in (top, *filled):
        raise Refusal(f"There is no header on row {header_row}.", Remedy.HEADER_ROW)
    return Start(header_row - first_row, True)
