"""`isoline evaluate`: the Decide workspace without the window."""

from argparse import Namespace
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from engine.analyses.decision import certainty, contingency, decision
from engine.analyses.in_use.settings import SegmentSettings
from engine.analyses.scoring import calibration, losses
from engine.commands import decision_options, in_use
from engine.commands.columns import binary_roles, complete_roles
from engine.commands.evaluation import evaluation_of
from engine.commands.reading import read_given
from engine.commands.results.evaluation import Evaluation
from engine.data.labelled_rows import build_evaluation_set
from engine.findings import Finding
from engine.project import edits
from engine.project.data import Data
from engine.project.project import Project
from engine.project.refining import refined
from engine.project.settings.decision import DecisionSettings, ManualThreshold


def run(given: Namespace) -> Evaluation:
    """Options that name no column are checked before the file is read, which may take a while."""
    project = in_use.use_given(decision_options.criterion_given(given), given)
    threshold = decision_options.threshold_given(given)
    dataset, roles = binary_roles(given, read_given(given, pivots=True))
    project, roles = in_use.costs_given(project, complete_roles(given, dataset, roles), dataset, given)
    by = [in_use.columns_given(dataset, each) for each in given.by]
    evaluation_set = build_evaluation_set(dataset, roles)
    project = decision_options.declared(
        replace(project, data=Data(evaluation_set.dataset, evaluation_set=evaluation_set)), given
    )
    project = SegmentSettings.columns.set(in_use.current_given(project, given), by[0] if by else ())
    if threshold is None:
        return result_for(refined(project), None, by=by)
    project = refined(project, thresholds=[threshold])
    return result_for(edits.set_threshold(project, threshold), threshold, prints_every_table=True, by=by)


def result_for(
    project: Project,
    threshold: float | None,
    *,
    prints_every_table: bool = False,
    by: Sequence[tuple[str, ...]] = (),
) -> Evaluation:
    """Judges the models of a project that has a decision. `by` has the columns of each set of segments."""
    with ThreadPoolExecutor(1) as pool:
        # On millions of rows each half takes seconds. The figures of the summaries are kept for the result.
        summaries = [pool.submit(each.summary, project.on_test_rows) for each in (calibration, losses)]
        uncertainty = decision.ANALYSIS.result(project)
    used = in_use.InUse.of(project, by)

    def findings() -> list[Finding]:
        models = project.evaluation_set.models if project.evaluation_set and prints_every_table else ()
        at_threshold = [
            DecisionSettings.manual_threshold.set(project, ManualThreshold(model.name, threshold))
            for model in models
        ]
        return [
            decision.present(project, uncertainty),
            *used.findings(uncertainty),
            certainty.present(project, uncertainty),
            *map(contingency.ANALYSIS.run, at_threshold or [project]),
            *(each.result() for each in summaries),
        ]

    return evaluation_of(project, uncertainty, threshold, findings, *used.figures())
