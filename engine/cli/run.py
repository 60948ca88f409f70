"""Runs one subcommand."""

import importlib
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from engine.cli import arguments
from engine.export.formats import REPORT_FORMATS, format_of
from engine.refusal import Refusal, Remedy

REFUSED = 2

_NOT_EVERYWHERE = {Remedy.DROP: "drop", Remedy.POSITIVE: "positive", Remedy.REST_NEGATIVE: "rest_negative"}
"""The remedies whose options only some commands have."""


def run_command(words: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        print(_run(arguments.parse(words)), flush=True)
    except Refusal as refusal:
        print(f"isoline: {refusal.worded(with_options=True)}", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # The reader has left, as `head` does.
    except KeyboardInterrupt:
        return 130
    return 0


def _run(given: Namespace) -> str:
    if report := getattr(given, "report", None):
        format_of(report, REPORT_FORMATS)  # Before the work, which may take a while.
    try:
        printed: str = importlib.import_module(f"engine.cli.{given.command}").run(given)
    except Refusal as refusal:
        lacking = {way for way, option in _NOT_EVERYWHERE.items() if option not in given}
        raise Refusal(refusal.cause, *(way for way in refusal.remedies if way not in lacking)) from None
    return printed
