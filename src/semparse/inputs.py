"""Reading the user's texts, one document at a time."""

import codecs
import csv
import io
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from semparse_core import Document, InputError
from semparse_core.files import decode, read_text
from semparse_core.formats import conllu

InputFormat = Literal["text", "conllu", "jsonl", "csv"]

LONGEST_DOCUMENT = 20_000_000
"""In characters: about six times War and Peace."""
STANDARD_INPUT = Path("-")
_MOST_TITLE_LINES = 20
_BY_SUFFIX: dict[str, InputFormat] = {
    ".conllu": "conllu",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
}


class Source(NamedTuple):
    id: str
    content: str | Document
    """A Document has its words and sentences already."""
    place: str
    """The file, and the line if it holds several documents."""


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """Files, folders, `-` and a literal text. With none of them, standard input."""

    paths: Sequence[Path] = ()
    text: str | None = None
    format: InputFormat | None = None
    encoding: str = "utf-8"
    text_field: str = "text"
    id_field: str = "id"

    def files(self) -> list[tuple[Path, str]]:
        """Each file with its id: its name, from any folder given, without the suffix."""
        found: list[tuple[Path, str]] = []
        for path in self.paths or ([STANDARD_INPUT] if self.text is None else []):
            if path == STANDARD_INPUT:
                found.append((path, "stdin"))
            elif path.is_dir():
                inside = sorted(
                    file.relative_to(path) for file in path.rglob("*") if file.is_file()
                )
                visible = (file for file in inside if not any(p[0] == "." for p in file.parts))
                found += [(path / file, file.with_suffix("").as_posix()) for file in visible]
            elif path.exists():
                found.append((path, path.stem))
            else:
                raise InputError("no such file or folder", path)
        uses = Counter(name for _, name in found)
        return [(path, name if uses[name] == 1 else path.as_posix()) for path, name in found]

    def read(self, files: Sequence[tuple[Path, str]]) -> Iterator[Source | InputError]:
        """The documents in order. One that cannot be read gives an error in its place."""
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise InputError(f"--encoding {self.encoding} is not a known encoding") from None
        if self.text and self.text.strip():
            yield _checked(Source("text", self.text, "--text"), self.encoding)
        for path, name in files:
            try:
                for item in self._read_file(path, name):
                    yield _checked(item, self.encoding) if isinstance(item, Source) else item
            except InputError as error:
                yield error

    def _read_file(self, path: Path, name: str) -> Iterator[Source | InputError]:
        form = self.format or _BY_SUFFIX.get(path.suffix.lower(), "text")
        place = "standard input" if path == STANDARD_INPUT else str(path)
        if form in ("jsonl", "csv"):
            with self._lines(path, place) as lines:
                yield from (self._jsonl if form == "jsonl" else self._csv)(lines, place, name)
            return
        if path == STANDARD_INPUT:
            text = decode(sys.stdin.buffer.read(), source=place, encoding=self.encoding)
        elif form == "text" and path.stat().st_size > 4 * LONGEST_DOCUMENT:
            raise InputError(_TOO_LONG, place)
        else:
            text = read_text(path, encoding=self.encoding)
        if form == "conllu":
            yield from (Source(item.id, item, place) for item in conllu.loads(text, source=place))
        elif text.strip():
            yield Source(name, text, place)

    @contextmanager
    def _lines(self, path: Path, place: str) -> Iterator[Iterator[str]]:
        """A bad byte becomes a lone surrogate, which `_checked` reports for its record alone."""
        try:
            with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as raw:
                stream = io.TextIOWrapper(raw, self.encoding, "surrogateescape", newline="")
                yield (line.removeprefix("\ufeff") for line in stream)
        except OSError as error:
            raise InputError(error.strerror or "cannot be read", place) from None
        except UnicodeError:
            raise InputError(_undecodable(self.encoding), place) from None

    def _jsonl(self, lines: Iterator[str], place: str, name: str) -> Iterator[Source | InputError]:
        for number, line in enumerate(lines, start=1):
            try:
                record = json.loads(line) if line.strip() else None
            except (ValueError, RecursionError) as error:
                cause = f"expected one JSON object a line: {getattr(error, 'msg', error)}"
                yield InputError(
                    cause if _is_decoded(line) else _undecodable(self.encoding), place, number
                )
                continue
            if isinstance(record, dict) and isinstance(record.get(self.text_field), str):
                identifier = record.get(self.id_field)
                identifier = f"{name}-{number}" if identifier is None else str(identifier)
                yield Source(identifier, record[self.text_field], f"{place}:{number}")
            elif line.strip():
                known = (
                    f"document {record[self.id_field]}: "
                    if isinstance(record, dict) and self.id_field in record
                    else ""
                )
                yield InputError(
                    f'{known}expected an object with a string "{self.text_field}"', place, number
                )

    def _csv_header(self, lines: Iterator[str], place: str) -> tuple[int, str, list[str]] | None:
        """The header's line number, delimiter and columns. Titles of one cell may stand above."""
        above: list[str] = []
        filled = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
        for number, line in islice(filled, _MOST_TITLE_LINES + 1):
            # Spreadsheets part cells by comma, semicolon or tab; the right one gives the column.
            for delimiter in sorted(",;\t", key=line.count, reverse=True):
                *titles, columns = (
                    [cell.strip().casefold() for cell in next(csv.reader([x], delimiter=delimiter))]
                    for x in (*above, line)
                )
                # A title has fewer cells than the table; other lines may be rows, not to be lost.
                most = min(len(columns) - 1, 1)
                if self.text_field.casefold() in columns and all(
                    sum(map(bool, title)) <= most for title in titles
                ):
                    return number, delimiter, columns
            above.append(line)
        if not above:
            return None
        cause = f'no column is named "{self.text_field}"; name the right one with --text-field'
        is_decoded = _is_decoded("".join(above))
        raise InputError(cause if is_decoded else _undecodable(self.encoding), place, 1)

    def _csv(self, lines: Iterator[str], place: str, name: str) -> Iterator[Source | InputError]:
        csv.field_size_limit(LONGEST_DOCUMENT)
        number = 1
        try:
            if not (header := self._csv_header(lines, place)):
                return
            header_line, delimiter, columns = header
            rows, number = csv.reader(lines, delimiter=delimiter, strict=True), header_line + 1
            for count, row in enumerate(rows, start=1):
                cells = dict(zip(columns, row, strict=False))
                filled = [bool(cell.strip()) for cell in row]
                if any(filled[len(columns) :]) or (
                    any(filled) and self.text_field.casefold() not in cells
                ):
                    cause = f"expected {len(columns)} cells, found {len(row)}"
                    yield InputError(
                        f"{cause}; a text that holds {delimiter!r} needs quotes", place, number
                    )
                elif any(filled):
                    identifier = cells.get(self.id_field.casefold()) or f"{name}-{count}"
                    yield Source(identifier, cells[self.text_field.casefold()], f"{place}:{number}")
                number = header_line + rows.line_num + 1
        except csv.Error as error:
            raise InputError(f"not valid CSV: {error}", place, number) from None


_TOO_LONG = f"a document may have {LONGEST_DOCUMENT:,} characters; divide this one"


def _undecodable(encoding: str) -> str:
    cause = f"the text is not valid {encoding}, or holds a NUL"
    return f"{cause}; name the file's encoding with --encoding"


def _is_decoded(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return "\0" not in text


def _checked(source: Source, encoding: str) -> Source | InputError:
    text = source.content if isinstance(source.content, str) else source.content.text
    if len(text) > LONGEST_DOCUMENT:
        return InputError(f"document {source.id}: {_TOO_LONG}", source.place)
    if not _is_decoded(text):
        return InputError(f"document {source.id}: {_undecodable(encoding)}", source.place)
    return source._replace(id=source.id.encode(errors="backslashreplace").decode())
