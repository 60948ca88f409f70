"""A setting is declared once, with its default and its range, and is then checked, saved and undone."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

from engine.project.data import Data
from engine.project.settings.ranges import Range
from engine.refusal import Refusal

if TYPE_CHECKING:
    from engine.project.project import Project

Value = TypeVar("Value")


class Settings:
    """The base of every frozen dataclass of settings that a project holds."""

    KEY: ClassVar[str]
    """Its name in a project file."""

    @classmethod
    @cache
    def defaults(cls) -> Self:
        """The settings of this class that nobody has changed."""
        return cls()

    def for_data(self, before: Data, after: Data) -> Self:
        """These settings without whatever no longer applies, once the data or the models have changed."""
        return self

    def check(self, data: Data) -> None:
        """Refuses settings from a file that do not fit the data beside them."""


class Setting(Generic[Value]):
    """A field of a `Settings` class. On an instance it is the value, and on the class it is this object.

    >>> from dataclasses import dataclass
    >>> from engine.project.settings.ranges import whole_numbers
    >>> @dataclass(frozen=True)
    ... class Histogram(Settings):
    ...     bins: Setting[int] = Setting(10, whole_numbers(1, 100))
    >>> Histogram().bins, Histogram.bins.parse("25")
    (10, 25)
    >>> Histogram(bins=0)
    Traceback (most recent call last):
    engine.refusal.Refusal: The setting "bins" is out of range.
    """

    def __init__(self, default: Value, allowed: Range | None = None, *, key: str = "") -> None:
        """`key` keeps the name that the setting has in project files, if the field is renamed."""
        self.default = default
        self.allowed = allowed
        self.key = key

    def __set_name__(self, owner: Any, name: str) -> None:
        self.owner = owner
        self.name = name

    @overload
    def __get__(self, instance: None, owner: object) -> Self: ...
    @overload
    def __get__(self, instance: Settings, owner: object) -> Value: ...
    def __get__(self, instance: Settings | None, owner: object) -> Self | Value:
        return self if instance is None else vars(instance)[self.name]

    def __set__(self, instance: Settings, value: Value) -> None:
        # A dataclass takes the class's attribute, which is this object, for the default.
        is_given = not isinstance(value, Setting)
        if is_given and self.allowed and not self.allowed.holds(value):
            raise Refusal(f'The setting "{self.name}" is out of range.')
        vars(instance)[self.name] = value if is_given else self.default

    def get(self, project: "Project") -> Value:
        """Its value in a project."""
        value: Value = getattr(project.settings(self.owner), self.name)
        return value

    def set(self, project: "Project", value: Value) -> "Project":
        """The edit that gives it another value."""
        return project.with_settings(replace(project.settings(self.owner), **{self.name: value}))

    def parse(self, text: str) -> Value:
        """The number that a user typed for it, or a refusal that states the range."""
        assert self.allowed is not None
        value: Value = self.allowed.parse(text)
        return value

    def text(self, project: "Project") -> str:
        """Its number as it would be typed. None is empty."""
        assert self.allowed is not None
        value = self.get(project)
        return "" if value is None else self.allowed.write(value)
