"""Training through a one-vs-one code, against scikit-learn's; and the memory that decoding takes."""

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.multiclass import OneVsOneClassifier

from benchmarks.common import fastest, finish, judge
from benchmarks.peaks import peak_gigabytes
from benchmarks.training import dataset_of, peer_of, pipeline_of, table_of
from engine.data.roles import Roles
from engine.learning.classification.codes import Scheme, preset
from engine.learning.classification.decoding import Decoding
from engine.learning.classification.learners import Learner
from engine.project.data import Data
from engine.project.models.class_training import train_code
from engine.project.models.multiclass import classifier_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.project.trained_model import ModelSpec, TrainedModel, Validation

CLASSES = tuple(map(str, range(10)))
CODE = preset(Scheme.ONE_VS_ONE, CLASSES)


def decode(rows: int) -> None:
    """The peak is that of the whole process, outputs included, so this runs first."""
    random = np.random.default_rng(0)
    outputs = [random.normal(size=rows) for _ in range(CODE.width)]
    learned = TrainedModel("", ModelSpec(Learner.LOGISTIC, (), ("x",), Validation()), CLASSES, code=CODE)
    (seconds,) = fastest(lambda: classifier_of(learned, outputs, CLASSES, Decoding()), rounds=1)
    judge(f"GB at the peak of decoding {rows:,} rows", peak_gigabytes(), f"{seconds:.1f} s", most=1)


def train(learner: Learner, rows: int) -> None:
    table = table_of(rows, len(CLASSES))
    view = ClassSettings(code=CODE, code_learner=learner)
    cases = rows * 4 // 5 * 2 // len(CLASSES)
    peer = pipeline_of(OneVsOneClassifier(peer_of(learner, cases)))
    ours, theirs = fastest(
        lambda: train_code(
            Project(Data(dataset_of(table), roles=Roles("y", all_classes=True))).with_settings(view)
        ),
        lambda: cross_val_predict(
            peer, table, table["y"], cv=StratifiedKFold(5, shuffle=True), method="decision_function"
        ),
        rounds=2,
    )
    judge(
        f"one-vs-one {learner.value} on {rows:,} rows",
        ours / theirs,
        f"{ours:.2f} s against {theirs:.2f} s",
        most=1.2,
    )


if __name__ == "__main__":
    decode(1_000_000)
    for each, size in ((Learner.LOGISTIC, 1500), (Learner.LOGISTIC, 50_000), (Learner.TREE, 20_000)):
        train(each, size)
    finish()
