"""One subgroup beside its complement: its key figures, and what each measure makes of the two."""

from dataclasses import replace

import numpy as np

from engine.analyses.subgroups.computation import Distribution
from engine.analyses.subgroups.tables import FORMULAS, lift_text, measure_name, value_text
from engine.analyses.subgroups.tasks import SearchResult, Subgroup, SubgroupTask
from engine.findings import Cell, Header, KeyFigure, Table, number_cell
from engine.formatting import percent, truncate
from engine.mining.population import Quality

_BASELINES = {Quality.AVERAGE_RECALL: " − ½", Quality.PRECISION: " − base rate"}


def key_figures(task: SubgroupTask, found: Subgroup) -> tuple[KeyFigure, ...]:
    """How far the subgroup stands out, and how large it is."""
    cases = round(task.whole.cases)
    size = KeyFigure(
        f"{found.cases:,}",
        "cases",
        f"{percent(found.cases / cases)} of {cases:,}",
        "They meet the conditions.",
    )
    own = value_text(task, found.mean)
    overall = f"{value_text(task, task.mean)} overall"
    if not task.is_binary:
        rest = value_text(task, task.mean_outside(found))
        return (
            KeyFigure(own, "mean here", overall, f"The mean {task.subject} in the subgroup."),
            KeyFigure(rest, "mean elsewhere", "", f"The mean {task.subject} in its complement."),
            size,
        )
    return (
        KeyFigure(
            own, truncate(task.subject, 16), overall, f"The share of the subgroup with {task.subject}."
        ),
        KeyFigure(
            lift_text(task.lift(found)), "lift", "", "The share in the subgroup over the share overall."
        ),
        KeyFigure(
            percent(task.captured(found)),
            "captured",
            f"{round(found.total):,} of {round(task.whole.total):,}",
            f"Of all cases with {task.subject}, the share that is in the subgroup.",
        ),
        size,
    )


def complement_table(outcome: SearchResult, found: Subgroup, distribution: Distribution) -> Table:
    """The target in a subgroup, in its complement and overall, and what each measure makes of the two."""
    why = "it has no cases"
    rows = [[Cell("Cases"), *(number_cell(round(each.cases)) for each in distribution.tallies)]]
    for name, shares in distribution.shares.items():
        cells = (replace(number_cell(share, percent, undefined_when=why), bar=share) for share in shares)
        rows.append([Cell(name), *cells])
    if not distribution.shares:
        means = (each.total / each.mass if each.mass else None for each in distribution.tallies)
        rows.append([Cell("Mean"), *(number_cell(mean, undefined_when=why) for mean in means)])
    for measure in Quality if distribution.shares else (Quality.WRACC, Quality.CHI_SQUARED):
        values = [outcome.quality(measure, each) if each.mass else None for each in distribution.tallies[:2]]
        if measure is Quality.CHI_SQUARED:
            values = [each and abs(each) for each in values]
        rows.append(
            [
                Cell(measure_name(measure) + _BASELINES.get(measure, ""), hint=FORMULAS[measure]),
                *(number_cell(each and float(np.float32(each)), undefined_when=why) for each in values),
                Cell(""),
            ]
        )
    headers = [
        Header(""),
        Header(found.name if len(found.name) <= 14 else "Subgroup", True, found.name),
        Header("Complement", True, "All the other cases"),
        Header("All", True),
    ]
    return Table.of("distribution", f"Where {truncate(found.name, 120)}, and elsewhere", headers, rows)
