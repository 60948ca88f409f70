"""Which column holds the true classes."""

from dataclasses import dataclass

import numpy as np

from engine.data import vocabulary
from engine.data.dataset import Dataset, Flag, NumberColumn, words_of
from engine.data.rows.splits import names_a_part
from engine.data.suggestions.associations import (
    TOO_FEW_TO_TELL,
    USEFUL,
    Association,
    agreement,
    is_function_of,
    promised_ranking,
    ranking,
)
from engine.data.suggestions.outputs import Outputs, codes_like, sides_of
from engine.data.suggestions.sample import SampledColumn
from engine.data.values.classes import conventional_positive
from engine.formatting import join_words, quoted, truncate
from engine.refusal import Refusal, Remedy

_MAX_COMPARED = 40
_MAX_UNNAMED_CLASSES = 20
_LIKELY = 2.0
"""A z that is enough where a column has no rival."""
_WEAK = 0.25
"""An AUC of 0.625."""
_NAMED = 1
_NAMED_FOR = 1.5
_STEM = 6
_FEW_MEASUREMENTS = 5


@dataclass(frozen=True)
class LabelChoice:
    """The label and the reason for it, or else the question to ask, if any."""

    column: SampledColumn | None = None
    reason: str = ""
    question: Refusal | None = None


def choose_label(dataset: Dataset, outputs: Outputs) -> LabelChoice:
    """The file's own class, or the column that the scores predict and are named for, or one named so."""
    candidates = _candidates(outputs)
    marked = (each for each in outputs.columns if each.name == dataset.marked_label and each.classes)
    if column := next(
        (each for each in marked if each not in outputs.predictions and not len(each.distinct)), None
    ):
        return LabelChoice(column, "The file marks it as the class")
    if not candidates:
        is_alone = len(outputs.columns) == len(outputs.scores) == 1
        return LabelChoice(question=no_truth(outputs) if outputs.are_evident or is_alone else None)
    scores = [each for each in outputs.scores if each not in outputs.confidences]
    if not (outputs.are_evident or outputs.is_wide):
        scores = scores or [
            each for each in outputs.columns if each.has_fractions and not each.is_named_as_feature
        ]
    if outputs.are_evident or (not outputs.is_wide and (scores or outputs.sets)):
        choice = _by_the_models(candidates, outputs, scores)
    else:
        choice = _by_name(candidates, outputs)
    return LabelChoice() if choice.column and _is_one_more_feature(choice.column, outputs) else choice


def _is_one_more_feature(column: SampledColumn, outputs: Outputs) -> bool:
    """A flag in the midst of many measurements, of which no name says that it is a label."""
    if outputs.are_evident or points_for_name(column) > 0 or _output_named_for(column, outputs):
        return False
    before = [each for each in outputs.columns if each.is_graded and each.place < column.place]
    after = [each for each in outputs.columns if each.is_graded and each.place > column.place]
    return len(before) > 1 and len(after) > 0 and len(before) + len(after) > _FEW_MEASUREMENTS


def no_truth(outputs: Outputs) -> Refusal:
    """What to say of a file of predictions alone."""
    causes = [f"{quoted(column.name)} {own.how}" for column, own in outputs.derived.items()]
    causes += [
        f"{quoted(score.name)} is never below 1/{len(column.class_names)}, "
        f"like a confidence in {quoted(column.name)}"
        for score, column in outputs.confidences.items()
    ]
    why = f" {causes[0]}, so that is a prediction." if causes else ""
    return Refusal(f"The file seems to hold predictions, but no true labels.{why}", Remedy.JOIN, Remedy.LABEL)


def points_for_name(column: SampledColumn) -> float:
    """How surely a name is a label's: 3 for `truth`, 2 for `label`, 1 for `fraud`, and below 0 for `sex`."""
    if column.is_named(vocabulary.TRUTH):
        return 3
    if column.is_named(vocabulary.SCORE) or (column.is_named(vocabulary.CONTEXT) and len(column.words) <= 2):
        return 0 if column.is_named(vocabulary.LABEL | vocabulary.EVENT) else -1
    if column.is_named(vocabulary.LABEL):
        # `passenger_class` and `response_type` are less sure than the bare word.
        return 2 if column.words <= vocabulary.LABEL | {"test", "val", "value", "id"} else 1.25
    if column.is_named(vocabulary.EVENT):
        return 0.75 if column.is_named(vocabulary.PREDICTION - {"flag"}) else 1
    if column.is_named(vocabulary.PREDICTION):
        return -0.5
    return 0.5 if column.is_named(vocabulary.STATE) else 0


def _candidates(outputs: Outputs) -> list[SampledColumn]:
    """From the surest name down, and without a column that repeats another."""
    taken = {*outputs.predictions, *outputs.scores, *(each for own in outputs.sets for each in own.columns)}
    found = [each for each in outputs.columns if each not in taken and _could_be_label(each, outputs)]
    found.sort(key=lambda each: (-points_for_name(each), len(each.name), -each.place))
    kept: list[SampledColumn] = []
    for column in found[:_MAX_COMPARED]:
        twins = [
            each
            for each in kept
            if each.classes and column.classes and is_function_of(each.classes.codes, column.classes.codes)
        ]
        if not twins or len(column.values) < TOO_FEW_TO_TELL / 5:
            kept.append(column)
        elif _has_the_models_classes(column, outputs) and not _has_the_models_classes(twins[0], outputs):
            kept[kept.index(twins[0])] = column
    return [*kept, *found[_MAX_COMPARED:]]


def _could_be_label(column: SampledColumn, outputs: Outputs) -> bool:
    names = column.class_names
    if not names or column.whole.flag is Flag.META or all(names_a_part(name.lower()) for name in names):
        return False
    if sides_of(column) is not None or _has_the_models_classes(column, outputs):
        return len(names) > 1 or points_for_name(column) >= _NAMED
    if len(names) > _MAX_UNNAMED_CLASSES and isinstance(column.whole, NumberColumn):
        return points_for_name(column) >= _NAMED and column.is_named(frozenset({"label", "labels", "class"}))
    is_last_word = (
        column is outputs.columns[-1]
        and not len(column.distinct)
        and 1 < len(names) ** 2 <= len(column.values) / 2
    )
    return points_for_name(column) >= _NAMED or is_last_word


def _has_the_models_classes(column: SampledColumn, outputs: Outputs) -> bool:
    names = column.class_names
    return any(
        codes_like(each, column) is not None and len(names) <= 2 * len(each.class_names) + 2
        for each in outputs.predictions
    ) or any(
        len(own.columns) == len(names) or (len(names) <= len(own.columns) + 2 and own.classes_by_name(names))
        for own in outputs.sets
    )


def _by_name(candidates: list[SampledColumn], outputs: Outputs) -> LabelChoice:
    """For a table of features, where nothing is judged until a model is trained."""
    ends = (outputs.columns[-1], outputs.columns[0])
    best = points_for_name(candidates[0])
    tied = [each for each in candidates if points_for_name(each) == best]
    tied.sort(key=lambda each: (len(each.class_names) != 2, each not in ends, -each.place))
    if best >= _NAMED:
        return LabelChoice(tied[0], "Named as a label")
    possible = [each for each in candidates if points_for_name(each) >= 0]
    if len(possible) == 1 and len(possible[0].class_names) == 2:
        return LabelChoice(possible[0], "The only column of two classes")
    at_an_end = sorted((each for each in ends if each in possible), key=lambda each: -points_for_name(each))
    if (
        at_an_end
        and (alike := [each for each in outputs.columns if _says_much_the_same(each, at_an_end[0])])[1:]
    ):
        return LabelChoice(question=_which_of(alike))
    if at_an_end and (outputs.is_wide or len(possible) == 1):
        where = "last" if at_an_end[0] is ends[0] else "first"
        return LabelChoice(at_an_end[0], f"The {where} column, where a label often stands")
    return LabelChoice()


def _by_the_models(
    candidates: list[SampledColumn], outputs: Outputs, scores: list[SampledColumn]
) -> LabelChoice:
    candidates = candidates[:_MAX_COMPARED]
    fits = {each: _how_well_predicted(each, outputs, scores) for each in candidates}
    named_for = {each: _output_named_for(each, outputs) for each in candidates}
    points = {each: points_for_name(each) + (_NAMED_FOR if named_for[each] else 0) for each in candidates}
    most = max(points.values())
    possible = [each for each in candidates if points[each] >= 0]
    if outputs.predictions and most < _NAMED:
        possible = [
            each for each in possible if _has_the_models_classes(each, outputs) or fits[each].is_clear
        ]
    likeliest = [each for each in possible if points[each] == most] if most >= _NAMED else possible
    # A score follows the features that it was made from, but much less than it does the label.
    strongest = max((fits[each].strength for each in likeliest), default=0)
    predicted = [each for each in likeliest if fits[each].is_clear and fits[each].strength > strongest / 2]
    if len(likeliest) == 1 or len(predicted) == 1:
        column = (predicted or likeliest)[0]
        fit = fits[column]
        rivals = [
            each for each in possible if fits[each].is_clear and fits[each].strength > fit.strength + 0.2
        ]
        is_plausible = (fit.z >= _LIKELY and fit.strength >= _WEAK) or len(column.values) < TOO_FEW_TO_TELL
        if points[column] >= 3 or (most >= _NAMED and (not rivals or (is_plausible and most >= 2))):
            reason = (
                f"{truncate(output.name)} is named for it"
                if (output := named_for[column])
                else "Named as a label"
            )
            return LabelChoice(column, reason)
        if (
            most < _NAMED
            and outputs.are_evident
            and is_plausible
            and _is_too_weakly_predicted(column, outputs)
        ):
            cause = (
                f"The probabilities predict {quoted(column.name)} less well than they would their own "
                "label. Is it that?"
            )
            return LabelChoice(question=Refusal(cause, Remedy.LABEL, Remedy.JOIN))
        if most < _NAMED and (is_plausible or not outputs.are_evident):
            return LabelChoice(
                column, "The scores predict it" if fit.z >= _LIKELY else "The only column of classes"
            )
        likeliest = [column, *rivals]
    if most < _NAMED and not any(fits[each].is_clear and fits[each].strength >= _WEAK for each in likeliest):
        if not outputs.are_evident:
            return LabelChoice()
        if len(likeliest) < 2 or len(likeliest[0].values) >= TOO_FEW_TO_TELL:
            return LabelChoice(question=no_truth(outputs))
    return LabelChoice(question=_which_of(sorted(likeliest, key=lambda each: -fits[each].strength)))


def _which_of(columns: list[SampledColumn]) -> Refusal:
    names = join_words([quoted(each.name) for each in columns], 5, "or")
    return Refusal(f"Which column holds the true label: {names}?", Remedy.LABEL)


def _says_much_the_same(column: SampledColumn, other: SampledColumn) -> bool:
    """As a label and its predictions do, of which no name or value says which is which."""
    if other.classes is None or len(other.class_names) < 3 or (codes := codes_like(column, other)) is None:
        return False
    return agreement(codes, other.classes.codes).strength >= 2 * USEFUL


def _is_too_weakly_predicted(column: SampledColumn, outputs: Outputs) -> bool:
    """A feature that a model was made from is ranked well, but less well than calibration promises."""
    sides = sides_of(column)
    scores = [*outputs.scores, *(own.columns[1] for own in outputs.sets if len(own.columns) == 2)]
    scores = [each for each in scores if each.is_probability]
    if sides is None or not scores or len(sides) < TOO_FEW_TO_TELL or outputs.confidences:
        return False
    return all(
        abs(ranking(each.values, sides).strength) < 0.6 * promised_ranking(each.values) for each in scores
    )


def _how_well_predicted(label: SampledColumn, outputs: Outputs, scores: list[SampledColumn]) -> Association:
    """By whichever output does it best, in either direction."""
    assert label.classes is not None
    found = [
        agreement(codes, label.classes.codes)
        for each in outputs.predictions
        if (codes := codes_like(each, label)) is not None
    ]
    # Codes that start from another number still come in the same order.
    found += [
        agreement(each.classes.codes, label.classes.codes)
        for each in outputs.predictions
        if each.classes and len(each.class_names) == len(label.class_names)
    ]
    if (sides := sides_of(label)) is not None:
        pairs = [own.columns[1] for own in outputs.sets if len(own.columns) == 2]
        found += [ranking(each.values, sides) for each in (*scores[:_MAX_COMPARED], *pairs)]
    for own in (each for each in outputs.sets if len(each.columns) > 2):
        names = own.classes_by_name(label.class_names) or own.classes_by_order(
            label.classes, label.class_names
        )
        if names:
            places = [label.classes.find(name) for name in names]
            by_column = np.array(
                [*(len(label.classes.names) if each is None else each for each in places), -1]
            )
            found.append(agreement(by_column[own.winners], label.classes.codes))
    best = max(found, key=lambda each: abs(each.z), default=Association())
    return Association(abs(best.strength), abs(best.z))


def _output_named_for(label: SampledColumn, outputs: Outputs) -> SampledColumn | None:
    """As `cancer_risk` is for `cancer`, and `prob_Poor` for a column that holds Poor and Good."""
    words = label.words - vocabulary.STATE - vocabulary.TRUTH - {"has", "flag", "label", "labels", "class"}
    classes = [set(words_of(name)) for name in label.class_names if any(map(str.isalpha, name))]
    has_own_classes = classes and conventional_positive(label.class_names) is None
    for column in (
        *outputs.predictions,
        *outputs.scores,
        *(each for own in outputs.sets for each in own.columns[:2]),
    ):
        if words and {each[:_STEM] for each in words} <= {each[:_STEM] for each in column.words}:
            return column
        if (
            has_own_classes
            and column not in outputs.predictions
            and any(own and own <= column.words - vocabulary.OUTPUT for own in classes)
        ):
            return column
        if has_own_classes and column in outputs.predictions and codes_like(column, label) is not None:
            return column
    return None
