"""The Failures panel: where the current model misses, and where it raises false alarms."""

from contextlib import suppress

from engine.analyses.common import wording
from engine.analyses.common.analysis import QUICK_ROWS, Analysis, needs_scores
from engine.analyses.decision import threshold_line
from engine.analyses.rules.settings import RowPattern
from engine.analyses.subgroups.failure_search import failure_groundwork, failure_quests, failure_search
from engine.analyses.subgroups.search import outcome_of
from engine.analyses.subgroups.tables import subgroups_table
from engine.analyses.subgroups.tasks import Found, Outcome, Quest
from engine.findings import Finding, Need, Offer
from engine.formatting import clipped, percent
from engine.gestures import CellClick, Gesture
from engine.progress import Progress, part, unwatched
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal

KINDS = ("misses", "false alarms")


def searched(project: Project, progress: Progress = unwatched) -> list[tuple[Quest, Outcome]]:
    """For each kind of error."""
    search, seed = failure_search(project), project.resampling.seed
    return [
        (quest, outcome_of(quest, search, seed, part(progress, done / 2, (done + 1) / 2)))
        for done, quest in enumerate(failure_quests(project) or ())
    ]


def analyse(project: Project) -> Finding:
    if project.sample is None or project.decision is None:
        return needs_scores(project, "to see where a model fails")
    if project.decision.current is None:
        return threshold_line.ALL_HIDDEN
    try:
        both = searched(project)
    except Refusal as refusal:
        return Finding(need=Need(str(refusal), (Offer.CHOOSE_COLUMNS,)))
    if not both[0][0].features(failure_search(project)):
        return Finding(
            need=Need(
                "Finding where a model fails takes other columns that describe the cases.",
                (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE),
            )
        )
    rule, pattern = wording.current_rule(project, project.decision.current), project.row_view.pattern
    weak = [kind for kind, (_, outcome) in zip(KINDS, both, strict=True) if outcome.found]
    sentences, tables = [], []
    for kind, among, (quest, outcome) in zip(KINDS, ("positives", "negatives"), both, strict=True):
        if outcome.found:
            is_open = pattern is not None and pattern.of_class == (kind == KINDS[0])
            picked = next(
                (
                    each
                    for each in outcome.found
                    if pattern and is_open and each.conditions == pattern.conditions
                ),
                None,
            )
            tables.append(
                subgroups_table(
                    kind, f"{kind.capitalize()} among the {among}", quest, outcome.found, picked, None
                )
            )
            sentences.append(_worst(kind, among, quest, outcome.found[0]))
        else:
            sentences.append(f"Among the {among}, no subgroup has more {kind} than chance would give.")
    headline = (
        f"The {' and '.join(weak)} of {rule} gather in some subgroups."
        if weak
        else f"No weak spot of {rule} was found."
    )
    return Finding(
        headline,
        tuple(sentences),
        _notes([outcome for _, outcome in both]),
        tables=tuple(tables),
    )


def respond(project: Project, gesture: Gesture) -> Project:
    if not isinstance(gesture, CellClick):
        return project
    kind, _, place = gesture.action.rpartition(" ")
    found = searched(project)[KINDS.index(kind)][1].found[int(place)]
    of_class = kind == KINDS[0]
    description = f"the {'positives' if of_class else 'negatives'} where {found.name}"
    return edits.select_rows(
        project, pattern=RowPattern(description, conditions=found.conditions, of_class=of_class)
    )


def prepare(project: Project, progress: Progress) -> None:
    with suppress(Refusal):
        searched(project, progress)


def _notes(outcomes: list[Outcome]) -> tuple[str, ...]:
    """One that holds for only one of the searches says which."""
    shared = [note for note in outcomes[0].notes if note in outcomes[1].notes]
    own = (
        f"For the {kind}: {note[0].lower()}{note[1:]}"
        for kind, each in zip(KINDS, outcomes, strict=True)
        for note in each.notes
        if note not in shared
    )
    return (*own, *shared)


def _worst(kind: str, among: str, quest: Quest, found: Found) -> str:
    cases, errors = quest.totals
    own = round(found.mean * found.cases)
    return (
        f"Of the {found.cases:,} {among} where {clipped(found.name, 120)}, {percent(found.mean)} are "
        f"{quest.subject}, against {percent(errors / cases)} of all {among}. "
        f"That is {own:,} of the {round(errors):,} {kind}."
    )


ANALYSIS = Analysis(
    "failures",
    "Failures",
    analyse,
    respond,
    is_slow=lambda project: project.dataset is not None and project.dataset.rows > QUICK_ROWS,
    groundwork=failure_groundwork,
    prepare=prepare,
    in_report=lambda project: project.wants_failures,
    uses_evidence=False,
)
