"""What every score is made of: counts for each item, added up late."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

VERSION = "0.2.0"


class Counts(NamedTuple):
    """How many things matched, how many the system produced, and how many the gold has.

    >>> Counts(3, 4, 6).f1
    0.6
    """

    matched: int = 0
    produced: int = 0
    gold: int = 0
    when_empty: float = 0.0
    """The precision or recall of nothing: 1 in the CoNLL scorers, 0 in the others."""

    @property
    def precision(self) -> float:
        return self.matched / self.produced if self.produced else self.when_empty

    @property
    def recall(self) -> float:
        return self.matched / self.gold if self.gold else self.when_empty

    @property
    def f1(self) -> float:
        return harmonic_mean(self.precision, self.recall)

    def to_dict(self) -> dict[str, float]:
        names = ("precision", "recall", "f1", "matched", "produced", "gold")
        return {name: getattr(self, name) for name in names}


class Average(NamedTuple):
    """Figures averaged over labels or documents, so that `f1` need not follow from the others."""

    precision: float
    recall: float
    f1: float


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def total(counts: Iterable[Counts], when_empty: float = 0.0) -> Counts:
    matched = produced = gold = 0
    for item in counts:
        matched += item.matched
        produced += item.produced
        gold += item.gold
    return Counts(matched, produced, gold, when_empty)


def tabulate(
    matched: Counter[str], produced: Counter[str], gold: Counter[str], *, when_empty: float = 0.0
) -> dict[str, Counts]:
    """The counts of each label that either side has, in alphabetical order."""
    labels = sorted(produced | gold)
    return {key: Counts(matched[key], produced[key], gold[key], when_empty) for key in labels}


def average(counts: Sequence[Counts], weights: Sequence[int] | None = None) -> Average:
    weights = weights or [1] * len(counts)
    weighted = list(zip(counts, weights, strict=True))
    size = sum(weights) or 1
    return Average(
        sum(item.precision * weight for item, weight in weighted) / size,
        sum(item.recall * weight for item, weight in weighted) / size,
        sum(item.f1 * weight for item, weight in weighted) / size,
    )


@dataclass(frozen=True)
class Sample:
    """A score's headline figure, as a function of sums over independent items."""

    items: Mapping[Hashable, tuple[float, ...]]
    statistic: Callable[[Sequence[float]], float]


def pooled_f1(items: Mapping[Hashable, Counts], when_empty: float = 0.0) -> Sample:
    """The F1 of the items' counts added up."""

    def statistic(sums: Sequence[float]) -> float:
        return Counts(int(sums[0]), int(sums[1]), int(sums[2]), when_empty).f1

    return Sample({key: counts[:3] for key, counts in items.items()}, statistic)


def make_signature(metric: str, **settings: object) -> str:
    """All that a reader needs to repeat a score.

    >>> make_signature("smatch", compat=True)
    'smatch|compat:yes|version:0.2.0'
    """
    parts = [metric]
    for name, value in {**settings, "version": VERSION}.items():
        written = ("yes" if value else "no") if isinstance(value, bool) else value
        parts.append(f"{name}:{written}")
    return "|".join(parts)
