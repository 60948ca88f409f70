"""The projects under File > Examples."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from engine.analyses.clustering.settings import ClusterSettings
from engine.analyses.regression.settings import Fit, RegressionSettings
from engine.analyses.rules.settings import MiningSettings, RuleSettings
from engine.analyses.scoring.settings import LossSettings
from engine.analyses.subgroups.edits import want_failures
from engine.analyses.tree.spam_tree import SPAM_EXAMPLE, SPAM_MODEL
from engine.data.baskets.lines import BASKET, ITEM
from engine.data.dataset import Dataset, Source
from engine.data.labelled_rows import build_evaluation_set
from engine.data.options import ReadOptions
from engine.data.readers.reading import read_file
from engine.data.roles import ClassScore, ModelColumn, Roles
from engine.evaluation.contingency import Contingency
from engine.evaluation.score_scales import ScoreType
from engine.learning.classification.codes import Scheme, preset
from engine.learning.classification.learners import LOSS_OF
from engine.learning.regression.curve_fits import Form
from engine.project.data import Data
from engine.project.models.training import train
from engine.project.project import Project
from engine.project.score_types import declare
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import DecisionSettings, DeclaredScoreType, TypedTable
from engine.project.settings.multiclass import TEXTBOOK_TABLE, ClassCost, ClassSettings
from resources import RESOURCES

_FLACH = "After Peter Flach, Machine Learning (2012), chapter 2."
_OUTLIERS = "Made-up points: two clouds, and a few positives far out on the negatives' side."
_WINES = (
    "Wine recognition data by M. Forina and others, UCI Machine Learning Repository, as bundled with "
    "scikit-learn. The probabilities are out of fold, from two of the measurements."
)
_WISCONSIN = (
    "Breast Cancer Wisconsin (Diagnostic) data by W. H. Wolberg, W. N. Street and O. L. Mangasarian, "
    "UCI Machine Learning Repository, as bundled with scikit-learn. The scores are out of fold, from three "
    "models that each see only a few of the measurements."
)


@dataclass(frozen=True)
class Example:
    """A project that comes with Isoline, and the panel that it opens on."""

    key: str
    title: str
    build: Callable[[], Project]
    panel: str = "curves"
    """The key of the analysis that it is an example for."""

    def open(self) -> Project:
        """Builds the project."""
        return replace(self.build(), example=self.key)


def _read(name: str, credit: str) -> Dataset:
    options = ReadOptions(delimiter="," if name.endswith(".csv") else None)
    return replace(read_file(RESOURCES / "examples" / name, options), source=Source(name, credit=credit))


def _from_file(name: str, credit: str, roles: Roles, space: Space) -> Project:
    dataset = _read(name, credit)
    return Project(Data(dataset, evaluation_set=build_evaluation_set(dataset, roles))).with_settings(
        CurveSettings(space)
    )


def _biopsies() -> Project:
    models = tuple(map(ModelColumn, ("logistic", "forest", "bayes")))
    return _from_file("biopsies.csv", _WISCONSIN, Roles("diagnosis", "malignant", models), Space.ROC)


def _spam_tree() -> Project:
    roles = Roles("class", "spam", (ModelColumn("tree"),), count="e-mails")
    project = _from_file("spam-tree.csv", _FLACH, roles, Space.COVERAGE)
    return declare(project, DeclaredScoreType(SPAM_MODEL, ScoreType.OTHER, 0))


def _outliers() -> Project:
    dataset = _read("outliers.csv", _OUTLIERS)
    roles = Roles("class", "positive")
    return train(Project(Data(dataset, roles=roles)).with_settings(LossSettings(shows_fits=True)), LOSS_OF)


def _wines() -> Project:
    dataset = _read("wines.csv", _WINES)
    names = ("A", "B", "C")
    scores = tuple(ClassScore(f"logistic {name}", name, "logistic") for name in names)
    costs = tuple(ClassCost("A", name, Fraction(5)) for name in names[1:])
    return Project(
        Data(dataset, roles=Roles("cultivar", all_classes=True, class_scores=scores))
    ).with_settings(ClassSettings(costs=costs))


def _three_classes() -> Project:
    code = preset(Scheme.ONE_VS_ONE, TEXTBOOK_TABLE.classes)
    return Project().with_settings(ClassSettings(code=code, word=(0.2, -1.5, 0.4)))


def _coded_regression() -> Project:
    dataset = _read("three-clouds.csv", "Made-up points: the first and the third class overlap.")
    return Project(Data(dataset, roles=Roles("class", all_classes=True))).with_settings(
        ClassSettings(feature="x")
    )


def _baskets() -> Project:
    dataset = _read("five.basket", "")
    mining = MiningSettings(Fraction(3, 5), min_confidence=Fraction(3, 5))
    return Project(Data(dataset, roles=Roles(is_baskets=True, basket=BASKET, item=ITEM))).with_settings(
        RuleSettings(shows_all=True), mining
    )


def _blind_spot() -> Project:
    credit = "Made-up cases, of which the model cannot see those at site C with an old device."
    project = _from_file("blind-spot.csv", credit, Roles("ill", "yes", (ModelColumn("score"),)), Space.ROC)
    return want_failures(project)


def _five_points() -> Project:
    fits = tuple(Fit(Form.POLYNOMIAL, degree) for degree in (1, 2, 4))
    return Project().with_settings(RegressionSettings(fits=fits, in_sandbox=True))


def _crescents() -> Project:
    dataset = _read("crescents.csv", "Made-up points: two crescents that no straight line parts.")
    return Project(Data(dataset, roles=Roles("class", "upper")))


def _shoppers() -> Project:
    dataset = _read("shoppers.csv", "Made-up shoppers of four kinds: visits in a year, and the usual basket.")
    return Project(Data(dataset, roles=Roles("kind", all_classes=True))).with_settings(ClusterSettings(k=4))


def _two_tables() -> Project:
    tables = (
        TypedTable("Filter A", Contingency(30, 20, 10, 40)),
        TypedTable("Filter B", Contingency(20, 30, 20, 30)),
    )
    return Project().with_settings(DecisionSettings(tables=tables), CurveSettings(Space.COVERAGE))


EXAMPLES = (
    Example("biopsies", "Three models of breast biopsies", _biopsies),
    Example("two-tables", "Two typed tables", _two_tables),
    Example(SPAM_EXAMPLE, "The spam tree", _spam_tree, "tree"),
    Example("outliers", "Outliers pull four losses apart", _outliers, "losses"),
    Example("wines", "Three wines, one of them dear to miss", _wines, "class decision"),
    Example("three-classes", "A typed table and a code for three classes", _three_classes, "codes"),
    Example(
        "coded-regression", "Why one regression on class codes fails", _coded_regression, "class regression"
    ),
    Example("baskets", "Five baskets", _baskets, "rules"),
    Example("blind-spot", "A model with a blind spot", _blind_spot, "failures"),
    Example("five-points", "Five points to fit", _five_points, "regression"),
    Example("variance", "Bias and variance on a known function", Project, "variance"),
    Example("neighbours", "Nearest neighbours on two crescents", _crescents, "neighbours"),
    Example("shoppers", "Four kinds of shopper", _shoppers, "clusters"),
)


def example_called(key: str) -> Example:
    """The example with a key."""
    return next(each for each in EXAMPLES if each.key == key)


def example_for(panel: str) -> Example:
    """An example with data, if the panel has one."""
    key = {"codes": "wines", "class table": "wines", "subgroups": "blind-spot"}.get(panel)
    return next((each for each in EXAMPLES if (each.key == key if key else each.panel == panel)), EXAMPLES[0])
