"""Reads JSON Lines, or one JSON array of objects. Each object is a row."""

import json
import re
import sys
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyarrow import json as arrow_json

from engine.data.options import ReadOptions
from engine.data.readers.arrow_tables import cells_in_memory
from engine.data.readers.cells import Cells
from engine.data.readers.text_files import TextFile
from engine.formatting import quoted, truncate
from engine.progress import Progress, part
from engine.refusal import Refusal
from engine.threads import in_parallel

MAX_ARRAY_BYTES = 256 * 2**20
PIECE_BYTES = 2**21
_REMARK = re.compile(r"^(```|//).*", re.MULTILINE)
"""A code fence or a comment, on a line of its own."""
_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_AFTER_AN_OBJECT = re.compile(r"\s*(,\s*(?=\S)|\]\s*\Z)")
_NOT_JSON = {"NaN": "null", "Infinity": repr(sys.float_info.max)}
_STRING_OR_NOT_JSON = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"|NaN|Infinity')
_CHANGED_TYPE = re.compile(r"Column\(/(?P<name>.*)\) changed from (?P<old>\w+) to (?P<new>\w+)")
_TYPES_OF_PIECES = re.compile(r"Field (?P<name>.*?) has incompatible types")


def looks_like_json(head: str) -> bool:
    """Whether a text starts as an object does, or an array of them."""
    return bool(_START.match(_without_remarks(head)))


def read_json(file: TextFile, head: str, options: ReadOptions, progress: Progress) -> Cells:
    """A nested object's keys become columns such as `prediction.score`."""
    reading = part(progress, 0, 0.3)
    is_array = _without_remarks(head).lstrip().startswith("[")
    texts = (
        _objects_in_array(file, reading)
        if is_array
        else (_without_remarks(text) for _, text in file.runs_of_lines(reading))
    )
    try:
        tables = in_parallel(_table, _in_pieces(texts), part(progress, 0.3, 1))
        table = pa.concat_tables(tables, promote_options="permissive")
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise _refusal(str(error)) from None
    if table.num_rows == 1 and all(pa.types.is_nested(each.type) for each in table.schema):
        raise Refusal("The JSON is one object, and not an object for each row. Save it as JSON Lines.")
    return cells_in_memory(table, options, "JSON", part(progress, 1, 1))


def _without_remarks(text: str) -> str:
    return _REMARK.sub("", text) if "`" in text or "//" in text else text


def _in_pieces(texts: Iterable[str]) -> Iterator[bytes]:
    lines: list[str] = []
    size = 0
    for text in texts:
        if size > PIECE_BYTES and text.strip():
            yield _strict("\n".join(lines)).encode()
            lines = []
            size = 0
        lines.append(text)
        size += len(text)
    yield _strict("\n".join(lines)).encode()


def _table(lines: bytes) -> pa.Table:
    def read(schema: pa.Schema | None) -> pa.Table:
        return arrow_json.read_json(
            pa.BufferReader(lines),
            arrow_json.ReadOptions(block_size=len(lines) + 1, use_threads=False),
            arrow_json.ParseOptions(explicit_schema=schema),
        )

    table = read(None)
    # Arrow takes text such as 2024-03-01 for a time, and would spell it in its own way.
    as_text = _without_times(pa.struct(table.schema))
    return table if as_text == pa.struct(table.schema) else read(pa.schema(as_text))


def _strict(text: str) -> str:
    """Python writes NaN and Infinity, which JSON lacks and Arrow refuses."""
    if not any(word in text for word in _NOT_JSON):
        return text
    return _STRING_OR_NOT_JSON.sub(lambda found: _NOT_JSON.get(found[0], found[0]), text)


def _objects_in_array(file: TextFile, progress: Progress) -> Iterator[str]:
    if file.size > MAX_ARRAY_BYTES:
        raise Refusal(
            f"One JSON array is read up to the limit of {MAX_ARRAY_BYTES // 2**20} MB. Save it as JSON Lines."
        )
    text = _without_remarks("".join(file.blocks()))
    decoder = json.JSONDecoder()
    start = text.index("{")
    try:
        while start < len(text):
            progress(start / len(text))
            end = decoder.raw_decode(text, start)[1]
            yield text[start:end]
            if not (joint := _AFTER_AN_OBJECT.match(text, end)):
                raise json.JSONDecodeError("Expecting a comma, or the end of the array", text, end)
            start = joint.end()
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The file is not whole JSON: {truncate(str(error), 120)}.") from None


def _without_times(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([each.with_type(_without_times(each.type)) for each in kind])
    if pa.types.is_list(kind):
        return pa.list_(_without_times(kind.value_type))
    return pa.string() if pa.types.is_timestamp(kind) else kind


def _refusal(message: str) -> Refusal:
    advice = "Write it in one way, with null for a missing value."
    if changed := _CHANGED_TYPE.search(message):
        return Refusal(
            f"{quoted(changed['name'])} is a JSON {changed['old']} in some rows, and a {changed['new']} in "
            f"others. {advice}"
        )
    if differs := _TYPES_OF_PIECES.search(message):
        return Refusal(
            f"{quoted(differs['name'])} is of another JSON type in some rows than in others. {advice}"
        )
    # Arrow counts rows from the start of a block, and not of the file.
    cause = re.sub(r"^.*(?:parse error|_ERROR): |\.  .*|\.? in row \d+$", "", message)
    return Refusal(f"The file is not JSON Lines, with one whole object on each line: {truncate(cause, 120)}.")
