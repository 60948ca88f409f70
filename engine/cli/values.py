"""From an option's text to its value. A refusal names the option."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

from engine.data.dataset import Dataset, find_name
from engine.data.roles import Roles
from engine.formatting import quoted
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import parse_seed, parse_whole

Value = TypeVar("Value")


def option_for(name: str) -> str:
    """
    >>> option_for("cost_fn")
    '--cost-fn'
    """
    return f"--{name.replace('_', '-')}"


def parsed(option: str, text: str, parse: Callable[[str], Value]) -> Value:
    try:
        return parse(text)
    except Refusal as refusal:
        raise Refusal(f"{option}: {refusal}") from None


def parsed_if_given(given: Namespace, name: str, parse: Callable[[str], Value]) -> Value | None:
    text = getattr(given, name)
    return None if text is None else parsed(option_for(name), text, parse)


def whole(option: str, text: str, least: int, most: int) -> int:
    return parsed(option, text, partial(parse_whole, least, most))


def chosen(choices: Mapping[str, Value], name: str, noun: str) -> Value:
    return choices[spelled(choices, name, noun)]


def spelled(names: Iterable[str], name: str, noun: str) -> str:
    """The name as it is spelled among `names`."""
    known = list(names)
    return known[find_name(known, name, noun)]


def seeded(project: Project, given: Namespace) -> Project:
    seed = parsed_if_given(given, "seed", parse_seed)
    return project if seed is None else edits.set_seed(project, seed)


def column_name(dataset: Dataset, name: str | None) -> str | None:
    return dataset.column(name).name if name else None


def column_names(dataset: Dataset, names: Iterable[str]) -> tuple[str, ...]:
    """In the order given, and each once."""
    return tuple(dict.fromkeys(dataset.column(name).name for name in names))


def named_and_dropped(
    given: Namespace, dataset: Dataset, roles: Roles
) -> tuple[frozenset[str], frozenset[str]]:
    """By --feature and --drop. To name any feature is to drop every other column."""
    named, dropped = (frozenset(column_names(dataset, names)) for names in (given.feature, given.drop))
    if taken := named & {roles.label, roles.count, *dropped}:
        raise Refusal(f"The column {quoted(min(taken))} has another role, so it cannot be a feature too.")
    return named, frozenset(dataset.names) - named if named else dropped
