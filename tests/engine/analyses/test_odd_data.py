"""Every analysis says something sensible about data that gives it nothing, or too much, to work with."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pyarrow as pa
import pytest

from benchmarks.large import USES, opened, panels_for, table
from engine.analyses.clustering import edits as cluster_edits
from engine.analyses.clustering.settings import Method
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.registry import all_analyses
from engine.analyses.subgroups.settings import SearchSettings
from engine.data.dataset import NumberColumn, TextColumn
from engine.data.roles import Roles
from engine.learning.classification.codes import Scheme
from engine.progress import no_progress
from engine.project.models import class_training, training
from engine.project.settings.training import TrainingSettings
from engine.refusal import Refusal

ROWS = 36
ROLES = {
    **{use: (roles, {each.key for each in panels_for(use)}) for use, roles in USES.items()},
    "training": (Roles("y", "1"), {"models", "decision", "losses"}),
    "training on classes": (Roles("species", all_classes=True), {"models", "codes", "class table"}),
    "no roles": (Roles(), {"rules", "subgroups", "neighbours", "clusters", "data"}),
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
    "one row": lambda: table(1),
    "one class": lambda: filled(ANSWERS.__contains__, 1.0, "oak"),
    "constant but for the answers": lambda: filled(lambda name: name not in ANSWERS, 0.5, "same"),
    "missing features": lambda: filled(FEATURES.__contains__, np.nan, None),
    "missing but for the answers": lambda: filled(lambda name: name not in ANSWERS, np.nan, None),
    "1,000 columns": wide,
}

# Training a code on so many columns takes longer than all the rest.
CASES = [case for case in product(SHAPES, ROLES) if case != ("1,000 columns", "training on classes")]


def check(analysis, project):
    analysis.in_report(project)
    assert analysis.computation(project) in {analysis.computation(project)}, analysis.key
    for run in filter(None, (analysis.run, analysis.for_report, analysis.other_views)):
        finding = run(project, no_progress)
        said = [finding.headline, *finding.words, *finding.notes]
        said += [empty_state.text for empty_state in (finding.empty_state, finding.invitation) if empty_state]
        said += [cell.text for each in finding.tables for row in islice(each.rows(), 5) for cell in row]
        assert run != analysis.run or any(said) or finding.charts, analysis.key
        assert not [text for text in said if re.search(r"\bnan\b", text)], analysis.key


def check_all(project, keys):
    for analysis in all_analyses():
        if analysis.key in keys:
            check(analysis, project)


def trained(project):
    """None if training is refused, as it may be."""
    project = TrainingSettings.folds.set(project, 2)
    with suppress(Refusal):
        if project.roles.all_classes:
            return class_training.train_code(class_edits.use_scheme(project, Scheme.ONE_VS_ONE))
        return training.train_ticked(project, no_progress)
    return None


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("shape", "use"), CASES)
def test_every_analysis_gives_a_finding_or_says_what_it_needs(shape, use):
    roles, keys = ROLES[use]
    try:
        project = opened(SHAPES[shape](), roles)
    except Refusal:
        assert shape != "1,000 columns"
        return
    # Deeper searches take seconds however few the rows are.
    project = SearchSettings.depth.set(project, 1)
    check_all(project, keys)
    if use == "no roles":
        check_all(cluster_edits.choose_method(project, Method.HIERARCHY), {"clusters"})
    if use.startswith("training") and (project := trained(project)):
        check_all(project, keys)


@pytest.mark.parametrize("use", USES)
def test_the_roles_give_their_analyses_work_to_do(use):
    project = SearchSettings.depth.set(opened(table(ROWS), USES[use]), 1)
    assert [each.key for each in panels_for(use) if each.run(project).empty_state] == []
