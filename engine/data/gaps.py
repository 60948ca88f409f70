"""Words for the rows that are left out because they lack a value."""

from collections.abc import Mapping

import numpy as np

from engine.arrays import Mask
from engine.data.dataset import Dataset
from engine.formatting import listed, plural


def gaps_in_words(gaps: Mapping[str, Mask]) -> str:
    """
    >>> gaps_in_words({"y": np.array([True, True]), "s": np.array([False, False])})
    'y in 2'
    """
    return listed([f"{name} in {n:,}" for name, gap in gaps.items() if (n := np.count_nonzero(gap))])


def left_out_note(unused: Mask, gaps: Mapping[str, Mask], dataset: Dataset) -> str:
    rows, first = plural(int(np.count_nonzero(unused)), "row"), dataset.place(int(unused.argmax()))
    return f"Left out for a missing value: {rows} ({gaps_in_words(gaps)}), first on {first}."
