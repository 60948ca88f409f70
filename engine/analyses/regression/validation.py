"""How regressions are judged where rows are parted, grouped, dated or weighted."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.roles import Roles
from engine.data.rows.row_facts import groups_of, times_of, weights_in
from engine.data.rows.splits import rows_to_judge, split_of
from engine.evaluation.regression_errors import RegressionErrors, regression_errors
from engine.formatting import truncate
from engine.learning.folds import Round, forward_rounds, rounds_of
from engine.refusal import Refusal

_FOLDS = 10
_STRETCHES = 5


@dataclass(frozen=True, eq=False)
class Holdout:
    """Which cases are judged, by fits to which others. By default each is, by a fit to all the rest."""

    rounds: list[Round] | None = None
    judged: Ints | None = None
    weights: Floats | None = None
    """Of every case."""
    notes: tuple[str, ...] = ()

    def predictions(self, fit_and_predict: Callable[[Ints, Ints], Floats], fitted: Floats) -> Floats:
        """Each judged case's value by a fit that did not see it. The others keep their `fitted` values."""
        predicted = fitted.copy()
        for learned, scored in self.rounds or ():
            predicted[scored] = fit_and_predict(learned, scored)
        return predicted

    def errors(self, y: Floats, predicted: Floats, cases: Ints | None) -> RegressionErrors:
        """The errors on some of the cases, or on all."""
        rows = slice(None) if cases is None else cases
        actual = y[rows]
        weights = None if self.weights is None else self.weights[rows] / (self.weights[rows].mean() or 1)
        spread = np.average((actual - np.average(actual, weights=weights)) ** 2, weights=weights)
        return regression_errors(actual, predicted[rows], float(spread) if np.ptp(actual) else 0.0, weights)


def holdout_of(dataset: Dataset, roles: Roles, rows: Ints, *, has_fits: bool) -> Holdout:
    """The holdout of the cases in `rows`, under the roles. Imported predictions need no rounds."""
    wanted, notes = rows_to_judge(dataset, roles)
    is_judged = wanted[rows]
    weights = None
    if roles.weight is not None:
        weights = weights_in(dataset.column(roles.weight), dataset)[0][rows]
        is_judged &= weights > 0
        notes.append(f"The errors are weighted by {truncate(roles.weight)}. The fits take each row alike.")
    rounds, how = _rounds(dataset, roles, rows) if has_fits else (None, [])
    if rounds is not None:
        is_judged &= np.isin(np.arange(len(rows)), np.concatenate([[], *(scored for _, scored in rounds)]))
    if not is_judged.any():
        raise Refusal(
            "No row is left to judge the models on, under the roles of these columns. Choose others."
        )
    return Holdout(rounds, None if is_judged.all() else np.flatnonzero(is_judged), weights, (*notes, *how))


def _rounds(dataset: Dataset, roles: Roles, rows: Ints) -> tuple[list[Round] | None, list[str]]:
    split = split_of(dataset, roles)
    if split and split.learning is not split.judged:
        learned, scored = (np.flatnonzero(each[rows]) for each in (split.learning, split.judged))
        return [(learned, scored)] if len(learned) and len(scored) else [], []
    groups = groups_of(dataset, roles.group)
    own = None if groups is None else groups[rows]
    if (times := times_of(dataset, roles.time)) is not None:
        note = f"Each stretch of {truncate(roles.time or '')} is predicted by a fit to the earlier ones."
        return forward_rounds(times[rows], own, _STRETCHES), [note]
    if own is None:
        return None, []
    folds = np.unique(own, return_inverse=True)[1] % _FOLDS
    note = f"Each {truncate(roles.group or '')} is predicted by a fit to other ones."
    return [each for each in rounds_of(folds) if len(each[0])], [note]
