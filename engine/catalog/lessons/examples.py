"""Reads the files that come with Isoline."""

from dataclasses import replace

from engine.data.dataset import Dataset, Source
from engine.data.labelled_rows import build_evaluation_set
from engine.data.options import ReadOptions
from engine.data.readers.reading import read_file
from engine.data.roles import Roles
from engine.project.data import Data
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings, Space
from resources import RESOURCES

FLACH = "After Peter Flach, Machine Learning (2012), chapter 2."


def read_example(name: str, credit: str) -> Dataset:
    """One of the files that come with Isoline."""
    options = ReadOptions(delimiter="," if name.endswith(".csv") else None, encoding="utf-8")
    return replace(read_file(RESOURCES / "examples" / name, options), source=Source(name, credit=credit))


def scored_example(name: str, credit: str, roles: Roles, space: Space) -> Project:
    """A project on such a file's scores."""
    dataset = read_example(name, credit)
    return Project(Data(dataset, evaluation_set=build_evaluation_set(dataset, roles))).with_settings(
        CurveSettings(space)
    )
