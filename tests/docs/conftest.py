"""What the manual's examples expect to find, in small: corpora, GitHub, the hub and the peers."""

import gzip
import json
import os
import shutil
from dataclasses import asdict, replace
from itertools import islice

import pytest

from discourse_parser.training.sources import read_gum
from drs_parser.parser import open_model
from drs_parser.training import semcor
from semparse.corpora import catalogue, checksum
from semparse_core import gum
from semparse_core.formats import conll, pipe

TEXTS = 12
DOCUMENTS = {"train": 5, "dev": 2, "test": 2}
"""The benchmark of the discourse paper has five folds."""
ENCODERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-MiniLM-L12-v2",
    "FacebookAI/roberta-base",
)
PEER = "import os\nimport sys\n\nassert sum(map(os.path.isfile, sys.argv[1:])) == 2\n"
"""The reference scorers are not ours to carry. This only checks that it is given two files."""


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def first_texts(path):
    has_lines = path.suffix == ".raw" or "seq2seq" in path.parts
    gap = "\n" if has_lines else "\n\n"
    return gap.join(path.read_text().split(gap)[:TEXTS]) + gap


def first_documents(path):
    """Of a DISRPT file."""
    packed = path.suffix == ".gz"
    text = (gzip.decompress(path.read_bytes()) if packed else path.read_bytes()).decode()
    if ".rels" not in path.suffixes:
        return "# newdoc".join(text.split("# newdoc")[:2])
    header, *rows = text.splitlines(keepends=True)
    return header + "".join(row for row in rows if row.split()[0] == rows[0].split()[0])


@pytest.fixture(scope="session")
def sample(shared, tmp_path_factory):
    """A data folder with a few texts of each corpus."""
    data, folder = shared / "data", tmp_path_factory.mktemp("sample")
    files = {data / "gum/splits.md": None}
    for pattern in ("pmb-[23]*/gold/*", "pmb-4.0.0/[gl]*/*", "pmb-5.1.0/*/en/*/*.sbn"):
        files |= {path: first_texts(path) for path in data.glob(pattern)}
    for split, count in DOCUMENTS.items():
        by_size = sorted(gum.entries(data / "gum", split), key=lambda e: e.raw.stat().st_size)
        for entry in by_size[:count]:
            files |= dict.fromkeys((entry.conllu, entry.trees, entry.pipe, entry.raw))
    for pattern in ("conll-trial/**/*", "ted-mdb/**/*"):
        files |= dict.fromkeys(path for path in data.glob(pattern) if path.is_file())
    for path in data.glob("disrpt/eng.*"):
        files[path.with_name(path.name.removesuffix(".gz"))] = first_documents(path)
    for markup in islice(semcor.documents(semcor.semcor_files(data)), 2):
        name = markup.partition("filename=")[2].split()[0]
        (path,) = (path for path in catalogue()["semcor3.0"].paths() if path.endswith(name))
        files[data / "semcor3.0" / path] = "</p>".join(markup.split("</p>")[:5])
    with gzip.open(path := data / "unlabelled/pmb-sentences.txt.gz") as lines:
        files[path] = gzip.compress(b"".join(islice(lines, TEXTS)))
    for path, content in files.items():
        write(folder / path.relative_to(data), content or path.read_bytes())
    return folder


@pytest.fixture(scope="session")
def github(sample, serve, tmp_path_factory):
    """A server that has the sample at the corpora's pinned paths, and a catalogue to match."""
    root, lines = tmp_path_factory.mktemp("github"), []
    for name, corpus in catalogue().items():
        paths = {to: at for to, at in corpus.paths().items() if (sample / name / to).exists()}
        for to, at in paths.items():
            write(root / corpus.repository / corpus.commit / at, (sample / name / to).read_bytes())
        fields = asdict(replace(corpus, sha256=checksum(sample / name, paths)))
        del fields["name"], fields["files"]
        lines += [f'["{name}"]', *(f"{key} = {json.dumps(text)}" for key, text in fields.items())]
        for to, at in paths.items():
            lines += [f'[["{name}".files]]', f'from = "{at}"', f'to = "{to}"', 'names = "-"']
    return serve(root), "\n".join(lines)


@pytest.fixture(scope="session")
def hub(tmp_path_factory):
    """A Hugging Face cache that has a tiny random encoder under each name that a recipe gives."""
    import transformers

    from drs_parser.network import GLOSS_WIDTH

    cache, commit = tmp_path_factory.mktemp("hub"), "0" * 40
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(open_model().tokenizer))
    config = transformers.BertConfig(
        hidden_size=GLOSS_WIDTH, num_hidden_layers=1, num_attention_heads=1, intermediate_size=32
    )
    transformers.set_seed(0)
    for name in ENCODERS:
        folder = cache / f"models--{name.replace('/', '--')}"
        write(folder / "refs/main", commit)
        for part in (transformers.BertModel(config), tokenizer):
            part.save_pretrained(folder / "snapshots" / commit)
    return cache


@pytest.fixture(scope="session")
def own_files(sample, tmp_path_factory):
    """What the manual asks readers to bring: GDTB in the licensed PDTB's layouts, and peers."""
    folder = tmp_path_factory.mktemp("own")
    documents = [item.document for item in read_gum(sample / "gum", "train")]
    for section, document in zip(("02", "03", "22"), documents, strict=False):
        for part, text in (("gold", pipe.dumps(document)), ("raw", document.text)):
            write(
                folder / "pdtb3" / part / section / document.id, text.encode("latin-1", "replace")
            )
    for name, part in (("en.train", documents[1:]), ("en.dev", documents[:1])):
        write(folder / "conll16" / name / "relations.json", conll.dumps_gold(part))
        write(folder / "conll16" / name / "parses.json", json.dumps(dict(map(parses, part))))
    for name in ("counter.py", "sbn_smatch.py", "scorer.py"):
        write(folder / name, PEER)
    write(folder / "bin/python2", '#!/bin/sh\nexec python "$@"\n')
    (folder / "bin/python2").chmod(0o755)
    return folder


def parses(document):
    def word(token):
        return [token.text, {"CharacterOffsetBegin": token.start, "CharacterOffsetEnd": token.end}]

    pairs = zip(document.sentences, document.trees, strict=True)
    sentences = [{"parsetree": tree, "words": [*map(word, s.tokens)]} for s, tree in pairs]
    return document.id, {"sentences": sentences}


@pytest.fixture
def desk(clone, sample, own_files, github, shared, tmp_path):
    """A reader's clone, with the sample as `data`."""
    folder = tmp_path / "semparse"
    shutil.copytree(clone, folder, copy_function=os.link)
    shutil.copytree(own_files, folder, dirs_exist_ok=True)
    shutil.copytree(sample, folder / "data")
    (tmp_path / "shared").symlink_to(shared.resolve())
    (listing := folder / "src/semparse/corpora/catalogue.toml").unlink()
    listing.write_text(github[1])
    yield folder
    shutil.rmtree(tmp_path)  # Environments and checkpoints take gigabytes.
