"""The rows on which models of many classes are compared, and what each model says of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask, frozen
from engine.blocks import blocks
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset
from engine.data.gaps import gaps_in_words, left_out_note
from engine.data.limits import MAX_CLASSES, check_models
from engine.data.predictions import note_on, predicted_classes
from engine.data.roles import ClassScore, Roles, check_one_role_each
from engine.data.rows.row_facts import masses_of
from engine.data.rows.splits import rows_to_judge
from engine.data.target import check_has_classes
from engine.data.values import numbers
from engine.data.values.classes import Classes, classes_in, natural_order, place_of
from engine.data.values.kinds import numbers_in
from engine.data.values.spellings import by_value, canonical
from engine.evaluation.class_scores import Choices, Codes, choose, highest, side_by_side
from engine.evaluation.score_scales import HAIR, ScoreType
from engine.formatting import format_number, join_words, quoted, truncate
from engine.progress import Progress, no_progress, part
from engine.refusal import Refusal, Remedy

_ROUNDING = 0.005
"""Of a probability that is given to two places."""


@dataclass(frozen=True, eq=False)
class Classifier:
    """One model of many classes: its choice for each row, and any scores."""

    name: str
    choices: Choices
    scores: tuple[Floats, ...] | None = None
    """One array for each class, in which higher means more likely."""
    score_type: ScoreType = ScoreType.OTHER

    @property
    def has_posteriors(self) -> bool:
        return self.scores is not None and self.score_type is not ScoreType.OTHER


@dataclass(frozen=True, eq=False)
class MulticlassSet:
    """The true classes, the counts and the models, on the rows that have them all."""

    classes: tuple[str, ...]
    """The label's, and any other that a model can give."""
    truth: Codes
    """−1 where a row is left out."""
    counts: Ints | None
    models: tuple[Classifier, ...]
    rows: int
    notes: tuple[str, ...]
    unit: float = 1
    """The mass of one case in `counts`, which is 1 unless the rows have weights."""

    def model(self, name: str | None) -> Classifier | None:
        """The model with a name, if there is one."""
        return next((each for each in self.models if each.name == name), None)


@weak_lru_cache(size=2)
def imported_multiclass_set(
    dataset: Dataset, roles: Roles, more_classes: tuple[str, ...], *, progress: Progress = no_progress
) -> MulticlassSet:
    """Checks the roles against the data. Columns and values are matched to classes by name."""
    label = dataset.column(roles.label or "")
    known = classes_in(label, roles.ignore_case)
    check_has_classes(label, known)
    _check_columns(dataset, roles)
    names = _Names(known, roles.ignore_case)
    guesses = {
        model.name: _guesses(dataset.column(model.name), names, roles.prediction_shift)
        for model in roles.models
    }
    score_sets = {name: _score_columns(name, own, names, dataset) for name, own in roles.score_sets.items()}
    for name in more_classes:
        names.spelled(name)
    classes = tuple(sorted(names.all, key=natural_order))
    if len(classes) > MAX_CLASSES:
        raise Refusal(f"The label and the models have more than the limit of {MAX_CLASSES:,} classes.")

    def recoded(own: Sequence[str | None], codes: Codes) -> Codes:
        places = {name: place for place, name in enumerate(classes)}
        return frozen(np.array([*(places.get(name or "", -1) for name in own), -1], dtype=np.int16)[codes])

    truth = recoded(known.names, known.codes)
    models = [
        Classifier(name, Choices.without_ties(recoded(*own), len(classes))) for name, own in guesses.items()
    ]
    scored = [
        scored_classifier(name, own, classes, truth >= 0, dataset, progress)
        for name, own in score_sets.items()
    ]
    models += [model for model, _ in scored]
    masses = masses_of(dataset, roles)
    counts = masses.values
    gaps = {label.name: truth < 0} | {
        model.name: (model.choices.classes == -1) & (truth >= 0) for model in models
    }
    wanted, notes = rows_to_judge(dataset, roles)
    gaps = {name: own & wanted for name, own in (gaps | masses.gaps).items()}
    lacking = np.logical_or.reduce(list(gaps.values()))
    unused = lacking | ~wanted
    notes += [*dataset.notes, *(note for _, note in scored if note)]
    notes += [note for model in roles.models if (note := note_on(model, dataset, known, roles))]
    if unused.all() or (counts is not None and not counts[~unused].any()):
        missing = gaps_in_words(gaps) or "none"
        raise Refusal(f"No row can be used, since each lacks a value or counts no case. Missing: {missing}.")
    if lacking.any():
        notes.append(left_out_note(lacking, gaps, dataset))
    truth = frozen(np.where(unused, np.int16(-1), truth))
    multiclass_set = MulticlassSet(
        classes,
        truth,
        counts,
        tuple(models),
        int(np.count_nonzero(~unused)),
        tuple(notes),
        masses.unit(~unused),
    )
    for name, own in score_sets.items():
        _check_every_class_is_scored(name, own, multiclass_set, dataset)
    return multiclass_set


def why_not_probabilities(
    columns: Sequence[Floats], used: Mask, dataset: Dataset, progress: Progress = no_progress
) -> str:
    """Empty if they are. Each may have been rounded to two places."""
    for rows in blocks(len(used), len(columns)):
        progress(rows.start / len(used))
        scores = side_by_side(columns, rows)
        total = np.clip(scores, -1e100, 1e100).sum(axis=1)
        is_outside = ((scores < -HAIR) | (scores > 1 + HAIR)).any(axis=1)
        if (wrong := used[rows] & is_outside & ~np.isnan(total)).any():
            return f"{dataset.place(rows.start + int(wrong.argmax()))} has one outside 0 to 1"
        if (wrong := used[rows] & (np.abs(total - 1) > _ROUNDING * len(columns) + 1e-9)).any():
            first = int(wrong.argmax())
            return f"on {dataset.place(rows.start + first)} they add up to {format_number(total[first])}"
    return ""


class _Names:
    """The label's classes, and those that models add."""

    def __init__(self, label: Classes, ignore_case: bool | None) -> None:
        self.label = label
        self.ignore_case = ignore_case
        self.all = list(label.names)

    def find(self, name: str, beside: Sequence[str] = ()) -> str | None:
        place = place_of(name.strip(), self.all, beside)
        if place is None or (
            self.ignore_case is False and by_value(self.all[place]) != by_value(name.strip())
        ):
            return None
        return self.all[place]

    def spelled(self, name: str, beside: Sequence[str] = ()) -> str:
        if (found := self.find(name, beside)) is None:
            self.all.append(found := canonical(name.strip()))
        return found


def _check_columns(dataset: Dataset, roles: Roles) -> None:
    given = [
        roles.label,
        *roles.row_roles.values(),
        *(m.name for m in roles.models),
        *(s.column for s in roles.class_scores),
    ]
    check_one_role_each([dataset.column(name).name for name in given if name is not None])
    check_models(len(roles.models) + len(roles.score_sets))
    if both := {model.name for model in roles.models} & set(roles.score_sets):
        raise Refusal(f"Two models would be called {quoted(min(both))}. Give that column another role.")


def _guesses(column: Column, names: _Names, shift: int | None) -> tuple[list[str | None], Codes]:
    """Each distinct prediction's class, and each row's prediction."""
    found = predicted_classes(column, names.label.names, False, shift)
    label = names.label
    is_numbered = all(map(numbers.is_number, label.names))
    values = [None if is_numbered and numbers.is_missing_word(name) else name for name in found.names]
    new = [name for name in values if name is not None and names.find(name, found.names) is None]
    fractions = [name for name in new if numbers.is_number(name) and "." in name]
    if new and (len(new) == len(values) - values.count(None) or fractions):
        raise Refusal(
            f"The column {quoted(column.name)} predicts "
            f"{join_words([quoted(name) for name in fractions or new], most=4)}, "
            f"but the classes are {label.described()}. Choose a column of those."
        )
    if names.ignore_case is None and new and len(found.names) > 2:
        classes_in(column, None)  # It asks if two of them differ only by case.
    return [None if name is None else names.spelled(name, found.names) for name in values], found.codes


def _score_columns(
    model: str, own: Sequence[ClassScore], names: _Names, dataset: Dataset
) -> dict[str, Floats]:
    columns: dict[str, Floats] = {}
    given = [each.class_name for each in own]
    for each in own:
        if not each.class_name:
            raise Refusal(
                f"The name {quoted(each.column)} does not say which of {names.label.described('or')} it is "
                "for. Give it another role, or put the class in its name."
            )
        if (name := names.spelled(each.class_name, given)) in columns:
            raise Refusal(f"{truncate(model)} has two columns for the class {quoted(name)}. Give it one.")
        columns[name] = numbers_in(dataset.column(each.column), dataset)
    return columns


def scored_classifier(
    name: str,
    own: dict[str, Floats],
    classes: tuple[str, ...],
    used: Mask,
    dataset: Dataset,
    progress: Progress,
) -> tuple[Classifier, str]:
    """The model, and a note if its scores are not probabilities."""
    why_not = why_not_probabilities(list(own.values()), used, dataset, part(progress, 0, 0))
    never = np.broadcast_to(-np.inf if why_not else 0.0, len(used))
    if not why_not:
        own = {
            key: np.clip(each, 0, 1) if np.any((each < 0) | (each > 1)) else each for key, each in own.items()
        }
    scores = tuple(own.get(each, never) for each in classes)
    model = Classifier(
        name,
        choose(scores, len(classes), highest, progress),
        scores,
        ScoreType.OTHER if why_not else ScoreType.PROBABILITY,
    )
    return model, why_not and f"The scores of {truncate(name)} are not probabilities: {why_not}."


def _check_every_class_is_scored(
    model: str, own: dict[str, Floats], multiclass_set: MulticlassSet, dataset: Dataset
) -> None:
    present = np.flatnonzero(np.bincount(multiclass_set.truth[multiclass_set.truth >= 0]))
    if lacking := [int(place) for place in present if multiclass_set.classes[place] not in own]:
        first = dataset.place(int(np.argmax(multiclass_set.truth == lacking[0])))
        raise Refusal(
            "There is no column for the class "
            f"{join_words([quoted(multiclass_set.classes[place]) for place in lacking])} "
            f"(first on {first}) among those of {truncate(model)}: "
            f"{join_words([quoted(name) for name in own])}.",
            Remedy.MISSING,
        )
