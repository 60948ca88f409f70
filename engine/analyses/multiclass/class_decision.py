"""The decision among many classes: a cost matrix, and the Bayes rule against the most probable class."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from engine.analyses.common import wording
from engine.analyses.common.actions import ModelAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass import class_matrix, class_verdict, triangle
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.class_grids import MAX_PRINTED, Counted, square
from engine.analyses.multiclass.selection import ClassCell, confusion_name, selected_cell
from engine.arrays import Floats, Mask
from engine.charts import Mark
from engine.data.multiclass_set import Classifier
from engine.evaluation.class_scores import bayes_leaders, highest
from engine.findings import Cell, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import as_typed, format_number, join_words, percent, span, truncate
from engine.gestures import CellClick, CellEdit, Click, Drag, Gesture, Nudge
from engine.palette import Tone
from engine.progress import Progress
from engine.project import edits
from engine.project.models.class_comparison import (
    ClassComparison,
    ComparisonInputs,
    compare_classifiers,
    comparison_inputs,
    cost_matrix,
    is_quick_comparison,
)
from engine.project.models.multiclass import classes_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings, CostTab
from engine.refusal import Refusal
from engine.typed import parse_signed
from engine.typed_lists import parse_probabilities

COSTS = "class costs"
PLAIN = "most probable"
BAYES = "by the Bayes rule"
TAB_TABLES = {CostTab.BAYES: BAYES, CostTab.PLAIN: PLAIN}
_NO_POSTERIORS = "the model gives no probabilities"
_COST_HINT = "The sum of each cell's count times its cost, over the number of cases, with its 95% interval"
_TOO_MANY_FOR_LUCK = 20
_STEP = 0.012
_MAX_NAMED = 3


@dataclass(frozen=True)
class CostAction:
    """A cell of the cost matrix."""

    actual: str
    predicted: str


def present(project: Project, comparison: ClassComparison | None) -> Finding:
    """Which model and rule to use, the costs, and the expected costs of one case."""
    settings = project.settings(ClassSettings)
    classes = _classes(project, comparison)
    model = comparison.current(settings.model) if comparison else None
    costs = cost_matrix(classes, settings.costs)
    posterior = posterior_of(project, comparison)
    tables = [_costs(project, classes, costs), _risks(classes, costs, posterior)]
    dots: tuple[Mark, ...] = ()
    if comparison and model:
        found = _verdict(comparison)
        tables = [tables[0], _models(comparison, model), *_both_tables(project, comparison, model), tables[1]]
        if len(classes) == 3:
            dots = triangle.row_dots(comparison.multiclass_set, model.name)
    elif comparison:
        found = Finding(class_matrix.no_model_yet(project, comparison), invitation=class_matrix.NO_MODEL)
    else:
        cost = class_matrix.typed_confusion(settings.table).cost(costs)
        found = Finding(f"At these costs, the typed confusion matrix costs {format_number(cost)} a case.")
    is_of_row = _row_posterior(project, comparison) is not None
    row = project.dataset.place(settings.row) if project.dataset and settings.row is not None else ""
    asides = [_about_the_posterior(row if is_of_row else "these probabilities", classes, costs, posterior)]
    if row and model and not is_of_row:
        asides.insert(0, f"{truncate(model.name)} gives no probabilities for {row}.")
    return replace(
        found,
        asides=tuple(asides),
        charts=(triangle.triangle_chart(classes, costs, posterior, dots),) if len(classes) == 3 else (),
        tables=tuple(tables),
    )


def tabs_for(project: Project, finding: Finding) -> tuple[list[CostTab], CostTab]:
    """The views that have something to show, and the one that is shown."""
    tabs = [CostTab.ONE_CASE, *(tab for tab, key in TAB_TABLES.items() if finding.table(key))]
    chosen = project.settings(ClassSettings).cost_tab
    if chosen and chosen in tabs:
        return tabs, chosen
    # Without a triangle to drag, a model's matrix says more than one case does.
    return tabs, tabs[1] if len(tabs) > 1 and not finding.charts else CostTab.ONE_CASE


def for_report(project: Project, progress: Progress) -> Finding:
    """The finding, without the risks unless a posterior or a row was chosen."""
    found = ANALYSIS.run(project, progress)
    settings = project.settings(ClassSettings)
    if settings.posterior or settings.row is not None:
        return found
    return replace(found, asides=(), tables=tuple(table for table in found.tables if table.key != "risks"))


def summary(project: Project, comparison: ClassComparison | None) -> Finding:
    """The finding, without what is only being tried out."""
    found = present(project, comparison)
    kept = (BAYES, COSTS, "class models") if project.settings(ClassSettings).costs else ()
    tables = [table for table in found.tables if table.key in kept]
    if comparison and len(comparison.plain) > 1:
        tables.insert(0, class_verdict.models_table(comparison, comparison.standing.best))
    return replace(found, asides=(), tables=tuple(tables))


def respond(project: Project, comparison: ClassComparison | None, gesture: Gesture) -> Project:
    """Types a cost, chooses a model or a cell's rows, or moves the posterior on the triangle."""
    has_triangle = len(_classes(project, comparison)) == 3
    match gesture:
        case CellEdit(CostAction(actual, predicted), text):
            return class_edits.set_cost(project, actual, predicted, parse_signed(text))
        case CellClick(ModelAction(name)):
            return class_edits.choose_classifier(project, name)
        case CellClick(ClassCell() as cell):
            return edits.switch_selection(project, cell)
        case Drag(now=pointer) | Click(at=pointer) if has_triangle:
            return class_edits.type_posterior(project, triangle.posterior_at(pointer.x, pointer.y))
        case Nudge(right=right, up=up) if has_triangle:
            x, y = triangle.place_of(posterior_of(project, comparison))
            return class_edits.type_posterior(
                project, triangle.posterior_at(x + _STEP * right, y + _STEP * up)
            )
    return project


def posterior_of(project: Project, comparison: ClassComparison | None) -> Floats:
    """The chosen row's posterior, or the typed one, or else an even one."""
    typed = project.settings(ClassSettings).posterior
    size = len(_classes(project, comparison))
    if (of_row := _row_posterior(project, comparison)) is not None:
        return of_row
    return np.array(typed, dtype=np.float64) if len(typed) == size else np.full(size, 1 / size)


def posterior_text(project: Project, comparison: ClassComparison | None) -> str:
    """The posterior on show, as it would be typed."""
    typed = project.settings(ClassSettings).posterior
    if _row_posterior(project, comparison) is None and len(typed) == len(_classes(project, comparison)):
        return ", ".join(map(as_typed, typed))
    return ", ".join(f"{share:.3g}" for share in posterior_of(project, comparison))


def checked_posterior(project: Project, text: str) -> tuple[Fraction, ...]:
    """Typed probabilities, if there is one for each class."""
    shares = parse_probabilities(text)
    size = len(classes_of(project))
    if len(shares) != size:
        raise Refusal(f"There are {size} classes, so type {size} probabilities.")
    return shares


def _classes(project: Project, comparison: ClassComparison | None) -> tuple[str, ...]:
    return comparison.multiclass_set.classes if comparison else project.settings(ClassSettings).table.classes


def _row_posterior(project: Project, comparison: ClassComparison | None) -> Floats | None:
    model = comparison.current(project.settings(ClassSettings).model) if comparison else None
    row = project.settings(ClassSettings).row
    if row is None or model is None or model.scores is None or not model.has_posteriors:
        return None
    shares = np.array([own[row] for own in model.scores])
    return None if np.isnan(shares).any() else shares


def _verdict(comparison: ClassComparison) -> Finding:
    standing = comparison.standing
    losses = standing.losses
    plain = comparison.plain[standing.best].table
    name = truncate(standing.best)
    cost = losses.means[losses.best].value
    other = plain.cost(comparison.costs) or 0.0
    always = class_verdict.always(comparison)
    by_bayes = comparison.has_costs and standing.best in comparison.bayes
    interval = losses.means[losses.best].interval
    figures = [
        KeyFigure(format_number(cost), "cost per case", span(interval) if interval else "", _COST_HINT)
    ]
    if by_bayes:
        hint = "The cost per case if the costs play no part in the choice"
        figures.append(KeyFigure(format_number(other), "ignoring costs", "most probable class", hint))
    hint = "The cost per case of the cheapest constant prediction"
    figures.append(KeyFigure(format_number(standing.constant_cost), "with no model", always, hint))
    against = f", against {format_number(other)} for its most probable class" if by_bayes else ""
    sentence = (
        f"{name} costs {format_number(cost)} a case{against}. "
        f"With no model, {always} costs {format_number(standing.constant_cost)}."
    )
    return Finding(
        _headline(comparison, by_bayes=by_bayes),
        (sentence, *class_verdict.how_chosen(comparison)),
        subhead=_on_the_rule(comparison, cost, other if by_bayes else None),
        key_figures=tuple(figures),
    )


def _headline(comparison: ClassComparison, *, by_bayes: bool) -> str:
    standing = comparison.standing
    losses = standing.losses
    name = truncate(standing.best)
    if losses.ahead:
        better = class_verdict.names_of(standing, losses.ahead)
        row = class_verdict.choosing_row(comparison)
        return f"No clear winner: the {row}s chose {name}, but the test rows favour {better}."
    if not standing.beats_constant:
        is_cheaper = losses.means[losses.best].value < standing.constant_cost
        return f"No model {'clearly ' if is_cheaper else ''}beats {class_verdict.always(comparison)}."
    if (
        comparison.plain[standing.best].table.accuracy == 1
        and comparison.multiclass_set.rows >= _TOO_MANY_FOR_LUCK
    ):
        return f"{name} is perfect on these rows. {wording.CHECK_THE_TRUTH}"
    if losses.tied:
        tied = class_verdict.names_of(standing, [losses.best, *losses.tied])
        return f"No clear winner: {tied} cannot be told apart."
    return (
        f"Use {name} with the Bayes rule: predict the class of least expected cost."
        if by_bayes
        else f"Use {name}."
    )


def _on_the_rule(comparison: ClassComparison, cost: float, ignoring_costs: float | None) -> str:
    if not comparison.has_costs:
        return "Every error costs 1 until you give costs, so the most probable class is the best choice."
    if ignoring_costs is None:
        return f"{truncate(comparison.standing.best)} gives no probabilities, so it cannot follow the costs."
    if math.isclose(cost, ignoring_costs):
        return "The Bayes rule costs the same here as predicting the most probable class."
    if cost > ignoring_costs:
        return (
            "The Bayes rule costs more here than the most probable class, by chance or by poor calibration."
        )
    saving = f"{percent(1 - cost / ignoring_costs)} less" if cost >= 0 else "less"
    return f"The Bayes rule costs {saving} than predicting the most probable class."


def _models(comparison: ClassComparison, current: Classifier) -> Table:
    costs = comparison.costs
    rows = []
    for colour, model in enumerate(comparison.multiclass_set.models):
        table = comparison.plain[model.name].table
        bayes = comparison.bayes.get(model.name)
        rows.append(
            [
                class_verdict.model_cell(model.name, colour, current.name),
                number_cell(table.cost(costs)),
                number_cell(bayes.table.cost(costs) if bayes else None, undefined_when=_NO_POSTERIORS),
            ]
        )
    headers = [
        Header("Model"),
        Header("Most probable", True, "The cost per case of predicting the class that it favours"),
        Header("Bayes rule", True, "The cost per case of predicting the class of least expected cost"),
    ]
    return Table.of("class models", "Cost per case", headers, rows)


def _costs(project: Project, classes: tuple[str, ...], costs: Floats) -> Table:
    typed = {(each.actual, each.predicted): each.cost for each in project.settings(ClassSettings).costs}
    largest = np.abs(costs).max()

    def cell(row: int, column: int) -> Cell:
        cost = typed.get((classes[row], classes[column]), Fraction(row != column))
        hint = f"The cost of {confusion_name(classes[row], classes[column])}. Click to type another."
        tint = 0.3 * abs(float(cost)) / max(largest, 4)
        return Cell(
            as_typed(cost),
            float(cost),
            hint,
            action=CostAction(classes[row], classes[column]),
            editable=True,
            tint=tint,
            fill=Tone.ALERT if cost > 0 else Tone.ACCENT,
        )

    return square(COSTS, "Cost matrix", "Actual \\ predicted", classes, cell)


def _both_tables(project: Project, comparison: ClassComparison, model: Classifier) -> list[Table]:
    bayes = comparison.bayes.get(model.name)
    ways = [(PLAIN, CostTab.PLAIN.value, comparison.plain[model.name])]
    if bayes and project.settings(ClassSettings).costs:
        ways.insert(0, (BAYES, CostTab.BAYES.value, bayes))
    return [
        Counted(
            key,
            f"{title}: {truncate(model.name)}",
            comparison.multiclass_set.classes,
            own.table,
            selected=selected_cell(project, by_bayes=key == BAYES),
            by_bayes=key == BAYES,
        ).grid()
        for key, title, own in ways
    ]


def _risks(classes: tuple[str, ...], costs: Floats, posterior: Floats) -> Table:
    risks = posterior @ costs
    leading = bayes_leaders(costs, posterior[None])[0].tolist()
    rows = [
        [
            Cell(name, strong=leads, swatch=place if len(classes) == 3 else None),
            number_cell(posterior[place], percent),
            replace(number_cell(risks[place], strong=leads), tint=0.25 if leads else 0),
        ]
        for place, (name, leads) in enumerate(zip(classes, leading, strict=True))
    ]
    headers = [
        Header("Class"),
        Header("Probability", True, "The posterior, P(class | x)", centred=True),
        Header(
            "Expected cost",
            True,
            "The risk of predicting this class: Σᵢ cost(i, this class) · P(i | x)",
            centred=True,
        ),
    ]
    return replace(
        Table.of("risks", "The expected cost of each prediction, for one case", headers, rows),
        in_report=len(classes) <= MAX_PRINTED,
    )


def _about_the_posterior(whose: str, classes: tuple[str, ...], costs: Floats, posterior: Floats) -> str:
    def named(leading: Mask) -> str:
        return join_words(
            [truncate(classes[each]) for each in np.flatnonzero(leading)], _MAX_NAMED, joint="or"
        )

    cheapest = bayes_leaders(costs, posterior[None])[0]
    likeliest = highest(posterior[None])[0]
    tied = int(cheapest.sum())
    if tied == len(classes):
        return f"For {whose}, every prediction has the same expected cost."
    if tied > _MAX_NAMED:
        return f"For {whose}, {tied} classes tie for the least expected cost."
    if likeliest.all() or np.array_equal(cheapest, likeliest):
        return f"For {whose}, predict {named(cheapest)}."
    return f"For {whose}, predict {named(cheapest)}, though {named(likeliest)} is most probable."


ANALYSIS: Analysis[ComparisonInputs | None, ClassComparison | None] = Analysis(
    key="class decision",
    title="Class costs",
    inputs=comparison_inputs,
    compute=compare_classifiers,
    present=present,
    respond=respond,
    is_quick=is_quick_comparison,
    in_report=lambda project: bool(project.settings(ClassSettings).costs),
    suits_the_data=lambda project: project.roles.all_classes,
    for_report=for_report,
)
