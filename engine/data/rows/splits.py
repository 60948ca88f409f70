"""The parts of a split: which rows taught the models, which choose the rule, and which judge it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Mask, frozen
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset, normalize_name
from engine.data.roles import Roles
from engine.data.rows.row_filters import matching_rows
from engine.data.values.classes import Classes, classes_in
from engine.formatting import join_words, quoted, truncate
from engine.refusal import Refusal, Remedy

_TRAINING = {"train", "training", "trn", "learn", "learning", "fit", "development"}
_VALIDATION = {
    *("valid", "validation", "validate", "validating", "val", "dev", "tune", "tuning"),
    *("eval", "evaluation", "calib", "calibration", "oof"),
}
_TEST = {"test", "testing", "tst"}
_HOLDOUT = {"holdout", "heldout", "oot", "outoftime", "external"}


@dataclass(frozen=True, eq=False)
class Split:
    """The rows of each part, and the part's values in the split's column. A part may have no rows."""

    training: Mask
    validation: Mask
    test: Mask
    names: tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
    """In that order."""

    @property
    def judged(self) -> Mask:
        """Where nothing is tuned: the test rows or, without any, the validation rows."""
        return self.test if self.test.any() else self.validation

    @property
    def learning(self) -> Mask:
        """What a model that Isoline trains learns from: the first part that there is."""
        return next((each for each in (self.training, self.validation) if each.any()), self.test)


def names_a_part(value: str) -> bool:
    """Whether a value is a usual name for a part.

    >>> [names_a_part(each) for each in ("Train", "hold-out", "2_Testing", "test set", "A")]
    [True, True, True, True, False]
    """
    return _word(value) in _TRAINING | _VALIDATION | _TEST | _HOLDOUT


def split_of(dataset: Dataset, roles: Roles) -> Split | None:
    """The data's split, if it has one. It refuses parts whose names do not say what they are for."""
    if roles.split is None:
        return None
    return _split(dataset.column(roles.split), roles.choose_on, roles.confirm_on)


def no_rows_to_judge(roles: Roles) -> Refusal:
    """The refusal of a split whose usable rows are all for training."""
    return Refusal(
        f"The split in {quoted(roles.split or '')} leaves no rows to judge: none of validation or test has "
        "every value, and a model's own training rows would flatter it.",
        Remedy.PARTS,
        Remedy.PLAIN,
    )


@weak_lru_cache(size=2)
def _split(column: Column, choose_on: str | None, confirm_on: str | None) -> Split:
    values = classes_in(column, True)
    chosen, confirmed = (_spelled(column, values, name) for name in (choose_on, confirm_on))
    if chosen and chosen == confirmed:
        raise Refusal(f"The rows of {quoted(chosen[0])} cannot both choose the rule and confirm it.")
    others = [name for name in values.names if name not in (*chosen, *confirmed)]
    if not (chosen or confirmed) and (unknown := [quoted(name) for name in others if not names_a_part(name)]):
        raise Refusal(
            f"The split {quoted(column.name)} holds {join_words(unknown)}, which may be for training, "
            "validation or test.",
            Remedy.PARTS,
        )
    validation, test = _by_name(others)
    validation = chosen or validation
    test = confirmed or test
    names = tuple(name for name in others if name not in (*validation, *test)), validation, test
    training, choosing, confirming = (
        frozen(np.isin(values.codes, [values.names.index(name) for name in own])) for own in names
    )
    return Split(training, choosing, confirming, names)


def _by_name(names: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The values that name validation rows, and those that name test rows."""
    words = {name: _word(name) for name in names}
    validation, test, holdout = (
        tuple(name for name in names if words[name] in own) for own in (_VALIDATION, _TEST, _HOLDOUT)
    )
    # In credit scoring, `dev` beside a validation part is what the model was developed on.
    if len(validation) > 1 and not _TRAINING & set(words.values()):
        validation = tuple(name for name in validation if words[name] != "dev")
    if test and holdout and not validation:
        return test, holdout
    return validation, (*test, *holdout)


def _spelled(column: Column, values: Classes, name: str | None) -> tuple[str, ...]:
    if name is None:
        return ()
    if (place := values.find(name)) is None:
        raise Refusal(
            f"The split {quoted(column.name)} has no part {quoted(name)}, only {values.described()}."
        )
    return (values.names[place],)


def _word(value: str) -> str:
    return re.sub(r"[\W\d_]+|(?:set|data|sample)$", "", normalize_name(value))


def rows_to_judge(dataset: Dataset, roles: Roles) -> tuple[Mask, list[str]]:
    """Where no threshold is tuned: the rows judged under a split and a filter, and a note on each."""
    wanted = rows_meeting(dataset, roles)
    notes = [where_note(roles)] if roles.where else []
    if (split := split_of(dataset, roles)) is None:
        return wanted, notes
    if not (wanted := wanted & split.judged).any():
        raise no_rows_to_judge(roles)
    names = join_words([quoted(name) for name in split.names[2 if split.test.any() else 1]])
    return wanted, [f"By {truncate(roles.split or '')}, only the rows of {names} are judged.", *notes]


def rows_meeting(dataset: Dataset, roles: Roles) -> Mask:
    """The rows that meet the roles' filter. It refuses one that none meets."""
    wanted = matching_rows(roles.where, dataset) if roles.where else np.ones(dataset.rows, dtype=bool)
    if not wanted.any():
        raise Refusal(f"No row meets {quoted(roles.where)}, so there is none to judge.")
    return wanted


def where_note(roles: Roles) -> str:
    """The note that says that a filter narrows what is judged."""
    return f"Judged only where {truncate(roles.where, 120)}."
