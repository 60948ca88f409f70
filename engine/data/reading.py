"""Reads a file into a Dataset."""

from pathlib import Path

from engine.data.cells import to_dataset
from engine.data.dataset import Dataset, Source
from engine.data.delimited import read_delimited
from engine.data.options import ReadOptions
from engine.data.text_files import open_text
from engine.formatting import quoted
from engine.progress import Progress, part, unwatched
from engine.refusal import Refusal


def read_file(path: Path, options: ReadOptions = ReadOptions(), progress: Progress = unwatched) -> Dataset:
    try:
        file = open_text(path, options.encoding, part(progress, 0, 0.05))
        cells = read_delimited(file, options, part(progress, 0.05, 0.6))
    except OSError as error:
        raise Refusal(f"{quoted(path.name)} cannot be read: {error.strerror or error}.") from None
    return to_dataset(cells, Source(path.name, path.absolute()), options, part(progress, 0.6, 1))
