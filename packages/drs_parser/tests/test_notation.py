from random import Random

from drs_parser.notation import to_2_2_0
from semparse_core.graph import PRESUPPOSITION, PROPOSITION, Box, Edge, Graph, Referent, to_drs
from semparse_core.referee import check

KINDS = [
    *"NEGATION CONDITION CONSEQUENCE ALTERNATION CONTRAST RESULT".split(),
    *(PRESUPPOSITION, PROPOSITION),
]


def random_graph(random):
    """Each box has one referent, of its own number."""
    size, boxes = random.randint(2, 8), [Box()]
    for index in range(1, size):
        kind, outer = random.choice(KINDS), random.randrange(index)
        hangs = {PRESUPPOSITION: {}, PROPOSITION: {"owner": outer}}.get(kind, {"parent": outer})
        boxes.append(Box(kind, **hangs))
    pairs = (random.sample(range(size), 2) for _ in range(size))
    edges = [Edge(source, "Theme", target) for source, target in pairs]
    return Graph(boxes, [Referent("dog.n.01", box) for box in range(size)], edges)


def test_any_graph_is_well_formed_in_both_notations():
    for seed in range(3000):
        graph = random_graph(Random(seed))
        assert check(to_2_2_0(graph), "2.2.0") is None, graph
        assert check(to_drs(graph), "5.1.0") is None, graph
