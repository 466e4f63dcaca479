"""Between the clauses of PMB 2.2.0 and graphs, which follow the notation of later releases."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, zip_longest

from semparse_core import Clause, Drs
from semparse_core import graph as graphs
from semparse_core.graph import PRESUPPOSITION, PROPOSITION, Graph, Term
from semparse_core.signatures import signature

DEICTICS = ("speaker", "hearer")
_RENAMED = {"NOT": "NEGATION", "POS": "POSSIBILITY", "NEC": "NECESSITY", "PRP": PROPOSITION}
_RESTORED = {later: earlier for earlier, later in _RENAMED.items()}


def from_2_2_0(drs: Drs) -> Graph:
    """The graph of a well-formed DRS, without any second concept of a referent."""
    operators = signature("2.2.0")
    relations = [
        clause
        for clause in drs.clauses
        if clause.operator in operators and operators[clause.operator].kind == "relation"
    ]
    # A box that only lists segments is merged with the first of them.
    seconds = {clause.fields[3] for clause in relations}
    merged = {c.fields[2]: c.box for c in relations if c.fields[2] not in seconds}

    def resolved(field: str) -> str:
        while field in merged:
            field = merged[field]
        return field

    clauses: list[Clause] = []
    described, linked = set(), set()
    for clause in drs.clauses:
        box, name, *arguments = map(resolved, clause.fields)
        first, last = arguments[0], arguments[-1]
        rewritten = [(box, _RENAMED.get(name, name), *arguments)]
        if name == "DRS" or (clause.is_concept and (last in described or last[0] == '"')):
            continue
        if clause.is_concept:
            described.add(last)
        elif name in ("IMP", "DUP"):
            rewritten = [(box, "CONDITION", first), (first, "CONSEQUENCE", last)]
        elif name == "DIS":
            rewritten = [(box, "ALTERNATION", first), (box, "ALTERNATION", last)]
        elif clause in relations:
            rewritten = [] if last in linked else [(first, name, last)]
            linked.add(last)
        elif name == "TPR" and first == '"now"':
            rewritten = [(box, "TSU", last, first)]
        clauses += [Clause(fields, clause.spans) for fields in rewritten]
    graph = graphs.from_drs(Drs(tuple(clauses)))
    _mark_presuppositions(graph)
    return graph


def _mark_presuppositions(graph: Graph) -> None:
    """Of the outermost boxes, the main one is the one that the others do not use."""
    trees = graph.trees()
    roots = {box: root for root, tree in trees.items() for box in tree}
    balance: Counter[int] = Counter()
    for edge in graph.edges:
        if isinstance(edge.source, int) and isinstance(edge.target, int):
            user, used = (roots[graph.referents[end].box] for end in (edge.source, edge.target))
            balance[used] -= user != used
    tensed = {roots[r.box] for r in graph.referents if r.concept.endswith(("n.08", "v.01"))}
    main = max(trees, key=lambda root: (balance[root], root in tensed, len(trees[root])))
    for root in trees.keys() - {main}:
        graph.boxes[root].kind = PRESUPPOSITION


def to_2_2_0(graph: Graph) -> Drs:
    """The clauses of a graph in which the speaker and the hearer may be referents."""
    owners = {box.owner for box in graph.boxes}
    deictics: dict[int, Term] = {
        edge.source: edge.target
        for edge in graph.edges
        if edge.label == "EQU" and edge.target in DEICTICS
        if isinstance(edge.source, int) and edge.source not in owners
    }
    if deictics and len(deictics) < len(graph.referents):
        graph = graphs.replace_referents(graph, deictics)
    operators = signature("5.1.0")
    fresh = (f"b{number}" for number in count(len(graph.boxes) + 1))
    clauses, discourse = [], []
    paired: dict[tuple[str, str], list[Clause]] = defaultdict(list)
    for clause in graphs.to_drs(graph, turn=_turn).clauses:
        box, name, *arguments = clause.fields
        if name in _RESTORED or name == "TSU":
            fields = (
                (box, "TPR", *arguments[::-1])
                if name == "TSU"
                else (box, _RESTORED[name], *arguments)
            )
            clauses.append(Clause(fields, clause.spans, None, clause.confidence))
        elif name in ("CONDITION", "CONSEQUENCE", "ALTERNATION"):
            paired[box, name].append(clause)
        elif len(arguments) == 2 or name == "REF":
            clauses.append(clause)
        elif operators[name].kind == "relation" and name != PRESUPPOSITION:
            discourse.append(clause)
    clauses += _binary_operators(paired, fresh)
    return Drs(tuple(_with_containers(clauses, discourse, fresh)), "2.2.0")


def _turn(graph: Graph, index: int) -> int:
    """What stays inside a box comes first, then the segments after it, then its consequence.

    In this notation the last two lie outside the box, so what is inside must not use them.
    """
    box = graph.boxes[index]
    if box.kind == "CONSEQUENCE" and box.parent is not None:
        earlier = ((other.kind, other.parent) for other in graph.boxes[:index])
        is_first = (box.kind, box.parent) not in earlier
        return 2 if is_first and graph.boxes[box.parent].kind == "CONDITION" else 0
    return box.kind not in (*_RESTORED, "CONDITION", "ALTERNATION")


def _binary_operators(
    paired: dict[tuple[str, str], list[Clause]], fresh: Iterator[str]
) -> Iterator[Clause]:
    """IMP and DIS take two boxes. Where the graph has only one, the other is empty."""
    for (box, name), links in list(paired.items()):
        if name == "ALTERNATION":
            for first, second in zip_longest(links[::2], links[1::2]):
                other = second.fields[2] if second else next(fresh)
                yield Clause((box, "DIS", first.fields[2], other), first.spans)
        elif name == "CONDITION":
            for link in links:
                consequences = paired[link.fields[2], "CONSEQUENCE"]
                other = consequences.pop(0).fields[2] if consequences else next(fresh)
                yield Clause((box, "IMP", link.fields[2], other), link.spans)
    for (box, name), links in paired.items():
        if name == "CONSEQUENCE":
            for link in links:
                yield Clause((box, "IMP", next(fresh), link.fields[2]), link.spans)


def _with_containers(
    clauses: list[Clause], discourse: list[Clause], fresh: Iterator[str]
) -> Iterator[Clause]:
    """Put each run of related segments in a new box, which takes the first segment's place."""
    earlier = {link.fields[2]: link.box for link in discourse}
    containers = {link.box: "" for link in discourse if link.box not in earlier}
    containers = dict(zip(containers, fresh, strict=False))
    for clause in clauses:
        if containers and not containers.keys().isdisjoint(clause.arguments):
            arguments = (containers.get(argument, argument) for argument in clause.arguments)
            clause = Clause((*clause.fields[:2], *arguments), clause.spans)
        yield clause
    for first, container in containers.items():
        yield Clause((container, "DRS", first))
    for link in discourse:
        trail = [link.box]
        while trail[-1] not in containers:
            trail.append(earlier[trail[-1]])
        container = containers[link.fields[2]] = containers[trail[-1]]
        yield Clause((container, "DRS", link.fields[2]))
        yield Clause((container, link.operator, link.box, link.fields[2]), link.spans)
