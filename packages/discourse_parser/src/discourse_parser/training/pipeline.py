"""From a recipe and a corpus to the folder of a pipeline."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from discourse_parser.inventory import Inventory
from discourse_parser.pipeline import (
    ArgumentExtractor,
    ConnectiveClassifier,
    ConnectiveMatcher,
    ExplicitSenseClassifier,
    NonExplicitClassifier,
    Pipeline,
    PositionClassifier,
    Text,
)
from discourse_parser.pipeline.parser import SEMANTIC_FILE, texts
from discourse_parser.pipeline.stage import StageSettings
from discourse_parser.shipped import is_pipeline
from discourse_parser.training.corpus import Corpus, Figures, Item, Scorer, writing_into
from discourse_parser.treebank import Parsed
from semparse_core import InputError
from semparse_core.features import FeatureSet, PairFeatures
from semparse_neural.model import claim


@dataclass(frozen=True, kw_only=True)
class PipelineRecipe:
    heuristics: bool
    absence: float
    feature_set: FeatureSet
    connectives: StageSettings
    position: StageSettings
    arguments: StageSettings
    explicit_senses: StageSettings
    non_explicit: StageSettings


def read_texts(
    items: Sequence[Item], features: PairFeatures | None = None, feature_set: FeatureSet = "paper"
) -> list[Text]:
    for document, _ in items:
        if not isinstance(document, Parsed):
            raise InputError(
                "has no trees under trees/ or const/; the pipeline needs them", document.id
            )
    return list(texts((item.document for item in items), features, feature_set))


def fit_pipeline(
    recipe: PipelineRecipe, gold: Sequence[Text], arguments: ArgumentExtractor | None = None
) -> Pipeline:
    """The stages take semantic features if the texts have them.

    The extractor of `arguments` takes none, so one that is already trained can be used again.
    """
    if not any(text.gold(explicit=True) for text in gold):
        raise InputError("the training data has no Explicit relation")
    if arguments is None:
        keeps = Inventory.collect(text.document for text in gold).keeps_punctuation
        arguments = ArgumentExtractor(heuristics=recipe.heuristics, keeps_punctuation=keeps)
        arguments = arguments.fit(gold, recipe.arguments)
    matcher = ConnectiveMatcher.collect(gold)
    return Pipeline(
        connectives=ConnectiveClassifier(matcher=matcher).fit(gold, recipe.connectives),
        position=PositionClassifier().fit(gold, recipe.position),
        arguments=arguments,
        explicit_senses=ExplicitSenseClassifier().fit(gold, recipe.explicit_senses),
        non_explicit=NonExplicitClassifier().fit(gold, recipe.non_explicit),
        absence=recipe.absence,
        features=gold[0].features,
        feature_set=gold[0].feature_set,
    )


def train_pipeline(
    recipe: PipelineRecipe,
    corpus: Corpus,
    output: Path,
    *,
    scorer: Scorer,
    features: PairFeatures | None = None,
) -> list[Figures]:
    """Train the pipeline and, with `features`, its twin. Returns the dev figures of each."""
    claim(output, is_own=is_pipeline(output))
    figures, arguments = [], None
    for source in (None, features) if features else (None,):
        gold = read_texts([*corpus.gold, *corpus.silver], source, recipe.feature_set)
        pipeline = fit_pipeline(recipe, gold, arguments)
        arguments = pipeline.arguments
        dev = read_texts(corpus.dev, source, recipe.feature_set)
        figures.append(scorer([*map(pipeline.parse_text, dev)], [text.document for text in dev]))
        notes = {"recipe": asdict(recipe), "data": corpus.digest, "dev": figures[-1]._asdict()}
        with writing_into(output):
            (output / SEMANTIC_FILE).unlink(missing_ok=True)
            pipeline.save(output, notes)
    return figures
