"""`isoline rules`: frequent itemsets and association rules."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from engine.analyses import rule_lists, rules
from engine.analyses.analysis import first_rows
from engine.cli.output import as_json, as_text
from engine.cli.reading import read_given
from engine.cli.settings import parsed
from engine.data.basket_lines import BASKET, ITEM
from engine.data.dataset import Dataset, find_name
from engine.data.roles import Roles
from engine.export.files import save_report, save_table
from engine.export.formats import REPORT_FORMATS, TABLE_FORMATS, format_of
from engine.mining.chance import log_p_values
from engine.mining.rules import Measure
from engine.project.pattern_settings import Mining, RuleView
from engine.project.project import Project
from engine.project.rule_mining import associations_of, shopping_of
from engine.refusal import Refusal, Remedy
from engine.typed import parse_share, parse_whole

_MOST_PRINTED = 40


def run(given: Namespace) -> str:
    mining = _mining(given)
    for path, formats in ((given.report, REPORT_FORMATS), (given.out, TABLE_FORMATS)):
        if path:
            format_of(path, formats)
    project = Project(dataset := _read(given), bare_roles=_roles(given, dataset))
    names = shopping_of(project).baskets.names
    mining = replace(
        mining, excluded=frozenset(names[find_name(names, name, "item")] for name in given.exclude)
    )
    project = replace(project, rules=RuleView(mining, shows_all=given.all))
    if given.out:
        save_table(project, rule_lists.rules_table(associations_of(project), project.rules), given.out)
    return present(project, given)


def present(project: Project, given: Namespace) -> str:
    found, view = associations_of(project), project.rules
    if given.report:
        save_report(project, given.report)
    if not given.json:
        table = first_rows(rule_lists.rules_table(found, view), _MOST_PRINTED)
        return as_text([replace(rules.analyse(project), tables=(table,) * bool(table.row_count))])
    own, order, screened = found.screened.rules, rule_lists.shown_rules(found, view), found.screened
    columns = {
        "body": rule_lists.name_lists(found.itemsets, own.bodies[order]).to_pylist(),
        "head": rule_lists.name_lists(found.itemsets, own.heads[order]).to_pylist(),
        "count": own.counts[0][order].tolist(),
        **{measure.value: own.values(measure, order).tolist() for measure in Measure},
        "p": np.exp(log_p_values(own, order)).tolist(),
    }
    dataset, used = project.dataset, int(np.count_nonzero(shopping_of(project).of_row >= 0))
    return as_json(
        {
            "rows": used,
            "left_out": dataset.rows + dataset.rows_skipped - used if dataset else 0,
            "baskets": found.itemsets.baskets.count,
            "items": int(np.count_nonzero(found.itemsets.baskets.sizes)),
            "min_count": found.itemsets.least,
            "min_confidence": own.confidence,
            "itemsets": len(found.itemsets),
            "rules_found": len(own),
            "could_be_chance": int(screened.could_be_chance.sum()),
            "add_nothing": int(screened.adds_nothing.sum()),
            "complete": found.complete_up_to is None,
            "complete_up_to": found.complete_up_to,
            "advised_min_count": found.advised_count,
            "notes": rules.notes_on(project, found),
        },
        long_lists={"rules": columns},
    )


def _mining(given: Namespace) -> Mining:
    if (given.basket is None) != (given.item is None):
        raise Refusal("--basket and --item go together. Give both.")
    if given.lines and given.basket is not None:
        raise Refusal("--lines and --basket name two shapes. Give one.")
    parsers: dict[str, Callable[[str], Any]] = {
        "min_support": parse_share,
        "min_count": partial(parse_whole, 1, 10**15),
        "min_confidence": parse_share,
        "max_length": partial(parse_whole, 2, 100),
    }
    values: list[Any] = [
        None if (text := getattr(given, name)) is None else parsed(f"--{name.replace('_', '-')}", text, parse)
        for name, parse in parsers.items()
    ]
    return Mining(*values)


def _read(given: Namespace) -> Dataset:
    try:
        return read_given(given, lines=given.lines or (False if given.basket else None))
    except Refusal as refusal:
        is_ragged = Remedy.DELIMITER in refusal.remedies and Remedy.LINES not in refusal.remedies
        raise Refusal(
            refusal.cause, *[Remedy.LINES] * (is_ragged and not given.basket), *refusal.remedies
        ) from None


def _roles(given: Namespace, dataset: Dataset) -> Roles:
    names = (BASKET, ITEM) if dataset.settled.lines else (given.basket, given.item)
    basket, item = (name and dataset.column(name).name for name in names)
    return Roles(ignore_case=given.ignore_case, is_baskets=True, basket=basket, item=item)
