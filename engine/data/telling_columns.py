"""The columns of a table in which roles are looked for."""

from engine.cache import weak_lru_cache
from engine.data import vocabulary
from engine.data.dataset import Column, Dataset, TextColumn, name_words

_MAX_COLUMNS = 2000
_AT_AN_END = 100
_TELLING_WORDS = vocabulary.OUTPUT | vocabulary.LABEL | vocabulary.EVENT | vocabulary.STATE


@weak_lru_cache(size=1)
def telling_columns(dataset: Dataset) -> tuple[Column, ...]:
    """All, unless there are thousands. Those are mostly genes, pixels or words, and take long to look at.

    Then it is the first and the last few, the first and last few of text, and any with a telling name.
    """
    columns = dataset.columns
    if len(columns) <= _MAX_COLUMNS:
        return columns
    texts = tuple(each for each in columns if isinstance(each, TextColumn))
    at_ends = {each for own in (columns, texts) for each in (*own[:_AT_AN_END], *own[-_AT_AN_END:])}
    return tuple(
        each
        for each in columns
        if each in at_ends
        or name_words(each) & _TELLING_WORDS
        or each.name == dataset.marked_label
        or each.flag
    )
