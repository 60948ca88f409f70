"""Chooses what a report says, and where: page one, and the sections after it. Nothing is said twice."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from engine.analyses.common.analysis import Analysis, first_rows
from engine.analyses.registry import all_analyses
from engine.charts import Chart, Viewport
from engine.export.added import find_item, zoom_of
from engine.export.contents import DECISION, reported
from engine.findings import Finding, KeyFigure, Table
from engine.formatting import join_words, plural, quoted, truncate
from engine.progress import Progress, part
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.report import ReportKind, ReportSettings
from engine.refusal import Refusal

Finder = Callable[[Project, Progress], Finding]

_MAX_ROWS = {ReportKind.SUMMARY: 6, ReportKind.STANDARD: 30, ReportKind.FULL: 200}
_STANDARD_TABLES = 3
# What page one has room for.
_FRONT_ROWS = 10
_FRONT_GRID_ROWS = 14
_FRONT_EXHIBITS = 4
_FRONT_HIGHLIGHTS = 8
_FRONT_SENTENCES = 520
_FRONT_NOTES = 600
"""These two are in letters."""


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A figure or a table of the report."""

    section: str
    shown: Chart | Table
    zoom: Viewport | None = None
    caption: str = ""
    """In place of the chart's own."""

    @property
    def identity(self) -> Hashable:
        return self.section, self.shown.key, self.shown.title, self.zoom


@dataclass(frozen=True, eq=False)
class Part:
    """Page one, or a section after it."""

    title: str
    headline: str = ""
    subhead: str = ""
    key_figures: Sequence[KeyFigure] = ()
    sentences: Sequence[str] = ()
    highlights: Sequence[str] = ()
    """The rows that the user added."""
    caveats: Sequence[str] = ()
    exhibits: Sequence[Exhibit] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.headline or self.sentences or self.highlights or self.exhibits)


@dataclass(frozen=True, eq=False)
class Outline:
    """All that a report holds."""

    notes: Sequence[str]
    """The user's own, as far as they fit under the title."""
    front: Part
    sections: Sequence[Part]


def outline(
    project: Project, find: Callable[[Finder, Project, Progress], Finding], progress: Progress
) -> Outline:
    """The project's report. `find` runs an analysis, or remembers what it found."""
    settings = project.settings(ReportSettings)
    project = project.on_test_rows
    writer = _Writer(project, settings, find)
    waiting = reported(project)
    found = []
    for done, analysis in enumerate(waiting):
        step = part(progress, 0.9 * done / len(waiting), 0.9 * (done + 1) / len(waiting))
        finding = writer.finding_of(analysis, step)
        if finding.empty_state is None and (finding.headline or finding.words or _exhibits("", finding)):
            found.append((analysis, finding))
            if settings.kind is ReportKind.SUMMARY:
                break
    return writer.write(found, part(progress, 0.9, 1))


class _Writer:
    def __init__(
        self, project: Project, settings: ReportSettings, find: Callable[[Finder, Project, Progress], Finding]
    ) -> None:
        self._project = project
        self._settings = settings
        self._kind = settings.kind
        self._find = find
        self._analyses = {each.key: each for each in all_analyses()}
        self._said: set[Hashable] = {""}

    def finding_of(self, analysis: Analysis[Any, Any], progress: Progress) -> Finding:
        return self._find(analysis.report, self._project, progress)

    def write(self, found: list[tuple[Analysis[Any, Any], Finding]], progress: Progress) -> Outline:
        rows = [each.sentence for each in self._settings.items if each.sentence]
        added, lost = self._added(progress)
        if not (found or rows or added):
            raise Refusal(
                "There is nothing to report yet. Open a file, type a table, or choose other sections."
            )
        front = self._front(found[0][0].key, found[0][1], progress) if found else Part("")
        front = replace(front, highlights=rows[:_FRONT_HIGHLIGHTS], caveats=[*front.caveats, *lost])
        notes = _within(self._settings.paragraphs, _FRONT_NOTES)
        if self._kind is ReportKind.SUMMARY:
            return Outline(notes, _squeezed(front, added, len(rows[_FRONT_HIGHLIGHTS:])), ())
        self._said |= {each.identity for each in front.exhibits}
        sections = [
            Part("Notes", sentences=self._settings.paragraphs if notes != self._settings.paragraphs else ()),
            Part("Selected findings", highlights=rows[_FRONT_HIGHLIGHTS:], exhibits=self._unseen(added)),
            *(self._section(*each, is_lead=each is found[0], progress=progress) for each in found),
        ]
        return Outline(notes, front, [each for each in sections if not each.is_empty])

    def _front(self, key: str, finding: Finding, progress: Progress) -> Part:
        exhibits = _exhibits(key, finding)
        notes = finding.notes
        if key == DECISION:
            # A verdict's own plot and table are the ROC and the counts, whatever tab is on show.
            live = edits.show_table(CurveSettings.space.set(self._project, Space.ROC), None)
            beside = []
            others = finding.evidence or "curves", "contingency"
            for other in (each for each in others if each not in self._settings.left_out):
                theirs = self._find(self._analyses[other].report, live, progress)
                notes += theirs.notes
                beside += [self._captioned(each, theirs) for each in _exhibits(other, theirs)[:1]]
            exhibits = [*beside, *[each for each in exhibits if each.shown.key != "assumptions"][:1]]
        else:
            charts = [each for each in exhibits if isinstance(each.shown, Chart)]
            exhibits = [*charts[:1], *exhibits[len(charts) :][: 1 if charts else 2]]
        sentences = list(filter(None, (finding.out_of_bag, *finding.sentences)))
        fitting = [text for text in _within(sentences, _FRONT_SENTENCES) if text in sentences]
        return Part(
            "",
            headline="".join(self._fresh([finding.headline])),
            subhead="".join(self._fresh([finding.subhead])),
            key_figures=finding.key_figures,
            sentences=self._fresh(fitting),
            caveats=self._fresh((*finding.caveats, *notes)),
            exhibits=[_cut(each, _front_rows(each.shown)) for each in exhibits],
        )

    def _captioned(self, exhibit: Exhibit, finding: Finding) -> Exhibit:
        """A plot that leaves its section takes the headline along, which would otherwise stand alone."""
        if isinstance(exhibit.shown, Table):
            return exhibit
        self._said.add(("headline", finding.headline))
        caption = f"{finding.headline} {exhibit.shown.caption}".strip()
        return replace(exhibit, caption=caption)

    def _section(
        self, analysis: Analysis[Any, Any], finding: Finding, *, is_lead: bool, progress: Progress
    ) -> Part:
        exhibits = _exhibits(analysis.key, finding)
        more = Finding()
        if self._kind is ReportKind.FULL and analysis.other_views:
            more = self._find(analysis.other_views, self._project, progress)
            exhibits += _exhibits(analysis.key, more)
        elif self._kind is ReportKind.STANDARD and not is_lead:
            tables = [each for each in exhibits if isinstance(each.shown, Table)]
            exhibits = [*exhibits[: len(finding.charts)][:1], *tables[:_STANDARD_TABLES]]
        is_on_page_one = is_lead or ("headline", finding.headline) in self._said
        self._said.add(finding.headline)
        return Part(
            f"{analysis.title}, in detail" if is_lead else analysis.title,
            headline="" if is_on_page_one else finding.headline,
            subhead="".join(self._fresh([finding.subhead])),
            key_figures=() if is_on_page_one else finding.key_figures,
            sentences=self._fresh((finding.out_of_bag, *finding.sentences, *finding.asides, *more.words)),
            caveats=self._fresh((*finding.caveats, *finding.notes, *more.notes)),
            exhibits=self._unseen(exhibits),
        )

    def _added(self, progress: Progress) -> tuple[list[Exhibit], list[str]]:
        """The plots and tables that the user added, and a sentence on those that are no more."""
        exhibits, lost = [], []
        for item in (each for each in self._settings.items if not each.sentence):
            shown = None
            if analysis := self._analyses.get(item.section):
                shown = find_item(self._project, analysis, item, partial(self._run, analysis, progress))
            if shown and not _is_blank(shown):
                exhibits.append(Exhibit(item.section, shown, zoom_of(item, shown)))
            else:
                lost.append(quoted(item.title))
        if not lost:
            return exhibits, []
        return exhibits, [f"Added to the report, but no longer in the project: {join_words(lost)}."]

    def _run(self, analysis: Analysis[Any, Any], progress: Progress, project: Project) -> Finding:
        try:
            return self._find(analysis.run, project, progress)
        except Refusal:
            return Finding()

    def _fresh(self, texts: Iterable[str]) -> list[str]:
        fresh = [text for text in dict.fromkeys(texts) if text not in self._said]
        self._said.update(fresh)
        return fresh

    def _unseen(self, exhibits: Iterable[Exhibit]) -> list[Exhibit]:
        """A table that page one cuts short has another title there, and so is given again."""
        cut = {each.identity: each for each in (_cut(own, _MAX_ROWS[self._kind]) for own in exhibits)}
        unseen = [each for identity, each in cut.items() if identity not in self._said]
        self._said.update(cut)
        return unseen


def _exhibits(section: str, finding: Finding) -> list[Exhibit]:
    tables = (each for each in finding.tables if each.in_report and not _is_blank(each))
    shown: list[Chart | Table] = [*finding.charts, *tables]
    return [Exhibit(section, each) for each in shown]


def _is_blank(shown: Chart | Table) -> bool:
    return isinstance(shown, Table) and not (shown.row_count and shown.headers)


def _front_rows(shown: Chart | Table) -> int:
    """A matrix means little without its last rows."""
    return (
        _FRONT_GRID_ROWS if isinstance(shown, Table) and shown.row_count <= _FRONT_GRID_ROWS else _FRONT_ROWS
    )


def _cut(exhibit: Exhibit, rows: int) -> Exhibit:
    if isinstance(exhibit.shown, Table) and exhibit.shown.row_count > rows:
        return replace(exhibit, shown=first_rows(exhibit.shown, rows))
    return exhibit


def _squeezed(front: Part, added: list[Exhibit], rows_left: int) -> Part:
    """A summary's only page. What the user added comes before the usual tables and sentences."""
    usual = {(each.section, each.shown.key) for each in front.exhibits}
    added = [each for each in added if each.zoom or (each.section, each.shown.key) not in usual]
    kept = list(front.exhibits[: max(1, _FRONT_EXHIBITS - len(added))])
    room = _FRONT_EXHIBITS - len(kept)
    exhibits = [*kept, *(_cut(each, _MAX_ROWS[ReportKind.SUMMARY]) for each in added[:room])]
    left = [quoted(each.shown.title) for each in added[room:]]
    left += [plural(rows_left, "more finding")] if rows_left else []
    return replace(
        front,
        sentences=front.sentences[:1] if added else front.sentences,
        exhibits=exhibits,
        caveats=[*front.caveats, *([f"The standard report also has {join_words(left)}."] if left else [])],
    )


def _within(texts: Sequence[str], letters: int) -> list[str]:
    """The first texts, of which the last may be cut short. Each also costs the rest of its line.

    >>> _within(["a" * 50, "b" * 50, "c"], 100)[1:]
    ['bbbbbbbbb…']
    """
    kept = []
    for text in texts:
        if letters > 1:
            kept.append(truncate(text, letters))
        letters -= len(text) + 40
    return kept
