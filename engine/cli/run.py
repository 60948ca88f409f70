"""Runs one subcommand."""

import importlib
import io
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path

from engine.atomic import check_is_no_input, is_same_file
from engine.cli import arguments, stdout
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
    stdout.set_encoding()
    try:
        stdout.write(f"{_answer(words)}\n")
    except stdout.ReaderLeft:
        pass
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
    from engine.data.readers.likely_causes import with_likely_causes

    given.datasets = []  # The command adds each one that it reads.
    try:
        printed: str = importlib.import_module(f"engine.cli.{given.command}").run(given)
    except Refusal as refusal:
        lacking = {way for way, option in _NOT_EVERYWHERE.items() if option not in given}
        offered = Refusal(refusal.cause, *(way for way in refusal.remedies if way not in lacking))
        raise with_likely_causes(offered, given.datasets) from None
    return printed


def _refuse(message: str) -> int:
    with suppress(OSError):
        print(f"isoline: {message}", file=sys.stderr, flush=True)
    return REFUSED
