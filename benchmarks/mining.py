"""Itemsets, rules and `isoline rules`, against mlxtend and pyfim: python -m benchmarks.mining [FOLDER]"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import fastest, finish, judge
from benchmarks.shops import SHOPS, Shop, read_baskets
from engine.mining.baskets import Baskets
from engine.mining.itemsets import mine
from engine.mining.rules import RuleMeasure, rules_of

PEER = """
import sys
import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder
baskets = [line.split() for line in open(sys.argv[1])]
encoder = TransactionEncoder().fit(baskets)
table = pd.DataFrame.sparse.from_spmatrix(encoder.transform(baskets, sparse=True), columns=encoder.columns_)
itemsets = fpgrowth(table, (int(sys.argv[2]) - 0.5) / len(baskets), use_colnames=True)
rules = association_rules(itemsets, len(baskets), min_threshold=float(sys.argv[3]) - 1e-9)
print(rules.to_json(orient="records"))
"""


def peer_itemsets(baskets: Baskets, least: int) -> tuple[pd.DataFrame, float]:
    """mlxtend's input and support. It is spared the infrequent items, and is not timed for the table."""
    frequent = np.flatnonzero(baskets.sizes >= least).tolist()
    table = pd.DataFrame(np.column_stack([baskets.holding([item]) for item in frequent]))
    return table, (least - 0.5) / baskets.count


def compare_itemsets(shop: Shop, baskets: Baskets) -> None:
    from mlxtend.frequent_patterns import fpgrowth

    table, support = peer_itemsets(baskets, shop.least)
    found = dict[str, int]()
    ours, theirs = fastest(
        lambda: found.update(ours=len(mine(replace(baskets), shop.least))),
        lambda: found.update(theirs=len(fpgrowth(table, support))),
    )
    assert found["ours"] == found["theirs"], found
    detail = f"{found['ours']:,} in {ours:.3f} s against {theirs:.3f} s"
    judge(f"itemsets of {shop.file}, speed-up over mlxtend", theirs / ours, detail, least=10)


def compare_with_pyfim(shop: Shop, baskets: Baskets) -> None:
    import fim

    order = np.argsort(baskets.baskets, kind="stable")
    ends = np.cumsum(np.bincount(baskets.baskets))[:-1]
    lists = [each.tolist() for each in np.split(baskets.items[order], ends)]
    ours, *theirs = fastest(
        lambda: mine(replace(baskets), shop.least),
        lambda: fim.eclat(lists, supp=-shop.least),
        lambda: fim.fpgrowth(lists, supp=-shop.least),
        rounds=7,
    )
    detail = f"{ours:.3f} s against {min(theirs):.3f} s"
    judge(f"itemsets of {shop.file}, speed-up over pyfim", min(theirs) / ours, detail, least=2)


def compare_rules(shop: Shop, baskets: Baskets) -> None:
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    own = mine(baskets, shop.least_for_rules)
    peers = fpgrowth(*peer_itemsets(baskets, shop.least_for_rules))
    found: dict[str, Any] = {}

    def with_measures() -> None:
        rules = rules_of(replace(own), Fraction(shop.confidence))
        found.update(ours=rules, measures=[rules.values(each) for each in RuleMeasure])

    # mlxtend compares floats, and would lose rules that lie exactly on the cut-off.
    options = {
        "min_threshold": float(shop.confidence) - 1e-9,
        "return_metrics": [each.value for each in RuleMeasure],
    }
    ours, theirs = fastest(
        with_measures,
        lambda: found.update(theirs=association_rules(peers, baskets.count, **options)),
        rounds=5,
    )
    assert len(found["ours"]) == len(found["theirs"])
    detail = f"{len(found['ours']):,} in {ours:.4f} s against {theirs:.3f} s"
    judge(f"rules of {shop.file}, speed-up over mlxtend", theirs / ours, detail, least=15)


def compare_command(shop: Shop, path: Path) -> None:
    printed: dict[str, bytes] = {}

    def run(name: str, *words: str) -> None:
        printed[name] = subprocess.check_output([sys.executable, "-W", "ignore", *words])

    options = [f"--min-count={shop.least}", f"--min-confidence={shop.confidence}", "--all", "--json"]
    ours, theirs = fastest(
        lambda: run("ours", "-m", "main", "rules", str(path), *options),
        lambda: run("theirs", "-c", PEER, str(path), str(shop.least), shop.confidence),
    )
    assert len(json.loads(printed["ours"])["rules"]) == len(json.loads(printed["theirs"]))
    detail = f"{ours:.2f} s against {theirs:.2f} s"
    judge(f"isoline rules on {shop.file}, speed-up over mlxtend", theirs / ours, detail, least=3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help=", ".join(each.file for each in SHOPS))
    folder = parser.parse_args().folder
    peers = {name for name in ("mlxtend", "fim") if find_spec(name)}
    for absent in sorted({"mlxtend", "fim"} - peers):
        print(f"skip {absent}: install the extra `peers`")
    with tempfile.TemporaryDirectory() as scratch:
        for each in SHOPS:
            if not (file := each.path(folder, Path(scratch))).exists():
                print(f"skip {each.file}: it is not in the folder")
                continue
            transactions = read_baskets(file)
            if "fim" in peers:
                compare_with_pyfim(each, transactions)
            if "mlxtend" in peers:
                compare_itemsets(each, transactions)
                compare_rules(each, transactions)
                if each.file == "retail.dat":
                    compare_command(each, file)
    finish()
