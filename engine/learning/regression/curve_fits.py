"""The forms that y can take along one x, behind one interface."""

from enum import Enum

from engine.arrays import Floats
from engine.learning.regression.polynomials import Polynomial, Polynomials
from engine.learning.regression.running_means import RunningMean, RunningMeans
from engine.learning.regression.steps import Staircase, Staircases

FittedCurve = Polynomial | Staircase | RunningMean
"""Called with an array of x."""
Family = Polynomials | Staircases | RunningMeans
"""For a complexity, each gives its `curve`, its `fitted` values and its `held_out` predictions."""


class Form(Enum):
    """A polynomial, a step function, or a running mean."""

    POLYNOMIAL = "Polynomial"
    STEPS = "Steps"
    NEIGHBOURS = "k-NN"

    @property
    def setting(self) -> str:
        """What its complexity is called."""
        return {Form.POLYNOMIAL: "Degree", Form.STEPS: "Steps", Form.NEIGHBOURS: "Neighbours"}[self]

    @property
    def complexities(self) -> range:
        return {Form.POLYNOMIAL: range(21), Form.STEPS: range(1, 51), Form.NEIGHBOURS: range(1, 10_001)}[self]

    def named(self, complexity: int) -> str:
        """
        >>> [form.named(3) for form in Form]
        ['degree 3', '3 steps', '3-NN']
        """
        steps = f"{complexity} step{'s' if complexity != 1 else ''}"
        return {
            Form.POLYNOMIAL: f"degree {complexity}",
            Form.STEPS: steps,
            Form.NEIGHBOURS: f"{complexity}-NN",
        }[self]


def family_of(form: Form, x: Floats, y: Floats, most: int) -> Family:
    """One pass serves every complexity up to `most`. There must be a point, and all must be finite."""
    if form is Form.NEIGHBOURS:
        return RunningMeans(x, y)
    return (Polynomials if form is Form.POLYNOMIAL else Staircases)(x, y, most)
