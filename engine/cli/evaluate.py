"""`isoline evaluate`: the Decide workspace without the window."""

from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from engine.analyses.decision import certainty, contingency, decision
from engine.analyses.scoring import calibration, losses
from engine.cli import settings
from engine.cli.decision_json import decision_json
from engine.cli.output import as_json, as_text
from engine.cli.reading import read_given
from engine.data.evaluation_set import build_sample
from engine.export.files import save_report
from engine.project import edits
from engine.project.project import Project, with_evidence


def run(given: Namespace) -> str:
    """Every option is checked before the file is read, which may take a while."""
    project, threshold = settings.stakes_given(given), settings.threshold_given(given)
    dataset = read_given(given)
    sample = build_sample(dataset, settings.roles_given(given, dataset))
    project = settings.declared(replace(project, dataset=sample.dataset, sample=sample), given)
    return present(
        project if threshold is None else edits.set_threshold(project, threshold), threshold, given
    )


def present(project: Project, threshold: float | None, given: Namespace) -> str:
    with ThreadPoolExecutor(1) as pool:
        # On millions of rows each half takes seconds. The figures of the summaries are kept for the JSON.
        summaries = [pool.submit(each.summary, project) for each in (calibration, losses)]
        project = with_evidence(project)
    if given.report:
        save_report(project, given.report)
    if given.json:
        return as_json(decision_json(project, threshold))
    models = project.sample.models if project.sample and threshold is not None else ()
    counts = [_on_model(project, model.name) for model in models] or [project]
    findings = [decision.analyse(project), certainty.analyse(project), *map(contingency.analyse, counts)]
    return as_text([*findings, *(each.result() for each in summaries)])


def _on_model(project: Project, name: str) -> Project:
    return replace(project, pick=project.pick and replace(project.pick, model=name))
