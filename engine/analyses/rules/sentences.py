"""What is said of the whole list: its headline, how far to trust it, what was hidden, and the notes."""

from engine.analyses.rules.bars import from_item
from engine.analyses.rules.computation import MinedRules
from engine.analyses.rules.listing import shown
from engine.analyses.rules.settings import MiningSettings, RuleSettings
from engine.analyses.rules.wording import Facts, group_noun, lift_text, named, noun_for, share
from engine.findings import EmptyState, KeyFigure
from engine.formatting import join_words, percent, plural, quoted, typed_share
from engine.mining.chance import Verdict, is_tested_by_size
from engine.project.project import Project

_PARTNERS_NAMED = 3
_ALIKE_NAMED = 5
_FEW_BASKETS = 1000


def no_rule(found: MinedRules, settings: RuleSettings) -> str:
    """The headline of an empty list."""
    if not len(found.rules):
        return "There is no rule at this support and confidence."
    if settings.shows_all or found.screened.is_listed.any():
        return f"No rule passes {_narrowed_by(settings)}."
    if found.item:
        return f"Nothing clearly goes with {named(found.baskets, [found.item])}."
    if found.screened.tally[Verdict.RESTATES]:
        return "No rule stands out, apart from columns that restate each other."
    return "No rule stands out from chance."


def partners(found: MinedRules, settings: RuleSettings) -> str:
    """What goes with the item that is mined for. Empty if nothing that is shown surely does."""
    if found.item is None:
        return ""
    numbers = shown(found, settings).numbers
    wholes = dict.fromkeys(found.rules.wholes[numbers[found.screened.is_listed[numbers]]].tolist())
    names = dict.fromkeys(name for whole in wholes for name in found.itemsets.names_of(whole))
    if not (others := [name for name in names if name != found.item]):
        return ""
    verb = "sells" if found.baskets.columns is None else "goes"
    item = named(found.baskets, [found.item])
    return f"What {verb} with {item}: {named(found.baskets, others, _PARTNERS_NAMED)}."


def trust(project: Project, found: MinedRules, settings: RuleSettings) -> str:
    """How many findings there are, and what does not explain them."""
    listing = shown(found, settings)
    real = found.screened.tally[Verdict.LISTED]
    among = len(found.rules) if settings.shows_all else real
    if (count := len(listing.numbers)) != among:
        verb = "passes" if count == 1 else "pass"
        return f"{count:,} of {plural(among, 'rule')} {verb} {_narrowed_by(settings)}."
    if not len(found.rules):
        return ""
    if settings.shows_all:
        standing = f"{plural(real, 'stands', 'stand')} out" if real else "None stands out"
        return f"All {plural(among, 'rule is', 'rules are')} shown. {standing} from chance."
    causes = ["chance", *(["basket size"] if is_tested_by_size(found.baskets) else [])]
    if group := project.roles.group:
        causes.append(f"one {group_noun(found.baskets)}'s habit ({quoted(group)})")
    if not real:
        return f"No rule holds after allowing for {join_words(causes)}."
    findings = plural(len(listing.bundle_starts), "finding holds", "findings hold")
    return f"{findings} after allowing for {join_words(causes)}."


def restating(found: MinedRules) -> list[str]:
    """The items that mark the same rows, and the columns that follow from others, each said once."""
    if (own := found.screened.restating) is None:
        return []
    baskets = found.baskets
    alike: dict[int, list[str]] = {}
    for item, original in enumerate(own.originals.tolist()):
        if original != item:
            alike.setdefault(original, []).append(baskets.names[item])
    said = [
        f"{named(baskets, [baskets.names[original], *names])} mark the same rows, so the first stands for "
        f"{'both' if len(names) == 1 else 'all'}."
        for original, names in list(alike.items())[:_ALIKE_NAMED]
    ]
    titles = found.transactions.column_names
    families: list[set[int]] = []
    for pair in own.pairs:
        joined = [each for each in families if each & {*pair}]
        families = [*(each for each in families if each not in joined), {*pair}.union(*joined)]
    sets = [join_words([quoted(titles[column]) for column in sorted(each)]) for each in families]
    return [f"These columns restate each other, so their rules are hidden: {'; '.join(sets)}.", *said]


def key_figures(found: MinedRules, facts: Facts) -> tuple[KeyFigure, ...]:
    """Of one rule."""
    baskets = found.baskets
    noun = noun_for(baskets)
    facts = from_item(found, facts)
    body, head = (named(baskets, side) for side in (facts.rule.body, facts.rule.head))
    figures = [
        KeyFigure(
            f"{lift_text(facts.lift)}×",
            "lift",
            "" if facts.lift_low is None else f"at least {lift_text(facts.lift_low)}×",
            "The confidence over the base rate, and the low end of its 95% interval. 1 means no link.",
        ),
        KeyFigure(
            share(facts.confidence),
            "confidence",
            f"base rate {share(facts.base_rate)}",
            f"Of the {noun}s with {body}, the share with {head}. The base rate is that share of all {noun}s.",
        ),
        KeyFigure(
            f"{facts.both:,}",
            f"{noun}s",
            f"support {share(facts.both / facts.total)}",
            f"The {noun}s with both sides. The support is their share of all {facts.total:,}.",
        ),
    ]
    if facts.customers is not None:
        whose = f"{group_noun(baskets)}s"
        hint = f"How many different {whose} those {noun}s come from."
        figures.append(KeyFigure(f"{facts.customers:,}", whose, hint=hint))
    return tuple(figures)


def hidden(found: MinedRules, settings: RuleSettings) -> str:
    """How many rules fail each test. Empty if none do."""
    tally = found.screened.tally
    reasons = {
        Verdict.CHANCE: "could be chance",
        Verdict.BASKET_SIZE: "large baskets could explain",
        Verdict.HABIT: f"could be a few {group_noun(found.baskets)}s' habit",
        Verdict.ADDS_NOTHING: "a simpler rule explains",
        Verdict.RESTATES: "restating columns explain",
    }
    said = [f"{tally[verdict]:,} that {reason}" for verdict, reason in reasons.items() if tally[verdict]]
    return (
        f"{'Among the rules' if settings.shows_all else 'Rules hidden'}: {join_words(said)}." if said else ""
    )


def stopped_short(found: MinedRules) -> str:
    """How far the search got, and how it would finish. Empty if it did."""
    if not (size := found.associations.complete_up_to):
        return ""
    advice = (
        f"Take at least {plural(count, noun_for(found.baskets))}, or"
        if (count := found.associations.advised_count)
        else "Exclude items that always go together, or"
    )
    return (
        f"There are too many, so the search stopped short. It is complete up to {plural(size, 'item')}. "
        f"{advice} limit the length."
    )


def notes_on(project: Project, found: MinedRules) -> list[str]:
    """What was mined, which settings Isoline chose, and what it left out."""
    itemsets = found.itemsets
    baskets = found.baskets
    mining = project.settings(MiningSettings)
    longest = found.associations.longest
    chosen = [
        name
        for name, is_given in (
            ("support", mining.min_support is not None or mining.min_count),
            ("confidence", mining.min_confidence is not None),
            ("length", mining.longest == longest),
        )
        if not is_given
    ]
    notes = [
        stopped_short(found),
        f"Mined {f'for {named(baskets, [found.item])} ' if found.item else ''}at a support of "
        f"{itemsets.least:,} of {plural(baskets.count, noun_for(baskets))} "
        f"({percent(itemsets.least / baskets.count)}) "
        f"and a confidence of {typed_share(found.rules.confidence)}"
        f"{f', up to {longest} items' if longest else ''}: {plural(len(itemsets), 'itemset')}."
        + (f" Isoline chose the {join_words(chosen)}." if chosen else ""),
        *restating(found),
        _calendar(found),
    ]
    if mining.for_item is not None and found.item is None:
        notes.append(f"There is no item {quoted(mining.for_item)}, so all items were mined.")
    if excluded := sorted(mining.excluded & {*baskets.names} - {found.item}):
        notes.append(f"Excluded: {named(baskets, excluded)}.")
    if returns := found.returns:
        notes.append(returns[1])
    return [*filter(None, notes), *found.transactions.notes]


def _calendar(found: MinedRules) -> str:
    baskets = found.baskets
    if baskets.columns is None or baskets.calendar_items is None or not baskets.calendar_items.any():
        return ""
    columns = sorted({*baskets.columns[baskets.calendar_items].tolist()})
    names = join_words([quoted(found.transactions.column_names[each]) for each in columns], joint="or")
    return f"Rules on {names} come last, since they may only retell when the data were gathered."


def faded(found: MinedRules) -> str:
    """What to make of the runners-up."""
    count = found.baskets.count
    if count >= _FEW_BASKETS:
        return "The faded rules are not confirmed."
    return f"The faded rules are not confirmed, and {plural(count, noun_for(found.baskets))} can confirm few."


def narrowing(settings: RuleSettings) -> list[str]:
    """For a report, whose reader sees no controls."""
    cut_offs = [
        f"a {name} of at least {typed_share(least)}"
        for name, least in (("support", settings.least_support), ("confidence", settings.least_confidence))
        if least
    ]
    said = [f"The filter is “{settings.filter}”."] if settings.filter else []
    return said + ([f"The cut-offs ask for {join_words(cut_offs)}."] if cut_offs else [])


def way_out(found: MinedRules, settings: RuleSettings) -> EmptyState:
    """What to do about an empty list."""
    if not len(found.rules):
        return EmptyState("Lower the support or the confidence, or empty them to let Isoline choose.", ())
    if settings.shows_all or found.screened.is_listed.any():
        return EmptyState("Loosen the filter or the cut-offs to see more.", ())
    return EmptyState("Tick “Show all” to see the hidden rules.", ())


def frequent(found: MinedRules) -> str:
    """How many itemsets are frequent."""
    count = len(found.itemsets)
    kind = ""
    if (item := found.associations.for_item) is not None:
        count = int(found.itemsets.having(item).sum())
        kind = f" with {named(found.baskets, [found.baskets.names[item]])}"
    return (
        f"{plural(count, 'itemset')}{kind} {'is' if count == 1 else 'are'} in at least "
        f"{found.itemsets.least:,} of the {plural(found.baskets.count, noun_for(found.baskets))}"
    )


def _narrowed_by(settings: RuleSettings) -> str:
    tests = ["the filter"] if settings.filter else []
    return join_words(
        [*tests, *(["the cut-offs"] if settings.least_support or settings.least_confidence else [])]
    )
