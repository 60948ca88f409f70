"""Words for the rows that are left out because they lack a value."""

from collections.abc import Mapping

import numpy as np

from engine.arrays import Ints, Mask
from engine.data.dataset import Dataset
from engine.formatting import join_words, plural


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
