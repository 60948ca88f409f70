"""How often a winner is named among equal regressors, and how often a better one is found."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.evaluation.uncertainty.means import Units
from engine.evaluation.uncertainty.paired_losses import LossComparison, compare_losses

Noise = Callable[[np.random.Generator, tuple[int, int]], Floats]
"""Each has a mean square of 1."""
NOISES: dict[str, Noise] = {
    "normal": lambda random, shape: random.normal(size=shape),
    "Laplace": lambda random, shape: random.laplace(size=shape) / 2**0.5,
    "t(4)": lambda random, shape: random.standard_t(4, shape) / 2**0.5,
    "skewed": lambda random, shape: random.exponential(size=shape) - 1,
    "uniform": lambda random, shape: random.uniform(-1, 1, shape) * 3**0.5,
    "t(6)": lambda random, shape: random.standard_t(6, shape) / 1.5**0.5,
    "log-normal": lambda random, shape: (
        (random.lognormal(0, 0.5, shape) - 1) / (1 + np.e**0.5 - 2 * np.e**0.125) ** 0.5
    ),
    "10% wider": lambda random, shape: (
        random.normal(size=shape) * np.where(random.random(shape) < 0.1, 3, 1) / 1.8**0.5
    ),
    "2% outliers": lambda random, shape: (
        random.normal(size=shape) * np.where(random.random(shape) < 0.02, 8, 1) / 2.26**0.5
    ),
}
_WORSE_BY = 1.2
"""In RMSE."""


@dataclass(frozen=True)
class Design:
    """Files in which every model has the same true RMSE, of 1."""

    noise: str
    rows: int
    roles: str = ""
    shared: float = 0.5
    """The part of the squared error that all models have in common."""
    first_noise: str = ""

    def comparison(self, random: np.random.Generator, models: int, rivals_rmse: float) -> LossComparison:
        """What the Regression panel's test finds in one such file."""
        own = NOISES[self.noise](random, (models + 1, self.rows))
        if self.first_noise:
            own[1] = NOISES[self.first_noise](random, (1, self.rows))
        units = Units.of(self.rows)
        if self.roles == "25 groups":
            groups = random.choice(25, self.rows, p=np.arange(5, 30) / 425)
            own = (own + NOISES[self.noise](random, (models + 1, 25))[:, groups]) / 2**0.5
            units = Units.of(self.rows, groups=groups)
        elif self.roles == "weights":
            units = Units.of(self.rows, random.gamma(1.5, size=self.rows))
        spreads = np.sqrt(np.array([1, *[rivals_rmse] * (models - 1)]) ** 2 - self.shared)
        losses = (spreads[:, None] * own[1:] - self.shared**0.5 * own[0]) ** 2
        if self.roles == "validation and test":
            chosen = int(losses[:, ::2].mean(axis=1).argmin())
            return compare_losses(list(losses[:, 1::2]), Units.of(self.rows // 2), chosen)
        return compare_losses(list(losses), units)


DESIGNS = (
    Design("normal", 60),
    Design("normal", 1000, shared=0.9),
    Design("Laplace", 150),
    Design("t(4)", 500),
    Design("skewed", 100),
    Design("2% outliers", 400),
    Design("Laplace", 500, "25 groups"),
    Design("normal", 300, "weights"),
    Design("Laplace", 400, "validation and test"),
    Design("normal", 300, shared=0, first_noise="t(4)"),
    # The widening for skew was set on the designs above, and not on these.
    Design("uniform", 120, shared=0, first_noise="t(6)"),
    Design("normal", 800, shared=0.2, first_noise="log-normal"),
    Design("normal", 200, shared=0, first_noise="10% wider"),
    Design("normal", 500, "weights", shared=0.3, first_noise="skewed"),
)


def line(design: Design, trials: int) -> tuple[str, bool]:
    """A row of the table, and whether no false claim is made more often than 5% and its sampling error."""
    random = np.random.default_rng(DESIGNS.index(design) + 2027)
    pairs = [design.comparison(random, 2, 1) for _ in range(trials)]
    tens = [design.comparison(random, 10, 1) for _ in range(trials // 4)]
    false = [[bool(each.beaten or each.ahead) for each in own] for own in (pairs, tens)]
    found = [
        [
            (each := design.comparison(random, models, _WORSE_BY)).told_apart and each.best == 0
            for _ in range(count)
        ]
        for models, count in ((2, trials // 8), (10, trials // 20))
    ]
    covered = [low <= 1 <= high for low, high in (each.means[0].interval or (0, 0) for each in pairs)]
    errors = " against ".join(filter(None, (design.first_noise, design.noise)))
    shares = " | ".join(f"{100 * np.mean(each):.1f}" for each in (*false, *found, covered))
    holds = all(np.mean(each) <= 0.05 + 2 * (0.05 * 0.95 / len(each)) ** 0.5 for each in false)
    return f"| {errors} | {', '.join(filter(None, (f'{design.rows:,}', design.roles)))} | {shares} |", holds


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 2000
    print("| Errors | Rows | False, of 2 | False, of 10 | Found, of 2 | Found, of 10 | RMSE covered |")
    results = []
    for each in DESIGNS:
        results.append(line(each, trials))
        print(results[-1][0], "" if results[-1][1] else "MISS", flush=True)
    sys.exit(not all(holds for _, holds in results))
