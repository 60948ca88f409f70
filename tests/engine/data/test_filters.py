import itertools
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from engine.data.rows.row_filters import equality, matching_rows
from engine.data.summaries import summarise
from engine.refusal import Refusal

PEOPLE = (
    'age,home town,note\n30,Leeds,salt and pepper\n50,leeds,"say ""x"" = 1"\n70,York,"two\nlines"\n,,30\n'
)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("AGE > 30", [1, 2]),
        ("age != 30", [1, 2]),
        ("age≤50 and home town = LEEDS", [0, 1]),
        ('"home town" <> leeds', [2]),
        ("age is missing", [3]),
        ("home town is not missing and note contains PEP", [0]),
        ('note = "salt and pepper"', [0]),
        ("york", [2]),
        ("age > 30 and", [1, 2]),
        ("age = 30 or age > 30 and york", [0, 2]),
        ("30", [0, 3]),
        ('"("', []),
    ],
)
def test_a_typed_filter(read, text, rows):
    assert np.flatnonzero(matching_rows(text, read(PEOPLE))).tolist() == rows


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("height > 1", "no column"),
        ("age >", "value"),
        ("age between 3", "contains"),
        ("age > old", "number"),
        ("note < a", "no order"),
    ],
)
def test_a_bad_filter_says_why(read, text, words):
    with pytest.raises(Refusal, match=words):
        matching_rows(text, read(PEOPLE))


def test_every_cells_own_condition_finds_its_row(read):
    dataset = read(PEOPLE)
    assert all(
        matching_rows(equality(column, row), dataset)[row] for column in dataset.columns for row in range(4)
    )


def test_summaries_agree_with_pandas(read):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"x": random.normal(size=300).round(1), "w": random.choice(list("abcd"), 300, p=[0.1, 0.2, 0.3, 0.4])}
    )
    frame.loc[::7, "x"] = None
    dataset = read(frame.to_csv(index=False))
    x, w = map(summarise, dataset.columns)
    assert (x.missing, x.distinct) == (frame.x.isna().sum(), frame.x.nunique())
    assert [x.least, x.median, x.mean, x.greatest] == pytest.approx(
        frame.x.agg(["min", "median", "mean", "max"]).tolist()
    )
    assert w.commonest == tuple(frame.w.value_counts().head(3).items())


@pytest.mark.parametrize(
    ("text", "rows"),
    [("paid < billed", [0]), ("paid != billed", [0, 2]), ("sent = got", [0]), ("got = sent", [2])],
)
def test_two_columns_are_compared_unless_the_name_is_a_value(read, text, rows):
    dataset = read("paid,billed,sent,got\n1,2,a,A\n2,2,a,b\n3,2,b,sent\n,2,,b\n")
    assert np.flatnonzero(matching_rows(text, dataset)).tolist() == rows


def random_filter(random, depth):
    """The same condition as a filter and as SQL, which SQLite then judges."""
    if depth == 0 or random.random() < 0.2:
        column = random.choice(["a", "b", "c"])
        if random.random() < 0.15:
            return f"{column} is missing", f"{column} IS NULL"
        spellings = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">="} | {s: s for s in ("=", "<>", "!=", "<", ">")}
        typed, number = random.choice(list(spellings)), random.integers(0, 3)
        return f"{column} {typed} {number}", f"{column} {spellings[typed]} {number}"
    shape = random.choice(["{} and {}", "{} or {}", "({} or {})", "not {} AND {}", "not ({} Or {})"])
    left, right = random_filter(random, depth - 1), random_filter(random, depth - 1)
    return shape.format(left[0], right[0]), shape.format(left[1], right[1])


def test_a_filter_keeps_the_rows_that_sql_does(read):
    rows = list(itertools.product([0, 1, 2, None], repeat=3))
    lines = [",".join("" if cell is None else str(cell) for cell in (*row, n)) for n, row in enumerate(rows)]
    dataset, random = read("\n".join(["a,b,c,n", *lines])), np.random.default_rng(0)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE t (a, b, c)")
        database.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)
        for _ in range(300):
            text, sql = random_filter(random, 3)
            expected = [row for (row,) in database.execute(f"SELECT rowid - 1 FROM t WHERE {sql}")]
            assert np.flatnonzero(matching_rows(text, dataset)).tolist() == expected, text


@pytest.mark.parametrize(
    "days",
    [
        ("2023-12-31 23:00", "2024-01-02 00:00", "2024-01-02 18:30", "2024-01-13 00:00"),
        ("31.12.2023", "02.01.2024", "02.01.2024", "13.01.2024"),
    ],
)
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("day = 2024-01-02", [1, 2]),
        ("day <= 2024-01-02", [0, 1, 2]),
        ("day > 2024-01-02", [3]),
        ("day >= 2024-01-01 and not day = 2024-01-13", [1, 2]),
    ],
)
def test_dates_compare_as_dates_and_a_day_is_all_of_it(read, days, text, rows):
    dataset = read("day,n\n" + "".join(f"{day},1\n" for day in (*days, "")))
    assert np.flatnonzero(matching_rows(text, dataset)).tolist() == rows


@pytest.mark.parametrize(
    ("text", "advice"),
    [("(age > 3", "not closed"), ("(age > 3) york", "Type “and” or “or”"), ("(" * 500 + "a", "limit is 50")],
)
def test_bad_brackets_are_named(read, text, advice):
    with pytest.raises(Refusal, match=advice):
        matching_rows(text, read(PEOPLE))
