"""Known functions on 0 to 1, and noisy samples of them."""

from enum import Enum

import numpy as np

from engine.arrays import Floats, frozen

GRID = frozen(np.arange(201) / 200)


class Truth(Enum):
    """The functions that can be sampled."""

    SINE = "Sine"
    LINE = "Line"
    PARABOLA = "Parabola"
    STEP = "Step"
    PEAK = "Peak"

    @property
    def formula(self) -> str:
        return {
            Truth.SINE: "sin 2πx",
            Truth.LINE: "2x − 1",
            Truth.PARABOLA: "8(x − ½)² − 1",
            Truth.STEP: "−1 up to ½, then 1",
            Truth.PEAK: "2/(1 + 100(x − ½)²) − 1",
        }[self]

    @property
    def degree(self) -> int | None:
        """None if it is no polynomial."""
        return {Truth.LINE: 1, Truth.PARABOLA: 2}.get(self)

    def at(self, x: Floats) -> Floats:
        """
        >>> Truth.PARABOLA.at(np.array([0, 0.5])).tolist()
        [1.0, -1.0]
        """
        match self:
            case Truth.SINE:
                return np.asarray(np.round(np.sin(2 * np.pi * x), 14) + 0.0)  # So that sin π is 0.
            case Truth.LINE:
                return 2 * x - 1
            case Truth.PARABOLA:
                return 8 * (x - 0.5) ** 2 - 1
            case Truth.STEP:
                return np.where(x > 0.5, 1.0, -1.0)
            case Truth.PEAK:
                return 2 / (1 + 100 * (x - 0.5) ** 2) - 1

    def sample(self, noise: float, size: int, seed: int, number: int = 0) -> tuple[Floats, Floats]:
        """Uniform x, and normal noise of that standard deviation. A larger sample extends a smaller."""
        x = np.random.default_rng((seed, number, 0)).random(size)
        return x, self.at(x) + noise * np.random.default_rng((seed, number, 1)).standard_normal(size)


def plane_sample(size: int, seed: int, *, has_classes: bool) -> tuple[Floats, Floats]:
    """Places in the unit square, with a noisy hill and hollow, or with two classes along a noisy wave."""
    random = np.random.default_rng(seed)
    places = random.random((size, 2)).round(3)
    noise = random.standard_normal(size)
    across, up = places.T
    if has_classes:
        return places, (up + 0.1 * noise > 0.5 + 0.25 * np.sin(2 * np.pi * across)).astype(np.float64)
    return places, np.sin(2 * np.pi * across) * np.sin(np.pi * up) + 0.2 * noise
