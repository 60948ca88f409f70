"""Intervals, resamples and tests between the models."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from engine.analyses.decision import certainty
from engine.findings import Finding
from engine.formatting import typed_share
from engine.project import edits
from engine.project.project import Project
from engine.typed import parse_resamples, parse_seed, parse_share
from gui.jobs import Jobs
from gui.widgets.fields import Complaints, Field
from gui.widgets.panel import Panel
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, add_heading

_TABLES = ("resampled", "areas", "comparisons")


class CertaintyPanel(Panel):
    analysis = certainty.ANALYSIS
    scrolls = True

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.partial = QCheckBox("Partial AUC, specificity")
        hint = "One end of the partial AUC's range. It can be dragged in ROC space too."
        self.ends = [Field(f"Specificity {word}", parse_share, hint) for word in ("from", "to")]
        self.resamples = Field(
            "Resamples", parse_resamples, "How many times the rows are drawn again. 0 for never."
        )
        self.seed = Field("Seed", parse_seed, "The same seed gives the same intervals.")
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

        self.bind_tick(self.partial, "the partial AUC", edits.show_partial_auc)
        for end, field in enumerate(self.ends):
            self.bind(field, partial(edits.set_specificity, end))
        self.bind(self.resamples, edits.set_resamples)
        self.bind(self.seed, edits.set_seed)

    def present(self, project: Project, finding: Finding) -> None:
        for key in _TABLES:
            table = finding.table(key)
            lags = " (out of date)" if finding.is_stale and key == "resampled" else ""
            self._headings[key].say(table.title + lags if table else "")
            self.tables[key].show_table(table)
        self.partial.setChecked(project.canvas.partial_auc)
        for field, specificity in zip(self.ends, project.canvas.specificities, strict=True):
            field.show_value(typed_share(specificity))
        self.resamples.show_value(str(project.resampling.resamples))
        self.seed.show_value(str(project.resampling.seed))
        self.notes.say(" ".join(finding.notes))
