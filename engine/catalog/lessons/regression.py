"""Lessons on fitting a number, and on nearest neighbours."""

from engine.analyses.neighbours.settings import NeighbourSettings, NeighbourTab
from engine.analyses.regression.settings import Fit, RegressionSettings
from engine.catalog.lessons.examples import read_example
from engine.data.roles import Roles
from engine.learning.regression.curve_fits import Form
from engine.project.data import Data
from engine.project.project import Project


def five_points() -> Project:
    fits = tuple(Fit(Form.POLYNOMIAL, degree) for degree in (1, 2, 3, 4))
    return Project().with_settings(RegressionSettings(fits=fits, current=2, in_sandbox=True))


def no_data() -> Project:
    return Project()


def crescents() -> Project:
    dataset = read_example("crescents.csv", "Made-up points: two crescents that no straight line parts.")
    return Project(Data(dataset, roles=Roles("class", "upper"))).with_settings(
        NeighbourSettings(across="x", up="y")
    )


def cubes() -> Project:
    return Project().with_settings(NeighbourSettings(NeighbourTab.CURSE))
