"""The Certainty panel's tables: each rule on new cases, the areas, and the tests between them."""

from collections.abc import Sequence
from dataclasses import replace

from engine.analyses.common import wording
from engine.analyses.common.many_models import (
    MAX_PLOTTED,
    as_listed,
    by_auc,
    lazy_table,
)
from engine.analyses.decision import caveats
from engine.analyses.decision.new_cases import on_unseen_groups
from engine.analyses.decision.uncertainty import (
    BootstrapResult,
    CurveStatistics,
    Uncertainty,
)
from engine.evaluation.areas import partial_auc
from engine.evaluation.deciles import gini, kolmogorov_smirnov
from engine.evaluation.uncertainty.delong import AucComparison
from engine.findings import Cell, Header, Table, interval_cell, number_cell
from engine.formatting import fixed, p_value, percent, truncate
from engine.project.candidates import Candidate
from engine.project.decision import Decision
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import CostSettings
from engine.terms import term

_PENDING = Cell("…", muted=True)
_ONE_CLASS = "a class has no cases"
WINS = "The share of resamples in which it is the best model. A tie is shared."
FEW = "a class has fewer than two cases"


def certainty_tables(
    project: Project, decision: Decision, tested: Decision, uncertainty: Uncertainty
) -> list[Table]:
    """As far as they are known. `tested` is the decision on the test rows, if there are any."""
    result = uncertainty.bootstrap_result
    is_stale = not uncertainty.is_current
    models = as_listed(decision)
    choosing, judging = (" (validation rows)", " (test rows)") if project.has_test_rows else ("", "")
    tables = []
    if result and result.on_test_rows:
        tables.append(_on_test_rows(models, result, is_stale=is_stale))
    places = list(map(decision.models.index, models))
    tables.append(_areas(project, tested, places, uncertainty, judging))
    if uncertainty.ranking and uncertainty.ranking.comparisons:
        tables.append(_comparisons(project, tested, uncertainty.ranking, judging))
    if result and result.bootstrap:
        # A short report keeps the first tables, which should be those of the rows that judge.
        place = len(tables) if project.has_test_rows else 0
        tables.insert(place, _resampled(models, result, choosing, is_stale=is_stale))
    if unseen := on_unseen_groups(project):
        tables.append(_unseen_groups(tested, unseen, places))
    return tables


def _name(model: Candidate) -> Cell:
    return Cell(model.name, swatch=model.colour)


def _variance(project: Project) -> str:
    """Whose variance the AUCs have."""
    if project.roles.group:
        return "Obuchowski's"
    return "Linearised" if project.roles.weight else "DeLong's"


def _on_test_rows(models: Sequence[Candidate], result: BootstrapResult, *, is_stale: bool) -> Table:
    def row(model: Candidate) -> list[Cell]:
        own = result.on_test_rows[model.name]
        cells = [
            number_cell(own.cost),
            interval_cell(own.cost_interval),
            number_cell(own.recall, percent),
            interval_cell(own.recall_interval, percent),
        ]
        return [_name(model), *(replace(cell, stale=is_stale) for cell in cells)]

    headers = [
        Header("Model"),
        *(Header(text, True) for text in ("Cost", "95% interval", term("Recall"), f"{term('Recall')}, 95%")),
    ]
    measured = [each for each in models if each.name in result.on_test_rows]
    return lazy_table("tested", "Each model's chosen rule (test rows)", headers, measured, row)


def _resampled(models: Sequence[Candidate], result: BootstrapResult, rows: str, *, is_stale: bool) -> Table:
    def row(model: Candidate) -> list[Cell]:
        own = result.of(model.name)
        assert own is not None
        out_of_bag = own.out_of_bag
        thresholds = Cell("none", muted=True)
        if own.thresholds and wording.has_thresholds(model):
            thresholds = Cell(caveats.thresholds_text(model, own.thresholds).partition(" ")[2])
        cells = [
            replace(number_cell(own.wins, percent), bar=own.wins),
            number_cell(out_of_bag.cost if out_of_bag else None, undefined_when="it cannot meet the targets"),
            interval_cell(out_of_bag.cost_interval if out_of_bag else None),
            interval_cell(out_of_bag.recall_interval if out_of_bag else None, percent),
            thresholds,
        ]
        return [_name(model), *(replace(cell, stale=is_stale) for cell in cells)]

    recall = term("recall")
    hints = {
        "Best in": WINS,
        "Cost, out of bag": "The mean cost of each resample's best threshold, on the cases that it left out",
        "95% interval": "For the cost per case of this model's best threshold on new cases",
        f"{term('Recall')}, 95%": f"For its {recall} on new cases. It allows for the choice of threshold.",
        "Threshold, 95%": "The range of the best threshold in 95% of the resamples",
    }
    headers = [Header("Model"), *(Header(text, True, hint) for text, hint in hints.items())]
    entrants = [each for each in models if each.name in result.entrants]
    return lazy_table("resampled", f"Bootstrap of the decision{rows}", headers, entrants, row)


def _areas(
    project: Project, decision: Decision, places: list[int], uncertainty: Uncertainty, rows: str
) -> Table:
    ranking = uncertainty.ranking
    result = uncertainty.bootstrap_result
    live = project.settings(CostSettings).prevalence
    shown = project.settings(CurveSettings)

    def row(place: int) -> list[Cell]:
        model = decision.models[place]
        curve = model.curve
        cells = [_name(model), number_cell(curve.auc, fixed, undefined_when=_ONE_CLASS)]
        if ranking:
            intervals = ranking.auc_intervals[place]
            logit, delong = (intervals.logit, intervals.delong) if intervals else (None, None)
            whisker = (logit[0], curve.auc or 0, logit[1]) if logit else None
            cells += [
                replace(interval_cell(logit, fixed), whisker=whisker),
                interval_cell(delong, fixed),
                number_cell(
                    ranking.average_precisions[place], fixed, undefined_when="there are no positives"
                ),
            ]
        else:
            cells += [_PENDING] * 3
        if live and result and result.request.live_prevalence == live:
            cells.append(number_cell(result.live_average_precisions[place], fixed))
        elif live:
            cells.append(_PENDING)
        cells += [
            number_cell(each(curve), fixed, undefined_when=_ONE_CLASS) for each in (kolmogorov_smirnov, gini)
        ]
        if shown.partial_auc:
            part = partial_auc(curve, *shown.false_alarm_rates)
            raw, standardised = (part.raw, part.standardised) if part else (None, None)
            cells.append(number_cell(raw, undefined_when="the range or a class is empty"))
            cells.append(number_cell(standardised, fixed, undefined_when="it is not above chance here"))
        return cells

    variance = _variance(project)
    hints = {
        "AUC": "",
        "95% interval": f"{variance} variance on the logit scale, which keeps its coverage at a high AUC",
        variance: "Symmetric about the AUC. For equal, independent cases it is the one that pROC gives.",
        "AP": "Average precision: the mean over the positives of the precision at each one's score",
    }
    if live:
        hints["AP, live"] = "Average precision at the live prevalence"
    hints |= {"KS": "The greatest lead of the tpr over the fpr", "Gini": "2 · AUC − 1"}
    if shown.partial_auc:
        hints["pAUC"] = "The area under the ROC curve within the range of specificity"
        hints["McClish"] = "The partial AUC, standardised to ½ for chance and 1 at best"
    headers = [Header("Model"), *(Header(text, True, hint) for text, hint in hints.items())]
    return lazy_table("areas", f"Areas under the curves{rows}", headers, places, row)


def _comparisons(project: Project, decision: Decision, ranking: CurveStatistics, rows: str) -> Table:
    """Every pair. Among many models, only those of the highest AUC, from its nearest rival on."""

    def row(pair: AucComparison) -> list[Cell]:
        differs = pair.p_holm is not None and pair.p_holm < 0.05
        names = (truncate(decision.models[each].name) for each in (pair.first, pair.second))
        return [
            Cell(" − ".join(names), strong=differs),
            number_cell(pair.difference, undefined_when=_ONE_CLASS),
            interval_cell(pair.interval),
            number_cell(pair.z, undefined_when=FEW),
            number_cell(pair.p, p_value, undefined_when=FEW),
            number_cell(pair.p_holm, p_value, undefined_when=FEW, strong=differs),
        ]

    pairs: Sequence[AucComparison] = ranking.comparisons
    headers = (
        Header("Models"),
        Header("Difference", True),
        Header("95% interval", True),
        Header("z", True),
        Header("p", True, f"{_variance(project)} paired test, two-sided"),
        Header("p, Holm", True, f"Adjusted for testing every pair: {len(pairs):,} in all"),
    )
    title = "Do the AUCs differ?"
    if len(decision.models) > MAX_PLOTTED:
        top = by_auc(decision.models)[0]
        place = decision.models.index(top)
        own = (each for each in pairs if place in (each.first, each.second))
        pairs = sorted(own, key=lambda each: abs(each.difference or 0))
        title = f"Do the AUCs differ from the highest, that of {truncate(top.name)}?"
    return lazy_table("comparisons", f"{title}{rows}", headers, pairs, row)


def _unseen_groups(judged: Decision, unseen: Decision, places: list[int]) -> Table:
    def row(place: int) -> list[Cell]:
        whole, part = judged.models[place], unseen.models[place]
        choices = judged.best_of(whole), unseen.best_of(part)
        aucs = [number_cell(each.curve.auc, fixed) for each in (whole, part)]
        return [_name(whole), *aucs, *(number_cell(each.cost if each else None) for each in choices)]

    headers = [
        Header("Model"),
        *(Header(text, True) for text in ("AUC, all", "AUC, unseen", "Cost, all", "Cost, unseen")),
    ]
    return lazy_table("unseen", "All groups, and those that the models have not seen", headers, places, row)
