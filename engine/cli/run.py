"""Runs one subcommand."""

import io
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout, suppress
from itertools import chain
from typing import Any

from engine.cli import arguments, stdout
from engine.cli.interrupts import INTERRUPTED
from engine.commands.keywords import PLURALS
from engine.refusal import OUT_OF_MEMORY, Refusal, is_out_of_memory

REFUSED = 2


def run_command(words: Sequence[str]) -> int:
    """Runs a command line, and gives its exit status."""
    stdout.set_encoding()
    try:
        return _answer(words)
    except Refusal as refusal:
        return _refuse(refusal.worded(with_options=True))
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        return _refuse(OUT_OF_MEMORY)


def _refuse(message: str) -> int:
    with suppress(OSError):
        print(f"isoline: {message}", file=sys.stderr, flush=True)
    return REFUSED


def _answer(words: Sequence[str]) -> int:
    try:
        # argparse prints --help and --version itself, and would hide a failure to.
        with redirect_stdout(printed := io.StringIO()):
            given = vars(arguments.parse(words))
    except SystemExit:
        _print([printed.getvalue()])
        return 0
    from engine import api

    command = given.pop("command")
    as_json = given.pop("json", False)
    result = getattr(api, command)(**_keywords(command, given))
    _print(chain(result.json_pieces() if as_json else [str(result)], "\n"))
    return int(result.exit_status)


def _print(pieces: Iterable[str]) -> None:
    with suppress(stdout.ReaderLeft):
        for piece in pieces:
            stdout.write(piece)


def _keywords(command: str, given: dict[str, Any]) -> dict[str, Any]:
    keywords = {PLURALS.get(name, name): value for name, value in given.items() if not name.startswith("_")}
    if "file" in keywords:
        keywords["data"] = keywords.pop("file")
        keywords["keep_text"] = "out" in keywords
    if command == "info":
        del keywords["seed"], keywords["report_kind"]
        if keywords.pop("report"):
            raise Refusal("info writes no report. Use --report with an analysis, such as evaluate.")
    return keywords
