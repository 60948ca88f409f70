"""The main window: it joins the document, the panels and the menus."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox

from engine.catalog.lessons.contents import lesson_for, lesson_of
from engine.catalog.tasks import Task
from engine.findings import Action
from engine.project import edits
from engine.project.project import Project
from engine.project.summary import source_summary
from engine.refusal import Refusal
from gui import commands, preferences
from gui.appearance import Appearance, apply_preferences
from gui.dialogs.errors import ErrorReporter
from gui.docks import Docks
from gui.document import Annotation, Document, Edit
from gui.edit_queue import EditQueue
from gui.exporting import MESSAGE_MS, Exporter
from gui.jobs import Jobs
from gui.lesson_bar import LessonBar
from gui.menus import Menus
from gui.navigation import Navigator
from gui.opening import Opener
from gui.recovery import Recovery
from gui.refining import Refiner
from gui.registry import PANELS, WORKSPACES, Workspace
from gui.runner import Runner
from gui.saving import Saver
from gui.start_page import StartPage
from gui.theme import icon
from gui.widgets.job_bar import JobBar
from gui.widgets.panel import Panel
from gui.widgets.text import OneLine, message_box

_RETRY_MS = 200
_LARGEST_FILLED = 1920


class Window(QMainWindow):
    """Isoline's one window."""

    def __init__(self, size: QSize | None = None, workspace: Workspace = WORKSPACES[0]) -> None:
        """With no size, the window takes the one that it had last, or most of the screen."""
        super().__init__()
        apply_preferences()
        self.document = Document(self)
        self.jobs = Jobs(self)
        self.runner = Runner(self, self.jobs)
        self.start_page = StartPage()
        self.docks = Docks(self, self._build_panel, self.start_page, workspace)
        self.navigator = Navigator(self, self.docks, self.document)
        self.appearance = Appearance(self, self.docks)
        self.saver = Saver(self, self.document, self.jobs, self.navigator.with_place)
        self.edit_queue = EditQueue(self, self.document, self.jobs)
        self.refiner = Refiner(self, self.document, self.jobs, self.edit_queue)
        self.opener = Opener(self, self.document, self.jobs, self.saver, self.edit_queue)
        self.recovery = Recovery(self, self.document, self.jobs)
        self.errors = ErrorReporter(self)
        self.exporter = Exporter(self, self.document, self.jobs)
        self.menus = Menus(self, commands.menu_entries(self), commands.workspace_commands(self))
        self.lesson_bar = LessonBar(self)
        self.source = OneLine()
        self.progress = JobBar(self.jobs)
        self._may_close = False
        self.statusBar().setContentsMargins(6, 0, 0, 0)
        self.statusBar().addWidget(self.source, 1)
        # The bar hides it behind a message, but shows it again when the type changes its size.
        self.statusBar().messageChanged.connect(lambda text: self.source.setVisible(not text))
        self.statusBar().addPermanentWidget(self.progress)
        self.setWindowIcon(icon("isoline"))
        self.setAcceptDrops(True)

        self.opener.edited.connect(self.apply)
        self.exporter.edited.connect(self.apply)
        self.start_page.file_wanted.connect(self.opener.ask_for_file)
        self.start_page.connection_wanted.connect(self.opener.connect_to)
        self.start_page.recent_chosen.connect(self.opener.open_file)
        self.start_page.lesson_chosen.connect(self.opener.open_example)
        self.start_page.task_chosen.connect(self._take_on)
        self.appearance.rescaled.connect(self.start_page.rebuild)
        self.start_page.example_chosen.connect(self._show_example)
        self.edit_queue.led_to.connect(self.navigator.go_home)
        self.navigator.entered.connect(self.menus.check)
        self.edit_queue.said.connect(lambda text: self.statusBar().showMessage(text, MESSAGE_MS))
        self.document.changed.connect(self._follow)
        self.jobs.refused.connect(self.refuse)
        self.navigator.entered.connect(self._show_lesson)
        self.lesson_bar.lesson_chosen.connect(self.opener.open_example)
        self.appearance.restyled.connect(self.menus.restyle)
        self.appearance.rescaled.connect(self.lesson_bar.rebuild)
        self.docks.alone_changed.connect(self.menus.toolbar.setHidden)
        self.document.file_changed.connect(self._entitle)
        self.document.start_over(Project())
        self._restore_layout(size)

    def _build_panel(self, kind: type[Panel[Any]]) -> Panel[Any]:
        panel = kind(self.runner)
        # Each has its own connection, so an error in one leaves the others up to date.
        self.document.changed.connect(panel.show_project)
        panel.edited.connect(self.apply)
        panel.grid_wanted.connect(lambda label, edit: self.opener.importer.ask_for_grid(label, edit))
        panel.work_wanted.connect(self.edit_queue.start)
        panel.action_taken.connect(partial(self.take_action, asker=panel))
        panel.export_requested.connect(partial(self.exporter.export, panel))
        panel.report_requested.connect(partial(self.exporter.add_to_report, panel))
        panel.copy_chart_requested.connect(partial(self.exporter.copy_chart, panel))
        panel.copy_cells_requested.connect(self.exporter.copy_cells)
        panel.panel_wanted.connect(self.docks.bring_forward)
        panel.file_wanted.connect(lambda verb, work: self.opener.importer.ask_for_file_to_work_on(verb, work))
        panel.annotation_wanted.connect(self.annotate_a_file)
        panel.rows_wanted.connect(self.exporter.export_fetched_rows)
        panel.show_project(self.document.project)
        return panel

    @property
    def is_idle(self) -> bool:
        """Whether no work is running or about to start."""
        return not self.jobs.running and not self.runner.is_waiting and not self.refiner.is_waiting

    def apply(self, edit: Edit) -> None:
        """Makes an edit, or says why it is refused."""
        try:
            self.document.apply(edit)
        except Refusal as refusal:
            self.refuse(refusal)

    def refuse(self, refusal: Refusal) -> None:
        """Shows a refusal."""
        message_box(self, QMessageBox.Icon.Warning, str(refusal)).open()

    def take_action(self, action: Action, asker: Panel[Any] | None = None) -> None:
        """Does what an empty panel offers, or hands it to the panel that is registered for it."""
        match action:
            case Action.OPEN_FILE:
                self.opener.ask_for_file()
            case Action.CHOOSE_COLUMNS:
                self.opener.importer.choose_columns()
            case Action.OPEN_EXAMPLE:
                self.opener.open_example(lesson_for(asker.analysis.key if asker else ""))
            case Action.SHOW_MODELS:
                self.apply(Edit("showing every model", edits.show_every_model))
            case _:
                key = next(entry.key for entry in PANELS if entry.action is action)
                self.navigator.visit(key)
                self.docks.panel(key).take_action(action)

    def annotate_a_file(self, annotation: Annotation) -> None:
        """Asks for another file, and saves its rows with what the project says of them."""
        save = partial(self.exporter.export_new_rows, annotation.noun)
        self.opener.importer.ask_for_like_file(annotation.verb, save, annotation.annotate)

    def _take_on(self, task: Task) -> None:
        self.apply(Edit("choosing a task", task.set_up))
        self.navigator.open_only(task.panels)

    def _show_example(self, task: Task) -> None:
        self.navigator.expect_example_of(task)
        self.opener.open_example(task.example)

    def _follow(self, project: Project) -> None:
        self._may_close = False
        self.menus.follow(project)
        if project.example is None and self.lesson_bar.lesson:
            self._show_lesson()
        self._entitle()
        self.source.say(source_summary(project))
        own_data = project.dataset if project.example is None else None
        self.start_page.show_source(own_data.source.name if own_data else None)

    def _show_lesson(self) -> None:
        """Going to a whole workspace leaves the lesson."""
        lesson = lesson_of(self.document.project)
        is_open = lesson is not None and lesson.panels[0] in self.docks.workspace.chosen
        self.lesson_bar.show_lesson(lesson if is_open else None)

    def _entitle(self) -> None:
        self.setWindowTitle(f"{self.document.title.replace('[*]', '[*][*]')}[*] – Isoline")
        self.setWindowModified(self.document.is_modified)

    def _restore_layout(self, size: QSize | None) -> None:
        if size is not None:
            self.resize(size)
        elif not self.restoreGeometry(preferences.stored_bytes("geometry")):
            room = self.screen().availableGeometry()
            if room.width() > _LARGEST_FILLED:
                self.resize(room.size() * 0.8)
            else:
                self.resize(room.size())
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.docks.restore()
        self._show_lesson()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.docks.follow_size()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.is_modified and not self._may_close:
            event.ignore()
            self.saver.before_leaving(self._close_for_good)
        elif any(job.must_finish for job in self.jobs.running):
            event.ignore()
            self.statusBar().showMessage("Isoline closes once the file is written.", _RETRY_MS * 2)
            QTimer.singleShot(_RETRY_MS, self, self._close_unless_refused)
        else:
            self.appearance.leave_full_screen()
            self.docks.remember()
            preferences.remember_bytes("geometry", self.saveGeometry())
            self.jobs.stop()
            self.recovery.shut_down()
            super().closeEvent(event)

    def _close_for_good(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _close_unless_refused(self) -> None:
        """A write that failed has put up a message, which the user should get to read."""
        if QApplication.activeModalWidget():
            self._may_close = False
        else:
            self.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.opener.open_file(path)


def _dropped_file(data: QMimeData) -> Path | None:
    urls = data.urls()
    return Path(urls[0].toLocalFile()) if len(urls) == 1 and urls[0].isLocalFile() else None
