"""How often segments, periods and checks raise a false alarm, and how often intervals in money cover.

.venv/bin/python -m benchmarks.use_claims [SEED]
"""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import pyarrow as pa

from benchmarks.common import finish, judge
from engine.analyses.decision import decision
from engine.analyses.decision.current_rule import keeps_current
from engine.analyses.decision.new_cases import figures_on_new_cases
from engine.analyses.in_use import segments
from engine.analyses.in_use.segment_slices import Disparity
from engine.analyses.in_use.settings import SegmentSettings
from engine.data.dataset import Column, Dataset, NumberColumn, Source, TextColumn
from engine.data.labelled_rows import build_evaluation_set
from engine.data.roles import ModelColumn, Roles
from engine.project import edits
from engine.project.checking import check_rule
from engine.project.data import Data
from engine.project.periods import timeline_of
from engine.project.project import Project
from engine.project.settings.decision import ResamplingSettings
from engine.project.settings.use import CurrentRuleSettings, Rule
from engine.project.use_edits import operating_rule

Random = np.random.Generator
_POPULATION = 1_000_000


@dataclass(frozen=True)
class Design:
    """A kind of file. Its parts, which are segments or periods, are alike unless `harm` weakens the last."""

    name: str
    rows: int
    prevalence: float
    shares: tuple[float, ...] = (1,) * 6
    separation: float = 1.8
    group_size: int = 1
    is_weighted: bool = False
    spread: float = 0
    """Of the logarithm of the amount that a miss costs. 0 has no amounts."""
    has_test_rows: bool = False
    harm: float = 0

    def draw(self, random: Random) -> Dataset:
        groups = np.arange(self.rows) // self.group_size
        positive = random.random(self.rows) < self.prevalence
        parts = random.choice(len(self.shares), groups[-1] + 1, p=np.array(self.shares) / sum(self.shares))[
            groups
        ]
        noise = random.normal(size=self.rows)
        if self.group_size > 1:
            noise = 0.6 * noise + 0.8 * random.normal(size=groups[-1] + 1)[groups]
        margins = noise + positive * self.separation * (1 - self.harm * (parts == len(self.shares) - 1))
        odds = (
            self.prevalence
            / (1 - self.prevalence)
            * np.exp(self.separation * (margins - self.separation / 2))
        )
        numbers = {
            "y": positive,
            "p": odds / (1 + odds),
            "part": parts,
            "customer": groups,
            "weight": random.lognormal(0, 0.7, self.rows),
            "amount": random.lognormal(3, self.spread, self.rows),
        }
        columns: list[Column] = [
            NumberColumn(name, each.astype(np.float64)) for name, each in numbers.items()
        ]
        names = pa.array(["validation", "test"]).take(pa.array(groups % 2))
        return Dataset(
            Source("file"), (*columns, TextColumn("split", pa.chunked_array([names]))), np.arange(self.rows)
        )

    def project(self, random: Random, *, has_time: bool = False) -> Project:
        roles = Roles(
            "y",
            "1",
            (ModelColumn("p"),),
            group="customer" if self.group_size > 1 else None,
            weight="weight" if self.is_weighted else None,
            split="split" if self.has_test_rows else None,
            time="part" if has_time else None,
            miss_cost="amount" if self.spread else None,
        )
        judged = build_evaluation_set(self.draw(random), roles)
        project = ResamplingSettings.resamples.set(Project(Data(judged.dataset, evaluation_set=judged)), 250)
        if self.spread:
            return edits.set_false_alarm_cost(project, Fraction(8))
        return edits.set_miss_cost(project, Fraction(5))


PARTS = (
    Design("6 parts of 30 positives", 900, 0.2),
    Design("20 unequal parts", 4000, 0.1, tuple(0.8**n for n in range(20))),
    Design("2 parts, one a twentieth", 3000, 0.3, (19, 1)),
    Design("rare positives and errors", 12_000, 0.01, (1,) * 8, separation=3),
    Design("12 parts of 100 rows", 1200, 0.25, (1,) * 12, separation=1),
    Design("groups of 8 rows", 4000, 0.2, group_size=8),
    Design("sampling weights", 2400, 0.2, is_weighted=True),
)
AMOUNTS = (
    Design("1,500 rows, σ 0.8", 1500, 0.2, spread=0.8),
    Design("600 rows, σ 1.3", 600, 0.2, separation=1.4, spread=1.3),
    Design("6,000 rows at 2%, σ 1.6", 6000, 0.02, separation=2.2, spread=1.6),
    Design("4,000 rows, σ 1.9", 4000, 0.08, spread=1.9),
    Design("test rows, σ 1.4", 3000, 0.12, spread=1.4, has_test_rows=True),
    Design("groups of 4, σ 1.5", 2400, 0.1, spread=1.5, group_size=4),
)


def segments_differ(design: Design, random: Random) -> bool:
    project = SegmentSettings.columns.set(design.project(random), ("part",))
    found, rule = segments.ANALYSIS.result(project), operating_rule(project)
    assert found is not None
    assert rule is not None
    return Disparity.among(found.at(rule.threshold)).differs


def names_a_false_gap(design: Design, random: Random) -> bool:
    """Between segments that are alike, with an interval that leaves out 0."""
    said = " ".join(
        segments.ANALYSIS.run(SegmentSettings.columns.set(design.project(random), ("part",))).sentences
    )
    return bool(re.search(r"interval from \d", said))


def a_period_changes(design: Design, random: Random) -> bool:
    project = design.project(random, has_time=True)
    judged, rule = project.evaluation_set, operating_rule(project)
    assert judged is not None
    assert rule is not None
    return any(each.changes for each in timeline_of(judged, "p", None).exactly_at(rule.threshold).drifts)


def a_check_fails(design: Design, random: Random) -> bool:
    new = replace(design, shares=(1,)).draw(random)
    return not check_rule(replace(design, harm=0).project(random), new, "").holds


def true_costs(design: Design, random: Random) -> Callable[[Rule], float]:
    """A rule's cost per case. The plain model takes the amounts' known mean, as they are independent."""
    rows = replace(design, rows=_POPULATION).draw(random)
    y, p, amount = (
        column.values
        for name in ("y", "p", "amount")
        if isinstance(column := rows.column(name), NumberColumn)
    )
    mean = np.exp(3 + design.spread**2 / 2)

    def cost(rule: Rule) -> float:
        flags = (p if rule.model == "p" else p * amount / (1 - p)) >= (
            np.inf if rule.threshold is None else rule.threshold
        )
        return float(np.mean(y * (mean if rule.model == "p" else amount) * ~flags + 8 * (1 - y) * flags))

    return cost


def judge_amounts(design: Design, random: Random, trials: int) -> None:
    cost_of = true_costs(design, random)
    current = Rule("p", 0.25)
    covered = {"the plain model": 0, "the best of both": 0, "the saving": 0}
    for _ in range(trials):
        both = CurrentRuleSettings.rule.set(design.project(random), current)
        for name, project in (
            ("the plain model", edits.switch_model(both, "p × amount")),
            ("the best of both", both),
        ):
            uncertainty = decision.ANALYSIS.result(project)
            found, rule = figures_on_new_cases(project, uncertainty), operating_rule(project)
            assert found is not None
            assert rule is not None
            cost = cost_of(rule)
            covered[name] += found.cost_interval[0] <= cost <= found.cost_interval[1]
        switch = uncertainty.standing.switch
        assert switch is not None
        assert switch.interval is not None
        covered["the saving"] += switch.interval[0] <= cost_of(current) - cost <= switch.interval[1]
    for name, count in covered.items():
        judge(f"{design.name}: coverage for {name}, %", 100 * count / trials, f"{trials} files", least=92)


def switches_from_the_best(design: Design, random: Random) -> bool:
    """The Bayes threshold cannot be beaten."""
    project = CurrentRuleSettings.rule.set(design.project(random), Rule("p", 1 / 6))
    return not keeps_current(project, decision.ANALYSIS.result(project))


def rate(happens: Callable[[Design, Random], bool], design: Design, random: Random, trials: int) -> float:
    return 100 * sum(happens(design, random) for _ in range(trials)) / trials


if __name__ == "__main__":
    source = np.random.default_rng(int(sys.argv[1]) if sys.argv[1:] else 1)
    for each in AMOUNTS:
        judge_amounts(each, source, 300)
    for each in PARTS:
        for claim, alarm in (
            ("segments", segments_differ),
            ("gaps between segments", names_a_false_gap),
            ("periods", a_period_changes),
            ("checks", a_check_fails),
        ):
            power = rate(alarm, replace(each, harm=0.6), source, 100)
            judge(
                f"{each.name}: false alarms of {claim}, %",
                rate(alarm, each, source, 1000),
                f"{power:.0f}% where it is weaker",
                most=5,
            )
        judge(
            f"{each.name}: needless switches, %",
            rate(switches_from_the_best, each, source, 100),
            "100 files",
            most=5,
        )
    finish()
