"""`isoline rules`: frequent itemsets and association rules."""

import shlex
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.analyses.common.analysis import first_rows
from engine.analyses.rules import analysis as rules
from engine.analyses.rules.computation import MinedRules
from engine.analyses.rules.sentences import notes_on
from engine.analyses.rules.settings import MiningSettings, RuleSettings
from engine.analyses.rules.tables import rules_table, shown_rules
from engine.commands.options import apply_options, check_at_most_one, column_name, spelled
from engine.commands.reading import read_given
from engine.commands.results import AssociationRules
from engine.commands.rule_listing import RuleListing
from engine.data.baskets.lines import BASKET, ITEM
from engine.data.baskets.quantities import likely_quantity
from engine.data.baskets.suggestions import suggest_baskets
from engine.data.baskets.transactions import transactions_in
from engine.data.dataset import Dataset
from engine.data.roles import Roles
from engine.export.files import save_table
from engine.export.formats import TABLE_FORMATS, format_of
from engine.findings import Finding
from engine.project.data import Data
from engine.project.project import Project
from engine.refusal import Refusal, Remedy, accepted

_MAX_PRINTED = 40


def run(given: Namespace) -> AssociationRules:
    """Mines the rules, and writes them all if that is asked for."""
    project = _settings(given)
    if given.out:
        format_of(given.out, TABLE_FORMATS)
    dataset = _read(given)
    project = replace(project, data=Data(dataset, _roles(given, dataset)))
    names = transactions_in(dataset, project.roles).baskets.names
    project = MiningSettings.excluded.set(
        project, frozenset(spelled(names, name, "item") for name in given.exclude)
    )
    if given.out:
        save_table(
            project,
            rules_table(accepted(rules.ANALYSIS.result(project)), project.settings(RuleSettings)),
            given.out,
        )
    return result_for(project)


def result_for(project: Project) -> AssociationRules:
    """The rules that a project lists."""
    found = accepted(rules.ANALYSIS.result(project))
    settings = project.settings(RuleSettings)
    screened = found.screened
    itemsets = found.itemsets
    used = int(np.count_nonzero(found.transactions.of_row >= 0))
    notes = _with_options(project, found, notes_on(project, found))

    def findings() -> list[Finding]:
        table = first_rows(rules_table(found, settings), _MAX_PRINTED)
        return [
            replace(rules.present(project, found), notes=notes, tables=(table,) if table.row_count else ())
        ]

    return AssociationRules(
        project=project,
        findings=findings,
        rows=used,
        left_out=project.dataset.left_out(used) if project.dataset else 0,
        baskets=itemsets.baskets.count,
        items=int(np.count_nonzero(itemsets.baskets.sizes)),
        min_count=itemsets.least,
        min_confidence=float(screened.rules.confidence),
        itemsets=len(itemsets),
        rules_found=len(screened.rules),
        could_be_chance=int(screened.could_be_chance.sum()),
        add_nothing=int(screened.adds_nothing.sum()),
        complete=found.associations.complete_up_to is None,
        complete_up_to=found.associations.complete_up_to,
        advised_min_count=found.associations.advised_count,
        notes=notes,
        listing=RuleListing(screened.rules, shown_rules(found, settings)),
    )


def _settings(given: Namespace) -> Project:
    if (given.basket is None) != (given.item is None):
        raise Refusal("--basket and --item go together. Give both.")
    if given.quantity is not None and given.basket is None:
        raise Refusal("--quantity is for a table with one item a row. Give --basket and --item too.")
    if given.lines and given.basket is not None:
        raise Refusal("--lines and --basket name two shapes. Give one.")
    check_at_most_one(given, "min_support", "min_count")
    return apply_options(
        Project().with_settings(RuleSettings(shows_all=bool(given.all))),
        given,
        min_support=MiningSettings.min_support,
        min_count=MiningSettings.min_count,
        min_confidence=MiningSettings.min_confidence,
        max_length=MiningSettings.longest,
    )


def _read(given: Namespace) -> Dataset:
    if given.lines and not isinstance(given.data, Path):
        raise Refusal(
            "--lines is for a file. In a data frame, each row is a basket, or name --basket and --item."
        )
    is_dat = isinstance(given.data, Path) and given.data.name.lower().removesuffix(".gz").endswith(".dat")
    try:
        return read_given(given, lines=False if given.basket else given.lines or is_dat or None)
    except Refusal as refusal:
        is_ragged = Remedy.DELIMITER in refusal.remedies and Remedy.LINES not in refusal.remedies
        if is_ragged and not given.basket:
            raise Refusal(refusal.cause, Remedy.LINES, *refusal.remedies) from None
        raise


def _with_options(project: Project, found: MinedRules, notes: Sequence[str]) -> tuple[str, ...]:
    """The notes, with the options that answer them."""
    if returns := found.returns:
        column, note = returns
        advice = f"{note} To leave them out, give {shlex.join(['--quantity', column])}."
        notes = [advice if each == note else each for each in notes]
    return (*_other_shape(project), *notes)


def _other_shape(project: Project) -> list[str]:
    """How to read it, if a table whose rows were taken as baskets seems to have one item a row."""
    dataset = project.data.own_dataset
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
    if quantity is None and basket and not given.plain and likely_quantity(dataset) not in (basket, item):
        quantity = likely_quantity(dataset)
    return Roles(ignore_case=given.ignore_case, is_baskets=True, basket=basket, item=item, quantity=quantity)
