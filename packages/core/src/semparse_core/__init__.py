"""Documents, DRSs and discourse relations, and the files that hold them."""

from semparse_core.document import Document, Relation, RelationType, Sentence, Token
from semparse_core.drs import Clause, Drs, Release, Span
from semparse_core.errors import InputError, ModelError, OutputError, SemparseError

__version__ = "0.2.0"

__all__ = [
    "Clause",
    "Document",
    "Drs",
    "InputError",
    "ModelError",
    "OutputError",
    "Relation",
    "RelationType",
    "Release",
    "SemparseError",
    "Sentence",
    "Span",
    "Token",
]
