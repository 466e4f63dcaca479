"""From a file in one format to text in another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from semparse.batch.worker import Written
from semparse.conversion import meanings, relations
from semparse.conversion.sources import MEANINGS, RELATIONS, File, open_source
from semparse.views import relation_formats
from semparse.views.drs_formats import Meaning
from semparse_core import Document, InputError
from semparse_core.formats import jsonl
from semparse_evaluation.discourse.tokens import files_in

_FOR_MEANINGS = (*MEANINGS, "boxes", "fol", "svg", "latex")
_FOR_RELATIONS = (*RELATIONS, "table")


@dataclass(frozen=True, kw_only=True)
class Conversion:
    format: str
    texts: Path | None = None
    gold: Path | None = None
    tokenised: bool = False
    encoding: str = "utf-8"
    width: int = 100
    colour: bool = False
    warn: Callable[[str], None]

    def __call__(self, path: Path) -> list[Written | InputError]:
        """Each document or DRS in the format, or the reason why it cannot be written."""
        files = self._open(path)
        found = {file.format for file in files} - {""}
        if found <= {"json"}:
            return list(self._from_json(files))
        is_meaning = not found.isdisjoint(MEANINGS)
        if self.format in (_FOR_RELATIONS if is_meaning else _FOR_MEANINGS) or len(found) > 1:
            raise InputError(f"{' and '.join(sorted(found))} cannot become {self.format}", path)
        if is_meaning:
            return [result for file in files for result in self._meanings(file)]
        texts = self._texts()
        need_texts = self.format != "conll"
        return list(self._relations(relations.read(files, texts, need_texts=need_texts), texts))

    def _open(self, path: Path) -> list[File]:
        files = (file for file in files_in(path) if file == path or file.suffix != ".raw")
        return [open_source(file, self.encoding) for file in files]

    def _texts(self) -> dict[str, Document] | None:
        if self.texts is None:
            return None
        return relations.read_texts(self.texts, encoding=self.encoding, tokenised=self.tokenised)

    def _from_json(self, files: Sequence[File]) -> Iterator[Written | InputError]:
        """Our JSON may hold DRSs, relations or both."""
        for file in files:
            documents = jsonl.loads(file.text, source=file.path)
            has_drss = any(s.drs for document in documents for s in document.sentences)
            has_relations = any(document.relations is not None for document in documents)
            if self.format == "json" or not documents:
                yield from (Written(document.id, jsonl.dumps(document)) for document in documents)
            elif self.format == "html" and self.gold is None:
                from semparse.views.html.page import sections

                yield from (Written(document.id, sections(document)) for document in documents)
            elif has_relations and self.format not in _FOR_MEANINGS and not self._gold_has_drss():
                yield from self._relations(documents, self._texts())
            elif has_drss and self.format not in _FOR_RELATIONS:
                self._say_lost(["discourse relations"] * has_relations)
                yield from self._meanings(file)
            else:
                missing = "discourse relations" if self.format in _FOR_RELATIONS else "DRSs"
                raise InputError(f"has no {missing}", file.path)

    def _gold_has_drss(self) -> bool:
        return self.gold is not None and self._open(self.gold)[0].format in MEANINGS

    def _say_lost(self, lost: list[str]) -> None:
        if lost:
            self.warn(f"{self.format} cannot hold: {'; '.join(lost)}")

    def _meanings(self, file: File) -> Iterator[Written | InputError]:
        items = meanings.read(file, self.texts, self.encoding, self.warn) if file.format else []
        meanings.check_scheme(file, items, self.format)
        self._say_lost(meanings.losses(items, self.format))
        if self.format == "html":
            yield from self._drawn(file, items)
            return
        for item in items:
            yield meanings.attempt(
                file,
                item,
                lambda i: Written(
                    i.id, i.written(self.format, width=self.width, colour=self.colour)
                ),
            )

    def _drawn(self, file: File, items: list[meanings.Item]) -> Iterator[Written | InputError]:
        from semparse.views.html import boxes

        sides = [(file, items)]
        if self.gold:
            gold = open_source(self.gold, self.encoding)
            if gold.format not in ("json", *MEANINGS):
                raise InputError("has no DRSs", self.gold)
            sides.append((gold, meanings.read(gold, self.texts, self.encoding, self.warn)))
            if len(sides[1][1]) != len(items):
                cause = f"{len(items)} DRSs, but {self.gold} has {len(sides[1][1])}"
                raise InputError(cause, file.path)
        columns = [[meanings.attempt(f, i, meanings.Item.meaning) for i in its] for f, its in sides]
        rows: list[list[Meaning]] = []
        for row in zip(*columns, strict=True):
            yield from (error for error in row if isinstance(error, InputError))
            if len(drawn := [item for item in row if isinstance(item, Meaning)]) == len(row):
                rows.append(drawn)
        ours, theirs = [row[0] for row in rows], [row[-1] for row in rows] if self.gold else None
        if rows:
            yield Written(file.path.stem, boxes.section(file.path.name, ours, theirs))

    def _relations(
        self, documents: list[Document], texts: dict[str, Document] | None
    ) -> Iterator[Written]:
        self._say_lost(relations.losses(documents, self.format))
        if self.gold:
            from semparse.views.html.relations import section

            known = texts or {document.id: document for document in documents}
            found = relations.read(self._open(self.gold), known, need_texts=True)
            gold = {document.id: document for document in found}
            if len(found) == len(documents) == 1:
                gold = {documents[0].id: found[0]}
            for document in documents:
                theirs = relations.gold_for(document, gold, self.gold)
                yield Written(document.id, section(document, theirs))
            return
        for document in documents:
            text = relation_formats.write(
                document, self.format, width=self.width, colour=self.colour
            )
            yield Written(document.id, text)
