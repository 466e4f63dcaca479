"""`semparse train neural-boxer`"""

from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated

import typer

from semparse.cli import options
from semparse.cli.train_drs import dev_score
from semparse_core.console import reporting_errors


@reporting_errors()
def neural_boxer(
    context: typer.Context,
    data: Annotated[Path, typer.Option(help="The corpora, laid out as docs/training.md says.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    recipe: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="default, paper, shipped, or a TOML file.")
    ] = "default",
    silver: Annotated[
        list[Path] | None,
        typer.Option(help="PMB 2.2.0 clauses, with their texts in FILE.raw. Repeatable."),
    ] = None,
    features: Annotated[
        str | None,
        typer.Option(help="The second encoder's input: some of pos,sem,dep,ccg,lemma, or none."),
    ] = None,
    tagger: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR", help="Take the tagger of this model, such as neural-boxer."
        ),
    ] = None,
    gold_texts: Annotated[int | None, typer.Option(min=1, help="Use only this many.")] = None,
    silver_texts: Annotated[int | None, typer.Option(min=1, help="Use only this many.")] = None,
    rnn_dimension: Annotated[int | None, typer.Option(help="The paper's is 300.")] = None,
    dropout: Annotated[float | None, typer.Option(help="The paper's is 0.2.")] = None,
    learning_rate: Annotated[float | None, typer.Option(help="The paper's is 0.002.")] = None,
    beam_size: Annotated[int | None, typer.Option(help="The paper's is 10.")] = None,
    epochs: Annotated[int | None, typer.Option(help="With silver and without, in all.")] = None,
    seed: Annotated[int | None, typer.Option(help="For weights, samples and batches.")] = None,
    device: options.Device = "cpu",
) -> None:
    """Train Neural Boxer on PMB 2.2.0. Options overrule the recipe.

    Run the same command again to resume from the last finished epoch.
    """
    from drs_parser.boxer.recipe import load_recipe
    from semparse_neural import require_torch

    settings = load_recipe(recipe)
    given = {
        field.name: context.params[field.name]
        for field in fields(settings)
        if context.params.get(field.name) is not None
    }
    if features is not None:
        given["features"] = () if features == "none" else tuple(map(str.strip, features.split(",")))
    settings = replace(settings, **given)

    require_torch("training")
    from rich.console import Console

    from drs_parser.boxer.training.run import train_boxer

    train_boxer(
        settings,
        data,
        output,
        scorer=dev_score,
        silver=silver or (),
        tagger_from=tagger,
        device=device,
        console=Console(stderr=True),
    )
