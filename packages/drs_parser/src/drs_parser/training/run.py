"""Training a graph parser from a recipe."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean
from typing import TypeVar

import numpy as np
import torch
from rich.console import Console
from torch import Tensor

from drs_parser import labels as label_file
from drs_parser.inference import Engine
from drs_parser.labels import RELEASES, Labels
from drs_parser.network import GLOSS_WIDTH, GraphNetwork
from drs_parser.parser import KIND, DrsParser, build_network
from drs_parser.training.data import TrainingData, read_data
from drs_parser.training.dev import Judge, Scorer, calibrated, parsed
from drs_parser.training.glosses import gloss_vectors
from drs_parser.training.joining import joined
from drs_parser.training.losses import Losses
from drs_parser.training.recipe import Recipe
from drs_parser.training.semcor import sense_targets
from drs_parser.training.syntax import relation, syntax_targets
from drs_parser.training.targets import Layout, TargetMaker, find_labels, lay_out
from semparse_core import InputError
from semparse_core.files import write_text
from semparse_core.splitting import split
from semparse_neural import Array, Backend, Model, Subwords, by_length, hash_files
from semparse_neural.model import claim
from semparse_neural.torch import (
    TorchBackend,
    export,
    load_pretrained,
    load_weights,
    torch_device,
    train,
)

T = TypeVar("T")
Step = Callable[[], Tensor]

CHECKPOINT = "checkpoint.safetensors"


def train_parser(
    recipe: Recipe,
    data_folder: Path,
    output: Path,
    *,
    scorer: Scorer,
    judge: Judge,
    wordnet: Path,
    gold: Sequence[Path] = (),
    silver: Sequence[Path] = (),
    start_from: Model | None = None,
    cache: Path | None = None,
    device: str = "cpu",
    console: Console | None = None,
) -> Model:
    """Train, or resume from the checkpoint in `output`, and export the best epoch there.

    With `start_from`, that model's network and label sets are fine-tuned, and the recipe's encoder
    and shape are not used. Otherwise the glosses in the `wordnet` folder are embedded first.
    """
    console = console or Console(quiet=True)
    target = torch_device(device)
    report = partial(console.print, markup=False, highlight=False, soft_wrap=True)
    claim(output, is_own=(output / CHECKPOINT).exists())
    data = read_data(data_folder, recipe, gold=gold, silver=silver, report=report)
    gold_layouts, silver_layouts, origins = _lay_out(data)
    torch.manual_seed(recipe.training.seed)
    if start_from:
        labels, subwords = Labels.load(start_from.folder), Subwords.load(start_from.tokenizer)
        network, shape = build_network(start_from, labels), start_from.card["network"]
        load_weights(network, start_from)
    else:
        words = [word for sentence in data.treebank for word in sentence]
        pos, relations = sorted({w.xpos for w in words}), sorted(set(map(relation, words)))
        labels = find_labels(gold_layouts, origins, pos or ["X"], relations or ["dep"])
        encoder, subwords = load_pretrained(recipe.encoder)
        network = GraphNetwork(encoder, labels, width=recipe.width, layers=recipe.layers)
        vectors = gloss_vectors(wordnet, recipe.gloss_encoder, GLOSS_WIDTH, cache or output)
        network.glosses.weight[0], network.glosses.weight[1:] = 0, torch.from_numpy(vectors)
        shape = {"encoder": encoder.config, "width": recipe.width, "layers": recipe.layers}
    network.to(target)
    releases = sorted({example.release for example in (*data.gold, *data.silver)})
    releases = start_from.card["releases"] if start_from else releases
    dev = {release: entries for release, entries in data.dev.items() if release in releases}
    if not dev:
        raise InputError(f"has no dev split of release {' or '.join(releases)}", data_folder)

    def dev_scores(backend: Backend) -> dict[str, float]:
        scores: dict[str, float] = {}
        for release, entries in dev.items():
            parser = DrsParser(Engine(backend, subwords, labels), release=release)
            scores[release] = scorer(*parsed(parser, entries))
        report(", ".join(f"dev {release}: {score:.4f}" for release, score in scores.items()))
        return scores

    data_hash = hash_files(data.files)
    maker = TargetMaker(labels, subwords, gold_layouts)
    history = train(
        network,
        recipe.training,
        batches=_Epochs(recipe, data, gold_layouts, silver_layouts, maker, Losses(network, labels)),
        loss=lambda step: step() * 8 / recipe.batch_subwords,
        score=lambda: mean(dev_scores(TorchBackend(network)).values()),
        checkpoint=output / CHECKPOINT,
        signature=json.dumps([asdict(recipe), data_hash, start_from and start_from.series]),
        console=console,
    )
    card = {
        "releases": releases,
        "network": shape,
        "recipe": asdict(recipe),
        "started_from": start_from and start_from.fingerprint,
        "data": {"hash": data_hash, "gold": len(gold_layouts), "silver": len(silver_layouts)},
        "dev_by_epoch": history,
        "dev_float32": dev_scores(TorchBackend(network)),
    }
    examples = _ExampleInputs(TorchBackend(network))
    sample = split("Tom sings a song. Mary reads a book.").sentences
    Engine(examples, subwords, labels).analyse([sample[0].tokens] * 2, RELEASES[0])
    with write_text(output / label_file.FILE) as stream:
        stream.write(labels.dumps())
    model = export(network, subwords, output, kind=KIND, card=card, examples=examples.inputs)
    return calibrated(model, dev, scorer, judge)


def _lay_out(data: TrainingData) -> tuple[list[Layout], list[Layout], dict[str, str]]:
    gold, origins = lay_out(data.gold)
    return gold, lay_out(data.silver, origins)[0], origins


class _ExampleInputs:
    """A back end that notes what each stage is given, for export to trace."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.inputs: dict[str, dict[str, Array]] = {}

    def run(self, stage: str, /, **inputs: Array) -> dict[str, Array]:
        self.inputs[stage] = {name: np.array(array) for name, array in inputs.items()}
        return self._backend.run(stage, **inputs)


class _Epochs:
    """Each epoch has all the gold, and the next share of each other source."""

    def __init__(
        self,
        recipe: Recipe,
        data: TrainingData,
        gold: list[Layout],
        silver: list[Layout],
        maker: TargetMaker,
        losses: Losses,
    ) -> None:
        self._recipe, self._data, self._maker, self._losses = recipe, data, maker, losses
        self._gold, self._silver = gold, silver
        self._gold_targets = [maker.from_layout(layout) for layout in gold]

    def __call__(self, epoch: int, random: Random) -> list[Step]:
        recipe, maker, losses = self._recipe, self._maker, self._losses
        layouts = list(joined(self._gold, recipe.joined, random))
        if epoch < recipe.training.epochs - recipe.gold_only_epochs:
            layouts += self._share(self._silver, recipe.silver, epoch)
        graphs = self._gold_targets + [maker.from_layout(layout) for layout in layouts]
        senses = [
            sense_targets(item, maker)
            for item in self._share(self._data.semcor, recipe.semcor, epoch)
        ]
        syntax = [
            syntax_targets(words, random.choices(range(len(RELEASES)), (1, 2))[0], maker)
            for words in self._share(self._data.treebank, recipe.treebank, epoch)
        ]
        # The parser's own nodes are noise until it has seen the gold once.
        syntax_loss = partial(losses.syntax, with_links=recipe.treebank_links and epoch > 0)
        steps = [
            *self._steps(losses.graphs, graphs, [item.input.length for item in graphs], random),
            *self._steps(losses.senses, senses, [item.input.length for item in senses], random),
            *self._steps(
                syntax_loss, syntax, [item.targets.input.length for item in syntax], random
            ),
        ]
        random.shuffle(steps)
        return steps

    def _share(self, items: Sequence[T], count: int, epoch: int) -> list[T]:
        order = Random(self._recipe.training.seed).sample(items, len(items))
        count = min(count, len(order))
        return [order[index % len(order)] for index in range(epoch * count, (epoch + 1) * count)]

    def _steps(
        self, loss: Callable[[list[T]], Tensor], items: list[T], lengths: list[int], random: Random
    ) -> list[Step]:
        batches = by_length(lengths, self._recipe.batch_subwords, shuffle=random)
        return [partial(loss, [items[index] for index in batch]) for batch in batches]
