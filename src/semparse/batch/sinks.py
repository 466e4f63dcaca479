"""Where results go: a stream, a file that can be resumed, or a folder."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from urllib.parse import quote

from semparse.batch.worker import Written
from semparse.views.framing import Frame
from semparse_core import OutputError
from semparse_core.files import write_text

JOURNAL_VERSION = 2


class Target(NamedTuple):
    """A file, a folder that gets a file for each document, or with no path, standard output."""

    path: Path | None = None
    is_folder: bool = False

    def __str__(self) -> str:
        return str(self.path or "standard output")


class Finished(NamedTuple):
    """A chunk whose results are on disk."""

    digest: str
    size: int
    """Of the output so far, in bytes."""
    failures: list[str]


class Sink:
    """Takes each chunk's results in order. The header and footer frame any that there are."""

    finished: Sequence[Finished] = ()
    """What an earlier run did."""

    def __init__(self, frame: Frame, stream: BinaryIO) -> None:
        self._frame, self._stream, self._size = frame, stream, 0

    def add(self, digest: str, results: Sequence[Written], failures: list[str]) -> None:
        if self._frame.holds_one and len(results) + bool(self._size) > 1:
            raise OutputError(f"{self._frame.format} holds one document; give -o a folder: -o out/")
        for result in results:
            self._write(("" if self._size else self._frame.header()) + result.text)
        self._stream.flush()

    def close(self, *, complete: bool) -> None:
        if self._size:
            self._write(self._frame.footer())
        self._stream.flush()

    def _write(self, text: str) -> None:
        self._size += self._stream.write(text.encode())


class FolderSink(Sink):
    """A file for each document, named after its id."""

    def __init__(self, frame: Frame, folder: Path, inputs: set[Path]) -> None:
        self._frame, self._folder = frame, folder
        self._taken = set(inputs)

    def add(self, digest: str, results: Sequence[Written], failures: list[str]) -> None:
        for result in results:
            path = self._folder / f"{quote(result.id, safe=' ')}.{self._frame.format}"
            if path.resolve() in self._taken:
                raise OutputError(f"{path}: is an input, or the result of another document")
            self._taken.add(path.resolve())
            self._folder.mkdir(parents=True, exist_ok=True)
            with write_text(path) as stream:
                stream.write(self._frame.header() + result.text + self._frame.footer())

    def close(self, *, complete: bool) -> None:
        return


class FileSink(Sink):
    """Writes beside the target, notes each chunk in a journal, and moves the file in at the end."""

    def __init__(self, frame: Frame, target: Path, stream: BinaryIO, journal: BinaryIO) -> None:
        super().__init__(frame, stream)
        self._target, self._journal = target, journal
        self.has_progress = False

    def start(self, signature: str, *, resume: bool) -> None:
        self._journal.seek(0)
        # A line that a kill cut short has no end, and does not count.
        lines = [line for line in self._journal if line.endswith(b"\n")]
        header = {"format_version": JOURNAL_VERSION, "run": signature}
        self.has_progress = len(lines) > 1
        if not self.has_progress:
            self._journal.truncate(0)
            self._note(header)
        else:
            self.finished = self._read_journal(lines, header, resume)
            self._size = self.finished[-1].size
            self._journal.truncate(sum(map(len, lines)))
        self._stream.truncate(self._size)

    def _read_journal(self, lines: list[bytes], header: object, resume: bool) -> list[Finished]:
        remedy = f"to start again, delete {self._journal.name}"
        if not resume:
            raise OutputError(f"{self._target}: a run is unfinished; add --resume, or {remedy}")
        try:
            found = _migrated(json.loads(lines[0]))
            finished = [Finished(*json.loads(line)) for line in lines[1:]]
        except (ValueError, TypeError, KeyError, AttributeError):
            raise OutputError(f"{self._target}: its journal is damaged; {remedy}") from None
        if found != header:
            raise OutputError(f"{self._target}: was begun with other options or models; {remedy}")
        if finished[-1].size > self._stream.seek(0, os.SEEK_END):
            raise OutputError(f"{self._target}: the unfinished output is missing; {remedy}")
        return finished

    def add(self, digest: str, results: Sequence[Written], failures: list[str]) -> None:
        super().add(digest, results, failures)
        os.fsync(self._stream.fileno())
        self._note(Finished(digest, self._size, failures))
        self.has_progress = self._size > 0

    def close(self, *, complete: bool) -> None:
        """Results that lack a document do not take the place of an earlier file."""
        super().close(complete=complete)
        self._stream.close()
        target = self._target
        if not complete and target.exists():
            target = target.with_name(f"{target.stem}.incomplete{target.suffix}")
        elif target.exists():
            shutil.copymode(target, self._stream.name)
        if complete or self._size:
            Path(self._stream.name).replace(target)
        self.has_progress = False
        if self._size and target != self._target:
            raise OutputError(
                f"{self._target} is kept as it was; the other results are in {target}"
            )

    def _note(self, entry: Any) -> None:
        self._journal.write(json.dumps(entry).encode() + b"\n")
        self._journal.flush()


def _migrated(header: dict[str, Any]) -> dict[str, Any]:
    """A journal's first line. Version 1 also named the release, which no longer has to match."""
    if header["format_version"] == 1:
        return {"format_version": 2, "run": header["run"].replace(" 0.1.0 ", " ")}
    return header


@contextmanager
def open_sink(
    frame: Frame, target: Target, inputs: set[Path], *, signature: str = "", resume: bool = False
) -> Iterator[Sink]:
    """None of `inputs` is overwritten. A run resumes only with the `signature` it began with."""
    path = target.path
    try:
        if path is None:
            yield Sink(frame, sys.stdout.buffer)
        elif target.is_folder:
            yield FolderSink(frame, path, inputs)
        elif path.exists() and not path.is_file():  # A device or a named pipe.
            with path.open("wb") as stream:
                yield Sink(frame, stream)
        elif path.resolve() in inputs:
            raise OutputError(f"{path}: is among the inputs, and would be overwritten")
        elif not path.parent.is_dir():
            raise OutputError(f"{path}: there is no folder {path.parent}")
        else:
            with _file_sink(frame, path.resolve(), signature, resume=resume) as sink:
                yield sink
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{target}: cannot be written: {error.strerror}") from None


@contextmanager
def _file_sink(frame: Frame, target: Path, signature: str, *, resume: bool) -> Iterator[FileSink]:
    from filelock import FileLock, Timeout

    partial, journal_path, lock = (
        target.with_name(f".{target.name}.{ending}") for ending in ("part", "resume", "lock")
    )
    try:
        with FileLock(lock, blocking=False):
            sink = None
            try:
                with partial.open("ab") as stream, journal_path.open("a+b") as journal:
                    sink = FileSink(frame, target, stream, journal)
                    sink.start(signature, resume=resume)
                    yield sink
            finally:
                if sink and not sink.has_progress:
                    partial.unlink(missing_ok=True)
                    journal_path.unlink()
                lock.unlink(missing_ok=True)
    except Timeout:
        raise OutputError(f"{target}: another run is writing it") from None
