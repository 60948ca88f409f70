"""Brings what an older format saved up to the current one, a version at a time.

A migration works on JSON alone and spells out every name, so that no later change to the code changes it.
"""

from collections.abc import Callable
from typing import Any

from engine.data.dataset import Dataset
from engine.storage import version_2
from engine.storage.description import FORMAT_VERSION

Description = dict[str, Any]
Migration = Callable[[Description, dict[str, Dataset]], tuple[Description, dict[str, Dataset]]]

MIGRATIONS: dict[int, Migration] = {
    # Version 2 only added keys.
    1: lambda description, datasets: (description, datasets),
    2: version_2.to_version_3,
}
"""From each version to the next."""


def migrate(description: Description, datasets: dict[str, Dataset]) -> tuple[Description, dict[str, Dataset]]:
    """A description and its data sets, as the current version would have saved them."""
    for version in range(description["version"], FORMAT_VERSION):
        description, datasets = MIGRATIONS[version](description, datasets)
    return description, datasets
