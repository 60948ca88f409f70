"""A project's fits and imported predictions, each judged on the same cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.regression import predictors
from engine.analyses.regression.cases import (
    CaseInputs,
    CaseSource,
    RegressionCases,
    case_source,
    cases_of,
    is_sandbox,
)
from engine.analyses.regression.judging import Unjudged, judged
from engine.analyses.regression.large_errors import ErrorSearch, find_large_errors
from engine.analyses.regression.regressors import Regressor, Standings, best_of, standings_of
from engine.analyses.regression.settings import LADDERS, MAX_FITS, Fit, RegressionSettings
from engine.analyses.subgroups.settings import SearchSettings
from engine.analyses.subgroups.tasks import SearchResult, SubgroupTask
from engine.cache import weak_lru_cache
from engine.data.column_profiles import ColumnProfile
from engine.data.dataset import Dataset
from engine.data.numeric_columns import columns_of
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.linear_terms import LinearFit
from engine.progress import Progress, no_progress, part
from engine.project.project import Project
from engine.refusal import Refusal, attempt

LINEAR = "linear regression"


@dataclass(frozen=True)
class RegressionInputs:
    """The cases, and the models to judge on them."""

    dataset: Dataset | None
    cases: CaseSource
    forms: frozenset[Form]
    typed_fits: frozenset[Fit]
    """Those between or beyond the slider's stops. Moving along the stops changes no input."""
    error_search: ErrorSearch | None


@dataclass(frozen=True, eq=False)
class Regressions:
    """Models that were all judged on the same cases."""

    cases: RegressionCases
    ladders: dict[Form, list[Regressor]]
    """For each form in use, a fit at every stop of the slider."""
    typed: list[Regressor]
    others: list[Regressor]
    """The linear regression, and the imported predictions."""
    settled: Standings | None
    """Of those, where there are no fits to change under a drag."""

    def standings(self, regressors: Sequence[Regressor]) -> Standings | None:
        """How the models that `regressors` gave compare."""
        return self.settled if self.cases.x is None else standings_of(self.cases, regressors)

    def regressors(self, fits: Sequence[Fit]) -> list[Regressor]:
        """These fits, the linear regression and the imported predictions, in that order."""
        if self.cases.x is None:
            return self.others
        known = {each.fit: each for own in (*self.ladders.values(), self.typed) for each in own}
        # A stop is only lacking if it exceeds the number of cases, which are then few.
        return [*(known.get(fit) or _judge_fit(self.cases, fit) for fit in fits), *self.others]


@dataclass(frozen=True, eq=False)
class RegressionResult:
    """The data's columns, and the models or why there are none."""

    dataset: Dataset | None
    columns: tuple[ColumnProfile, ...]
    models: Regressions | Refusal
    large_errors: tuple[SubgroupTask, SearchResult] | Refusal | None = None


def regression_inputs(project: Project) -> RegressionInputs:
    """What the panel's models take."""
    settings = project.settings(RegressionSettings)
    search = None
    if settings.finds_large_errors and not is_sandbox(project):
        columns = project.settings(SearchSettings).features
        search = ErrorSearch(settings.fits, settings.picked, columns, project.seed)
    return RegressionInputs(
        dataset=project.data.own_dataset,
        cases=case_source(project),
        forms=frozenset(each.form for each in settings.fits),
        typed_fits=frozenset(each for each in settings.fits if each.complexity not in LADDERS[each.form]),
        error_search=search,
    )


def compute_regressions(inputs: RegressionInputs, progress: Progress) -> RegressionResult:
    """Fits and cross-validates every model, and searches the current one's errors if that was asked for."""
    columns = columns_of(inputs.dataset, progress=part(progress, 0, 0.2)) if inputs.dataset else ()
    search = inputs.error_search
    share = 0.7 if search else 1
    models = attempt(partial(_judge_all, inputs, part(progress, 0.2, share)))
    if isinstance(models, Refusal) or search is None or not isinstance(inputs.cases, CaseInputs):
        return RegressionResult(inputs.dataset, columns, models)
    if not (regressors := models.regressors(search.fits)):
        return RegressionResult(inputs.dataset, columns, models)
    picked = regressors[_place(search.picked, regressors)]
    found = attempt(
        partial(find_large_errors, inputs.cases, models.cases, picked, search, part(progress, share, 1))
    )
    return RegressionResult(inputs.dataset, columns, models, found)


def inks_of(project: Project, cases: RegressionCases) -> list[int]:
    """The colour of each of the regressors."""

    def is_judged(model: Fit | str | None) -> bool:
        if isinstance(model, Fit):
            return cases.x is not None
        return model in cases.imported if model else bool(cases.design)

    return [ink for model, ink in project.settings(RegressionSettings).coloured if is_judged(model)]


def current_place(project: Project, regressors: list[Regressor]) -> int:
    """The position of the model that is looked at."""
    return _place(project.settings(RegressionSettings).picked, regressors)


def complexities_for(form: Form, cases: RegressionCases) -> list[int]:
    """The complexities that are all worked out beforehand, so that a drag only looks them up."""
    return [each for each in LADDERS[form] if each <= max(len(cases.y), 2)]


def _place(current: int | None, regressors: list[Regressor]) -> int:
    if current is None:
        return regressors.index(best) if (best := best_of(regressors)) else 0
    return min(current, len(regressors) - 1)


def _judge_all(inputs: RegressionInputs, progress: Progress) -> Regressions:
    cases = cases_of(inputs.cases, part(progress, 0, 0.1))
    forms = [form for form in Form if form in inputs.forms and cases.x is not None]
    ends = np.linspace(0.1, 1, len(forms) + 2).tolist()
    ladders = {
        form: _judge_ladder(cases, form, progress=part(progress, start, end))
        for form, start, end in zip(forms, ends, ends[1:], strict=False)
    }
    rest = part(progress, ends[-2], ends[-2])
    typed = [_judge_fit(cases, fit, progress=rest) for fit in inputs.typed_fits if fit.form in forms]
    others = _judge_others(cases, progress=part(progress, ends[-2], 1))
    settled = None if forms else _settle(cases, progress=part(progress, 1, 1))
    return Regressions(cases, ladders, typed, others, settled)


@weak_lru_cache(size=1)
def _settle(cases: RegressionCases, *, progress: Progress) -> Standings | None:
    return standings_of(cases, _judge_others(cases, progress=progress), progress)


@weak_lru_cache(size=len(Form))
def _judge_ladder(cases: RegressionCases, form: Form, *, progress: Progress) -> list[Regressor]:
    return _judge_fits(cases, form, complexities_for(form, cases), progress)


@weak_lru_cache(size=2 * MAX_FITS)
def _judge_fit(cases: RegressionCases, fit: Fit, *, progress: Progress = no_progress) -> Regressor:
    return _judge_fits(cases, fit.form, [fit.complexity], progress)[0]


def _judge_fits(
    cases: RegressionCases, form: Form, complexities: list[int], progress: Progress
) -> list[Regressor]:
    family, predictions = predictors.of_curves(cases, form, complexities, part(progress, 0, 0.2))
    fits = [Unjudged(form.named(each), family.curve(each), Fit(form, each)) for each in complexities]
    return judged(cases, fits, predictions, part(progress, 0.2, 1))


@weak_lru_cache(size=1)
def _judge_others(cases: RegressionCases, *, progress: Progress) -> list[Regressor]:
    others = []
    if design := cases.design:
        model = LinearFit(design.columns, design.powers, cases.y, cases.weights, part(progress, 0, 0.2))
        predictions = predictors.of_linear_fit(cases, model)
        others += judged(cases, [Unjudged(LINEAR, model)], predictions, part(progress, 0.2, 0.5))
    for done, (name, predicted) in enumerate(cases.imported.items()):
        share = (1 + done / len(cases.imported)) / 2
        others += judged(
            cases, [Unjudged(name)], predictors.of_column(predicted), part(progress, share, share)
        )
    return others
