"""`isoline failures`: where a model misses, and where it raises false alarms."""

from argparse import Namespace
from dataclasses import replace

from engine.analyses.rules.settings import SubgroupView
from engine.analyses.subgroups import failures
from engine.cli import settings
from engine.cli.output import as_json, as_text
from engine.cli.reading import read_given
from engine.cli.subgroups import search_given, subgroups_json, with_columns
from engine.cli.values import seeded
from engine.data.evaluation_set import build_sample
from engine.export.files import save_report
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal


def run(given: Namespace) -> str:
    search, threshold = search_given(given), settings.threshold_given(given)
    if len(given.score) > 1:
        raise Refusal("One model is searched at a time. Give one --score.")
    project, dataset = seeded(Project(wants_failures=True), given), read_given(given)
    sample = build_sample(dataset, settings.roles_given(given, dataset))
    view = SubgroupView(search=with_columns(search, given, sample.dataset, sample.roles))
    project = replace(project, dataset=sample.dataset, sample=sample, subgroups=view)
    project = edits.set_threshold(settings.declared(project, given), threshold)
    misses, alarms = failures.searched(project)
    if (finding := failures.analyse(project)).need:
        raise Refusal(finding.need.text)
    if given.report:
        save_report(project, given.report)
    if not given.json:
        return as_text([finding])
    return as_json(
        {
            "rows": sample.rows,
            "left_out": sample.left_out,
            "verdict": " ".join([finding.headline, *finding.sentences]),
            "notes": [*finding.notes, *sample.notes],
            "misses": subgroups_json(*misses),
            "false_alarms": subgroups_json(*alarms),
        }
    )
