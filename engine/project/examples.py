"""The projects under File > Examples."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.data.dataset import Source
from engine.data.reading import read_file
from engine.data.roles import ModelColumn, Roles
from engine.data.sample import build_sample
from engine.evaluation.contingency import Contingency
from engine.project.project import Project
from engine.project.settings import Canvas, Space, TypedTable
from resources import RESOURCES

_FLACH = "After Peter Flach, Machine Learning (2012), chapter 2."
_WISCONSIN = (
    "Breast Cancer Wisconsin (Diagnostic) data by W. H. Wolberg, W. N. Street and O. L. Mangasarian, "
    "UCI Machine Learning Repository, as bundled with scikit-learn. The scores are out of fold, from three "
    "models that each see only a few of the measurements."
)


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    build: Callable[[], Project]

    def open(self) -> Project:
        return replace(self.build(), example=self.key)


def _from_file(name: str, credit: str, roles: Roles, space: Space) -> Project:
    dataset = replace(read_file(RESOURCES / "examples" / name), source=Source(name, credit=credit))
    return Project(dataset, build_sample(dataset, roles), canvas=Canvas(space))


def _biopsies() -> Project:
    models = tuple(map(ModelColumn, ("logistic", "forest", "bayes")))
    return _from_file("biopsies.csv", _WISCONSIN, Roles("diagnosis", "malignant", models), Space.ROC)


def _spam_tree() -> Project:
    roles = Roles("class", "spam", (ModelColumn("tree"),), count="e-mails")
    return _from_file("spam-tree.csv", _FLACH, roles, Space.COVERAGE)


def _two_tables() -> Project:
    tables = (
        TypedTable("Filter A", Contingency(30, 20, 10, 40)),
        TypedTable("Filter B", Contingency(20, 30, 20, 30)),
    )
    return Project(tables=tables, canvas=Canvas(Space.COVERAGE))


EXAMPLES = (
    Example("biopsies", "Three models of breast biopsies", _biopsies),
    Example("two-tables", "Two typed tables", _two_tables),
    Example("spam-tree", "The spam tree", _spam_tree),
)
