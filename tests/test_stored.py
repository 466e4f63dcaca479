"""What earlier releases left with their users, word for word."""

import json
from pathlib import Path

import pytest

from drs_parser import DrsParser
from semfeatures import SemanticFeatures

TEXTS = ("It rains.", "It snows.", "We left because it hailed.")
JOURNALS_OF_0_1_0 = {
    "drs": "DrsJob format=json split=sentences tokenised=False device=cpu release=None "
    "0.1.0 5ab3d0ed317b785c",
    "discourse --with-semantic-features": "DiscourseJob format=json split=sentences "
    "tokenised=False device=cpu with_features=True only_connectives=False sense_depth=3 "
    "convention=gdtb 0.1.0 5ab3d0ed317b785c 02ccb79fb8be55fa",
}


@pytest.mark.parametrize(("command", "signature"), JOURNALS_OF_0_1_0.items())
def test_a_run_of_0_1_0_resumes(run, command, signature):
    """Its first chunk, of two documents, was finished."""
    rows = (json.dumps({"text": text + " " * 11_000}) for text in TEXTS)
    Path("in.jsonl").write_text("\n".join(rows))
    journal = ({"format_version": 1, "run": signature}, ["1d5b985cc38c1e467dce001d", 13, []])
    Path(".out.json.resume").write_text("".join(json.dumps(line) + "\n" for line in journal))
    Path(".out.json.part").write_bytes(b"first\nsecond\ncut sho")
    run(*command.split(), "in.jsonl", "-j", 1, "-o", "out.json", "--resume")
    *kept, last = Path("out.json").read_text().splitlines()
    assert (kept, json.loads(last)["id"]) == (["first", "second"], "in-3")


def test_a_stage_fitted_to_the_drs_model_of_0_1_0_takes_the_shipped_one():
    assert SemanticFeatures(DrsParser.load()).fingerprint == "5ab3d0ed317b785c"
