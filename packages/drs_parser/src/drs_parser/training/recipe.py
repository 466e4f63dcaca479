"""The settings of a training run."""

from dataclasses import dataclass
from pathlib import Path

from semparse_neural import TrainingSettings

RECIPES = Path(__file__).parent.parent / "recipes"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    encoder: str
    """A name on the Hugging Face hub, or a folder."""
    training: TrainingSettings
    gloss_encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    width: int = 256
    layers: int = 2
    batch_subwords: int = 480
    gold_share: float = 1.0
    """The share of the gold texts to train on, for learning curves."""
    treebank: int = 0
    """GUM sentences for each epoch. The next three count likewise."""
    semcor: int = 0
    joined: int = 0
    silver: int = 8000
    gold_only_epochs: int = 2
    """At the end of the run, without silver."""
    treebank_links: bool = True
    """Whether the treebank also says which words the DRS should link."""
