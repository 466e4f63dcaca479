"""From a recipe and a corpus to the folder of a neural model."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from rich.console import Console

from discourse_parser import sense_stage
from discourse_parser.candidates import Candidates, Units
from discourse_parser.inventory import Inventory
from discourse_parser.network import DiscourseNetwork
from discourse_parser.parser import KIND, DiscourseParser
from discourse_parser.passages import Passage
from discourse_parser.reader import Reader
from discourse_parser.training import held_out
from discourse_parser.training.corpus import Corpus, Figures, Scorer, writing_into
from discourse_parser.training.fitting import NetworkRecipe, fit_network
from discourse_parser.training.tuning import tuned
from semparse_core import InputError
from semparse_core.files import write_text
from semparse_core.splitting import split
from semparse_neural import Array
from semparse_neural.model import CARD, claim
from semparse_neural.torch import export

_CHECKPOINTS = "checkpoints"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    network: NetworkRecipe
    folds: int
    """The held-out networks that the sense stage needs; 0 for a model without that stage."""
    fold_network: NetworkRecipe


def train_neural(
    recipe: Recipe,
    corpus: Corpus,
    output: Path,
    *,
    scorer: Scorer,
    device: str = "cpu",
    console: Console | None = None,
) -> Figures:
    """Train, export in int8, tune on dev and return the dev figures. A stopped run resumes."""
    inventory = Inventory.collect(item.document for item in (*corpus.gold, *corpus.silver))
    if not inventory.senses:
        raise InputError("the training data has no relation with a sense")
    claim(output, is_own=(output / _CHECKPOINTS).exists())
    with writing_into(output):
        network, parser = fit_network(
            recipe.network,
            corpus,
            inventory,
            scorer=scorer,
            checkpoint=output / _CHECKPOINTS / "network.safetensors",
            device=device,
            console=console,
        )
        notes = {"recipe": asdict(recipe), "data": corpus.digest}
        figures = write_model(network, parser, corpus, output, scorer, notes)
        if min(recipe.folds, len(corpus.gold)) > 1:
            score_folds(recipe, corpus, inventory, output, scorer, device, console).save(output)
    return figures


def write_model(
    network: DiscourseNetwork,
    parser: DiscourseParser,
    corpus: Corpus,
    output: Path,
    scorer: Scorer,
    notes: Mapping[str, object],
) -> Figures:
    """Thresholds are chosen with the int8 weights, which are what users run."""
    card = {
        "encoder": network.encoder.config,
        "inventory": asdict(parser.inventory),
        "thresholds": asdict(parser.thresholds),
        "calibration": None,
        **notes,
    }
    for stale in (sense_stage.FILE, held_out.FILE):
        (output / stale).unlink(missing_ok=True)
    examples = _stage_inputs(parser.reader)
    model = export(network, parser.reader.subwords, output, kind=KIND, card=card, examples=examples)
    dev = [item.document for item in corpus.dev]
    parser = tuned(DiscourseParser.load(output), dev, scorer)
    figures = scorer(list(parser.parse_many(dev)), dev)
    chosen = {"thresholds": asdict(parser.thresholds), "calibration": parser.calibration}
    with write_text(output / CARD) as stream:
        print(json.dumps(model.card | chosen | {"dev": figures._asdict()}, indent=1), file=stream)
    return figures


def score_folds(
    recipe: Recipe,
    corpus: Corpus,
    inventory: Inventory,
    output: Path,
    scorer: Scorer,
    device: str,
    console: Console | None,
) -> held_out.HeldOut:
    scores = held_out.HeldOut({})
    for fold in range(min(recipe.folds, len(corpus.gold))):
        seen = [item for number, item in enumerate(corpus.gold) if number % recipe.folds != fold]
        _, parser = fit_network(
            recipe.fold_network,
            replace(corpus, gold=seen, silver=()),
            inventory,
            scorer=scorer,
            checkpoint=output / _CHECKPOINTS / f"fold-{fold + 1}-of-{recipe.folds}.safetensors",
            device=device,
            console=console,
        )
        scores.add(parser, [item.document for item in corpus.gold[fold :: recipe.folds]])
    return scores


def _stage_inputs(reader: Reader) -> dict[str, dict[str, Array]]:
    """Inputs to trace the stages with; only their types and numbers of axes matter."""
    passage = Passage.whole(split("We left, and it rained. They stayed."), reader.subwords)
    encoded = passage.encode(passage.windows()[0], reader.subwords)
    units = Units(passage, np.ones(len(passage), bool))
    candidates, states = Candidates.of(units, units.anchors()[1:]), reader.tag(passage)["states"]
    return {
        "tag": reader.subwords.collate([encoded, encoded]),
        "link": {"words": states, **candidates.inputs()},
        "label": reader.label_inputs(reader.link(states, candidates), [0, 1, 2, 3, 4]),
    }
