"""The work on one chunk, wherever it runs."""

from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from semparse import __version__
from semparse.batch.chunks import Chunk, Part
from semparse.jobs import Analyser, Job
from semparse_core import InputError, ModelError, SemparseError

_loading = Lock()


class Written(NamedTuple):
    """A document, or a part of one, in the output format."""

    id: str
    text: str


def identity(job: Job) -> str:
    """What a worker must have in common with the process that gives it work."""
    return f"{__version__} {job.fingerprint()}"


@lru_cache(maxsize=2)
def _analyser(job: Job, expected: str, threads: int) -> Analyser:
    if identity(job) != expected:
        raise ModelError("a worker has another model or another version of semparse")
    return job.load(threads)


def process(job: Job, expected: str, threads: int, chunk: Chunk) -> list[Written | InputError]:
    """A result or an error for each item, in order. Each process loads the models once."""
    parts = [part for part in chunk if isinstance(part, Part)]
    if not parts:
        return [error for error in chunk if isinstance(error, InputError)]
    with _loading:
        analyse = _analyser(job, expected, threads)
    results = iter(attempt(job, analyse, parts))
    return [next(results) if isinstance(item, Part) else item for item in chunk]


def attempt(job: Job, analyse: Analyser, parts: list[Part]) -> list[Written | InputError]:
    """A result or an error for each part."""
    try:
        documents = analyse([part.document(job) for part in parts])
        return [
            Written(document.id, job.write(document, first=part.first, last=part.last))
            for part, document in zip(parts, documents, strict=True)
        ]
    except ModelError:
        raise
    except Exception as error:  # No document, however odd, may cost the others their results.
        if len(parts) > 1:
            return [result for part in parts for result in attempt(job, analyse, [part])]
        (part,) = parts
        cause = str(error) if isinstance(error, SemparseError) else f"cannot be parsed: {error!r}"
        failure = InputError(f"document {part.source.id}: {cause}", part.source.place)
        if part.first and part.last:
            return [failure]
        # Its other parts are being written, and without this one they would mislead.
        raise failure from None
