"""Opens a text file, gzipped or not, and finds its encoding."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from engine.data import limits
from engine.data.readers.header import ROWS_LOOKED_AT
from engine.formatting import quoted
from engine.progress import Progress
from engine.refusal import EmptyTable, Refusal, Remedy

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
"""Those found without being told. A table has too few accents to tell one code page from another."""

_BLOCK = 2**20
_CONTROLS = b"\x01\x02\x03\x1a\x1b\x1c\x1d\x1e\x1f"
"""Separators and end marks, which chardet would take for binary data."""
_GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class TextFile:
    """A text file, with its unpacked size and its encoding."""

    path: Path
    is_gzipped: bool
    size: int
    """In bytes, unpacked."""
    encoding: str
    is_ascii: bool
    last_quote: int
    """The position of the last quotation mark, in bytes, or −1."""

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    def head(self, lines_skipped: int) -> str:
        """Enough of the start to find the table's layout."""
        head = ""
        lines = 0
        for block in self.blocks(_BLOCK // 8):
            head += block
            lines += max(block.count("\n"), block.count("\r"))
            if lines > lines_skipped + ROWS_LOOKED_AT or len(head) > 2 * limits.LONGEST_ROW:
                break
        return head

    @contextmanager
    def stream(self) -> Iterator[pa.NativeFile]:
        """Opens its unpacked bytes."""
        with pa.OSFile(str(self.path)) as raw, _unpacked(raw, self.is_gzipped) as stream:
            yield stream

    def blocks(self, size: int = _BLOCK) -> Iterator[str]:
        """The decoded text, piece by piece."""
        decoder = codecs.getincrementaldecoder("utf-8-sig" if self.encoding == "utf-8" else self.encoding)()
        line = 1
        with self.stream() as stream:
            try:
                while block := stream.read(size):
                    text = decoder.decode(block)
                    line += text.count("\n")
                    yield text
                decoder.decode(b"", final=True)
            except UnicodeError as error:
                if isinstance(error, UnicodeDecodeError):
                    line += error.object[: error.start].count(b"\n")
                raise Refusal(
                    f"The text on line {line} is not {self.encoding.upper()}.", Remedy.ENCODING
                ) from None

    def runs_of_lines(self, progress: Progress) -> Iterator[tuple[int, str]]:
        """Each with its first line's number. Line feeds alone part the lines, and the last one has none."""
        first = 1
        done = 0
        rest = ""
        for block in self.blocks():
            progress(min(1.0, done / self.size))
            done += len(block)
            # A closing return waits for its line feed.
            text = (rest + block).removesuffix("\r")
            waiting = "\r" if (rest + block).endswith("\r") else ""
            lines, joint, rest = text.replace("\r\n", "\n").replace("\r", "\n").rpartition("\n")
            if joint:
                yield first, lines
                first += lines.count("\n") + 1
            if len(rest := rest + waiting) > limits.LONGEST_ROW:
                raise limits.row_too_long(first)
        yield first, rest.removesuffix("\r")


def check_head(file: TextFile, head: str) -> None:
    """Refuses binary data, and a line that is past the limit."""
    if "\0" in head:
        raise _not_text(file.path)
    if len(head) > limits.LONGEST_ROW:
        for number, line in enumerate(io.StringIO(head, newline=""), start=1):
            if len(line) > limits.LONGEST_ROW:
                raise limits.row_too_long(number)


def open_text(path: Path, encoding: str | None, progress: Progress) -> TextFile:
    """Checks a text file's size, and finds its encoding unless that is given."""
    with path.open("rb") as file:
        is_gzipped = file.read(2) == _GZIP
    packed_size = path.stat().st_size
    limits.check_size(packed_size)
    size = 0
    beyond_ascii = b""
    line_ends = 0
    may_be_too_long = False
    last_quote = -1
    with pa.OSFile(str(path)) as raw, _unpacked(raw, is_gzipped) as stream:
        while block := stream.read(_BLOCK):
            size += len(block)
            if size == len(block) or may_be_too_long:
                # Counting is slow, so it goes on only where the first lines' length calls for it.
                line_ends += block.count(b"\n")
                may_be_too_long |= is_gzipped or line_ends * packed_size > limits.MAX_ROWS * size
                limits.check_shape(line_ends - ROWS_LOOKED_AT, 0)
            limits.check_size(size)
            limits.check_packing(size, raw.tell())
            progress(min(1.0, raw.tell() / packed_size))
            if b'"' in block:
                last_quote = size - len(block) + block.rindex(b'"')
            # ASCII says nothing of the encoding, and the first accent may be in the last row.
            if len(beyond_ascii) <= _BLOCK and (beyond_ascii or not block.isascii()):
                beyond_ascii += block
    if not size:
        raise EmptyTable("The file is empty.")
    encoding = encoding or (_detected(beyond_ascii) if beyond_ascii else "utf-8")
    if encoding is None:
        raise _not_text(path)
    return TextFile(path, is_gzipped, size, _codec(encoding), not beyond_ascii, last_quote)


def _not_text(path: Path) -> Refusal:
    return Refusal(
        f"{quoted(path.name)} holds binary data, or is UTF-16 without a byte-order mark. If it is in a "
        "program's own format, save its data as CSV, Excel or Parquet.",
        Remedy.ENCODING,
    )


def _unpacked(raw: pa.NativeFile, is_gzipped: bool) -> pa.NativeFile:
    return pa.CompressedInputStream(raw, "gzip") if is_gzipped else raw


def _detected(beyond_ascii: bytes) -> str | None:
    import chardet

    text = beyond_ascii.translate(None, _CONTROLS)
    return chardet.detect(text, max_bytes=2 * _BLOCK, include_encodings=ENCODINGS)["encoding"]


def _codec(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise Refusal(f'There is no encoding called "{name}".', Remedy.ENCODING) from None
    return codecs.lookup(name).name.removesuffix("-sig")
