"""Ends a command soon after Ctrl-C, even inside a long call that Python cannot interrupt."""

import os
import signal
import socket
import threading
import time

INTERRUPTED = 130
_PATIENCE_SECONDS = 0.3
"""Until then the command may end by itself, which stops a server's query and deletes a half-written file."""


def end_soon_after_ctrl_c() -> None:
    """Call it once, on the main thread."""
    ours, theirs = socket.socketpair()
    theirs.setblocking(False)
    signal.set_wakeup_fd(theirs.detach())

    def watch() -> None:
        while signal.SIGINT not in ours.recv(64):
            pass
        time.sleep(_PATIENCE_SECONDS)
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
