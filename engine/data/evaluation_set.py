"""The rows on which models are compared: their classes, and each model's scores and curve."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Floats, Ints, Mask, frozen
from engine.data.cases import LabelledCases
from engine.data.dataset import Dataset
from engine.data.gaps import gaps_in_words, left_out_note, positives_note
from engine.data.predictions import expression_of
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.rows.row_costs import RowCosts, expected_loss_name
from engine.data.rows.row_facts import Masses, groups_of
from engine.data.rows.splits import Split, no_rows_to_judge, rows_meeting, split_of, where_note
from engine.evaluation.contingency import Contingency
from engine.evaluation.curve import Curve, Point
from engine.evaluation.uncertainty.amounts import CostedCases
from engine.evaluation.uncertainty.design import Design
from engine.evaluation.uncertainty.intervals import MIN_CASES
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.formatting import join_words, plural, quoted, truncate
from engine.progress import Progress, no_progress, part
from engine.refusal import Refusal
from engine.threads import in_parallel

if TYPE_CHECKING:
    from engine.data.slices import Slice
    from engine.data.sources.counts import Counted


@dataclass(frozen=True, eq=False)
class ModelScores:
    """One model's score for each row, and its curve."""

    name: str
    role: Role
    scores: Floats
    """For every row of the data set. A prediction scores 1 for the positive class and 0 otherwise."""
    curve: Curve
    expression: str = ""
    """What a threshold is compared with, if that is not the column itself."""
    base: str = ""
    """For a ranking by expected loss, the model whose probabilities it takes."""
    costed: CostedCases | None = None
    """The rows of the curve, where costs come from a column."""
    counted: "Slice | None" = None
    """Where the rows are a sample: the whole source's cells, which the curve is of."""

    def flags(self, threshold: float | None, rows: Ints | slice = slice(None)) -> Mask:
        """Which of the rows a threshold flags. None flags nobody."""
        scores = self.scores[rows]
        if threshold is None:
            return np.zeros(len(scores), dtype=bool)
        return scores <= threshold if self.role is Role.LOWER else scores >= threshold

    def sampled(self, point: Point, design: Design | None) -> SampledTable:
        """A point's table, ready for intervals. Groups, weights or amounts take a pass over the rows."""
        if self.counted:
            return self.counted.model.sampled(point, self.counted.cases.design)
        rows = self.costed.design if self.costed else design
        if rows is None:
            return SampledTable(point.table)
        caught, alarms = (self.flags(point.threshold, each) for each in rows.rows)
        sampled = (
            SampledTable.of(point.table, design, (caught, alarms)) if design else SampledTable(point.table)
        )
        return replace(sampled, errors=self.costed.amounts_of(~caught, alarms) if self.costed else None)


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """Every row's class, scores and mass, before any are chosen to be judged."""

    dataset: Dataset
    """The one to show: a score column in which words were left out is numbers here."""
    roles: Roles
    """With names spelled as in the data, and the positive class filled in."""
    positive_class: str
    negative_classes: tuple[str, ...]
    is_positive: Mask
    is_labelled: Mask
    """It has a class, and any count and weight."""
    scores: dict[str, Floats]
    """By model. NaN is missing."""
    masses: Masses
    gaps: dict[str, Mask]
    """The rows that lack a value, by column."""
    notes: tuple[str, ...]
    costs: RowCosts | None = None
    by_expected_loss: dict[str, str] = field(default_factory=dict)
    """The further models in `scores` that rank by expected loss, each with the one that it is made of."""

    def cases_in(self, rows: Mask) -> LabelledCases:
        """The marked rows, which must be labelled."""
        groups = groups_of(self.dataset, self.roles.group)
        positive, negative = frozen(rows & self.is_positive), frozen(rows & ~self.is_positive)
        return LabelledCases(positive, negative, self.masses, groups, self.costs, self.masses.unit(rows))


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    """The labels, the masses and the models' scores, on rows that have them all."""

    source: LabelledRows
    cases: LabelledCases
    models: tuple[ModelScores, ...]
    rows: int
    prevalence: Fraction
    """Among the labelled rows that any model scores, so that one model's gaps do not move it."""
    notes: tuple[str, ...] = ()
    left_out: int = 0
    """The file's rows that lack a value. Those of another part of a split are not among them."""
    validation: "EvaluationSet | None" = None
    """If there is one, it chooses the model and the threshold, and these are the test rows."""
    unseen: "EvaluationSet | None" = None
    """Where groups lie on both sides of a split: the rows of the groups that lie on this side alone."""
    seen_rows: int = 0
    """The other rows, whose groups lie on both sides."""
    counted: "Counted | None" = None
    """Where an engine counted the rows. The curves and totals are of all, and the arrays of a sample."""

    @property
    def paired(self) -> "EvaluationSet":
        """The rows that show how the models' errors go together."""
        return self.counted.paired if self.counted else self

    @property
    def mean_amounts(self) -> tuple[Fraction, Fraction]:
        """Of a miss among the positives, and of a false alarm among the negatives."""
        return (self.models[0].counted or self).cases.mean_amounts

    @property
    def positive(self) -> Mask:
        """A row that is not in the set is neither positive nor negative."""
        return self.cases.positive

    @property
    def negative(self) -> Mask:
        return self.cases.negative

    @property
    def design(self) -> Design | None:
        """None if the cases are equal and independent."""
        return self.cases.design

    @property
    def dataset(self) -> Dataset:
        return self.source.dataset

    @property
    def roles(self) -> Roles:
        return self.source.roles

    @property
    def positive_class(self) -> str:
        return self.source.positive_class

    @property
    def negative_classes(self) -> tuple[str, ...]:
        return self.source.negative_classes

    @property
    def counts(self) -> Ints | None:
        """Each row's mass, from its count and its weight. None if every row is one case."""
        return self.source.masses.values

    @property
    def totals(self) -> Contingency:
        return self.models[0].curve.nobody.table

    @property
    def has_intervals(self) -> bool:
        """Whether both classes have enough independent cases."""
        return min(self.models[0].curve.effective_cases) >= MIN_CASES

    def model(self, name: str) -> ModelScores:
        """The model of this name, which must be there."""
        return next(each for each in self.models if each.name == name)


def subset_of(
    source: LabelledRows, rows: Mask, progress: Progress = no_progress, like: Sequence[EvaluationSet] = ()
) -> EvaluationSet:
    """The set of those of the marked rows that every model scores. There must be some.

    A curve in `like` that would come out the same is shared.
    """
    labelled = rows & source.is_labelled
    unscored = [np.isnan(values) for values in source.scores.values()]
    used = labelled & ~np.logical_or.reduce(unscored)
    cases = source.cases_in(used)
    costed = cases.costed if source.costs else None
    known = [model for each in like if _has_the_cases(each, source, cases) for model in each.models]

    def scored(model: ModelColumn) -> ModelScores:
        own = source.scores[model.name]
        same = [each.curve for each in known if each.scores is own and each.role is model.role]
        curve = (
            same[0]
            if same
            else cases.curve_of(
                own, lower=model.role is Role.LOWER, keeps_order=True, progress=part(progress, 0, 0)
            )
        )
        if base := source.by_expected_loss.get(model.name, ""):
            expression = expected_loss_name(f"odds({truncate(base)})", source.roles)
        else:
            expression = expression_of(model, source.positive_class)
        return ModelScores(model.name, model.role, own, curve, expression, base, costed)

    columns = (*source.roles.models, *map(ModelColumn, source.by_expected_loss))
    models = in_parallel(scored, columns, progress)
    counted = labelled & ~np.logical_and.reduce(unscored)
    prevalence = Fraction(
        source.masses.total(counted & source.is_positive), source.masses.total(counted) or 1
    )
    return EvaluationSet(source, cases, tuple(models), int(np.count_nonzero(used)), prevalence)


def judged_set(
    source: LabelledRows, progress: Progress = no_progress, like: EvaluationSet | None = None
) -> EvaluationSet:
    """The rows that are judged under the roles: the test rows of a split, with its validation rows inside."""
    dataset = source.dataset
    roles = source.roles
    wanted = rows_meeting(dataset, roles)
    gaps = dict(source.gaps)
    parts = [wanted]
    if split := split_of(dataset, roles):
        gaps[roles.split or ""] = ~(split.training | split.validation | split.test)
        wanted = wanted & ~split.training
        parts = [wanted & split.validation, wanted & split.test]
    usable = wanted & ~np.logical_or.reduce(list(gaps.values()))
    if not usable.any():
        if split:
            raise no_rows_to_judge(roles)
        raise Refusal(
            f"No row can be used, since each lacks a value: {gaps_in_words(gaps)}. Choose other columns."
        )
    if not source.masses.total(usable):
        name = quoted(roles.weight or roles.count or "")
        raise Refusal(f"The column {name} counts no cases: it is 0 in every row used.")

    earlier = [each for each in (like, like and like.validation) if each and not each.counted]
    parts = [each for each in parts if source.masses.total(each & usable)]
    sets = [
        subset_of(source, rows, part(progress, done / len(parts), (done + 1) / len(parts)), earlier)
        for done, rows in enumerate(parts)
    ]
    # A part with one class can neither choose nor confirm.
    sets = [each for each in sets if each.totals.has_both_classes] or sets[-1:]
    judged = sets[-1]
    validation = sets[0] if len(sets) > 1 else None
    notes = [*_split_note(split, judged, validation), *dataset.notes]
    if roles.where:
        notes.append(where_note(roles))
    notes += [*_gap_note(source, wanted, wanted & ~usable, gaps), *source.notes]
    left_out = dataset.rows_skipped + int(np.count_nonzero(wanted & ~usable))
    judged = replace(judged, notes=tuple(notes), left_out=left_out)
    if split and (groups := groups_of(dataset, roles.group)) is not None:
        seen = split.training | validation.positive | validation.negative if validation else split.training
        judged = with_unseen_groups(judged, np.isin(groups, groups[seen]))
    return confirming(judged, validation) if validation else judged


def other_columns(judged: EvaluationSet) -> list[str]:
    """Those that describe the cases: all but the label, the models, a split, a count and a weight."""
    roles = judged.roles
    taken = {roles.label, roles.split, roles.count, roles.weight, *roles.model_columns}
    return [name for name in judged.dataset.names if name not in taken]


def confirming(test: EvaluationSet, validation: EvaluationSet) -> EvaluationSet:
    """The test rows, as the judge of a rule that the validation rows choose."""
    return replace(test, validation=replace(validation, notes=test.notes, left_out=test.left_out))


def with_unseen_groups(judged: EvaluationSet, is_seen: Mask) -> EvaluationSet:
    """`is_seen` marks the rows whose group is on the other side of the split too."""
    used = judged.positive | judged.negative
    if not (again := int(np.count_nonzero(used & is_seen))):
        return judged
    note = (
        f"{again:,} of the {plural(judged.rows, 'row')} judged share their "
        f"{truncate(judged.roles.group or '')} "
        "with rows that taught or chose the model, which flatters it if it is to be used on new ones."
    )
    unseen = (
        subset_of(judged.source, used & ~is_seen) if judged.source.masses.total(used & ~is_seen) else None
    )
    return replace(judged, notes=(*judged.notes, note), unseen=unseen, seen_rows=again)


def _has_the_cases(known: EvaluationSet, source: LabelledRows, cases: LabelledCases) -> bool:
    pairs = (
        (known.positive, cases.positive),
        (known.negative, cases.negative),
        (known.counts, source.masses.values),
    )
    return (
        known.roles.row_columns == source.roles.row_columns
        and known.source.costs is source.costs is None
        and all(old is new or np.array_equal(np.asarray(old), np.asarray(new)) for old, new in pairs)
    )


def _split_note(split: Split | None, judged: EvaluationSet, validation: EvaluationSet | None) -> list[str]:
    if split is None:
        return []
    _, choosing, confirming = (join_words([quoted(name) for name in names]) for names in split.names)
    name = truncate(judged.roles.split or "")
    if validation:
        note = (
            f"By {name}, the {plural(validation.rows, 'row')} of {choosing} choose the rule, "
            f"and the {plural(judged.rows, 'row')} of {confirming} judge it."
        )
    else:
        is_test = (split.test & (judged.positive | judged.negative)).any()
        own = confirming if is_test else choosing
        note = f"By {name}, the {plural(judged.rows, 'row')} of {own} both choose the rule and judge it."
        if (split.validation if is_test else split.test).any():
            note += f" Those of {choosing if is_test else confirming} lack a class or a value."
    if training := int(np.count_nonzero(split.training)):
        note += f" Not judged: {plural(training, 'training row')}."
    return [note]


def _gap_note(source: LabelledRows, wanted: Mask, unused: Mask, gaps: dict[str, Mask]) -> list[str]:
    if not unused.any():
        return []
    sentences = (
        left_out_note(unused, {name: own & unused for name, own in gaps.items()}, source.dataset),
        positives_note(unused, wanted & source.is_labelled, source.is_positive, source.masses.counts),
        "All models are compared on the same rows." if len(source.scores) > 1 else "",
    )
    return [" ".join(filter(None, sentences))]
