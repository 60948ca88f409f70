"""Which files a path stands for, how many rows they hold, and how their text is laid out."""

import codecs
import glob
import gzip
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from engine.data.dataset import NumberColumn
from engine.data.options import ReadOptions
from engine.data.readers.folders import part_files
from engine.data.readers.reading import read_file
from engine.formatting import quoted
from engine.refusal import Refusal, Remedy, reason_for

_HEAD_BYTES = 2**21
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz")
_MIN_BYTES_A_ROW = 2
_ENCODINGS = {"utf-8": "utf-8", "utf-8-sig": "utf-8", "ascii": "utf-8", "iso8859-1": "latin-1"}


@dataclass(frozen=True)
class Layout:
    """How delimited text is read."""

    delimiter: str
    decimal: str
    encoding: str
    header_row: int
    columns: tuple[tuple[str, bool], ...]
    """Each one's name, and whether it holds numbers."""


def is_pattern(path: Path) -> bool:
    """Whether it stands for the files that match it, as `scores/*.parquet` does."""
    return any(each in str(path) for each in "*?[") and not path.exists()


def is_database(path: Path) -> bool:
    """Whether it is a file of DuckDB's."""
    return _start(path)[8:12] == b"DUCK"


def is_parquet(path: Path) -> bool:
    """By its first bytes."""
    return _start(path).startswith(b"PAR1")


def files_at(path: Path) -> list[Path]:
    """The file itself, a folder's parts, or the files that match a pattern."""
    try:
        if not is_pattern(path):
            path.stat()
            return part_files(path) if path.is_dir() else [path]
    except OSError as error:
        raise Refusal(f"{quoted(path.name)} cannot be read: {reason_for(error, path)}.") from None
    # Unlike Path.glob, it leaves out hidden files, such as checksums.
    found = sorted(filter(Path.is_file, map(Path, glob.glob(str(path), recursive=True))))  # noqa: PTH207
    if not found:
        raise Refusal(f"No file matches {quoted(path.name)}.")
    return found


def has_more_rows(path: Path, most: int) -> bool:
    """Parquet says how many it has, and text is judged by its first lines. No other format is that long."""
    try:
        paths = files_at(path)
        size = sum(each.stat().st_size for each in paths)
        if is_parquet(paths[0]):
            import pyarrow.parquet as pq

            return bool(sum(pq.read_metadata(each).num_rows for each in paths) > most)
        if size < most * _MIN_BYTES_A_ROW or not paths[0].name.lower().endswith(_TEXT_SUFFIXES):
            return False
        head = _head(paths[0])
    except (Refusal, OSError, ValueError, EOFError):
        return False  # The reader says what is wrong.
    stored = len(gzip.compress(head, 6)) if paths[0].suffix.lower() == ".gz" else len(head)
    return head.count(b"\n") * size > most * stored


def layout_of(path: Path, options: ReadOptions) -> Layout:
    """What the first lines show."""
    with tempfile.TemporaryDirectory() as folder:
        (start := Path(folder, path.name.removesuffix(".gz"))).write_bytes(_head(path))
        head = read_file(start, replace(options, where="", steps=(), lines=False, leave_out_bad_rows=True))
    settled = head.settled
    encoding = _ENCODINGS.get(codecs.lookup(settled.encoding or "utf-8").name)
    if head.file_format != "text" or not settled.delimiter or not encoding:
        raise Refusal(
            f"DuckDB reads Parquet, and delimited text in UTF-8. {quoted(path.name)} is neither.",
            Remedy.MEMORY,
        )
    columns = tuple(
        (each.name, isinstance(each, NumberColumn) and each.missing < head.rows) for each in head.columns
    )
    return Layout(settled.delimiter, settled.decimal or ".", encoding, settled.header_row or 0, columns)


def _start(path: Path) -> bytes:
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(16)
    except OSError:
        return b""


def _head(path: Path) -> bytes:
    """Whole lines."""
    with gzip.open(path) if _start(path).startswith(b"\x1f\x8b") else path.open("rb") as file:
        return file.read(_HEAD_BYTES) + file.readline(_HEAD_BYTES)
