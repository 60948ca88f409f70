"""`isoline subgroups`: conjunctions of conditions under which a class or a mean stands out."""

from argparse import Namespace
from dataclasses import replace

from engine.analyses.subgroups import analysis as subgroups
from engine.analyses.subgroups.settings import SearchSettings, SubgroupSettings
from engine.analyses.subgroups.tasks import SearchResult, SubgroupTask
from engine.commands.columns import suggested_column
from engine.commands.options import (
    apply_options,
    chosen,
    named_and_dropped,
    seeded,
)
from engine.commands.reading import read_given, with_row_roles_given
from engine.commands.result import Json
from engine.commands.results.subgroups import Subgroups
from engine.data.dataset import Dataset
from engine.data.roles import Roles
from engine.data.shapes.columns import with_missing
from engine.data.suggestions.suggest import suggest_label
from engine.data.target import no_such_class
from engine.data.values.classes import classes_in
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.project.data import Data
from engine.project.project import Project
from engine.refusal import Refusal, Remedy, accepted

_MEASURES = {each.value.lower().replace(" ", "-"): each for each in Quality}


def run(given: Namespace) -> Subgroups:
    """Searches for one class of a column, or for its mean."""
    search = replace(
        search_given(given),
        measure=chosen(_MEASURES, given.measure, "measure"),
        direction=chosen({each.value: each for each in Direction}, given.direction, "direction"),
    )
    project = seeded(Project(), given)
    dataset = read_given(given)
    if (name := given.label) is None:
        found = suggest_label(dataset)
        name = suggested_column(
            given, found, found.roles.label or found.roles.target, "the label", Remedy.LABEL
        )
    for text in given.missing_label:
        dataset = with_missing(dataset, name, text)
    label = dataset.column(name)
    value = None
    if given.positive is not None:
        classes = classes_in(label, given.ignore_case)
        if (place := classes.find(given.positive)) is None:
            raise no_such_class(label, classes, given.positive)
        value = classes.names[place]
    roles = with_row_roles_given(
        given, dataset, Roles(label.name, value, ignore_case=given.ignore_case), given.features
    )
    project = replace(project, data=Data(dataset, roles))
    return result_for(
        project.with_settings(
            SubgroupSettings(label.name, value), with_columns(search, given, dataset, roles)
        )
    )


def result_for(project: Project) -> Subgroups:
    """The subgroups that a project's search finds."""
    result = subgroups.ANALYSIS.result(project)
    finding = subgroups.present(project, result)
    if result is None:
        raise Refusal(finding.empty_state.text if finding.empty_state else "")
    task = accepted(result.task)
    outcome = accepted(result.outcome)
    rows = int(task.is_used.sum())
    return Subgroups(
        project=project,
        findings=lambda: [replace(finding, tables=finding.tables[:1] if outcome.found else ())],
        rows=rows,
        left_out=task.dataset.left_out(rows),
        verdict=finding.headline,
        notes=finding.notes,
        subgroups=subgroups_json(task, outcome),
    )


def search_given(given: Namespace) -> SearchSettings:
    """The depth, the length of the list and the pruning that were given."""
    project = apply_options(Project(), given, depth=SearchSettings.depth, top=SearchSettings.top)
    return replace(project.settings(SearchSettings), prunes=not given.all)


def with_columns(search: SearchSettings, given: Namespace, dataset: Dataset, roles: Roles) -> SearchSettings:
    """The search, in the columns that were given."""
    named, dropped = named_and_dropped(given, dataset, roles)
    return replace(search, named=named, dropped=dropped)


def subgroups_json(task: SubgroupTask, outcome: SearchResult) -> list[Json]:
    """The subgroups that were found, as the JSON lists them."""
    return [
        {
            "conditions": list(map(str, each.conditions)),
            "size": each.cases,
            "positives": round(each.mean * each.cases) if task.is_binary else None,
            "mean": each.mean,
            "quality": each.quality,
            "p": each.p,
        }
        for each in outcome.found
    ]
