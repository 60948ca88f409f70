"""The graph of a few rules, and the lattice of a few items' sets."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import TypeVar

import numpy as np

from engine.analyses.rules.settings import ItemRule
from engine.cache import weak_lru_cache
from engine.charts import Axis, Card, Chart, Dots, LegendEntry, Line, Mark, Pointer, Readout
from engine.formatting import join_words, plural, truncate
from engine.mining.itemsets import Itemsets
from engine.palette import Tone

MAX_IN_LATTICE = 6
Thing = TypeVar("Thing")
_GRAPH_HINT = "Thicker means more lift. Click a dot to pick its rule."
_LEFT = 0.35
_RIGHT = 0.65
_HALF_CARD = 0.21
_ALONG = np.linspace(0, 1, 16)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)


def graph_chart(lifts: dict[ItemRule, float], picked: ItemRule | None, *, by_hand: bool) -> Chart:
    """Bodies' items on the left, heads' on the right, and a dot for each rule between."""
    which = (
        f"The {plural(len(lifts), 'chosen rule')}"
        if by_hand
        else f"The list's first {plural(len(lifts), 'rule')}"
    )
    left, middle, right, height = _laid_out(list(lifts))
    greatest = max(lifts.values(), default=1)
    marks: list[Mark] = []
    for rule, lift in lifts.items():
        ink = Tone.ALERT if rule == picked else 0
        width = 1 + 3 * lift / greatest
        y = middle[rule]
        paths = [(_LEFT, left[name]) for name in rule.body] + [(_RIGHT, right[name]) for name in rule.head]
        for x, end in paths:
            marks.append(
                Line(
                    f"edge {len(marks)}",
                    x + (0.5 - x) * _ALONG,
                    end + (y - end) * _EASED,
                    ink,
                    width,
                    opacity=0.6,
                )
            )
        marks.append(Dots(f"rule {len(marks)}", np.array([0.5]), np.array([y]), ink, 10))
    cards = [
        Card(f"{start} {name}", start, y - 0.42, end, y + 0.42, (truncate(name, 34),), Tone.FAINT, 0.12)
        for places, start, end in ((left, 0, _LEFT), (right, _RIGHT, 1))
        for name, y in places.items()
    ]
    return Chart(
        "rule graph",
        f"{which}, from left to right",
        Axis("", 0, 1, padding=0.005, zooms=False),
        Axis("", 0, height, padding=0.005, zooms=False),
        tuple(marks),
        tuple(cards),
        hint=f"{which}, from left to right. {_GRAPH_HINT}" if lifts else "No rule is on the list.",
        readout=partial(_graph_readout, middle),
        has_axes=False,
        tallest=1.6 * height,
    )


def rule_at(rules: list[ItemRule], pointer: Pointer) -> ItemRule | None:
    """The rule of the graph that is under the pointer."""
    return _rule_near(_laid_out(rules)[1], pointer)


def lattice_items(itemsets: Itemsets) -> list[int]:
    """All of a small example's, or else the commonest."""
    baskets = itemsets.baskets
    present = sorted(
        np.flatnonzero(baskets.sizes).tolist(), key=lambda item: (-baskets.sizes[item], baskets.names[item])
    )
    return sorted(
        present if len(present) <= MAX_IN_LATTICE else present[: MAX_IN_LATTICE - 1],
        key=baskets.names.__getitem__,
    )


@weak_lru_cache(size=1)
def lattice_chart(itemsets: Itemsets) -> Chart:
    """The sets of a few items, layer by layer, with the rare ones pruned."""
    baskets = itemsets.baskets
    items = lattice_items(itemsets)
    letters = dict(zip(items, _letters([baskets.names[item] for item in items]), strict=True))
    layers = [list(combinations(items, size)) for size in range(1, len(items) + 1)]
    counts = {each: int(baskets.holding(each).sum()) for layer in layers for each in layer}
    width = max(map(len, layers), default=1)
    places = {
        each: (width * (place + 0.5) / len(layer), len(layers) - len(each) + 0.5)
        for layer in layers
        for place, each in enumerate(layer)
    }
    lines = list[Mark]()
    cards = list[Card]()
    texts = list[str]()
    for each, (x, y) in places.items():
        subsets = list(combinations(each, len(each) - 1)) if len(each) > 1 else []
        rare = [subset for subset in subsets if counts[subset] < itemsets.least]
        is_frequent = counts[each] >= itemsets.least
        half = min(0.48 * width / len(layers[len(each) - 1]), width / 14)
        for subset in subsets:
            path = (
                np.array([x, places[subset][0]]),
                np.array([y + _HALF_CARD, places[subset][1] - _HALF_CARD]),
            )
            lines.append(
                Line(f"edge {len(lines)}", *path, 0 if is_frequent else Tone.GRID, 1.3 if is_frequent else 1)
            )
        name = "".join(letters[item] for item in each)
        ink, tint = (Tone.FAINT, 0.0) if rare else (0, 0.3) if is_frequent else (Tone.ALERT, 0.25)
        cards.append(
            Card(
                name,
                x - half,
                y - _HALF_CARD,
                x + half,
                y + _HALF_CARD,
                (
                    truncate(baskets.names[each[0]], 16) if len(each) == 1 else name,
                    "–" if rare else f"{counts[each]:,}",
                ),
                ink,
                tint,
                "none" if rare else "plain",
            )
        )
        fate = (
            f"pruned, since {_braced(itemsets, rare[0])} is infrequent"
            if rare
            else f"in {plural(counts[each], 'basket')}"
        )
        texts.append(f"{_braced(itemsets, each)}: {fate}.")
    legend = (
        LegendEntry("Frequent", 0, "shade"),
        LegendEntry("Counted, too rare", Tone.ALERT, "shade"),
        LegendEntry("Pruned: –", Tone.PAPER, "shade"),
    )
    return Chart(
        "lattice",
        "The lattice of "
        f"{join_words([f'{truncate(baskets.names[item], 24)} ({letters[item]})' for item in items])}",
        Axis("", 0, width, padding=0.005),
        Axis("", 0, max(len(layers), 1), padding=0.005, zooms=False),
        tuple(sorted(lines, key=lambda line: line.ink == 0)),
        tuple(cards),
        legend,
        hint="Blue is frequent. Red was counted and is too rare. The rest is pruned unseen.",
        readout=partial(_lattice_readout, tuple(cards), tuple(texts)),
        has_axes=False,
        tallest=6.2 * max(len(layers), 1),
    )


def _laid_out(rules: list[ItemRule]) -> tuple[dict[str, float], dict[ItemRule, float], dict[str, float], int]:
    """Rules with the same head stand together, which saves most crossings."""
    heads = list(dict.fromkeys(name for rule in rules for name in rule.head))
    rules = sorted(rules, key=lambda rule: min(map(heads.index, rule.head)))
    bodies = list(dict.fromkeys(name for rule in rules for name in rule.body))
    height = max(len(bodies), len(heads), len(rules), 1)
    return _spread(bodies, height), _spread(rules, height), _spread(heads, height), height


def _rule_near(places: dict[ItemRule, float], pointer: Pointer) -> ItemRule | None:
    nearest = min(places, key=lambda rule: abs(places[rule] - pointer.y), default=None)
    return nearest if abs(pointer.x - 0.5) < 0.06 else None


def _graph_readout(places: dict[ItemRule, float], pointer: Pointer) -> Readout:
    rule = _rule_near(places, pointer)
    return (
        Readout(f"{', '.join(rule.body)} → {', '.join(rule.head)}", is_clickable=True)
        if rule
        else Readout("")
    )


def _spread(things: Sequence[Thing], height: int) -> dict[Thing, float]:
    return {thing: height * (1 - (place + 0.5) / len(things)) for place, thing in enumerate(things)}


def _letters(names: Sequence[str]) -> list[str]:
    """Each name's initial, or failing that another letter."""
    taken: list[str] = []
    for name in names:
        taken.append(
            next(letter for letter in f"{name.upper()}ABCDEF" if letter.isalnum() and letter not in taken)
        )
    return taken


def _braced(itemsets: Itemsets, items: Sequence[int]) -> str:
    return f"{{{', '.join(truncate(itemsets.baskets.names[item], 24) for item in items)}}}"


def _lattice_readout(cards: Sequence[Card], texts: Sequence[str], pointer: Pointer) -> Readout:
    return Readout(next((text for card, text in zip(cards, texts, strict=True) if card.holds(pointer)), ""))
