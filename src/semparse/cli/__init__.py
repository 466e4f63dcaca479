"""The `semparse` command. Its modules import nothing heavy until a command runs."""

import gc
import os
from typing import Annotated

import typer

from semparse import __version__
from semparse.cli import (
    convert,
    data,
    discourse,
    drs,
    repair,
    senses,
    serve,
    train_boxer,
    train_discourse,
    train_drs,
)
from semparse_evaluation import cli as evaluation

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
train = typer.Typer(help="Train a model from a recipe and a data folder.", no_args_is_help=True)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"semparse {__version__}")
        raise typer.Exit


@app.callback()
def _semparse(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """English text to meaning: DRSs, discourse relations, and their scorers.

    \b
    semparse drs --text "Tom doesn't like cats."
    semparse discourse --text "Tom stayed home because it rained."
    """


@train.callback()
def _train() -> None:
    # Corpora make millions of small objects and no cycles, so collecting only costs time.
    gc.set_threshold(100_000)


app.command()(drs.drs)
app.command()(discourse.discourse)
app.command()(drs.features)
app.command()(senses.senses)
app.command()(convert.convert)
app.command()(evaluation.check)
app.command()(repair.repair)
app.command()(serve.serve)
app.add_typer(data.app, name="data")
app.add_typer(evaluation.app, name="evaluate")
app.add_typer(train, name="train")
train.command()(train_drs.drs)
train.command()(train_boxer.neural_boxer)
train.command()(train_discourse.discourse)
train.command()(train_discourse.sense_stage)
train.command()(train_discourse.pipeline)


def main() -> None:
    # No command multiplies matrices in NumPy at a size where BLAS threads repay their start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app(prog_name="semparse")
