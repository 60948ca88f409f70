"""The model that a panel looks at, and what its scores are taken for."""

from functools import partial
from typing import Any

from engine.analyses.scoring import score_types
from engine.project import edits
from engine.project.project import Project
from engine.project.score_types import declare_boundary, declare_score_type
from engine.typed import parse_finite
from gui.widgets.fields import Chooser, Field
from gui.widgets.panel import Panel
from gui.widgets.rows import Row


class ModelRow(Row):
    """Choosers for the model and its type of score, and a field for its boundary."""

    def __init__(self, panel: Panel[Any], *, has_boundary: bool) -> None:
        model = Chooser("Model")
        score_type = Chooser("The scores are")
        hint = "The score at which this model changes sides. Margins are measured from it."
        boundary = Field("Boundary", parse_finite, hint, optional=True, width=8)
        super().__init__(model, "gives", score_type, "Boundary", boundary)
        self.model = model
        self.score_type = score_type
        self.boundary = boundary
        self._has_boundary = has_boundary
        self._name = ""
        model.chosen.connect(partial(panel.send, "choosing a model", edits.choose_model))
        score_type.chosen.connect(
            lambda score_type: panel.send(
                "saying what the scores are", partial(declare_score_type, self._name), score_type
            )
        )
        panel.bind(boundary, lambda project, value: declare_boundary(self._name, project, value))

    def show_project(self, project: Project) -> None:
        """Shows the current model."""
        current = project.current_model
        found = score_types.current_score_type(project)
        self.setVisible(found is not None)
        if current is None or found is None or project.decision is None:
            return
        score_type, takes_boundary, boundary = found
        if current.name != self._name:
            self.boundary.revert()
        self._name = current.name
        self.model.offer([(each.name, each.name) for each in project.decision.models], current.name)
        self.score_type.offer(
            [(name, each) for each, name in score_types.SCORE_TYPE_NAMES.items()], score_type
        )
        self.boundary.show_value(boundary)
        self.show_only_if(takes_boundary and self._has_boundary, self.boundary)
