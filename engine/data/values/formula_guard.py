"""The apostrophe that keeps a spreadsheet from running text: exports add it, and readers take it off."""

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.values import numbers

# Text that already looks guarded is guarded again, or reading it back would lose its own apostrophe.
_RUNS = r"(?s)^'*(?:[\t\r]| *[=+\-@]).+"
_GUARD = "'"


def guarded(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """
    >>> guarded(pa.chunked_array([["=1+1", "-0.5", "-$5", "-x", "'=A", "it's"]])).to_pylist()
    ["'=1+1", '-0.5', '-$5', "'-x", "''=A", "it's"]
    """
    if not numbers.holds(text, b"=", b"+", b"-", b"@", b"\t", b"\r"):
        return text
    return pc.if_else(_needs_guard(text), pc.binary_replace_slice(text, 0, 0, _GUARD), text)


def unguarded(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The inverse of `guarded`.

    >>> unguarded(pa.chunked_array([["'=1+1", "''=A", "'-5", "'tis"]])).to_pylist()
    ['=1+1', "'=A", "'-5", "'tis"]
    """
    if not numbers.holds(text, _GUARD.encode()):
        return text
    starts_so = pc.starts_with(text, _GUARD)
    if not pc.any(starts_so).as_py():
        return text
    return pc.if_else(pc.and_(starts_so, _needs_guard(text)), pc.utf8_slice_codeunits(text, 1), text)


def _needs_guard(text: pa.ChunkedArray) -> pa.ChunkedArray:
    runs = pc.match_substring_regex(text, _RUNS)
    if not pc.any(runs).as_py():
        return runs
    bare = pc.replace_substring_regex(pc.if_else(runs, text, ""), f"^[' ]+| +$|{numbers.CURRENCY}", "")
    is_number = pc.or_(numbers.fits(bare, "."), numbers.fits(bare, ","))
    return pc.and_(runs, pc.invert(is_number))
