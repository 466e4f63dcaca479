"""Fitting a neural model's sense stage to a DRS model's features."""

import filecmp
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from discourse_parser.parser import DiscourseParser
from discourse_parser.sense_stage import SenseStage
from discourse_parser.training.corpus import Corpus, Figures, Scorer, writing_into
from discourse_parser.training.held_out import HeldOut
from semparse_core import Document, InputError
from semparse_core.features import FeatureSet, PairFeatures
from semparse_neural.model import WEIGHTS, claim

STRENGTHS = (10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0)


def with_sense_stage(
    parser: DiscourseParser,
    held_out: HeldOut,
    gold: Sequence[Document],
    dev: Sequence[Document],
    *,
    features: PairFeatures,
    feature_set: FeatureSet,
    scorer: Scorer,
) -> tuple[DiscourseParser, dict[float, Figures]]:
    """The parser with the stage that is best on dev, and the figures of each regulariser tried.

    The documents must have been prepared by `features`.
    """
    drafts, described = [], []
    for document in gold:
        drafts += (found := held_out.drafts(document))
        pairs = [(draft.relation.arg1, draft.relation.arg2) for draft in found]
        described += features.describe(document, pairs, feature_set)
    if not drafts:
        raise InputError("none of these documents is among those that the model was trained on")
    dev_drafts = [parser.draft(document) for document in dev]
    parsers, figures = {}, {}
    for strength in STRENGTHS:
        stage = SenseStage.fit(
            drafts,
            described,
            parser.inventory.senses,
            strength=strength,
            feature_set=feature_set,
            fingerprint=features.fingerprint,
        )
        parsers[strength] = replace(parser, features=features, sense_stage=stage)
        figures[strength] = scorer([*map(parsers[strength].finish, dev, dev_drafts)], dev)
    return parsers[max(figures, key=lambda strength: figures[strength].overall)], figures


def fit_sense_stage(
    model: Path,
    corpus: Corpus,
    *,
    features: PairFeatures,
    scorer: Scorer,
    feature_set: FeatureSet = "rich",
    output: Path | None = None,
) -> Figures:
    """Write the stage into a model's folder, or a copy at `output`, and return its dev figures."""
    parser, held_out = DiscourseParser.load(model), HeldOut.load(model)
    if output:
        weights = output / WEIGHTS
        claim(output, is_own=weights.exists() and filecmp.cmp(weights, model / WEIGHTS))
    gold, dev = (
        [*features.prepare(i.document for i in part)] for part in (corpus.gold, corpus.dev)
    )
    parser, tried = with_sense_stage(
        parser, held_out, gold, dev, features=features, feature_set=feature_set, scorer=scorer
    )
    assert parser.sense_stage is not None
    overall = {strength: figures.overall for strength, figures in tried.items()}
    with writing_into(output or model) as folder:
        if not folder.samefile(model):
            for path in filter(Path.is_file, model.iterdir()):
                shutil.copyfile(path, folder / path.name)
        parser.sense_stage.save(folder, {"data": corpus.digest, "dev_by_strength": overall})
    return max(tried.values())
