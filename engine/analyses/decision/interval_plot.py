"""The Certainty panel's plot: each model's figure on new cases, with its interval."""

from dataclasses import replace

from engine.analyses.common import wording
from engine.analyses.common.forest_plot import Estimate, Series, forest_plot, value_axis
from engine.analyses.common.many_models import MAX_PLOTTED
from engine.analyses.decision.uncertainty import Uncertainty
from engine.charts import Chart, Scale
from engine.project.candidates import Candidate
from engine.project.decision import Decision
from engine.project.project import Project
from engine.terms import term


def interval_plot(project: Project, tested: Decision, uncertainty: Uncertainty) -> Chart | None:
    """Of the cost, or of the recall where the aim is not cost. Without resamples it is of the AUC."""
    where = "on the test rows" if project.has_test_rows else "out of bag"
    if found := _on_new_cases(project, tested, uncertainty):
        if not tested.is_by_cost:
            return _chart(found, f"{term('Recall')}, {where}", Scale.SHARE, None)
        least, whom = wording.trivial_rules(tested.costs)[0]
        return _chart(found, f"Cost per case, {where}", Scale.NUMBER, (float(least), f"flagging {whom}"))
    ranking = uncertainty.ranking
    aucs = [
        (model, Estimate(model.curve.auc or 0, intervals.logit or intervals.delong))
        for model, intervals in zip(tested.models, ranking.auc_intervals if ranking else (), strict=False)
        if intervals and not model.hidden
    ]
    aucs.sort(key=lambda each: -each[1].value)
    return _chart(aucs, "AUC", Scale.NUMBER, (0.5, "chance")) if aucs else None


def _on_new_cases(
    project: Project, tested: Decision, uncertainty: Uncertainty
) -> list[tuple[Candidate, Estimate]]:
    """The best first."""
    if (result := uncertainty.bootstrap_result) is None:
        return []
    found = []
    for model in tested.candidates:
        own = result.of(model.name)
        figures = (
            result.on_test_rows.get(model.name) if project.has_test_rows else own.out_of_bag if own else None
        )
        if figures and tested.is_by_cost:
            found.append((model, Estimate(figures.cost, figures.cost_interval)))
        elif figures:
            found.append((model, Estimate(figures.recall, figures.recall_interval)))
    return sorted(found, key=lambda each: each[1].value if tested.is_by_cost else -each[1].value)


def _chart(
    found: list[tuple[Candidate, Estimate]], measure: str, scale: Scale, baseline: tuple[float, str] | None
) -> Chart:
    models, estimates = zip(*found[:MAX_PLOTTED], strict=True)
    series = [
        Series(
            measure, estimates, [each.colour for each in models], overall=baseline[0] if baseline else None
        )
    ]
    chart = forest_plot(
        "intervals",
        f"{measure}, with 95% intervals",
        [each.name for each in models],
        value_axis(measure, scale, series),
        series,
    )
    words = "Each line is a 95% interval." + (f" The dashed line is {baseline[1]}." if baseline else "")
    if len(models) < len(found):
        words = f"The best {len(models)} of {len(found)}. {words}"
    caption = f"{words} Two that overlap can still differ in a paired test." if len(models) > 1 else words
    return replace(chart, hint=words, caption=caption)
