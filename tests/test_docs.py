import re
import shlex
import sys
from pathlib import Path

import pytest

import engine
from engine.cli.run import run_command
from engine.data import limits

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = sorted(
    {
        command
        for page in PAGES
        for command in re.findall(
            r"^isoline (\w+ (?:resources|tests)/.+)$", page.read_text("utf-8"), re.MULTILINE
        )
    }
)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_documented_commands_run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_command([str(ROOT / word) if "/" in word else word for word in shlex.split(command)]) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_stated_limits_are_the_real_ones():
    page = (ROOT / "docs" / "files.md").read_text("utf-8")
    for name in (
        "MAX_ROWS",
        "MAX_COLUMNS",
        "MAX_CELLS",
        "MAX_SHEET_CELLS",
        "MAX_CLASSES",
        "MAX_MODELS",
        "MAX_CLUSTER_FEATURES",
        "MAX_TRAINING_CASES",
        "MAX_ENCODED_CELLS",
    ):
        assert f"| {getattr(limits, name):,} |" in page


def test_the_python_pages_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "isoline", engine)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)
    names = {}
    exec("".join(blocks).replace('"resources/', f'"{ROOT.as_posix()}/resources/'), names)
    assert len(names["decisions"]) == len(names["frame"]) == names["result"].rows
