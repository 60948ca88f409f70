"""What a reader could not be sure of, said in a note, and again in any refusal that it may explain."""

from collections.abc import Iterable, Sequence

from engine.data.dataset import Dataset
from engine.data.options import ReadOptions
from engine.formatting import join_words, quoted, truncate
from engine.refusal import Refusal, Remedy

_ASSUMED = "is not Unicode, and was read as Windows-1252 (cp1252)."


def notes_on(dataset: Dataset) -> list[str]:
    """The notes on what was assumed in reading a data set."""
    notes = []
    if _assumes_encoding(dataset.options, dataset.settled):
        notes.append(f"The file {_ASSUMED} If its letters look wrong, choose another encoding.")
    if dataset.unsaved_formulas:
        notes.append(_about_formulas(dataset.unsaved_formulas))
    return notes


def with_likely_causes(refusal: Refusal, datasets: Iterable[Dataset]) -> Refusal:
    """Letters beyond ASCII in a refusal may be garbled ones, and a column that it names may be formulas."""
    for dataset in datasets:
        cause = refusal.cause
        remedies = refusal.remedies
        is_offered = Remedy.ENCODING in remedies
        if _assumes_encoding(dataset.options, dataset.settled) and not cause.isascii() and not is_offered:
            refusal = Refusal(f"{cause} {quoted(dataset.source.name)} {_ASSUMED}", Remedy.ENCODING, *remedies)
        elif named := [name for name in dataset.unsaved_formulas if truncate(name) in cause]:
            refusal = Refusal(f"{cause} {_about_formulas(named)}", *remedies)
    return refusal


def _assumes_encoding(options: ReadOptions, settled: ReadOptions) -> bool:
    return options.encoding is None and settled.encoding == "cp1252"


def _about_formulas(columns: Sequence[str]) -> str:
    names = join_words([quoted(name) for name in columns])
    return (
        f"Formulas in {names} have no saved value, and count as missing. "
        "To fill them in, recalculate the workbook in a spreadsheet program and save it."
    )
