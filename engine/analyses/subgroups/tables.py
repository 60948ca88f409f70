"""Subgroups as a table and as a sentence, for each panel that searches for them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from engine.analyses.subgroups.tasks import Subgroup, SubgroupTask
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import format_number, p_value, percent, plural, truncate
from engine.mining.population import Quality

MEASURE_NAMES = {
    Quality.WRACC: "WRAcc",
    Quality.AVERAGE_RECALL: "Average recall",
    Quality.CHI_SQUARED: "Chi-squared",
    Quality.PRECISION: "Precision",
}
_FORMULAS = {
    Quality.WRACC: "coverage · (the subgroup's share or mean − the population's)",
    Quality.AVERAGE_RECALL: "(recall + specificity)/2 − ½",
    Quality.CHI_SQUARED: "Pearson's, with the sign of the difference",
    Quality.PRECISION: "The subgroup's share or mean − the population's",
}


def subgroups_table(
    key: str,
    title: str,
    task: SubgroupTask,
    shown: Sequence[Subgroup],
    picked: Subgroup | None,
    measure: Quality | None,
    action_of: Callable[[Subgroup], Hashable] = lambda found: found,
) -> Table:
    """A row for each subgroup. A click on one reports `action_of` it."""

    def mean(value: float) -> Cell:
        return replace(number_cell(value, percent), bar=value) if task.is_binary else number_cell(value)

    total = task.totals
    rows = []
    for each in shown:
        others = total[0] - each.cases
        rows.append(
            [
                Cell(
                    each.name,
                    hint=each.typed or " and ".join(own.as_typed for own in each.conditions),
                    caption="typed" if each.typed else "",
                    strong=each == picked,
                    action=action_of(each),
                ),
                number_cell(each.cases),
                mean(each.mean),
                mean(max((total[1] - each.mean * each.cases) / others, 0 if task.is_binary else -np.inf))
                if others
                else number_cell(None, undefined_when="it holds every case"),
                *([number_cell(each.quality)] if measure else []),
                number_cell(each.p, p_value, undefined_when="it was typed rather than searched for"),
            ]
        )
    subject = f"The {f'share of cases that {task.verb}' if task.is_binary else 'mean of'} {task.subject}"
    headers = [
        Header("Subgroup"),
        Header("Cases", True),
        Header("Here", True, f"{subject}, in the subgroup"),
        Header("Elsewhere", True, f"{subject}, in its complement"),
        *([Header(MEASURE_NAMES[measure], True, _FORMULAS[measure])] if measure else []),
        Header(
            "p", True, "The chance that the whole search finds as surprising a subgroup where there is none"
        ),
    ]
    return Table.of(key, title, headers, rows)


def in_words(task: SubgroupTask, found: Subgroup) -> str:
    """A subgroup as a sentence, against all cases."""
    cases, total = task.totals
    where = f"Where {truncate(found.name, 120)} ({plural(found.cases, 'case')})"
    if task.is_binary:
        usual = percent(total / cases)
        return f"{where}, {percent(found.mean)} {task.verb} {task.subject}, against {usual} of all."
    return (
        f"{where}, the mean {task.subject} is {format_number(found.mean)}, "
        f"against {format_number(total / cases)} for all."
    )
