"""Runs one subcommand."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

from engine.cli import arguments
from engine.export.formats import REPORT_FORMATS, format_of
from engine.refusal import Refusal

REFUSED = 2


def run_command(words: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        given = arguments.parse(words)
        if report := getattr(given, "report", None):
            format_of(report, REPORT_FORMATS)  # Before the work, which may take a while.
        print(importlib.import_module(f"engine.cli.{given.command}").run(given), flush=True)
    except Refusal as refusal:
        print(f"isoline: {refusal.worded(with_options=True)}", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # The reader has left, as `head` does.
    except KeyboardInterrupt:
        return 130
    return 0
