import pytest

from engine.analyses.training import analysis as models
from engine.data.readers.reading import read_file
from engine.data.roles import Roles
from engine.learning.classification.learners import Learner
from engine.project.data import Data
from engine.project.models import training
from engine.project.project import Project
from tests.helpers import as_csv, class_columns, mixed_columns


@pytest.mark.parametrize(
    ("columns", "roles"), [(mixed_columns, Roles("y", "1")), (class_columns, Roles("y", all_classes=True))]
)
def test_with_a_test_file_both_sizes_are_stated(read, write, columns, roles):
    first, second = columns(6, 160), columns(7, 60)
    project = training.train(Project(Data(read(as_csv(first)), roles=roles)), [Learner.TREE])
    project = training.use_test_file(read_file(write(as_csv(second), "test.csv")), project)
    learning, testing = models.ANALYSIS.run(project).sentences[0].split(" Scores are on a test file: ")
    assert ": 160 cases" in learning
    assert testing.startswith("60 cases")
    assert roles.all_classes or f"of which {sum(second['y'])} are" in testing
