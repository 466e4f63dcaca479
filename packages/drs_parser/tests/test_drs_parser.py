import json
import shutil
from itertools import count, islice
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drs_parser import DrsParser, to_fol
from drs_parser.calibration import Scaling
from drs_parser.inference import Engine
from drs_parser.labels import RELEASES, Labels
from drs_parser.parser import SHIPPED, build_network, open_model
from semparse_core import ModelError, sbn_clauses
from semparse_core.formats import sbn
from semparse_core.referee import check
from semparse_core.splitting import split
from semparse_neural import Subwords, open_backend

NEWS = (
    "The mayor, who had promised lower taxes, told reporters on Monday that the city would build "
    "a new bridge and repair two schools, although critics doubt the plan."
)


@pytest.fixture(scope="module")
def parsers():
    return {release: DrsParser.load(release=release) for release in RELEASES}


def drs_of(parser, text):
    (sentence,) = parser.parse(split(text, by="none")).sentences
    return sentence.drs


def as_sbn(parser, text):
    return sbn.dumps(sbn_clauses.from_drs(drs_of(parser, text)))


def test_in_a_long_sentence_each_constant_is_whole_and_has_one_referent(parsers):
    text = (
        "The committee, which met on Tuesday at 3:30 pm, rejected the 2 million dollar offer "
        "from Acme Corp. but did not explain why."
    )
    graph = as_sbn(parsers["5.1.0"], text)
    for part in ("DayOfWeek tuesday", "ClockTime 15:30", "EQU 2000000", 'Name "Acme Corp."'):
        assert part in graph
        assert graph.count(f" {part.partition(' ')[2]} ") == 1
    assert "million" not in graph
    assert "pm.n" not in graph


def test_it_does_not_refer_to_a_man(parsers):
    assert " ANA " not in as_sbn(parsers["5.1.0"], "Tom stayed home because it rained.")
    assert "male.n.02 ANA" in as_sbn(parsers["5.1.0"], "Tom stayed home because he was ill.")


@pytest.mark.parametrize("release", RELEASES)
def test_a_name_keeps_its_only_referent(parsers, release):
    assert any(
        c.is_concept for c in drs_of(parsers[release], "When was the Hellenistic Age?").clauses
    )


def test_a_negated_sentence_in_both_releases(parsers):
    assert as_sbn(parsers["5.1.0"], "Tom didn't eat the apple.") == (
        'male.n.02 Name "Tom" NEGATION <1 time.n.08 TPR now '
        "eat.v.01 Agent -2 Time -1 Patient +1 apple.n.01"
    )
    operators = {c.operator for c in drs_of(parsers["2.2.0"], "Tom didn't eat the apple.").clauses}
    assert operators >= {"NOT", "Name", "eat", "Agent", "Patient", "apple", "TPR"}


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("I bought twenty-five books.", "EQU 25"),
        ("She was born in 1984.", "YearOfCentury 1984"),
        ("We met at 7:30 p.m.", "ClockTime 19:30"),
        ("He lives in New York.", 'Name "New York"'),
        ("I ate the zorblats.", "zorblat.n.01"),
    ],
)
def test_constants_and_unknown_words(parsers, text, part):
    assert part in as_sbn(parsers["5.1.0"], text)


def test_concepts_keep_their_words_and_words_get_tags(parsers):
    document = parsers["5.1.0"].parse("It is late.  The ﬁsh swam.")
    concepts = [c for c in document.sentences[1].drs.clauses if c.is_concept]
    said = {c.operator: document.text[slice(*c.spans[0])] for c in concepts}
    assert (said["fish"], said["swim"]) == ("ﬁsh", "swam")
    assert all(0 < c.confidence < 1 for c in concepts)
    assert [token.pos for token in document.sentences[1].tokens] == ["DT", "NN", "VBD", "."]


def test_every_content_word_of_a_news_sentence_is_there(parsers):
    lemmas = {c.operator for c in drs_of(parsers["5.1.0"], NEWS).clauses if c.is_concept}
    assert lemmas >= set("mayor promise tax tell reporter city build bridge repair school".split())


def test_a_text_is_one_drs_with_its_pronouns_linked(parsers):
    text = "Mary bought a very old house near the river last year. But she never really liked it."
    graph = as_sbn(parsers["5.1.0"], text)
    assert "CONTRAST <1" in graph
    assert "female.n.02 ANA -" in graph


@pytest.mark.parametrize("release", RELEASES)
def test_a_sentence_longer_than_the_window_is_parsed_to_its_end(parsers, release):
    text = "the dog saw a cat and " * 150 + "a giraffe slept."
    drs = drs_of(parsers[release], text)
    assert check(drs, release) is None
    assert any(clause.operator == "giraffe" for clause in drs.clauses)


def test_no_result_depends_on_its_neighbours(parsers):
    texts = ["Tom sleeps.", NEWS, "Mary sings.", "", "Who are you?"]
    together = list(parsers["5.1.0"].parse_many(texts))
    assert repr(together) == repr([parsers["5.1.0"].parse(text) for text in texts])


def test_parse_many_is_lazy(parsers):
    endless = (f"It rains at {number}." for number in count())
    assert len(list(islice(parsers["5.1.0"].parse_many(endless), 2))) == 2


@given(text=st.text(max_size=80), release=st.sampled_from(RELEASES))
def test_any_text_gives_well_formed_drss_inside_their_sentences(parsers, text, release):
    for sentence in parsers[release].parse(text).sentences:
        assert check(sentence.drs, release) is None
        spans = [span for clause in sentence.drs.clauses for span in clause.spans]
        assert all(sentence.start <= start < end <= sentence.end for start, end in spans)


class Noisy:
    """Scrambles the scores of a real back end."""

    def __init__(self, backend):
        self.backend, self.random = backend, np.random.default_rng(0)

    def run(self, stage, /, **inputs):
        outputs = self.backend.run(stage, **inputs)
        for name in sorted({"links", "parents", "fixed"} & outputs.keys()):
            outputs[name] = outputs[name] + self.random.normal(0, 8, outputs[name].shape)
        return outputs


@pytest.mark.parametrize("release", RELEASES)
def test_decoding_is_well_formed_whatever_the_scores(release):
    model, random = open_model(), Random(0)
    backend = Noisy(open_backend(model, lambda: None))
    engine = Engine(backend, Subwords.load(model.tokenizer), Labels.load(SHIPPED))
    words = "Tom not every if can said that the or must dog sleeps he because and no ? two".split()
    texts = [" ".join(random.choices(words, k=12)) for _ in range(60)]
    for document in DrsParser(engine, release=release).parse_many(texts):
        for sentence in document.sentences:
            assert check(sentence.drs, release) is None
            assert to_fol(sentence.drs)
            if release == "5.1.0":
                sbn.parse(sbn.dumps(sbn_clauses.from_drs(sentence.drs)))


def test_torch_agrees_with_onnx_runtime(parsers):
    from semparse_neural.torch import TorchBackend, load_weights

    model, labels = open_model(), Labels.load(SHIPPED)
    load_weights(network := build_network(model, labels), model)
    engine = Engine(TorchBackend(network), Subwords.load(model.tokenizer), labels)
    for text in ("Tom didn't eat the apple.", "Mary bought two books."):
        assert drs_of(DrsParser(engine, release="5.1.0"), text) == drs_of(parsers["5.1.0"], text)


def test_a_model_of_another_format_is_refused(tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "m", ignore=shutil.ignore_patterns("*.safetensors"))
    with pytest.raises(ModelError, match="missing from the model"):
        DrsParser.load(tmp_path / "m")
    (tmp_path / "m/model.json").write_text(json.dumps(open_model().card | {"format_version": 9}))
    with pytest.raises(ModelError, match="has model format 9"):
        DrsParser.load(tmp_path / "m")


def test_scaling_undoes_overconfidence():
    random, truth = np.random.default_rng(0), Scaling(0.5, -0.3)
    chances = (1 / (1 + np.exp(-random.normal(2, 3, 20_000)))).tolist()
    right = [random.random() < truth(chance) for chance in chances]
    assert Scaling.fit(chances, right) == pytest.approx(truth, abs=0.05)
