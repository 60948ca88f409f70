"""Least squares on powers of several numbers and on categories."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from engine.arrays import Floats, Mask
from engine.learning.features import Features
from engine.learning.regression.polynomials import left_out, origin_for
from engine.progress import Progress, no_progress

_CELLS_PER_BLOCK = 2_000_000
_DEPENDENT = 1e-11
_UNDETERMINED = 1e-6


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
        centre = float(np.median(x))
        scale = float(np.abs(x - centre).max()) or 1.0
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
        self, features: Features, powers: Sequence[Sequence[int]], y: Floats, progress: Progress = no_progress
    ) -> None:
        self.numbers = [Powers.of(x, own) for x, own in zip(features.numbers.T, powers, strict=True)]
        self.levels = [np.unique(codes) for codes in features.categories.T]
        self.parameters = 1 + sum(map(len, powers)) + sum(len(each) - 1 for each in self.levels)
        middle = float(y.mean())
        triangle = np.zeros((self.parameters + 1, self.parameters + 1))
        for rows, design in self._blocks(features):
            progress(rows.start / len(y))
            stacked = np.vstack((triangle, np.column_stack((design, y[rows] - middle))))
            triangle[:] = np.linalg.qr(stacked, mode="r")
        lengths = np.linalg.norm(triangle[:, :-1], axis=0)
        self._lengths = np.where(lengths > 0, lengths, 1)
        left, values, right = np.linalg.svd(triangle[:, :-1] / self._lengths, full_matrices=False)
        is_kept = values > _DEPENDENT * values[0]
        self._whitening = (right[is_kept] / self._lengths).T / values[is_kept]
        self._free = right[~is_kept]
        self._weights = self._whitening @ (left[:, is_kept].T @ triangle[:, -1])
        self._weights[0] += middle

    @property
    def is_unique(self) -> bool:
        return not len(self._free)

    def __call__(self, features: Features) -> Floats:
        """The prediction for each row of features."""
        return np.concatenate([design @ self._weights for _, design in self._blocks(features)])

    def determines(self, features: Features) -> Mask:
        """Where all of the equally good fits agree."""
        scaled = np.vstack([design for _, design in self._blocks(features)]) / self._lengths
        return np.asarray(
            np.linalg.norm(scaled @ self._free.T, axis=1) <= _UNDETERMINED * np.linalg.norm(scaled, axis=1)
        )

    def held_out(self, features: Features, y: Floats) -> Floats | None:
        """Of the rows that it was fitted to."""
        leverages = [((design @ self._whitening) ** 2).sum(axis=1) for _, design in self._blocks(features)]
        return left_out(y, self(features), np.concatenate(leverages))

    def coefficients(self) -> tuple[float, list[Floats]]:
        """The constant, and then those of each number's powers and of each category's other codes."""
        sizes = [len(each.powers) for each in self.numbers] + [len(each) - 1 for each in self.levels]
        constant = float(self._weights[0])
        parts = np.split(self._weights[1:], np.cumsum(sizes)[:-1])
        for place, each in enumerate(self.numbers):
            constant -= float(parts[place] @ each.polynomials[:, 0])
            parts[place] = parts[place] @ each.mixtures
        return constant, parts

    def _blocks(self, features: Features) -> Iterator[tuple[slice, Floats]]:
        size = max(_CELLS_PER_BLOCK // self.parameters, 1)
        for start in range(0, len(features.numbers), size):
            rows = slice(start, start + size)
            numbers = features.numbers[rows]
            codes = features.categories[rows]
            columns = [each.columns(x) for each, x in zip(self.numbers, numbers.T, strict=True)]
            flags = [own[:, None] == each[1:] for each, own in zip(self.levels, codes.T, strict=True)]
            yield rows, np.column_stack((np.ones(len(numbers)), *columns, *flags))


def _as_float(number: Fraction) -> float:
    return float(max(min(number, Fraction(10**300)), Fraction(-(10**300))))
