import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from semparse import inputs

TEXT = "Tom stayed home because it rained. The cat broke a vase."


def documents(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_boxes(run):
    drawn = run("drs", "--text", "Tom doesn't sleep.", "--format", "boxes").stdout
    assert all(part in drawn for part in ("╭", "¬", 'Name(x1, "Tom")', "sleep.v.01(e1)"))


def test_the_suffix_chooses_the_format_and_the_output_passes_referee(run):
    run("drs", "--text", TEXT, "--release", "2.2.0", "-o", "out.clf")
    assert "% vase [51...55]" in Path("out.clf").read_text()
    run("check", "out.clf")


def test_features(run):
    (document,) = documents(run("features", "--text", "The boy broke a vase."))
    (event,) = document["events"]
    found = {p["role"]: (p["word"], p["start"], p["end"], p["pos"]) for p in event["participants"]}
    assert found["Patient"] == ("vase", 16, 20, "NN")


def test_tables_open_in_pandas(run):
    run("discourse", "--text", "Zoë stayed home because it rained.", "-o", "relations.csv")
    row = pd.read_csv("relations.csv").iloc[0]
    assert (row.document, row.arg1, row.connective_spans) == ("text", "Zoë stayed home", "16..23")
    run("features", "--text", "The boy broke a vase.", "-o", "events.csv")
    assert "vase" in set(pd.read_csv("events.csv").word)


@pytest.mark.parametrize("command", ["drs", "discourse", "features"])
def test_empty_text_gives_empty_output(run, command):
    assert run(command, "--text", "").stdout == run(command, stdin=" \n").stdout == ""


def test_each_kind_of_input(run):
    Path("in/sub").mkdir(parents=True)
    Path("in/a.txt").write_bytes("\ufeffIt rains.\r\n".encode())
    Path("in/b.jsonl").write_text('{"id": 7, "text": "It rains."}\n\n{"text": "It rains."}')
    Path("in/sub/c.csv").write_text('\ufeffID;Text\r\nrow;"It rains."\r\n  \r\n')
    Path("in/.hidden").write_text("Not this.")
    found = documents(run("drs", "in", "-", stdin="It rains."))
    assert [document["id"] for document in found] == ["a", "7", "b-3", "row", "stdin"]
    assert all(document["sentences"] == found[0]["sentences"] for document in found)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.txt",
            b"ok\ncaf\xe9",
            "a.txt:2: byte 0xe9 is not valid utf-8; name the file's encoding",
        ),
        ("a.jsonl", b"{oops", "a.jsonl:1: expected one JSON object a line"),
        ("a.csv", b"body\nhi", 'a.csv:1: no column is named "text"'),
        ("a.conllu", b"1\tword", "a.conllu:1: expected 10 tab-separated columns"),
        ("missing.txt", None, "missing.txt: no such file"),
    ],
)
def test_bad_input_gives_one_line_and_keeps_the_old_output(run, name, content, message):
    if content:
        Path(name).write_bytes(content)
    Path("out.json").write_text("old")
    (line,) = run("drs", name, "-o", "out.json", status=1).stderr.splitlines()
    assert line.startswith(f"error: {message}")
    assert Path("out.json").read_text() == "old"
    assert {path.name for path in Path().iterdir()} <= {name, "out.json"}


def test_a_bad_document_does_not_stop_the_others(run):
    Path("a.jsonl").write_text('{"text": "One."}\n{"id": "bad"}\n{"text": "Two."}\n')
    result = run("drs", "a.jsonl", status=1)
    assert [document["text"] for document in documents(result)] == ["One.", "Two."]
    assert "a.jsonl:2: document bad:" in result.stderr


def test_an_input_is_never_overwritten(run):
    Path("a.txt").write_text("It rains.")
    run("drs", "a.txt", "-o", "a.txt", status=1)
    assert Path("a.txt").read_text() == "It rains."


def test_an_id_cannot_lead_out_of_the_output_folder(run):
    Path("a.jsonl").write_text('{"id": "../up", "text": "It rains."}')
    run("drs", "a.jsonl", "-o", "out/")
    assert [path.name for path in Path("out").iterdir()] == ["..%2Fup.json"]


@pytest.mark.parametrize("command", ["drs", "discourse"])
def test_the_limits(run, command):
    Path("document.txt").write_text("a" * (inputs.LONGEST_DOCUMENT + 1))
    assert "20,000,000 characters" in run(command, "document.txt", status=1).stderr
    Path("sentence.txt").write_text("word " * 50_001)
    assert "over 50,000 words" in run(command, "sentence.txt", status=1).stderr


def test_cuda_runs_or_is_refused_clearly(run):
    import torch

    result = run("drs", "--text", "It rains.", "--device", "cuda", status=None)
    if torch.cuda.is_available():
        assert '"rain"' in result.stdout
    else:
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert "GPU" in result.stderr


def test_bad_usage_has_status_2(run):
    run("drs", "--text", "Hi.", "--format", "sbn", "--release", "2.2.0", status=2)
    run("drs", "--text", "Hi.", "--resume", status=2)


def test_help_imports_nothing_heavy():
    code = "import sys, semparse.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "torch", "nltk", "scipy", "onnxruntime"} & set(loaded)


def test_shell_completion_installs_and_completes(tmp_path):
    script = """semparse --install-completion >&2; source ~/.bashrc
    COMP_WORDS=(semparse dis) COMP_CWORD=1; _semparse_completion semparse; echo "$COMPREPLY" """
    environment = {"HOME": str(tmp_path), "PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
    completed = subprocess.check_output(["bash", "-ec", script], env=environment, text=True)
    assert completed == "discourse\n"


@pytest.mark.parametrize("above", ["", "\n\n", "sep=;\n", "Answers, 2026;\n;\n"])
def test_titles_above_a_table_are_passed_over_and_counted(run, above):
    Path("in.csv").write_text(f"{above}id;text\na;It rains.\nb;It snows;and hails.\n")
    result = run("drs", "in.csv", "-j", 1, status=1)
    assert [document["text"] for document in documents(result)] == ["It rains."]
    assert f"in.csv:{above.count(chr(10)) + 3}: expected 2 cells" in result.stderr


@pytest.mark.parametrize("content", ["It rains.\ntext\nIt snows.\n", "a,It rains.\nb,text\n"])
def test_rows_are_not_taken_for_titles(run, content):
    Path("in.csv").write_text(content)
    assert 'no column is named "text"' in run("drs", "in.csv", status=1).stderr
