"""Standard output, whose reader may leave and whose disk may fill."""

import errno
import io
import os
import sys

from engine.refusal import Refusal


class ReaderLeft(Exception):
    """The other end of the pipe has all that it wants, as `head` does."""


def set_encoding() -> None:
    """Makes sure that any name can be printed: as UTF-8 on Windows, and otherwise escaped."""
    # Windows gives a pipe its old code page, which has no ≥.
    is_legacy = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if is_legacy else None, errors="backslashreplace")


def write(text: str) -> None:
    """Prints text at once, with no newline added."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Or Python would try to write the rest again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows calls a closed pipe an invalid argument.
        if isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL:
            raise ReaderLeft from None
        raise Refusal(f"The output cannot be written: {error.strerror}.") from None
