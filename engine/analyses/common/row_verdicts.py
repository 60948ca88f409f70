"""The Decision and the Result that Data shows beside each row."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.analyses.common.wording import OUTCOME_NAMES
from engine.arrays import Ints
from engine.data.evaluation_set import EvaluationSet, ModelScores
from engine.evaluation.contingency import Outcome
from engine.findings import Cell
from engine.project.project import Project

VERDICTS = "Decision", "Result"
OUTCOMES = tuple(Outcome)
_LEFT_OUT = len(OUTCOMES)
VERDICT_TEXTS = (
    (*("flagged" if outcome.flagged else "not flagged" for outcome in OUTCOMES), "left out"),
    (*(f"{OUTCOME_NAMES[outcome]} ({outcome.name})" for outcome in OUTCOMES), "left out"),
)
"""The texts of the Decision and the Result column, for each outcome's code."""


@dataclass(frozen=True)
class Judge:
    """The model and threshold by which each row is flagged."""

    evaluation_set: EvaluationSet
    model: ModelScores
    threshold: float | None

    def codes(self, rows: Ints | slice = slice(None)) -> NDArray[np.int8]:
        """Each row's position in `Outcome`, or one past the end if it is left out."""
        positive = self.evaluation_set.positive[rows]
        negative = self.evaluation_set.negative[rows]
        if validation := validation_on_show(self.evaluation_set):
            positive = positive | validation.positive[rows]
            negative = negative | validation.negative[rows]
        codes = 2 * negative.view(np.int8) + ~self.model.flags(self.threshold, rows)
        return np.where(positive | negative, codes, np.int8(_LEFT_OUT))


def judge_of(project: Project) -> Judge | None:
    """The current model at its threshold. None without one."""
    project = project.on_test_rows
    current = project.decision.current if project.decision else None
    if project.evaluation_set is None or current is None or current.candidate.scored is None:
        return None
    return Judge(project.evaluation_set, current.candidate.scored, current.point.threshold)


def verdict_cell(verdict: int, code: int) -> Cell:
    """`verdict` is 0 for the Decision and 1 for the Result."""
    is_error = code < _LEFT_OUT and OUTCOMES[code].flagged != OUTCOMES[code].positive
    return Cell(VERDICT_TEXTS[verdict][code], strong=is_error and verdict == 1, muted=code == _LEFT_OUT)


def validation_on_show(judged: EvaluationSet) -> EvaluationSet | None:
    """The validation rows, if there are any and they are in the data set on show, not in a training file."""
    return judged.validation if judged.validation and judged.validation.dataset is judged.dataset else None
