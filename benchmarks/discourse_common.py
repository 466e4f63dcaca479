"""What the discourse benchmarks share: options, the command, stored DRSs, scores and tables."""

import argparse
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from drs_parser import DrsParser
from drs_parser.parser import open_model
from semfeatures import SemanticFeatures
from semparse_core import Document
from semparse_core.files import write_text
from semparse_core.formats import jsonl
from semparse_evaluation import Counts, DiscourseScore, score_discourse
from semparse_evaluation.counts import Average
from semparse_evaluation.discourse.score import Scorer

SPLITS = ("dev", "test")


def command_line(
    description: str | None, *, splits: bool = False, cache: bool = False
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    if splits:
        parser.add_argument("--splits", nargs="+", choices=SPLITS, default=SPLITS)
    if cache:
        parser.add_argument("--cache", type=Path, help="a folder that keeps the parsed DRSs")
    return parser


def semparse(*arguments: object) -> None:
    """Run the command as a user would. A failure on any document stops the benchmark."""
    subprocess.run([sys.executable, "-m", "semparse", *map(str, arguments)], check=True)


@dataclass(frozen=True)
class StoredDrss:
    """The shipped DRS parser, which parses each document once and then reads it from a folder."""

    parser: DrsParser
    folder: Path

    @property
    def fingerprint(self) -> str:
        return self.parser.fingerprint

    def parse_many(self, documents: Iterable[Document]) -> Iterator[Document]:
        folder = self.folder / open_model().fingerprint
        folder.mkdir(parents=True, exist_ok=True)
        for document in documents:
            path = folder / f"{document.id}.json"
            if not path.exists():
                with write_text(path) as stream:
                    stream.write(jsonl.dumps(self.parser.parse(replace(document, relations=None))))
            yield replace(document, sentences=jsonl.load(path)[0].sentences)


def semantic_features(cache: Path | None) -> SemanticFeatures:
    parser = DrsParser.load(threads=1)
    return SemanticFeatures(StoredDrss(parser, cache) if cache else parser)


def scored(
    system: Iterable[Document], gold: Iterable[Document], scorer: Scorer = "strict"
) -> DiscourseScore:
    ours, theirs = ({d.id: d.relations or () for d in side} for side in (system, gold))
    return score_discourse(ours, theirs, scorer=scorer)


def precision_recall_f1(counts: Counts | Average) -> list[float]:
    return [counts.precision, counts.recall, counts.f1]


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print in Markdown, with fractions as percentages."""
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
