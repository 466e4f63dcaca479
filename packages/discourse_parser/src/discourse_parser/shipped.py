"""The models and recipes that come with the package."""

from pathlib import Path

from semparse_core.files import StrPath

MODELS = Path(__file__).parent / "models"
RECIPES = Path(__file__).parent / "recipes"
NAMES = ("default", "pipeline")
SERIES = {"default": "02ccb79fb8be55fa", "pipeline": "b9fd8de31a129ac7"}
"""What a stopped run records of each: the hash of its first release, so as to outlive upgrades."""
PIPELINE_FILE = "pipeline.safetensors"


def model_folder(model: StrPath | None) -> Path:
    """A name stands for a shipped model; write `./default` for a folder of that name."""
    model = model or "default"
    return MODELS / model if isinstance(model, str) and model in NAMES else Path(model)


def is_pipeline(folder: Path) -> bool:
    return (folder / PIPELINE_FILE).is_file()
