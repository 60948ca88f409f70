"""Words for the rows that are left out, or might be."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints, Mask
from engine.data.dataset import Dataset
from engine.data.limits import MAX_CLASSES
from engine.data.values import numbers
from engine.formatting import join_words, plural, quoted, truncate

_HARMFUL_SHARE = 0.25
_FEW_ROWS = 3


def gaps_in_words(gaps: Mapping[str, Mask]) -> str:
    """
    >>> gaps_in_words({"y": np.array([True, True]), "s": np.array([False, False])})
    'y in 2'
    """
    return join_words([f"{name} in {n:,}" for name, gap in gaps.items() if (n := np.count_nonzero(gap))])


def left_out_note(unused: Mask, gaps: Mapping[str, Mask], dataset: Dataset) -> str:
    """How many rows lack a value, in which columns, and where the first one is."""
    rows = plural(int(np.count_nonzero(unused)), "row")
    first = dataset.place(int(unused.argmax()))
    return f"Left out for a missing value: {rows} ({gaps_in_words(gaps)}), first on {first}."


def positives_note(unused: Mask, known: Mask, positive: Mask, counts: Ints | None) -> str:
    """How many positives went with the rows left out. `known` rows have their label and their count."""
    if not (unused & known).any():
        return ""
    lost, total = (
        int(np.count_nonzero(rows) if counts is None else counts[rows].sum())
        for rows in (unused & known & positive, known & positive)
    )
    which = "They hold" if known.all() else "As far as is known, they hold"
    return f"{which} {f'{lost:,}' if lost else 'none'} of the {plural(total, 'positive')}." if total else ""


def harm_of_leaving_out(name: str, classes: pa.ChunkedArray, rows: Mask) -> str:
    """Why some rows must not be left out, if they hold much of a class. Otherwise it is empty.

    >>> harm_of_leaving_out("y", pa.chunked_array([[*"1110000"]]), np.arange(7) < 3)
    'Leaving those rows out would lose 3 of the 3 where y is "1", and bias the result.'
    """
    sizes, lost = (
        {
            each["values"]: each["counts"]
            for each in pc.value_counts(own.drop_null())[:MAX_CLASSES].to_pylist()
        }
        for own in (numbers.as_text(classes), numbers.as_text(classes.filter(rows)))
    )
    harmed = [
        value
        for value, count in lost.items()
        if count >= _FEW_ROWS and count > _HARMFUL_SHARE * sizes.get(value, np.inf)
    ]
    if not harmed:
        return ""
    worst = max(harmed, key=lambda value: lost[value] / sizes[value])
    return (
        f"Leaving those rows out would lose {lost[worst]:,} of the {sizes[worst]:,} where "
        f"{truncate(name)} is "
        f"{quoted(worst)}, and bias the result."
    )
