"""Works the window as a person does: with mouse and key events alone."""

import time

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from engine.charts import LineHandle
from engine.project.settings.decision import ResamplingSettings
from gui.dialogs.import_dialog import ImportDialog
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.plots.handles import Beam
from gui.widgets.summary import Headline, KeyFigures
from gui.widgets.text import Prose
from tests.helpers import texts

LEFT = Qt.MouseButton.LeftButton
Key = Qt.Key


class User:
    def __init__(self, window, qtbot):
        self.window, self._qtbot = window, qtbot

    @property
    def project(self):
        return self.window.document.project

    @property
    def undo_steps(self):
        return self.window.document.history.index()

    def start_with(self, project):
        self.window.document.start_over(project)
        self.wait()

    def wait(self):
        QTest.qWait(5)
        self.until(lambda: self.window.is_idle)
        QTest.qWait(5)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.003)  # Unlike qWait, this lets the workers have the interpreter.
            QTest.qWait(1)

    def panel(self, key):
        self.window.docks.bring_forward(key)
        panel = self.window.docks.panel(key)
        self._qtbot.waitUntil(lambda: panel.is_current, timeout=60_000)
        self.wait()
        return panel

    def dialog(self, kind):
        self.wait()
        (found,) = [each for each in self.window.findChildren(kind) if each.isVisible()]
        return found

    def click(self, widget, position=None):
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, pos=position or QPoint(8, widget.height() // 2))
        self.wait()

    def click_cell(self, view, row, column):
        self.click(view.viewport(), view.visualRect(view.model().index(row, column)).center())

    def type(self, field, text, then=Key.Key_Return):
        field.setFocus()
        QTest.keyClick(field, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClick(field, Key.Key_Delete)
        QTest.keyClicks(field, text)
        if then:
            QTest.keyClick(field, then)
        self.wait()

    def choose(self, chooser, text):
        (row,) = [row for row in range(chooser.count()) if chooser.itemText(row).startswith(text)]
        QTest.keyClick(chooser, Key.Key_Space)
        QTest.keyClick(chooser.view(), Key.Key_Home)
        for _ in range(row):
            QTest.keyClick(chooser.view(), Key.Key_Down)
        QTest.keyClick(chooser.view(), Key.Key_Return)
        self.wait()

    def pick(self, button, text):
        """From a button's menu, which holds the event loop while it is open."""
        menu = button.menu()
        action = next(each for each in menu.actions() if each.text().startswith(text))
        QTimer.singleShot(
            20, menu, lambda: QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        )
        QTest.mouseClick(button, LEFT)
        self.until(lambda: not menu.isVisible())
        self.wait()

    def shortcut(self, keys):
        self.window.activateWindow()
        self._qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        self.wait()

    def menu(self, *path):
        holder = self.window.menuBar()
        for text in path:
            action = next(each for each in holder.actions() if each.text().replace("&", "").startswith(text))
            QTest.mouseClick(holder, LEFT, pos=holder.actionGeometry(action).center())
            if text is not path[-1]:
                holder = action.menu()
                self._qtbot.waitUntil(holder.isVisible)
        self.wait()

    def answer(self, text):
        box = self.dialog(QMessageBox)
        standard = getattr(QMessageBox.StandardButton, text, None)
        named = [each for each in box.buttons() if each.text().replace("&", "") == text]
        self.click(named[0] if named else box.button(standard))

    def name_file(self, path):
        self.type(self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit"), str(path))

    def export_as(self, path):
        """Enter accepts the preview that a report or a plot has."""
        self.wait()
        if not isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            QTest.keyClick(dialog.focusWidget(), Key.Key_Return)
        self.name_file(path)

    def open_file(self, path):
        self.shortcut("Ctrl+O")
        self.name_file(path)
        return self.dialog(ImportDialog)

    def drag(self, plot, start, end, *, release=True, steps=6):
        QTest.mousePress(plot.viewport(), LEFT, pos=start.toPoint())
        for step in range(1, steps + 1):
            QTest.qWait(12)  # pyqtgraph drops moves that come faster.
            QTest.mouseMove(plot.viewport(), (start + (end - start) * (step / steps)).toPoint())
        if release:
            QTest.mouseRelease(plot.viewport(), LEFT, pos=end.toPoint())

    def scroll(self, plot, position, notches):
        none, modifiers = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        event = QWheelEvent(
            position,
            position,
            QPoint(),
            QPoint(0, 120 * notches),
            none,
            modifiers,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(plot.viewport(), event)
        self.wait()


def place_of(plot, key):
    """Where a handle is on screen. For a lever, its upper grip."""
    handle, screen = next(each for each in plot.chart.handles if each.key == key), plot.screen_map
    if isinstance(handle, LineHandle):
        beam = Beam.of(handle, screen)
        return beam.at(beam.grips[-1]) if beam.grips else beam.pivot
    return QPointF(screen.pixel(handle.x, getattr(handle, "y", 0)))


def hasty(project):
    """With few resamples, for a test that reads no interval."""
    return ResamplingSettings.resamples.set(project, 100)


def on_screen(panel):
    """Everything that a panel shows, as plain values."""
    shown = [
        each.text() for kind in (Prose, QLineEdit) for each in panel.findChildren(kind) if each.isVisible()
    ]
    shown += [each.text() for each in panel.findChildren(Headline) if each.isVisible()]
    shown += [each.figures for each in panel.findChildren(KeyFigures) if each.isVisible()]
    for view in (view for view in panel.views if view.isVisible()):
        shown.append(
            (view.chart.handles, view.chart.legend) if isinstance(view, ChartView) else texts(view.table)
        )
    return shown


def headline_of(panel):
    return panel.sheet.summary.headline.text()


def details_of(user, panel):
    """Opens a panel's Details, and gives its words."""
    details = panel.sheet.details
    if not details.isVisible():
        user.click(details.switch)
    return f"{details.sentences.text()} {details.notes.text()}"
