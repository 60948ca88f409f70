"""The main window: it joins the document, the panels and the menus."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox

from engine.findings import Offer
from engine.project.examples import EXAMPLES
from engine.project.project import Project
from engine.project.summary import source_summary
from engine.refusal import Refusal
from gui import commands, preferences
from gui.assessor import Assessor
from gui.dialogs.errors import ErrorReporter
from gui.docks import Docks
from gui.document import Document, Edit
from gui.exporting import Exporter
from gui.jobs import Jobs
from gui.menus import Menus
from gui.opening import Opener
from gui.panels.contingency import ContingencyPanel
from gui.recovery import Recovery
from gui.registry import PANELS, WORKSPACES, Workspace
from gui.saving import Saver
from gui.theme import apply_theme, icon
from gui.widgets.job_bar import JobBar
from gui.widgets.text import OneLine, message_box

_LAYOUT_VERSION = 1
_RETRY_MS = 200
_LARGEST_FILLED = 1920


class Window(QMainWindow):
    def __init__(self, size: QSize | None = None) -> None:
        """With no size, the window takes the one that it had last, or most of the screen."""
        super().__init__()
        apply_theme(preferences.dark_theme())
        self.document = Document(self)
        self.jobs = Jobs(self)
        self.assessor = Assessor(self, self.document, self.jobs)
        self.saver = Saver(self, self.document, self.jobs)
        self.opener = Opener(self, self.document, self.jobs, self.saver)
        self.recovery = Recovery(self, self.document, self.jobs)
        self.errors = ErrorReporter(self)
        self.exporter = Exporter(self, self.assessor, self.jobs)
        self.panels = {panel.analysis.key: panel(self.jobs) for panel in PANELS}
        self.docks = Docks(self, list(self.panels.values()))
        self.workspace = WORKSPACES[0]
        self.menus = Menus(self, commands.menu_entries(self), commands.workspace_commands(self))
        self.source = OneLine()
        self.progress = JobBar(self.jobs)
        self._shown = Project()
        self._may_close = False
        self.statusBar().addWidget(self.source, 1)
        self.statusBar().addPermanentWidget(self.progress)
        self.setWindowIcon(icon("isoline"))
        self.setAcceptDrops(True)

        for panel in self.panels.values():
            # Each has its own connection, so an error in one leaves the others up to date.
            self.assessor.changed.connect(panel.show_project)
            panel.edited.connect(self.apply)
            panel.offer_taken.connect(self.take_offer)
            panel.export_requested.connect(partial(self.exporter.export, panel))
            panel.copy_chart_requested.connect(partial(self.exporter.copy_chart, panel))
            panel.copy_cells_requested.connect(self.exporter.copy_cells)
        self.document.changed.connect(self._follow)
        self.jobs.refused.connect(self.refuse)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.document.file_changed.connect(self._entitle)
        self.document.start_over(Project())
        self._restore_layout(size)

    def apply(self, edit: Edit) -> None:
        try:
            self.document.apply(edit)
        except Refusal as refusal:
            self.refuse(refusal)

    def refuse(self, refusal: Refusal) -> None:
        message_box(self, QMessageBox.Icon.Warning, str(refusal)).open()

    def take_offer(self, offer: Offer) -> None:
        match offer:
            case Offer.OPEN_FILE:
                self.opener.ask_for_file()
            case Offer.CHOOSE_COLUMNS:
                self.opener.choose_columns()
            case Offer.OPEN_EXAMPLE:
                self.opener.open_example(EXAMPLES[0])
            case Offer.TYPE_TABLE:
                self.docks.bring_forward("contingency")
                if isinstance(panel := self.panels["contingency"], ContingencyPanel):
                    panel.type_table()

    def enter(self, workspace: Workspace) -> None:
        if workspace is not self.workspace:
            self.workspace = workspace
            self.reset_layout()

    def reset_layout(self) -> None:
        self.docks.arrange(self.workspace)

    def choose_theme(self, dark: bool | None) -> None:
        preferences.remember_theme(dark)
        self._restyle()

    def _restyle(self) -> None:
        apply_theme(preferences.dark_theme())
        self.menus.restyle()

    def _follow(self, project: Project) -> None:
        before, self._shown = self._shown, project
        self._may_close = False
        self.menus.follow(project)
        self._entitle()
        self.source.say(source_summary(project))
        if project.row_view.outcome not in (None, before.row_view.outcome):
            self.docks.bring_forward("data")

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
        self.reset_layout()
        self.restoreState(preferences.stored_bytes("layout"), _LAYOUT_VERSION)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.is_modified and not self._may_close:
            event.ignore()
            self.saver.before_leaving(self._close_for_good)
        elif any(job.must_finish for job in self.jobs.running):
            event.ignore()
            self.statusBar().showMessage("Isoline closes once the file is written.", _RETRY_MS * 2)
            QTimer.singleShot(_RETRY_MS, self, self._close_unless_refused)
        else:
            preferences.remember_bytes("geometry", self.saveGeometry())
            preferences.remember_bytes("layout", self.saveState(_LAYOUT_VERSION))
            self.jobs.shut_down()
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
