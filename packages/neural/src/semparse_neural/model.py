"""A trained model: a folder of tensors, graphs and JSON, with nothing pickled."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from semparse_core import ModelError, OutputError
from semparse_core.files import StrPath

FORMAT_VERSION = 1
CARD = "model.json"
WEIGHTS = "weights.safetensors"
TOKENIZER = "tokenizer.json"


@dataclass(frozen=True)
class Model:
    """An opened model folder.

    `card` is its `model.json`: `format_version`, `kind`, `fingerprint` (a hash of the weights),
    `stages`, and what the parser stored: label sets, recipe, data hash and dev scores.
    """

    folder: Path
    card: dict[str, Any]

    @classmethod
    def open(cls, folder: StrPath, *, kind: str) -> Self:
        """Read the card, and check that the folder holds a whole model of this kind."""
        folder = Path(folder)
        try:
            card = json.loads((folder / CARD).read_bytes())
            version, found, stages = card["format_version"], card["kind"], card["stages"]
        except OSError:
            raise ModelError(
                f"{folder}: not a model folder, since it has no {CARD}; `semparse train` makes one"
            ) from None
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{folder / CARD}: damaged: {error}") from None
        if version != FORMAT_VERSION:
            raise ModelError(
                f"{folder}: has model format {version}, and this semparse reads {FORMAT_VERSION}"
            )
        if found != kind:
            raise ModelError(f"{folder}: holds a {found} model, not a {kind} model")
        model = cls(folder, card)
        # A model without stages runs in torch alone, and reads characters or whole words.
        exported = (model.tokenizer, *map(model.graph, stages)) if stages else ()
        for path in (model.weights, *exported):
            if not path.is_file():
                raise ModelError(f"{path}: missing from the model")
        return model

    @property
    def fingerprint(self) -> str:
        return str(self.card["fingerprint"])

    @property
    def series(self) -> str:
        """What users' stored work records of this model.

        A shipped model that takes another's place names the first one's fingerprint as its
        `series`, so that fitted stages and stopped runs outlive an upgrade.
        """
        return str(self.card.get("series", self.fingerprint))

    @property
    def weights(self) -> Path:
        return self.folder / WEIGHTS

    @property
    def tokenizer(self) -> Path:
        return self.folder / TOKENIZER

    def graph(self, stage: str) -> Path:
        return self.folder / f"{stage}.onnx"


def claim(folder: Path, *, is_own: bool) -> None:
    """Make the folder of a training run, unless that would overwrite a model of another run."""
    if not is_own and any(folder.glob("*.safetensors")):
        raise OutputError(f"{folder}: already holds a model; choose another folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"{folder}: cannot be made a folder: {error.strerror}") from None
