"""The job of `semparse discourse`."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from semparse.jobs import Analyser, Job
from semparse.jobs.drs import drs_fingerprint
from semparse.views import relation_formats, tables
from semparse_core import Document, ModelError

if TYPE_CHECKING:
    from discourse_parser import DiscourseParser
    from discourse_parser.pipeline import Pipeline


@dataclass(frozen=True, kw_only=True)
class DiscourseJob(Job):
    with_features: bool = False
    drs_model: str | None = None
    only_connectives: bool = False
    sense_depth: int = 3
    convention: Literal["gdtb", "conll"] = "gdtb"

    columns = tables.RELATION_COLUMNS

    def fingerprint(self) -> str:
        from discourse_parser.shipped import SERIES, model_folder
        from semparse_neural import hash_files

        folder = model_folder(self.model)
        # The card holds a hash of the network's weights, so the small files stand for all.
        files = sorted(path for path in folder.glob("*.*") if path.stat().st_size < 1 << 22)
        if not files:
            raise ModelError(f"{folder}: not a model folder; `semparse train discourse` makes one")
        own = SERIES.get(self.model or "default") or hash_files(files)
        return f"{drs_fingerprint(self.drs_model)} {own}" if self.with_features else own

    def parser(self, threads: int | None = None) -> "DiscourseParser | Pipeline":
        from discourse_parser import DiscourseParser
        from discourse_parser.shipped import is_pipeline, model_folder

        features = None
        if self.with_features:
            from drs_parser import DrsParser
            from semfeatures import SemanticFeatures

            features = SemanticFeatures(
                DrsParser.load(self.drs_model, device=self.device, threads=threads)
            )
        if self.model and is_pipeline(model_folder(self.model)):
            from discourse_parser.pipeline import Pipeline

            return Pipeline.load(self.model, features=features)
        return DiscourseParser.load(
            self.model, device=self.device, threads=threads, features=features
        )

    def load(self, threads: int) -> Analyser:
        return partial(self.parser(threads).parse_many, only_connectives=self.only_connectives)

    def converted(self, document: Document, *, arguments: bool = True) -> Document:
        """The document in the convention, and at the depth, that were asked for."""
        from discourse_parser.conventions import as_conll, with_sense_depth

        if self.convention == "conll":
            document = as_conll(document, arguments=arguments)
        return with_sense_depth(document, self.sense_depth)

    def write(self, document: Document, *, first: bool = True, last: bool = True) -> str:
        if self.format != "disrpt":  # Its tags hold neither senses nor arguments.
            document = self.converted(document)
        return relation_formats.write(document, self.format, width=self.width, colour=self.colour)
