"""The start page: a map of tasks that leads to each workspace and its example."""

from functools import partial
from itertools import product

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from engine.catalog.tasks import TASKS, Task
from gui.theme import scaled
from gui.widgets.fields import button
from gui.widgets.rows import Row
from gui.widgets.text import MUTED, OneLine, Prose

_COLUMNS = {True: ("Predictive", "labels new cases"), False: ("Descriptive", "describes this data")}
_ROWS = {True: ("Supervised", "with a target"), False: ("Unsupervised", "without one")}


class StartPage(QWidget):
    """A card for each task, and a button to open a file."""

    file_wanted = Signal()
    task_chosen = Signal(object)
    example_chosen = Signal(object)
    """Each of these two carries a Task."""

    def __init__(self) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.buttons: dict[str, tuple[QPushButton, QPushButton]] = {}
        self.advice = Prose(role=MUTED)
        self.open_file = button("Open a file…", self.file_wanted.emit)
        opening = Row(self.open_file, self.advice)
        opening.stretch(self.advice)
        sheet = QWidget()
        sheet.setMaximumWidth(self.fontMetrics().horizontalAdvance("x" * 170))
        grid = QGridLayout(sheet)
        grid.setSpacing(10)
        grid.addWidget(_title("What do you want to find out?", 1.6), 0, 1, 1, 2)
        grid.addWidget(opening, 1, 1, 1, 2)
        for place, (across, down) in enumerate(zip(_COLUMNS.values(), _ROWS.values(), strict=True)):
            grid.addWidget(_heading(*across), 2, place + 1)
            grid.addWidget(_heading(*down), place + 3, 0, Qt.AlignmentFlag.AlignVCenter)
            grid.setColumnStretch(place + 1, 1)
        for (row, is_supervised), (column, is_predictive) in product(enumerate(_ROWS), enumerate(_COLUMNS)):
            own = [
                each
                for each in TASKS
                if (each.is_supervised, each.is_predictive) == (is_supervised, is_predictive)
            ]
            grid.addWidget(self._card(own), row + 3, column + 1)
        centred = QHBoxLayout()
        page = QVBoxLayout(self)
        centred.addWidget(sheet)
        page.addStretch(1)
        page.addLayout(centred)
        page.addStretch(2)

    def show_source(self, name: str | None) -> None:
        """Names the open file in the advice, if there is one."""
        self.advice.say(
            f"Or choose a task for {name}." if name else "Or choose a task, or play with its example."
        )

    def _card(self, tasks: list[Task]) -> QWidget:
        card = QWidget()
        card.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        card.setAutoFillBackground(True)
        column = QVBoxLayout(card)
        column.setSpacing(4)
        for task in tasks:
            go = button(task.name, partial(self.task_chosen.emit, task))
            go.setMinimumWidth(self.fontMetrics().horizontalAdvance("x" * 22))
            example = button("Example", partial(self.example_chosen.emit, task))
            example.setAccessibleName(f"Example: {task.name}")
            question = OneLine()
            question.say(task.question)
            column.addWidget(Row(go, None, example))
            column.addWidget(question)
            column.addSpacing(6)
            self.buttons[task.name] = go, example
        column.addStretch()
        return card


def _title(text: str, scale: float) -> QLabel:
    label = QLabel(text)
    label.setFont(scaled(label.font(), scale, bold=True))
    return label


def _heading(name: str, meaning: str) -> QWidget:
    heading = QWidget()
    gloss = QLabel(meaning)
    gloss.setForegroundRole(MUTED)
    column = QVBoxLayout(heading)
    column.setContentsMargins(0, 6, 6, 0)
    column.setSpacing(0)
    column.addWidget(_title(name, 1.15))
    column.addWidget(gloss)
    return heading
