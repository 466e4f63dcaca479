from dataclasses import replace

import pytest

from drs_parser.notation import from_2_2_0, to_2_2_0
from drs_parser.training.corpora import Pmb, normalised, read_corpus
from drs_parser.training.data import read_data
from drs_parser.training.recipe import RECIPES, Recipe
from semparse_core import InputError
from semparse_evaluation import score_drs
from semparse_neural import read_recipe

GOLD_ALONE = replace(read_recipe(RECIPES / "default.toml", Recipe), treebank=0, semcor=0)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_no_evaluation_text_is_trained_on_whatever_its_file(tmp_path):
    pmb = Pmb(tmp_path)

    def blocks(*rows):
        return "".join(f"p00/d000{number}\n{text}\nrain.v.01\n\n" for number, text in rows)

    write(pmb.split("5.1.0", "dev"), blocks((1, "It rains.")))
    write(pmb.split("2.2.0", "test"), '%%% p00/d0002\nb1 REF e1\nb1 NOT b2\nb2 snow "v.01" e1\n')
    write(tmp_path / "pmb-2.2.0/gold/test.txt.raw", "It's snowing.\n")
    write(tmp_path / "pmb-5.1.0/seq2seq/en/test/long.sbn", "It hails.\thail.v.01\n")
    train = blocks((1, "Same id."), (2, "Other release."), (3, "IT’S  snowing!"), (4, "It pours."))
    write(pmb.split("5.1.0", "train"), train)
    mine = write(tmp_path / "mine.sbn", "it rains\train.v.01\nIt hails!\thail.v.01\nWet.\twet.a.01")
    data = read_data(tmp_path, GOLD_ALONE, gold=[mine], silver=[mine])
    assert [example.text for example in data.gold] == ["It pours.", "Wet."]
    assert [example.text for example in data.silver] == ["Wet."]


def test_the_real_splits_do_not_leak(shared):
    data = read_data(shared / "data", GOLD_ALONE)
    held_out = {
        normalised(e.text) for f in Pmb(shared / "data").evaluation_files() for e in read_corpus(f)
    }
    assert len(data.gold) > 12_000
    assert held_out.isdisjoint(normalised(example.text) for example in data.gold)


def test_the_notation_of_2_2_0_comes_back_well_formed_and_nearly_whole(shared):
    gold = [entry.meaning for entry in read_corpus(Pmb(shared / "data").split("2.2.0", "dev"))]
    score = score_drs([to_2_2_0(from_2_2_0(drs)) for drs in gold], gold)
    assert score.ill_formed == 0
    assert score.f1 > 0.99


def test_texts_and_drss_must_be_equally_many(tmp_path):
    path = write(tmp_path / "mine.clf", "b1 REF x1\n\nb1 REF x1\n")
    write(tmp_path / "mine.clf.raw", "One.\n")
    with pytest.raises(InputError, match=r"mine\.clf\.raw: has 1 texts, but there are 2 DRSs"):
        read_corpus(path)
