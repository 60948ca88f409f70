"""Brings what an older format saved up to the current one."""

from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from engine.data.dataset import Column, Dataset, TextColumn
from engine.data.roles import Roles
from engine.data.values.cell_text import CellText
from engine.storage.codec import decode

_ENDS_IN_ZEROS = r"^([+-]?(?:0|[1-9][0-9]*)\.[0-9]*[1-9])0+$"


def upgraded(description: dict[str, Any], datasets: dict[str, Dataset]) -> dict[str, Dataset]:
    if description["version"] >= 3:
        return datasets
    roles = {"data": description.get("roles"), "training": description.get("training_roles")}
    return {
        key: _with_classes_as_named(dataset, decode(Roles, roles[key])) if roles.get(key) else dataset
        for key, dataset in datasets.items()
    }


def _with_classes_as_named(dataset: Dataset, roles: Roles) -> Dataset:
    """Up to version 2 the cell `1.50` was the class or item `1.5`, and costs, codes and rules name it so."""
    named = {roles.label, roles.item, *roles.model_columns}
    if roles.is_baskets and roles.item is None:
        named = set(dataset.names)
    columns = tuple(_without_zeros(each) if each.name in named else each for each in dataset.columns)
    return replace(dataset, columns=columns)


def _without_zeros(column: Column) -> Column:
    if not isinstance(column, TextColumn):
        return column
    text = pc.replace_substring_regex(column.text, _ENDS_IN_ZEROS, r"\1")
    return (
        column
        if text.equals(column.text)
        else replace(column, text=text, written=CellText(column.text.chunks))
    )
