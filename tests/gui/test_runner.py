import threading

import numpy as np
import pytest

from engine.analyses.subgroups import search
from engine.computation import Computation
from engine.mining.discovery import discover
from engine.project import edits
from engine.refusal import Refusal
from gui.runner import Runner
from tests.helpers import example


@pytest.fixture
def runner(open_window):
    user = open_window()
    return Runner(user.window, user.window.jobs), user


def test_equal_inputs_are_computed_once(runner):
    runner, user = runner
    calls = []

    def square(number, progress):
        calls.append(number)
        return number**2

    first, second, late = (runner.subscribe("Squaring", is_patient=False) for _ in range(3))
    for each in (first, second):
        each.want(Computation(square, 7))
    user.until(lambda: first.is_ready and second.is_ready)
    late.want(Computation(square, 7))
    assert ([each.computed.result for each in (first, second, late)], calls) == ([49] * 3, [7])


def test_an_answer_that_is_no_longer_wanted_is_dropped(runner):
    runner, user = runner
    started, release, seen = threading.Event(), threading.Event(), []

    def echo(word, progress):
        if word == "old":
            started.set()
            release.wait(30)
        return word

    panel = runner.subscribe("Echoing", is_patient=False)
    panel.finished.connect(lambda: seen.append(panel.computed.result))
    panel.want(Computation(echo, "old"))
    user.until(started.is_set)
    panel.want(Computation(echo, "new"))
    release.set()
    user.until(lambda: panel.is_ready)
    user.wait()
    assert seen == ["new"]


def test_a_refusal_reaches_all_who_wait_and_the_work_can_be_asked_for_again(runner):
    runner, user = runner
    refusals = []

    def refuse(inputs, progress):
        raise Refusal("No.")

    panels = [runner.subscribe("Refusing", is_patient=False) for _ in range(2)]
    for times in (2, 4):
        for each in panels:
            if times == 2:
                each.refused.connect(lambda refusal: refusals.append(str(refusal)))
            each.want(Computation(refuse, 1))
        user.until(lambda times=times: len(refusals) == times)
    assert refusals == ["No."] * 4


def test_no_search_runs_on_the_windows_thread_after_others_have_taken_its_place(open_window, monkeypatch):
    threads = []

    def watched(*arguments, **keywords):
        threads.append(threading.current_thread())
        return discover(*arguments, **keywords)

    monkeypatch.setattr(search, "discover", watched)
    user = open_window()
    user.start_with(example("blind-spot"))
    first = user.panel("subgroups").finding.headline
    user.panel("failures")
    for _ in range(3):
        user.window.document.start_over(edits.step_threshold(user.project, 25))
        user.panel("failures")
    assert user.panel("subgroups").finding.headline == first
    assert len(threads) > 4
    assert threading.main_thread() not in threads


def test_results_out_of_sight_are_kept_only_up_to_a_bound(runner, monkeypatch):
    runner, user = runner
    monkeypatch.setattr("gui.runner.MAX_KEPT_BYTES", 1000)

    def zeros(size, progress):
        return np.zeros(size, dtype=np.uint8)

    panels = {size: runner.subscribe("Filling", is_patient=False) for size in (300, 600, 200, 5000)}
    for size, each in panels.items():
        each.want(Computation(zeros, size))
    user.until(lambda: all(each.is_ready for each in panels.values()))
    for size in (300, 600, 200):
        panels[size].want(None)
    assert [size for size, each in panels.items() if each.computed] == [300, 200, 5000]


def test_a_panel_whose_result_was_evicted_shows_the_same_again(open_window, monkeypatch):
    monkeypatch.setattr("gui.runner.MAX_KEPT_BYTES", 0)
    user = open_window()
    user.start_with(example("blind-spot"))
    panel = user.panel("subgroups")
    first = panel.finding.headline
    user.panel("failures")
    assert panel.last_result is None
    assert user.panel("subgroups").finding.headline == first
