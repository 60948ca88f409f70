"""Mines a project's baskets, and filters and sorts what is found."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.rules import filters
from engine.analyses.rules.bundles import Listing, flat, folded
from engine.analyses.rules.ordering import itemsets_in_order, rules_in_order
from engine.analyses.rules.settings import Closure, MiningSettings, RuleSettings, RuleTab, SortKey
from engine.arrays import Ints
from engine.cache import weak_lru_cache
from engine.data.baskets.quantities import unheeded_returns
from engine.data.baskets.transactions import Transactions, basket_roles, transactions_in
from engine.data.dataset import Dataset
from engine.data.roles import Roles
from engine.mining.associations import Associations, associate
from engine.mining.baskets import Baskets
from engine.mining.chance import Screened, Verdict, log_p_values
from engine.mining.itemsets import Itemsets
from engine.mining.ranking import Ranking, rank
from engine.mining.rules import Rules
from engine.progress import Progress, part
from engine.project.project import Project
from engine.refusal import Refusal, attempt


@dataclass(frozen=True)
class RuleInputs:
    """What is mined, and how the lists are narrowed and sorted."""

    dataset: Dataset
    roles: Roles
    """Only those that make baskets."""
    mining: MiningSettings
    shows_all: bool
    filter: str
    sorted_by: SortKey | None
    ascends: bool
    closure: Closure | None
    """None unless the itemsets are listed."""


@dataclass(frozen=True, eq=False)
class MinedRules:
    """The baskets, and the itemsets and rules in them."""

    transactions: Transactions
    ranking: Ranking
    returns: tuple[str, str] | None
    """A column that shows returns but is not chosen as the quantity, and a note that says so."""
    listing: Listing
    """The rules that are listed and pass the filter."""
    runners_up: Listing
    """Hidden pairs that pass it too, which fill a short list."""
    itemset_order: Ints

    @property
    def associations(self) -> Associations:
        """What was mined, and with which settings."""
        return self.ranking.associations

    @property
    def baskets(self) -> Baskets:
        """Without the excluded items."""
        return self.itemsets.baskets

    @property
    def rules(self) -> Rules:
        """Those that are hidden too."""
        return self.screened.rules

    @property
    def item(self) -> str | None:
        """The name of the item that was mined for."""
        item = self.associations.for_item
        return None if item is None else self.baskets.names[item]

    @property
    def itemsets(self) -> Itemsets:
        """The frequent itemsets."""
        return self.associations.itemsets

    @property
    def screened(self) -> Screened:
        """The rules, and which of them are hidden."""
        return self.associations.screened


def rule_inputs(project: Project) -> RuleInputs | None:
    """What the mining and its lists take. None without data."""
    dataset = project.data.own_dataset
    roles = project.roles
    settings = project.settings(RuleSettings)
    if dataset is None:
        return None
    return RuleInputs(
        dataset=dataset,
        roles=basket_roles(roles),
        mining=project.settings(MiningSettings),
        shows_all=settings.shows_all,
        filter=settings.filter,
        sorted_by=settings.sorted_by,
        ascends=settings.ascends,
        closure=settings.closure if settings.tab is RuleTab.ITEMSETS else None,
    )


def compute_rules(inputs: RuleInputs | None, progress: Progress) -> MinedRules | Refusal:
    """Mines the rules and lists them; or says why there are no baskets."""
    if inputs is None:
        return Refusal("Open a file of baskets, or any table, to find what goes with what.")
    return attempt(partial(_listed, inputs, progress))


def _listed(inputs: RuleInputs, progress: Progress) -> MinedRules:
    dataset = inputs.dataset
    roles = inputs.roles
    ranking = _ranked(dataset, roles, inputs.mining, inputs.shows_all, progress=progress)
    found = ranking.associations
    rules = found.screened.rules
    at_the_end = part(progress, 1, 1)
    passes = filters.rules_meeting(inputs.filter, rules, at_the_end)
    order = rules_in_order(ranking, inputs.sorted_by, inputs.ascends, progress=at_the_end)
    if inputs.shows_all:
        listing = flat(order[passes[order]])
        runners_up = flat(order[:0])
    else:
        best = rules_in_order(ranking, None, False, progress=at_the_end)
        kept = passes & found.screened.is_listed
        listing = folded(rules, best[kept[best]], order[kept[order]], at_the_end)
        hidden = order[(passes & ~kept)[order]]
        if found.for_item is not None and inputs.sorted_by is None:
            # By lift, the items of two or three huge baskets would come before the likely partners.
            hidden = hidden[np.argsort(log_p_values(rules, hidden, at_the_end).round(6), kind="stable")]
        is_habit = found.screened.verdicts[hidden] == Verdict.HABIT
        runners_up = folded(rules, hidden, hidden[np.argsort(is_habit, kind="stable")], at_the_end)
    itemset_order = np.empty(0, dtype=np.int64)
    if inputs.closure:
        kept = filters.itemsets_meeting(inputs.filter, found.itemsets)
        if found.for_item is not None:
            kept &= found.itemsets.having(found.for_item)
        itemset_order = itemsets_in_order(
            found.itemsets, kept, inputs.closure, inputs.sorted_by, inputs.ascends, at_the_end
        )
    returns = None
    if roles.basket is not None and roles.item is not None and roles.quantity is None:
        returns = unheeded_returns(dataset, roles.basket, roles.item)
    return MinedRules(transactions_in(dataset, roles), ranking, returns, listing, runners_up, itemset_order)


@weak_lru_cache(size=1)
def _ranked(
    dataset: Dataset, roles: Roles, mining: MiningSettings, shows_all: bool, *, progress: Progress
) -> Ranking:
    found = _mine(dataset, roles, mining, progress=part(progress, 0, 0.9))
    return rank(found, part(progress, 0.9, 1), with_hidden=shows_all)


# Millions of rules are not worth holding twice.
@weak_lru_cache(size=1)
def _mine(dataset: Dataset, roles: Roles, mining: MiningSettings, *, progress: Progress) -> Associations:
    baskets = transactions_in(dataset, roles, part(progress, 0, 0.2)).baskets
    excluded = mining.excluded - {mining.for_item}
    baskets = baskets.without(place for place, name in enumerate(baskets.names) if name in excluded)
    least = (
        mining.min_count
        if mining.min_support is None
        else max(1, math.ceil(mining.min_support * baskets.count))
    )
    item = baskets.names.index(mining.for_item) if mining.for_item in baskets.names else None
    return associate(baskets, least, mining.min_confidence, mining.longest, item, part(progress, 0.2, 1))
