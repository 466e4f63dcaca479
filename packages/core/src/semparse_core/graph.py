"""A DRS as a graph: a tree of boxes, referents in them, and edges between the referents.

The graph does not say which box holds an edge's clause. `to_drs` puts it in the later of its two
referents' boxes, in one fixed order of all boxes, so subordination can never form a loop.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from semparse_core.drs import Clause, Drs, Release, Span, is_constant
from semparse_core.errors import InputError
from semparse_core.signatures import signature

PRESUPPOSITION = "PRESUPPOSITION"
PROPOSITION = "Proposition"
TIME = "time.n.08"

Term = int | str
"""A referent's index, or a constant without its quotes."""


@dataclass(slots=True)
class Box:
    """The main box has no kind. It and the presuppositions have neither parent nor owner."""

    kind: str = ""
    """The relation to `parent`, such as NEGATION; or PRESUPPOSITION; or Proposition."""
    parent: int | None = None
    owner: int | None = None
    """The referent whose proposition this box is."""
    spans: tuple[Span, ...] = ()


@dataclass(slots=True)
class Referent:
    concept: str
    """Such as `rain.v.01`, or empty."""
    box: int
    spans: tuple[Span, ...] = ()
    confidence: float | None = None


@dataclass(slots=True)
class Edge:
    source: Term
    label: str
    target: Term
    spans: tuple[Span, ...] = ()
    confidence: float | None = None


Turn = Callable[["Graph", int], int]
"""Orders a box among its siblings. A box may use the referents of those before it."""


def _conjunctions_first(graph: "Graph", box: int) -> int:
    """A CONJUNCTION adds to its parent, so its siblings may use its referents."""
    return graph.boxes[box].kind != "CONJUNCTION"


@dataclass(slots=True)
class Graph:
    boxes: list[Box] = field(default_factory=list)
    referents: list[Referent] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    @property
    def main(self) -> int:
        for index, box in enumerate(self.boxes):
            if not box.kind:
                return index
        raise InputError("there is no main box")

    def outer(self, index: int) -> int | None:
        """The box that this one hangs from."""
        box = self.boxes[index]
        if box.parent is None and box.owner is not None:
            return self.referents[box.owner].box
        return box.parent

    def trees(self, turn: Turn = _conjunctions_first) -> dict[int, list[int]]:
        """For each outermost box, the boxes of its tree, each before those that hang from it."""
        inner = defaultdict(list)
        for index in range(len(self.boxes)):
            inner[self.outer(index)].append(index)
        trees: dict[int, list[int]] = {}
        for root in inner[None]:
            trees[root], stack = [], [root]
            while stack:
                trees[root].append(box := stack.pop())
                stack += sorted(inner[box], key=lambda b: (turn(self, b), b), reverse=True)
        return trees


def from_drs(drs: Drs) -> Graph:
    """Read clauses in the notation of PMB 3.0.0 and later.

    Boxes and referents keep the order of their numbers and their REF clauses. An `InputError`
    says what a graph cannot hold.
    """
    operators = signature("5.1.0")
    names = {clause.box for clause in drs.clauses}
    for clause in drs.clauses:
        if clause.operator in operators and operators[clause.operator].types[-1] == "b":
            names.add(clause.fields[-1])
    boxes = {name: index for index, name in enumerate(sorted(names, key=lambda n: (len(n), n)))}
    graph = Graph([Box() for _ in boxes])
    referents: dict[str, int] = {}
    for clause in drs.clauses:
        if clause.operator == "REF" and clause.fields[2] not in referents:
            referents[clause.fields[2]] = len(referents)
            graph.referents.append(Referent("", boxes[clause.box], clause.spans))

    def term(written: str) -> Term:
        return written[1:-1] if is_constant(written) else referents[written]

    for clause in drs.clauses:
        _, name, first, *_ = clause.fields
        last = clause.fields[-1]
        if clause.is_concept:
            if is_constant(last) or graph.referents[referents[last]].concept:
                raise InputError(f"a graph has one concept for each referent: {clause}")
            concept = f"{name}.{first[1:-1]}"
            described = Referent(concept, boxes[clause.box], clause.spans, clause.confidence)
            graph.referents[referents[last]] = described
        elif name == PRESUPPOSITION:
            graph.boxes[boxes[clause.box]].kind = name
        elif name == PROPOSITION:
            box = graph.boxes[boxes[last]]
            if box.owner is not None:
                raise InputError(f"box {last} is the proposition of two referents")
            box.kind, box.owner, box.spans = box.kind or name, referents[first], clause.spans
        elif operators[name].kind == "relation":
            box = graph.boxes[boxes[last]]
            if box.parent is not None:
                raise InputError(f"two relations lead to box {last}")
            box.kind, box.parent, box.spans = name, boxes[clause.box], clause.spans
        elif operators[name].kind != "structure":
            graph.edges.append(Edge(term(first), name, term(last), clause.spans, clause.confidence))
        elif name != "REF":
            raise InputError(f"{name} belongs to the notation of PMB 2.2.0")
    return graph


def to_drs(graph: Graph, release: Release = "5.1.0", *, turn: Turn = _conjunctions_first) -> Drs:
    """Write well-formed clauses in the notation of PMB 3.0.0 and later."""
    graph, order, users = _arrange(graph, turn)
    rank = {box: place for place, box in enumerate(order)}
    variables = list(_variables(graph))
    homes = [referent.box for referent in graph.referents]
    leaving: dict[int | None, list[Clause]] = defaultdict(list)
    for edge in graph.edges:
        ends = [end for end in (edge.source, edge.target) if isinstance(end, int)]
        home = max([homes[end] for end in ends], key=rank.__getitem__) if ends else graph.main
        source = variables[edge.source] if isinstance(edge.source, int) else f'"{edge.source}"'
        target = variables[edge.target] if isinstance(edge.target, int) else f'"{edge.target}"'
        clause = Clause(
            (f"b{home + 1}", edge.label, source, target), edge.spans, None, edge.confidence
        )
        leaving[ends[0] if ends else None].append(clause)
    members = defaultdict(list)
    for index, home in enumerate(homes):
        members[home].append(index)

    clauses = []
    for index, box in enumerate(graph.boxes):
        name = f"b{index + 1}"
        if box.kind == PRESUPPOSITION and index in users:
            clauses.append(Clause((name, box.kind, f"b{users[index] + 1}"), box.spans))
        if box.parent is not None:
            clauses.append(Clause((f"b{box.parent + 1}", box.kind, name), box.spans))
        if box.owner is not None:
            fields = (f"b{homes[box.owner] + 1}", PROPOSITION, variables[box.owner], name)
            clauses.append(Clause(fields, box.spans))
        for member in members[index]:
            referent, variable = graph.referents[member], variables[member]
            clauses.append(Clause((name, "REF", variable), referent.spans))
            if referent.concept:
                lemma, pos, sense = referent.concept.rsplit(".", 2)
                fields = (name, lemma, f'"{pos}.{sense}"', variable)
                clauses.append(Clause(fields, referent.spans, None, referent.confidence))
            clauses += leaving[member]
    return Drs((*clauses, *leaving[None]), release)


def _variables(graph: Graph) -> Iterator[str]:
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    owners = {box.owner for box in graph.boxes}
    for index, referent in enumerate(graph.referents):
        if referent.concept:
            pos = referent.concept[-4:-3]
            letter = "t" if referent.concept == TIME else {"n": "x", "v": "e"}.get(pos, "s")
        else:
            letter = "p" if index in owners else "x"
        yield f"{letter}{next(numbers[letter])}"


def _arrange(graph: Graph, turn: Turn) -> tuple[Graph, list[int], dict[int, int]]:
    """Order the boxes, presuppositions first, and find a box that uses each presupposition.

    One that nothing later uses would be a second main box, so it is merged into the main box.
    """
    trees, main = graph.trees(turn), graph.main
    if len(trees) == 1:
        return graph, trees[main], {}
    roots = {box: root for root, tree in trees.items() for box in tree}
    links = [
        (graph.referents[edge.source].box, graph.referents[edge.target].box)
        for edge in graph.edges
        if isinstance(edge.source, int) and isinstance(edge.target, int)
    ]
    uses = defaultdict(list)
    for source, target in links:
        uses[roots[source]].append(roots[target])
    # Depth first, so that a presupposition comes after those that it uses.
    rank: dict[int, int] = {}
    seen = {main}
    stack = [(root, False) for root in reversed(trees)]
    while stack:
        root, finished = stack.pop()
        if finished:
            rank[root] = len(rank)
        elif root not in seen:
            seen.add(root)
            stack += [(root, True), *((used, False) for used in uses[root])]
    rank[main] = len(rank)
    users: dict[int, int] = {}
    for link in links:
        earlier, later = sorted(link, key=lambda box: rank[roots[box]])
        if roots[earlier] != roots[later]:
            users.setdefault(roots[earlier], later)
    unused = {
        root: main
        for root in trees
        if graph.boxes[root].kind == PRESUPPOSITION and root not in users
    }
    if unused:
        return _arrange(merge_boxes(graph, unused), turn)
    return graph, [box for root in rank for box in trees[root]], users


def merge_boxes(graph: Graph, into: dict[int, int]) -> Graph:
    """Remove the boxes that are keys of `into`, and move what each held to its value."""
    kept = [index for index in range(len(graph.boxes)) if index not in into]
    numbers = {index: number for number, index in enumerate(kept)}
    for index in into:
        target = index
        while target in into:
            target = into[target]
        numbers[index] = numbers[target]
    boxes = [graph.boxes[index] for index in kept]
    return Graph(
        [box if box.parent is None else replace(box, parent=numbers[box.parent]) for box in boxes],
        [Referent(r.concept, numbers[r.box], r.spans, r.confidence) for r in graph.referents],
        graph.edges,
    )


def replace_referents(graph: Graph, by: dict[int, Term]) -> Graph:
    """Remove the referents that are keys of `by`, and use their values in their place."""
    kept = [index for index in range(len(graph.referents)) if index not in by]
    numbers = {index: number for number, index in enumerate(kept)}

    def renamed(term: Term) -> Term:
        while isinstance(term, int) and term in by:
            term = by[term]
        return numbers[term] if isinstance(term, int) else term

    edges = {}
    for edge in graph.edges:
        source, target = renamed(edge.source), renamed(edge.target)
        if source != target:
            edges[source, edge.label, target] = Edge(
                source, edge.label, target, edge.spans, edge.confidence
            )
    return Graph(
        [
            box if box.owner is None else replace(box, owner=numbers[box.owner])
            for box in graph.boxes
        ],
        [graph.referents[index] for index in kept],
        list(edges.values()),
    )
