"""How wide a cube must be to hold a share of the data."""

from fractions import Fraction

import numpy as np

from engine.arrays import Floats

_CENTRES = 101


def cube_side(share: float, dimensions: float) -> float:
    """For uniform data, as a share of each feature's range.

    >>> [round(cube_side(0.1, dimensions), 3) for dimensions in (1, 2, 5, 10, 100)]
    [0.1, 0.316, 0.631, 0.794, 0.977]
    """
    return float(share ** (1 / dimensions))


class Cubes:
    """Cubes around the first rows of a shuffled table, with each column scaled to its range."""

    def __init__(self, table: Floats, weights: Floats) -> None:
        """Each column must vary."""
        scaled = (table - table.min(axis=0)) / np.ptp(table, axis=0)
        self.rows, self.dimensions = map(int, table.shape)
        self._centres = scaled[:_CENTRES]
        self._centre_weights = weights[:_CENTRES]
        reaches = np.array([np.abs(scaled - centre).max(axis=1) for centre in self._centres])
        order = np.argsort(reaches)
        self._reaches = np.take_along_axis(reaches, order, 1)
        # The mass of the other rows that lie within each reach.
        self._held = np.cumsum(weights[order], axis=1) - self._centre_weights[:, None]

    def side(self, share: Fraction) -> float:
        """The median, over the cubes that just hold this share of the other rows.

        What sticks out of the range is cut off, and the side is that of a cube of the volume that is left.
        Uniform data then gives `cube_side`.
        """
        is_enough = self._held >= float(share) * self._held[:, -1:] * (1 - 1e-12)
        reach = np.take_along_axis(self._reaches, is_enough.argmax(axis=1)[:, None], 1)
        sides = np.minimum(self._centres + reach, 1) - np.maximum(self._centres - reach, 0)
        equal_sides = np.prod(sides ** (1 / self.dimensions), axis=1)
        return float(np.quantile(equal_sides, 0.5, weights=self._centre_weights, method="inverted_cdf"))
