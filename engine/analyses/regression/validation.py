"""How regressions are judged where rows are parted, grouped, dated or weighted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.analyses.regression.evidence import BATCHES, Evidence, evidence_of
from engine.analyses.regression.used_rows import UsedRows
from engine.arrays import Ints, Mask
from engine.data.dataset import Dataset
from engine.data.rows.row_facts import groups_of, times_of
from engine.data.rows.splits import rows_meeting, rows_to_judge, split_of
from engine.formatting import truncate
from engine.learning.folds import forward_rounds
from engine.progress import Progress, no_progress
from engine.refusal import Refusal

_FOLDS = 10
_STRETCHES = 5

Round = tuple[Mask, Mask]
"""The cases that a fit learns from, and those that it then predicts."""


@dataclass(frozen=True, eq=False)
class Holdout:
    """Which cases are judged, by fits to which others."""

    is_judged: Mask
    evidence: Evidence
    rounds: list[Round] | None = None
    """None predicts each case by a fit to all the rest."""
    is_choosing: Mask | None = None
    """The validation cases, where those choose the model and test cases judge it."""
    part: str = ""
    """`test` or `validation`, if a split says which cases are judged."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of_all(cls, size: int) -> "Holdout":
        """For cases that are equal and independent."""
        every = np.ones(size, dtype=bool)
        return cls(every, evidence_of(every, np.ones(size), None, no_progress, follows_drags=True))


def holdout_of(
    dataset: Dataset, used: UsedRows, progress: Progress, *, has_fits: bool, has_curves: bool
) -> Holdout:
    """The holdout of some cases, under their roles. Imported predictions need no rounds."""
    roles = used.roles
    wanted, notes = rows_to_judge(dataset, roles)
    is_judged = wanted[used.rows]
    split = split_of(dataset, roles)
    is_choosing = None
    # Rows that a fit learns from cannot also choose it.
    if split and split.test.any() and (split.training.any() or not has_fits):
        is_choosing = (split.validation & rows_meeting(dataset, roles))[used.rows]
    progress(0)
    groups = groups_of(dataset, roles.group)
    if groups is not None:
        groups = groups[used.rows]
        notes.append(f"Intervals and tests take each {truncate(roles.group or '')} as one observation.")
    elif roles.count:
        notes.append("Intervals and tests take each row as one observation, whatever its count.")
    rounds, how = _rounds(dataset, used, groups, progress) if has_fits else (None, [])
    if rounds is not None:
        is_judged = is_judged & np.logical_or.reduce([scored for _, scored in rounds], initial=False)
    if not is_judged.any():
        raise Refusal(
            "No row is left to judge the models on, under the roles of these columns. Choose others."
        )
    units = np.arange(dataset.rows)[used.rows] if groups is None and roles.count else groups
    evidence = evidence_of(is_judged, used.weights, units, progress, follows_drags=has_curves)
    if evidence.is_batched:
        how.append(f"For intervals and tests, the rows are dealt at random into {BATCHES:,} batches.")
    return Holdout(
        is_judged=is_judged,
        evidence=evidence,
        rounds=rounds,
        is_choosing=is_choosing if is_choosing is not None and is_choosing.any() else None,
        part="" if split is None else "test" if split.test.any() else "validation",
        notes=(*notes, *how),
    )


def _rounds(
    dataset: Dataset, used: UsedRows, groups: Ints | None, progress: Progress
) -> tuple[list[Round] | None, list[str]]:
    roles = used.roles
    split = split_of(dataset, roles)
    candidates: Iterator[Round]
    if split and split.learning is not split.judged:
        unseen = (split.validation | split.test) & ~split.learning
        candidates = iter([(split.learning[used.rows], unseen[used.rows])])
        notes = []
    elif (times := times_of(dataset, roles.time)) is not None:
        forward = forward_rounds(times[used.rows], groups, _STRETCHES)
        candidates = (
            (_marked(learned, len(used)), _marked(scored, len(used))) for learned, scored in forward
        )
        notes = [f"Each stretch of {truncate(roles.time or '')} is predicted by a fit to the earlier ones."]
    elif groups is not None:
        folds = ((np.cumsum(np.bincount(groups) > 0) - 1) % _FOLDS).astype(np.int8)[groups]
        candidates = ((folds != fold, folds == fold) for fold in range(_FOLDS))
        notes = [f"Each {truncate(roles.group or '')} is predicted by a fit to other ones."]
    else:
        return None, []
    rounds = []
    for learned, scored in candidates:
        progress(0)
        if learned.any() and scored.any():
            rounds.append((learned, scored))
    return rounds, notes


def _marked(places: Ints, size: int) -> Mask:
    marks = np.zeros(size, dtype=bool)
    marks[places] = True
    return marks
