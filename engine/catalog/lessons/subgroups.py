"""Lessons on describing rows: clusters and subgroups."""

from engine.analyses.clustering.settings import ClusterSettings
from engine.analyses.subgroups.settings import SubgroupSettings, SubgroupTab
from engine.catalog.lessons.examples import FLACH, read_example
from engine.data.roles import Roles
from engine.project.data import Data
from engine.project.project import Project


def shoppers() -> Project:
    dataset = read_example(
        "shoppers.csv", "Made-up shoppers of four kinds: visits in a year, and the usual basket."
    )
    return Project(Data(dataset, roles=Roles("kind", all_classes=True))).with_settings(ClusterSettings(k=4))


def spam() -> Project:
    roles = Roles("class", "spam", count="e-mails")
    project = Project(Data(read_example("spam-words.csv", FLACH), roles=roles))
    return project.with_settings(SubgroupSettings(tab=SubgroupTab.COVERAGE))
