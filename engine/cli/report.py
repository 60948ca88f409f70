"""`isoline report`: a saved project's decision and report."""

from argparse import Namespace

from engine.cli.evaluate import present
from engine.project.storage import load_project
from engine.refusal import Refusal


def run(given: Namespace) -> str:
    project = load_project(given.project)
    if project.decision is None:
        raise Refusal("The project has no model and no typed table. Open it, and choose its columns.")
    return present(project, project.pick.threshold if project.pick and given.json else None, given)
