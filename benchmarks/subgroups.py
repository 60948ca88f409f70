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
from engine.data.conditions import attribute_of
from engine.data.dataset import Dataset
from engine.data.reading import read_file
from engine.mining.discovery import discover
from engine.mining.population import Population
from engine.mining.subgroup_search import Aim, Direction, best_subgroups

PEER = """
import json, sys, time
import pandas as pd, pysubgroup as ps
table = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False).astype(object)
table = table.loc[:, table.nunique() > 1].astype("category")
searches = {
    "Apriori": lambda: ps.Apriori(use_numba=False),
    "DFS": lambda: ps.DFS(ps.BitSetRepresentation),
    "BestFirstSearch": ps.BestFirstSearch,
}
selectors = [ps.EqualitySelector(n, value) for n in table if n != "type" for value in table[n].unique()]
results = {}
for name in sys.argv[2:] or searches:
    task = ps.SubgroupDiscoveryTask(table, ps.BinaryTarget("type", "p"), selectors, ps.WRAccQF(), 10, 3)
    start = time.perf_counter()
    found = searches[name]().execute(task)
    results[name] = time.perf_counter() - start, [each[0] for each in found.results]
print(json.dumps(results))
"""
AIM = Aim(direction=Direction.HIGHER)


def write_mushrooms(path: Path) -> None:
    """8,124 rows of 22 categories, three of which tell the type."""
    rows = np.array(dense(8124, 22, 5, 12, 0.3)) % 5
    poisonous = (rows[:, :3] == 0).sum(axis=1) + np.random.default_rng(1).normal(0, 0.5, len(rows)) > 1.8
    cells = np.column_stack((np.where(poisonous, "p", "e"), np.array(list("abcde"))[rows]))
    header = ",".join(["type", *(f"trait_{n}" for n in range(22))])
    np.savetxt(path, cells, "%s", ",", header=header, comments="")


def population_of(dataset: Dataset) -> Population:
    rows, target = np.arange(dataset.rows), dataset.column("type")
    made = [attribute_of(each, dataset, rows, None, None) for each in dataset.columns if each is not target]
    values = (np.array(target.arrow().to_pylist()) == "p").astype(np.float64)
    return Population.of([attribute for attribute, own in made if own], values, None, is_binary=True)


def compare(path: Path, python: str) -> None:
    """Each side is timed from a table in memory. The peer's searches run once, and then only its fastest."""
    qualities: list[float] = []
    ours, theirs, names, tables = float("inf"), float("inf"), list[str](), [read_file(path) for _ in range(9)]

    def search() -> None:
        qualities[:] = [each.quality for each in best_subgroups(population_of(tables.pop()), AIM, 10)]

    for _ in range(3):
        ours = min(ours, *fastest(search))
        printed = subprocess.check_output([python, "-W", "ignore", "-c", PEER, str(path), *names])
        results = json.loads(printed.splitlines()[-1])
        names = [min(results, key=lambda name: results[name][0])]
        seconds, expected = results[names[0]]
        theirs = min(theirs, seconds)
        assert np.allclose(qualities, expected), (qualities, expected)
    (whole,) = fastest(lambda: discover(population_of(read_file(path)), AIM, 10, 0, prunes=True))
    detail = f"{ours:.3f} s against {theirs:.2f} s for {names[0]}; {whole:.2f} s with shuffles and pruning"
    judge("top 10 subgroups, speed-up over pysubgroup", theirs / ours, detail, least=4)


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
