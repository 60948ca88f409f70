"""The decision among many classes: a cost matrix, and the Bayes rule against the most probable class."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass import class_grids, class_table, triangle
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.class_grids import MOST_PRINTED, Counted, square
from engine.analyses.scoring.score_types import MODEL
from engine.arrays import Floats
from engine.data.multiclass_set import Classifier, Contest
from engine.evaluation.class_scores import bayes_leaders, highest
from engine.findings import Cell, Finding, Header, Table, number_cell
from engine.formatting import amount, as_typed, clipped, listed, percent
from engine.gestures import CellClick, CellEdit, Click, Drag, Gesture, Nudge
from engine.palette import Tone
from engine.project.models import multiclass as contests
from engine.project.models.multiclass import (
    bayes_of,
    classes_of,
    contest_of,
    costs_of,
    current_classifier,
    judged,
)
from engine.project.project import Project
from engine.project.settings.multiclass import ClassCell
from engine.refusal import Refusal
from engine.typed import parse_signed
from engine.typed_lists import parse_probabilities

COSTS, PLAIN, BAYES = "class costs", "most probable", "by the Bayes rule"

_NO_POSTERIORS = "the model gives no probabilities"
_STEP = 0.012
_MOST_NAMED = 3


def analyse(project: Project) -> Finding:
    contest, model, classes = contest_of(project), current_classifier(project), classes_of(project)
    costs, posterior = costs_of(project, classes), posterior_of(project)
    dots = triangle.row_dots(contest, model.name) if contest and model and len(classes) == 3 else ()
    tables = [_costs(project, classes, costs), _risks(classes, costs, posterior)]
    if contest and model:
        headline, sentences = _verdict(project, contest)
        tables = [
            _models(project, contest, model),
            tables[0],
            *_both_tables(project, contest, model),
            tables[1],
        ]
    elif contest:
        headline, sentences = "There is no model to decide with yet.", []
    else:
        cost = class_table.typed_confusion(project.class_view.table).cost(costs)
        headline, sentences = f"At these costs, the typed table costs {amount(cost)} a case.", []
    return Finding(
        headline,
        tuple(sentences),
        asides=(*_about_the_row(project), _about_the_posterior(project, classes, costs, posterior)),
        charts=(triangle.triangle_chart(classes, costs, posterior, dots),) if len(classes) == 3 else (),
        tables=tuple(tables),
        invitation=class_table.NO_MODEL if contest and not model else None,
    )


def for_report(project: Project) -> Finding:
    found, view = analyse(project), project.class_view
    if view.posterior or view.row is not None:
        return found
    return replace(found, asides=(), tables=tuple(table for table in found.tables if table.key != "risks"))


def summary(project: Project) -> Finding:
    """Without what is only being tried out."""
    found = analyse(project)
    kept = (BAYES, COSTS, "class models") if project.class_view.costs else ()
    return replace(found, asides=(), tables=tuple(table for table in found.tables if table.key in kept))


def respond(project: Project, gesture: Gesture) -> Project:
    classes = classes_of(project)
    match gesture:
        case CellEdit(action, text):
            actual, predicted = (classes[int(place)] for place in action.split()[-2:])
            return class_edits.set_cost(project, actual, predicted, parse_signed(text))
        case CellClick(action) if action.startswith(MODEL):
            return class_edits.choose_classifier(project, action.removeprefix(MODEL))
        case CellClick(action):
            actual, predicted = (classes[int(place)] for place in action.split()[-2:])
            return class_table.select_cell(project, ClassCell(actual, predicted, action.startswith(BAYES)))
        case Drag(now=pointer) | Click(at=pointer) if len(classes) == 3:
            return class_edits.type_posterior(project, triangle.posterior_at(pointer.x, pointer.y))
        case Nudge() if len(classes) == 3:
            x, y = triangle.place_of(posterior_of(project))
            return class_edits.type_posterior(
                project, triangle.posterior_at(x + _STEP * gesture.right, y + _STEP * gesture.up)
            )
    return project


def posterior_of(project: Project) -> Floats:
    """The chosen row's, or the typed one, or else an even one."""
    typed, size = project.class_view.posterior, len(classes_of(project))
    if (of_row := _row_posterior(project)) is not None:
        return of_row
    return np.array(typed, dtype=np.float64) if len(typed) == size else np.full(size, 1 / size)


def posterior_text(project: Project) -> str:
    typed = project.class_view.posterior
    if _row_posterior(project) is None and len(typed) == len(classes_of(project)):
        return ", ".join(map(as_typed, typed))
    return ", ".join(f"{share:.3g}" for share in posterior_of(project))


def checked_posterior(project: Project, text: str) -> tuple[Fraction, ...]:
    shares, size = parse_probabilities(text), len(classes_of(project))
    if len(shares) != size:
        raise Refusal(f"There are {size} classes, so type {size} probabilities.")
    return shares


def _row_posterior(project: Project) -> Floats | None:
    model, row = current_classifier(project), project.class_view.row
    if row is None or model is None or model.scores is None or not model.has_posteriors:
        return None
    shares = np.array([own[row] for own in model.scores])
    return None if np.isnan(shares).any() else shares


def _verdict(project: Project, contest: Contest) -> tuple[str, list[str]]:
    best, costs = contests.best_classifier(project), costs_of(project, contest.classes)
    assert best is not None
    plain, bayes, name = (
        judged(contest)[best.name].table,
        bayes_of(project, contest, best),
        clipped(best.name),
    )
    cost = contests.least_cost(project, contest, best)
    blind = plain.actual @ costs / plain.total
    baseline = f"Always saying {clipped(contest.classes[int(blind.argmin())])} costs {amount(blind.min())}."
    if cost >= blind.min():
        return "No model beats always saying the same class.", [
            f"At best, {name} costs {amount(cost)} a case. {baseline}"
        ]
    if bayes is None:
        return f"Use {name}.", [
            f"It costs {amount(cost)} a case. {baseline}",
            "It gives no probabilities, so it cannot follow the costs.",
        ]
    if not project.class_view.costs:
        same = "With equal costs, the Bayes rule is the most probable class."
        return f"Use {name}: choose the most probable class.", [
            f"It costs {amount(cost)} a case. {baseline}",
            same,
        ]
    other = plain.cost(costs) or 0.0
    sentences = [
        f"It costs {amount(cost)} a case, against {amount(other)} for its most probable class. {baseline}"
    ]
    if cost > other:
        sentences.append(
            "The rule does worse here, by chance or because the probabilities are poorly calibrated."
        )
    return f"Use {name} with the Bayes rule: choose the class of least risk.", sentences


def _models(project: Project, contest: Contest, current: Classifier) -> Table:
    costs, rows = costs_of(project, contest.classes), []
    for colour, model in enumerate(contest.models):
        table, bayes = judged(contest)[model.name].table, bayes_of(project, contest, model)
        rows.append(
            [
                Cell(
                    model.name,
                    hint=f"{model.name}. Click to look at it.",
                    swatch=colour,
                    strong=model is current,
                    action=MODEL + model.name,
                ),
                number_cell(table.cost(costs)),
                number_cell(bayes.table.cost(costs) if bayes else None, undefined_when=_NO_POSTERIORS),
            ]
        )
    headers = [
        Header("Model"),
        Header("Plain cost", True, "The cost per case of the class that it favours"),
        Header("Bayes cost", True, "The cost per case of the class of least risk"),
    ]
    return Table.of("class models", "Cost per case", headers, rows)


def _costs(project: Project, classes: tuple[str, ...], costs: Floats) -> Table:
    typed, largest = (
        {(each.actual, each.predicted): each.cost for each in project.class_view.costs},
        np.abs(costs).max(),
    )

    def cell(row: int, column: int) -> Cell:
        cost = typed.get((classes[row], classes[column]), Fraction(row != column))
        hint = (
            f"The cost of taking {clipped(classes[row])} for {clipped(classes[column])}. "
            "Click to type another."
        )
        tint = 0.3 * abs(float(cost)) / max(largest, 4)
        return Cell(
            as_typed(cost),
            float(cost),
            hint,
            action=f"{COSTS} {row} {column}",
            editable=True,
            tint=tint,
            fill=Tone.ALERT if cost > 0 else Tone.ACCENT,
        )

    return square(COSTS, "Costs", "Actual \\ predicted", classes, cell)


def _both_tables(project: Project, contest: Contest, model: Classifier) -> list[Table]:
    bayes, chosen = bayes_of(project, contest, model), project.row_view.cell
    if bayes is None or not project.class_view.costs:
        return []
    ways = (
        (BAYES, "By the Bayes rule", bayes),
        (PLAIN, "By the most probable class", judged(contest)[model.name]),
    )
    return [
        Counted(
            key,
            f"{title}: {clipped(model.name)}",
            contest.classes,
            own.table,
            selected=chosen if chosen and chosen.by_bayes == (key == BAYES) else None,
        ).grid()
        for key, title, own in ways
    ]


def _risks(classes: tuple[str, ...], costs: Floats, posterior: Floats) -> Table:
    risks, leading = posterior @ costs, bayes_leaders(costs, posterior[None])[0].tolist()
    rows = [
        [
            Cell(name, strong=leads, swatch=place if len(classes) == 3 else None),
            number_cell(posterior[place], percent),
            number_cell(risks[place], strong=leads),
        ]
        for place, (name, leads) in enumerate(zip(classes, leading, strict=True))
    ]
    headers = [
        Header("Class"),
        Header("Posterior", True),
        Header("Risk", True, "Σᵢ cost(i, this class) · P(i | x)"),
    ]
    return replace(
        Table.of("risks", "The risk of each choice, for one posterior", headers, rows),
        in_report=len(classes) <= MOST_PRINTED,
    )


def _about_the_row(project: Project) -> list[str]:
    row, dataset, model = project.class_view.row, project.dataset, current_classifier(project)
    if row is None or dataset is None or model is None or _row_posterior(project) is not None:
        return []
    return [f"{clipped(model.name)} gives no probabilities for {dataset.place(row)}."]


def _about_the_posterior(project: Project, classes: tuple[str, ...], costs: Floats, posterior: Floats) -> str:
    tied = int(bayes_leaders(costs, posterior[None]).sum())
    cheapest, likeliest = (
        listed(
            [clipped(classes[place]) for place in np.flatnonzero(leading[0])], most=_MOST_NAMED, joint="or"
        )
        for leading in (bayes_leaders(costs, posterior[None]), highest(posterior[None]))
    )
    row, dataset = project.class_view.row, project.dataset
    likeliest = cheapest if highest(posterior[None]).all() else likeliest
    whose = (
        dataset.place(row)
        if dataset and row is not None and _row_posterior(project) is not None
        else "the posterior below"
    )
    if tied == len(classes):
        return f"For {whose}, every choice has the same risk."
    if tied > _MOST_NAMED:
        return f"For {whose}, {tied} choices tie for the least risk."
    return f"For {whose}, choose {cheapest}" + (
        "." if cheapest == likeliest else f", though {likeliest} is most probable."
    )


ANALYSIS = Analysis(
    "class decision",
    "Decision, k classes",
    analyse,
    respond,
    groundwork=class_grids.groundwork,
    in_report=lambda project: class_table.is_reported(project) or bool(project.class_view.costs),
    suits_the_data=lambda project: project.roles.all_classes,
    uses_evidence=False,
    for_report=for_report,
)
