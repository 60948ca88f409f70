"""Runs one subcommand."""

import errno
import importlib
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path

from engine.atomic import check_is_no_input, is_same_file
from engine.cli import arguments
from engine.export.formats import REPORT_FORMATS, format_of
from engine.formatting import quoted
from engine.refusal import OUT_OF_MEMORY, Refusal, Remedy, is_out_of_memory

REFUSED = 2

_NOT_EVERYWHERE = {
    Remedy.DROP: "drop",
    Remedy.POSITIVE: "positive",
    Remedy.REST_NEGATIVE: "rest_negative",
    Remedy.TEXT: "text",
}
"""The remedies whose options only some commands have."""
_OUTPUTS = ("out", "report")


def run_command(words: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe its old code page, which has no ≥.
            is_legacy = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_legacy else None, errors="backslashreplace")
    try:
        _print(_answer(words))
    except Refusal as refusal:
        return _refuse(refusal.worded(with_options=True))
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        return _refuse(OUT_OF_MEMORY)
    return 0


def _answer(words: Sequence[str]) -> str:
    try:
        # argparse prints --help and --version itself, and would hide a failure to.
        with redirect_stdout(printed := io.StringIO()):
            given = arguments.parse(words)
    except SystemExit:
        return printed.getvalue().rstrip("\n")
    _check_outputs(given)
    return _run(given)


def _check_outputs(given: Namespace) -> None:
    """Before the work, which may take a while."""
    paths = {name: value for name, value in vars(given).items() if isinstance(value, Path)}
    outputs = [path for name, path in paths.items() if name in _OUTPUTS]
    inputs = [path for name, path in paths.items() if name not in _OUTPUTS]
    inputs += map(Path, getattr(given, "code", ()))
    if "report" in paths:
        format_of(given.report, REPORT_FORMATS)
    for path in outputs:
        check_is_no_input(path, inputs)
    if len(outputs) == 2 and is_same_file(*outputs):
        raise Refusal(f"--out and --report both name {quoted(given.out.name)}. Give each a file of its own.")


def _run(given: Namespace) -> str:
    from engine.data.likely_causes import with_likely_causes

    given.datasets = []  # The command adds each one that it reads.
    try:
        printed: str = importlib.import_module(f"engine.cli.{given.command}").run(given)
    except Refusal as refusal:
        lacking = {way for way, option in _NOT_EVERYWHERE.items() if option not in given}
        offered = Refusal(refusal.cause, *(way for way in refusal.remedies if way not in lacking))
        raise with_likely_causes(offered, given.datasets) from None
    return printed


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        # Or Python would try to write the rest again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # The reader may just have left, as `head` does. Windows calls that an invalid argument.
        if not isinstance(error, BrokenPipeError) and error.errno != errno.EINVAL:
            raise Refusal(f"The output cannot be written: {error.strerror}.") from None


def _refuse(message: str) -> int:
    with suppress(OSError):
        print(f"isoline: {message}", file=sys.stderr, flush=True)
    return REFUSED
