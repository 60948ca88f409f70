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
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.tables.titled import Titled

_TABLES = ("tested", "resampled", "areas", "comparisons", "unseen")


class CertaintyPanel(Panel[Uncertainty]):
    """The Certainty panel."""

    analysis = certainty.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.partial = self.setting_tick(
            QCheckBox("Partial AUC, specificity"), CurveSettings.partial_auc, "the partial AUC"
        )
        hint = "One end of the partial AUC's range. It can be dragged in ROC space too."
        self.ends = [Field(f"Specificity {word}", parse_share, hint, width=6) for word in ("from", "to")]
        self.resamples = self.setting_field(
            "Resamples",
            ResamplingSettings.resamples,
            "How many times the rows are drawn again. 0 for never.",
            width=7,
        )
        self.seed = self.setting_field(
            "Seed", ResamplingSettings.seed, "The same seed gives the same intervals.", width=7
        )
        self.chart = self.wired(ChartView(least_height=100, has_legend=False))
        self.tables = {key: Titled(self.wired(ShortTable(most_rows=12))) for key in _TABLES}
        self.arrange(
            main=[self.chart],
            more_inputs=[
                Row("Resamples", self.resamples, "Seed", self.seed, None),
                Row(self.partial, self.ends[0], "to", self.ends[1], None),
                Complaints([*self.ends, self.resamples, self.seed]),
            ],
            more=list(self.tables.values()),
            headline_lines=3,
        )

        for end, field in enumerate(self.ends):
            self.bind(field, partial(edits.set_specificity, end))

    def present(self, project: Project, finding: Finding) -> None:
        self.chart.show_chart(finding.chart_at(0))
        for key, view in self.tables.items():
            view.show_table(finding.table(key))
        for field, specificity in zip(self.ends, project.settings(CurveSettings).specificities, strict=True):
            field.show_value(typed_share(specificity))
