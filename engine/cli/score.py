"""`isoline score`: a saved project's model and threshold, applied to a new file."""

from argparse import Namespace

from engine.cli.reading import read_like
from engine.data.dataset import find_name
from engine.export.files import save_decisions
from engine.export.formats import TABLE_FORMATS, format_of
from engine.project import edits
from engine.project.storage import load_project


def run(given: Namespace) -> str:
    format_of(given.out, TABLE_FORMATS)
    project = load_project(given.project)
    if given.model is not None:
        names = [model.name for model in project.roles.models]
        project = edits.choose_model(project, names[find_name(names, given.model, "model")])
    return save_decisions(project, read_like(given.file, project, given), given.out)
