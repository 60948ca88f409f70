"""Reads text whose columns are parted by spaces, as R's `write.table` and NumPy's `savetxt` write it."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.options import ReadOptions
from engine.data.readers.cells import Cells
from engine.data.readers.delimited import read_delimited
from engine.data.readers.header import ROWS_LOOKED_AT
from engine.data.readers.text_files import TextFile, open_text
from engine.data.values import numbers
from engine.progress import Progress, part

_BLOCK = 2**18
_FIELD = r'"(?:[^"]|"")*"|[^ \t]+'


def spaced_width(head: str) -> int:
    """How many columns the spaces part, or 0 if the text is not such a table.

    >>> [spaced_width(head) for head in ("y   s\\n1 0,9\\n0 0,25", "y, s\\n1, 0.9", "name\\nAnn Lee")]
    [2, 0, 0]
    """
    lines = [line for line in head.splitlines()[: -1 if len(head) > 10_000 else None] if line.strip()]
    lines = [line for line in lines[:ROWS_LOOKED_AT] if not line.startswith("# ")]
    rows = [re.findall(_FIELD, line) for line in lines]
    body = rows[len(rows) // 2 :]
    if len(rows) < 2 or (width := mode(map(len, body))) < 2 or all("\t" in line for line in lines[-2:]):
        return 0
    whole = [row for row in body if len(row) == width]
    # R gives the row names no heading.
    first = next(row for row in rows if len(row) == width or (len(row) == width - 1 and row[0][0] == '"'))
    has_other_separator = any(re.search("[,;|]", cell) for cell in first if cell[0] != '"')
    has_numbers = any(
        all(numbers.is_number(cell) or numbers.is_missing_word(cell) for cell in cells)
        for cells in zip(*whole, strict=True)
    )
    is_one_column = len(rows[0]) == 1 and first is not rows[0] and any(map(numbers.is_number, first))
    is_table = has_numbers and len(whole) >= 0.9 * len(body) and not (has_other_separator or is_one_column)
    return width if is_table else 0


def read_spaced(file: TextFile, width: int, options: ReadOptions, progress: Progress) -> Cells:
    """Arrow takes each space for a separator, so any runs of them become tabs in a copy."""
    head = file.head(options.header_row or 0)
    if not head.startswith((" ", "#")) and _has_only_single_spaces(file):
        return read_delimited(file, head, replace(options, delimiter=" "), progress)
    with tempfile.TemporaryDirectory(prefix="isoline-") as folder:
        path = Path(folder, "table")
        with path.open("wb") as copy:
            for first, text in file.runs_of_lines(part(progress, 0, 0.5)):
                lines = text.split("\n")
                # savetxt writes its header as a remark.
                if first == 1 and lines[0].startswith("# ") and len(lines[0].split()) == width + 1:
                    lines[0] = lines[0].removeprefix("# ")
                copy.writelines(numbers.raw_bytes(_with_tabs(pa.array(lines, pa.string()))))
        tabbed = open_text(path, "utf-8", part(progress, 0.5, 0.5))
        head = tabbed.head(options.header_row or 0)
        cells = read_delimited(tabbed, head, replace(options, delimiter="\t"), part(progress, 0.5, 1))
    return replace(cells, settled=replace(cells.settled, delimiter=" ", encoding=file.encoding))


def _has_only_single_spaces(file: TextFile) -> bool:
    if file.encoding not in ("utf-8", "cp1252"):
        return False
    before = b""
    with file.stream() as stream:
        while block := stream.read(_BLOCK):
            codes = np.frombuffer(before + block, np.uint8)
            if b"\t" in block or np.any((codes[1:] == ord(" ")) & (codes[:-1] <= ord(" "))):
                return False
            before = block[-1:]
    return True


def _with_tabs(lines: pa.Array) -> pa.Array:
    parted = pc.utf8_rtrim(pc.replace_substring_regex(lines, rf"[ \t]*({_FIELD})", "\\1\t"), " \t")
    kept = pc.if_else(pc.starts_with(lines, "# "), lines, parted)
    return pc.binary_join_element_wise(kept, "\n", "")
