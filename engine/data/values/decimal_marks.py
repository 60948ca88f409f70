"""Which decimal mark each column of text has: its own, or else that of the file's other columns."""

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.options import Kind, ReadOptions
from engine.data.readers.raw_column import RawColumn
from engine.data.values import numbers


def decimal_marks(
    columns: Mapping[str, RawColumn], options: ReadOptions, settled: ReadOptions
) -> tuple[dict[str, str | None], str]:
    """Each column's mark, or None where it stays ambiguous; and the file's."""
    heads = {name: numbers.first_values(column.file_text) for name, column in columns.items()}
    own = {
        name: columns[name].decimal or options.decimal or numbers.evident_mark(heads[name]) for name in heads
    }
    lenders = [name for name in own if columns[name].kind not in (Kind.CATEGORY, Kind.TEXT)]
    shown = {mark for name in lenders if (mark := own[name]) and speaks_for_the_file(heads[name], mark)}
    shown |= {settled.decimal} if settled.decimal else set()
    usual = shown.pop() if len(shown) == 1 else None
    marks = {
        name: mark or _unshown_mark(columns[name], heads[name], usual, settled.delimiter)
        for name, mark in own.items()
    }
    return marks, options.decimal or usual or "."


def speaks_for_the_file(head: pa.ChunkedArray, mark: str) -> bool:
    """A `1,2` among remarks says nothing of how numbers are written."""
    return bool(2 * (pc.sum(numbers.fits(head, mark)).as_py() or 0) >= len(head))


def _unshown_mark(
    column: RawColumn, head: pa.ChunkedArray, usual: str | None, delimiter: str | None
) -> str | None:
    """The decimal mark of a column whose first cells do not show one."""
    if column.stored is None and not pc.any(numbers.fits(head, ".")).as_py():
        return usual or "."
    text = column.file_text
    marked = text.filter(pc.invert(pc.ascii_is_alnum(text)))
    marked = marked.filter(pc.match_substring_regex(marked, "[0-9][.,]|[.,][0-9]"))
    if not len(marked):
        return "."
    if mark := numbers.evident_mark(marked) or usual:
        return mark
    doubtful = marked.filter(numbers.fits(marked, "."))
    has_commas = pc.any(pc.match_substring(doubtful, ",")).as_py()
    return None if has_commas or (len(doubtful) and delimiter == ";") else "."
