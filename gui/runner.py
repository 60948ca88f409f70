"""Runs the panels' computations: each once, in the background, and only while a panel wants it."""

import math
import time
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from engine.computation import Computation
from engine.footprint import bytes_beside
from engine.progress import Progress
from engine.refusal import Refusal
from gui.jobs import Job, Jobs

SETTLE_MS = 120
"""While changes come more often than this, slow work waits, or it would compete with every frame."""
PATIENT_MS = 250
MAX_KEPT_BYTES = 250_000_000
"""For the results of panels that are out of sight. Past it, the largest are computed again when wanted."""


@dataclass(frozen=True, eq=False)
class Computed:
    """A computation with its result."""

    computation: Computation[Any]
    result: Any
    size: int = 0
    """In bytes. A quick result is too small to count."""


class Subscription(QObject):
    """One panel's place in the runner: what it wants, and the last result that it got."""

    finished = Signal()
    refused = Signal(Refusal)
    cancelled = Signal()
    evicted = Signal()
    """Whoever shows the result is to let go of it too."""

    def __init__(self, runner: "Runner", label: str, *, is_patient: bool) -> None:
        """A patient one has something to show meanwhile, so its work always waits for a pause."""
        super().__init__(runner)
        self.label = label
        self.wanted: Computation[Any] | None = None
        self.computed: Computed | None = None
        self._runner = runner
        self._is_patient = is_patient
        self._last_change = -math.inf
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: runner.start(self))

    @property
    def is_ready(self) -> bool:
        """Whether the result that it holds is the one that it wants."""
        return self.computed is not None and self.computed.computation == self.wanted

    @property
    def is_waiting(self) -> bool:
        """Whether its work is about to start."""
        return self._timer.isActive()

    def want(self, computation: Computation[Any] | None) -> None:
        """Asks for a result in place of any that was asked for before. A quick one is there at once."""
        if computation == self.wanted:
            return
        self.wanted = None
        self._timer.stop()
        computed = computation and self._runner.held(computation)
        if computation and computation.is_quick and not computed:
            computed = Computed(computation, computation.run())
        self.wanted = computation
        self._runner.drop_unwanted()
        self._runner.bound_kept_results()
        if computed:
            self.computed = computed
        elif computation:
            self._timer.start(self._delay())

    def release(self) -> None:
        """Lets go of its result, which can keep a whole data set in memory."""
        self.want(None)
        self.computed = None

    def _delay(self) -> int:
        is_in_a_burst = 1000 * (time.monotonic() - self._last_change) < 2 * SETTLE_MS
        self._last_change = time.monotonic()
        if self._is_patient:
            return PATIENT_MS
        return SETTLE_MS if is_in_a_burst else 0


class Runner(QObject):
    """Holds each panel's result, shares work between equal inputs, and drops answers that nobody wants."""

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self._subscriptions: list[Subscription] = []
        self._running: dict[Computation[Any], Job] = {}
        jobs.cancelled.connect(self._give_up)

    @property
    def is_waiting(self) -> bool:
        """Whether any work is about to start."""
        return any(each.is_waiting for each in self._subscriptions)

    def subscribe(self, label: str, *, is_patient: bool) -> Subscription:
        """A place for one more panel. `label` names its work in the status bar."""
        self._subscriptions.append(Subscription(self, label, is_patient=is_patient))
        return self._subscriptions[-1]

    def unsubscribe(self, subscription: Subscription) -> None:
        """Gives up a panel's place."""
        subscription.release()
        self._subscriptions.remove(subscription)
        subscription.deleteLater()

    def held(self, computation: Computation[Any]) -> Computed | None:
        """The result of a computation, if any panel holds it."""
        results = (each.computed for each in self._subscriptions)
        return next((each for each in results if each and each.computation == computation), None)

    def start(self, subscription: Subscription) -> None:
        """Starts what a panel wants, unless that is under way or done."""
        computation = subscription.wanted
        if (
            computation is None
            or subscription.is_ready
            or self._running.get(computation) in self.jobs.running
        ):
            return
        self._running[computation] = self.jobs.start(
            subscription.label,
            partial(_computed, computation),
            self._finish,
            partial(self._refuse, computation),
        )

    def drop_unwanted(self) -> None:
        """Stops the work that no panel waits for."""
        for computation in [each for each in self._running if not self._waiting_for(each)]:
            self.jobs.drop(self._running.pop(computation))

    def bound_kept_results(self) -> None:
        """Evicts results that no panel shows, until the rest fit in `MAX_KEPT_BYTES`."""
        shown = {each.computed for each in self._subscriptions if each.wanted}
        kept = {each.computed for each in self._subscriptions if each.computed and each.computed not in shown}
        if sum(each.size for each in kept) <= MAX_KEPT_BYTES:
            return
        largest = max(kept, key=lambda each: each.size)
        for each in self._subscriptions:
            if each.computed is largest:
                each.computed = None
                each.evicted.emit()
        self.bound_kept_results()

    def _waiting_for(self, computation: Computation[Any]) -> list[Subscription]:
        return [each for each in self._subscriptions if each.wanted == computation]

    def _finish(self, computed: Computed) -> None:
        del self._running[computed.computation]
        for each in self._waiting_for(computed.computation):
            each.computed = computed
            each.finished.emit()

    def _refuse(self, computation: Computation[Any], refusal: Refusal) -> None:
        for each in self._abandon(computation):
            each.refused.emit(refusal)

    def _give_up(self, job: Job) -> None:
        for computation in [key for key, own in self._running.items() if own is job]:
            for each in self._abandon(computation):
                each.cancelled.emit()

    def _abandon(self, computation: Computation[Any]) -> list[Subscription]:
        """Those that waited for it. They want nothing now, so any change asks for it again."""
        waiting = self._waiting_for(computation)
        for each in waiting:
            each.want(None)
        return waiting


def _computed(computation: Computation[Any], progress: Progress) -> Computed:
    result = computation.run(progress)
    return Computed(computation, result, bytes_beside(result, computation.inputs))
