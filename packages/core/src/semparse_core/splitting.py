"""Splitting a text into paragraphs and sentences, by rules that need no download."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import regex

from semparse_core.document import Document, Sentence, Token
from semparse_core.spelling import plain
from semparse_core.words import SKIP_COLOUR, TITLES, split_words

Split = Literal["sentences", "lines", "none"]

_LINE = regex.compile(r"[^\r\n]*+(?:\r\n?|\n|$)")
_VISIBLE = regex.compile(SKIP_COLOUR + r"|[^\s\p{Cc}\p{Cf}]")
_GIVEN = regex.compile(r"\S+")
_BULLET = regex.compile(r"\s*(?:[-*•◦▪‣–]|#{1,6}|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_FINISHED = regex.compile(r"""[.!?…]["'”’)\]]*$""")
_WIDEST_WRAP = 140
_NARROWEST_WRAP = 30
_STOPS = frozenset(".!?…")
_CLOSERS = frozenset(["”", "’", "»", ")", "]", "''"])
_STARTERS = frozenset(
    """A An The This That These Those There It He She They We I You His Her Their Its Our My In
    On At As If When While But And Or So Yet However Then What Why How Who After For""".split()
)


class Stretch(NamedTuple):
    """A part of a text that holds a word, and that no sentence leaves."""

    start: int
    end: int
    starts_paragraph: bool


def split(
    text: str, *, id: str = "text", by: Split = "sentences", tokenised: bool = False
) -> Document:
    """Make a Document whose units are sentences, lines that are not blank, or the whole text.

    In a text that is already `tokenised`, only blanks part words.

    >>> document = split("Mr. Lee left. It rained.")
    >>> [document.text[sentence.start : sentence.end] for sentence in document.sentences]
    ['Mr. Lee left.', 'It rained.']
    """
    sentences = split_stretches(text, stretches(text, by), by=by, tokenised=tokenised)
    return Document(id, text, tuple(sentences))


def stretches(text: str, by: Split = "sentences") -> Iterator[Stretch]:
    """The quick first step of `split`. Each stretch can then be split on its own."""
    found = (
        {"sentences": _blocks, "lines": _lines}[by](text)
        if by != "none"
        else [(0, len(text), True)]
    )
    return (Stretch(*item) for item in found if _VISIBLE.search(text, item[0], item[1]))


def split_stretches(
    text: str, parts: Iterable[Stretch], *, by: Split = "sentences", tokenised: bool = False
) -> Iterator[Sentence]:
    """The second step of `split`."""
    for start, end, starts_paragraph in parts:
        if tokenised:
            tokens = tuple(
                Token(word[0], *word.span()) for word in _GIVEN.finditer(text, start, end)
            )
        else:
            tokens = tuple(split_words(text, start, end))
        starts = sentence_starts(tokens) if by == "sentences" else ()
        for first, last in pairwise([0, *starts, len(tokens)]):
            yield Sentence(tokens[first:last], starts_paragraph and first == 0)


def _lines(text: str) -> Iterator[tuple[int, int, bool]]:
    after_blank = True
    for line in _LINE.finditer(text):
        yield *line.span(), after_blank
        after_blank = line[0].isspace()


def _blocks(text: str) -> Iterator[tuple[int, int, bool]]:
    lines: list[tuple[int, str]] = []
    for match in _LINE.finditer(text):  # The last match is always empty.
        if line := match[0].rstrip():
            lines.append((match.start(), line))
        elif lines:
            yield from _unwrap(lines)
            lines = []


def _unwrap(lines: list[tuple[int, str]]) -> Iterator[tuple[int, int, bool]]:
    """Tell the line ends that wrapping made from those after a heading, an item or a paragraph."""
    width = max(len(line) for _, line in lines)
    start, starts_paragraph = lines[0][0], True
    for (offset, line), (next_offset, next_line) in pairwise(lines):
        next_word = next_line.split(maxsplit=1)[0]
        full = _NARROWEST_WRAP <= width <= _WIDEST_WRAP and len(line) + len(next_word) > 0.8 * width
        finished = bool(_FINISHED.search(line[-8:]))
        runs_on = next_word[0].islower() or line[-1] in ",;" or full or _ends_in_title(line)
        if _BULLET.match(next_line) or line.startswith("#") or not runs_on:
            yield start, offset + len(line), starts_paragraph
            # Short finished lines are a paragraph written one sentence to a line.
            start, starts_paragraph = next_offset, not finished or width > 2 * _WIDEST_WRAP
    yield start, lines[-1][0] + len(lines[-1][1]), starts_paragraph


def _ends_in_title(line: str) -> bool:
    return line[-1] == "." and line.rsplit(maxsplit=1)[-1][:-1] in TITLES


def sentence_starts(tokens: Sequence[Token]) -> Iterator[int]:
    """The indices of the tokens that start a sentence, the first aside."""
    for index, token in enumerate(tokens):
        if token.text[-1] not in _STOPS:
            continue
        after = _past_closers(tokens, index + 1)
        if after == len(tokens) or tokens[after].start == tokens[after - 1].end:
            continue
        upcoming = [plain(token.text) for token in tokens[after : after + 3]]
        word = next((word for word in upcoming if word[:1].isalnum()), "")
        if upcoming[0][:1] in ",;:.!?":
            continue
        if token.text[0] not in _STOPS:  # an abbreviation
            ends = token.text[:-1] not in TITLES and word in _STARTERS
        elif token.text == "." and after == index + 1:
            ends = not (index == 1 and tokens[0].text.isdigit())  # the number of an item
        elif token.text.startswith(("..", "…")):
            ends = word[:1].isupper() and word != "I"
        else:
            ends = not word[:1].islower()
        if ends:
            yield after


def _past_closers(tokens: Sequence[Token], index: int) -> int:
    """Skip the closing quotes, brackets and citations such as [3] that follow a stop."""
    while index < len(tokens):
        token = tokens[index]
        if token.text in _CLOSERS or (token.text in "\"'" and token.start == tokens[index - 1].end):
            index += 1
            continue
        ahead = [token.text for token in tokens[index : index + 8]]
        if token.text != "[" or "]" not in ahead or not ahead[1][0].isdigit():
            break
        index += ahead.index("]") + 1
    return index
