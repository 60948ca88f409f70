"""`isoline report`: a saved project's decision and report."""

from argparse import Namespace

from engine.analyses import class_table
from engine.cli import classes
from engine.cli.evaluate import present
from engine.cli.settings import parsed
from engine.project import edits
from engine.project.storage import load_project
from engine.refusal import Refusal
from engine.typed import parse_seed


def run(given: Namespace) -> str:
    project = load_project(given.project)
    if project.decision is None and class_table.is_reported(project):
        return classes.present(project, given)
    if project.decision is None:
        raise Refusal("The project has no model and no typed table. Open it, and choose its columns.")
    if given.seed is not None:
        project = edits.set_seed(project, parsed("--seed", given.seed, parse_seed))
    return present(project, project.pick.threshold if project.pick and given.json else None, given)
