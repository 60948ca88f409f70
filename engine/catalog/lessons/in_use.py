"""Worked cases of a rule in use, all on one file of orders."""

from dataclasses import replace
from fractions import Fraction

from engine.analyses.in_use.check import checked
from engine.catalog.lessons.examples import read_example, scored_example
from engine.data.roles import ModelColumn, Roles
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.curves import Space
from engine.project.settings.use import CurrentRuleSettings, Flow, ReviewSettings, Rule, VolumeSettings

_CREDIT = "Made-up orders, with two models of fraud."
_ROLES = Roles("outcome", "fraud", (ModelColumn("old"), ModelColumn("new")), time="date")
_UNTIL_MAY = replace(_ROLES, where="date < 2026-06-01")


def _orders(roles: Roles) -> Project:
    project = scored_example("orders.csv", _CREDIT, roles, Space.ROC)
    return edits.set_false_alarm_cost(
        edits.set_miss_cost(project, Fraction(1 if roles.miss_cost else 80)), Fraction(20)
    )


def until_may() -> Project:
    return _orders(_UNTIL_MAY)


def half_year() -> Project:
    return _orders(_ROLES)


def amounts() -> Project:
    project = _orders(replace(_UNTIL_MAY, miss_cost="amount"))
    return project.with_settings(VolumeSettings("€", Flow(20_000)), CurrentRuleSettings(Rule("old", 0.5)))


def review() -> Project:
    return ReviewSettings.cost.set(_orders(_UNTIL_MAY), Fraction(4))


def checked_in_july() -> Project:
    project = _orders(_UNTIL_MAY)
    return checked(read_example("orders-july.csv", _CREDIT), project)
