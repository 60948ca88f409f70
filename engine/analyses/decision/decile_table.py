"""The decile table: how many of the positives each tenth of the scores holds."""

from fractions import Fraction
from itertools import pairwise

from engine.analyses.common import wording
from engine.evaluation.deciles import deciles, gini, kolmogorov_smirnov
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import case_count, fixed, percent, truncate
from engine.project.candidates import Candidate
from engine.project.project import Project


def decile_table(project: Project, model: Candidate, prevalence: Fraction) -> Table:
    """From the top scores down, at the live prevalence. It needs both classes."""
    curve = model.curve
    positive, _ = wording.class_names(project.evaluation_set)
    rows = []
    for above, point in pairwise([curve.nobody, *deciles(curve, prevalence)]):
        table = point.table
        fpr, tpr = table.rates
        hits, others = (
            prevalence * (tpr - above.table.rates[1]),
            (1 - prevalence) * (fpr - above.table.rates[0]),
        )
        flagged = wording.share_flagged(table, prevalence)
        rate = hits / (hits + others) if hits + others else None
        rows.append(
            [
                Cell(f"Top {percent(flagged)}"),
                Cell(f"{wording.comparison(model)} {wording.threshold_text(model, point)}", point.threshold),
                number_cell(table.cases(table.flagged - above.table.flagged), case_count),
                number_cell(table.cases(table.tp - above.table.tp), case_count),
                number_cell(rate, percent),
                number_cell(None if rate is None else rate / prevalence),
                Cell(percent(tpr), tpr, bar=tpr),
                number_cell(tpr - fpr, fixed),
            ]
        )
    headers = [
        Header("Down to"),
        Header("Score", True),
        Header("Cases", True, "In this decile alone"),
        Header(positive, True),
        Header("Rate", True, f"The share of this decile that is {positive}, at the live prevalence"),
        Header("Lift", True, "That rate over the prevalence"),
        Header("Captured", True, "The share of all the positives, down to here"),
        Header("KS", True, "That share less the negatives'"),
    ]
    title = (
        f"Deciles of {truncate(model.name)}: KS {fixed(kolmogorov_smirnov(curve))}, Gini {fixed(gini(curve))}"
    )
    return Table.of("deciles", title, headers, rows)
