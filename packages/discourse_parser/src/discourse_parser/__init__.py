"""Shallow discourse parsing in the style of the Penn Discourse Treebank."""

from discourse_parser.parser import DiscourseParser

__version__ = "0.2.0"

__all__ = ["DiscourseParser"]
