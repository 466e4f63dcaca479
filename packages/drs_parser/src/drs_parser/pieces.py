"""Cutting a long stretch of words into pieces for the network, and joining their graphs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from semparse_core import Release, Span, Token
from semparse_core.graph import Edge, Graph, Term, replace_referents
from semparse_core.splitting import sentence_starts

LONGEST_PIECE = 64
"""In words. At six subwords each, they fit the encoder's window."""
_PARSED_WHOLE = 16
"""Up to this many words, several sentences are one piece, as they are in the PMB's gold."""
_BREAKS = {";": 4, ":": 3, "—": 2, "--": 2, ",": 1}
_CONJUNCTIONS = frozenset("and but or so because although while whereas yet".split())
_OPENERS = {
    **dict.fromkeys(("but", "however", "yet"), "CONTRAST"),
    **dict.fromkeys(("so", "therefore", "thus"), "RESULT"),
    "because": "EXPLANATION",
}
_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "male.n.02"),
    **dict.fromkeys(("she", "her", "hers"), "female.n.02"),
}


def cut(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Cut between sentences, and within one that is too long at its strongest breaks."""
    if len(tokens) <= _PARSED_WHOLE:
        yield tokens
        return
    for start, end in pairwise([0, *sentence_starts(tokens), len(tokens)]):
        while end - start > LONGEST_PIECE:
            places = range(start + LONGEST_PIECE // 4, min(start + LONGEST_PIECE, end - 4) + 1)
            place = max(places, key=lambda place: (_strength(tokens, place), place))
            yield tokens[start:place]
            start = place
        yield tokens[start:end]


def _strength(tokens: Sequence[Token], place: int) -> float:
    after_mark = _BREAKS.get(tokens[place - 1].text, 0)
    return after_mark + 0.5 * (tokens[place].text.lower() in _CONJUNCTIONS)


def join(pieces: Sequence[Sequence[Token]], graphs: Sequence[Graph], release: Release) -> Graph:
    """One graph, in which each piece continues the one before and pronouns refer back."""
    whole = graphs[0]
    if len(graphs) == 1:
        return whole
    last_main = whole.main
    latest = _people(whole, 0)
    same: dict[int, Term] = {}
    for tokens, graph in zip(pieces[1:], graphs[1:], strict=True):
        boxes, referents = len(whole.boxes), len(whole.referents)
        _append(whole, graph)
        opener = whole.boxes[boxes + graph.main]
        opener.kind, opener.parent = _OPENERS.get(tokens[0].text.lower(), "CONTINUATION"), last_main
        last_main = boxes + graph.main
        for pronoun, concept in _open_pronouns(tokens, graph):
            if concept in latest and release == "2.2.0":
                same[referents + pronoun] = latest[concept]
            elif concept in latest:
                spans = graph.referents[pronoun].spans
                whole.edges.append(Edge(referents + pronoun, "ANA", latest[concept], spans))
        latest |= _people(graph, referents, preferring=latest)
    return replace_referents(whole, same) if same else whole


def _append(whole: Graph, graph: Graph) -> None:
    boxes, referents = len(whole.boxes), len(whole.referents)

    def moved(term: Term) -> Term:
        return term + referents if isinstance(term, int) else term

    for box in graph.boxes:
        parent = None if box.parent is None else box.parent + boxes
        owner = None if box.owner is None else box.owner + referents
        whole.boxes.append(replace(box, parent=parent, owner=owner))
    whole.referents += [replace(referent, box=referent.box + boxes) for referent in graph.referents]
    whole.edges += [replace(e, source=moved(e.source), target=moved(e.target)) for e in graph.edges]


def _open_pronouns(tokens: Sequence[Token], graph: Graph) -> Iterator[tuple[int, str]]:
    """The referents of "he" and "she" that have no antecedent in their own piece."""
    pronouns: dict[tuple[Span, ...], str | None] = {
        (Span(token.start, token.end),): _PRONOUNS.get(token.text.lower()) for token in tokens
    }
    resolved = {edge.source for edge in graph.edges if edge.label in ("ANA", "Name")}
    taken = resolved | {box.owner for box in graph.boxes}  # A proposition keeps its owner.
    for index, referent in enumerate(graph.referents):
        if pronouns.get(referent.spans) == referent.concept and index not in taken:
            yield index, referent.concept


def _people(graph: Graph, offset: int, preferring: dict[str, int] | None = None) -> dict[str, int]:
    """The first man and the first woman of a piece. A pronoun does not displace its antecedent."""
    named = {edge.source for edge in graph.edges if edge.label == "Name"}
    people: dict[str, int] = {}
    for index, referent in enumerate(graph.referents):
        if referent.concept in _PRONOUNS.values():
            earlier = None if index in named else (preferring or {}).get(referent.concept)
            people.setdefault(referent.concept, offset + index if earlier is None else earlier)
    return people
