"""A project's fits and imported predictions, each judged on the same cases."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.regression.cases import Cases, cases_key, cases_of, is_sandbox
from engine.analyses.regression.settings import LADDERS, Fit
from engine.analyses.rules.settings import Search
from engine.analyses.subgroups.search import outcome_of
from engine.analyses.subgroups.tasks import Outcome, Quest, candidates_beside
from engine.arrays import Floats
from engine.cache import kept_with_owner
from engine.data.target import no_target
from engine.evaluation.regression_errors import Misfit, conditional_means, misfit
from engine.formatting import clipped
from engine.learning.regression.curve_fits import Curve, Form, family_of
from engine.learning.regression.linear_terms import LinearFit
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.progress import Progress, part, unwatched
from engine.project.project import Project

LINEAR = "linear regression"
MISFIT_SEARCH = Search(Quality.WRACC, Direction.HIGHER, top=5)
_MOST_BINS = 15
_MOST_KEPT = 200


@dataclass(frozen=True, eq=False)
class Regressor:
    name: str
    training: Misfit | None
    """None for imported predictions."""
    validation: Misfit | None
    drawn: Floats
    """Its predictions of the drawn cases: held out, if it has a validation."""
    means: tuple[Floats, Floats]
    """The mean prediction and the mean actual value, in bins of the prediction, over all cases."""
    model: Curve | LinearFit | None = None
    fit: Fit | None = None


def regressors_of(project: Project, progress: Progress = unwatched) -> list[Regressor]:
    """The fits, the linear regression and the imported predictions, in that order."""
    cases = cases_of(project)
    fits = project.regression.fits if cases.x is not None else ()
    forms, kept = list(dict.fromkeys(each.form for each in fits)), _kept(cases)
    if len(kept) > _MOST_KEPT:
        kept.clear()
    for done, form in enumerate(forms):
        wanted = {*ladder(form, cases), *(each.complexity for each in fits if each.form is form)}
        _judge_fits(
            cases, form, wanted, part(progress, done / (len(forms) + 1), (done + 1) / (len(forms) + 1))
        )
    if cases.design and LINEAR not in kept:
        features = cases.design.features
        model = LinearFit(
            features, cases.design.powers, cases.y, part(progress, len(forms) / (len(forms) + 1), 1)
        )
        kept[LINEAR] = replace(
            _judged(cases, LINEAR, model(features), model.held_out(features, cases.y)), model=model
        )
    for name in set(cases.imported) - {key[0] for key in kept if isinstance(key, tuple)}:
        kept[name,] = _judged(cases, name, None, cases.imported[name])
    return [
        kept[key] for key in (*fits, *[LINEAR] * bool(cases.design), *((name,) for name in cases.imported))
    ]


def inks_of(project: Project, cases: Cases) -> list[int]:
    """For each of the regressors."""

    def is_judged(model: Fit | str | None) -> bool:
        if isinstance(model, Fit):
            return cases.x is not None
        return model in cases.imported if model else bool(cases.design)

    return [ink for model, ink in project.regression.coloured if is_judged(model)]


def current_place(project: Project, regressors: list[Regressor]) -> int:
    return min(project.regression.current, len(regressors) - 1)


def ladder(form: Form, cases: Cases) -> list[int]:
    """The complexities that are all worked out beforehand, so that a drag only looks them up."""
    return [each for each in LADDERS[form] if each <= max(len(cases.y), 2)]


def rungs(form: Form, cases: Cases) -> list[Regressor]:
    _judge_fits(cases, form, ladder(form, cases), unwatched)
    return [_kept(cases)[Fit(form, each)] for each in ladder(form, cases)]


def regression_groundwork(project: Project) -> Hashable:
    view = project.regression
    if is_sandbox(project):
        return None
    fits = frozenset(each.form if each.complexity in LADDERS[each.form] else each for each in view.fits)
    return cases_key(project), fits, view.wants_misfits and (view.fits, view.current, project.resampling.seed)


def misfit_quest(project: Project, regressor: Regressor) -> Quest:
    """The subgroups in which its errors are large."""
    cases, dataset = cases_of(project), project.own_dataset
    assert dataset is not None
    sizes, count = np.bincount(cases.rows, minlength=dataset.rows), project.roles.count
    sums = np.bincount(cases.rows, _absolute_errors(cases, regressor), dataset.rows)
    values = sums / np.where(sizes > 0, sizes, np.nan)
    return Quest(
        dataset,
        (cases, regressor.fit, regressor.name),
        f"absolute error of {clipped(regressor.name)}",
        values,
        False,
        sizes if count else None,
        candidates_beside(dataset, no_target(dataset), (cases.y_name, count, *cases.imported), ()),
        project.roles.ignore_case,
    )


@kept_with_owner(size=1)
def _absolute_errors(cases: Cases, regressor: Regressor) -> Floats:
    fit, model, judged = regressor.fit, regressor.model, regressor.validation or regressor.training
    if judged and not judged.sse:
        return np.zeros(len(cases.y))
    if fit and cases.x is not None:
        family = family_of(fit.form, cases.x, cases.y, fit.complexity)
        held_out, fitted = family.held_out(fit.complexity), family.fitted(fit.complexity)
    elif isinstance(model, LinearFit) and cases.design:
        held_out, fitted = model.held_out(cases.design.features, cases.y), model(cases.design.features)
    else:
        held_out, fitted = None, cases.imported[regressor.name]
    return np.abs(cases.y - (fitted if held_out is None else held_out))


@kept_with_owner(size=1)
def _kept(cases: Cases) -> dict[Hashable, Regressor]:
    return {}


def _judge_fits(cases: Cases, form: Form, complexities: Iterable[int], progress: Progress) -> None:
    kept = _kept(cases)
    if cases.x is None or not (
        lacking := sorted(each for each in complexities if Fit(form, each) not in kept)
    ):
        return
    progress(0)
    family = family_of(form, cases.x, cases.y, lacking[-1])
    for done, each in enumerate(lacking):
        progress((done + 1) / (len(lacking) + 1))
        judged = _judged(cases, form.named(each), family.fitted(each), family.held_out(each))
        kept[Fit(form, each)] = replace(judged, model=family.curve(each), fit=Fit(form, each))


def _judged(cases: Cases, name: str, fitted: Floats | None, held_out: Floats | None) -> Regressor:
    training, validation = (
        None if each is None else misfit(cases.y, each, cases.variance) for each in (fitted, held_out)
    )
    predicted = fitted if held_out is None else held_out
    assert predicted is not None
    drawn, bins = predicted[cases.drawn], min(_MOST_BINS, max(1, round(len(predicted) ** 0.5 / 2)))
    edges = np.sort(drawn)[np.arange(1, bins) * len(drawn) // bins]
    return Regressor(name, training, validation, drawn, conditional_means(predicted, cases.y, edges))


def misfits_of(
    project: Project, regressors: list[Regressor], progress: Progress = unwatched
) -> tuple[Quest, Outcome] | None:
    if is_sandbox(project) or not (project.regression.wants_misfits and regressors):
        return None
    quest = misfit_quest(project, regressors[current_place(project, regressors)])
    return quest, outcome_of(quest, MISFIT_SEARCH, project.resampling.seed, progress)
