"""Has an engine count every model's scores by class, in the rows that choose and the rows that judge."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from engine.arrays import Floats, Mask
from engine.data.dataset import Dataset
from engine.data.evaluation_set import LabelledRows
from engine.data.labelled_rows import labelled_rows
from engine.data.roles import Role, Roles
from engine.data.rows.splits import no_rows_to_judge, where_note
from engine.data.sources import sql
from engine.data.sources.bins import stretches_over
from engine.data.sources.cases import Cases, Changed, Score, expected_loss_of, score_of, side_of
from engine.data.sources.cells import NO_CASE, Scales
from engine.data.sources.counts import Counts, Part, rows_of_parts
from engine.data.sources.filters import filter_as_sql
from engine.data.sources.relation import Relation
from engine.data.sources.sql import Sql
from engine.data.sources.survey import Survey, columns_counted, is_valid, scale_for, survey_of, valid_or_0
from engine.evaluation.contingency import MAX_CASES
from engine.formatting import join_words, plural, quoted, truncate
from engine.progress import Progress, part
from engine.refusal import Refusal, Remedy

BINS = 16_000


def is_in_the_source(dataset: Dataset, roles: Roles) -> bool:
    """A column that Isoline made, such as a trained model's, is only in the sample."""
    relation = dataset.relation
    return (
        relation is not None and set(columns_counted(roles)) <= relation.named_as_in(dataset).columns.keys()
    )


def count_rows(dataset: Dataset, roles: Roles, progress: Progress) -> Counts:
    """The roles must be spelled as in the data set, and name only columns of its source."""
    assert dataset.relation is not None
    relation = dataset.relation.named_as_in(dataset)
    check_no_groups(relation, roles)
    if roles.where:
        relation = relation.only_where(filter_as_sql(roles.where, relation, dataset))
    survey = survey_of(relation, dataset, roles, part(progress, 0, 0.3))
    rows = labelled_rows(survey.sample, replace(roles, where="", time=None))
    cases = cases_of(relation, survey, rows)
    parts = {name: own for name, own in rows_of_parts(survey.sample, roles).items() if own.any()}
    counted = [
        _counted(
            name,
            own,
            cases,
            survey,
            rows,
            part(progress, *(0.3 + 0.7 * each / len(parts) for each in (done, done + 1))),
        )
        for done, (name, own) in enumerate(parts.items())
    ]
    used = sum(each.rows for each in counted)
    if not (counted := [each for each in counted if any(each.masses)]):
        raise (
            no_rows_to_judge(roles)
            if roles.split
            else Refusal("No row can be used, since each lacks a value. Choose other columns.")
        )
    # A part with one class can neither choose nor confirm.
    counted = [each for each in counted if all(each.masses)] or counted[-1:]
    is_wanted = np.logical_or.reduce(list(parts.values()))
    left_out = round(survey.sums["rows", ""][survey.marking(is_wanted)].sum()) - used
    notes = [
        *_split_note(roles, counted),
        *([where_note(roles)] if roles.where else []),
        *_gap_note(left_out, survey, rows, is_wanted),
        *rows.notes,
    ]
    return Counts(survey.sample, survey.inflation, tuple(counted), cases.scales, left_out, tuple(notes))


def check_no_groups(relation: Relation, roles: Roles) -> None:
    """Counts in bins cannot say which rows belong together."""
    if roles.group:
        raise Refusal(
            f"The rows come in groups, by {quoted(roles.group)}, "
            f"which {relation.link.ENGINE.title}'s counts cannot allow for: "
            "every interval would be too narrow.",
            *relation.remedies,
            Remedy.AS_CASES,
        )


def cases_of(relation: Relation, survey: Survey, rows: LabelledRows) -> Cases:
    """Isoline's own rules have read the sample, and each value in the source means what it does there."""
    roles = rows.roles
    label = roles.label or ""
    marks = _classes(rows)
    classes = survey.values(label, marks[0]), survey.values(label, marks[1])
    needs: tuple[list[Sql], list[Sql]] = [], []
    for name, is_needed in _needs(rows).items():
        strata = survey.marking(
            np.logical_or.reduce([own for own, needed in zip(marks, is_needed, strict=True) if needed])
        )
        _check_values(name, strata, survey, roles)
        for tests, needed in zip(needs, is_needed, strict=True):
            tests += [is_valid(relation, name, is_count=name == roles.count)] if needed else []

    scores = {each.name: _score(relation, survey, rows, each.name) for each in roles.models}
    scores |= {
        name: expected_loss_of(scores[base].value, relation, roles)
        for name, base in rows.by_expected_loss.items()
    }
    gappy = tuple(
        each.name
        for each in roles.models
        if (_known(survey, rows, each.name) < survey.sums["rows", ""]).any()
    )
    cases = unlabelled_cases(relation, survey, roles, scores)
    cases = replace(cases, side=side_of(relation.key(label), classes, needs), gappy=gappy)
    if rows.costs is None:
        return cases
    miss, alarm = (valid_or_0(relation, name) or sql.literal(1.0) for name in roles.cost_columns)
    stakes = [survey.sums["stake", name] if name else _masses(survey) for name in roles.cost_columns]
    total = float(np.where(survey.marking(marks[0]), *stakes).sum()) * cases.weight_scale
    amount = sql.case((sql.among(relation.key(label), classes[0]), miss), otherwise=alarm)
    return replace(cases, amount=amount, scales=replace(cases.scales, amount=scale_for(total)))


def unlabelled_cases(relation: Relation, survey: Survey, roles: Roles, scores: dict[str, Score]) -> Cases:
    """Rows with scores and masses, but no class."""
    total = float(_masses(survey).sum())
    if roles.weight is None and total > MAX_CASES:
        raise Refusal(
            f"The counts in {quoted(roles.count or '')} add up to more than the limit of {MAX_CASES:,}."
        )
    return Cases(
        relation,
        sql.literal(NO_CASE),
        scores,
        count=valid_or_0(relation, roles.count, is_count=True),
        weight=valid_or_0(relation, roles.weight),
        weight_scale=scale_for(total) if roles.weight else 1,
        scales=Scales(is_weighted=roles.weight is not None),
    )


def _masses(survey: Survey) -> Floats:
    return survey.sums.get(("mass", ""), survey.sums["rows", ""])


def _needs(rows: LabelledRows) -> dict[str, tuple[bool, bool]]:
    """Whether a positive and a negative need each column of numbers, other than the scores."""
    roles = rows.roles
    needs = {name: (True, True) for name in (roles.count, roles.weight, *roles.cost_columns) if name}
    if rows.costs and (name := rows.costs.hindsight):
        needs[name] = name == roles.miss_cost, name == roles.false_alarm_cost
    return needs


def _check_values(name: str, strata: Mask, survey: Survey, roles: Roles) -> None:
    """A missing count or weight only leaves its row out, as it does in a file."""
    is_cost = name in roles.cost_columns
    wrong = round(
        (survey.sums[("rows", "") if is_cost else ("known", name)] - survey.sums["valid", name])[strata].sum()
    )
    if wrong and not survey.sample.options.leave_out_bad_rows:
        what = (
            "A cost is a number"
            if is_cost
            else "A count is a whole number"
            if name == roles.count
            else "A weight is a finite number"
        )
        raise Refusal(
            f"{what} that is not negative, but {quoted(name)} has something else in {plural(wrong, 'row')}.",
            Remedy.LEAVE_OUT,
        )


def _score(relation: Relation, survey: Survey, rows: LabelledRows, name: str) -> Score:
    model = next(each for each in rows.roles.models if each.name == name)
    if model.role is not Role.PREDICTION:
        return score_of(relation, model)
    branches = [
        (sql.among(relation.key(name), survey.values(name, rows.scores[name] == each)), sql.literal(each))
        for each in (1.0, 0.0)
    ]
    return Score(sql.case(*branches))


def _known(survey: Survey, rows: LabelledRows, name: str) -> Floats:
    """In each stratum, the rows that a model scores."""
    if ("known", name) in survey.sums:
        return survey.sums["known", name]
    return survey.sums["rows", ""] * survey.marking(~np.isnan(rows.scores[name]))


def _counted(
    name: str, own: Mask, cases: Cases, survey: Survey, rows: LabelledRows, progress: Progress
) -> Part:
    roles, strata = rows.roles, survey.marking(own)
    if roles.split:
        cases = cases.only_where(sql.among(cases.relation.key(roles.split), survey.values(roles.split, own)))
    lower = {each.name for each in roles.models if each.role is Role.LOWER}
    cells = {}
    for done, model in enumerate(cases.scores):
        scores = rows.scores[model][own] * (-1 if model in lower else 1)
        step = part(progress, done / len(cases.scores), (done + 1) / len(cases.scores))
        found, _ = cases.counted(model, stretches_over(scores, BINS), step)
        if (
            model not in rows.by_expected_loss
            and found.rows.sum() != _known(survey, rows, model)[strata].sum()
        ):
            raise Changed
        cells[model] = found.take(found.side != NO_CASE)
    if len({each.totals for each in cells.values()}) > 1:
        raise Changed
    positives, negatives = next(iter(cells.values())).totals
    if cases.gappy and len(roles.models) > 1:
        positives, negatives = _scored_masses(survey, rows, own)
    used = round(next(iter(cells.values())).rows.sum())
    return Part(
        name, cells, used, Fraction(positives) / (Fraction(positives) + Fraction(negatives) or 1), cases
    )


def _scored_masses(survey: Survey, rows: LabelledRows, own: Mask) -> list[float]:
    """Of each class's rows that any model scores, so that one model's gaps do not move the prevalence."""
    scored = survey.sums.get(("scored", ""), 0 * _masses(survey))
    for model in (each for each in rows.roles.models if each.role is Role.PREDICTION):
        scored = np.where(survey.marking(~np.isnan(rows.scores[model.name])), _masses(survey), scored)
    return [float(scored[survey.marking(own & each)].sum()) for each in _classes(rows)]


def _classes(rows: LabelledRows) -> tuple[Mask, Mask]:
    return rows.is_positive, ~rows.gaps[rows.roles.label or ""] & ~rows.is_positive


def _split_note(roles: Roles, parts: list[Part]) -> list[str]:
    if roles.split is None:
        return []
    said = [plural(each.rows, f"{each.name} row") for each in parts]
    use = f"choose the rule, and the {said[1]} judge it" if said[1:] else "both choose the rule and judge it"
    return [f"By {truncate(roles.split)}, the {said[0]} {use}."]


def _gap_note(left_out: int, survey: Survey, rows: LabelledRows, is_wanted: Mask) -> list[str]:
    if not left_out:
        return []
    roles, strata = rows.roles, survey.marking(is_wanted)
    sizes = survey.sums["rows", ""]
    gaps = {roles.label or "": sizes * survey.marking(rows.gaps[roles.label or ""])}
    gaps |= {each.name: sizes - _known(survey, rows, each.name) for each in roles.models}
    gaps |= {name: sizes - survey.sums["valid", name] for name in _needs(rows)}
    named = join_words(
        [
            f"{truncate(name)} in {round(own[strata].sum()):,}"
            for name, own in gaps.items()
            if own[strata].any()
        ]
    )
    same = " All models are compared on the same rows." if len(rows.scores) > 1 else ""
    return [f"Left out, for lack of a value: {plural(left_out, 'row')}. There is none for {named}.{same}"]
