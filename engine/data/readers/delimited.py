"""Reads CSV and its relatives. Every cell is read as text, so that no guess can change a value."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from engine.arrays import Ints, Mask
from engine.data import limits
from engine.data.gaps import harm_of_leaving_out
from engine.data.options import ReadOptions
from engine.data.readers.cells import Cells, bad_rows_note
from engine.data.readers.clean_delimited import read_clean
from engine.data.readers.dialect import Dialect, find_dialect, split_row
from engine.data.readers.header import CLOSING_LINE, extent
from engine.data.readers.raw_column import RawColumn
from engine.data.readers.text_files import TextFile
from engine.data.values.numbers import holds, mask_of
from engine.data.values.pieces import end_to_end, in_runs
from engine.formatting import plural
from engine.progress import Progress
from engine.refusal import Refusal, Remedy

_LINE_END = r"\r\n|\r|\n"
_MAX_BAD_ROWS_KEPT = 20_000


@dataclass
class _BadRows:
    """Rows whose number of fields is not the usual one, by position below the header."""

    dialect: Dialect
    mended: dict[int, list[str]] = field(default_factory=dict)
    """Those that differ only by empty fields at the end, which Orange may also leave off."""
    bad: dict[int, int] = field(default_factory=dict)
    """The others, with their number of fields."""
    bad_cells: list[list[str]] = field(default_factory=list)
    """The cells of the first few thousand of those."""
    line_breaks: dict[int, int] = field(default_factory=dict)
    """Within quotes, for every bad row."""

    def __call__(self, row: arrow_csv.InvalidRow) -> str:
        position = row.number - self.dialect.lines_before_data - 1
        self.line_breaks[position] = row.text.count("\n") or row.text.count("\r")
        if len(row.text) > limits.LONGEST_ROW:
            return "error"
        fields = split_row(row.text, self.dialect.delimiter)
        width = len(self.dialect.names)
        if self.dialect.orange:
            fields += [""] * (width - len(fields))
        cells = [cell.strip() for cell in fields]
        if CLOSING_LINE.fullmatch(row.text):
            return "skip"
        if any(cells) and extent(cells) <= width <= len(cells):
            self.mended[position] = fields[:width]
        elif any(cells):
            self.bad[position] = len(cells)
            if len(self.bad_cells) < _MAX_BAD_ROWS_KEPT:
                self.bad_cells.append(cells)
        return "skip"


def read_delimited(file: TextFile, head: str, options: ReadOptions, progress: Progress) -> Cells:
    """Finds a file's dialect, and reads its cells."""
    dialect = find_dialect(head, options, is_named_tab=file.suffix == ".tab")
    cells = read_clean(file, dialect, options, progress) or _read_with_care(file, dialect, options, progress)
    if dialect.orange:
        dialect.orange.apply(cells)
    return cells


def _read_with_care(file: TextFile, dialect: Dialect, options: ReadOptions, progress: Progress) -> Cells:
    bad_rows = _BadRows(dialect)
    columns = _read_fields(file, bad_rows, options, progress)

    positions = np.delete(np.arange(len(columns[0]) + len(bad_rows.line_breaks)), list(bad_rows.line_breaks))
    has_quotes = file.last_quote >= 0
    breaks = _line_breaks(columns if has_quotes else [], len(positions))
    lines = _line_of_each_position(dialect, positions, breaks, bad_rows.line_breaks)
    if len(positions) and breaks[-1] and _ends_inside_quotes(file, columns[-1][-1].as_py()):
        raise _unclosed(lines[positions[-1]])

    width = len(dialect.names)
    overflowing = np.zeros(len(positions), dtype=bool)
    for surplus in columns[width:]:
        overflowing |= mask_of(pc.not_equal(pc.utf8_trim_whitespace(surplus), ""))
    bad = bad_rows.bad | dict.fromkeys(positions[overflowing].tolist(), dialect.fields)
    notes = _judge(bad, bad_rows, lines, options, partial(_harm, bad_rows, columns[:width], overflowing))
    if breaks.any():
        first = lines[positions[np.flatnonzero(breaks)[0]]]
        notes.append(f"Quoted text runs over several lines, first on line {first}.")
    del columns[width:]
    if overflowing.any():
        columns = [column.filter(~overflowing) for column in columns]
        positions = positions[~overflowing]
    if bad_rows.mended:
        columns, positions = _with_rows(columns, positions, bad_rows.mended)
    if not dialect.header_line:
        notes.append("The file has no header, so its columns are numbered.")

    settled = dialect.settle(options, file.encoding)
    raw = list(map(RawColumn, dialect.names, map(_unquoted, columns) if has_quotes else columns))
    return Cells(raw, lines[positions], settled, notes=notes, rows_skipped=len(bad))


def _read_fields(
    file: TextFile, bad_rows: _BadRows, options: ReadOptions, progress: Progress
) -> list[pa.ChunkedArray]:
    dialect = bad_rows.dialect
    batches: list[pa.RecordBatch] = []
    rows = 0
    block_size = dialect.piece_bytes(limits.LONGEST_ROW)
    try:
        for batch in _batches(file, bad_rows, block_size):
            batches.append(batch)
            if (long_row := _first_long_row(batch)) is not None:
                raise limits.row_too_long(dialect.lines_before_data + rows + long_row + 1)
            rows += batch.num_rows
            limits.check_shape(rows, dialect.fields)
            progress(min(1.0, len(batches) * block_size / file.size))
            if bad_rows.bad and not options.leave_out_bad_rows:
                break
    except (pa.ArrowInvalid, UnicodeError) as error:
        deque(file.blocks(), maxlen=0)  # Names the line, if the encoding is at fault.
        if "straddl" in str(error) or "Expected" in str(error):
            raise limits.row_too_long(dialect.lines_before_data + rows + 1) from None
        if "Empty CSV" not in str(error) and "skip" not in str(error):
            raise
    if not batches:
        return [pa.chunked_array([], pa.string())] * dialect.fields
    return list(pa.Table.from_batches(batches).columns)


def _first_long_row(batch: pa.RecordBatch) -> int | None:
    """Arrow notices one only if it runs through the whole of a block."""
    lengths = np.zeros(batch.num_rows, dtype=np.int64)
    for run in in_runs(batch.columns, batch.num_rows):
        lengths += pc.binary_length(end_to_end(run)).fill_null(0).to_numpy().reshape(len(run), -1).sum(axis=0)
    is_long = lengths > limits.LONGEST_ROW
    return int(np.argmax(is_long)) if np.any(is_long) else None


def _batches(file: TextFile, bad_rows: _BadRows, block_size: int) -> Iterator[pa.RecordBatch]:
    dialect = bad_rows.dialect
    names = [str(position) for position in range(dialect.fields)]
    with file.stream() as stream:
        yield from arrow_csv.open_csv(
            stream,
            arrow_csv.ReadOptions(
                skip_rows=dialect.lines_before_data,
                column_names=names,
                block_size=block_size,
                encoding=file.encoding,
                use_threads=False,  # Only then does a bad row come with its number.
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=bad_rows,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
            ),
        )


def _line_breaks(columns: list[pa.ChunkedArray], rows: int) -> Ints:
    breaks = np.zeros(rows, dtype=np.int64)
    for column in columns:
        if holds(column, b"\n", b"\r"):
            breaks += pc.fill_null(pc.count_substring_regex(column, _LINE_END), 0).to_numpy()
    return breaks


def _line_of_each_position(
    dialect: Dialect, positions: Ints, breaks: Ints, of_bad_rows: dict[int, int]
) -> Ints:
    first = dialect.lines_before_data + 1
    lines = np.arange(first, first + len(positions) + len(of_bad_rows))
    if breaks.any() or any(of_bad_rows.values()):
        extra = np.zeros(len(lines), dtype=np.int64)
        extra[positions] = breaks
        extra[list(of_bad_rows)] = list(of_bad_rows.values())
        lines[1:] += np.cumsum(extra[:-1])
    return lines


def _ends_inside_quotes(file: TextFile, last_cell: str | None) -> bool:
    if not last_cell or not {"\n", "\r"} & set(last_cell):
        return False
    return not "".join(deque(file.blocks(), maxlen=2)).rstrip().endswith('"')


def _unclosed(line: int) -> Refusal:
    return Refusal(f"A quotation mark on line {line} is never closed. Close it, or take it out.")


def _harm(bad_rows: _BadRows, columns: list[pa.ChunkedArray], overflowing: Mask) -> str:
    """What leaving the bad rows out would do to a likely label, as when only frauds have a remark."""
    is_bad = np.append(overflowing, np.ones(len(bad_rows.bad_cells), dtype=bool))
    if is_bad.sum() > max(10, len(is_bad) / 2):
        return "Most rows are so."
    for place, (name, column) in enumerate(zip(bad_rows.dialect.names, columns, strict=True)):
        if pc.count_distinct(column).as_py() > 2:
            continue
        # The cells before the fault are in their places, and so are those after it, counted from the end.
        for index in (place, place - len(columns)):
            cells = [row[index] if -len(row) <= index < len(row) else None for row in bad_rows.bad_cells]
            whole = pa.chunked_array([*column.chunks, pa.array(cells, pa.string())])
            if pc.count_distinct(whole).as_py() == 2 and (harm := harm_of_leaving_out(name, whole, is_bad)):
                return harm
    return ""


def _judge(
    bad: dict[int, int], bad_rows: _BadRows, lines: Ints, options: ReadOptions, harm: Callable[[], str]
) -> list[str]:
    """Refuses rows with the wrong number of fields, or else says that they are left out."""
    for position in bad:
        # Leaving this row out would take every line that it swallowed along with it.
        if bad_rows.line_breaks.get(position) and position == len(lines) - 1:
            raise _unclosed(lines[position])
    if not bad:
        return []
    if not options.leave_out_bad_rows:
        first = min(bad)
        width = plural(len(bad_rows.dialect.names), "column")
        cause = (
            f"The row on line {lines[first]} has {plural(bad[first], 'field')}, but the table has {width}."
        )
        if len(bad) > max(10, len(lines) / 2) and len(set(bad.values())) > 2:
            raise Refusal(
                f"{cause} Most rows differ so, as in a list of baskets rather than a table.",
                Remedy.LINES,
                Remedy.DELIMITER,
            )
        if warning := harm():
            raise Refusal(
                f"{cause} {warning} Put any cell that holds the separator in quotes.", Remedy.DELIMITER
            )
        raise Refusal(cause, Remedy.LEAVE_OUT, Remedy.DELIMITER)
    return [bad_rows_note(lines[sorted(bad)].tolist())]


def _with_rows(
    columns: list[pa.ChunkedArray], positions: Ints, rows: dict[int, list[str]]
) -> tuple[list[pa.ChunkedArray], Ints]:
    joined = np.concatenate((positions, list(rows)))
    order = np.argsort(joined, kind="stable")
    added = zip(*rows.values(), strict=True)
    return [
        pa.chunked_array([*column.chunks, pa.array(cells, pa.string())]).take(order)
        for column, cells in zip(columns, added, strict=True)
    ], joined[order]


def _unquoted(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow keeps the quotation marks of a field that follows a separator and a space."""
    if not holds(column, b'"'):
        return column
    return pc.replace_substring_regex(column, r'^ +"([^"]*)" *$', r"\1")
