"""What is to be trained next."""

from dataclasses import dataclass

from engine.learning.classification.learners import OFFERED, Learner
from engine.project.settings.feature_choice import FeatureChoice
from engine.project.settings.ranges import SEEDS, require, whole_numbers
from engine.project.settings.setting import Setting, Settings
from engine.project.trained_model import MAX_FOLDS


@dataclass(frozen=True)
class Hyperparameter:
    """The value that the user gave to one setting of one learner."""

    learner: Learner
    key: str
    value: float

    def __post_init__(self) -> None:
        check_hyperparameter(self.learner, self.key, self.value)


@dataclass(frozen=True)
class TrainingSettings(FeatureChoice, Settings):
    """The learners, their hyperparameters and features, and how they are validated."""

    KEY = "training"
    learners: Setting[frozenset[Learner]] = Setting(
        frozenset({Learner.TREE, Learner.LOGISTIC, Learner.FOREST})
    )
    hyperparameters: Setting[tuple[Hyperparameter, ...]] = Setting(())
    folds: Setting[int] = Setting(5, whole_numbers(2, MAX_FOLDS))
    seed: Setting[int] = Setting(0, SEEDS)
    ignore_case: Setting[bool | None] = Setting(None)
    """In the features' categories. None ignores it in words, and asks about short codes."""

    def __post_init__(self) -> None:
        require(self.learners <= set(OFFERED), "a learner cannot be planned")

    def settings_of(self, learner: Learner) -> dict[str, float]:
        """The hyperparameters that the user gave to a learner."""
        return {each.key: each.value for each in self.hyperparameters if each.learner is learner}


def check_hyperparameter(learner: Learner, key: str, value: float) -> None:
    """Refuses a value that the learner does not take."""
    require(
        any(each.key == key and each.allows(value) for each in learner.settings), "a setting is out of range"
    )
