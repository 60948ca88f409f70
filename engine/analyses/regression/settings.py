"""The plain values that a user sets in the Regression panel."""

from dataclasses import dataclass
from enum import Enum

from engine.learning.regression.curve_fits import Form

MOST_SANDBOX_POINTS = 200
MOST_POWER = 10
MOST_FITS = 6
FIVE_POINTS = ((1.0, 1.2), (2.5, 2.0), (4.1, 3.7), (6.1, 4.6), (7.9, 7.0))
SANDBOX_SIDE = 10.0
FORMS = (*((each.value, each) for each in Form), ("Linear regression on several columns…", None))
LADDERS = {
    Form.POLYNOMIAL: tuple(range(13)),
    Form.STEPS: tuple(range(1, 21)),
    Form.NEIGHBOURS: (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 500, 1000, 3000),
}
"""The complexities on the slider. Others can be typed."""
Place = tuple[float, float]


class RegressionTab(Enum):
    FITS = "Fits"
    COMPLEXITY = "Complexity"
    RESIDUALS = "Residuals"
    ACTUAL = "Against actual"
    SURFACE = "MSE surface"
    WAVE = "Many minima"
    COLUMNS = "Columns"


@dataclass(frozen=True)
class Fit:
    form: Form
    complexity: int


@dataclass(frozen=True)
class Term:
    """A column of the linear regression. A category has no powers."""

    column: str
    powers: tuple[int, ...] = (1,)


@dataclass(frozen=True)
class RegressionView:
    target: str | None = None
    feature: str | None = None
    """The scatter's x. None takes the column that goes most with the target."""
    fits: tuple[Fit, ...] = (Fit(Form.POLYNOMIAL, 1), Fit(Form.POLYNOMIAL, 2))
    terms: tuple[Term, ...] = ()
    predictions: tuple[str, ...] = ()
    """Columns that hold other models' predictions."""
    current: int = 0
    """Counting the fits, then the linear regression, then the predictions."""
    inks: tuple[int, ...] = ()
    """The models' colours, in the same order. Empty numbers them from 0."""
    in_sandbox: bool = False
    sandbox: tuple[Place, ...] = FIVE_POINTS
    tab: RegressionTab = RegressionTab.FITS
    line: Place | None = None
    """On the MSE surface: the height at the origin, and the slope."""
    wave: Place = (3.3, -0.3)
    """A frequency and a phase."""
    wants_misfits: bool = False

    @property
    def models(self) -> list[Fit | str | None]:
        """None stands for the linear regression."""
        return [*self.fits, *[None] * bool(self.terms), *self.predictions]

    @property
    def coloured(self) -> list[tuple[Fit | str | None, int]]:
        inks = self.inks if len(self.inks) == len(self.models) else range(len(self.models))
        return list(zip(self.models, inks, strict=True))

    @property
    def is_sound(self) -> bool:
        places = (*self.sandbox, self.line or (0, 0), self.wave)
        return (
            len(self.fits) <= MOST_FITS
            and all(each.complexity in each.form.complexities for each in self.fits)
            and all(each.powers and set(each.powers) <= set(range(1, MOST_POWER + 1)) for each in self.terms)
            and 0 < len(self.sandbox) <= MOST_SANDBOX_POINTS
            and all(abs(number) < 1e150 for place in places for number in place)
            and min((self.current, *self.inks)) >= 0
        )
