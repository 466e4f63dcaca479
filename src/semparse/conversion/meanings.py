"""Converting DRSs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from semparse.conversion.sources import File
from semparse.views import drs_formats
from semparse.views.drs_formats import Meaning
from semparse_core import Document, Drs, InputError, OutputError, Sentence, Span, sbn_clauses
from semparse_core.alignment import with_texts
from semparse_core.files import read_text
from semparse_core.formats import clf, jsonl, penman, sbn
from semparse_core.referee import check, guess_release
from semparse_core.words import split_words
from semparse_evaluation import inputs

T = TypeVar("T")

_GRAPHS = ("sbn", "penman")
_LOSSES: dict[str, tuple[Callable[[Meaning], bool], tuple[str, ...]]] = {
    "alignments": (lambda m: any(c.spans for c in m.drs.clauses), (*_GRAPHS, "fol")),
    "confidences": (
        lambda m: any(c.confidence is not None for c in m.drs.clauses),
        ("clf", *_GRAPHS, "fol"),
    ),
    "presuppositions, which join the main box": (
        lambda m: any(c.fields[1:2] == ("PRESUPPOSITION",) for c in m.drs.clauses),
        _GRAPHS,
    ),
    "texts": (lambda m: bool(m.sentence), ("sbn", "fol")),
}


@dataclass(frozen=True)
class Item:
    """A DRS as its file gave it. A graph that clauses cannot hold may still be written as one."""

    id: str
    line: int | None
    content: Meaning | Callable[[], sbn.SbnGraph]
    text: str = ""

    def meaning(self) -> Meaning:
        if isinstance(self.content, Meaning):
            return self.content
        return Meaning(sbn_clauses.to_drs(self.content()), self.text, Span(0, len(self.text)))

    def written(self, format: str, *, width: int = 100, colour: bool = False) -> str:
        if format in _GRAPHS and callable(self.content):
            graph = self.content()
            return sbn.dumps(graph) + "\n" if format == "sbn" else penman.dumps(graph, self.text)
        item = self.meaning()
        if format == "json":
            sentence = Sentence(tuple(split_words(item.text)), True, item.drs)
            return jsonl.dumps(Document(self.id, item.text, (sentence,)))
        if format in (*_GRAPHS, "fol") and (
            problem := check(item.drs, item.drs.release or "5.1.0")
        ):
            raise InputError(f"ill-formed: {problem.reason}")
        return drs_formats.write_one(item, format, width=width, colour=colour)


def read(file: File, texts: Path | None, encoding: str, warn: Callable[[str], None]) -> list[Item]:
    """`texts` has a text for each DRS. By default it is `FILE.raw`, if there is one."""
    if file.format == "json":
        return [
            Item(document.id, None, meaning)
            for document in jsonl.loads(file.text, source=file.path)
            for meaning in drs_formats.from_document(document)
        ]
    beside = file.path.with_name(f"{file.path.name}.raw")
    texts = texts or (beside if beside.is_file() else None)

    def paired(drss: Sequence[Drs]) -> list[tuple[str, Drs]]:
        return with_texts(drss, read_text(texts, encoding=encoding), source=texts) if texts else []

    if file.format == "clf":
        return list(_clauses(file, paired, warn))
    if file.format == "sbn":
        entries = inputs.read_graphs(inputs.File(file.path, file.text, "sbn"))
        graphs = [(e.document_id, e.line, partial(sbn.parse, e.sbn), e.text) for e in entries]
    else:
        found = penman.loads_entries(file.text)
        graphs = [(None, e.line, partial(penman.parse, e.penman), e.text) for e in found]
    given = [text for text, _ in paired([Drs(())] * len(graphs))]
    return [
        Item(name or _numbered(file, n), line, graph, given[n] if given else text or "")
        for n, (name, line, graph, text) in enumerate(graphs)
    ]


def _numbered(file: File, index: int) -> str:
    return f"{file.path.stem}-{index + 1}"


def _clauses(
    file: File,
    paired: Callable[[Sequence[Drs]], list[tuple[str, Drs]]],
    warn: Callable[[str], None],
) -> Iterator[Item]:
    entries = list(clf.loads_entries(file.text))
    # Clauses that fit several releases are read as the newest, which SBN can hold.
    is_newest = not any(check(entry.drs, "5.1.0") for entry in entries)
    release = "5.1.0" if is_newest else guess_release(entry.drs for entry in entries)
    drss = [replace(entry.drs, release=release) for entry in entries]
    pairs = paired(drss)
    if not pairs and any(clause.spans for drs in drss for clause in drs.clauses):
        warn(
            f"{file.path}: its alignments are left out; give the text that they index with --texts"
        )
    for index, (entry, drs) in enumerate(zip(entries, drss, strict=True)):
        text, drs = pairs[index] if pairs else (entry.text or "", drs)
        clauses = (
            replace(c, spans=tuple(s for s in c.spans if pairs and s.start <= s.end <= len(text)))
            for c in drs.clauses
        )
        meaning = Meaning(replace(drs, clauses=tuple(clauses)), text, Span(0, len(text)))
        yield Item(entry.document_id or _numbered(file, index), drs.clauses[0].line, meaning)


def check_scheme(file: File, items: Sequence[Item], format: str) -> None:
    """Refuse a file in one line, where each of its DRSs would be refused alike."""
    releases = {i.content.drs.release if isinstance(i.content, Meaning) else None for i in items}
    if format in _GRAPHS and releases == {"2.2.0"}:
        raise InputError("SBN cannot hold the scheme of PMB 2.2.0", file.path)


def losses(items: Sequence[Item], format: str) -> list[str]:
    """What these DRSs have and the format cannot hold."""
    meanings = [
        i.content if isinstance(i.content, Meaning) else Meaning(Drs(()), i.text, Span(0, 1))
        for i in items
    ]
    return [
        name for name, (has, lost) in _LOSSES.items() if format in lost and any(map(has, meanings))
    ]


def attempt(file: File, item: Item, step: Callable[[Item], T]) -> T | InputError:
    """The step's result, or an error that says where the DRS stands."""
    try:
        return step(item)
    except (InputError, OutputError) as error:
        cause = str(error) if item.line else f"document {item.id}: {error}"
        return InputError(cause, file.path, item.line)
