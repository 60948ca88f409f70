import math

import pytest

from engine.formatting import fixed, format_number, percent, span


@pytest.mark.parametrize(
    ("interval", "write", "text"),
    [
        ((0.99812, 0.99903), percent, "99.81–99.90%"),
        ((0.0004, 0.0123), percent, "0.04–1.23%"),
        ((0.9871, 0.99996), fixed, "0.98710–0.99996"),
        ((78.24, 113.46), format_number, "78.2–113.5"),
        ((0.995, 1), format_number, "0.995–1.000"),
        ((12.34, math.inf), format_number, "12.3–∞"),
        ((1.5e-9, 0.25), format_number, "1.5e-09 to 0.250"),
    ],
)
def test_both_ends_of_an_interval_have_the_same_places(interval, write, text):
    assert span(interval, write) == text
