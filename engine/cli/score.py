"""`isoline score`: a saved project's model and threshold, applied to a new file."""

from argparse import Namespace

from engine.analyses.annotations import with_decisions
from engine.analyses.multiclass import edits as class_edits
from engine.cli.reading import read_like
from engine.cli.values import spelled
from engine.export.files import save_new_rows
from engine.export.formats import TABLE_FORMATS, format_of
from engine.project import edits
from engine.project.models.multiclass import contest_of
from engine.storage.files import load_project


def run(given: Namespace) -> str:
    format_of(given.out, TABLE_FORMATS)
    project = load_project(given.project)
    if given.model is not None:
        contest = contest_of(project)
        names = [each.name for each in (contest.models if contest else project.roles.models)]
        name = spelled(names, given.model, "model")
        project = edits.choose_model(class_edits.choose_classifier(project, name), name)
    return save_new_rows(project, with_decisions(project, read_like(given.file, project, given)), given.out)
