"""The lesson on association rules."""

from fractions import Fraction

from engine.analyses.rules.settings import MiningSettings, RuleSettings, RuleTab
from engine.catalog.lessons.examples import read_example
from engine.data.baskets.lines import BASKET, ITEM
from engine.data.roles import Roles
from engine.project.data import Data
from engine.project.project import Project


def baskets() -> Project:
    dataset = read_example("five.basket", "")
    mining = MiningSettings(Fraction(3, 5), min_confidence=Fraction(3, 5))
    return Project(Data(dataset, roles=Roles(is_baskets=True, basket=BASKET, item=ITEM))).with_settings(
        RuleSettings(RuleTab.LATTICE, shows_all=True, shows_measures=True), mining
    )
