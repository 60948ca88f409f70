"""The forms that y can take along one x, behind one interface."""

from enum import Enum

from engine.learning.regression.points import Points
from engine.learning.regression.polynomials import Polynomial, Polynomials
from engine.learning.regression.running_means import RunningMean, RunningMeans
from engine.learning.regression.steps import Staircase, Staircases
from engine.progress import Progress, no_progress

FittedCurve = Polynomial | Staircase | RunningMean
"""Called with an array of x."""
Family = Polynomials | Staircases | RunningMeans
"""Each gives a complexity's `curve`, and for several at once their `curves` and their `held_out` predictions.

Those are quickest for points in its `order`, if it has one.
"""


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


def family_of(form: Form, points: Points, most: int, progress: Progress = no_progress) -> Family:
    """One pass serves every complexity up to `most`."""
    if form is Form.NEIGHBOURS:
        return RunningMeans(points, progress)
    return (Polynomials if form is Form.POLYNOMIAL else Staircases)(points, most, progress)
