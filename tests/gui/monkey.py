"""A user who works whatever is on screen at random, and seldom waits for the answer."""

import random
import time
from collections import Counter, deque
from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QScrollArea,
    QSlider,
    QTabBar,
    QTableView,
    QWidget,
)

from engine.analyses.subgroups.settings import SearchSettings
from engine.catalog.lessons.contents import LESSONS, lesson_for
from engine.charts import LineHandle, PointHandle, VLineHandle
from engine.project.refining import is_connected
from gui.dialogs.connect import ConnectDialog
from gui.dialogs.import_dialog import ImportDialog
from gui.registry import PANELS, WORKSPACES, home_of
from gui.widgets.plots.plot import Plot
from tests.gui.user import LEFT, Key, User, place_of

PATIENCE_SECONDS = 15
VALID = ("0", "1", "2", "3", "5", "7", "12", "40", "0.5", "0.05", "0.99", "1/3", "20%")
ODD = ("", " ", "-1", "-0.5", "1e9", "1e-300", "1e400", "nan", "inf", "1/0", "x", "<b>&", "100%", "9" * 25)
PHRASES = ("1, 2", "1 0 -1", "0.2 0.3 0.5", "a > 0", "kind = red", "x < 1 and y > 0", "++-+--", "A, B, C, D")
PHRASES += ("amount", "0.8 * amount", "$", "20000 a month")
KEYS = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End, Key.Key_PageDown)
KEYS += (Key.Key_Space, Key.Key_Return, Key.Key_Delete, Key.Key_Escape, Key.Key_Tab, Key.Key_Plus)
SHORTCUTS = ("Ctrl+B", "Ctrl+T", "Ctrl+L", "Ctrl+L", "Ctrl+R", "Ctrl+C", "Ctrl+V", "Ctrl+N", "F11", "F11")
COMMANDS = ("Connect", "Check on new data", "Score a file", "Add columns")
ROLES = ("split", "group", "weight", "time", "miss_cost")
MAX_ANSWERS = 40
CONTROLS = (Plot, QTableView, QLineEdit, QComboBox, QSlider, QTabBar, QAbstractButton)


class Monkey(User):
    """The seed fixes its choices. What is on screen to choose from also depends on when jobs end."""

    def __init__(self, window, qtbot, seed, files, folder):
        super().__init__(window, qtbot)
        self.random = random.Random(seed)
        self.trail = deque(maxlen=8)
        self.worked = Counter()
        self.reached = set()
        """The roles and the kinds of data that it has worked with."""
        self.steps = 0
        self._files, self._folder = files, folder
        self._tour = []
        self._key = "curves"
        self._next_file = None

    def wait(self):
        time.sleep(0.001)
        QTest.qWait(1)

    def settle(self):
        """Until no job runs and no dialog is open."""
        while True:
            self.wait()
            self.until(partial(self._is_idle_or_cancelled, time.monotonic() + PATIENCE_SECONDS))
            if not self._answer_something():
                return

    def _is_idle_or_cancelled(self, deadline):
        """A deep search for subgroups may rightly take minutes. Nothing else may."""
        for job in self.window.jobs.running if time.monotonic() > deadline else ():
            if (
                job.label in ("Updating Subgroups", "Updating Failures")
                and self.project.settings(SearchSettings).depth
            ):
                self.window.jobs.cancel(job)
        return self.window.is_idle

    def leave_the_field(self):
        """That takes back what was typed on the way to a wrong value."""
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        if focus := QApplication.focusWidget():
            focus.clearFocus()

    def step(self):
        self.steps += 1
        weights = {
            self.work_a_control: 70,
            self.undo_or_redo: 9,
            self.press_a_shortcut: 3,
            self.change_data: 3,
            self.give_a_command: 1,
            self.cancel: 2,
            self.close_a_dock: 1,
            self.switch_workspace: 1,
            self.work_the_start_page: 1,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()
        self.wait()
        for _ in range(MAX_ANSWERS):
            if not self._answer_something():
                return
            self.wait()
        raise AssertionError("The dialogs do not end.")

    def move_on(self):
        """To the next panel of a shuffled tour, mostly with data that suits it."""
        self._tour = self._tour or self.random.sample(PANELS, len(PANELS))
        self._key = key = self._tour.pop().key
        self._note("go to", key)
        if home_of(key) is WORKSPACES[0] and self.random.random() < 0.5:
            self.open_orders()
        self._show_panel()
        self.settle()
        finding = self.window.docks.panel(key).finding
        if (finding.empty_state or finding.invitation) and self.random.random() < 0.8:
            self._open_example(lesson_for(key))
            self.settle()

    def work_a_control(self):
        self._show_panel()
        if self._work_within(self.window.docks.panel(self._key)):
            self.worked[self._key] += 1
            roles = self.project.roles
            self.reached |= {role for role in ROLES if getattr(roles, role)}
            self.reached |= {"source"} if is_connected(self.project) else set()

    def open_orders(self):
        """One of the files that have the roles of a rule in use, with a cost from a column now and then."""
        self.settle()
        self._next_file = self.random.choice([each for each in self._files if each.stem.startswith("orders")])
        self.shortcut("Ctrl+O")
        self.settle()
        if self.project.evaluation_set and self.random.random() < 0.4:
            self._note("cost from a column")
            self.window.navigator.visit("decision")
            self.settle()
            self.type(self.window.docks.panel("decision").findChild(QLineEdit), "amount")
            self.settle()

    def give_a_command(self):
        actions = self.window.menuBar().actions()[0].menu().actions()
        enabled = [each.text().replace("&", "") for each in actions if each.isEnabled()]
        self._note(command := self.random.choice([each for each in enabled if each.startswith(COMMANDS)]))
        self.menu("File", command)

    def undo_or_redo(self):
        keys = self.random.choice(("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"))
        self._note(keys)
        for _ in range(self.random.randint(1, 3)):
            self.shortcut(keys)

    def press_a_shortcut(self):
        self._note(keys := self.random.choice(SHORTCUTS))
        self.shortcut(keys)

    def change_data(self):
        if self.random.random() < 0.4:
            self._open_example(self.random.choice(LESSONS))
        else:
            self._note("open")
            self.shortcut("Ctrl+O")

    def cancel(self):
        self.work_a_control()
        bar = self.window.progress
        self.until(lambda: self.window.is_idle or bar.isVisible())
        if bar.isVisible() and not QApplication.activeModalWidget() and not QApplication.activePopupWidget():
            self._note("cancel")
            self.click(bar.cancel)

    def close_a_dock(self):
        if docks := [
            each for key, each in self.window.docks.by_key.items() if self.window.docks.is_in_sight(key)
        ]:
            dock = self.random.choice(docks)
            self._note("close", dock.objectName())
            QTest.mouseClick(dock.findChild(QAbstractButton, "qt_dockwidget_closebutton"), LEFT)

    def switch_workspace(self):
        self._note(keys := f"Ctrl+{self.random.randint(0, len(WORKSPACES))}")
        self.shortcut(keys)

    def work_the_start_page(self):
        self.shortcut("Ctrl+0")
        self.worked["start"] += self._work_within(self.window.start_page)

    def save_and_reopen(self):
        self._note("save and reopen")
        path = self._folder / f"{self.steps}.isoline"
        self.shortcut("Ctrl+Shift+S")
        self.name_file(path)
        self.settle()
        assert self.window.document.path == path
        self.shortcut("Ctrl+O")
        self.name_file(path)
        self.settle()
        self._files = [*(each for each in self._files if each.suffix != path.suffix), path]

    def dialog(self, kind):
        self.until(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def name_file(self, path):
        """Qt's dialog fills in a name of its own unless its field has the keyboard."""
        dialog = self.dialog(QFileDialog)
        dialog.activateWindow()
        self.until(dialog.isActiveWindow)
        super().name_file(path)

    def _note(self, *words):
        self.trail.append(f"{self.steps}: {' '.join(map(str, words))}")

    def _open_example(self, example):
        self._note("example", example.key)
        self.menu("File", "Lessons", example.title)

    def _show_panel(self):
        docks = self.window.docks
        if not docks.is_open(self._key):
            self.shortcut(f"Ctrl+{WORKSPACES.index(home_of(self._key)) + 1}")
        if not docks.is_open(self._key):
            self.menu("View", docks.entries[self._key].title)
        if not docks.is_in_sight(self._key):
            docks.bring_forward(self._key)
            self.wait()

    def shortcut(self, keys):
        """A job that ends just now may put up a question, which then has the keyboard."""
        self.window.activateWindow()
        self.until(lambda: self.window.isActiveWindow() or QApplication.activeModalWidget())
        if not QApplication.activeModalWidget():
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        self.wait()

    def menu(self, *path):
        try:
            super().menu(*path)
        except self._qtbot.TimeoutError:
            if not QApplication.activeModalWidget():
                raise

    def _answer_something(self):
        if popup := QApplication.activePopupWidget():
            self._pick_from(popup)
        elif dialog := QApplication.activeModalWidget():
            self._answer_dialog(dialog)
        return bool(popup or QApplication.activeModalWidget() or dialog)

    def _answer_dialog(self, dialog):
        if isinstance(dialog, QMessageBox):
            self._note("read", dialog.text()[:70])
            QTest.mouseClick(dialog.button(QMessageBox.StandardButton.Discard) or dialog.buttons()[0], LEFT)
        elif isinstance(dialog, QFileDialog) and dialog.acceptMode() is QFileDialog.AcceptMode.AcceptOpen:
            path = self._next_file or self.random.choice(self._files)
            self._next_file = None
            self._note("name", path.name)
            self.name_file(path)
        elif isinstance(dialog, QFileDialog) and dialog.defaultSuffix() in ("csv", "svg", "png"):
            self._note("export", dialog.windowTitle())
            self.name_file(self._folder / f"export {time.monotonic_ns()}.{dialog.defaultSuffix()}")
        elif isinstance(dialog, ConnectDialog):
            self._connect(dialog)
        elif isinstance(dialog, ImportDialog):
            self.until(lambda: self.window.is_idle)
            if QApplication.activeModalWidget() is not dialog:
                return  # It had been confirmed while it was still reading.
            if self.random.random() < 0.35:
                self._work_within(dialog)
            elif dialog.ok.isEnabled() and not dialog.problem.text():
                self._note("confirm")
                QTest.mouseClick(dialog.ok, LEFT)
            else:
                QTest.keyClick(dialog, Key.Key_Escape)
        else:
            QTest.keyClick(dialog, Key.Key_Escape)
        self.wait()

    def _connect(self, dialog):
        """Only ever to the test's own database file."""
        self._note("connect")
        (database,) = [each for each in self._files if each.suffix == ".duckdb"]
        self.type(dialog.address, str(database), then=None)
        QTest.mouseClick(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok), LEFT)
        self.until(lambda: self.window.is_idle)
        if QApplication.activeModalWidget() is dialog:
            QTest.keyClick(dialog, Key.Key_Escape)

    def _pick_from(self, popup):
        actions = popup.actions() if isinstance(popup, QMenu) else []
        if actions := [each for each in actions if each.isEnabled() and not each.isSeparator()]:
            popup.setActiveAction(action := self.random.choice(actions))
            self._note("pick", action.text())
            QTest.keyClick(popup, Key.Key_Return)
        else:
            popup.close()

    def _work_within(self, holder):
        controls = [
            each
            for each in holder.findChildren(QWidget)
            if isinstance(each, CONTROLS) and each.isVisible() and each.isEnabled() and each.width() > 0
        ]
        if not controls:
            return False
        weights = [
            5 if isinstance(each, Plot) else 3 if isinstance(each, QTableView) else 1 for each in controls
        ]
        (control,) = self.random.choices(controls, weights)
        for area in holder.findChildren(QScrollArea):
            if area.widget() and area.widget().isAncestorOf(control):
                area.ensureWidgetVisible(control)
        ways = (self._plot, self._table, self._field, self._chooser, self._slider, self._tabs, self._button)
        way = next(way for kind, way in zip(CONTROLS, ways, strict=True) if isinstance(control, kind))
        self._note(way.__name__[1:], control.accessibleName() or getattr(control, "text", str)())
        way(control)
        return True

    def _somewhere(self, widget, beyond=0):
        sides = widget.width(), widget.height()
        return QPoint(*(self.random.randint(1 - beyond, max(side - 1, 1) + beyond) for side in sides))

    def _press_keys(self, widget):
        widget.setFocus()
        self._note("key", (key := self.random.choice(KEYS)).name)
        QTest.keyClick(widget, key)

    def _ask_for_menu(self, widget, place):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, widget.mapToGlobal(place))
        QApplication.sendEvent(widget, event)

    def _plot(self, plot):
        chance, viewport = self.random.random(), plot.viewport()
        place = self._somewhere(viewport)
        handles = plot.chart.handles if plot.chart else ()
        handles = [each for each in handles if isinstance(each, PointHandle | VLineHandle | LineHandle)]
        if handles and self.random.random() < 0.6:
            self._note("handle", key := self.random.choice(handles).key)
            grip = place_of(plot, key)
            if viewport.rect().toRectF().contains(grip):
                place = grip.toPoint()
        QTest.mouseMove(viewport, place)
        if chance < 0.5:
            QTest.mousePress(viewport, LEFT, pos=place)
            for _ in range(2):
                QTest.qWait(12)  # pyqtgraph drops moves that come faster.
                QTest.mouseMove(viewport, place := self._somewhere(viewport, beyond=30))
                if self.random.random() < 0.05:
                    self.undo_or_redo()
            QTest.mouseRelease(viewport, LEFT, pos=place)
        elif chance < 0.75:
            QTest.mouseClick(viewport, LEFT, pos=place)
        elif chance < 0.8:
            QTest.mouseDClick(viewport, LEFT, pos=place)
            QTest.mouseRelease(viewport, LEFT, pos=place)
        elif chance < 0.88:
            self.scroll(plot, QPointF(place), self.random.choice((-3, 1, 8)))
        elif chance < 0.99:
            self._press_keys(plot)
        else:
            self._ask_for_menu(plot.parentWidget(), place)

    def _table(self, view):
        chance, header = self.random.random(), view.horizontalHeader()
        place = self._somewhere(view.viewport())
        if chance < 0.12 and header.isVisible():
            QTest.mouseClick(header.viewport(), LEFT, pos=self._somewhere(header))
        elif chance < 0.25:
            self._press_keys(view)
        elif chance < 0.3:
            self._ask_for_menu(view.viewport(), place)
        else:
            self._note("cell", view.indexAt(place).row(), view.indexAt(place).column())
            view.setFocus()
            QTest.mouseClick(view.viewport(), LEFT, pos=place)
            if view.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
                QTest.keyClick(view, Key.Key_F2)
                if editors := [each for each in view.findChildren(QLineEdit) if each.isVisible()]:
                    self._field(editors[0])

    def _field(self, field):
        text = self.random.choice(self.random.choice((VALID, VALID, VALID, ODD, PHRASES)))
        self._note("type", repr(text))
        self.type(field, text, self.random.choice((Key.Key_Return, Key.Key_Tab, Key.Key_Up, None)))

    def _chooser(self, chooser):
        if not chooser.count():
            return
        row = self.random.randrange(min(chooser.count(), 20))
        self._note("choose", chooser.itemText(row))
        QTest.keyClick(chooser, Key.Key_Space)
        for key in (Key.Key_Home, *[Key.Key_Down] * row, Key.Key_Return):
            QTest.keyClick(chooser.view(), key)

    def _slider(self, slider):
        if self.random.random() < 0.4:
            self._press_keys(slider)
            return
        share = (slider.value() - slider.minimum()) / max(slider.maximum() - slider.minimum(), 1)
        QTest.mousePress(
            slider, LEFT, pos=QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2)
        )
        QTest.mouseMove(slider, place := self._somewhere(slider))
        QTest.mouseRelease(slider, LEFT, pos=place)

    def _tabs(self, tabs):
        if tabs.count():
            self._note("tab", tabs.tabText(place := self.random.randrange(tabs.count())))
            QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(place).center())

    def _button(self, button):
        if menu := getattr(button, "menu", lambda: None)():
            # The menu may hold the event loop while it is open.
            QTimer.singleShot(20, menu, lambda: menu.isVisible() and self._pick_from(menu))
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
