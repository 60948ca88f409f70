"""How often the subgroup search finds something in noise, and how often it finds what was planted."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gamma

from benchmarks.common import finish, judge
from engine import api

Random = np.random.Generator
Design = Callable[[Random], dict[str, Any]]


def traits(random: Random, size: int) -> dict[str, Any]:
    """Their number and their shapes vary from one data set to the next."""
    levels = int(random.integers(3, 7))
    columns = {
        "age": np.round(random.gamma(9, 5, size)),
        "region": random.choice(list("ABCDEF")[:levels], size),
        "plan": random.choice(["basic", "plus"], size, p=[0.7, 0.3]),
    }
    return columns | ({"income": random.lognormal(10, 0.5, size).round()} if random.random() < 0.5 else {})


def noise(random: Random) -> dict[str, Any]:
    size = int(random.integers(150, 1500))
    return traits(random, size) | {"y": (random.random(size) < random.uniform(0.05, 0.5)).astype(int)}


def skewed_noise(random: Random) -> dict[str, Any]:
    size = int(random.integers(150, 1500))
    return traits(random, size) | {"y": random.lognormal(0, random.uniform(0.3, 1.5), size)}


def repeated(name: str, *, is_binary: bool = True, own: float = 0, shared: float = 0) -> Design:
    """People with several rows each. `own` is the effect of a dose, and `shared` of a person's plan."""

    def design(random: Random) -> dict[str, Any]:
        people = int(random.integers(120, 200) if shared else random.choice([12, 25, 40, 40, 90]))
        sizes = np.ceil(random.lognormal(np.log(600 / people), random.uniform(0, 0.8), people)).astype(int)
        of_row = np.repeat(np.arange(people), sizes)
        columns = {key: values[of_row] for key, values in traits(random, people).items()}
        dose = random.choice(["low", "high"], len(of_row))
        level = random.normal(0, random.uniform(0.3, 2), people)[of_row] + random.logistic(size=len(of_row))
        level += own * (dose == "high") + shared * (columns["plan"] == "plus")
        y = (level > 1).astype(int) if is_binary else np.exp(level / 3)
        return columns | {name: [f"P{each}" for each in of_row], "dose": dose, "y": y}

    return design


def equal_means(random: Random) -> dict[str, Any]:
    """One part is far more skewed than the rest, and every part's mean is 1."""
    size = int(random.integers(200, 2000))
    columns = traits(random, size)
    parts = columns["region"] == "A", columns["plan"] == "basic", columns["age"] > 55
    spread = np.where(parts[random.integers(3)], random.uniform(0.8, 1.6), random.uniform(0.1, 0.5))
    if random.random() < 0.5:
        return columns | {"y": random.lognormal(-(spread**2) / 2, spread)}
    return columns | {"y": random.gamma(1 / spread**2, spread**2)}


def equal_means_by_degrees(random: Random) -> dict[str, Any]:
    """Waiting times whose skew grows with age, or amounts that are often 0 on one plan."""
    size = int(random.integers(200, 2000))
    columns = traits(random, size)
    if random.random() < 0.5:
        shape = np.clip(3 - columns["age"] / 30, 0.6, None)
        return columns | {"y": random.weibull(shape) / gamma(1 + 1 / shape)}
    buys = np.where(columns["plan"] == "plus", random.uniform(0.15, 0.5), 0.95)
    return columns | {"y": (random.random(size) < buys) * random.gamma(4, 0.25, size) / buys}


def averages(random: Random) -> dict[str, Any]:
    """Each row is a shop's average over its `n` sales."""
    size = int(random.integers(60, 400))
    counts = np.ceil(random.lognormal(3, 1, size)).astype(int)
    y = 50 + random.normal(0, 3, size) + random.normal(0, 20, size) / np.sqrt(counts)
    return traits(random, size) | {"n": counts, "y": y}


def tail(random: Random) -> dict[str, Any]:
    size = int(random.integers(2000, 4000))
    columns = traits(random, size)
    is_planted = columns["age"] > np.quantile(columns["age"], random.uniform(0.96, 0.988))
    y = random.random(size) < np.where(is_planted, 0.5, 0.08)
    return columns | {"y": y.astype(int), "planted": is_planted}


def corner(random: Random, size: int = 1500) -> dict[str, Any]:
    columns = traits(random, size)
    is_planted = (columns["region"] == "B") & (columns["plan"] == "plus")
    y = random.random(size) < np.where(is_planted, 0.55, 0.2)
    return columns | {"y": y.astype(int), "planted": is_planted}


def higher_mean(random: Random) -> dict[str, Any]:
    columns = traits(random, 1500)
    is_planted = columns["region"] == "B"
    y = random.lognormal(0, random.uniform(0.4, 1), 1500) * np.where(is_planted, 1.6, 1)
    return columns | {"y": y, "planted": is_planted}


def oversampled(design: Design) -> Design:
    """A survey that favours one class in one region, with the weights that undo that."""

    def surveyed(random: Random) -> dict[str, Any]:
        columns = design(random)
        weights = np.where((columns["y"] == 1) & (columns["region"] == "A"), 1, random.uniform(1.5, 4))
        kept = random.random(len(weights)) < 1 / weights
        return {name: values[kept] for name, values in (columns | {"w": weights}).items()}

    return surveyed


def marked(design: Design, column: str, value: str) -> Design:
    """The design, with the rows of one value as the planted ones."""

    def with_mark(random: Random) -> dict[str, Any]:
        columns = design(random)
        return columns | {"planted": columns[column] == value}

    return with_mark


NULLS = {
    "plain noise": noise,
    "skewed noise": skewed_noise,
    "repeated patients": repeated("patient"),
    "repeated ids": repeated("id"),
    "repeated ids, with a number": repeated("visitor_id", is_binary=False),
    "equal means of unequal skew": equal_means,
    "equal means, of other shapes": equal_means_by_degrees,
    "averages with counts": averages,
    "a class oversampled in one region": oversampled(noise),
}
PLANTED = {
    "a tail of 1% to 4%": tail,
    "two conditions": corner,
    "a mean 1.6 times the rest": higher_mean,
    "an effect within patients": marked(repeated("patient", own=1.5), "dose", "high"),
    "an effect between patients": marked(repeated("patient", shared=2), "plan", "plus"),
    "two conditions, under weights": oversampled(partial(corner, size=3750)),  # About 1,500 rows are kept.
}


def is_found(columns: dict[str, Any]) -> bool:
    """Any subgroup or, if one was planted, one of the first three that shares 60% of their union with it."""
    planted = columns.pop("planted", None)
    frame = pd.DataFrame(columns)
    count, weight = (name if name in frame else None for name in "nw")
    found = api.subgroups(frame, label="y", count=count, weight=weight).to_dict()["subgroups"]
    if planted is None:
        return bool(found)
    for each in found[:3]:
        tests = [
            own if "<" in own or ">" in own else own.replace("=", "=='") + "'" for own in each["conditions"]
        ]
        rows = frame.eval(" and ".join(tests)).to_numpy()
        if any(np.sum(side & planted) >= 0.6 * np.sum(side | planted) for side in (rows, ~rows)):
            return True
    return False


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--trials", type=int, default=240, help="for each null design; a third for the planted"
    )
    parser.add_argument("--seed", type=int, default=3)
    given = parser.parse_args()
    for place, (name, design) in enumerate((NULLS | PLANTED).items()):
        trials = given.trials if name in NULLS else given.trials // 3
        hits = sum(
            is_found(design(np.random.default_rng([given.seed, place, each]))) for each in range(trials)
        )
        target = {"most": 5.0} if name in NULLS else {"least": 80.0}
        judge(f"{name}, % found", 100 * hits / trials, f"{hits} of {trials}", **target)
    finish()
