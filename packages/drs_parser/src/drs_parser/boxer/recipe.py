"""The settings of Neural Boxer."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from semparse_core import InputError
from semparse_neural import find_recipe, read_recipe

FEATURES = ("pos", "sem", "dep", "ccg", "lemma")
_RECIPES = Path(__file__).parent / "recipes"
_LEAST = {
    **dict.fromkeys(("beam_size", "epochs", "batch_size", "tagger_epochs"), 1),
    **dict.fromkeys(("merges", "gold_only_epochs"), 0),
    **dict.fromkeys(("gold_texts", "silver_texts", "silver_per_epoch"), 0),
    "rnn_dimension": 2,
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The first four settings are those of the paper's Figure 1, with its values."""

    rnn_dimension: int = 300
    dropout: float = 0.2
    learning_rate: float = 0.002
    beam_size: int = 10
    features: tuple[str, ...] = FEATURES
    """What the second encoder reads. With none, there is no second encoder."""
    cursor: bool = True
    """Whether the decoder moves from word to word, and is shown the word that it is at."""
    merges: int = 150
    """How many frequent runs of super characters become one symbol."""
    label_smoothing: float = 0.1
    batch_size: int = 32
    epochs: int = 16
    gold_only_epochs: int = 4
    """At the end of a run that has silver."""
    gold_texts: int = 0
    """How many to use; 0 is all. The next two count likewise."""
    silver_texts: int = 0
    silver_per_epoch: int = 0
    seed: int = 1
    tagger_epochs: int = 6
    word_vectors: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A hub name or a folder, whose word embeddings the tagger and the lemmas use; or empty."""

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            if getattr(self, name) < least:
                raise InputError(f"{name} must be at least {least}, not {getattr(self, name)}")
        for name in ("dropout", "label_smoothing", "learning_rate"):
            if not 0 <= getattr(self, name) <= 0.99:
                raise InputError(f"{name} must be from 0 to 0.99, not {getattr(self, name)}")
        if self.rnn_dimension % 2:
            raise InputError("rnn_dimension must be even, since two directions share it")
        for feature in self.features:
            if feature not in FEATURES:
                raise InputError(
                    f"no feature is named {feature!r}; there are {', '.join(FEATURES)}"
                )

    @classmethod
    def from_card(cls, card: dict[str, Any]) -> Self:
        return cls(**{**card["recipe"], "features": tuple(card["recipe"]["features"])})


def load_recipe(name: str) -> Recipe:
    """`default`, `paper`, `shipped`, or the path of a TOML file."""
    path = find_recipe(name, _RECIPES)
    try:
        return read_recipe(path, Recipe)
    except InputError as error:
        raise InputError(error.cause, path, error.line) from None
