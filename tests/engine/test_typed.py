from fractions import Fraction

import pytest

from engine.formatting import as_typed, typed_share
from engine.refusal import Refusal
from engine.typed import parse_cost, parse_count, parse_prevalence, parse_threshold


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (parse_cost, " 1e6 ", 10**6),
        (parse_cost, "1 000", 1000),
        (parse_cost, "0", 0),
        (parse_cost, "0,125", Fraction(1, 8)),
        (parse_prevalence, "1 in 1,000,000", Fraction(1, 10**6)),
        (parse_prevalence, "0.0001 %", Fraction(1, 10**6)),
        (parse_threshold, "−1e-3", -0.001),
        (parse_count, "1,000", 1000),
    ],
)
def test_numbers_are_read_as_people_type_them(parse, text, value):
    assert parse(text) == value


@pytest.mark.parametrize(
    ("parse", "text"),
    [(parse_cost, text) for text in ("", "-1", "nan", "inf", "1e999999999", "1,000", "1/0", "abc")]
    + [(parse_prevalence, text) for text in ("0", "1", "2", "100%")]
    + [(parse_count, "1.5"), (parse_threshold, "nan"), (parse_threshold, "1e999")],
)
def test_what_is_wrong_or_ambiguous_is_refused(parse, text):
    with pytest.raises(Refusal):
        parse(text)


@pytest.mark.parametrize(
    "value", [Fraction(1, 3), Fraction(1, 10**40), Fraction(7, 100), Fraction(999, 1000)]
)
def test_what_is_shown_can_be_typed_again(value):
    assert parse_cost(as_typed(value)) == parse_prevalence(typed_share(value)) == value
