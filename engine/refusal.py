"""The one error that users are meant to see."""

from enum import Enum


class Remedy(Enum):
    """A way out of a refusal, and the command-line option that takes it."""

    POSITIVE = ("choose the positive class", "--positive")
    REST_NEGATIVE = ("count every other class as negative", "--rest-negative")
    MISSING = ("name a word that means missing", "--missing")
    LEAVE_OUT = ("leave such rows out", "--leave-out-bad-rows")
    LINES = ("read it as one basket a line", "isoline rules --lines")
    DROP = ("leave that feature out", "--drop")
    DELIMITER = ("choose the separator", "--delimiter")
    DECIMAL = ("choose the decimal mark", "--decimal")
    ENCODING = ("choose the encoding", "--encoding")
    HEADER_ROW = ("choose the header row", "--header-row")
    SHEET = ("choose another sheet", "--sheet")
    IGNORE_CASE = ("ignore letter case", "--ignore-case")
    MATCH_CASE = ("keep them apart", "--match-case")


class Refusal(Exception):
    """Input that Isoline will not use, with its cause and the ways out.

    >>> refusal = Refusal("Which class is positive?", Remedy.POSITIVE)
    >>> str(refusal)
    'Which class is positive? Choose the positive class.'
    >>> refusal.worded(with_options=True)
    'Which class is positive? Choose the positive class with --positive.'
    """

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        super().__init__(cause, *remedies)
        self.cause = cause
        self.remedies = remedies

    def worded(self, *, with_options: bool) -> str:
        ways = [" with ".join(way.value) if with_options else way.value[0] for way in self.remedies]
        if not ways:
            return self.cause
        advice = ", or ".join(ways)
        return f"{self.cause} {advice[0].upper()}{advice[1:]}."

    def __str__(self) -> str:
        return self.worded(with_options=False)
