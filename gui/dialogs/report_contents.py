"""Asks for the report's title, notes and sections."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from engine.export.contents import default_title, sections_on_offer
from engine.project.project import Project
from engine.project.settings.report import ReportSettings
from gui.widgets.text import MUTED, Prose


class ReportContents(QDialog):
    """The dialog that sets the report's settings."""

    planned = Signal(object, bool)
    """The ReportPlan, and whether to export at once."""

    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Report contents")
        self._plan = project.settings(ReportSettings)
        self._offered = sections_on_offer(project)
        self.title = QLineEdit(self._plan.title, placeholderText=default_title(project))
        self.notes = QPlainTextEdit(self._plan.notes, tabChangesFocus=True)
        self.notes.setPlaceholderText("Shown under the title: who it is for, where the costs come from…")
        self.notes.setMaximumHeight(6 * self.fontMetrics().lineSpacing())
        self.sections = {each.title: QCheckBox(each.title) for each in self._offered}
        boxes = QGridLayout()
        rows = (len(self._offered) + 2) // 3
        for place, each in enumerate(self._offered):
            self.sections[each.title].setChecked(each.is_in)
            self.sections[each.title].setEnabled(each.is_offered)
            boxes.addWidget(self.sections[each.title], place % rows, place // rows)
        boxes.addWidget(
            Prose(
                "A section with nothing to show is left out. Those in grey do not suit this data, "
                "and have not been used.",
                role=MUTED,
            ),
            rows,
            0,
            1,
            3,
        )
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.export = self.buttons.addButton("&Export…", QDialogButtonBox.ButtonRole.ActionRole)
        self.export.clicked.connect(lambda: self._finish(exports=True))
        self.buttons.accepted.connect(lambda: self._finish(exports=False))
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        for label, control in (("&Title", self.title), ("&Notes", self.notes)):
            control.setAccessibleName(label[1:])
            form.addRow(label, control)
        form.addRow("Sections", boxes)
        form.addRow(self.buttons)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("x" * 72))

    def _finish(self, *, exports: bool) -> None:
        plan = replace(self._plan, title=self.title.text().strip(), notes=self.notes.toPlainText().strip())
        for section in self._offered:
            is_wanted = self.sections[section.title].isChecked()
            if is_wanted != section.is_in:
                plan = plan.with_section(section.key, is_wanted=is_wanted)
        self.accept()
        self.planned.emit(plan, exports)
