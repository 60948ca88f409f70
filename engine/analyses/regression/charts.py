"""The scatter with its fits, error against complexity, and the residuals."""

from functools import partial

import numpy as np

from engine.analyses.regression.actions import SandboxPoint
from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.computation import Regressions, complexities_for
from engine.analyses.regression.regressors import Regressor, best_of
from engine.analyses.regression.settings import SANDBOX_SIDE, Fit
from engine.analyses.regression.verdict import judged_rows, opening
from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.charts import (
    Axis,
    Chart,
    Dots,
    LegendEntry,
    Line,
    Mark,
    Pointer,
    PointHandle,
    Readout,
    VLineHandle,
)
from engine.formatting import format_number, percent, truncate
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.linear_terms import LinearFit
from engine.learning.regression.steps import Staircase
from engine.palette import Tone

_POINT_HINT = "Drag it, or drag it off the plot to remove it."


def axis_over(label: str, *values: Floats) -> Axis:
    """An axis that holds all of the values, with a little room."""
    low = min(float(each.min()) for each in values)
    high = max(float(each.max()) for each in values)
    room = 0 if high - low > 1e-9 * max(abs(low), abs(high), 1e-200) else abs(low) / 20 or 1
    return Axis(truncate(label, 50), low - room, high + room)


@weak_lru_cache(size=2)
def scatter(cases: RegressionCases) -> tuple[Axis, Axis, Dots]:
    """The two axes and the dots of the target against the feature."""
    assert cases.x is not None
    x = cases.x[cases.drawn]
    y = cases.y[cases.drawn]
    box = [np.array([0.0, SANDBOX_SIDE])] if cases.is_sandbox else []
    dots = Dots("points", x, y, Tone.FAINT if len(x) > 50 else Tone.MUTED, _dot_size(len(x)))
    return axis_over(cases.x_name, x, *box), axis_over(cases.y_name, y, *box), dots


def fits_chart(
    cases: RegressionCases, regressors: list[Regressor], inks: list[int], current: int | None
) -> Chart:
    """The scatter with each fit's curve."""
    across, up, dots = scatter(cases)
    is_sandbox = cases.is_sandbox
    curves = {place: each for place, each in enumerate(regressors) if each.fit}
    places = enumerate(zip(dots.x.tolist(), dots.y.tolist(), strict=True)) if is_sandbox else ()
    return Chart(
        "fits",
        f"{up.label} against {across.label}",
        across,
        up,
        (dots, *(_curve(each, inks[place], place == current, across, up) for place, each in curves.items())),
        tuple(
            PointHandle(SandboxPoint(n), "point", _POINT_HINT, x, y, Tone.TEXT, size=10)
            for n, (x, y) in places
        ),
        tuple(LegendEntry(each.name, inks[place], "solid") for place, each in curves.items()),
        hint="Click to add a point. Drag one to move it."
        if is_sandbox
        else "Point at the plot to read the fits.",
        readout=partial(_predictions_at, list(curves.values()), across.label, is_sandbox),
        caption=_explained(cases, list(curves.values())),
    )


def complexity_chart(models: Regressions, fit: Fit, ink: int) -> Chart:
    """The training and the held-out error at each stop of the slider, with a line at this fit."""
    across, up, marks, legend, caption = _complexity_plot(models, fit.form, ink)
    steps = complexities_for(fit.form, models.cases)
    place = float(np.interp(fit.complexity, steps, np.arange(len(steps)))) + 0.5
    line = VLineHandle(
        "complexity",
        "complexity",
        f"{fit.form.named(fit.complexity)}. Drag it to change the fit.",
        place,
        Tone.ACCENT,
    )
    return Chart(
        "complexity",
        "Error against complexity",
        across,
        up,
        marks,
        (line,),
        legend,
        hint="Drag the line to change the fit.",
        caption=caption,
    )


def residuals_chart(
    cases: RegressionCases, regressors: list[Regressor], inks: list[int], current: int, *, of_actual: bool
) -> Chart:
    """The current model's cases, and every model's conditional mean."""
    own = regressors[current]
    worst, worst_predicted = own.worst
    if cases.judged.size < 4 * len(worst):
        worst, worst_predicted = worst[:0], worst_predicted[:0]
    predicted = np.concatenate((own.drawn, worst_predicted))
    actual = cases.y[np.concatenate((cases.drawn, worst))]
    heights = actual if of_actual else actual - predicted
    means = [(each.means[0], each.means[1] - (0 if of_actual else each.means[0])) for each in regressors]
    name = truncate(own.name, 30)
    across = axis_over(f"Predicted by {name}", predicted, actual if of_actual else predicted)
    up = (
        axis_over(cases.y_name, predicted, actual)
        if of_actual
        else axis_over("Residual: actual − predicted", heights, -heights)
    )
    drawn = len(own.drawn)
    ends = np.array(across.limits)
    marks: list[Mark] = [
        Dots("cases", own.drawn, heights[:drawn], Tone.FAINT, _dot_size(drawn)),
        Dots("worst", worst_predicted, heights[drawn:], Tone.TEXT, _dot_size(drawn) + 1),
        Line("no error", ends, ends if of_actual else np.zeros(2), Tone.MUTED, 1, "dashed"),
    ]
    for place, (x, y) in enumerate(means):
        x = _near(x, across)
        y = _near(y, up)
        marks += [
            Line(f"mean {place}", x, y, inks[place], 3 if place == current else 1.5),
            Dots(f"means {place}", x, y, inks[place], 6),
        ]
    legend = [
        LegendEntry(judged_rows(cases), Tone.FAINT, "circle", "" if own.validation else "in training"),
        *([LegendEntry(f"the {len(worst)} worst", Tone.TEXT, "circle")] if len(worst) else []),
        *(
            LegendEntry(truncate(each.name, 30), inks[place], "solid", "mean")
            for place, each in enumerate(regressors)
        ),
    ]
    return Chart(
        "against actual" if of_actual else "residuals",
        f"{'Actual against predicted' if of_actual else 'Residuals'}: {truncate(own.name)}",
        across,
        up,
        tuple(marks),
        legend=tuple(legend),
        hint="The dashed line is a perfect prediction. A model is biased where its mean leaves it.",
        caption=_worst_miss(cases, own) if of_actual else _largest_bias(own),
    )


def _explained(cases: RegressionCases, fits: list[Regressor]) -> str:
    best = best_of(fits)
    x, y = truncate(cases.x_name, 30), truncate(cases.y_name, 30)
    if best is None or best.validation is None or (r2 := best.validation.r2 or 0) <= 0:
        return f"No curve along {x} is shown to explain any of the variance of {y}."
    return f"On held-out points, {best.name} in {x} explains {percent(r2)} of the variance of {y}."


def _worst_miss(cases: RegressionCases, own: Regressor) -> str:
    worst, predicted = own.worst
    if not len(worst):
        return f"{opening(own)} predicts every value exactly."
    return (
        f"Points on the dashed line are predicted exactly; the worst miss of {truncate(own.name, 30)} is "
        f"{format_number(predicted[0])} for an actual {format_number(cases.y[worst[0]])}."
    )


def _largest_bias(own: Regressor) -> str:
    predicted, actual = own.means
    place = int(np.abs(actual - predicted).argmax())
    return (
        f"The mean residual of {truncate(own.name, 30)} is furthest from 0 where it predicts about "
        f"{format_number(predicted[place])}, and is "
        f"{format_number(actual[place] - predicted[place], 2)} there."
    )


@weak_lru_cache(size=2)
def _complexity_plot(
    models: Regressions, form: Form, ink: int
) -> tuple[Axis, Axis, tuple[Mark, ...], tuple[LegendEntry, ...], str]:
    cases = models.cases
    fits = models.ladders[form]
    training, validation = (
        np.array([errors.rmse if (errors := getattr(each, kind)) else np.nan for each in fits])
        for kind in ("training", "tuning")
    )
    top = min(float(np.nanmax([*training, *validation])), 2.5 * cases.every.variance**0.5) or 1
    up = Axis(f"RMSE of {truncate(cases.y_name, 36)}", 0, top, zooms=False)
    places = np.arange(0.5, len(fits), dtype=np.float64)
    marks: list[Mark] = []
    for key, errors, colour in (("training", training, Tone.MUTED), ("validation", validation, ink)):
        x = places[~np.isnan(errors)]
        y = _near(errors[~np.isnan(errors)], up)
        marks += [
            Line(key, x, y, colour, dash="dashed" if key == "training" else "solid"),
            Dots(f"{key} dots", x, y, colour, 6),
        ]
    held_out = "validation" if cases.choosing is not None else cases.holdout.part or "cross-validated"
    caption = "The training error against complexity. There are too few points to hold any out."
    legend = [LegendEntry(held_out, ink, "solid"), LegendEntry("training", Tone.MUTED, "dashed")]
    if best := best_of(fits[:: -1 if form is Form.NEIGHBOURS else 1]):
        at = slice(fits.index(best), fits.index(best) + 1)
        marks.append(Dots("best", places[at], validation[at], Tone.TEXT, 12, "diamond"))
        least = format_number(validation[at][0])
        legend.append(LegendEntry(f"lowest: {best.name}", Tone.TEXT, "diamond", least))
        caption = f"The {held_out} RMSE is lowest for {best.name}, at {least}; the training RMSE is dashed."
    label = "Neighbours (fewer make a more complex fit)" if form is Form.NEIGHBOURS else form.setting
    across = Axis(
        label, 0, len(fits), padding=0, zooms=False, names=tuple(map(str, complexities_for(form, cases)))
    )
    return across, up, tuple(marks), tuple(legend), caption


@weak_lru_cache(size=2)
def _curve(regressor: Regressor, ink: int, is_current: bool, across: Axis, up: Axis) -> Line:
    model = regressor.model
    x = np.linspace(*across.limits, 700)
    assert model is not None
    assert not isinstance(model, LinearFit)
    if isinstance(model, Staircase):
        x = np.repeat([x[0], *model.edges, x[-1]], 2)[1:-1]
        y = np.repeat(model.levels, 2)
    else:
        y = model(x)
    return Line(
        f"fit {ink}", x, _near(y, up), ink, 3 if is_current else 2, "solid" if model.is_unique else "dotted"
    )


def _near(values: Floats, axis: Axis) -> Floats:
    """Far outside the plot, a line is slow to draw and can overflow."""
    room = 3 * (axis.high - axis.low)
    return np.clip(np.nan_to_num(values), axis.low - room, axis.high + room)


def _dot_size(count: int) -> float:
    return 7 if count <= 50 else 5 if count <= 600 else 3.5


def _predictions_at(fits: list[Regressor], name: str, is_sandbox: bool, pointer: Pointer) -> Readout:
    at = np.array([pointer.x])
    values = [
        f"{each.name} {format_number(each.model(at)[0], 4)}"
        for each in fits
        if each.model and not isinstance(each.model, LinearFit)
    ]
    return Readout(f"At {name} = {format_number(pointer.x, 5)}: {', '.join(values)}", is_clickable=is_sandbox)
