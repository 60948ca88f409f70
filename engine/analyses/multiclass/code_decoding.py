"""Decodes one word of outputs: typed, or from a row of the data."""

import numpy as np

from engine.analyses.multiclass.code_columns import CodeResult, sides_of
from engine.arrays import Floats, Mask
from engine.evaluation.class_scores import least
from engine.evaluation.losses import Loss
from engine.findings import Cell, Finding, Header, Table, number_cell
from engine.formatting import join_words, plural, trimmed, truncate
from engine.learning.classification import decoding
from engine.learning.classification.code_checks import cascade_order
from engine.learning.classification.codes import Code
from engine.learning.classification.decoding import Decoding, DecodingRule
from engine.project.models.multiclass import code_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.refusal import Refusal
from engine.typed_lists import parse_word, word_text

_NUMBERS = {2: "two", 3: "three", 4: "four"}
_MAX_SPACED = 12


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
    trained = result.columns_by(project.settings(ClassSettings).code_learner) if result else {}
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


def present(project: Project, result: CodeResult | None, code: Code) -> Finding:
    """The class that a word decodes to, and its distance from each class's word."""
    way = project.settings(ClassSettings).decoding.for_code(code)
    outputs, is_of_row = shown_word(project, result, code)
    votes = decoding.vote_distances(code, outputs[None])
    losses = decoding.loss_distances(code, outputs[None], way.loss)
    winning = decoding.winners(code, way, outputs[None])[0]
    rows = [
        [
            Cell(name, strong=wins),
            Cell(_spelled(code.words[place]), muted=True),
            number_cell(votes[0, place], trimmed, strong=wins and way.rule is DecodingRule.VOTING),
            number_cell(losses[0, place], trimmed, strong=wins and way.rule is DecodingRule.LOSS),
        ]
        for place, (name, wins) in enumerate(zip(code.classes, winning.tolist(), strict=True))
    ]
    headers = [
        Header("Class"),
        Header("Word"),
        Header(
            "Distance", True, "Σⱼ(1 − cⱼwⱼ)/2 to the outputs' signs, so a 0 costs ½. The least wins a vote."
        ),
        Header(
            f"{way.loss.value.capitalize()} loss", True, "Σⱼ L(cⱼ · scoreⱼ), so a 0 costs 1. The least wins."
        ),
    ]
    table = Table.of("decoded", f"Decoding {truncate(shown_text(project, result, code))}", headers, rows)
    nearest = least(losses if way.rule is DecodingRule.LOSS else votes)[0]
    return Finding(
        _verdict(code, way, nearest, winning),
        notes=tuple(_notes(project, result, is_of_row)),
        tables=(table,),
    )


def _spelled(word: str) -> str:
    """Minus signs side by side would run into one line."""
    return truncate((" " if len(word) <= _MAX_SPACED else "").join(word).replace("-", "−"), 40)


def _verdict(code: Code, way: Decoding, nearest: Mask, winning: Mask) -> str:
    def named(places: Mask, joint: str = "and") -> str:
        return join_words([truncate(code.classes[place]) for place in np.flatnonzero(places)], joint=joint)

    if way.rule is DecodingRule.CASCADE:
        differs = (
            ""
            if np.array_equal(nearest, winning)
            else f" The nearest word is that of {named(nearest, 'or')}."
        )
        return f"The cascade says {named(winning)}.{differs}"
    if (tied := int(nearest.sum())) == 1:
        return f"By {name_of(way)}, the class is {named(winning)}."
    tie = f"By {name_of(way)}, it is a {_NUMBERS.get(tied, tied)}-way tie between {named(nearest)}."
    return (
        tie if np.array_equal(nearest, winning) else f"{tie} The scores' sizes favour {named(winning, 'or')}."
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
