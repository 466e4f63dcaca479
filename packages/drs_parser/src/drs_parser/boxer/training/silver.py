"""Choosing texts for the graph parser to label, in place of the PMB's silver data.

python -m drs_parser.boxer.training.silver DATA > silver.txt.raw
"""

import gzip
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from drs_parser.training.corpora import HeldOut, Pmb, normalised, read_corpus
from semparse_core import InputError
from semparse_core.console import reporting_errors, warn
from semparse_core.files import decode, numbered_lines

_UNLABELLED = "unlabelled/*.txt.gz"
_KEPT_FOR_TIMING = 5000
"""The speed benchmark parses this many lines from the end of each unlabelled file."""
_ENOUGH = 40
"""A text is left out if each of its words has been chosen this often."""


def silver_texts(folder: Path) -> Iterator[str]:
    """PMB 5.1.0's training texts and the unlabelled ones, except those in any split of 2.2.0."""
    pmb = Pmb(folder)
    splits = (pmb.split("2.2.0", name) for name in ("train", "dev", "test"))
    known = HeldOut([entry for path in splits for entry in read_corpus(path)])
    later = read_corpus(pmb.split("5.1.0", "train"))
    unlabelled: list[str] = []
    taken: set[str] = set()
    for path in sorted(folder.glob(_UNLABELLED)):
        lines = _lines(path)
        unlabelled += lines[:-_KEPT_FOR_TIMING]
        taken.update(map(normalised, lines[-_KEPT_FOR_TIMING:]))
    Random(1).shuffle(unlabelled)
    counts: Counter[str] = Counter()
    for text, document_id in [
        *((entry.text, entry.document_id) for entry in later),
        *((text, None) for text in unlabelled),
    ]:
        words = re.findall(r"\w+", text.lower())
        is_wanted = document_id or any(counts[word] < _ENOUGH for word in words)
        if is_wanted and normalised(text) not in taken and not known.holds(text, document_id):
            taken.add(normalised(text))
            counts.update(words)
            yield text


def _lines(path: Path) -> list[str]:
    try:
        text = decode(gzip.decompress(path.read_bytes()), source=path)
    except (OSError, EOFError) as error:
        raise InputError(f"cannot be read: {error}", path) from None
    return [line for _, line in numbered_lines(text)]


@reporting_errors()
def main() -> None:
    if len(sys.argv) != 2:
        raise InputError("expected one argument, the folder of corpora")
    folder = Path(sys.argv[1])
    if not any(folder.glob(_UNLABELLED)):
        warn(f"{folder}: has no {_UNLABELLED}, so these are only PMB 5.1.0's training texts")
    sys.stdout.buffer.writelines(f"{text}\n".encode() for text in silver_texts(folder))


if __name__ == "__main__":
    main()
