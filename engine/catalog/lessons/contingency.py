"""Lessons on two classes: their table, its plots, and the cost of a decision."""

from fractions import Fraction

from engine.catalog.lessons.examples import FLACH, scored_example
from engine.data.roles import ModelColumn, Roles
from engine.evaluation.contingency import Contingency
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import DecisionSettings, TypedTable


def two_tables() -> Project:
    tables = (
        TypedTable("Filter A", Contingency(30, 20, 10, 40)),
        TypedTable("Filter B", Contingency(20, 30, 20, 30)),
    )
    return Project().with_settings(DecisionSettings(tables=tables), CurveSettings(Space.COVERAGE))


def isometrics() -> Project:
    roles = Roles("class", "spam", (ModelColumn("tree"),), count="e-mails")
    project = scored_example("more-ham.csv", FLACH, roles, Space.ROC)
    lines = CurveSettings(accuracy_lines=True, average_recall_lines=True, band=False)
    return edits.set_miss_cost(project.with_settings(lines), Fraction(4))


def blood_test() -> Project:
    return edits.set_false_alarm_cost(edits.set_miss_cost(Project(), Fraction(10**6)), Fraction(100))
