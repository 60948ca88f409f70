"""The list of columns, each with a tick for whether it is used."""

from collections.abc import Sequence

from engine.data.column_profiles import Candidate
from engine.findings import Cell, Header, Table
from engine.project.settings.feature_choice import FeatureChoice

FEATURE = "feature:"


def columns_table(candidates: Sequence[Candidate], choice: FeatureChoice) -> Table:
    def cell(row: int, column: int) -> Cell:
        each = candidates[row]
        is_used = choice.uses(each)
        if column:
            return Cell(_remark(each, is_used), muted=not (is_used and each.lone_auc))
        hint = f"{each.name}. Click to {'leave it out' if is_used else 'use it'}."
        return Cell(each.name, hint=hint, muted=not is_used, action=FEATURE + each.name, checked=is_used)

    title = f"Features: {sum(map(choice.uses, candidates)):,} of {len(candidates):,}"
    return Table("features", title, (Header("Column"), Header("Is")), len(candidates), cell, in_report=False)


def clicked(candidates: Sequence[Candidate], action: str) -> Candidate:
    return next(each for each in candidates if FEATURE + each.name == action)


def _remark(candidate: Candidate, is_used: bool) -> str:
    if candidate.flaw:
        return candidate.flaw.value + ", but used" * is_used
    if not is_used:
        return "left out"
    return "nearly the answer" if candidate.lone_auc else "a number" if candidate.is_number else "a category"
