"""The search for subgroups in which one model's errors are large."""

from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.regression import predictors
from engine.analyses.regression.cases import CaseInputs, RegressionCases
from engine.analyses.regression.regressors import Regressor
from engine.analyses.regression.settings import Fit
from engine.analyses.subgroups.search import search_subgroups
from engine.analyses.subgroups.settings import SearchSettings
from engine.analyses.subgroups.tasks import SearchResult, SubgroupTask, profiles_beside, weights_for
from engine.arrays import Floats, Ints
from engine.data.target import no_target
from engine.formatting import truncate
from engine.learning.regression.linear_terms import LinearFit
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.progress import Progress, part
from engine.project.settings.feature_choice import FeatureChoice

_SEARCH = SearchSettings(Quality.WRACC, Direction.HIGHER, top=5)


@dataclass(frozen=True)
class ErrorSearch:
    """Whose errors are searched, and in which columns."""

    fits: tuple[Fit, ...]
    picked: int | None
    columns: FeatureChoice
    """Those of the Subgroups panel."""
    seed: int


def find_large_errors(
    inputs: CaseInputs, cases: RegressionCases, regressor: Regressor, search: ErrorSearch, progress: Progress
) -> tuple[SubgroupTask, SearchResult]:
    """Searches the absolute errors of the judged rows."""
    dataset = inputs.points.dataset
    roles = inputs.points.roles
    errors = _absolute_errors(cases, regressor, part(progress, 0, 0.2))
    is_judged = cases.holdout.is_judged
    rows = cases.used.rows_of(np.flatnonzero(is_judged))
    sizes = np.bincount(rows, minlength=dataset.rows)
    progress(0.2)
    task = SubgroupTask(
        dataset=dataset,
        subject=f"absolute error of {truncate(regressor.name)}",
        values=np.bincount(rows, errors[is_judged], dataset.rows) / np.where(sizes > 0, sizes, np.nan),
        is_binary=False,
        counts=sizes if roles.count else None,
        profiles=profiles_beside(dataset, no_target(dataset), roles, (cases.y_name, *cases.imported), ()),
        weights=weights_for(dataset, roles),
        ignore_case=roles.ignore_case,
    )
    settings = replace(_SEARCH, named=search.columns.named, dropped=search.columns.dropped)
    return task, search_subgroups(task, settings, search.seed, part(progress, 0.2, 1))


def _absolute_errors(cases: RegressionCases, regressor: Regressor, progress: Progress) -> Floats:
    """Held out, if the model can be."""
    errors = np.zeros(len(cases.y))
    overall = regressor.validation or regressor.training
    if overall and not overall.sse:
        return errors
    if fit := regressor.fit:
        predictions = predictors.of_curves(cases, fit.form, [fit.complexity], part(progress, 0, 0.5))[1]
    elif isinstance(regressor.model, LinearFit):
        predictions = predictors.of_linear_fit(cases, regressor.model)
    else:
        predictions = predictors.of_column(cases.imported[regressor.name])

    def fill(places: Ints, predicted: Floats) -> int:
        errors[places] = np.abs(predicted[0] - cases.y[places])
        return len(places)

    rest = part(progress, 0.5, 0.5)
    for make in predictions.rounds if regressor.validation else [lambda _: predictions.fitted]:
        make(rest).summed(fill, cases.holdout.is_judged, rest)
    return errors
