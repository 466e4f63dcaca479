"""English text to Discourse Representation Structures in the style of the Parallel Meaning Bank."""

from drs_parser.logic import to_fol, to_nltk
from drs_parser.parser import DrsParser
from drs_parser.shipped import load

__version__ = "0.2.0"

__all__ = ["DrsParser", "load", "to_fol", "to_nltk"]
