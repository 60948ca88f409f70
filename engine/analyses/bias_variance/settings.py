"""The plain values that a user sets in the Bias and variance panel."""

import math
from dataclasses import dataclass

from engine.learning.regression.curve_fits import Form
from engine.learning.regression.truths import Truth

MOST_NOISE = 10.0
NOISES = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.5, 2.0)
"""Standard deviations worth trying."""
TRUTHS = tuple((f"{truth.value}: {truth.formula}", truth) for truth in Truth)
SIZES = range(2, 1001)
SAMPLES = range(2, 501)
COMPLEXITIES = {Form.POLYNOMIAL: range(16), Form.STEPS: range(1, 31), Form.NEIGHBOURS: range(1, 1001)}
COMPLEXITY_FIELDS = {Form.POLYNOMIAL: "degree", Form.STEPS: "steps", Form.NEIGHBOURS: "k"}


@dataclass(frozen=True)
class VarianceView:
    truth: Truth | None = None
    """None takes the data once a target is chosen, and the sine until then."""
    wants_data: bool = False
    """The data was asked for, though it may have no target yet."""
    noise: float = 0.3
    """A standard deviation."""
    size: int = 30
    data_size: int | None = None
    """The size of a sample of the data. None follows the number of rows."""
    samples: int = 100
    form: Form = Form.POLYNOMIAL
    degree: int = 1
    steps: int = 4
    k: int = 5
    at: float = 0.25
    data_at: float | None = None
    """None is the median."""

    @property
    def complexity(self) -> int:
        return int(getattr(self, COMPLEXITY_FIELDS[self.form]))

    @property
    def is_sound(self) -> bool:
        return (
            0 <= self.noise <= MOST_NOISE
            and self.size in SIZES
            and (self.data_size is None or self.data_size in SIZES)
            and self.samples in SAMPLES
            and all(getattr(self, name) in COMPLEXITIES[form] for form, name in COMPLEXITY_FIELDS.items())
            and math.isfinite(self.at)
            and math.isfinite(self.data_at or 0)
        )
