"""A field for one of many names, which completes what is typed."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt

from gui.widgets.fields import Field


class NameField(Field):
    """It offers the names that hold the typed text anywhere. Empty is a value too."""

    def __init__(self, name: str, parse: Callable[[str], object], hint: str, *, width: int) -> None:
        super().__init__(name, parse, hint, optional=True, is_text=True, width=width)
        self._offered: tuple[str, ...] = ()
        self._names = QStringListModel(self)
        self.complete_from(self._names).setFilterMode(Qt.MatchFlag.MatchContains)

    def offer(self, names: tuple[str, ...]) -> None:
        """Sets the names, in the order in which they are offered."""
        if names is not self._offered:
            self._offered = names
            self._names.setStringList(names)

    def _read(self, text: str) -> None:
        """Part of a name is no mistake until the field is left."""
        super()._read(text)
        if any(text.casefold() in name.casefold() for name in self._offered):
            self._pause.stop()
