"""Rewrites the filters of version 2 in the one filter language, so that each keeps what it kept.

Version 2 had no brackets, and no `not` for rows. Among rules its `or` joined items within one condition.
"""

import re
from collections.abc import Collection
from typing import Any

from engine.data.baskets.transactions import transactions_in
from engine.data.dataset import Dataset, normalize_name
from engine.data.roles import Roles
from engine.refusal import Refusal

_QUOTED = r'"(?:[^"]|"")*"'
_ROW_JOINT = re.compile(rf"{_QUOTED}|(?P<joint>\s+(?:and|or)(?:\s+|$))", re.IGNORECASE)
_ROW_TEST = re.compile(
    r'(?P<column>[^"]+?)(?P<rest>\s*(?:[<>=≤≥≠]|!=|\bcontains\b|\bis\s+(?:not\s+)?missing$).*)', re.IGNORECASE
)
_NOW_GRAMMAR = re.compile(r"\(|not[\s(]", re.IGNORECASE)
_RULE_JOINT = re.compile(r'"[^"]*"|(?P<joint>\s+and(?:\s+|$))', re.IGNORECASE)
_FIGURE_TEST = re.compile(
    r"(length|baskets|p|support|confidence|lift|leverage|conviction)\s*([<>=≤≥]|!=)", re.IGNORECASE
)
_ITEM_TEST = re.compile(
    r"(?P<not>not\s+)?(?P<side>(?:if|then|item(?=\s+(?:=|contains\b)))(?:\s*(?P<exact>=)|\s*:|\s+contains\b|\s)\s*)?(?P<items>.*)",
    re.IGNORECASE,
)
_ITEM_JOINT = re.compile(r'(?<!\w)"[^"]*"|(?P<joint>(?:\s*,\s*|\s+)or(?:\s+|$)|\s*,\s*)', re.IGNORECASE)


def rewrite(settings: dict[str, Any], dataset: Dataset | None, roles: dict[str, Any]) -> None:
    """Changes each filter among a description's settings in place."""
    rows = settings.get("rows", {})
    for holder, key in (
        (rows, "filter"),
        (rows.get("selection") or {}, "typed"),
        (settings.get("subgroups", {}), "typed"),
    ):
        if holder.get(key):
            holder[key] = row_filter(holder[key])
    if (rules := settings.get("rules", {})).get("filter"):
        rules["filter"] = rule_filter(rules["filter"], _item_names(dataset, roles))


def row_filter(text: str) -> str:
    """Puts quotation marks round what would now be read as a bracket or as `not`.

    >>> row_filter("not flagged or (net) price > 5 and site = C")
    '"not flagged" or "(net) price" > 5 and site = C'
    """
    return "".join(_row_test(part) + joint for part, joint in _split(_ROW_JOINT, text.strip()))


def rule_filter(text: str, names: Collection[str]) -> str:
    """Spells out each list of items that `or` or `not` bound. `names` are the items', normalised.

    >>> rule_filter("lift > 2 and then = tea or milk and not salt, oil", ["tea", "milk", "salt", "oil"])
    'lift > 2 and (then = tea or then = milk) and not (salt or oil)'
    """
    return " and ".join(_rule_test(part, names) for part, _ in _split(_RULE_JOINT, text.strip()) if part)


def _split(pattern: re.Pattern[str], text: str) -> list[tuple[str, str]]:
    """Each part, with the joint after it."""
    parts = []
    start = 0
    for found in pattern.finditer(text):
        if found["joint"]:
            parts.append((text[start : found.start()], found["joint"]))
            start = found.end()
    return [*parts, (text[start:], "")]


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _row_test(text: str) -> str:
    if not _NOW_GRAMMAR.match(text):
        return text
    found = _ROW_TEST.fullmatch(text)
    return _in_quotes(found["column"]) + found["rest"] if found else _in_quotes(text)


def _rule_test(text: str, names: Collection[str]) -> str:
    found = _ITEM_TEST.fullmatch(text)
    if found is None or _FIGURE_TEST.match(text):
        return text
    items, has_or = _items(found["items"], names, is_exact=bool(found["exact"]))
    negation = found["not"] or ""
    side = found["side"] or ""
    if len(items) > 1 and (has_or or negation):
        return f"{negation}({' or '.join(side + _item(each) for each in items)})"
    return negation + side + ", ".join(map(_item, items)) if items else text


def _item(text: str) -> str:
    needs_quotes = re.search(r"[][()]|\sor\s|^not\s", text, re.IGNORECASE) and not text.startswith('"')
    return f'"{text}"' if needs_quotes else text


def _items(text: str, names: Collection[str], *, is_exact: bool) -> tuple[list[str], bool]:
    """The items that a list named, and whether `or` joined any. The longest name that existed won."""
    parts = [(part, joint) for part, joint in _split(_ITEM_JOINT, text) if part.strip('"')]
    items = []
    has_or = False
    while parts:
        for length in range(len(parts), 0, -1):
            name = "".join(part + joint for part, joint in parts[: length - 1]) + parts[length - 1][0]
            wanted = normalize_name(name).strip('"')
            if any(each.strip('"') == wanted if is_exact else wanted in each for each in names):
                break
        items.append(name)
        has_or |= length < len(parts) and "or" in parts[length - 1][1].lower()
        parts = parts[length:]
    return items, has_or


def _item_names(dataset: Dataset | None, roles: dict[str, Any]) -> list[str]:
    if dataset is None:
        return []
    own = Roles(
        basket=roles.get("basket"),
        item=roles.get("item"),
        quantity=roles.get("quantity"),
        ignore_case=roles.get("ignore_case"),
    )
    try:
        return [normalize_name(name) for name in transactions_in(dataset, own).baskets.names]
    except Refusal:
        return []
