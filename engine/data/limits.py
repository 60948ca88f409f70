"""The largest input that Isoline takes. docs/files.md states the same figures."""

from engine.refusal import Refusal

MOST_ROWS = 100_000_000
MOST_COLUMNS = 20_000
MOST_BYTES = 8 * 2**30
"""Of text, once unpacked."""
MOST_PACKING = 200
"""How many times its own size a packed file may unpack to, once past `FREELY_UNPACKED`."""
FREELY_UNPACKED = 256 * 2**20
LONGEST_ROW = 4 * 2**20
MOST_CLASSES = 1_000
MOST_MODELS = 100


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise Refusal(f"The table has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. Drop some.")
    if rows > MOST_ROWS:
        raise Refusal(
            f"The table is past the limit of {MOST_ROWS:,} rows. Group equal rows, and add a count column."
        )


def check_size(size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise Refusal(
            f"The file is past the limit of {most / 2**30:g} GB unpacked. "
            "Drop some columns, or group equal rows and add a count column."
        )


def check_packing(size: int, packed_size: int) -> None:
    """Stops a small file from filling the memory."""
    if size > max(FREELY_UNPACKED, MOST_PACKING * packed_size):
        raise Refusal(
            f"The file unpacks to more than {MOST_PACKING} times its size, which is past the limit. "
            "If it really is a table, unpack it or save it as CSV first."
        )
