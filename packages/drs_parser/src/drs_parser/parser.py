"""The DRS parser."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self

from drs_parser import pieces
from drs_parser.calibration import Calibration, Scaling
from drs_parser.inference import Analysis, Engine
from drs_parser.labels import Labels
from drs_parser.notation import to_2_2_0
from semparse_core import Document, ModelError, Release, Sentence, Token
from semparse_core.files import StrPath
from semparse_core.graph import to_drs
from semparse_core.splitting import split
from semparse_neural import Model, Subwords, open_backend, windows

if TYPE_CHECKING:
    from drs_parser.network import GraphNetwork

KIND = "DRS graph parser"
SHIPPED = Path(__file__).parent / "models" / "default"
_WORDS_AT_ONCE = 16_000


class DrsParser:
    """Gives each sentence a DRS, and each word a Penn Treebank tag.

    >>> document = DrsParser.load().parse("It rained.")
    >>> [clause.operator for clause in document.sentences[0].drs.clauses if clause.is_concept]
    ['entity', 'rain', 'time']
    """

    def __init__(
        self,
        engine: Engine,
        *,
        release: Release,
        calibration: Calibration | None = None,
        fingerprint: str = "",
    ) -> None:
        self._engine, self._calibration = engine, calibration
        self.release = release
        self.fingerprint = fingerprint
        """Identifies the model. The shipped one keeps it from release to release."""

    @classmethod
    def load(
        cls,
        model: StrPath | None = None,
        *,
        release: Release | None = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> Self:
        """Load the shipped model, or the one in a folder.

        `release` is the annotation scheme: by default, the newest that the model has.
        """
        opened = open_model(model)
        release = release or max(opened.card["releases"])
        if release not in opened.card["releases"]:
            known = " and ".join(opened.card["releases"])
            raise ModelError(f"{opened.folder}: was trained for --release {known}, not {release}")
        labels = Labels.load(opened.folder)
        backend = open_backend(
            opened, lambda: build_network(opened, labels), device=device, threads=threads
        )
        engine = Engine(backend, Subwords.load(opened.tokenizer), labels)
        lines = opened.card.get("calibration", {}).get(release)
        calibration = lines and Calibration(*(Scaling(*line) for line in lines))
        return cls(engine, release=release, calibration=calibration, fingerprint=opened.series)

    def parse(self, text: str | Document) -> Document:
        """Parse a text sentence by sentence. A Document keeps its words and sentences."""
        return next(self.parse_many([text]))

    def parse_many(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Parse lazily, in order and in batches. No result depends on the other texts."""
        if isinstance(texts, str):
            raise TypeError("parse_many takes an iterable of texts; use parse for one")
        documents = (split(text) if isinstance(text, str) else text for text in texts)
        for window in windows(documents, lambda item: len(item.tokens) + 1, _WORDS_AT_ONCE):
            sentences = self._sentences([s for document in window for s in document.sentences])
            for document in window:
                yield replace(document, sentences=tuple(islice(sentences, len(document.sentences))))

    def _sentences(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        cuts = [list(pieces.cut(sentence.tokens)) for sentence in sentences]
        analyses = self._analyses(piece for parts in cuts for piece in parts)
        for sentence, parts in zip(sentences, cuts, strict=True):
            graphs, tags = zip(*islice(analyses, len(parts)), strict=True)
            graph = pieces.join(parts, graphs, self.release)
            tokens = tuple(
                Token(token.text, token.start, token.end, tag)
                for token, tag in zip(
                    sentence.tokens, (t for row in tags for t in row), strict=True
                )
            )
            drs = to_2_2_0(graph) if self.release == "2.2.0" else to_drs(graph, self.release)
            yield Sentence(tokens, sentence.starts_paragraph, drs)

    def _analyses(self, parts: Iterable[Sequence[Token]]) -> Iterator[Analysis]:
        for window in windows(parts, len, 2 * _WORDS_AT_ONCE):
            for analysis in self._engine.analyse(window, self.release):
                if self._calibration:
                    self._calibration.apply(analysis.graph)
                yield analysis


def open_model(model: StrPath | None = None) -> Model:
    """`default` and `None` name the shipped model."""
    return Model.open(SHIPPED if model is None or model == "default" else model, kind=KIND)


def build_network(model: Model, labels: Labels) -> "GraphNetwork":
    """The torch network of a model's shape, without its weights."""
    from drs_parser.network import GraphNetwork
    from semparse_neural.torch import Encoder

    shape = model.card["network"]
    encoder = Encoder.from_config(shape["encoder"])
    return GraphNetwork(encoder, labels, width=shape["width"], layers=shape["layers"])
