"""What semparse's neural parsers share.

The names here need no torch. `semparse_neural.torch` holds the networks, training and export.
"""

from semparse_neural.backend import Array, Backend, open_backend, require_torch
from semparse_neural.batching import by_length, pad, windows
from semparse_neural.model import Model
from semparse_neural.recipe import TrainingSettings, find_recipe, hash_files, read_recipe
from semparse_neural.subwords import Subwords

__all__ = [
    "Array",
    "Backend",
    "Model",
    "Subwords",
    "TrainingSettings",
    "by_length",
    "find_recipe",
    "hash_files",
    "open_backend",
    "pad",
    "read_recipe",
    "require_torch",
    "windows",
]
