"""Costs in the user's own terms: per case, or as money a month."""

from dataclasses import dataclass

from engine.analyses.decision.uncertainty import Uncertainty
from engine.evaluation.uncertainty.intervals import Interval
from engine.formatting import Real, format_number, span
from engine.project.project import Project
from engine.project.settings.use import VolumeSettings


@dataclass(frozen=True)
class Money:
    """Writes costs per case.

    >>> Money("€", 60_000).of(0.2057), Money("USD", None).of(0.2057), Money("", None).of(-2)
    ('€12,300 a month', '0.206 USD per case', '-2 per case')
    """

    currency: str
    cases_a_month: float | None

    @property
    def per(self) -> str:
        return "a month" if self.cases_a_month else "per case"

    def number(self, cost: Real) -> str:
        """To three digits, without the currency."""
        return format_number(float(f"{float(cost) * self.cases_a_month:.3g}") if self.cases_a_month else cost)

    def amount(self, cost: Real) -> str:
        """With the currency, whose sign stands before it and whose code after."""
        if self.currency[-1:].isalpha():
            return f"{self.number(cost)} {self.currency}"
        sign = "-" if cost < 0 else ""
        return f"{sign}{self.currency}{self.number(abs(float(cost)))}"

    def of(self, cost: Real) -> str:
        """With what it is for."""
        return f"{self.amount(cost)} {self.per}"

    def between(self, interval: Interval) -> str:
        """An interval, without the currency."""
        return span(interval, self.number) if self.cases_a_month else span(interval)


def money_of(project: Project, uncertainty: Uncertainty | None = None) -> Money:
    """The dates in the file give the volume where none is typed, once costs are known to be money."""
    settings = project.settings(VolumeSettings)
    if settings.volume:
        return Money(settings.currency, float(settings.volume.a_month))
    is_money = bool(settings.currency) or any(project.roles.cost_columns)
    return Money(settings.currency, uncertainty.standing.cases_a_month if uncertainty and is_money else None)


def volume_text(project: Project, money: Money) -> str:
    """What the amounts a month assume."""
    if volume := VolumeSettings.volume.get(project):
        return volume.text
    return (
        f"{format_number(float(f'{money.cases_a_month:.3g}'))} a month, as in the data"
        if money.cases_a_month
        else ""
    )
