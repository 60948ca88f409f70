"""Previews the report, beside its kind, title, notes and contents."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from engine.export.contents import default_title, sections_on_offer
from engine.export.report import Reporter
from engine.formatting import plural, truncate
from engine.project.project import Project
from engine.project.settings.report import ReportKind, ReportSettings
from gui.dialogs.preview import Preview, lay_out
from gui.jobs import Jobs
from gui.widgets.text import OneLine, tooltip

_KINDS = {
    ReportKind.SUMMARY: "S&ummary: one page",
    ReportKind.STANDARD: "Stan&dard: what a reviewer needs",
    ReportKind.FULL: "&Full: every view",
}
_PREVIEW_DPI = 120


class ReportDialog(QDialog):
    """Save is its default button, so Enter goes straight on to name the file."""

    planned = Signal(object, bool)
    """The ReportSettings, and whether to save the report."""

    def __init__(self, parent: QWidget, project: Project, jobs: Jobs) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Report")
        self.reporter = Reporter()
        self._project = project
        self._before = before = project.settings(ReportSettings)
        self._offered = sections_on_offer(project)

        self.kinds = {kind: QRadioButton(text, self) for kind, text in _KINDS.items()}
        self.kinds[before.kind].setChecked(True)
        self.title = QLineEdit(before.title)
        self.notes = QPlainTextEdit(before.notes, tabChangesFocus=True)
        self.notes.setPlaceholderText("Who it is for, where the costs come from…")
        self.notes.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.added = _ticked([(each.sentence or each.title, True) for each in before.items])
        self.sections = _ticked([(each.title, each.is_in) for each in self._offered])
        self.preview = Preview(jobs, shows_whole=False)
        self.length = OneLine()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.keep = buttons.addButton("&Keep for later", QDialogButtonBox.ButtonRole.ActionRole)
        self.keep.setToolTip("Keeps these choices in the project, and writes no file.")
        self.keep.setAutoDefault(False)
        self.save = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)
        self.save.setDefault(True)
        self.save.setFocus()

        self.save.clicked.connect(lambda: self._finish(saves=True))
        self.keep.clicked.connect(lambda: self._finish(saves=False))
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.preview.stop)
        self.preview.changed.connect(self._say_length)
        for signal in (
            *(each.clicked for each in self.kinds.values()),
            self.title.textEdited,
            self.notes.textChanged,
            self.added.itemChanged,
            self.sections.itemChanged,
        ):
            signal.connect(self._draw)
        self._draw()

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        side = QWidget()
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("x" * 42))
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        for each in self.kinds.values():
            column.addWidget(each)
        for text, control, stretch in (
            ("&Title", self.title, 0),
            ("&Notes", self.notes, 0),
            ("&Added to the report", self.added, 2),
            ("S&ections", self.sections, 3),
        ):
            control.setAccessibleName(text.replace("&", ""))
            label = QLabel(text)
            label.setBuddy(control)
            label.setContentsMargins(0, self.fontMetrics().height() // 3, 0, 0)
            column.addWidget(label)
            column.addWidget(control, stretch)
            if control is self.added and not self._before.items:
                label.hide()
                control.hide()
        hint = QLabel("Right-click any plot, table or finding in the window to add it.", wordWrap=True)
        hint.setForegroundRole(self.length.foregroundRole())
        column.addWidget(hint)
        lay_out(self, side, self.preview, self.length, buttons, (68, 54))

    def _settings(self) -> ReportSettings:
        settings = replace(
            self._before,
            title=self.title.text().strip(),
            notes=self.notes.toPlainText().strip(),
            kind=next(kind for kind, each in self.kinds.items() if each.isChecked()),
            items=tuple(each for row, each in enumerate(self._before.items) if _is_ticked(self.added, row)),
        )
        for row, section in enumerate(self._offered):
            if _is_ticked(self.sections, row) != section.is_in:
                settings = settings.with_section(section.key, is_wanted=not section.is_in)
        return settings

    def _draw(self) -> None:
        project = self._project.with_settings(self._settings())
        reporter = self.reporter
        dpi = _PREVIEW_DPI * self.devicePixelRatioF()
        self.title.setPlaceholderText(default_title(project))
        self.preview.draw(lambda progress: reporter.pictures(project, dpi, progress))

    def _say_length(self) -> None:
        pages = len(self.preview.pages)
        self.length.say("Drawing…" if self.preview.is_drawing else plural(pages, "page") if pages else "")
        self.save.setEnabled(self.preview.is_drawing or not self.preview.problem)

    def _finish(self, *, saves: bool) -> None:
        self.accept()
        self.planned.emit(self._settings(), saves)


def _ticked(entries: list[tuple[str, bool]]) -> QListWidget:
    """A list of texts, each with a tick box."""
    view = QListWidget()
    view.setWordWrap(True)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    for text, is_ticked in entries:
        item = QListWidgetItem(truncate(text, 120), view)
        item.setToolTip(tooltip(text))
        item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
    return view


def _is_ticked(view: QListWidget, row: int) -> bool:
    return view.item(row).checkState() is Qt.CheckState.Checked
