"""`isoline rules`: frequent itemsets and association rules."""

import json
import shlex
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.analyses.common.analysis import first_rows
from engine.analyses.rules import analysis as rules
from engine.analyses.rules import sentences as rule_words
from engine.analyses.rules import tables as rule_lists
from engine.analyses.rules.computation import associations_of, returns_in, shopping_of
from engine.analyses.rules.settings import Mining, RuleView
from engine.arrays import Floats, Ints
from engine.cli import stdout
from engine.cli.output import as_json, as_text
from engine.cli.reading import read_given
from engine.cli.values import column_name, parsed_if_given, spelled
from engine.data.baskets.lines import BASKET, ITEM
from engine.data.baskets.suggestions import suggest_baskets
from engine.data.dataset import Dataset
from engine.data.roles import Roles
from engine.evaluation.contingency import MOST_CASES
from engine.export.files import save_report, save_table
from engine.export.formats import TABLE_FORMATS, format_of
from engine.mining.chance import log_p_values
from engine.mining.rules import Measure, Rules
from engine.project.project import Project
from engine.refusal import Refusal, Remedy
from engine.typed import parse_share, parse_whole

_MOST_LENGTH = 100
_MOST_PRINTED = 40
_RULES_PER_BATCH = 50_000


def run(given: Namespace) -> str:
    mining = _mining(given)
    if given.out:
        format_of(given.out, TABLE_FORMATS)
    project = Project(dataset := _read(given), bare_roles=_roles(given, dataset))
    names = shopping_of(project).baskets.names
    mining = replace(mining, excluded=frozenset(spelled(names, name, "item") for name in given.exclude))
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
        finding = rules.analyse(project)
        notes = _with_options(project, finding.notes)
        return as_text([replace(finding, notes=notes, tables=(table,) * bool(table.row_count))])
    own, screened = found.screened.rules, found.screened
    dataset, used = project.dataset, int(np.count_nonzero(shopping_of(project).of_row >= 0))
    summary = as_json(
        {
            "rows": used,
            "left_out": dataset.left_out(used) if dataset else 0,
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
            "notes": _with_options(project, rule_words.notes_on(project, found)),
        }
    )
    # Millions of rules would not fit in memory as one text, so all but its end is printed here.
    stdout.write(summary.removesuffix("\n}") + ',\n  "rules": [')
    order = rule_lists.shown_rules(found, view)
    for start in range(0, len(order), _RULES_PER_BATCH):
        stdout.write("," * bool(start) + _objects(own, order[start : start + _RULES_PER_BATCH]))
    return "\n  ]\n}"


def _objects(own: Rules, numbers: Ints) -> str:
    """JSON, with a line for each rule."""
    fields = {
        "body": _lists(rule_lists.name_lists(own.itemsets, own.bodies[numbers])),
        "head": _lists(rule_lists.name_lists(own.itemsets, own.heads[numbers])),
        "count": _numbers(own.counts[0][numbers]),
        **{measure.value: _numbers(own.values(measure, numbers)) for measure in Measure},
        "p": _numbers(np.exp(log_p_values(own, numbers))),
    }
    pairs = [pc.binary_join_element_wise(f'"{key}"', texts, ": ") for key, texts in fields.items()]
    return ",".join(f"\n    {{{row}}}" for row in pc.binary_join_element_wise(*pairs, ", ").to_pylist())


def _lists(lists: pa.Array) -> pa.Array:
    names = lists.values.dictionary_encode()
    in_json = pa.array([json.dumps(name) for name in names.dictionary.to_pylist()]).take(names.indices)
    joined = pc.binary_join(pa.ListArray.from_arrays(lists.offsets, in_json), ", ")
    return pc.binary_join_element_wise("[", joined, "]", "")


def _numbers(values: Floats | Ints) -> pa.Array:
    """No measure is ever minus infinity."""
    texts = pa.array(values, from_pandas=True).cast(pa.string()).fill_null("null")
    return pc.if_else(np.isinf(values), '"inf"', texts)


def _mining(given: Namespace) -> Mining:
    if (given.basket is None) != (given.item is None):
        raise Refusal("--basket and --item go together. Give both.")
    if given.quantity is not None and given.basket is None:
        raise Refusal("--quantity is for a table with one item a row. Give --basket and --item too.")
    if given.lines and given.basket is not None:
        raise Refusal("--lines and --basket name two shapes. Give one.")
    return Mining(
        parsed_if_given(given, "min_support", parse_share),
        parsed_if_given(given, "min_count", partial(parse_whole, 1, MOST_CASES)),
        parsed_if_given(given, "min_confidence", parse_share),
        parsed_if_given(given, "max_length", partial(parse_whole, 2, _MOST_LENGTH)),
    )


def _read(given: Namespace) -> Dataset:
    is_dat = given.file.name.lower().removesuffix(".gz").endswith(".dat")
    try:
        return read_given(given, lines=False if given.basket else given.lines or is_dat or None)
    except Refusal as refusal:
        is_ragged = Remedy.DELIMITER in refusal.remedies and Remedy.LINES not in refusal.remedies
        raise Refusal(
            refusal.cause, *[Remedy.LINES] * (is_ragged and not given.basket), *refusal.remedies
        ) from None


def _with_options(project: Project, notes: Sequence[str]) -> tuple[str, ...]:
    """The notes, with the options that answer them."""
    if returns := returns_in(project):
        column, note = returns
        advice = f"{note} To leave them out, give {shlex.join(['--quantity', column])}."
        notes = [advice if each == note else each for each in notes]
    return (*_other_shape(project), *notes)


def _other_shape(project: Project) -> list[str]:
    """How to read it, if a table whose rows were taken as baskets seems to have one item a row."""
    dataset = project.own_dataset
    long = suggest_baskets(dataset) if dataset and project.roles.basket is None else None
    if not (long and long.basket and long.item):
        return []
    options = ["--basket", long.basket, "--item", long.item]
    options += ["--quantity", long.quantity] if long.quantity else []
    return [
        "Each row was taken as a basket, but the file seems to have one item a row. "
        f"To read it so, give {shlex.join(options)}."
    ]


def _roles(given: Namespace, dataset: Dataset) -> Roles:
    names = (BASKET, ITEM) if dataset.settled.lines else (given.basket, given.item)
    basket, item = (column_name(dataset, name) for name in names)
    quantity = column_name(dataset, given.quantity)
    return Roles(ignore_case=given.ignore_case, is_baskets=True, basket=basket, item=item, quantity=quantity)
