"""Models of many classes side by side, and a verdict that admits a tie."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.analyses.common.actions import ModelAction
from engine.charts import Axis, Chart, Dots, Label, Line, Mark, Scale
from engine.evaluation.uncertainty.means import Mean
from engine.findings import Cell, Header, Table, interval_cell, number_cell
from engine.formatting import Real, fixed, format_number, join_words, p_value, percent, plural, span, truncate
from engine.palette import Tone
from engine.project.models.class_comparison import ClassComparison
from engine.project.models.class_standing import Standing
from engine.terms import term

MODELS = "classifiers"

_MAX_NAMED = 2
_LEAST_ROWS = 3


def with_rivals(comparison: ClassComparison, name: str) -> str:
    """A headline on how often a model is right, and how it stands among the others."""
    standing = comparison.standing
    table = comparison.plain[name].table
    cases = plural(round(table.total), "test case" if comparison.choosing else "case")
    if comparison.judged.groups is not None:
        cases += f" in {plural(round(comparison.judged.units.size), 'group')}"
    right = f"{truncate(name)} is right on {percent(table.accuracy)} of {cases}"
    losses = standing.losses
    place = standing.names.index(name)
    joint = f"; its cost of {format_number(losses.means[place].value)} is" if comparison.has_costs else ","
    better, worse = ("below", "above") if comparison.has_costs else ("ahead of", "behind")

    def named(places: Sequence[int]) -> str:
        rivals = [
            f"{truncate(standing.names[each], 40)} ({_figure(comparison, losses.means[each].value)})"
            for each in sorted(places, key=lambda each: losses.means[each].value)
        ]
        return join_words(rivals, most=_MAX_NAMED)

    if place != losses.best:
        how = f"clearly {worse if place in losses.beaten else better}"
        if place in losses.tied:
            how = "within chance of"
        return f"{right}{joint} {how} {named([losses.best])}."
    if losses.ahead:
        return f"No clear winner: {right}{joint} clearly {worse} {named(losses.ahead)}."
    if not standing.beats_constant:
        figure = _figure(comparison, standing.constant_cost)
        return f"{right}{joint} not clearly {better} {always(comparison)} ({figure})."
    if losses.tied:
        return f"No clear winner: {right}{joint} within chance of {named(losses.tied)}."
    return f"{right}{joint} clearly {better} {named(losses.beaten)}." if losses.beaten else f"{right}."


def always(comparison: ClassComparison) -> str:
    """The cheapest rule that needs no model."""
    return (
        f"always predicting {truncate(comparison.multiclass_set.classes[comparison.standing.constant], 30)}"
    )


def names_of(standing: Standing, places: Sequence[int]) -> str:
    """Some of the models, as they read in a sentence."""
    return join_words([truncate(standing.names[each]) for each in places], most=_MAX_NAMED + 1)


def choosing_row(comparison: ClassComparison) -> str:
    """What to call one of the rows that choose the best model."""
    return "held-out training row" if comparison.held_out else "validation row"


def how_chosen(comparison: ClassComparison) -> list[str]:
    """A sentence on the rows that chose the best model, if they are not those that judge it."""
    if comparison.choosing is None or len(comparison.plain) < 2:
        return []
    rows = plural(len(comparison.choosing.rows), choosing_row(comparison))
    return [f"{truncate(comparison.standing.best)} was chosen on {rows}; every figure is of the test rows."]


def how_tested(comparison: ClassComparison) -> str:
    """A sentence on the tests behind the verdict."""
    judged = comparison.judged
    unit = (
        "the same cases" if judged.groups is None else f"the same {plural(round(judged.units.size), 'group')}"
    )
    rivals = ", allowing for the number of models" if len(comparison.plain) > 2 else ""
    return f"Models are told apart by paired tests on {unit}, at the 5% level{rivals}."


def models_table(comparison: ClassComparison, current: str) -> Table:
    """A row for each model, the best first."""
    standing = comparison.standing
    losses = standing.losses
    has_costs = comparison.has_costs
    has_scores = any(each.areas for each in comparison.plain.values())
    has_log_loss = any(each.errors[1] is not None for each in comparison.plain.values())
    write: Callable[[Real], str] = format_number if has_costs else percent

    def against_the_best(place: int) -> list[Cell]:
        if place == losses.best:
            best = "chosen" if comparison.choosing else "best" if losses.told_apart else "tied"
            return [Cell(""), Cell(""), Cell(""), Cell(best, strong=True)]
        gap = losses.between(place, losses.best)
        verdict = "worse" if place in losses.beaten else "better" if place in losses.ahead else "tied"
        return [
            number_cell(gap.difference, write),
            interval_cell(gap.interval, write),
            number_cell(gap.p_holm, p_value, undefined_when="there are too few cases"),
            Cell(verdict, strong=verdict != "worse"),
        ]

    def row(place: int) -> list[Cell]:
        name = standing.names[place]
        own = comparison.plain[name]
        why = "the model gives no probabilities"
        return [
            model_cell(name, place, current),
            number_cell(own.table.accuracy, percent),
            interval_cell(comparison.accuracy(name).interval, percent),
            number_cell(own.table.average(own.table.recalls, weighted=False), percent),
            *([number_cell(own.auc, fixed, undefined_when="it gives no scores")] if has_scores else []),
            *([number_cell(own.errors[1], undefined_when=why)] if has_log_loss else []),
            *([number_cell(losses.means[place].value)] if has_costs else []),
            *against_the_best(place),
        ]

    gap = "cost per case" if has_costs else "error rate"
    best = truncate(standing.best)
    headers = [
        Header("Model"),
        Header("Accuracy", True),
        Header("95% interval", True, "Of the accuracy"),
        Header(term("Average recall"), True),
        *([Header("AUC", True, "Hand and Till's")] if has_scores else []),
        *([Header("Log loss", True)] if has_log_loss else []),
        *([Header("Cost", True, "Per case, by the Bayes rule if it has one")] if has_costs else []),
        Header("Extra cost" if has_costs else "Extra errors", True, f"Its {gap} less that of {best}"),
        Header("95% interval", True, "Of that difference, for this pair alone"),
        Header("p", True, "Of a paired test, allowing for the number of models (Holm)"),
        Header("Verdict", True),
    ]
    return Table.of(MODELS, "Models side by side", headers, [row(each) for each in _in_order(standing)])


def model_cell(name: str, colour: int, current: str) -> Cell:
    """A model's name, which a click makes the current one."""
    hint = f"{name}. Click to look at it."
    return Cell(name, hint=hint, swatch=colour, strong=name == current, action=ModelAction(name))


def models_chart(comparison: ClassComparison) -> Chart:
    """Each model's accuracy or, with costs, its cost per case, in its interval."""
    standing = comparison.standing
    has_costs = comparison.has_costs
    write: Callable[[Real], str] = format_number if has_costs else percent
    means = standing.losses.means if has_costs else list(map(comparison.accuracy, standing.names))
    ends = [end for each in means for end in _ends(each)]
    room = 0.3 * (max(ends) - min(ends)) or 0.05
    low = min(ends) - room
    high = max(ends) + room
    if not has_costs:
        low = max(low, 0)
        high = min(high, 1)
    marks = list[Mark]()
    for row, place in enumerate(_in_order(standing)):
        mean = means[place]
        y = np.full(2, -row - 0.68)
        interval = f" ({span(mean.interval, write)})" if mean.interval else ""
        text = f"{truncate(standing.names[place], 40)}: {write(mean.value)}{interval}"
        is_left = mean.value < (low + high) / 2
        marks += [
            Line(f"interval {place}", np.array(_ends(mean)), y, place, 3),
            Dots(f"model {place}", np.array([mean.value]), y[:1], place, 11),
            Label(
                f"name {place}",
                _ends(mean)[not is_left],
                -row - 0.3,
                text,
                Tone.TEXT,
                "right" if is_left else "left",
                1,
            ),
        ]
    measure = "Cost per case" if has_costs else "Accuracy"
    return Chart(
        "classifiers plot",
        f"{measure} of each model",
        Axis(measure, low, high, Scale.NUMBER if has_costs else Scale.SHARE, padding=0.02, zooms=False),
        Axis("", -max(len(means), _LEAST_ROWS), 0, padding=0.02, zooms=False, names=("",)),
        tuple(marks),
        hint="Intervals can overlap and the paired test still tell two models apart.",
        caption=f"Each model's {measure.lower()}, with its 95% interval.",
    )


def _ends(mean: Mean) -> tuple[float, float]:
    return mean.interval or (mean.value, mean.value)


def _in_order(standing: Standing) -> list[int]:
    losses = standing.losses
    return sorted(
        range(len(standing.names)), key=lambda each: (each != losses.best, losses.means[each].value)
    )


def _figure(comparison: ClassComparison, loss: float) -> str:
    return format_number(loss) if comparison.has_costs else percent(1 - loss)
