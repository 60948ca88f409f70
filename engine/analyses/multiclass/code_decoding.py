"""Decodes one word of outputs: typed, or from a row of the data."""

from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.multiclass import edits
from engine.analyses.multiclass.class_grids import MAX_PRINTED
from engine.analyses.multiclass.code_columns import (
    CodeResult,
    class_cells,
    column_headers,
    sides_of,
    sign_cell,
)
from engine.arrays import Floats, Mask
from engine.evaluation.class_scores import least
from engine.evaluation.losses import Loss
from engine.findings import Cell, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import format_number, join_words, plural, trimmed, truncate
from engine.learning.classification import decoding
from engine.learning.classification.code_checks import cascade_order
from engine.learning.classification.codes import Code
from engine.learning.classification.decoding import Decoding, DecodingRule
from engine.palette import Ink, Tone
from engine.project.models.multiclass import code_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.refusal import Refusal
from engine.typed_lists import parse_word, word_text

DECODED = "decoded"

_NUMBERS = {2: "two", 3: "three", 4: "four"}
_DISTANCE = "Σⱼ(1 − cⱼwⱼ)/2 from the code word c to the outputs' signs w, so a 0 costs ½. The least wins."
_LOSS = "Σⱼ L(cⱼ · outputⱼ), so a 0 costs 1. The least wins."
_MAX_FIGURES = 3
_WINNER: Ink = 2


@dataclass(frozen=True)
class OutputAction:
    """One output of the word that is decoded."""

    column: int


def options(code: Code) -> list[tuple[str, Decoding]]:
    """The ways in which a code can be decoded, each with its name."""
    by_loss = [(f"{loss.value.capitalize()} loss", Decoding(DecodingRule.LOSS, loss)) for loss in Loss]
    cascade = [("Cascade: the first + wins", Decoding(DecodingRule.CASCADE))] if cascade_order(code) else []
    return [("Voting", Decoding(DecodingRule.VOTING)), *by_loss, *cascade]


def name_of(way: Decoding) -> str:
    """A way of decoding, as it reads in a sentence."""
    return f"{way.loss.value} loss" if way.rule is DecodingRule.LOSS else way.rule.value


def checked_word(project: Project, text: str) -> tuple[float, ...]:
    """A typed word, if it has one output for each column of the code."""
    word = parse_word(text)
    code = code_of(project)
    if code and len(word) != code.width:
        raise Refusal(
            f"The code has {plural(code.width, 'column')}, and that is {plural(len(word), 'output')}."
        )
    return word


def shown_word(project: Project, result: CodeResult | None, code: Code) -> tuple[Floats, bool]:
    """The outputs, and whether they are the chosen row's. Without a word, every model says +."""
    settings = project.settings(ClassSettings)
    trained = result.columns_by(settings.code_learner) if result else {}
    sides = (
        [sides_of(code, column) for column in range(code.width)]
        if trained and settings.row is not None
        else []
    )
    if sides and all(each in trained for each in sides):
        outputs = np.array([trained[each][0][settings.row] for each in sides])
        if not np.isnan(outputs).any():
            return outputs, True
    return np.array(settings.word if len(settings.word) == code.width else [1.0] * code.width), False


def shown_text(project: Project, result: CodeResult | None, code: Code) -> str:
    """The word being decoded, as it stands in its field."""
    outputs, is_of_row = shown_word(project, result, code)
    return " ".join(f"{each:.3g}" for each in outputs) if is_of_row else word_text(outputs.tolist())


def flip_output(project: Project, result: CodeResult | None, column: int) -> Project:
    """Changes the sign of one model's output, as an error would."""
    if (code := code_of(project)) is None:
        return project
    word = shown_word(project, result, code)[0].tolist()
    word[column] = -word[column] or 1.0
    return edits.type_word(project, tuple(word))


def present(project: Project, result: CodeResult | None, code: Code) -> Finding:
    """The outputs over the code matrix, with their distance from each class's code word."""
    way = project.settings(ClassSettings).decoding.for_code(code)
    outputs, is_of_row = shown_word(project, result, code)
    votes = decoding.vote_distances(code, outputs[None])
    measures = [(Header("Distance", True, _DISTANCE, centred=True), votes[0])]
    if way.rule is DecodingRule.LOSS or np.any(np.abs(outputs) != 1):
        header = Header(f"{way.loss.value.capitalize()} loss", True, _LOSS, centred=True)
        measures.append((header, decoding.loss_distances(code, outputs[None], way.loss)[0]))
    decisive = int(way.rule is DecodingRule.LOSS)
    header, values = measures[decisive]
    winning = decoding.winners(code, way, outputs[None])[0]
    text = truncate(shown_text(project, result, code).replace("-", "−"), 40)
    headline, subhead = _verdict(code, way, least(values[None])[0], winning)
    return Finding(
        headline,
        subhead=" ".join(filter(None, [subhead, *_notes(project, result, is_of_row)]))
        or f"Its code word is the nearest to the outputs {text}.",
        key_figures=tuple(
            KeyFigure(
                format_number(values[place]) if decisive else trimmed(values[place]),
                f"{'loss for' if decisive else 'distance to'} {truncate(code.classes[place], 12)}",
                hint=header.hint,
            )
            for place in np.argsort(values, kind="stable")[:_MAX_FIGURES]
        ),
        tables=(_table(code, f"Decoding {text}", outputs, measures, decisive, winning),),
    )


def _table(
    code: Code,
    title: str,
    outputs: Floats,
    measures: list[tuple[Header, Floats]],
    decisive: int,
    winning: Mask,
) -> Table:
    names = class_cells(code)

    def output_cell(column: int) -> Cell:
        value = float(outputs[column])
        return replace(
            sign_cell(int(np.sign(value))),
            text=f"{value:+.3g}".replace("-", "−") if value else "0",
            value=value,
            hint="This model's output. Click to flip its sign.",
            action=OutputAction(column),
            frame=Tone.TEXT,
        )

    def cell(row: int, column: int) -> Cell:
        if column == 0:
            return names[row - 1] if row else Cell("Outputs", strong=True)
        column -= 1
        if row == 0:
            return output_cell(column) if column < code.width else Cell("")
        row -= 1
        if column < code.width:
            sign = int(code.signs[row, column])
            share = (1 - sign * float(np.sign(outputs[column]))) / 2
            return replace(sign_cell(sign), hint=f"Adds {trimmed(share)} to the distance.")
        place = column - code.width
        wins = bool(winning[row]) and place == decisive
        found = number_cell(measures[place][1][row], format_number if place else trimmed, strong=wins)
        return replace(found, tint=0.3 if wins else 0, fill=_WINNER)

    headers = (Header("Class"), *column_headers(code), *(header for header, _ in measures))
    return Table(DECODED, title, headers, len(code.classes) + 1, cell, in_report=code.width < MAX_PRINTED)


def _verdict(code: Code, way: Decoding, nearest: Mask, winning: Mask) -> tuple[str, str]:
    """The headline, and anything to add to it."""

    def named(places: Mask, joint: str = "and") -> str:
        return join_words([truncate(code.classes[place]) for place in np.flatnonzero(places)], joint=joint)

    agrees = np.array_equal(nearest, winning)
    if way.rule is DecodingRule.CASCADE:
        other = f"The nearest code word is that of {named(nearest, 'or')}."
        return f"The cascade predicts class {named(winning)}.", "" if agrees else other
    if (tied := int(nearest.sum())) == 1:
        return f"{name_of(way).capitalize()} predicts class {named(winning)}.", ""
    return (
        f"{name_of(way).capitalize()} gives a {_NUMBERS.get(tied, tied)}-way tie between {named(nearest)}.",
        "They are equally near." if agrees else f"The sizes of the outputs favour {named(winning, 'or')}.",
    )


def _notes(project: Project, result: CodeResult | None, is_of_row: bool) -> list[str]:
    row = project.settings(ClassSettings).row
    dataset = project.dataset
    multiclass_set = result.comparison.multiclass_set if result else None
    if row is None or dataset is None or multiclass_set is None:
        return []
    if not is_of_row:
        return [f"There are no outputs for {dataset.place(row)} until every column is trained."]
    truth = int(multiclass_set.truth[row])
    return [
        f"These are the outputs for {dataset.place(row)}"
        + (f", which is {truncate(multiclass_set.classes[truth])}." if truth >= 0 else ".")
    ]
