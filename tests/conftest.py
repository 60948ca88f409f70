import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if "PYTEST_XDIST_WORKER" in os.environ:
    # The workers already fill the cores, and these libraries' idle threads spin.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import pytest

from engine.data.options import ReadOptions
from engine.data.readers.reading import read_file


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
