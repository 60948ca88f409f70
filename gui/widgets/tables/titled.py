"""A short table under its title."""

from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from engine.findings import Table
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import add_heading


class Titled(QWidget):
    """It hides while there is no table."""

    def __init__(self, view: ShortTable) -> None:
        super().__init__()
        self.view = view
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.setSpacing(2)
        self.heading = add_heading(column)
        column.addWidget(view)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, view.sizePolicy().verticalPolicy())
        self.hide()

    def show_table(self, table: Table | None) -> None:
        """Shows a table. None hides it."""
        self.heading.say(table.title if table else "")
        self.view.show_table(table)
        self.setVisible(table is not None)
