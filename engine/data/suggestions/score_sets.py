"""Columns that are one model's scores for each class, and which class each is for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, takewhile

import numpy as np

from engine.arrays import Floats, Ints
from engine.data import limits, vocabulary
from engine.data.class_columns import UNNAMED, matched, whole_sets
from engine.data.roles import Roles
from engine.data.suggestions.associations import CLEAR, correlation
from engine.data.suggestions.sample import SampledColumn
from engine.data.values.classes import Classes, place_of

_ROUNDING = 0.005
_MAX_PAIRED = 24
_TOKEN = re.compile(r"(?<![\w.])-\d+|\d+(?:\.0(?!\d))?|[A-Z]?[a-z]+(?=[A-Z])|[^\W\d_]+")


@dataclass(frozen=True, eq=False)
class ScoreSet:
    """One model's columns."""

    columns: tuple[SampledColumn, ...]

    @cached_property
    def scores(self) -> Floats:
        """A row for each column."""
        return np.array([each.values for each in self.columns])

    @cached_property
    def winners(self) -> Ints:
        """The column with each row's greatest score, or −1 for a tie or a gap."""
        is_top = self.scores == self.scores.max(axis=0)
        return np.where(is_top.sum(axis=0) == 1, is_top.argmax(axis=0), -1)

    @cached_property
    def has_constant_sum(self) -> bool:
        """If so, either of two columns says all that both do."""
        totals = np.clip(self.scores, -1e100, 1e100).sum(axis=0)
        totals = totals[~np.isnan(totals)]
        return bool(
            len(totals) and np.ptp(totals) <= 2 * _ROUNDING * len(self.columns) * max(1, abs(totals[0]))
        )

    @property
    def are_probabilities(self) -> bool:
        return self.has_constant_sum and all(each.is_from_0_to_1 for each in self.columns)

    @cached_property
    def parts_of_names(self) -> tuple[str, list[str]]:
        """What the names share, and what each has of its own: `p` and `a`, `b` for `p_a` and `p_b`."""
        tokens = [list(_TOKEN.finditer(each.name)) for each in self.columns]
        words = [[token[0].casefold() for token in own] for own in tokens]
        most = max(0, min(map(len, words)) - 1)
        start = min(most, _shared(words))
        end = min(most - start, _shared([own[::-1] for own in words]))
        keys = [
            each.name[own[start].start() : own[len(own) - end - 1].end()] if own else each.name
            for each, own in zip(self.columns, tokens, strict=True)
        ]
        stem = " ".join([*words[0][:start], *words[0][len(words[0]) - end :]])
        return stem or UNNAMED, keys

    @property
    def is_numbered(self) -> bool:
        keys = self.parts_of_names[1]
        return any(keys == [str(start + n) for n in range(len(keys))] for start in (0, 1))

    @property
    def is_named(self) -> bool:
        return all(each.is_named(vocabulary.OUTPUT) for each in self.columns)

    def classes_by_name(self, classes: Sequence[str]) -> list[str] | None:
        """Each column's class, if the names say. One that the label lacks keeps its column's word."""
        keys = self.parts_of_names[1]
        by_key = [None if (place := place_of(key, classes, keys)) is None else classes[place] for key in keys]
        by_words = [matched(each.name, classes).class_name or None for each in self.columns]
        for names in (by_key, by_words):
            found = list(filter(None, names))
            if len(set(found)) == len(found) == min(len(classes), len(keys)):
                return [name or key for name, key in zip(names, keys, strict=True)]
        return None

    def classes_by_order(self, label: Classes, classes: Sequence[str]) -> list[str] | None:
        """Sorted, as most tools have them, unless the rows clearly show another order."""
        if len(self.columns) != len(classes):
            return None
        from scipy.optimize import linear_sum_assignment

        codes = np.array([*(classes.index(name) if name in classes else -1 for name in label.names), -1])[
            label.codes
        ]
        centred = np.nan_to_num(np.clip(self.scores, -1e100, 1e100)[:, codes >= 0])
        centred -= centred.mean(axis=1, keepdims=True) if centred.size else 0
        centred /= np.maximum(centred.std(axis=1, keepdims=True), 1e-300) if centred.size else 1
        own = codes[codes >= 0]
        gains = np.array([np.bincount(own, each, len(classes)) for each in centred])
        _, order = linear_sum_assignment(gains, maximize=True)
        rows = np.arange(len(own))
        leads = centred[np.argsort(order)[own], rows] - centred[own, rows]
        is_clear = leads.sum() > CLEAR * np.sqrt(np.sum(leads**2)) * min(1, len(own) / 20)
        return [classes[place] for place in order] if is_clear else list(classes)


def score_sets_in(columns: Sequence[SampledColumn]) -> list[ScoreSet]:
    """Columns that add up to 1 in every row, and numbered scores of which one rises as the others fall."""
    sets = _runs_that_add_up([each for each in columns if each.is_from_0_to_1])
    sets += _numbered(_beside(sets, columns))
    free = [each for each in _beside(sets, columns) if each.is_probability][:_MAX_PAIRED]
    for pair in combinations(free, 2):
        if len(_beside(sets, pair)) == 2 and _error(pair[0].values + pair[1].values) <= 2 * _ROUNDING + 1e-9:
            sets.append(ScoreSet(pair))
    return sets


def sets_named_for(classes: Sequence[str], columns: Sequence[SampledColumn]) -> list[ScoreSet]:
    """Such as `logit_cat` and `logit_dog`. But `score_1` and `score_2` may be two models."""
    by_name = {each.name: each for each in columns if each.is_graded}
    if len(by_name) < len(classes) or len(classes) < 2:
        return []
    named = Roles(class_scores=whole_sets(list(by_name), classes)).score_sets.values()
    sets = [ScoreSet(tuple(by_name[each.column] for each in own)) for own in named]
    return [
        each
        for each in sets
        if (each.is_named or each.has_constant_sum) and (not each.is_numbered or _are_rivals(each))
    ]


def _runs_that_add_up(columns: Sequence[SampledColumn]) -> list[ScoreSet]:
    sets = []
    start = 0
    while start < len(columns):
        totals = columns[start].values
        errors = {}
        for stop in range(start + 2, min(len(columns), start + limits.MAX_CLASSES) + 1):
            totals = totals + columns[stop - 1].values
            allowed = _ROUNDING * (stop - start) + 1e-9
            if not np.fmax.reduce(totals) <= 1 + min(allowed, 0.1):
                break
            if (error := _error(totals)) <= min(allowed, 0.1):
                errors[stop] = error
        # A class that is never predicted adds nothing, and still belongs.
        stop = min(reversed(errors), key=errors.__getitem__, default=0)
        found = ScoreSet(tuple(columns[start:stop]))
        if stop and any(each.has_fractions for each in found.columns):
            sets.append(found)
        start = stop or start + 1
    return sets


def _numbered(columns: Sequence[SampledColumn]) -> list[ScoreSet]:
    by_stem: dict[str, list[SampledColumn]] = {}
    for each in columns:
        found = re.fullmatch(r"(.*)\[.*\]|(.*?)\d+", each.name)
        if found and len(each.distinct) and (each.is_named(vocabulary.OUTPUT) or found[1]):
            by_stem.setdefault(found[1] or found[2], []).append(each)
    sets = [ScoreSet(tuple(own)) for own in by_stem.values() if 1 < len(own) <= limits.MAX_CLASSES]
    return [
        each
        for each in sets
        if each.is_named and (each.columns[0].name[-1] == "]" or (each.is_numbered and _are_rivals(each)))
    ]


def _are_rivals(found: ScoreSet) -> bool:
    """Two models' scores rise together. Two classes' do not."""
    pairs = list(combinations(found.scores[:5], 2))
    most = -0.3 if len(pairs) == 1 else 0.2
    return found.has_constant_sum or bool(np.mean([correlation(*pair) for pair in pairs]) < most)


def _beside(sets: Sequence[ScoreSet], columns: Sequence[SampledColumn]) -> list[SampledColumn]:
    taken = {each for own in sets for each in own.columns}
    return [each for each in columns if each not in taken]


def _error(totals: Floats) -> float:
    return float(np.fmax.reduce(np.abs(totals - 1)))


def _shared(words: list[list[str]]) -> int:
    return len(list(takewhile(lambda own: len(set(own)) == 1, zip(*words, strict=False))))
