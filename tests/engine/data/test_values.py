"""Cells keep their meaning: signs, scales, codes and encodings."""

import numpy as np
import pyarrow as pa
import pytest

from engine.data import limits
from engine.data.baskets.transactions import transactions_in
from engine.data.feature_columns import feature_columns_of
from engine.data.options import Kind
from engine.data.roles import Roles
from engine.data.values import numbers
from engine.data.values.classes import classes_in
from engine.data.values.dates import date_text, dates_in
from engine.data.values.kinds import numbers_in
from engine.refusal import Refusal
from tests.helpers import contents


def column_of(read, cells, **options):
    dataset = read("id\tv\n" + "".join(f"r{row}\t{cell}\n" for row, cell in enumerate(cells)), **options)
    return dataset.column("v"), dataset


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["1.1", "1.10", "1.2", "1.1"], ("1.1", "1.10", "1.2")),
        (["1,1", "1,10", "NA"], ("1.1", "1.10")),
        (["1.1", "1.10", "V45"], ("1.1", "1.10", "V45")),
        (["1", "1.0", "1.00", "2.5"], ("1", "2.5")),
        (["1", "1.0", "x"], ("1", "x")),
        (["250.10", "401.9"], ("250.10", "401.9")),
        (["(1)", "(12)"], ("(1)", "(12)")),
        (["(212)", "(415)"], ("(212)", "(415)")),
        (["1", "1-", "2"], ("1", "2", "1-")),
    ],
)
def test_zeros_at_the_end_tell_codes_apart_but_not_whole_numbers(read, cells, classes):
    assert classes_in(column_of(read, cells)[0]).names == classes


def test_scores_that_differ_only_by_such_zeros_stay_numbers(read):
    assert column_of(read, ["0.5", "0.50", "0.25"])[0].values.tolist() == [0.5, 0.5, 0.25]


def test_as_text_every_spelling_is_a_class(read):
    column, _ = column_of(read, ["250", "250.0", "250.00"], kinds=(("V", Kind.TEXT),))
    assert classes_in(column).names == ("250", "250.0", "250.00")


def test_baskets_and_items_that_differ_by_such_zeros_are_two(read):
    dataset = read("visit,code\n1.1,250.10\n1.10,250.1\n1.10,250.10\n")
    long = transactions_in(dataset, Roles(is_baskets=True, basket="visit", item="code")).baskets
    assert (long.count, sorted(long.names)) == (2, ["250.1", "250.10"])
    assert {"code=250.1", "code=250.10"} < set(transactions_in(dataset, Roles(is_baskets=True)).baskets.names)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("(2.56)", -2.56),
        ("2.56-", -2.56),
        ("(1,234.5)", -1234.5),
        ("–2.56", -2.56),
        ("($2.56)", -2.56),
        ("$(2.56)", -2.56),
        ("2.56- €", -2.56),
    ],
)
def test_an_accountants_negative_number_is_a_numeric_feature(read, cell, value):
    _, dataset = column_of(read, ["1.5", cell, "3.25"])
    assert feature_columns_of(dataset, ["v"], None)[1].numbers[0].tolist() == [1.5, value, 3.25]


@pytest.mark.parametrize("odd", ["{} CR", "<{}", "{}*"])
def test_measurements_in_a_notation_that_is_not_read_are_refused_and_not_made_a_category(read, odd):
    cells = [odd.format(row / 4) if row % 3 == 2 else str(row / 4) for row in range(60)]
    with pytest.raises(Refusal, match=r"line 4 has .*keep that column as text"):
        feature_columns_of(column_of(read, cells)[1], ["v"], None)


def test_codes_with_letters_among_numbers_stay_a_category(read):
    cells = [f"V{row}" if row % 3 == 2 else f"{250 + row}.1" for row in range(60)]
    assert list(feature_columns_of(column_of(read, cells)[1], ["v"], None)[0].categories) == ["v"]


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        (["90%", "80%", "10"], 4),
        (["90%", "0.2", "80%"], 3),
        (["90", "80%", "70", "0"], 3),
        (["1", "5%", "7%"], 2),
        (["1", "1", "1", "90%"], 5),
    ],
)
def test_plain_numbers_among_percentages_are_a_question(read, cells, line):
    column, dataset = column_of(read, cells)
    for use in (lambda: numbers_in(column, dataset), lambda: feature_columns_of(dataset, ["v"], None)):
        with pytest.raises(Refusal, match=f"mixes percentages.* line {line} has"):
            use()


def test_a_zero_among_percentages_and_a_percentage_among_shares_are_not(read):
    assert column_of(read, ["90%", "0", "(5%)"])[0].values.tolist() == [0.9, 0, -0.05]
    assert column_of(read, ["0.9", "5%", "1"])[0].values.tolist() == [0.9, 0.05, 1]


def test_a_comma_among_remarks_lends_no_decimal_mark(read):
    assert contents(read('x,answers\n1.125,"1,2"\n2.250,none\n3.500,"1,2,4"\n4.125,all\n'))["x"][0] == 1.125


def test_floats_are_spelled_as_python_spells_them():
    random = np.random.default_rng(0)
    values = random.normal(size=4000) * 10.0 ** random.integers(-20, 20, 4000)
    values = np.concatenate((values, values.round(), [np.inf, 1e-4, 1e10, 2.0**53, -0.0]))
    expected = [repr(value + 0.0).removesuffix(".0") for value in values.tolist()]
    assert numbers.as_text(pa.chunked_array([values])).to_pylist() == expected


@pytest.mark.parametrize(
    ("declared", "cell", "moment"),
    [
        ('"dd/MM/yyyy"', "01/02/2024", "2024-02-01"),
        ('"MM/dd/yyyy"', "01/02/2024", "2024-01-02"),
        ("yy-MM-dd", "24-01-02", "2024-01-02"),
        ("yyyyMMddHHmm", "202401020304", "2024-01-02 03:04:00"),
        ('"EEE, d MMM yyyy h:mm a Z"', '"Tue, 2 Jan 2024 3:04 PM +0100"', "2024-01-02 14:04:00"),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSS\"", "2024-01-02T03:04:05.600", "2024-01-02 03:04:05"),
        ("yyyy", "1999", "1999-01-01"),
    ],
)
def test_arff_dates_follow_their_declared_format(read, declared, cell, moment):
    column = read(f"@relation r\n@attribute day date {declared}\n@data\n{cell}\n?\n").column("day")
    seconds = dates_in(column).checked(column)
    assert (date_text(seconds[0]), np.isnan(seconds[1])) == (moment, True)


def test_an_arff_date_in_another_format_is_named(read):
    dataset = read("@relation r\n@attribute day date dd/MM/yyyy\n@data\n01/02/2024\n01/31/2024\n")
    assert 'line 5 has "01/31/2024"' in dataset.notes[0]
    assert date_text(dates_in(dataset.column("day")).seconds[0]) == "2024-01-02"


def test_arff_numbers_have_a_point_whatever_is_asked(read):
    assert contents(read("@relation r\n@attribute x real\n@data\n1.125\n", decimal=",")) == {"x": [1.125]}


@pytest.mark.parametrize(("word", "encoding"), [("болен", "cp1251"), ("żółw", "cp1250"), ("£é", "cp1252")])
def test_a_file_that_is_not_unicode_says_what_it_was_read_as(read, word, encoding):
    content = f"y,s\n{word},1\nno,2\n"
    assert "Windows-1252" in read(content.encode(encoding)).notes[0]
    for known in (
        read(content.encode(encoding), encoding=encoding),
        read(content),
        read(content.encode("utf-16")),
    ):
        assert (contents(known)["y"][0], known.notes) == (word, ())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_control_characters_do_not_hide_the_encoding(read, encoding):
    assert (
        contents(read("n\x01x\r\ncafé\x011\r\nb\x012\r\n\x1a".encode(encoding), delimiter="\x01"))["n"][0]
        == "café"
    )


def test_nor_does_a_first_accent_at_the_end_of_a_block(read):
    start = "n,x\n" + "a,1\n" * (2**18 - 2)
    assert read(f"{start}café,2\n").columns[0].text_at(2**18 - 2) == "café"


@pytest.mark.parametrize("rows_before", [0, 1, 400])
@pytest.mark.parametrize("shape", ["1;{}", '1;"{}"', "1;2;{}"])
def test_a_row_past_the_limit_is_called_so(read, rows_before, shape):
    long_row = shape.format("x" * (limits.LONGEST_ROW + 1))
    with pytest.raises(Refusal, match="past the limit of 4 MB") as refused:
        read("a;b\n" + "1;x\n" * rows_before + long_row + "\n2;y\n")
    assert not refused.value.remedies
