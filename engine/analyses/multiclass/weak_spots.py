"""The subgroups in which a model of many classes is wrong more often than chance would give."""

from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from engine.analyses.multiclass.selection import ErrorSubgroup
from engine.analyses.subgroups.bars import BarRow, bar_chart
from engine.analyses.subgroups.search import search_subgroups
from engine.analyses.subgroups.settings import SearchSettings
from engine.analyses.subgroups.tables import subgroups_table, with_figures
from engine.analyses.subgroups.tasks import SearchResult, Subgroup, SubgroupTask, profiles_beside, weights_for
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.multiclass_set import Classifier
from engine.data.roles import Roles
from engine.data.rows.row_facts import masses_of
from engine.data.suggestions.models import other_scores
from engine.data.target import no_target
from engine.findings import Action, EmptyState, Finding, KeyFigure
from engine.formatting import percent, plural, truncate
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.palette import Tone
from engine.progress import Progress
from engine.project.data import Data
from engine.project.models.class_rows import ClassRows
from engine.project.project import Project
from engine.project.settings.rows import RowSelection
from engine.refusal import Refusal, attempt

TABLE = "class weak spots"
_MAX_BARS = 5
_NO_COLUMNS = "To find weak spots, the file needs other columns that describe the cases, such as age or site."


@dataclass(frozen=True)
class SpotSearch:
    """How to search, which is with the columns and the depth of the Subgroups panel."""

    search: SearchSettings
    seed: int

    @classmethod
    def of(cls, project: Project) -> "SpotSearch":
        """A project's search."""
        search = replace(project.settings(SearchSettings), measure=Quality.WRACC, direction=Direction.HIGHER)
        return cls(search, project.seed)


@dataclass(frozen=True, eq=False)
class WeakSpots:
    """What the search of one model's errors found."""

    task: SubgroupTask
    outcome: SearchResult
    columns: int


def find_weak_spots(
    data: Data, judged: ClassRows, model: Classifier, how: SpotSearch, progress: Progress
) -> WeakSpots | Refusal:
    """Searches the judged rows. A tie for the top class counts as an error."""
    return attempt(partial(_search, data, judged, model, how, progress=progress))


@weak_lru_cache(size=2)
def _search(
    data: Data, judged: ClassRows, model: Classifier, how: SpotSearch, *, progress: Progress
) -> WeakSpots:
    dataset = data.dataset
    roles = data.roles
    assert dataset is not None
    values = np.full(dataset.rows, np.nan)
    values[judged.rows] = model.choices.classes[judged.rows] != judged.truth
    task = SubgroupTask(
        dataset=dataset,
        subject="misclassified",
        values=values,
        is_binary=True,
        counts=masses_of(dataset, roles).counts,
        weights=weights_for(dataset, roles),
        profiles=profiles_beside(
            dataset, no_target(dataset), roles, (roles.label,), _outputs(dataset, roles, model)
        ),
        ignore_case=roles.ignore_case,
        verb="are",
    )
    if not (columns := task.features(how.search)):
        raise Refusal(_NO_COLUMNS)
    _ = task.whole
    return WeakSpots(task, search_subgroups(task, how.search, how.seed, progress), len(columns))


def _outputs(dataset: Dataset, roles: Roles, model: Classifier) -> frozenset[str]:
    """That a model errs where it is unsure is no finding, so no model's output is searched."""
    confidence = (
        reduce(np.maximum, model.scores) if model.scores else model.choices.classes.astype(np.float64)
    )
    return frozenset(roles.model_columns | other_scores(dataset, roles, confidence))


def bar_rows(spots: WeakSpots, selection: RowSelection | None) -> list[BarRow]:
    """The worst few, and then all cases."""
    task = spots.task
    rows = [
        BarRow(
            found.name,
            found.mean,
            f"{percent(found.mean)} of {found.cases:,} misclassified",
            complement=task.mean_outside(found),
            ink=Tone.ALERT,
            sentence=with_figures(task, found),
            action=_rows_of(found),
            is_picked=_rows_of(found) == selection,
        )
        for found in spots.outcome.found[:_MAX_BARS]
    ]
    figures = f"{percent(task.mean)} of {round(task.whole.cases):,} misclassified"
    return [*rows, BarRow("All cases", task.mean, figures, ink=Tone.MUTED)]


def present(name: str, spots: WeakSpots | Refusal, selection: RowSelection | None) -> Finding:
    """The subgroups as bars, from the worst."""
    if isinstance(spots, Refusal):
        return Finding(
            "No search for weak spots is possible.", invitation=EmptyState(str(spots), (Action.OPEN_FILE,))
        )
    task = spots.task
    found = spots.outcome.found
    search = f"A search of {plural(spots.columns, 'column')}"
    chart = bar_chart(
        "weak spots",
        f"Weak spots of {name}",
        bar_rows(spots, selection),
        "Error rate",
        caption="The error rate in each weak spot, in grey among the other cases, and overall.",
        hint="Click a weak spot to see its rows." if found else "",
    )
    if not found:
        return Finding(
            f"No weak spot found for {name}.",
            subhead=f"{search} found no subgroup with more errors than chance would give.",
            notes=spots.outcome.notes,
            charts=(chart,),
        )
    worst = found[0]
    elsewhere = percent(task.mean_outside(worst))
    return Finding(
        f"Where {truncate(worst.name, 120)}, {name} is wrong on {percent(worst.mean)} of cases, "
        f"against {elsewhere} elsewhere.",
        subhead=f"{search} found {plural(len(found), 'weak spot')}.",
        key_figures=(
            KeyFigure(percent(worst.mean), "error rate", f"{elsewhere} elsewhere", "In the worst subgroup"),
            KeyFigure(f"{worst.cases:,}", "cases", hint="In the worst subgroup"),
            KeyFigure(percent(task.captured(worst)), "of all errors", hint="The share that lies in it"),
        ),
        notes=spots.outcome.notes,
        charts=(chart,),
        tables=(subgroups_table(TABLE, f"Weak spots of {name}", task, found, None, None, _rows_of),),
    )


def _rows_of(found: Subgroup) -> ErrorSubgroup:
    return ErrorSubgroup(found.name, found.conditions)
