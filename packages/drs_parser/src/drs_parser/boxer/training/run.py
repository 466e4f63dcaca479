"""Training Neural Boxer from a recipe."""

import json
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from rich.console import Console
from torch import Tensor
from torch.nn import functional

from drs_parser.boxer.engine import Engine, tag
from drs_parser.boxer.inputs import Source, Vocabulary, stack, words_of
from drs_parser.boxer.network import BoxerNetwork
from drs_parser.boxer.parser import KIND, NeuralBoxer, open_model
from drs_parser.boxer.recipe import Recipe
from drs_parser.boxer.storage import CHECKPOINT, LABELS, SENSES, TAGGER, write_lists
from drs_parser.boxer.symbols import RESERVED, is_character
from drs_parser.boxer.tagger import KIND as TAGGER_KIND
from drs_parser.boxer.tagger import Tagger
from drs_parser.boxer.training.data import Corpora, Pair
from drs_parser.boxer.training.tagging import train_tagger
from drs_parser.boxer.training.targets import Shortener, segments
from drs_parser.repair import Senses
from drs_parser.training.dev import Scorer
from semparse_core import Document, InputError, ModelError, OutputError, Sentence
from semparse_neural import Array, Model, TrainingSettings, hash_files
from semparse_neural.model import CARD, WEIGHTS, claim
from semparse_neural.torch import export, torch_device, train

_RARE = 3
"""A character or a feature's value that is seen less often is unknown."""
_USUAL_SYMBOLS = 25
"""Of a DRS. Dividing by a constant gives each symbol the same weight, whatever its batch."""


class Example(NamedTuple):
    source: Source
    target: Array


def train_boxer(
    recipe: Recipe,
    data_folder: Path,
    output: Path,
    *,
    scorer: Scorer,
    silver: Sequence[Path] = (),
    tagger_from: str | None = None,
    device: str = "cpu",
    console: Console | None = None,
) -> Model:
    """Train, or resume from the checkpoint in `output`, and export the best epoch there.

    A tagger is trained first, unless there are no features or `tagger_from` names a model.
    """
    console = console or Console(quiet=True)
    report = partial(console.print, markup=False, highlight=False, soft_wrap=True)
    target = torch_device(device)
    if silver and recipe.gold_only_epochs >= recipe.epochs:
        raise InputError(f"with silver, epochs must be above {recipe.gold_only_epochs}")
    claim(output, is_own=(output / CHECKPOINT).exists())
    corpora = Corpora(data_folder, report)
    gold = corpora.gold(recipe.gold_texts, recipe.seed, aligned=recipe.cursor)
    extra = corpora.pairs(silver, recipe.silver_texts, recipe.seed, aligned=recipe.cursor)
    tagger = tagger_fingerprint = None
    if recipe.features:
        if tagger_from:
            _copy_tagger(open_model(tagger_from).folder / TAGGER, output / TAGGER)
        else:
            train_tagger(recipe, Corpora(data_folder), output / TAGGER, target, console)
        tagger = Tagger.load(output / TAGGER).to(target)
        tagger_fingerprint = Model.open(output / TAGGER, kind=TAGGER_KIND).fingerprint

    engine, examples = _prepare(recipe, gold + extra, tagger)
    engine.network.to(target)
    senses = Senses.count(pair.drs for pair in gold + extra)
    data = {"hash": hash_files(corpora.files), "gold": len(gold), "silver": len(extra)}
    report(f"{np.mean([len(example.target) for example in examples]):.1f} symbols a DRS")

    def dev_score(beam_size: int) -> float:
        parser = NeuralBoxer(engine, senses, beam_size=beam_size)
        documents = (Document("", "", (Sentence(pair.tokens),)) for pair in corpora.dev)
        system = [s.drs for item in parser.parse_many(documents) for s in item.sentences if s.drs]
        return scorer(system, [pair.drs for pair in corpora.dev], "2.2.0")

    history = train(
        engine.network,
        TrainingSettings(epochs=recipe.epochs, head_rate=recipe.learning_rate, seed=recipe.seed),
        batches=partial(_batches, recipe, examples[: len(gold)], examples[len(gold) :]),
        loss=partial(_loss, engine),
        score=partial(dev_score, 1),
        checkpoint=output / CHECKPOINT,
        signature=json.dumps([asdict(recipe), data, tagger_fingerprint]),
        console=console,
    )
    final = dev_score(recipe.beam_size)
    report(f"dev, with a beam of {recipe.beam_size}: {final:.4f}")
    card = {
        "releases": ["2.2.0"],
        "recipe": asdict(recipe),
        "tagger": tagger_fingerprint,
        "data": data,
        "dev_by_epoch": history,
        "dev": {"2.2.0": final},
    }
    write_lists(output, engine.vocabulary.lists)
    write_lists(output, senses.by_lemma, SENSES)
    return export(engine.network, None, output, kind=KIND, card=card, examples={})


def _copy_tagger(source: Path, target: Path) -> None:
    if not source.is_dir():
        raise ModelError(f"{source.parent}: has no tagger, since it has no second encoder")
    fingerprint = Model.open(source, kind=TAGGER_KIND).fingerprint
    if not (target / CARD).exists():
        target.mkdir(exist_ok=True)
        for name in (WEIGHTS, LABELS, CARD):
            shutil.copyfile(source / name, target / name)
    elif Model.open(target, kind=TAGGER_KIND).fingerprint != fingerprint:
        raise OutputError(f"{target}: already holds another tagger; choose another folder")


def _prepare(
    recipe: Recipe, pairs: Sequence[Pair], tagger: Tagger | None
) -> tuple[Engine, list[Example]]:
    """An untrained network with a vocabulary that fits the pairs, and the pairs as numbers."""
    sentences = [pair.tokens for pair in pairs]
    tags = tag(tagger, sentences)
    plain = [segments(pair.drs, pair.tokens, cursor=recipe.cursor) for pair in pairs]
    targets = list(map(Shortener(plain, recipe.merges).symbols, plain))
    counts = Counter(symbol for target in targets for symbol in target)
    symbols = (s for s in sorted(counts) if counts[s] >= _RARE or not is_character(s))
    lists = {
        "symbols": list(dict.fromkeys([*RESERVED, *symbols])),
        "characters": _frequent(" ".join(words_of(tokens)) for tokens in sentences),
        **{name: _frequent(found[name] for found in tags) for name in recipe.features},
    }
    vocabulary = Vocabulary(lists, recipe)
    torch.manual_seed(recipe.seed)
    engine = Engine(BoxerNetwork(vocabulary), vocabulary, tagger)
    return engine, [
        Example(engine.source(tokens, found), vocabulary.numbers("symbols", target))
        for tokens, found, target in zip(sentences, tags, targets, strict=True)
    ]


def _frequent(rows: Iterable[Iterable[str]]) -> list[str]:
    counts = Counter(item for row in rows for item in row)
    return ["<padding>", "<unseen>", *sorted(item for item in counts if counts[item] >= _RARE)]


def _batches(
    recipe: Recipe, gold: list[Example], silver: list[Example], epoch: int, random: Random
) -> list[list[Example]]:
    """All of the gold, with the next share of the silver until the last epochs."""
    examples = gold.copy()
    if epoch < recipe.epochs - recipe.gold_only_epochs:
        share = min(recipe.silver_per_epoch or len(silver), len(silver))
        examples += islice(cycle(silver), epoch * share, (epoch + 1) * share)
    # Batches are of one size, since a CPU would compile new kernels for each other size.
    examples.sort(
        key=lambda example: (
            (len(example.target) + 1) // 2,
            len(example.source.characters) + 16 * random.random(),
        )
    )
    size = recipe.batch_size
    batches = [examples[start : start + size] for start in range(0, len(examples), size)]
    return random.sample(batches, len(batches))


def _loss(engine: Engine, batch: list[Example]) -> Tensor:
    vocabulary, device = engine.vocabulary, engine.network.device
    targets = stack([example.target for example in batch], multiple=2)  # [batch, steps]
    previous = np.pad(targets, ((0, 0), (1, 0)))[:, :-1]
    cursor = vocabulary.ends_segment[previous].cumsum(1) * (targets > 0)
    steps = np.arange(targets.shape[1])
    offset = steps - np.maximum.accumulate(steps * ~vocabulary.is_character[previous], 1)
    inputs = (torch.as_tensor(array, device=device) for array in (previous, cursor, offset))
    scores, _ = engine.network.decode(engine.encode([item.source for item in batch]), *inputs)
    loss = functional.cross_entropy(
        scores.flatten(0, 1),
        torch.as_tensor(targets, device=device).flatten(),
        ignore_index=0,
        reduction="sum",
        label_smoothing=vocabulary.recipe.label_smoothing,
    )
    return loss / (vocabulary.recipe.batch_size * _USUAL_SYMBOLS)
