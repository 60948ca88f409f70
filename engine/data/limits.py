"""The largest input that Isoline takes. docs/files.md states the same figures."""

from engine.refusal import Refusal

MAX_ROWS = 100_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 30_000_000
MAX_WORKBOOK_BYTES = 2 * 2**30
MAX_BYTES = 8 * 2**30
"""Of text, once unpacked."""
MAX_PACKING = 200
"""How many times its own size a packed file may unpack to, once past `FREELY_UNPACKED`."""
FREELY_UNPACKED = 384 * 2**20
LONGEST_ROW = 4 * 2**20
MAX_CLASSES = 1_000
MAX_MODELS = 100
MAX_CLUSTER_FEATURES = 1_000
MAX_TRAINING_CASES = 20_000_000
MAX_ENCODED_CELLS = 250_000_000
"""Cases times columns, once each category is spread over its values."""


def check_shape(rows: int, columns: int) -> None:
    """Refuses a table with too many rows, columns or cells."""
    if columns > MAX_COLUMNS:
        raise Refusal(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Drop some.")
    if rows > MAX_ROWS:
        raise Refusal(
            f"The table is past the limit of {MAX_ROWS:,} rows. Group equal rows, and add a count column."
        )
    if rows * columns > MAX_CELLS:
        raise Refusal(f"The table is past the limit of {MAX_CELLS:,} cells. Drop some columns or rows.")


def row_too_long(line: int) -> Refusal:
    """The refusal of a row that is past the limit."""
    return Refusal(
        f"A row at or after line {line} is past the limit of {LONGEST_ROW // 2**20} MB. "
        "Look there for a very long cell, or for a quotation mark that is never closed."
    )


def check_sheet(cells: int) -> None:
    """Refuses a sheet that spans too many cells."""
    if cells > MAX_SHEET_CELLS:
        raise sheet_too_large()


def sheet_too_large() -> Refusal:
    """The refusal of a sheet that is past the limit."""
    return Refusal(
        f"The sheet spans more than the limit of {MAX_SHEET_CELLS:,} cells, or is damaged. "
        "Delete any stray cell far from the table, or save the table as CSV."
    )


def check_size(size: int, most: int = MAX_BYTES) -> None:
    """Refuses a file that unpacks to more than `most` bytes."""
    if size > most:
        raise Refusal(
            f"The file is past the limit of {most / 2**30:g} GB unpacked. "
            "Drop some columns, or group equal rows and add a count column."
        )


def check_packing(size: int, packed_size: int) -> None:
    """Stops a small file from filling the memory."""
    if size > max(FREELY_UNPACKED, MAX_PACKING * packed_size):
        raise Refusal(
            f"The file unpacks to more than {MAX_PACKING} times its size, which is past the limit. "
            "If it really is a table, unpack it or save it as CSV first."
        )


def check_training(cases: int, columns: int) -> None:
    """Refuses too many cases or encoded cells to train on."""
    if cases > MAX_TRAINING_CASES:
        raise Refusal(
            f"{cases:,} cases are past the limit of {MAX_TRAINING_CASES:,} for training. Take a sample."
        )
    if cases * columns > MAX_ENCODED_CELLS:
        raise Refusal(
            f"{cases:,} cases with {columns:,} encoded features are past the limit of {MAX_ENCODED_CELLS:,} "
            "cells for training. Choose fewer features, or take a sample."
        )


def check_models(models: int) -> None:
    """Refuses too many models."""
    if models > MAX_MODELS:
        raise Refusal(f"{models} models are past the limit of {MAX_MODELS}. Choose fewer, or remove some.")


def check_outputs(rows: int, columns: int) -> None:
    """The scores of all trained models of many classes."""
    if columns > MAX_COLUMNS or rows * columns > MAX_ENCODED_CELLS:
        raise Refusal(
            f"{columns:,} scores for each of {rows:,} rows are past the limit of {MAX_COLUMNS:,} columns "
            f"and {MAX_ENCODED_CELLS:,} cells. Take a shorter code, remove a model, or take a sample."
        )
