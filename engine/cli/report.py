"""`isoline report`: a saved project's decision and report."""

from argparse import Namespace

from engine.analyses.multiclass.class_table import ANALYSIS as CLASS_TABLE
from engine.analyses.regression.analysis import ANALYSIS as REGRESSION
from engine.analyses.rules.analysis import ANALYSIS as RULES
from engine.analyses.subgroups.analysis import ANALYSIS as SUBGROUPS
from engine.cli import classes, evaluate, regress, rules, subgroups
from engine.cli.output import as_json, as_text
from engine.cli.values import seeded
from engine.export.contents import reported
from engine.export.files import save_report
from engine.project.project import Project
from engine.refusal import Refusal
from engine.storage.files import load_project

_OTHERS = (
    (CLASS_TABLE, classes.present),
    (REGRESSION, regress.present),
    (RULES, rules.present),
    (SUBGROUPS, subgroups.present),
)
"""What is printed for a project with no decision between two classes: the first that it has."""


def run(given: Namespace) -> str:
    project = seeded(load_project(given.project), given)
    if project.decision is None:
        for analysis, command in _OTHERS:
            if analysis.in_report(project) and not analysis.run(project).need:
                return command(project, given)
        return _in_words(project, given)
    threshold = project.pick.threshold if project.pick and given.json else None
    return evaluate.present(project, threshold, given)


def _in_words(project: Project, given: Namespace) -> str:
    """For the panels that have no command of their own."""
    findings = [
        found for each in reported(project) if not (found := (each.for_report or each.run)(project)).need
    ]
    if not findings:
        raise Refusal("The project has nothing to report. Open it, and choose its columns.")
    if given.report:
        save_report(project, given.report)
    if not given.json:
        return as_text(findings)
    return as_json(
        {
            "verdict": findings[0].headline,
            "notes": [text for each in findings for text in (*each.words, *each.notes)],
        }
    )
