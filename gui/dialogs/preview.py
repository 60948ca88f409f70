"""Pictures of what would be saved, drawn in the background."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QHBoxLayout, QVBoxLayout, QWidget

from engine.palette import Tone
from engine.progress import Progress
from engine.refusal import Refusal
from gui.jobs import Job, Jobs
from gui.theme import qcolour

Drawing = Callable[[Progress], Sequence[bytes]]
"""Work that gives a PNG image for each page."""


class Preview(QAbstractScrollArea):
    """One drawing runs at a time. The latest that was asked for meanwhile comes next."""

    changed = Signal()

    def __init__(self, jobs: Jobs, *, shows_whole: bool) -> None:
        """With `shows_whole`, a page is scaled to be all in sight. Otherwise it fills the width."""
        super().__init__()
        self.pages: list[QImage] = []
        self.problem = ""
        self._jobs = jobs
        self._shows_whole = shows_whole
        self._job: Job | None = None
        self._next: Drawing | None = None
        self._scaled: dict[int, QImage] = {}
        self.setAccessibleName("Preview")
        self.viewport().setBackgroundRole(QPalette.ColorRole.Window)
        policies = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policies.ScrollBarAlwaysOff if shows_whole else policies.ScrollBarAlwaysOn
        )
        self.verticalScrollBar().setSingleStep(2 * self.fontMetrics().height())

    @property
    def is_drawing(self) -> bool:
        return self._job is not None

    def draw(self, drawing: Drawing) -> None:
        """Shows its pages once they are ready. The old ones stay until then."""
        if self.is_drawing:
            self._next = drawing
            return
        self._job = self._jobs.start(
            "Drawing the preview",
            lambda progress: [QImage.fromData(png) for png in drawing(progress)],
            self._show,
            self._refuse,
        )
        self.changed.emit()

    def stop(self) -> None:
        """Drops the work, as the dialog closes."""
        self._jobs.drop(self._job)
        self._job = self._next = None

    def _refuse(self, refusal: Refusal) -> None:
        self._show([], str(refusal))

    def _show(self, pages: list[QImage], problem: str = "") -> None:
        self.pages = pages
        self.problem = problem
        self._job = None
        self.setAccessibleDescription(problem)
        self._arrange()
        waiting, self._next = self._next, None
        if waiting:
            self.draw(waiting)
        self.changed.emit()

    def _boxes(self) -> list[QRect]:
        gap = self.fontMetrics().height()
        room = self.viewport().size() - QSize(2 * gap, 2 * gap)
        boxes = []
        top = gap
        for page in self.pages:
            limit = room if self._shows_whole else QSize(room.width(), 10 * room.width())
            size = page.size().scaled(limit, Qt.AspectRatioMode.KeepAspectRatio)
            top += (room.height() - size.height()) // 2 if self._shows_whole else 0
            boxes.append(QRect(gap + (room.width() - size.width()) // 2, top, size.width(), size.height()))
            top += size.height() + gap
        return boxes

    def _arrange(self) -> None:
        self._scaled.clear()
        boxes = self._boxes()
        height = boxes[-1].bottom() + self.fontMetrics().height() if boxes else 0
        self.verticalScrollBar().setRange(0, max(0, height - self.viewport().height()))
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            if not self.pages:
                room = view.adjusted(view.width() // 8, 0, -view.width() // 8, 0)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(room, flags, self.problem or "Drawing the preview…")
            painter.setPen(qcolour(Tone.FAINT))
            for place, box in enumerate(self._boxes()):
                box.translate(0, -self.verticalScrollBar().value())
                if box.intersects(view):
                    painter.drawImage(box, self._smooth(place, box.size() * self.devicePixelRatioF()))
                    painter.drawRect(box.adjusted(-1, -1, 0, 0))

    def _smooth(self, place: int, size: QSize) -> QImage:
        """A painter's own scaling drops pixels, which breaks up small text."""
        if place not in self._scaled:
            self._scaled[place] = self.pages[place].scaled(
                size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation
            )
        return self._scaled[place]


def lay_out(
    dialog: QWidget,
    side: QWidget,
    preview: Preview,
    status: QWidget,
    buttons: QWidget,
    lines: tuple[int, int],
) -> None:
    """Puts the controls beside the preview, in a dialog so many lines of text across and down."""
    top = QHBoxLayout()
    top.addWidget(side)
    top.addWidget(preview, 1)
    foot = QHBoxLayout()
    foot.addWidget(status, 1)
    foot.addWidget(buttons)
    whole = QVBoxLayout(dialog)
    whole.addLayout(top)
    whole.addLayout(foot)
    wanted = QSize(*lines) * dialog.fontMetrics().height()
    dialog.resize(wanted.boundedTo(dialog.screen().availableSize() * 0.9))
