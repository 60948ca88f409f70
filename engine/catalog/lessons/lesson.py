"""What a lesson is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.project.project import Project


@dataclass(frozen=True)
class Lesson:
    """A project that comes with Isoline, under a textbook's name for what it teaches."""

    key: str
    title: str
    build: Callable[[], Project]
    panels: tuple[str, ...]
    """The keys of the only panels that it opens, with the main one first. One workspace has them all."""
    to_try: str = ""
    """One line."""
    formula: str = ""
    example_for: tuple[str, ...] = ()
    """The panels that offer it while they have nothing to show."""

    def open(self) -> Project:
        """Builds the project."""
        return replace(self.build(), example=self.key)
