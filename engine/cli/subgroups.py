"""`isoline subgroups`: conjunctions of conditions under which a class or a mean stands out."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

from engine.analyses import subgroups
from engine.cli.decision_json import Json
from engine.cli.output import as_json, as_text
from engine.cli.reading import read_given
from engine.cli.settings import parsed, seeded
from engine.data.classes import classes_in
from engine.data.dataset import Dataset
from engine.data.roles import Roles
from engine.export.files import save_report
from engine.export.formats import REPORT_FORMATS, format_of
from engine.formatting import quoted
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.project.pattern_settings import MOST_DEPTH, MOST_TOP, Search, SubgroupView
from engine.project.project import Project
from engine.project.pursuit import outcome_of
from engine.project.quests import Outcome, Quest
from engine.project.subgroup_targets import quest_of
from engine.refusal import Refusal, Remedy
from engine.typed import parse_whole

_MEASURES = {each.value.lower().replace(" ", "-"): each for each in Quality}


def run(given: Namespace) -> str:
    search = replace(
        search_given(given), measure=_MEASURES[given.measure], direction=Direction(given.direction)
    )
    project, dataset = seeded(Project(), given), read_given(given)
    label, count = dataset.column(given.label), given.count and dataset.column(given.count).name
    value = None
    if given.positive is not None:
        classes = classes_in(label, given.ignore_case)
        if (place := classes.find(given.positive)) is None:
            raise Refusal(
                f"The column {quoted(label.name)} has no class {quoted(given.positive)}, "
                f"only {classes.described()}.",
                Remedy.POSITIVE,
            )
        value = classes.names[place]
    roles = Roles(label.name, value, count=count, ignore_case=given.ignore_case)
    view = SubgroupView(label.name, value, with_columns(search, given, dataset, roles))
    return present(replace(project, dataset=dataset, bare_roles=roles, subgroups=view), given)


def present(project: Project, given: Namespace) -> str:
    quest = quest_of(project)
    outcome, finding = (
        outcome_of(quest, project.subgroups.search, project.resampling.seed),
        subgroups.analyse(project),
    )
    if given.report:
        save_report(project, given.report)
    if not given.json:
        return as_text([replace(finding, tables=finding.tables[:1] * bool(outcome.found))])
    dataset, rows = quest.dataset, len(quest.rows)
    left_out = dataset.rows + dataset.rows_skipped - rows
    return as_json(
        {
            "rows": rows,
            "left_out": left_out,
            "verdict": finding.headline,
            "notes": finding.notes,
            "subgroups": subgroups_json(quest, outcome),
        }
    )


def search_given(given: Namespace) -> Search:
    if given.report:
        format_of(given.report, REPORT_FORMATS)
    depth = (
        None if given.depth is None else parsed("--depth", given.depth, partial(parse_whole, 1, MOST_DEPTH))
    )
    return Search(
        depth=depth, top=parsed("--top", given.top, partial(parse_whole, 1, MOST_TOP)), prunes=not given.all
    )


def with_columns(search: Search, given: Namespace, dataset: Dataset, roles: Roles) -> Search:
    named, dropped = (
        frozenset(dataset.column(name).name for name in names) for names in (given.feature, given.drop)
    )
    if taken := named & {roles.label, roles.count, *dropped}:
        raise Refusal(f"The column {quoted(min(taken))} has another role, so it cannot be a feature too.")
    return replace(search, named=named, dropped=frozenset(dataset.names) - named if named else dropped)


def subgroups_json(quest: Quest, outcome: Outcome) -> list[Json]:
    return [
        {
            "conditions": list(map(str, each.conditions)),
            "size": each.cases,
            "positives": round(each.mean * each.cases) if quest.is_binary else None,
            "mean": each.mean,
            "quality": each.quality,
            "p": each.p,
        }
        for each in outcome.found
    ]
