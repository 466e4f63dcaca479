"""The jobs of `semparse drs` and `semparse features`."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from semparse.jobs import Analyser, Job
from semparse.views import drs_formats, tables
from semparse_core import Document, ModelError, Release
from semparse_core.formats import jsonl

if TYPE_CHECKING:
    from drs_parser import DrsParser
    from drs_parser.boxer import NeuralBoxer


def drs_fingerprint(model: str | None) -> str:
    from drs_parser.shipped import open_any

    return open_any(model).series


@dataclass(frozen=True, kw_only=True)
class DrsJob(Job):
    release: Release | None = None

    def fingerprint(self) -> str:
        return drs_fingerprint(self.model)

    def parser(self, threads: int) -> "DrsParser | NeuralBoxer":
        from drs_parser import load

        parser = load(self.model, release=self.release, device=self.device, threads=threads)
        if self.format in ("sbn", "penman") and parser.release == "2.2.0":
            raise ModelError(f"{self.format} needs a model of release 5.1.0")
        return parser

    def load(self, threads: int) -> Analyser:
        return self.parser(threads).parse_many

    @property
    def is_divisible(self) -> bool:
        return self.format in ("json", "clf", "sbn", "boxes")

    def write(self, document: Document, *, first: bool = True, last: bool = True) -> str:
        if self.format == "json":
            return jsonl.dumps_part(document, first=first, last=last)
        items = drs_formats.from_document(document)
        return drs_formats.write(
            items, self.format, title=document.id, width=self.width, colour=self.colour
        )


@dataclass(frozen=True, kw_only=True)
class FeaturesJob(DrsJob):
    columns = tables.EVENT_COLUMNS

    @property
    def is_divisible(self) -> bool:
        return False

    def write(self, document: Document, *, first: bool = True, last: bool = True) -> str:
        from semfeatures import events

        found = events(document)
        if self.format == "json":
            record = {"format_version": jsonl.FORMAT_VERSION, "id": document.id}
            return jsonl.json_line({**record, "events": list(map(asdict, found))})
        if self.format == "csv":
            return tables.csv_rows(tables.event_rows(document, found))
        from semparse.views import terminal

        return terminal.render(terminal.events(document, found), self.width, self.colour)
