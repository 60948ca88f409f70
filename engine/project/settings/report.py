"""What the user wants in the report."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class ReportPlan:
    title: str = ""
    """Empty names the report after the data."""
    notes: str = ""
    added: frozenset[str] = frozenset()
    left_out: frozenset[str] = frozenset()
    """These two hold analyses' keys. Any other is in the report once it has been used."""

    def has(self, key: str, *, by_default: bool) -> bool:
        return key in self.added or (by_default and key not in self.left_out)

    def with_section(self, key: str, *, is_wanted: bool) -> "ReportPlan":
        if is_wanted:
            return replace(self, added=self.added | {key}, left_out=self.left_out - {key})
        return replace(self, added=self.added - {key}, left_out=self.left_out | {key})

    @property
    def paragraphs(self) -> list[str]:
        return [line.strip() for line in self.notes.splitlines() if line.strip()]
