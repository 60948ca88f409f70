"""A weak cache that refers to its own key keeps a closed data set for ever."""

import gc
import weakref

from engine.analyses.registry import all_analyses
from engine.catalog.lessons.contents import lesson_for
from engine.project.settings.decision import ResamplingSettings


def test_no_analysis_keeps_its_data_set():
    closed = {}
    for analysis in all_analyses():
        project = ResamplingSettings.resamples.set(lesson_for(analysis.key).open(), 100)
        analysis.run(project)
        if project.dataset:
            closed[analysis.key] = weakref.ref(project.dataset)
    del project
    for _ in range(3):  # One cache's value can be another's key.
        gc.collect()
    assert [key for key, dataset in closed.items() if dataset()] == []
