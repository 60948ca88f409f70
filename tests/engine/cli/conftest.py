import json

import pytest

from engine.cli.run import run_command


@pytest.fixture
def command(capsys):
    """Runs a command with --json. Gives its result, or its message if it refuses."""

    def run(*words):
        status = run_command([*map(str, words), "--json"])
        printed = capsys.readouterr()
        assert (status, bool(printed.out), len(printed.err.splitlines())) in ((0, True, 0), (2, False, 1))
        return printed.err if status else json.loads(printed.out, parse_constant=pytest.fail)

    return run


@pytest.fixture
def evaluate(command, write):
    return lambda content, options="": command(
        "evaluate", write(content), "--label=y", "--score=s", *options.split()
    )
