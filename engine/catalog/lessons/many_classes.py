"""Lessons on more than two classes."""

from fractions import Fraction

from engine.catalog.lessons.examples import read_example
from engine.data.roles import ClassScore, Roles
from engine.learning.classification.codes import Scheme, preset
from engine.learning.classification.decoding import Decoding, DecodingRule
from engine.project.data import Data
from engine.project.project import Project
from engine.project.settings.multiclass import TEXTBOOK_TABLE, ClassCost, ClassSettings, CodeTab
from engine.project.settings.training import TrainingSettings

_WINES = (
    "Wine recognition data by M. Forina and others, UCI Machine Learning Repository, as bundled with "
    "scikit-learn. The probabilities are out of fold, from two of the measurements."
)


def textbook_table() -> Project:
    return Project().with_settings(ClassSettings(shows_typed=True))


def wines() -> Project:
    dataset = read_example("wines.csv", _WINES)
    names = ("A", "B", "C")
    scores = tuple(ClassScore(f"logistic {name}", name, "logistic") for name in names)
    costs = tuple(ClassCost("A", name, Fraction(5)) for name in names[1:])
    posterior = (Fraction(1, 4), Fraction(3, 5), Fraction(3, 20))
    # What is trained here learns from the same two features as the imported model, or it would be no match.
    others = frozenset({"flavanoids", "color_intensity", "proline"})
    return (
        Project(Data(dataset, roles=Roles("cultivar", all_classes=True, class_scores=scores)))
        .with_settings(ClassSettings(costs=costs, posterior=posterior))
        .with_settings(TrainingSettings(dropped=others))
    )


def three_classes() -> Project:
    code = preset(Scheme.ONE_VS_ONE, TEXTBOOK_TABLE.classes)
    return Project().with_settings(
        ClassSettings(
            code=code, code_tab=CodeTab.DECODE, decoding=Decoding(DecodingRule.VOTING), word=(1.0, 1.0, 1.0)
        )
    )


def coded_regression() -> Project:
    dataset = read_example("three-clouds.csv", "Made-up points: the first and the third class overlap.")
    return Project(Data(dataset, roles=Roles("class", all_classes=True))).with_settings(
        ClassSettings(feature="x")
    )
