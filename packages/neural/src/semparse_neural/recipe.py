"""Recipes: the TOML files that say how a model is trained."""

import hashlib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_origin, get_type_hints

from semparse_core import InputError
from semparse_core.files import StrPath, read_text

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """AdamW, with rates that rise over the `warmup` share of the run and then fall to zero."""

    epochs: int
    encoder_rate: float = 2e-4
    head_rate: float = 1e-3
    warmup: float = 0.06
    weight_decay: float = 0.01
    clip: float = 5.0
    seed: int = 1


def find_recipe(name: str, shipped: Path) -> Path:
    """A name stands for a recipe in the `shipped` folder, and anything else is a path."""
    return {path.stem: path for path in shipped.glob("*.toml")}.get(name, Path(name))


def read_recipe(path: StrPath, shape: type[T]) -> T:
    """Read a TOML file into the dataclass `shape`; a table fills a nested dataclass."""
    try:
        return _fill(shape, tomllib.loads(read_text(path)))
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise InputError(str(error), path) from None


def _fill(shape: type[T], table: dict[str, Any]) -> T:
    hints = get_type_hints(shape)
    values = {}
    for key, value in table.items():
        if key not in hints:
            raise TypeError(f"unknown setting {key!r}; expected one of {', '.join(hints)}")
        hint = hints[key]
        if is_dataclass(hint) and isinstance(hint, type) and isinstance(value, dict):
            value = _fill(hint, value)
        elif get_origin(hint) is tuple and isinstance(value, list):
            value = tuple(value)
        elif isinstance(hint, type) and not isinstance(
            value, int | float if hint is float else hint
        ):
            raise TypeError(f"{key} must be of type {hint.__name__}, not {value!r}")
        values[key] = value
    return shape(**values)


def hash_files(paths: Iterable[Path]) -> str:
    """A short hash of the files' contents, in the order given."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]
