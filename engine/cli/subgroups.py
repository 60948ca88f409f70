"""`isoline subgroups`: conjunctions of conditions under which a class or a mean stands out."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

from engine.analyses.rules.settings import MOST_DEPTH, MOST_TOP, Search, SubgroupView
from engine.analyses.subgroups import analysis as subgroups
from engine.analyses.subgroups.computation import quest_of
from engine.analyses.subgroups.search import outcome_of
from engine.analyses.subgroups.tasks import Outcome, Quest
from engine.cli.output import Json, as_json, as_text
from engine.cli.reading import read_given
from engine.cli.values import column_name, named_and_dropped, parsed_if_given, seeded, whole
from engine.data.dataset import Dataset
from engine.data.roles import Roles
from engine.data.target import no_such_class
from engine.data.values.classes import classes_in
from engine.export.files import save_report
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.project.project import Project
from engine.typed import parse_whole

_MEASURES = {each.value.lower().replace(" ", "-"): each for each in Quality}


def run(given: Namespace) -> str:
    search = replace(
        search_given(given), measure=_MEASURES[given.measure], direction=Direction(given.direction)
    )
    project, dataset = seeded(Project(), given), read_given(given)
    label, count = dataset.column(given.label), column_name(dataset, given.count)
    value = None
    if given.positive is not None:
        classes = classes_in(label, given.ignore_case)
        if (place := classes.find(given.positive)) is None:
            raise no_such_class(label, classes, given.positive)
        value = classes.names[place]
    roles = Roles(label.name, value, count=count, ignore_case=given.ignore_case)
    view = SubgroupView(label.name, value, with_columns(search, given, dataset, roles))
    return present(replace(project, dataset=dataset, bare_roles=roles, subgroups=view), given)


def present(project: Project, given: Namespace) -> str:
    quest = quest_of(project)
    outcome = outcome_of(quest, project.subgroups.search, project.resampling.seed)
    finding = subgroups.analyse(project)
    if given.report:
        save_report(project, given.report)
    if not given.json:
        return as_text([replace(finding, tables=finding.tables[:1] * bool(outcome.found))])
    rows = len(quest.rows)
    return as_json(
        {
            "rows": rows,
            "left_out": quest.dataset.left_out(rows),
            "verdict": finding.headline,
            "notes": finding.notes,
            "subgroups": subgroups_json(quest, outcome),
        }
    )


def search_given(given: Namespace) -> Search:
    depth = parsed_if_given(given, "depth", partial(parse_whole, 1, MOST_DEPTH))
    return Search(depth=depth, top=whole("--top", given.top, 1, MOST_TOP), prunes=not given.all)


def with_columns(search: Search, given: Namespace, dataset: Dataset, roles: Roles) -> Search:
    named, dropped = named_and_dropped(given, dataset, roles)
    return replace(search, named=named, dropped=dropped)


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
