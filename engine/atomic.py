"""Writes a file so that a crash or a full disk leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from engine.formatting import quoted
from engine.refusal import Refusal


@contextmanager
def replacing(path: Path, protected: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    target = path.resolve()
    draft = target.with_name(f".isoline-{secrets.token_hex(6)}.tmp")
    try:
        if target.exists():
            if any(source.exists() and target.samefile(source) for source in protected):
                raise Refusal(f"{quoted(path.name)} is the data that is open. Choose another name.")
            if not target.is_file() or not os.access(target, os.W_OK):
                raise Refusal(f"{quoted(path.name)} is not a file that can be replaced. Choose another name.")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"{quoted(path.name)} cannot be written: {error.strerror or error}.") from None
