import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import pytest

from engine.data.options import ReadOptions
from engine.data.reading import read_file


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="input.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture
def read(write):
    return lambda content, **options: read_file(write(content), ReadOptions(**options))
