"""Writes a file so that a crash or a full disk leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from engine.formatting import quoted
from engine.refusal import Refusal, reason_for

Stamp = tuple[int, int]
"""When a file was last written, and its size."""


def stamp_of(path: Path) -> Stamp | None:
    """None if there is no such file."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


def is_same_file(one: Path, other: Path) -> bool:
    """Also by way of a link, or of another letter case where the disk ignores it."""
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def check_is_no_input(path: Path, inputs: Iterable[Path]) -> None:
    """Refuses an output path that is one of the files that were read."""
    if any(is_same_file(path, each) for each in inputs):
        raise Refusal(
            f"{quoted(path.name)} is a file that was read, and is never replaced. Choose another name."
        )


@contextmanager
def replacing(path: Path, protected: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    target = path.resolve()
    preview = target.with_name(f".isoline-{secrets.token_hex(6)}.tmp")
    try:
        if target.exists():
            check_is_no_input(path, protected)
            if not target.is_file() or not os.access(target, os.W_OK):
                raise Refusal(f"{quoted(path.name)} is not a file that can be replaced. Choose another name.")
        try:
            with preview.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, preview)
                yield file
                file.flush()
                os.fsync(file.fileno())
            preview.replace(target)
        finally:
            preview.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"{quoted(path.name)} cannot be written: {reason_for(error, target)}.") from None
