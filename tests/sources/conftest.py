import pytest

from tests.sources.engines import ENGINES, orders, put


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    """A few thousand rows are then sampled, binned and refined as a billion are."""
    for name, value in {
        "sampling.SAMPLE_ROWS": 2500,
        "survey.MAX_OF_A_STRATUM": 1200,
        "counting.BINS": 400,
        "refining.SCORES_AT_ONCE": 300,
        "refining.FINER_BINS": 300,
    }.items():
        monkeypatch.setattr(f"engine.data.sources.{name}", value)


@pytest.fixture(scope="session", params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture(scope="session")
def source(engine, tmp_path_factory):
    return put(orders(), engine, tmp_path_factory.mktemp("orders"))
