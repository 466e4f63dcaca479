import json
import shutil

import pytest
from typer.testing import CliRunner

from discourse_parser.shipped import model_folder
from semparse.cli import app
from semparse_core import gum
from semparse_core.formats import conll, conllu, disrpt, jsonl, pipe
from semparse_core.splitting import split

RAIN = "Tom stayed home because it rained."
REASON = "Contingency.Cause.Reason"
TREE = """(S (NP (NNP Tom)) (VP (VBD stayed) (ADVP (RB home))
    (SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained))))) (. .))"""
CONLLU = conllu.dumps([split(RAIN, id="rain")])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"txt": RAIN, "ptb": TREE, "conllu": CONLLU}.items():
        (tmp_path / f"rain.{name}").write_text(text)
    return tmp_path


def run(*arguments, status=0):
    """Standard output, or standard error if the command is to fail."""
    jobs = ["--jobs", "1"] if arguments[0] == "discourse" else []
    result = CliRunner().invoke(app, [*map(str, arguments), *jobs], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def relation_of(*arguments):
    (record,) = conll.loads(run("discourse", *arguments, "--format", "conll"))
    return record.relation


def test_the_formats_agree():
    (document,) = jsonl.loads(run("discourse", "--text", RAIN))
    lines = pipe.loads(run("discourse", "rain.txt", "--format", "pipe"))
    for r in (
        *document.relations,
        *pipe.to_relations(lines, document.tokens),
        relation_of("rain.txt"),
    ):
        assert (r.senses, r.arg1, r.connective, r.arg2) == ((REASON,), (0, 1, 2), (3,), (4, 5, 6))


@pytest.mark.parametrize(("depth", "sense"), [(1, "Contingency"), (2, "Contingency.Cause")])
def test_sense_depth(depth, sense):
    assert relation_of("rain.txt", "--sense-depth", depth).senses == (sense,)


def test_the_shared_tasks_convention():
    relation = relation_of("--text", "We hid while it rained.", "--convention", "conll")
    assert (relation.senses, relation.arg2) == (("Temporal.Synchrony",), (3, 4))


@pytest.mark.parametrize("form", ["table", "json", "conll", "pipe", "csv", "disrpt"])
def test_only_connectives_in_every_format(form):
    written = run("discourse", "rain.txt", "--only", "connectives", "--format", form)
    assert ("[3]" if form == "conll" else "because") in written
    assert "Contingency" not in written


def test_connectives_alone_are_read_back():
    (document,) = jsonl.loads(run("discourse", "rain.txt", "--only", "connectives"))
    assert [(r.connective, r.senses) for r in document.relations] == [((3,), ())]


@pytest.mark.parametrize("name", ["rain.conllu", "rain.tok"])
def test_disrpt_connectives_keep_the_given_words(folder, name):
    (folder / name).write_text(CONLLU)
    run("discourse", name, "--only", "connectives", "-o", "tagged.conllu")
    words = disrpt.load_words("tagged.conllu")
    assert [(word.form, word.tag) for word in words[2:5]] == [
        ("home", "O"),
        ("because", "B"),
        ("it", "O"),
    ]
    assert {word.document for word in words} == {"rain"}


@pytest.mark.parametrize(
    "inputs",
    [
        ["rain.ptb"],
        ["rain.conllu", "--trees", "."],
        ["rain.txt", "--trees", "rain.ptb"],
        ["--text", RAIN, "--trees", "rain.ptb"],
    ],
)
def test_the_pipeline_takes_its_trees_in_several_ways(inputs):
    relation = relation_of(*inputs, "--model", "pipeline")
    assert (relation.senses, relation.arg1, relation.arg2) == ((REASON,), (0, 1, 2), (4, 5, 6))


@pytest.mark.parametrize("model", ["default", "pipeline"])
def test_semantic_features_change_the_answer_and_add_drss(folder, model):
    then = "(S (NP (PRP He)) (VP (VBD read) (NP (DT a) (NN book))) (. .))"
    (folder / "rain.ptb").write_text(f"{TREE}\n{then}")
    plain, semantic = (
        jsonl.loads(run("discourse", "rain.ptb", "--model", model, *option))[0]
        for option in ([], ["--with-semantic-features"])
    )
    assert plain.sentences[0].drs is None
    assert "rain" in {clause.operator for clause in semantic.sentences[0].drs.clauses}
    assert semantic.relations[0].senses == (REASON,)
    assert semantic.relations[-1].arg2 == plain.relations[-1].arg2 == (7, 8, 9, 10, 11)
    assert semantic.relations[-1].confidence != plain.relations[-1].confidence


@pytest.mark.parametrize("model", ["default", "pipeline"])
def test_the_shared_tasks_trial_document_is_parsed_and_labelled(shared, model):
    trial = shared / "data/conll-trial"
    options = "--model", model, "--convention", "conll"
    run("discourse", trial, *options, "--format", "conll", "-o", "parsed.json")
    run("senses", trial / "relations-no-senses.json", trial, *options, "-o", "labelled.json")
    parsed, labelled = (
        json.loads(run("evaluate", "discourse", name, trial / "relations.json", "--json"))["all"]
        for name in ("parsed.json", "labelled.json")
    )
    assert parsed["connective"]["f1"] > 0.6
    assert parsed["arg2"]["f1"] > 0.25
    assert labelled["arg12"]["f1"] == 1
    assert labelled["overall"]["f1"] > 0.3
    ids = [[r.id for r in conll.load(p)] for p in ("labelled.json", trial / "relations.json")]
    assert ids[0] == ids[1]


def test_disrpt_senses_do_not_depend_on_the_answer_columns(folder):
    header = "doc\tunit1_toks\tunit2_toks\tdir\trel_type\torig_label\tlabel\n"
    for leak in ("1>2\texplicit\tcomparison.contrast\tcontrast", "_\texplicit\t_\t_"):
        (folder / "rain.rels").write_text(f"{header}rain\t1-3\t4-7\t{leak}\n")
        (row,) = disrpt.loads_rows(run("senses", "rain.rels", "rain.conllu"))
        assert (row.unit2, row.label) == ("4-7", "causal")


def asked(document="rain", arg1=(0, 1, 2)):
    spans = {"Arg1": {"TokenList": arg1}, "Arg2": {"TokenList": [4, 5]}}
    return json.dumps({"DocID": document, "Type": "", "Sense": [], **spans}) + "\n"


@pytest.mark.parametrize(
    ("command", "content", "message"),
    [
        ("discourse rain.txt --model pipeline", "", "needs constituency trees"),
        ("discourse bad.ptb --model pipeline", "\n(S (NN rain)", "bad.ptb:2: this tree's brackets"),
        ("discourse rain.conllu --trees bad.ptb", "(S (NN rain))", "bad.ptb: tree 1 has 1 words"),
        ("discourse rain.txt --trees missing.ptb", "", "missing.ptb: "),
        ("discourse rain.txt --model missing", "", "missing: not a model folder"),
        ("senses bad.ptb rain.conllu", asked() + asked("snow"), "bad.ptb:2: the document snow"),
        ("senses bad.ptb rain.conllu", asked(arg1=[9]), "bad.ptb:1: the relation names word 9"),
        ("senses bad.ptb rain.conllu", asked(arg1=[]), "bad.ptb:1: the relation needs words"),
        ("train pipeline -o model", "", "give --data or --gold"),
    ],
)
def test_bad_input_gets_one_located_line(folder, command, content, message):
    (folder / "bad.ptb").write_text(content)
    (line,) = run(*command.split(), status=1).splitlines()
    assert message in line


def test_a_damaged_sense_stage_is_reported():
    shutil.copytree(model_folder("default"), "model")
    shutil.copy(model_folder("pipeline") / "pipeline.safetensors", "model/sense_stage.safetensors")
    options = "--model", "model", "--with-semantic-features"
    assert "sense_stage.safetensors: damaged" in run("discourse", "rain.txt", *options, status=1)


def test_a_pipeline_trained_on_your_own_folder_is_used(shared, folder):
    for entry in gum.entries(shared / "data/gum", "dev")[::10]:
        for part, path in {"gold": entry.pipe, "raw": entry.raw, "trees": entry.trees}.items():
            (folder / "pdtb" / part).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / "pdtb" / part / path.name)
    report = run("train", "pipeline", "--gold", "pdtb", "-o", "model")
    assert [line.partition(":")[0] for line in report.splitlines()] == [
        "dev F1",
        "dev F1 with semantic features",
    ]
    relation = relation_of("rain.ptb", "--model", "model", "--with-semantic-features")
    assert relation.connective == (3,)


@pytest.mark.parametrize("command", ["discourse", "pipeline", "sense-stage", "drs", "neural-boxer"])
def test_training_keeps_the_model_that_a_folder_holds(shared, folder, command):
    (folder / "mine").mkdir()
    (weights := folder / "mine/weights.safetensors").write_text("an hour's work")
    assert "holds a model" in run(
        "train", command, "--data", shared / "data", "-o", "mine", status=1
    )
    assert [*weights.parent.iterdir()] == [weights]
    assert weights.read_text() == "an hour's work"


def test_the_installed_model_is_not_refitted_in_place():
    assert "give -o" in run("train", "sense-stage", "--drs-model", "mine", status=2)
