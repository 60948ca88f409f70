"""Worked cases: whole jobs, on data of a real size."""

from engine.catalog.lessons.examples import scored_example
from engine.data.roles import ModelColumn, Roles
from engine.project.project import Project
from engine.project.settings.curves import Space

_WISCONSIN = (
    "Breast Cancer Wisconsin (Diagnostic) data by W. H. Wolberg, W. N. Street and O. L. Mangasarian, "
    "UCI Machine Learning Repository, as bundled with scikit-learn. The scores are out of fold, from three "
    "models that each see only a few of the measurements."
)


def biopsies() -> Project:
    models = tuple(map(ModelColumn, ("logistic", "forest", "bayes")))
    return scored_example("biopsies.csv", _WISCONSIN, Roles("diagnosis", "malignant", models), Space.ROC)


def blind_spot() -> Project:
    credit = "Made-up cases, of which the model cannot see those at site C with an old device."
    return scored_example("blind-spot.csv", credit, Roles("ill", "yes", (ModelColumn("score"),)), Space.ROC)
