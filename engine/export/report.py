"""The report: the findings on screen, as one HTML file, as a PDF, or as pictures of its pages."""

import base64
import json
from collections.abc import Callable, Hashable, Sequence
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Literal

from engine.charts import Chart, Viewport
from engine.export import fonts
from engine.export.contents import default_title
from engine.export.figure_style import FigureStyle
from engine.export.figures import render_figure
from engine.export.outline import Finder, outline
from engine.export.pages import Pages
from engine.export.printed_tables import Page, PrintedTable
from engine.findings import Finding
from engine.progress import Progress, part
from engine.project.project import Project
from engine.project.settings.report import ReportKind, ReportSettings
from engine.project.summary import data_facts
from engine.version import VERSION
from resources import RESOURCES

if TYPE_CHECKING:
    import typst

_TEMPLATES = RESOURCES / "templates"
_FEW_SECTIONS = 5


class Reporter:
    """Keeps its findings and its drawings, so that a report with other contents or words is quick."""

    def __init__(self) -> None:
        self._findings: dict[Hashable, Finding] = {}
        self._drawings: dict[Hashable, bytes] = {}

    def render(self, project: Project, file_format: str, progress: Progress) -> bytes:
        """The bytes of an HTML or a PDF file."""
        if file_format == "html":
            return _html(*self._page(project, str, progress))
        return _typeset(*self._page(project, fonts.printable, progress), "pdf")[0]

    def pictures(self, project: Project, dpi: float, progress: Progress) -> list[bytes]:
        """The PDF's pages, each as a PNG image."""
        return _typeset(*self._page(project, fonts.printable, progress), "png", dpi)

    def _page(
        self, project: Project, text: Callable[[str], str], progress: Progress
    ) -> tuple[Page, dict[str, bytes]]:
        settings = project.settings(ReportSettings)
        written = outline(project, self._find, part(progress, 0, 0.6))
        exhibits = sum(len(each.exhibits) for each in (written.front, *written.sections))

        def draw(chart: Chart, zoom: Viewport | None, style: FigureStyle) -> bytes:
            progress(0.6 + 0.35 * pages.laid_out / exhibits)
            return self._draw(chart, zoom, style)

        pages = Pages(draw, text)
        front = pages.front(written.front)
        sections = [pages.section(each) for each in written.sections]
        progress(0.95)
        page = {
            "title": text(settings.title or default_title(project)),
            "date": date.today().isoformat(),
            "maker": f"Isoline {VERSION}",
            "notes": list(map(text, written.notes)),
            "front": front,
            "facts": [[name, text(value)] for name, value in data_facts(project)],
            "has_contents": settings.kind is ReportKind.FULL and len(sections) > _FEW_SECTIONS,
            "sections": sections,
        }
        return page, pages.figures

    def _find(self, finder: Finder, project: Project, progress: Progress) -> Finding:
        key = finder, project.with_settings(ReportSettings())
        if key not in self._findings:
            self._findings[key] = finder(project, progress)
        return self._findings[key]

    def _draw(self, chart: Chart, zoom: Viewport | None, style: FigureStyle) -> bytes:
        key = chart, zoom, style
        if key not in self._drawings:
            self._drawings[key] = render_figure(chart, "svg", zoom, style)
        return self._drawings[key]


def render_report(project: Project, file_format: str, progress: Progress) -> bytes:
    """The project's report, as the bytes of an HTML or a PDF file."""
    return Reporter().render(project, file_format, progress)


def render_card(finding: Finding, notes: Sequence[str]) -> str:
    """A finding as a fragment of HTML, for a notebook. Its colours suit a light theme and a dark one."""
    figures = {str(place): render_figure(chart, "svg") for place, chart in enumerate(finding.charts)}
    tables = [PrintedTable(each).page(300, str) for each in finding.tables]
    return _html({"finding": finding, "tables": tables, "notes": notes}, figures, "card.html").decode()


def _html(page: Page, figures: dict[str, bytes], template: str = "report.html") -> bytes:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    encoded = {name: base64.b64encode(svg).decode() for name, svg in figures.items()}
    return environment.get_template(template).render(**page, figures=encoded).encode()


@cache
def _installed_fonts() -> "typst.Fonts":
    import typst

    return typst.Fonts(font_paths=[str(fonts.BUNDLED_FONTS)])


def _typeset(
    page: Page, figures: dict[str, bytes], file_format: Literal["pdf", "png"], dpi: float | None = None
) -> list[bytes]:
    import typst

    families = fonts.families_for(json.dumps(page, ensure_ascii=False))
    drawings = {name: svg.decode() for name, svg in figures.items()}
    files = typst.compile(
        str(_TEMPLATES / "report.typ"),
        font_paths=_installed_fonts(),
        format=file_format,
        ppi=dpi,
        sys_inputs={"page": json.dumps({**page, "fonts": families, "figures": drawings})},
    )
    return [files] if isinstance(files, bytes) else files
