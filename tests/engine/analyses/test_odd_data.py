"""Every analysis says something sensible about data that gives it nothing, or too much, to work with."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pytest

from benchmarks.large import USES, opened, table
from engine.analyses.registry import ANALYSES
from engine.data.dataset import NumberColumn, TextColumn
from engine.data.roles import Roles
from engine.learning.codes import Scheme
from engine.progress import unwatched
from engine.project import class_edits, class_training, cluster_edits, training
from engine.project.cluster_settings import Method
from engine.project.project import with_evidence
from engine.refusal import Refusal

ROWS = 36
ROLES = {
    **USES,
    "label": Roles("y", "1"),
    "bare classes": Roles("species", all_classes=True),
    "rows as baskets": Roles(is_baskets=True),
    "none": Roles(),
}
ANSWERS = {"y", "species", "height", "basket"}
FEATURES = {"a", "b", "item"}


def filled(chosen, number, word):
    def fill(column):
        if isinstance(column, NumberColumn):
            return NumberColumn(column.name, np.full(ROWS, number))
        return TextColumn(column.name, pa.chunked_array([[word] * ROWS], pa.string()))

    dataset = table(ROWS)
    return replace(dataset, columns=tuple(fill(c) if chosen(c.name) else c for c in dataset.columns))


def wide():
    dataset = table(ROWS)
    noise = np.random.default_rng(1).normal(size=(1000 - len(dataset.columns), ROWS))
    more = (NumberColumn(f"x{place}", values) for place, values in enumerate(noise))
    return replace(dataset, columns=(*dataset.columns, *more))


SHAPES = {
    "ordinary": lambda: table(ROWS),
    "one row": lambda: table(1),
    "two rows": lambda: table(2),
    "one class": lambda: filled(ANSWERS.__contains__, 1.0, "oak"),
    "constant but for the answers": lambda: filled(lambda name: name not in ANSWERS, 0.5, "same"),
    "all constant": lambda: filled(bool, 1.0, "oak"),
    "missing features": lambda: filled(FEATURES.__contains__, np.nan, None),
    "missing but for the answers": lambda: filled(lambda name: name not in ANSWERS, np.nan, None),
    "all missing": lambda: filled(bool, np.nan, None),
    "1,000 columns": wide,
}


def check(analysis, project):
    analysis.in_report(project)
    analysis.is_slow(project)
    analysis.groundwork(project)
    analysis.prepare(project, unwatched)
    for run in filter(None, (analysis.run, analysis.for_report, analysis.other_views)):
        finding = run(project)
        said = [finding.headline, *finding.words, *finding.notes]
        said += [need.text for need in (finding.need, finding.invitation) if need]
        said += [cell.text for each in finding.tables for row in islice(each.rows(), 5) for cell in row]
        assert run is not analysis.run or any(said) or finding.charts, analysis.key
        assert not [text for text in said if re.search(r"\bnan\b", text)], analysis.key


def check_all(project, keys=None):
    for analysis in ANALYSES:
        if keys is None or analysis.key in keys:
            check(analysis, project)


def trained(project):
    """None if training is refused, as it may be."""
    with suppress(Refusal):
        if project.roles.all_classes:
            return class_training.train_code(class_edits.use_scheme(project, Scheme.ONE_VS_ONE))
        return with_evidence(training.train_as_planned(project, unwatched))
    return None


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("use", ROLES)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_analysis_gives_a_finding_or_says_what_it_needs(shape, use):
    try:
        project = opened(SHAPES[shape](), ROLES[use])
    except Refusal:
        assert shape not in ("ordinary", "1,000 columns")
        return
    check_all(project)
    if use == "none":
        check_all(cluster_edits.choose_method(project, Method.HIERARCHY), {"clusters"})
    if use in ("label", "bare classes") and (project := trained(project)):
        check_all(project, {each.key for each in ANALYSES} - {"rules", "regression", "variance", "clusters"})


def test_the_roles_give_every_analysis_work_to_do():
    projects = [opened(table(ROWS), roles) for roles in USES.values()]
    assert [each.key for each in ANALYSES if all(each.run(project).need for project in projects)] == []
