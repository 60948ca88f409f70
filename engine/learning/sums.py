"""Sums over many rows, taken block by block on all cores."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeVar

import numpy as np

from engine.arrays import Floats
from engine.blocks import blocks
from engine.progress import Progress, no_progress, part
from engine.threads import in_parallel

Block = TypeVar("Block")
Sum = TypeVar("Sum")

_BLOCKS_AT_ONCE = 32
"""Only so many terms wait to be added."""


def summed(term: Callable[[Block], Sum], items: Sequence[Block], progress: Progress = no_progress) -> Sum:
    """The sum of a term for each item, of which there is at least one. They are added in order.

    >>> summed(abs, range(-50, 0))
    1275
    """
    terms: list[Sum] = []
    for start in range(0, len(items), _BLOCKS_AT_ONCE):
        own = items[start : start + _BLOCKS_AT_ONCE]
        terms += in_parallel(term, own, part(progress, start / len(items), (start + len(own)) / len(items)))
        terms = [reduce(operator.add, terms)]
    return terms[0]


def moments(
    columns: Sequence[Floats], weights: Floats, progress: Progress = no_progress
) -> tuple[Floats, Floats]:
    """The columns' weighted means and covariances. Those of a constant are exactly 0.

    >>> [each.tolist() for each in moments([np.array([1.0, 5])], np.array([3.0, 1]))]
    [[2.0], [[3.0]]]
    """
    rows = blocks(len(weights), len(columns))
    mass = weights.sum()

    def around(centre: Floats, block: slice) -> Floats:
        return np.array([each[block] for each in columns]) - centre[:, None]

    def products(block: slice) -> Floats:
        centred = around(means, block)
        return centred * weights[block] @ centred.T

    first = np.array([each[0] for each in columns])
    shifts = summed(lambda block: around(first, block) @ weights[block], rows, part(progress, 0, 0.3))
    means = first + shifts / mass
    return means, summed(products, rows, part(progress, 0.3, 1)) / mass
