"""The Check panel: the rule, unchanged, on a new file, beside what was expected of it."""

from dataclasses import replace

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores, no_inputs, no_result
from engine.analyses.common.changes import changes_text, failure
from engine.analyses.common.forest_plot import Series, forest_plot, value_axis
from engine.analyses.decision.money import money_of
from engine.analyses.in_use.figures import FEW_CASES, psi_text, rate
from engine.charts import Chart, Scale
from engine.data.dataset import Dataset
from engine.evaluation.drift import Signal
from engine.findings import Cell, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import fixed, percent, plural, truncate
from engine.palette import Tone
from engine.progress import Progress, no_progress
from engine.project.checking import Check, CheckSettings, check_rule
from engine.project.project import Project
from engine.project.use_edits import operating_rule
from engine.terms import term

_MAX_KEPT = 60


def checked(new: Dataset, project: Project, progress: Progress = no_progress) -> Project:
    """The project with one more check, in place of any of the same rule on a file of the same name."""
    rule = operating_rule(project)
    check = check_rule(project, new, wording.fixed_rule(project, rule) if rule else "", progress)
    others = [
        each
        for each in CheckSettings.checks.get(project)
        if (each.file, each.rule) != (check.file, check.rule)
    ]
    return CheckSettings.checks.set(project, (*others, check)[-_MAX_KEPT:])


def present(project: Project, result: None) -> Finding:
    """The latest check, and a table of all."""
    checks = CheckSettings.checks.get(project)
    if project.evaluation_set is None:
        return needs_scores(project, "to check a rule on new data")
    if not checks:
        return Finding("Choose a new file, to see whether the rule still holds on it.")
    check = checks[-1]
    return Finding(
        headline(check),
        notes=check.notes,
        charts=(_chart(check),),
        tables=(_table(checks),),
        key_figures=_key_figures(project, check),
        subhead=_subhead(check),
    )


def headline(check: Check) -> str:
    """Whether the rule holds, and what changed."""
    file = truncate(check.file)
    changes = check.drift.changes
    if not check.holds:
        return f"The rule {failure(check)}."
    if changes:
        return f"The rule holds on {file}, though {changes_text(changes)}."
    if not check.has_labels:
        return f"The scores in {file} are as expected. It has no labels yet."
    if min(check.found.recall[1], check.found.fpr[1]) < FEW_CASES:
        return f"Nothing shows the rule to fail on {file}, but it has too few cases to tell."
    return f"The rule holds on {file}."


def _subhead(check: Check) -> str:
    return f"That is {check.rule_text}, unchanged, on {plural(check.rows, 'row')}."


def _name(signal: Signal) -> str:
    name = term(signal.value)
    return name[0].upper() + name[1:]


def _key_figures(project: Project, check: Check) -> tuple[KeyFigure, ...]:
    money = money_of(project)
    figures = []
    if check.cost is not None and check.expected_cost is not None:
        expected = f"expected {money.number(check.expected_cost)}"
        figures.append(KeyFigure(money.amount(check.cost), f"cost {money.per}", expected, "On the new rows"))
    for signal in (Signal.RECALL, Signal.FPR, Signal.FLAGGED):
        before, now = (rate(each.proportions[signal]) for each in (check.expected, check.found))
        if before and now:
            figures.append(
                KeyFigure(
                    percent(now.value),
                    term(signal.value),
                    f"expected {percent(before.value)}",
                    "On the new rows",
                )
            )
    hint = "The population stability index of the scores. From 0.1 it matters."
    return (*figures[:3], KeyFigure(psi_text(check.drift.psi), "PSI", hint=hint))


def _chart(check: Check) -> Chart:
    signals = [signal for signal, (_, cases) in check.found.proportions.items() if cases]
    harmed = {each.signal for each in check.drift.changes if each.is_harmful}
    before, now = (
        [rate(each.proportions[signal]) for signal in signals] for each in (check.expected, check.found)
    )
    series = [
        Series("Expected", before, [Tone.MUTED] * len(signals), "square"),
        Series(truncate(check.file, 24), now, [Tone.ALERT if harmed else Tone.ACCENT] * len(signals)),
    ]
    chart = forest_plot(
        "check plot",
        f"The rule on {truncate(check.file)}",
        list(map(_name, signals)),
        value_axis("Share", Scale.SHARE, series),
        series,
    )
    caption = (
        "The rule's rates on the new file, beside those on the rows that it was judged on, "
        "with 95% intervals."
    )
    return replace(chart, hint="Lines are 95% intervals.", caption=caption)


def _table(checks: tuple[Check, ...]) -> Table:
    signals = Signal.RECALL, Signal.FPR, Signal.FLAGGED
    rows = [
        [
            Cell(check.file, hint=headline(check)),
            Cell(check.rule_text),
            number_cell(check.rows),
            *(
                number_cell(
                    found.value if (found := rate(check.found.proportions[each])) else None,
                    percent,
                    undefined_when="it lacks the labels",
                )
                for each in signals
            ),
            number_cell(check.cost, undefined_when="it has no labels"),
            number_cell(check.drift.psi, fixed),
            Cell("yes" if check.holds else "no", strong=not check.holds),
        ]
        for check in reversed(checks)
    ]
    names = ("Rows", *map(_name, signals), "Cost", "PSI", "Holds")
    return Table.of(
        "checks",
        "Checks on new data",
        [Header("File"), Header("Rule"), *(Header(each, True) for each in names)],
        rows,
    )


ANALYSIS = Analysis(
    key="check",
    title="Check",
    takes_counts=True,
    inputs=no_inputs,
    compute=no_result,
    present=present,
    settings=(CheckSettings,),
    in_report=lambda project: project.has_changed(CheckSettings),
)
