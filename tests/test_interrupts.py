import signal
import subprocess
import sys

import pytest

STUCK = """
import hashlib, main, sys
from engine.cli import run
def stuck(words):
    print(flush=True)
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)
run.run_command = stuck
sys.argv[1:] = ["info", "x"]
main.main()
"""
QUIT = """
import hashlib, threading, main
from PySide6.QtCore import QTimer
from gui.window import Window
def show(window):
    begun = threading.Event()
    stuck = lambda _: (begun.set(), hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1))
    window.jobs.start("Stuck", stuck, print)
    begun.wait()
    show_it(window)
    QTimer.singleShot(0, window.close)
show_it, Window.show = Window.show, show
main.window()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It cannot send Ctrl-C to one process.")
def test_ctrl_c_ends_a_command_inside_a_call_that_takes_many_minutes():
    with subprocess.Popen([sys.executable, "-c", STUCK], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()


def test_quit_ends_the_process_inside_such_a_call_and_keeps_the_layout(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert subprocess.run([sys.executable, "-c", QUIT], timeout=120, check=False).returncode == 0
    if sys.platform == "linux":
        assert "geometry" in next(tmp_path.rglob("Isoline.conf")).read_text()
