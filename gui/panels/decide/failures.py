"""Where the current model fails."""

from engine.analyses.subgroups import failures
from engine.analyses.subgroups.failure_search import Failures
from engine.findings import Finding
from engine.project.project import Project
from engine.refusal import Refusal
from gui.runner import Runner
from gui.widgets.panel import Panel
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose


class FailuresPanel(Panel[Failures | Refusal]):
    """The Failures panel."""

    analysis = failures.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.headline = Prose(size=1.1, bold=True)
        self.sentences = [Prose() for _ in failures.KINDS]
        self.tables = {kind: self.wired(ShortTable(picks_rows=True, most_rows=10)) for kind in failures.KINDS}
        self.hint = Prose(role=MUTED)
        self.notes = Prose(role=MUTED)
        self.stack(self.headline)
        for sentence, table in zip(self.sentences, self.tables.values(), strict=True):
            self.column.addSpacing(6)
            self.stack(sentence, table)
        self.column.addSpacing(6)
        self.stack(self.hint, self.notes)
        self.column.addStretch()

    def present(self, project: Project, finding: Finding) -> None:
        self.headline.say(finding.headline)
        for prose, sentence in zip(self.sentences, finding.sentences, strict=True):
            prose.say(sentence)
        for kind, view in self.tables.items():
            view.show_table(finding.table(kind))
        self.hint.say("Click a subgroup to see its rows." if finding.tables else "")
        self.notes.say(" ".join(finding.notes))
