import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semparse_core.spelling import plain
from semparse_core.splitting import split

CLEAN = "The café's manager didn't find the information. \"It is official,\" she said to Mr. Lee."


def sentences(text, **options):
    return [text[s.start : s.end] for s in split(text, **options).sentences]


def words(text, **options):
    return [[plain(t.text) for t in s.tokens] for s in split(text, **options).sentences]


@pytest.mark.parametrize(
    "messy",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("find ", "find\r\n").replace("said ", "said\r\n"),
        CLEAN.replace("Mr. ", "Mr.\n"),
        CLEAN.replace("'", "’").replace('"It', "“It").replace(',"', ",”"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("ffi", "ﬃ").replace("fi", "ﬁ"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("information", "infor-\nmation"),
        "\x1b[1;32m" + CLEAN.replace("manager", "\x1b[31m\x1b[Kmanager\x1b[m") + "\n\n\x1b[0m",
        CLEAN.replace("information", "infor\u00admation"),
    ],
)
def test_text_as_people_have_it_gives_the_clean_words(messy):
    assert words(messy) == words(CLEAN)


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. J. Smith paid $3.50 at 5 p.m. on Friday.", "He left."],
        ["She lives in the U.S.", "The others do not."],
        ['"Stop!" he said.', "We did."],
        ["See https://example.org/a.b?c=1.", "It helps 👩‍🔬."],
        ["It was built in 1901.[3]", "It fell."],
    ],
)
def test_sentence_ends(expected):
    assert sentences(" ".join(expected)) == expected


def test_headings_and_bullets_are_sentences_of_their_own():
    text = "Shopping list\n- two eggs\n- some milk\n\nThat is all."
    assert sentences(text) == ["Shopping list", "- two eggs", "- some milk", "That is all."]


def test_a_url_and_an_emoji_are_one_word_each():
    assert words("Hi 👩‍🔬 www.a.org/b-c.") == [["Hi", "👩‍🔬", "www.a.org/b-c", "."]]


def test_a_real_hyphen_at_the_end_of_a_line_stays():
    assert words("a well-\nknown case") == words("a well-known case")


def test_units():
    text = "One. Two.\n\nThree."
    assert sentences(text, by="lines") == ["One. Two.", "Three."]
    assert sentences(text, by="none") == [text]


def test_tokenised_text_keeps_its_words():
    assert words("don't re-do it .", tokenised=True) == [["don't", "re-do", "it", "."]]


@given(
    st.text() | st.text(" \n\r.-'\"!Aab1\u00ad\u200b"),
    st.sampled_from(["sentences", "lines", "none"]),
    st.booleans(),
)
def test_every_letter_lies_in_one_word_at_its_offsets(text, by, tokenised):
    tokens = split(text, by=by, tokenised=tokenised).tokens
    assert all(text[t.start : t.end] == t.text for t in tokens)
    covered = [index for t in tokens for index in range(t.start, t.end)]
    assert covered == sorted(set(covered))
    assert {index for index, char in enumerate(text) if char.isalnum()} <= set(covered)
