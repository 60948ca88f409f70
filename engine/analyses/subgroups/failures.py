"""The Weak spots panel: where the current model misses, and where it raises false alarms."""

from dataclasses import dataclass, replace

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.common.parts import on_test_rows
from engine.analyses.decision import threshold_line
from engine.analyses.subgroups.bars import BarRow, bar_chart, row_under
from engine.analyses.subgroups.failure_search import Failures, failure_inputs, find_failures
from engine.analyses.subgroups.selection import SubgroupSelection
from engine.analyses.subgroups.settings import FailureSettings, SearchSettings
from engine.analyses.subgroups.tables import subgroups_table
from engine.analyses.subgroups.tasks import SearchResult, Subgroup, SubgroupTask
from engine.charts import LegendEntry
from engine.findings import Action, EmptyState, Finding, KeyFigure, Table
from engine.formatting import case_count, percent, plural, truncate
from engine.gestures import CellClick, Click, Gesture
from engine.mining.shuffles import ALPHA
from engine.palette import Ink, Tone
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal
from engine.terms import term

KINDS = ("misses", "false alarms")
_MAX_BARS = 5


@dataclass(frozen=True, eq=False)
class _Errors:
    """One kind of error, with its search and its words."""

    are_misses: bool
    class_name: str
    task: SubgroupTask
    outcome: SearchResult

    @property
    def kind(self) -> str:
        return KINDS[not self.are_misses]

    @property
    def rate_name(self) -> str:
        return term("miss rate" if self.are_misses else "false alarm rate")

    @property
    def ink(self) -> Ink:
        return Tone.ALERT if self.are_misses else Tone.ACCENT

    def rows_of(self, found: Subgroup) -> SubgroupSelection:
        among = "positives" if self.are_misses else "negatives"
        return SubgroupSelection(
            f"the {among} where {found.name}", found.conditions, of_class=self.are_misses
        )

    def in_short(self, found: Subgroup, model: str) -> str:
        verb = "misses" if self.are_misses else "wrongly flags"
        return f"{model} {verb} {percent(found.mean)} of {self.class_name} where {truncate(found.name, 120)}"

    def in_words(self, found: Subgroup, model: str = "The model") -> str:
        return f"{self.in_short(found, model)}, against {percent(self.task.mean_outside(found))} elsewhere."

    def with_figures(self, found: Subgroup, model: str = "The model") -> str:
        own = round(found.total)
        whole = round(self.task.whole.total)
        return f"{self.in_words(found, model)} That is {own:,} of its {whole:,} {self.kind}."


def present(project: Project, result: Failures | Refusal) -> Finding:
    """The subgroups in which each kind of error gathers, from the worst."""
    if project.evaluation_set is None or project.decision is None:
        return needs_scores(project, "to find a model's weak spots")
    if (current := project.decision.current) is None:
        return threshold_line.ALL_HIDDEN
    if isinstance(result, Refusal):
        return Finding(empty_state=EmptyState(str(result), (Action.CHOOSE_COLUMNS,)))
    search = project.settings(SearchSettings)
    if not (columns := result[0][0].features(search)):
        text = (
            "To find weak spots, the file needs other columns that describe the cases, such as age or site."
        )
        return Finding(empty_state=EmptyState(text, (Action.OPEN_FILE, Action.OPEN_EXAMPLE)))
    rule = wording.current_rule(project, current)
    model = f"“{truncate(current.candidate.name, 30)}”"
    kinds = _kinds(project, result)
    spots = _spots(kinds)
    rows = "the test rows" if project.has_test_rows else plural(len(columns), "column")
    chart = bar_chart(
        "weak spots",
        f"Weak spots of {rule}",
        _bar_rows(project, kinds),
        "Error rate",
        legend=[LegendEntry(each.kind.capitalize(), each.ink, "bar") for each in kinds if each.outcome.found],
        caption="The error rate in each weak spot, in grey among the other cases of its class, and overall."
        if spots
        else "The error rates overall. No subgroup's are higher by more than chance.",
        hint="Click a weak spot to see its rows." if spots else "",
    )
    finding = Finding(
        headline=f"No weak spot found for {rule}.",
        subhead=f"In a search of {rows}, no subgroup has more errors than chance would give.",
        sentences=tuple(text for each in kinds if spots for text in (_sentence(each), *_in_all_rows(each))),
        notes=_notes(kinds),
        charts=(chart,),
        tables=tuple(_table(project, each, rule, model) for each in kinds if each.outcome.found),
    )
    if not spots:
        return finding
    errors, worst = spots[0]
    part = ", in the test rows" if project.has_test_rows else ""
    doubt = " That could be chance." if worst.p and worst.p > ALPHA else ""
    return replace(
        finding,
        headline=f"{errors.in_short(worst, model)}.{doubt}",
        subhead=f"{plural(len(spots), 'weak spot')} of {rule}{part}.",
        key_figures=_key_figures(errors, worst),
    )


def respond(project: Project, result: Failures | Refusal, gesture: Gesture) -> Project:
    """A click on a weak spot selects its rows."""
    match gesture:
        case CellClick(SubgroupSelection() as selection):
            return edits.select_rows(project, selection)
        case Click(at) if result and not isinstance(result, Refusal):
            if row := row_under(_bar_rows(project, _kinds(project, result)), at):
                return respond(project, result, CellClick(row.action))
    return project


def _kinds(project: Project, result: Failures) -> list[_Errors]:
    names = wording.class_names(project.evaluation_set)
    return [_Errors(place == 0, names[place], *each) for place, each in enumerate(result)]


def _spots(kinds: list[_Errors]) -> list[tuple[_Errors, Subgroup]]:
    """Of both kinds, by WRAcc within their class."""
    spots = [(each, found) for each in kinds for found in each.outcome.found]
    return sorted(spots, key=lambda spot: -spot[1].quality)


def _bar_rows(project: Project, kinds: list[_Errors]) -> list[BarRow]:
    spots = _spots(kinds)[:_MAX_BARS]
    rows = [
        BarRow(
            found.name,
            found.mean,
            f"{percent(found.mean)} of {found.cases:,} {errors.task.subject}",
            complement=errors.task.mean_outside(found),
            ink=errors.ink,
            sentence=errors.in_words(found),
            action=errors.rows_of(found),
            is_picked=errors.rows_of(found) == project.selection,
        )
        for errors, found in spots
    ]
    overall = [
        BarRow(
            f"All cases of {each.class_name}",
            each.task.mean,
            f"{percent(each.task.mean)} of {round(each.task.whole.cases):,} {each.task.subject}",
            ink=Tone.MUTED,
        )
        for each in kinds
        if each.task.whole.cases
    ]
    return rows + overall


def _key_figures(errors: _Errors, found: Subgroup) -> tuple[KeyFigure, ...]:
    task = errors.task
    counted = dict(zip(errors.outcome.found, errors.outcome.in_source, strict=False)).get(found)
    in_all = (
        [
            KeyFigure(
                percent(counted[0] / counted[1]),
                "in all the rows",
                f"of {case_count(counted[1])}",
                f"Its {errors.rate_name}, as the source counts it.",
            )
        ]
        if counted and counted[1]
        else []
    )
    return (
        KeyFigure(
            percent(found.mean),
            errors.rate_name,
            f"{percent(task.mean_outside(found))} elsewhere",
            f"The share of its {found.cases:,} cases of {errors.class_name} that are {task.subject}.",
        ),
        KeyFigure(
            percent(task.captured(found)),
            f"of all {errors.kind}",
            f"{round(found.total):,} of {round(task.whole.total):,}",
            f"The share of the model's {errors.kind} that lie in this weak spot.",
        ),
        *in_all,
    )


def _in_all_rows(errors: _Errors) -> list[str]:
    """What the source counts of the first weak spots, which were found in a sample."""
    return [
        f"In all the rows where {truncate(found.name, 120)}, {case_count(wrong)} of "
        f"{case_count(cases)} are {errors.task.subject}: {percent(wrong / cases)}."
        for found, (wrong, cases) in zip(errors.outcome.found, errors.outcome.in_source, strict=False)
        if cases
    ]


def _sentence(errors: _Errors) -> str:
    if errors.outcome.found:
        return errors.with_figures(errors.outcome.found[0])
    return f"No subgroup has more {errors.kind} than chance would give."


def _table(project: Project, errors: _Errors, rule: str, model: str) -> Table:
    found = errors.outcome.found
    return subgroups_table(
        errors.kind,
        f"Where the {errors.kind} of {rule} gather",
        errors.task,
        found,
        next((each for each in found if errors.rows_of(each) == project.selection), None),
        None,
        errors.rows_of,
        lambda task, each: errors.with_figures(each, model),
    )


def _notes(kinds: list[_Errors]) -> tuple[str, ...]:
    """One that holds for only one of the searches says which."""
    shared = [note for note in kinds[0].outcome.notes if note in kinds[1].outcome.notes]
    own = (
        f"For the {each.kind}: {note[0].lower()}{note[1:]}"
        for each in kinds
        for note in each.outcome.notes
        if note not in shared
    )
    return (*own, *shared)


def _is_reported(project: Project) -> bool:
    """Where a model is judged, and some column has no role."""
    dataset = project.data.own_dataset
    if dataset is None or project.evaluation_set is None:
        return False
    roles = project.roles
    taken = {roles.label, *roles.model_columns, *roles.row_columns}
    return FailureSettings.is_wanted.get(project) or not taken.issuperset(dataset.names)


ANALYSIS = on_test_rows(
    Analysis(
        key="failures",
        title="Weak spots",
        inputs=failure_inputs,
        compute=find_failures,
        present=present,
        respond=respond,
        settings=(FailureSettings,),
        in_report=_is_reported,
    )
)
