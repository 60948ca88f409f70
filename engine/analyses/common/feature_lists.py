"""The list of columns, each with a tick for whether it is used."""

from collections.abc import Sequence

from engine.analyses.common.actions import FeatureAction
from engine.data.column_profiles import ColumnProfile
from engine.findings import Cell, Header, Table
from engine.project.settings.feature_choice import FeatureChoice


def columns_table(profiles: Sequence[ColumnProfile], choice: FeatureChoice) -> Table:
    """Every column with its tick, and what it is or why it is no feature."""

    def cell(row: int, column: int) -> Cell:
        each = profiles[row]
        is_used = choice.uses(each)
        if column:
            return Cell(_remark(each, is_used), muted=not (is_used and each.lone_auc))
        hint = f"{each.name}. Click to {'leave it out' if is_used else 'use it'}."
        return Cell(each.name, hint=hint, muted=not is_used, action=FeatureAction(each), checked=is_used)

    title = f"Features: {sum(map(choice.uses, profiles)):,} of {len(profiles):,}"
    return Table("features", title, (Header("Column"), Header("Is")), len(profiles), cell, in_report=False)


def _remark(profile: ColumnProfile, is_used: bool) -> str:
    if profile.exclusion:
        return profile.exclusion.value + (", but used" if is_used else "")
    if not is_used:
        return "left out"
    return "nearly the answer" if profile.lone_auc else "a number" if profile.is_number else "a category"
