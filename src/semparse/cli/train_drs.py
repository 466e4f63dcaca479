"""`semparse train drs`"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semparse_core.console import reporting_errors

if TYPE_CHECKING:
    from semparse_core import Clause, Drs, Release

_FILES = "Clauses with their texts in FILE.raw, or a .sbn file of text, tab and graph. Repeatable."


@reporting_errors()
def drs(
    data: Annotated[Path, typer.Option(help="The corpora, laid out as docs/training.md says.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    recipe: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="default, teacher, distilled, or a TOML file.")
    ] = "default",
    gold: Annotated[list[Path] | None, typer.Option(help=f"More gold. {_FILES}")] = None,
    silver: Annotated[list[Path] | None, typer.Option(help="Silver, in the same forms.")] = None,
    start_from: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="Fine-tune this model, or `default`.")
    ] = None,
    wordnet: Annotated[
        Path, typer.Option(help="WordNet 3.0's dict folder, for its glosses.")
    ] = Path("/usr/share/wordnet"),
    cache: Annotated[
        Path | None, typer.Option(help="Where the glosses' vectors are kept between runs.")
    ] = None,
    device: Annotated[str, typer.Option(help="cpu, cuda or cuda:N.")] = "cpu",
) -> None:
    """Train a DRS parser. Run the same command again to resume from the last finished epoch.

    \b
    semparse train drs --data data -o model
    semparse train drs --data data --gold mine.sbn --start-from default -o model
    """
    from semparse_neural import find_recipe, read_recipe, require_torch

    require_torch("training")
    from rich.console import Console

    from drs_parser.parser import open_model
    from drs_parser.training.recipe import RECIPES, Recipe
    from drs_parser.training.run import train_parser

    train_parser(
        read_recipe(find_recipe(recipe, RECIPES), Recipe),
        data,
        output,
        scorer=dev_score,
        judge=judge_clauses,
        wordnet=wordnet,
        gold=gold or (),
        silver=silver or (),
        start_from=open_model(start_from) if start_from else None,
        cache=cache,
        device=device,
        console=Console(stderr=True),
    )


def dev_score(system: Sequence["Drs"], gold: Sequence["Drs | str"], release: "Release") -> float:
    """Counter's F for clauses, and the published Smatch for SBN."""
    from semparse_core import sbn_clauses
    from semparse_core.formats import sbn
    from semparse_evaluation import score_drs, score_sbn

    clauses = [meaning for meaning in gold if not isinstance(meaning, str)]
    if clauses:
        return score_drs(system, clauses, release=release).f1
    lines = [sbn.dumps(sbn_clauses.from_drs(drs)) for drs in system]
    return score_sbn(lines, list(map(str, gold)), compat=True).f1


def judge_clauses(
    system: Sequence["Drs"], gold: Sequence["Drs | str"], release: "Release"
) -> Iterator[tuple["Clause", bool]]:
    """Each clause that Counter counts, with whether it matches."""
    from semparse_core import InputError, sbn_clauses
    from semparse_core.formats import sbn
    from semparse_evaluation import score_drs

    for ours, theirs in zip(system, gold, strict=True):
        with suppress(InputError):  # Ill-formed gold says nothing about a clause.
            drs = sbn_clauses.to_drs(sbn.parse(theirs)) if isinstance(theirs, str) else theirs
            matched, extra, _ = score_drs([ours], [drs], release=release).pairs[0].alignment
            yield from ((clause, True) for clause, _ in matched)
            yield from ((clause, False) for clause in extra)
