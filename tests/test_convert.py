import json
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import semparse
from semparse.views import drs_formats, relation_formats, tables
from semparse.views.framing import Frame
from semparse_core import Document, Relation, Sentence
from semparse_core.formats import jsonl
from semparse_core.splitting import split

AWKWARD = ["<script>", "[bold]", "\x1b[31m", "=1+1", "|", "%", "\\", "\t", '"', "'"]
TEXT = "Tom said that it rained. He stayed home because he doesn't like rain."
DRS_FORMATS = ["json", "clf", "sbn", "penman"]
RELATION_FORMATS = ["conll", "pipe", "csv", "disrpt"]


@pytest.fixture(scope="module")
def analysis():
    return semparse.analyze(TEXT)


def written(document, format):
    if format in RELATION_FORMATS:
        header = Frame(format, tables.RELATION_COLUMNS).header()
        return header + relation_formats.write(document, format)
    if format == "json":
        return jsonl.dumps(document)
    return drs_formats.write(drs_formats.from_document(document), format)


def save(name, text):
    Path(name).write_bytes(text.encode())
    return name


@pytest.mark.parametrize("source", DRS_FORMATS)
@pytest.mark.parametrize("target", DRS_FORMATS)
def test_a_drs_survives_any_two_formats(run, analysis, source, target):
    run("convert", save("in", written(analysis, source)), "-o", f"out.{target}")
    assert run("convert", f"out.{target}", "--format", "sbn").stdout == written(analysis, "sbn")


@pytest.mark.parametrize("source", ["json", "conll", "pipe", "csv"])
@pytest.mark.parametrize("target", ["json", "conll", "pipe", "csv"])
def test_relations_survive_any_two_formats(run, analysis, source, target):
    texts = ("--texts", save("text.txt", TEXT))
    run("convert", save("text", written(analysis, source)), *texts, "-o", f"text.{target}")
    back = run("convert", f"text.{target}", *texts, "--format", "conll").stdout
    assert back == written(analysis, "conll") != ""


def test_connectives_survive_disrpt(run, analysis):
    result = run("convert", save("in", written(analysis, "disrpt")), "--format", "json")
    assert [r["connective"]["text"] for r in json.loads(result.stdout)["relations"]] == ["because"]


def test_it_says_what_the_target_cannot_hold(run, analysis):
    save("in", written(analysis, "json"))
    assert "alignments; confidences" in run("convert", "in", "--format", "sbn").stderr
    assert "DRSs" in run("convert", "in", "--format", "conll").stderr
    assert not run("convert", "in", "--format", "json").stderr
    save("in", written(analysis, "conll"))
    assert "--texts" in run("convert", "in", "--format", "pipe", status=1).stderr
    assert "cannot become sbn" in run("convert", "in", "--format", "sbn", status=1).stderr


def test_an_ill_formed_graph_is_refused_with_line_and_reason(run):
    save("in.sbn", "rain.v.01\nrain.v.01 Time +5\nsnow.v.01\n")
    assert "in.sbn:2: Time of rain" in run("convert", "in.sbn", "-o", "out.clf", status=1).stderr
    assert not Path("out.clf").exists()
    run("convert", "in.sbn", "-o", "out.clf", "--skip-invalid")
    assert Path("out.clf").read_text().count("REF") == 2


def test_the_pmb_and_the_pdtb_annotator(run, shared):
    result = run("convert", shared / "data/pmb-2.2.0/gold/dev.txt", "--format", "json")
    (sentence,) = jsonl.loads(result.stdout.splitlines()[1])[0].sentences
    assert (sentence.tokens[0].text, sentence.drs.clauses[0].spans) == ("Tom", ((0, 3),))
    talk = shared / "data/ted-mdb"
    run("convert", talk / "ann", "--texts", talk / "raw", "-o", "talk.csv")
    assert "because" in set(pd.read_csv("talk.csv").connective)


@pytest.mark.parametrize("odd", AWKWARD)
def test_awkward_text_stays_text_in_every_format(run, odd):
    text = f"{odd} Tom{odd}x left because Ann {odd} came."
    tokens = split(text, tokenised=True).tokens
    relation = Relation("Explicit", ("Contingency",), (0, 1), tuple(range(3, len(tokens))), (2,))
    parsed = semparse.analyze(Document("text", text, (Sentence(tokens, True),)))
    document = Document("text", text, parsed.sentences, (relation,))
    save("in", jsonl.dumps(document))
    texts = ("--texts", save("text.txt", text), "--tokenised")

    def convert(format, source="in", *options):
        return run("convert", source, "--format", format, *options).stdout

    for format in (*DRS_FORMATS, "boxes", "table", "fol", "svg", "latex", "html"):
        assert "\x1b" not in convert(format)
    for format in DRS_FORMATS:
        assert convert("sbn", save("text", convert(format))) == written(document, "sbn")
    for format in RELATION_FORMATS[:3]:
        assert convert("conll", save("text", convert(format)), *texts) == written(document, "conll")
    assert (
        jsonl.loads(convert("json", save("text", convert("disrpt"))))[0].tokens[0].text
        == tokens[0].text
    )
    assert convert("html").count("<script>") == 1
    assert ElementTree.fromstring(convert("svg")).tag.endswith("svg")
    if odd.isprintable():
        assert odd in convert("boxes")
        assert odd in convert("table")
    cell = pd.read_csv(save("text.csv", convert("csv"))).arg1[0]
    assert cell[0] != "="
    assert tables.restored(cell) == document.quote(relation.arg1)


def test_latex_escapes_what_it_would_obey(run):
    save("in.clf", 'b1 REF x1\nb1 ice_cream "n.01" x1\nb1 Name x1 "a\\input{b}$#&"\n')
    figure = run("convert", "in.clf", "--format", "latex").stdout
    assert r"ice\_cream.n.01(x1)" in figure
    assert r"a\textbackslash{}input\{b\}\$\#\&" in figure


@pytest.mark.parametrize("format", DRS_FORMATS + RELATION_FORMATS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(data=st.data())
def test_a_damaged_file_gives_a_result_or_a_located_error(run, analysis, format, data):
    content = written(analysis, format)
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.randoms(use_true_random=False)).randrange(len(content) + 1)
        patch = data.draw(st.text(max_size=3) | st.sampled_from([*AWKWARD, "\n", "99", "-1", " "]))
        content = content[:at] + patch + content[at + data.draw(st.integers(0, 12)) :]
    targets = ["csv", "pipe", "disrpt"] if format in RELATION_FORMATS else ["clf", "sbn", "fol"]
    target = data.draw(st.sampled_from([*targets, "json", "html"]))
    texts = ("--texts", save("text.txt", TEXT)) if format in RELATION_FORMATS else ()
    result = run("convert", save("text", content), *texts, "--format", target, status=None)
    if result.exit_code:
        assert result.exit_code == 1
        assert "error: text" in result.stderr
    elif target == "json":
        jsonl.loads(result.stdout)  # It checks every offset.


def test_a_file_of_the_old_scheme_is_refused_in_one_line(run):
    run("drs", "--text", TEXT, "--release", "2.2.0", "-o", "old.json")
    refusal = run("convert", "old.json", "--format", "sbn", status=1).stderr
    assert refusal == "error: old.json: SBN cannot hold the scheme of PMB 2.2.0\n"
