"""Picks out the rows in one cell of the contingency table."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.common import wording
from engine.analyses.common.row_verdicts import OUTCOMES, VERDICT_TEXTS, Judge, judge_of, validation_on_show
from engine.computation import Computation, has_few_rows
from engine.evaluation.contingency import Outcome
from engine.progress import Progress
from engine.project.project import Project
from engine.project.settings.rows import RowSelection, SelectedRows


@dataclass(frozen=True)
class OutcomeSelection(RowSelection):
    """The rows with one outcome, at whatever the operating point is."""

    KEY = "outcome"
    outcome: Outcome
    of_test_rows: bool = False
    """Where there are validation and test rows, which of them."""

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The pass over the rows that finds them."""
        current = project.decision.current if project.decision else None
        rule = wording.current_rule(project, current) if current else ""
        return Computation(_rows_with, (judge_of(project), self, rule), has_few_rows(project.data.rows))


def _rows_with(inputs: tuple[Judge | None, OutcomeSelection, str], progress: Progress) -> SelectedRows | None:
    judge, selection, rule = inputs
    if judge is None:
        return None
    code = OUTCOMES.index(selection.outcome)
    chosen = judge.codes() == code
    among = ""
    if validation := validation_on_show(judge.evaluation_set):
        part = judge.evaluation_set if selection.of_test_rows else validation
        chosen &= part.positive | part.negative
        among = f" among the {'test' if selection.of_test_rows else 'validation'} rows"
    return SelectedRows(np.flatnonzero(chosen), f"{VERDICT_TEXTS[1][code]}{among}, by {rule}")
