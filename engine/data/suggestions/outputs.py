"""What models wrote in a table: scores, and the predicted classes that follow from them.

None of it needs the label, so that a prediction is known for one before the label is looked for.
"""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.data import vocabulary
from engine.data.dataset import Dataset, NumberColumn
from engine.data.predictions import in_the_labels_words
from engine.data.suggestions.associations import Codes, is_function_of
from engine.data.suggestions.placeholders import looks_like_placeholder
from engine.data.suggestions.sample import SampledColumn, usable_columns
from engine.data.suggestions.score_sets import ScoreSet, score_sets_in
from engine.data.values.classes import classes_in, conventional_positive, place_of
from engine.formatting import shortest, truncate
from engine.refusal import Refusal, attempt

_MAX_UNNAMED = 12
MAX_BESIDE_MARKERS = 8
"""With more columns than this and none like a score, a table holds features to learn from."""
_BEYOND_COINCIDENCE = 20
"""In fewer rows, a true label may well equal a good model's prediction."""
_MAX_COMPARED = 40
_ROUNDING = 0.005


@dataclass(frozen=True)
class Derived:
    """A predicted class that follows from some scores."""

    scores: tuple[SampledColumn, ...]
    how: str
    """As in `equals p ≥ 0.5`."""


@dataclass(frozen=True, eq=False)
class Outputs:
    """The columns that hold models' output, by their values or their names."""

    columns: list[SampledColumn]
    """All but the ids and the folds."""
    sets: list[ScoreSet]
    scores: list[SampledColumn]
    """Those in no set."""
    derived: dict[SampledColumn, Derived]
    confidences: dict[SampledColumn, SampledColumn]
    """The scores that may be a confidence, each with the predicted class that it would be of."""
    predictions: list[SampledColumn]
    """Every column of predicted classes."""

    @property
    def is_wide(self) -> bool:
        return len(self.columns) > MAX_BESIDE_MARKERS

    @property
    def are_evident(self) -> bool:
        """Whether the table plainly holds some model's output, and not only features from 0 to 1."""
        scores = [*self.scores, *(own.columns[0] for own in self.sets)]
        return bool(self.predictions) or any(
            (each.is_named(vocabulary.OUTPUT) and each.is_probability)
            or (
                each.has_fractions
                and (
                    each.words <= vocabulary.OUTPUT or each.is_named(vocabulary.LEARNER | vocabulary.ESTIMATE)
                )
            )
            for each in scores
        )


@weak_lru_cache(size=1)
def outputs_in(dataset: Dataset) -> Outputs:
    """The models' output in a table."""
    columns = usable_columns(dataset)
    graded = [each for each in columns if each.is_graded and not each.is_beside_a_prediction]
    named = {each for each in graded if each.is_named(vocabulary.OUTPUT) and not _holds_codes(each)}
    unnamed = [each for each in graded if each.is_probability and not each.is_named_as_feature]
    possible = {*graded, *(each for each in columns if each.is_named(vocabulary.SCORE))}
    sets = score_sets_in([each for each in columns if each in possible])
    in_sets = {each for own in sets for each in own.columns}
    unnamed = [each for each in unnamed if each not in in_sets and each not in named]
    # Features are often scaled to lie from 0 to 1, and then there are a great many.
    if dataset.marked_label is not None or len(unnamed) > _MAX_UNNAMED:
        unnamed = []
    scores = [each for each in graded if each not in in_sets and (each in named or each in unnamed)]

    taken = {*in_sets, *scores}
    named_first = sorted(columns, key=lambda each: not each.is_named(vocabulary.LABEL | vocabulary.OUTPUT))
    compared = list(
        islice((each for each in named_first if each not in taken and each.class_names), _MAX_COMPARED)
    )
    derived = {each: found for each in compared if (found := _derivation(each, sets, scores, compared))}
    predictions = [each for each in compared if each in derived or _is_named_as_prediction(each)]
    underived = [each for each in compared if each not in derived]
    confidences = {each: of for each in scores if (of := _class_of_confidence(each, underived, predictions))}
    predictions += [each for each in confidences.values() if each not in predictions]
    return Outputs(columns, sets, scores, derived, confidences, predictions)


def codes_like(column: SampledColumn, label: SampledColumn) -> Codes | None:
    """A column's classes under a label's codes, if it has that label's classes."""
    if not (column.classes and label.classes and column.class_names and label.class_names):
        return None
    names = label.classes.names
    own = in_the_labels_words(column.classes.names, label.class_names) or column.classes.names
    places = [place_of(name, names, own) for name in own]
    shared = sum(place is not None for place in places)
    positives = conventional_positive(column.class_names), conventional_positive(label.class_names)
    if not shared and all(positives):
        sides = {name == positives[1]: names.index(name) for name in names if name in label.class_names}
        places = [sides.get(name == positives[0]) for name in own]
    elif 2 * shared < len(column.class_names):
        return None
    return np.array([*(len(names) if place is None else place for place in places), -1])[column.classes.codes]


def sides_of(column: SampledColumn) -> Codes | None:
    """For a column of two classes, beside any placeholder: 0 or 1 for each row, or −1."""
    names = column.class_names
    if len(names) == 3:
        names = tuple(name for name in names if not looks_like_placeholder(name, names))
    if column.classes is None or len(names) != 2:
        return None
    return np.array([*(names.index(name) if name in names else -1 for name in column.classes.names), -1])[
        column.classes.codes
    ]


def _holds_codes(column: SampledColumn) -> bool:
    """`prediction` may hold the codes of many classes, where `score` holds grades."""
    is_score = column.is_named(vocabulary.SCORE - vocabulary.LEARNER) and not column.is_named(
        vocabulary.LABEL
    )
    return column.classes is not None and not column.has_fractions and not is_score


def _is_named_as_prediction(column: SampledColumn) -> bool:
    if column.is_named(vocabulary.TRUTH) and not column.is_named(vocabulary.ESTIMATE):
        return False
    is_a_learners = column.is_named(vocabulary.LEARNER) and column.is_named(vocabulary.LABEL)
    return column.is_named(vocabulary.ESTIMATE) or is_a_learners


def _derivation(
    column: SampledColumn, sets: list[ScoreSet], scores: list[SampledColumn], others: list[SampledColumn]
) -> Derived | None:
    """How a column follows from the scores, unless it may as well be a truth that they predict perfectly."""
    assert column.classes is not None
    is_named = column.is_named(vocabulary.PREDICTION)
    has_twin = any(
        each is not column and _is_named_as_truth(each) and codes_like(column, each) is not None
        for each in others
    )
    if column.is_named(vocabulary.TRUTH) and not is_named:
        return None
    if len(column.values) < _BEYOND_COINCIDENCE and not (
        is_named or (has_twin and not _is_named_as_truth(column))
    ):
        return None
    for own in sets:
        if len(own.columns) > 2 and is_function_of(own.winners, column.classes.codes):
            return Derived(
                own.columns, f"is the class with the greatest of {truncate(own.columns[0].name)} and the like"
            )
    if (sides := sides_of(column)) is None:
        return None
    pairs = [own for own in sets if len(own.columns) == 2]
    for own in pairs:
        if is_function_of(own.winners, sides):
            first, second = (truncate(each.name) for each in own.columns)
            return Derived(own.columns, f"is the class with the greater of {first} and {second}")
    for group in (*(own.columns for own in pairs), *((each,) for each in scores[:_MAX_COMPARED])):
        score = group[-1]
        usual = 0.5 if score.is_from_0_to_1 else 0.0
        if (gap := _gap(score.values, sides)) is None or not _holds_in_every_row(score, column):
            continue
        if gap[0] <= usual <= gap[1]:
            return Derived(group, f"equals {truncate(score.name)} ≥ {shortest(usual)}")
        has_rival = any(each is not column and codes_like(column, each) is not None for each in others)
        if is_named or has_twin or (has_rival and not column.is_named(vocabulary.LABEL | vocabulary.EVENT)):
            return Derived(group, f"is {truncate(score.name)} cut at a threshold")
    return None


def _is_named_as_truth(column: SampledColumn) -> bool:
    return column.is_named(vocabulary.TRUTH | {"y", "target"}) and not column.is_named(vocabulary.PREDICTION)


def _gap(scores: Floats, sides: Codes) -> tuple[float, float] | None:
    """The scores between two classes, if all of one lie below all of the other. Rounding may tie a few."""
    known = ~np.isnan(scores)
    own = [scores[known & (sides == side)] for side in (0, 1)]
    if not all(map(len, own)):
        return None
    low, high = sorted(own, key=np.median)
    is_tied = low.max() == high.min() and np.mean(scores == low.max()) > 0.1
    return None if low.max() > high.min() or is_tied else (float(low.max()), float(high.min()))


def _holds_in_every_row(score: SampledColumn, column: SampledColumn) -> bool:
    """A sample may have too few cases of a rare class to tell."""
    if score.column is score.whole or not isinstance(score.whole, NumberColumn):
        return True
    classes = attempt(lambda: classes_in(column.whole, True))
    return not isinstance(classes, Refusal) and _gap(score.whole.values, classes.codes) is not None


def _class_of_confidence(
    score: SampledColumn, columns: list[SampledColumn], predictions: list[SampledColumn]
) -> SampledColumn | None:
    """The predicted class beside a score that never falls below 1/k."""
    is_named = score.is_named(vocabulary.SCORE | vocabulary.ESTIMATE)
    whole = 1 if score.is_from_0_to_1 else 100 if is_named and 1 < score.distinct[-1] <= 100 else None
    if whole is None or not (score.has_fractions or whole == 100):
        return None
    least = score.distinct[0] / whole + _ROUNDING
    possible = [each for each in columns if len(each.class_names) > 1 and least >= 1 / len(each.class_names)]

    def distance(column: SampledColumn) -> float:
        return abs(column.place - score.place + 0.25) - len(column.words & score.words)

    if named := [each for each in possible if each in predictions]:
        return min(named, key=distance) if is_named or len(score.values) >= _BEYOND_COINCIDENCE else None
    # Hugging Face's pipelines, and PyCaret before version 3, call the pair `label` and `score`.
    beside = [
        each for each in possible if abs(each.place - score.place) == 1 and each.words <= {"label", "class"}
    ]
    if not beside or not is_named or whole == 100 or len(score.values) < _BEYOND_COINCIDENCE:
        return None
    column = min(beside, key=distance)
    has_twin = any(each is not column and codes_like(each, column) is not None for each in columns)
    return column if has_twin or len(columns) == 1 else None
