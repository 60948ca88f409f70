"""Least squares on powers of several numbers and on categories."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.blocks import blocks
from engine.learning.features import Codes
from engine.learning.regression.polynomials import left_out, origin_for
from engine.progress import Progress, no_progress

_LOOKED_AT = 100_000
_DEPENDENT = 1e-11
_UNDETERMINED = 1e-6


@dataclass(frozen=True, eq=False)
class Columns:
    """Numbers and category codes by case. They are not stacked, so the data's own arrays can serve."""

    numbers: Sequence[Floats]
    codes: Sequence[Codes] = ()

    def __len__(self) -> int:
        return len(self.numbers[0] if self.numbers else self.codes[0])

    def __getitem__(self, cases: Ints | Mask | slice) -> "Columns":
        return Columns([each[cases] for each in self.numbers], [each[cases] for each in self.codes])


@dataclass(frozen=True, eq=False)
class Powers:
    """Chosen powers of x − origin. They are fitted as polynomials that span the same and stay far apart."""

    powers: tuple[int, ...]
    origin: float
    centre: float
    scale: float
    polynomials: Floats
    """A row for each, over the powers from 0 up of (x − centre) / scale."""
    mixtures: Floats
    """The same rows, over the chosen powers."""

    @classmethod
    def of(cls, x: Floats, powers: Sequence[int]) -> "Powers":
        """A well-conditioned basis for some powers of x."""
        centre = float(np.median(x[:: 1 + len(x) // _LOOKED_AT]))
        scale = float(max(x.max() - centre, centre - x.min())) or 1.0
        # Moving the origin changes the model unless every lower power is there too.
        origin = origin_for(x) if max(powers) == len(powers) > 1 else 0.0
        shift = Fraction(centre) - Fraction(origin)
        width = max(powers) + 1
        rows = np.array(
            [
                [
                    math.comb(power, n) * shift ** max(power - n, 0) * Fraction(scale) ** n
                    for n in range(width)
                ]
                + [Fraction(power == other) for other in powers]
                for power in powers
            ]
        )
        for place in range(len(rows)):  # In exact fractions, since this is where digits would cancel.
            pivot = 1 + int(np.abs(rows[place, 1:width]).argmax())
            rows[place] = rows[place] / rows[place, pivot]
            for other in set(range(len(rows))) - {place}:
                rows[other] = rows[other] - rows[other, pivot] * rows[place]
        numbers = np.vectorize(_as_float)(rows)
        return cls(tuple(powers), origin, centre, scale, numbers[:, :width], numbers[:, width:])

    def columns(self, x: Floats) -> Floats:
        """Without their constants."""
        size = self.polynomials.shape[1]
        return (
            np.vander((x - self.centre) / self.scale, size, increasing=True)[:, 1:]
            @ self.polynomials[:, 1:].T
        )


class LinearFit:
    """A category's first code is its base, and each other code adds a constant."""

    def __init__(
        self,
        columns: Columns,
        powers: Sequence[Sequence[int]],
        y: Floats,
        weights: Floats,
        progress: Progress = no_progress,
    ) -> None:
        self.numbers = []
        for x, own in zip(columns.numbers, powers, strict=True):
            progress(0)
            self.numbers.append(Powers.of(x, own))
        self.levels = []
        for codes in columns.codes:
            progress(0)
            self.levels.append(np.flatnonzero(np.bincount(codes)))
        self.parameters = 1 + sum(map(len, powers)) + sum(len(each) - 1 for each in self.levels)
        middle = float(y.mean())
        triangle = np.zeros((self.parameters + 1, self.parameters + 1))
        for block in blocks(len(y), self.parameters):
            progress(block.start / len(y))
            rows = np.column_stack((self._design(columns[block]), y[block] - middle))
            rows *= np.sqrt(weights[block])[:, None]
            triangle[:] = np.linalg.qr(np.vstack((triangle, rows)), mode="r")
        lengths = np.linalg.norm(triangle[:, :-1], axis=0)
        self._lengths = np.where(lengths > 0, lengths, 1)
        left, values, right = np.linalg.svd(triangle[:, :-1] / self._lengths, full_matrices=False)
        is_kept = values > _DEPENDENT * values[0]
        self._whitening = (right[is_kept] / self._lengths).T / values[is_kept]
        self._free = right[~is_kept]
        self._multiples = self._whitening @ (left[:, is_kept].T @ triangle[:, -1])
        self._multiples[0] += middle

    @property
    def is_unique(self) -> bool:
        return not len(self._free)

    def __call__(self, columns: Columns) -> Floats:
        """The prediction for each case."""
        return np.asarray(self._design(columns) @ self._multiples)

    def determines(self, columns: Columns) -> Mask:
        """Where all of the equally good fits agree."""
        scaled = self._design(columns) / self._lengths
        return np.asarray(
            np.linalg.norm(scaled @ self._free.T, axis=1) <= _UNDETERMINED * np.linalg.norm(scaled, axis=1)
        )

    def held_out(self, columns: Columns, y: Floats, weights: Floats) -> Floats:
        """For some of its own cases, what a fit to all the others predicts. NaN is undefined."""
        design = self._design(columns)
        leverages = ((design @ self._whitening) ** 2).sum(axis=1) * weights
        return left_out(y, design @ self._multiples, leverages)

    def coefficients(self) -> tuple[float, list[Floats]]:
        """The constant, and then those of each number's powers and of each category's other codes."""
        sizes = [len(each.powers) for each in self.numbers] + [len(each) - 1 for each in self.levels]
        constant = float(self._multiples[0])
        parts = np.split(self._multiples[1:], np.cumsum(sizes)[:-1])
        for place, each in enumerate(self.numbers):
            constant -= float(parts[place] @ each.polynomials[:, 0])
            parts[place] = parts[place] @ each.mixtures
        return constant, parts

    def _design(self, columns: Columns) -> Floats:
        powers = [each.columns(x) for each, x in zip(self.numbers, columns.numbers, strict=True)]
        flags = [own[:, None] == each[1:] for each, own in zip(self.levels, columns.codes, strict=True)]
        return np.column_stack((np.ones(len(columns)), *powers, *flags))


def _as_float(number: Fraction) -> float:
    return float(max(min(number, Fraction(10**300)), Fraction(-(10**300))))
