"""Intervals, resamples and tests between the models."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from engine.analyses.decision import certainty
from engine.analyses.decision.uncertainty import Uncertainty
from engine.findings import Finding
from engine.formatting import typed_share
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import ResamplingSettings
from engine.typed import parse_share
from gui.runner import Runner
from gui.widgets.fields import Complaints, Field
from gui.widgets.panel import Panel
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, add_heading

_TABLES = ("resampled", "areas", "comparisons")


class CertaintyPanel(Panel[Uncertainty]):
    """The Certainty panel."""

    analysis = certainty.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.partial = self.setting_tick(
            QCheckBox("Partial AUC, specificity"), CurveSettings.partial_auc, "the partial AUC"
        )
        hint = "One end of the partial AUC's range. It can be dragged in ROC space too."
        self.ends = [Field(f"Specificity {word}", parse_share, hint) for word in ("from", "to")]
        self.resamples = self.setting_field(
            "Resamples", ResamplingSettings.resamples, "How many times the rows are drawn again. 0 for never."
        )
        self.seed = self.setting_field(
            "Seed", ResamplingSettings.seed, "The same seed gives the same intervals."
        )
        self.notes = Prose(role=MUTED)
        self.tables = {}
        self._headings = {}
        for key in _TABLES:
            self._headings[key] = add_heading(self.column)
            self.tables[key] = self.wired(ShortTable())
            self.column.addWidget(self.tables[key])

        fields = [*self.ends, self.resamples, self.seed]
        for field in fields:
            field.setMaximumWidth(70)
        self.stack(
            Row(self.partial, self.ends[0], "to", self.ends[1], None),
            Row("Resamples", self.resamples, "Seed", self.seed, None),
            Complaints(fields),
            self.notes,
        )
        self.column.addStretch()

        for end, field in enumerate(self.ends):
            self.bind(field, partial(edits.set_specificity, end))

    def present(self, project: Project, finding: Finding) -> None:
        for key in _TABLES:
            table = finding.table(key)
            lags = " (out of date)" if finding.is_stale and key == "resampled" else ""
            self._headings[key].say(table.title + lags if table else "")
            self.tables[key].show_table(table)
        for field, specificity in zip(self.ends, project.settings(CurveSettings).specificities, strict=True):
            field.show_value(typed_share(specificity))
        self.notes.say(" ".join(finding.notes))
