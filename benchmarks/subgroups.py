"""The top 10 subgroups at depth 3, against pysubgroup's fastest exact search."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import fastest, finish, judge
from benchmarks.shops import dense
from engine.arrays import Floats
from engine.data.conditions import attribute_of
from engine.data.dataset import Dataset
from engine.data.readers.reading import read_file
from engine.mining.discovery import discover
from engine.mining.population import Attribute, Population
from engine.mining.subgroup_search import Direction, SearchGoal, best_subgroups

PEER = """
import json, sys, time
import pandas as pd, pysubgroup as ps
table = pd.read_csv(sys.argv[1], keep_default_na=False)
table = table.loc[:, table.nunique() > 1]
searches = ps.Apriori(use_numba=False), ps.DFS(ps.BitSetRepresentation), ps.BestFirstSearch()
def timed(search, table, selectors=None):
    start = time.perf_counter()
    selectors = selectors or ps.create_selectors(table, ignore=["type"])
    task = ps.SubgroupDiscoveryTask(table, ps.BinaryTarget("type", "p"), selectors, ps.WRAccQF(), 10, 3)
    found = search.execute(task)
    return time.perf_counter() - start, type(search).__name__, [each[0] for each in found.results]
encoded, selectors = table.astype("category"), ps.create_selectors(table, ignore=["type"])
print(json.dumps({
    "text": min(timed(each, table) for each in searches),
    "encoded": min(timed(each, encoded, selectors) for each in searches for _ in range(2)),
}))
"""
AIM = SearchGoal(direction=Direction.HIGHER)


def write_mushrooms(path: Path) -> None:
    """8,124 rows of 22 categories, three of which tell the type."""
    rows = np.array(dense(8124, 22, 5, 12, 0.3)) % 5
    poisonous = (rows[:, :3] == 0).sum(axis=1) + np.random.default_rng(1).normal(0, 0.5, len(rows)) > 1.8
    cells = np.column_stack((np.where(poisonous, "p", "e"), np.array(list("abcde"))[rows]))
    header = ",".join(["type", *(f"trait_{n}" for n in range(22))])
    np.savetxt(path, cells, "%s", ",", header=header, comments="")


def encoded(dataset: Dataset) -> tuple[list[Attribute], Floats]:
    rows = np.arange(dataset.rows)
    target = dataset.column("type")
    made = [attribute_of(each, dataset, rows, None, None) for each in dataset.columns if each is not target]
    values = (np.array(target.arrow().to_pylist()) == "p").astype(np.float64)
    return [attribute for attribute, own in made if own], values


def search(attributes: list[Attribute], values: Floats) -> list[float]:
    population = Population.of(attributes, values, None, is_binary=True)
    return [each.quality for each in best_subgroups(population, AIM, 10)]


def compare(path: Path, python: str) -> None:
    """Both sides start from columns of text in memory, and then from columns that are already encoded."""
    tables = [read_file(path) for _ in range(9)]
    ready = encoded(read_file(path))
    times = []
    peers = []
    for _ in range(3):
        times.append(fastest(lambda: search(*encoded(tables.pop())), lambda: search(*ready)))
        printed = subprocess.check_output([python, "-W", "ignore", "-c", PEER, str(path)])
        peers.append(json.loads(printed.splitlines()[-1]))
    for start, ours in zip(("text", "encoded"), np.min(times, axis=0), strict=True):
        theirs, name, qualities = min(each[start] for each in peers)
        assert np.allclose(search(*ready), qualities)
        detail = f"{ours:.3f} s against {theirs:.3f} s for {name}"
        judge(f"top 10 subgroups from {start} columns, speed-up", theirs / ours, detail, least=4)
    population = Population.of(*ready, None, is_binary=True)
    (whole,) = fastest(lambda: discover(population, AIM, 10, 0, prunes=True), rounds=2)
    print(f"     with shuffles and pruning, which the peer lacks: {whole:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="with mushrooms.csv, whose `type` is p or e")
    parser.add_argument("--peer", default=sys.executable, metavar="PYTHON", help="one that has pysubgroup")
    given = parser.parse_args()
    if subprocess.call([given.peer, "-c", "import pysubgroup"], stderr=subprocess.DEVNULL):
        print("skip pysubgroup: give --peer a Python that has it")
        finish()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(given.folder or scratch, "mushrooms.csv")
        if not given.folder:
            write_mushrooms(file)
        compare(file, given.peer)
    finish()
