import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, QSize
from PySide6.QtWidgets import QApplication

from engine.terms import MeasureNames, use_measure_names
from gui import preferences, runner
from gui.app import configure
from gui.registry import START, WORKSPACES
from gui.theme import apply_scale
from gui.window import Window
from tests.gui.user import User
from tests.helpers import example


@pytest.fixture(scope="session")
def app(qapp):
    configure(qapp)
    return qapp


@pytest.fixture
def open_window(app, qtbot, tmp_path, monkeypatch):
    """Opens windows with settings of their own, and checks that nothing outlives them."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(preferences, "data_folder", lambda: tmp_path / "data")
    monkeypatch.setattr(runner, "SETTLE_MS", 40)
    monkeypatch.setattr(runner, "PATIENT_MS", 60)
    gc.disable()  # As in the application: the collector must not run in a worker.
    gc.freeze()  # The collection at the end then walks only what this test made.
    windows = []

    def open_one(width=1366, height=720, workspace=WORKSPACES[0]):
        windows.append(window := Window(QSize(width, height), workspace))
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return User(window, qtbot)

    yield open_one
    while windows:
        window = windows.pop()
        window.jobs.shut_down()
        window.recovery.shut_down()
        window.deleteLater()
    apply_scale(1)
    use_measure_names(MeasureNames.MACHINE_LEARNING)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect()
    leaked = [type(each).__name__ for each in QApplication.topLevelWidgets()]
    for each in QApplication.topLevelWidgets():
        each.deleteLater()  # Or every later test would fail for it too.
    assert leaked == []


@pytest.fixture(scope="session")
def biopsies():
    """One for all tests, so that its bootstrap is seldom run again."""
    return example("biopsies")


@pytest.fixture
def user(open_window, biopsies):
    """A user in the Decide workspace, with the first example."""
    user = open_window(workspace=START)
    user.window.document.start_over(biopsies)
    user.window.navigator.enter(WORKSPACES[0])
    user.wait()
    return user
