"""How often the verdict's claims are true, with no option set, on files drawn from known populations."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from benchmarks.populations import Population, true_curve
from engine.analyses.decision import claims, decision
from engine.evaluation.measures import precision_at
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.decision import CostSettings, CriterionSettings, ResamplingSettings

Row = tuple[str, bool]
"""A line of a table, and whether it meets its aim."""
_FEW_RESAMPLES = 200
"""An out-of-bag estimate is only a mean of the resamples, so more would not move it."""
_MIN_PROMISES = 50


def intervals(population: Population, units: int, is_split: bool, trials: int) -> Row:
    """The coverage of the intervals of the AUC, and of the chosen rule's cost and recall."""
    random = np.random.default_rng(units)
    truth = true_curve(population)
    covered = []
    for _ in range(trials):
        project = _with_balanced_costs(population.project(random, units, is_split=is_split), population)
        uncertainty = decision.ANALYSIS.result(ResamplingSettings.resamples.set(project, _FEW_RESAMPLES))
        chosen = project.on_test_rows.decision
        result = uncertainty.bootstrap_result
        if not (chosen and chosen.best and uncertainty.ranking and result and result.bootstrap):
            continue
        figures = result.on_test_rows.get("m0") or result.bootstrap.out_of_bag
        if figures and figures.recall_interval and (auc := uncertainty.ranking.auc_intervals[0]):
            table = truth.at(chosen.best.point.threshold).table
            truths = truth.auc or 0, chosen.costs.cost(table), table.rates[1]
            ends = auc.logit, figures.cost_interval, figures.recall_interval
            covered.append([low <= each <= high for each, (low, high) in zip(truths, ends, strict=True)])
    shares = 100 * np.mean(covered, axis=0)
    judged = "test rows" if is_split else "out of bag"
    line = f"| {_described(population, units)} | {judged} | {' | '.join(f'{each:.1f}' for each in shares)} |"
    return line, all(93 <= each <= 97 for each in shares)


def targets(population: Population, units: int, models: int, trials: int) -> Row:
    """For each kind of target, the share of the promises that are kept, and of the trials that make one."""
    random = np.random.default_rng([units, models])
    truth = true_curve(population)
    live = Fraction(population.prevalence).limit_denominator(100)
    precision = Fraction(round(100 * min(0.8, 2.5 * population.prevalence)), 100)
    kinds: list[tuple[CriterionSettings, Callable[..., bool]]] = [
        (CriterionSettings(min_recall=Fraction(9, 10)), lambda table: table.rates[1] >= 0.9),
        (
            CriterionSettings(min_precision=precision),
            lambda table: (precision_at(table, live) or 0) >= precision,
        ),
        (CriterionSettings(max_fpr=Fraction(1, 10)), lambda table: table.rates[0] <= 0.1),
    ]
    kept: list[list[bool]] = [[] for _ in kinds]
    for _ in range(trials):
        project = population.project(random, units, models)
        for own, (settings, is_met) in zip(kept, kinds, strict=True):
            chosen = project.with_settings(settings).decision
            if chosen and chosen.best and not chosen.is_unproven:
                own.append(is_met(truth.at(chosen.best.point.threshold).table))
    cells = [f"{100 * np.mean(own):.1f} of {100 * len(own) / trials:.0f}" if own else "none" for own in kept]
    line = f"| {_described(population, units)} | {models} | {' | '.join(cells)} |"
    return line, all(np.mean(own) >= 0.94 for own in kept if len(own) >= _MIN_PROMISES)


def losing_advice(population: Population, units: int, miss: int, is_split: bool, trials: int) -> Row:
    """How often "Use" is said of a rule that is truly dearer than no model, and how often at all."""
    random = np.random.default_rng([units, miss])
    truth = true_curve(population)
    used = 0
    losing = 0
    for _ in range(trials):
        project = edits.set_miss_cost(population.project(random, units, 3, is_split=is_split), Fraction(miss))
        project = ResamplingSettings.resamples.set(project, _FEW_RESAMPLES)
        chosen = project.decision
        if chosen and chosen.best and claims.beats_no_model(project, decision.ANALYSIS.result(project)):
            costs = chosen.costs
            used += 1
            losing += costs.cost(truth.at(chosen.best.point.threshold).table) > min(
                costs.of_nobody, costs.of_everybody
            )
    judged = "test rows" if is_split else "out of bag"
    figures = f"{100 * used / trials:.1f} | {100 * losing / trials:.1f}"
    return f"| {_described(population, units)} | {miss} | {judged} | {figures} |", losing <= 0.05 * trials


def false_leads(population: Population, units: int, models: int, is_split: bool, trials: int) -> Row:
    """How often the winner among equal models is said to be clearly ahead of any other."""
    random = np.random.default_rng([units, models])
    ahead = 0
    for _ in range(trials):
        project = _with_balanced_costs(
            population.project(random, units, models, is_split=is_split), population
        )
        result = decision.ANALYSIS.result(ResamplingSettings.resamples.set(project, 500)).bootstrap_result
        ahead += bool(result and any(claims.rivals(result).values()))
    judged = "test rows" if is_split else "resamples"
    line = f"| {_described(population, units)} | {models} | {judged} | {100 * ahead / trials:.1f} |"
    return line, ahead <= 0.06 * trials


def _with_balanced_costs(project: Project, population: Population) -> Project:
    return CostSettings.miss.set(
        project, Fraction(round((1 - population.prevalence) / population.prevalence))
    )


def _described(population: Population, units: int) -> str:
    size = (
        f"{units:,} groups of {population.rows_in_a_group}"
        if population.rows_in_a_group > 1
        else f"{units:,} rows"
    )
    sampled = (
        ""
        if population.sampling == "equal"
        else f", sampled {population.sampling.replace('uneven', 'unevenly')}"
    )
    return (
        f"{size}{sampled} | {population.shape} | {population.prevalence:.0%} | "
        f"{true_curve(population).auc:.2f}"
    )
