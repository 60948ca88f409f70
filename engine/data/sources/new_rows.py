"""What a source is asked for only once: a rule's check, and the rows in a cell of its table."""

from dataclasses import replace

from engine.data.dataset import Dataset
from engine.data.evaluation_set import EvaluationSet, ModelScores
from engine.data.labelled_rows import labelled_rows
from engine.data.roles import Roles
from engine.data.slices import Slice
from engine.data.sources import sql
from engine.data.sources.bins import least_single, stretches_over
from engine.data.sources.cases import expected_loss_of, score_of
from engine.data.sources.cells import NEGATIVE, POSITIVE
from engine.data.sources.counting import cases_of, check_no_groups, unlabelled_cases
from engine.data.sources.counts import slice_of
from engine.data.sources.relation import dataset_from
from engine.data.sources.survey import survey_of
from engine.evaluation.contingency import Outcome
from engine.progress import Progress, part
from engine.refusal import Refusal

MAX_FETCHED = 1_000_000
_BINS = 4000


def counted_rule(
    new: Dataset, roles: Roles, model: ModelScores, cuts: list[float], progress: Progress
) -> tuple[Slice, int]:
    """A model on all of a new source, exact at each cut, and the rows that it scores."""
    assert new.relation is not None
    relation = new.relation.named_as_in(new)
    check_no_groups(relation, roles)
    survey = survey_of(relation, new, roles, part(progress, 0, 0.5))
    (column,) = roles.models
    if roles.label is None or survey.sample.column(roles.label).missing == survey.sample.rows:
        cases = unlabelled_cases(relation, survey, roles, {column.name: score_of(relation, column)})
    else:
        cases = cases_of(relation, survey, labelled_rows(survey.sample, roles))
    if model.base:
        cases = replace(
            cases,
            scores=cases.scores
            | {model.name: expected_loss_of(cases.scores[model.base].value, relation, roles)},
        )
    stretches = stretches_over(model.curve.sign * model.scores, _BINS, cuts)
    cells, _ = cases.counted(model.name, stretches, part(progress, 0.5, 1))
    return slice_of("", cells, cases.scales, model), round(cells.rows.sum())


def rows_with(
    outcome: Outcome, judged: EvaluationSet, model: str, threshold: float | None, progress: Progress
) -> Dataset:
    """All the source's rows in one cell of a rule's table."""
    assert judged.counted is not None
    assert judged.counted.part.cases is not None
    cases, own = judged.counted.part.cases, judged.model(model)
    score = cases.scores[model]
    is_positive, is_flagged = outcome in (Outcome.TP, Outcome.FN), outcome in (Outcome.TP, Outcome.FP)
    cut = 0.0 if threshold is None else own.curve.sign * threshold
    flags = (
        sql.literal(False)
        if threshold is None
        else score.value >= sql.literal(least_single(cut) if score.is_single else cut)
    )
    side = POSITIVE if is_positive else NEGATIVE
    cells = judged.counted.part.cells[model]
    rows = round(
        cells.rows[(cells.side == side) & ((threshold is not None) & (cells.low >= cut) == is_flagged)].sum()
    )
    if rows > MAX_FETCHED:
        raise Refusal(
            f"That cell has {rows:,} rows, and the limit is {MAX_FETCHED:,}. Copy the rule as SQL, "
            "and ask the source for them."
        )
    if not rows:
        raise Refusal("That cell has no rows.")
    tests = [cases.side.eq(sql.literal(side)), flags if is_flagged else flags.not_()]
    tests += [sql.is_known(cases.scores[each].value) for each in {model, *cases.gappy}]
    relation = cases.relation.only_where(sql.all_of(tests))
    return dataset_from(
        relation.rows(list(relation.columns), progress), judged.dataset.source, judged.dataset.options
    )
