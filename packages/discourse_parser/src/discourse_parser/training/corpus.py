"""What every training run has: documents, a scorer and an output folder."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from semparse_core import Document, OutputError
from semparse_core.formats import conll
from semparse_core.formats.conllu import Word


class Figures(NamedTuple):
    """Strict F1 scores, as fractions."""

    overall: float
    arguments: float
    connective: float

    @property
    def merit(self) -> float:
        """What checkpoints and thresholds are chosen by."""
        return (2 * self.overall + self.arguments + self.connective) / 4


Scorer = Callable[[Sequence[Document], Sequence[Document]], Figures]
"""Scores a system's documents against the gold ones."""


class Item(NamedTuple):
    """A document with its relations, and each sentence's CoNLL-U columns if it has them."""

    document: Document
    words: tuple[tuple[Word, ...], ...] = ()


@dataclass(frozen=True)
class Corpus:
    gold: Sequence[Item]
    dev: Sequence[Item]
    silver: Sequence[Item] = ()

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for part in (self.gold, self.dev, self.silver):
            digest.update(str(len(part)).encode())
            for document, _ in part:
                digest.update((document.text + conll.dumps([document])).encode())
        return digest.hexdigest()[:16]


@contextmanager
def writing_into(folder: Path) -> Iterator[Path]:
    """Report a failure to write in a model's folder in one line."""
    try:
        yield folder
    except OSError as error:
        raise OutputError(f"{folder}: cannot be written: {error.strerror}") from None
