"""What the user wants in the report."""

from dataclasses import dataclass, replace

from engine.project.settings.setting import Setting, Settings


@dataclass(frozen=True)
class ReportSettings(Settings):
    """The report's title, notes and sections."""

    KEY = "report"
    title: Setting[str] = Setting("")
    """Empty names the report after the data."""
    notes: Setting[str] = Setting("")
    added: Setting[frozenset[str]] = Setting(frozenset())
    left_out: Setting[frozenset[str]] = Setting(frozenset())
    """These two hold analyses' keys. Any other is in the report once it has been used."""

    def has(self, key: str, *, by_default: bool) -> bool:
        """Whether a section is in the report."""
        return key in self.added or (by_default and key not in self.left_out)

    def with_section(self, key: str, *, is_wanted: bool) -> "ReportSettings":
        """These settings, with a section put in or left out."""
        if is_wanted:
            return replace(self, added=self.added | {key}, left_out=self.left_out - {key})
        return replace(self, added=self.added - {key}, left_out=self.left_out | {key})

    @property
    def paragraphs(self) -> list[str]:
        return [line.strip() for line in self.notes.splitlines() if line.strip()]
