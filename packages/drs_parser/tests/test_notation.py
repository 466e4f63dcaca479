from random import Random

from drs_parser.notation import to_2_2_0
from drs_parser.pieces import join
from semparse_core import Span
from semparse_core.graph import PRESUPPOSITION, PROPOSITION, Box, Edge, Graph, Referent, to_drs
from semparse_core.referee import check
from semparse_core.splitting import split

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


def test_graphs_joined_at_their_pronouns_are_well_formed():
    (sentence,) = split("he").sentences
    for seed in range(300):
        graphs = [random_graph(Random(3 * seed + piece)) for piece in range(3)]
        for graph in graphs:
            graph.referents[0] = Referent("male.n.02", 0, (Span(0, 2),))
        assert check(to_2_2_0(join([sentence.tokens] * 3, graphs, "2.2.0")), "2.2.0") is None
