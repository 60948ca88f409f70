"""The plain values that a user sets in the Bias and variance panel."""

from dataclasses import dataclass

from engine.learning.regression.curve_fits import Form
from engine.learning.regression.truths import Truth
from engine.project.settings.ranges import FINITE, real_numbers, whole_numbers
from engine.project.settings.setting import Setting, Settings

NOISES = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.5, 2.0)
"""Standard deviations worth trying."""
TRUTHS = tuple((f"{truth.value}: {truth.formula}", truth) for truth in Truth)
COMPLEXITIES = {Form.POLYNOMIAL: range(16), Form.STEPS: range(1, 31), Form.NEIGHBOURS: range(1, 1001)}


NOISE_RANGE = real_numbers(0, 10)
_SIZES = whole_numbers(2, 1000)


@dataclass(frozen=True)
class VarianceSettings(Settings):
    """What is sampled, the learner that is fitted to each sample, and where its error is split."""

    KEY = "bias_variance"
    truth: Setting[Truth | None] = Setting(None)
    """None takes the data once a target is chosen, and the sine until then."""
    wants_data: Setting[bool] = Setting(False)
    """The data was asked for, though it may have no target yet."""
    noise: Setting[float] = Setting(0.3, NOISE_RANGE)
    """A standard deviation."""
    size: Setting[int] = Setting(30, _SIZES)
    data_size: Setting[int | None] = Setting(None, _SIZES)
    """The size of a sample of the data. None follows the number of rows."""
    samples: Setting[int] = Setting(100, whole_numbers(2, 500))
    form: Setting[Form] = Setting(Form.POLYNOMIAL)
    degree: Setting[int] = Setting(1, whole_numbers(0, COMPLEXITIES[Form.POLYNOMIAL][-1]))
    steps: Setting[int] = Setting(4, whole_numbers(1, COMPLEXITIES[Form.STEPS][-1]))
    k: Setting[int] = Setting(5, whole_numbers(1, COMPLEXITIES[Form.NEIGHBOURS][-1]))
    at: Setting[float] = Setting(0.25, FINITE)
    data_at: Setting[float | None] = Setting(None, FINITE)
    """None is the median."""

    @property
    def complexity(self) -> int:
        """The degree, the steps or the neighbours, whichever the form has."""
        return {Form.POLYNOMIAL: self.degree, Form.STEPS: self.steps, Form.NEIGHBOURS: self.k}[self.form]


COMPLEXITY_SETTINGS = {
    Form.POLYNOMIAL: VarianceSettings.degree,
    Form.STEPS: VarianceSettings.steps,
    Form.NEIGHBOURS: VarianceSettings.k,
}
