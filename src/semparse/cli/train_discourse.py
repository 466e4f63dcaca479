"""`semparse train discourse`, `semparse train sense-stage` and `semparse train pipeline`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semparse.cli.discourse import DrsModel
from semparse_core.console import reporting_errors

if TYPE_CHECKING:
    from discourse_parser.training.corpus import Figures
    from semparse_core import Document
    from semparse_core.features import PairFeatures

_FORMS = "a shared task's folder, pipe files under gold/ beside raw/, or our JSON. Repeatable."

Data = Annotated[Path | None, typer.Option(help="A folder that has GUM in gum/.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")]
Gold = Annotated[list[Path] | None, typer.Option(help=f"Your gold: {_FORMS}")]
Dev = Annotated[list[Path] | None, typer.Option(help="Your dev set, in the same forms.")]
Silver = Annotated[list[Path] | None, typer.Option(help="Your silver, in the same forms.")]
Encoding = Annotated[str, typer.Option(help="That of your texts and pipe files.")]
WithFeatures = Annotated[bool, typer.Option(help="Also fit what --with-semantic-features needs.")]


@reporting_errors()
def discourse(
    output: Output,
    data: Data = None,
    recipe: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="default, teacher, distilled, or a TOML file.")
    ] = "default",
    gold: Gold = None,
    dev: Dev = None,
    silver: Silver = None,
    start_from: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR", help="A hub encoder, or a model to fine-tune: `default`."),
    ] = None,
    semantic_features: WithFeatures = True,
    drs_model: DrsModel = None,
    encoding: Encoding = "utf-8",
    device: Annotated[str, typer.Option(help="cpu, cuda or cuda:N.")] = "cpu",
) -> None:
    """Train the neural discourse parser. Run the same command again to resume."""
    from semparse_neural import find_recipe, read_recipe, require_torch

    require_torch("training")
    from rich.console import Console

    from discourse_parser.shipped import RECIPES
    from discourse_parser.training.neural import Recipe, train_neural
    from discourse_parser.training.sense_stage import fit_sense_stage
    from discourse_parser.training.sources import read_corpus

    settings = read_recipe(find_recipe(recipe, RECIPES), Recipe)
    if start_from:
        settings = replace(settings, network=replace(settings.network, start_from=start_from))
    corpus = read_corpus(data, gold=gold, dev=dev, silver=silver, encoding=encoding)
    folds = min(settings.folds, len(corpus.gold)) if semantic_features else 0
    features = _features(drs_model) if folds > 1 else None
    figures = train_neural(
        replace(settings, folds=folds),
        corpus,
        output,
        scorer=dev_figures,
        device=device,
        console=Console(stderr=True),
    )
    _report(figures, semantic=False)
    if features:
        _report(
            fit_sense_stage(output, corpus, features=features, scorer=dev_figures), semantic=True
        )


@reporting_errors()
def sense_stage(
    model: Annotated[
        str, typer.Option(metavar="NAME|DIR", help="The discourse model.")
    ] = "default",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Fit a copy here, not the model itself.")
    ] = None,
    data: Data = None,
    gold: Gold = None,
    dev: Dev = None,
    drs_model: DrsModel = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Fit a discourse model's semantic sense stage to a DRS model. Give its training data."""
    from discourse_parser.shipped import NAMES, model_folder
    from discourse_parser.training.sense_stage import fit_sense_stage
    from discourse_parser.training.sources import read_corpus

    if model in NAMES and output is None:
        raise typer.BadParameter("give -o for a copy of the installed model, or --model DIR")
    corpus = read_corpus(data, gold=gold, dev=dev, encoding=encoding)
    figures = fit_sense_stage(
        model_folder(model),
        corpus,
        features=_features(drs_model),
        scorer=dev_figures,
        output=output,
    )
    _report(figures, semantic=True)


@reporting_errors()
def pipeline(
    output: Output,
    data: Data = None,
    recipe: Annotated[
        Path | None, typer.Option(help="A TOML file. By default, the shipped pipeline's recipe.")
    ] = None,
    gold: Gold = None,
    dev: Dev = None,
    silver: Silver = None,
    semantic_features: WithFeatures = True,
    drs_model: DrsModel = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train the classifier pipeline, which needs constituency trees."""
    from discourse_parser.shipped import RECIPES
    from discourse_parser.training.pipeline import PipelineRecipe, train_pipeline
    from discourse_parser.training.sources import read_corpus
    from semparse_neural import read_recipe

    trained = train_pipeline(
        read_recipe(recipe or RECIPES / "pipeline.toml", PipelineRecipe),
        read_corpus(data, gold=gold, dev=dev, silver=silver, encoding=encoding),
        output,
        scorer=dev_figures,
        features=_features(drs_model) if semantic_features else None,
    )
    for number, figures in enumerate(trained):
        _report(figures, semantic=number > 0)


def dev_figures(system: Sequence["Document"], gold: Sequence["Document"]) -> "Figures":
    """The strict scorer, as training asks for it."""
    from discourse_parser.training.corpus import Figures
    from semparse_evaluation import score_discourse

    ours, theirs = ({d.id: d.relations or () for d in side} for side in (system, gold))
    score = score_discourse(ours, theirs).all
    return Figures(score.overall.f1, score.arg12.f1, score.connective.f1)


def _features(drs_model: str | None) -> "PairFeatures":
    from drs_parser import DrsParser
    from semfeatures import SemanticFeatures

    return SemanticFeatures(DrsParser.load(drs_model))


def _report(figures: "Figures", *, semantic: bool) -> None:
    scores = ", ".join(f"{name} {100 * f1:.1f}" for name, f1 in figures._asdict().items())
    typer.echo(f"dev F1{' with semantic features' * semantic}: {scores}")
