"""`isoline report`: a saved project's decision and report."""

from argparse import Namespace

from engine.analyses import contingency, decision
from engine.cli.evaluate import result
from engine.cli.output import as_json, as_text
from engine.export.files import save_report
from engine.project.storage import load_project
from engine.refusal import Refusal


def run(given: Namespace) -> str:
    project = load_project(given.project)
    if project.decision is None:
        raise Refusal("The project has no model and no typed table. Open it, and choose its columns.")
    if given.report:
        save_report(project, given.report)
    if given.json:
        return as_json(result(project, project.pick.threshold if project.pick else None))
    return as_text([decision.analyse(project), contingency.analyse(project)])
