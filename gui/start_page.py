"""The start page: a file to open, the recent ones, and a card for each task and lesson."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from engine.catalog.lessons.contents import LESSONS
from engine.catalog.lessons.lesson import Lesson
from engine.catalog.tasks import TASKS, Task
from gui import preferences
from gui.theme import scaled
from gui.widgets.cards import CardGrid, PictureCard
from gui.widgets.fields import button
from gui.widgets.sides import scrolling
from gui.widgets.text import MUTED, Prose, add_heading, menu_text, tooltip

_SIDE_LETTERS = 34


class StartPage(QWidget):
    """Its widgets are built when it is first shown, which keeps the start quick."""

    file_wanted = Signal()
    connection_wanted = Signal()
    recent_chosen = Signal(object)
    """A path."""
    lesson_chosen = Signal(object)
    task_chosen = Signal(object)
    example_chosen = Signal(object)
    """Each of these two carries a Task."""

    def __init__(self) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._source: str | None = None
        self._content: QWidget | None = None
        self._holder = QHBoxLayout(self)
        self._holder.setContentsMargins(0, 0, 0, 0)

    def show_source(self, name: str | None) -> None:
        """Names the open file, if there is one. A task is then for that file."""
        if name != self._source:
            self._source = name
            self.rebuild()

    def showEvent(self, event: QShowEvent) -> None:
        self.rebuild()

    def rebuild(self) -> None:
        """Builds its widgets afresh, if it is in sight."""
        if not self.isVisible():
            return
        if self._content is not None:
            self._content.hide()
            self._content.deleteLater()
        self._content = QWidget()
        both = QHBoxLayout(self._content)
        both.setContentsMargins(0, 0, 0, 0)
        both.addWidget(self._files())
        both.addWidget(scrolling(self._cards()), 1)
        self._holder.addWidget(self._content)

    def _files(self) -> QWidget:
        side = QWidget()
        side.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        side.setAutoFillBackground(True)
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("x" * _SIDE_LETTERS))
        self.open_file = button("Open a file…", self.file_wanted.emit)
        self.open_file.setFont(scaled(self.font(), 1.15, bold=True))
        self.open_file.setMinimumHeight(round(2.6 * self.fontMetrics().height()))
        self.database = button("Connect to a database…", self.connection_wanted.emit)
        self.recent = {path: self._recent_file(path) for path in preferences.recent_files()}
        column = QVBoxLayout(side)
        column.setContentsMargins(16, 16, 16, 8)
        column.addWidget(Prose("Isoline", size=1.8, bold=True))
        column.addWidget(Prose("Judge models, and find patterns in data."))
        column.addSpacing(10)
        column.addWidget(self.open_file)
        column.addWidget(Prose("Or drop one here: CSV, Excel, Parquet, SPSS, Stata and more.", role=MUTED))
        column.addWidget(self.database)
        column.addSpacing(14)
        if self.recent:
            add_heading(column, "Recent files")
        for each in self.recent.values():
            column.addWidget(each)
        column.addStretch()
        return side

    def _recent_file(self, path: Path) -> QToolButton:
        room = self.fontMetrics().horizontalAdvance("x" * (_SIDE_LETTERS - 8))
        name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, room)
        link = QToolButton(autoRaise=True)
        link.setText(menu_text(name))
        link.setToolTip(tooltip(str(path)))
        link.setForegroundRole(QPalette.ColorRole.Link)
        link.setCursor(Qt.CursorShape.PointingHandCursor)
        link.clicked.connect(lambda: self.recent_chosen.emit(path))
        return link

    def _cards(self) -> QWidget:
        self.tasks = {task.name: self._task_card(task) for task in TASKS}
        self.lessons = {}
        for number, lesson in enumerate(LESSONS, start=1):
            card = self.lessons[lesson.key] = PictureCard(
                lesson.key, lesson.title, "", f"{number}. {lesson.to_try}"
            )
            card.clicked.connect(partial(self._choose_lesson, lesson))
        self.advice = Prose(
            f"Choose a task for {self._source}."
            if self._source
            else "Open a file, or try a task on its example.",
            role=MUTED,
        )
        sheet = QWidget()
        column = QVBoxLayout(sheet)
        column.setContentsMargins(14, 14, 18, 14)
        column.addWidget(Prose("What do you want to find out?", size=1.35, bold=True))
        column.addWidget(self.advice)
        column.addWidget(CardGrid(list(self.tasks.values())))
        column.addSpacing(12)
        column.addWidget(Prose("Lessons", size=1.35, bold=True))
        column.addWidget(CardGrid(list(self.lessons.values())))
        column.addStretch()
        return sheet

    def _task_card(self, task: Task) -> PictureCard:
        card = PictureCard(task.picture, task.name, task.question, task.kind)
        chosen = self.task_chosen if self._source else self.example_chosen
        card.clicked.connect(lambda: chosen.emit(task))
        return card

    def _choose_lesson(self, lesson: Lesson, *_: object) -> None:
        self.lesson_chosen.emit(lesson)
