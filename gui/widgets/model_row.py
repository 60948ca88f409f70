"""The model that a panel looks at, and what its scores are taken for."""

from functools import partial

from engine.analyses.scoring import score_types as score_meanings
from engine.project import edits
from engine.project import score_types as meanings
from engine.project.project import Project
from engine.typed import parse_finite
from gui.widgets.fields import Chooser, Field
from gui.widgets.panel import Panel
from gui.widgets.rows import Row


class ModelRow(Row):
    def __init__(self, panel: Panel, *, has_boundary: bool) -> None:
        model, sense = Chooser("Model"), Chooser("The scores are")
        hint = "The score at which this model changes sides. Margins are measured from it."
        boundary = Field("Boundary", parse_finite, hint, optional=True, width=8)
        super().__init__(model, "gives", sense, "Boundary", boundary)
        self.model, self.sense, self.boundary = model, sense, boundary
        self._has_boundary = has_boundary
        self._name = ""
        model.chosen.connect(partial(panel.send, "choosing a model", edits.choose_model))
        sense.chosen.connect(
            lambda sense: panel.send(
                "saying what the scores are", partial(meanings.declare_sense, self._name), sense
            )
        )
        panel.bind(boundary, lambda project, value: meanings.declare_boundary(self._name, project, value))

    def show_project(self, project: Project) -> None:
        current, found = project.current_model, score_meanings.current_sense(project)
        self.setVisible(found is not None)
        if current is None or found is None or project.decision is None:
            return
        sense, takes_boundary, boundary = found
        if current.name != self._name:
            self.boundary.revert()
        self._name = current.name
        self.model.offer([(each.name, each.name) for each in project.decision.models], current.name)
        self.sense.offer([(name, each) for each, name in score_meanings.SENSE_NAMES.items()], sense)
        self.boundary.show_value(boundary)
        self.show_only_if(takes_boundary and self._has_boundary, self.boundary)
