"""English text to meaning: DRSs, discourse relations, and the features that join them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from semparse.analysis import analyze, analyze_many
    from semparse.views.html.page import show

__version__ = "0.2.0"

__all__ = ["analyze", "analyze_many", "show"]


def __getattr__(name: str) -> Any:
    # The command imports this package too, and must start without NumPy.
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module 'semparse' has no attribute {name!r}")
    module = "semparse.views.html.page" if name == "show" else "semparse.analysis"
    return getattr(import_module(module), name)
