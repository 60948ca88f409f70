"""The file and the reading options that the subcommands share."""

from argparse import Namespace

from engine.data.dataset import Dataset
from engine.data.options import DECIMAL_MARKS, DELIMITERS, ReadOptions
from engine.data.reading import read_file
from engine.refusal import Refusal


def read_given(given: Namespace) -> Dataset:
    if (given.header_row or 0) < 0:
        raise Refusal("--header-row counts from 1, or is 0 for a file without a header.")
    options = ReadOptions(
        encoding=given.encoding,
        delimiter={**DELIMITERS, "\\t": "\t"}.get(given.delimiter, given.delimiter),
        decimal=DECIMAL_MARKS.get(given.decimal, given.decimal),
        header_row=given.header_row,
        sheet=given.sheet,
        missing=tuple(given.missing),
        leave_out_bad_rows=given.leave_out_bad_rows,
    )
    return read_file(given.file, options)
