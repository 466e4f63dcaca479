"""Splitting text into words, as the English Universal Dependencies treebanks do."""

from collections.abc import Iterator

import regex

from semparse_core.document import Token
from semparse_core.spelling import plain

TITLES = frozenset(
    """Mr Mrs Ms Messrs Dr Prof Rev Fr Hon Gen Col Lt Sgt Capt Cmdr Maj Adm Gov Sen Rep Pres St Mt
    Ft vs cf e.g i.e E.g I.e viz approx ca""".split()
)
"""Abbreviations whose full stop never ends a sentence."""

_ABBREVIATIONS = TITLES | frozenset(
    """Jr Sr Esq Inc Ltd Co Corp Bros Dept Univ Ave Blvd Rd etc al ibid eds Ph.D Jan Feb Apr Aug
    Sep Sept Oct Nov Dec Calif""".split()
)
_BEFORE_NUMBERS = "No Nos no Fig Figs fig Vol vol pp p c d b Op op Ch ch Sec Art Eq Mar Jun Jul"
_BOUND_PREFIXES = """anti bi co counter de e ex extra hyper inter intra macro micro mid mis multi
    neo non over post pre pro pseudo quasi re semi sub super trans tri ultra un under vice x"""


def _either(words: str | frozenset[str]) -> str:
    choices = words.split() if isinstance(words, str) else sorted(words)
    return "(?:" + "|".join(map(regex.escape, choices)) + ")"


SKIP_COLOUR = r"\x1b\[[0-9;:]*+[mK](*SKIP)(*FAIL)"
"""A branch that steps over a terminal's colour code, which is no word."""

_LETTER = r"[\p{L}\p{M}\p{N}\u00ad]"
_END = rf"(?!{_LETTER})"
_APOSTROPHE = "['’]"
_CLITIC = rf"(?i:{_APOSTROPHE}(?:s|m|d|re|ve|ll)|n{_APOSTROPHE}t){_END}"
_WORD = regex.compile(
    rf"""
    (?!(?i:cannot|gonna|wanna|gotta))[A-Za-z]++(?=[ ,;?!)]|$)        # most words, at once
    | {SKIP_COLOUR}
    | (?:https?://|ftp://|www\.)[^\s<>"“”]*[^\s<>"“”'’.,;:!?)\]]
    | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
    | {_either(_ABBREVIATIONS)}\.(?![.\p{{Ll}}])
    | {_either(_BEFORE_NUMBERS)}\.(?=\s?\d)
    | (?:\p{{L}}\.){{2,}}+{_END}                                     # U.S., a.m.
    | (?!I\.(?!\s\p{{Lu}}\.))\p{{Lu}}\.(?=\s+\p{{Lu}})               # an initial
    | (?<={_LETTER}|\.){_CLITIC} | (?<=\s){_CLITIC}(?={_APOSTROPHE}|\s|$)
    | (?i:can(?=not{_END})|(?:gon|wan)(?=na{_END})|got(?=ta{_END}))
    | \d+(?:[.,:]\d+)*(?=(?:[ap]m|[AP]M|[ap]\.m|[kcm]m|kg|mg|ml|mph){_END})
    | \d+(?:[.,:/]\d+)+(?:s|st|nd|rd|th)?
    | {_APOSTROPHE}\d0s{_END}
    | (?:(?i:{_either(_BOUND_PREFIXES)})-(?=\p{{L}}))?
      (?:(?!{_CLITIC}){_LETTER})+
      (?:(?!{_CLITIC})(?:{_APOSTROPHE}|[_&]|\.(?=\p{{Ll}}))(?:(?!{_CLITIC}){_LETTER})+)*
    | \.{{2,}} | -{{2,}} | [!?]+ | `` | '' | \*+ | =+ | _+
    | (?![\s\p{{Cc}}\p{{Cf}}])\X
    """,
    regex.VERBOSE,
)
_LINE_END_HYPHEN = regex.compile(r"[-\u2010]?[ \t]*(?:\r\n?|\n)[ \t]*")


def split_words(text: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """Yield the words of `text[start:end]`, with offsets into `text`.

    >>> [token.text for token in split_words("Dr. Lee can't pay $3.50.")]
    ['Dr.', 'Lee', 'ca', "n't", 'pay', '$', '3.50', '.']
    """
    tokens = [Token(match[0], *match.span()) for match in _WORD.finditer(text, start, end)]
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        if text[token.end : token.end + 1] in "-\u2010" or token.text[-1] == "\u00ad":
            rest = index + (token.text[-1] != "\u00ad")
            if rest < len(tokens) and _is_broken_word(text, token, tokens[rest]):
                token = Token(text[token.start : tokens[rest].end], token.start, tokens[rest].end)
                index = rest + 1
        yield token


def _is_broken_word(text: str, first: Token, second: Token) -> bool:
    """Whether a hyphen between the two is there only because the line ended."""
    if not _LINE_END_HYPHEN.fullmatch(text, first.end, second.start):
        return False
    head, tail = plain(first.text).lower(), plain(second.text)
    if not (head.isalpha() and tail.isalpha() and tail.islower()):
        return False
    from semparse_core.wordnet import WordNet  # Few texts need it.

    def known(word: str) -> bool:
        return any(WordNet.load().lemmas(word, pos) for pos in "nvar")

    return known(head + tail) or not (known(head) and known(tail))
