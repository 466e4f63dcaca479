import gzip
import shutil
import subprocess
from pathlib import Path

import pytest

from semparse.corpora import catalogue


@pytest.fixture
def mirror(serve, shared, tmp_path_factory):
    """A stand-in for GitHub that serves PMB 3.0.0: its address, and the files."""
    root, corpus = tmp_path_factory.mktemp("mirror"), catalogue()["pmb-3.0.0"]
    files = root / corpus.repository / corpus.commit / "data" / corpus.name
    shutil.copytree(shared / "data" / corpus.name, files, copy_function=shutil.copyfile)
    return serve(root), files


def test_the_list_gives_licence_and_citation(run):
    listed = run("data").stdout
    assert all(c.licence in listed and c.citation in listed for c in catalogue().values())


def test_a_fetched_corpus_is_ready_to_score_and_is_fetched_once(run, mirror, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").resolve()))
    address, files = mirror
    folder = Path(run("data", "fetch", "pmb-3.0.0", "--mirror", address).stdout.strip())
    assert folder == Path("cache/semparse/data/pmb-3.0.0").resolve()
    assert (folder / "gold/dev.txt").read_bytes() == (files / "gold/dev.txt").read_bytes()
    (files / "gold/dev.txt").write_text("changed")
    run("data", "fetch", "pmb-3.0.0", "--mirror", address)


def test_a_wrong_or_missing_file_leaves_nothing(run, mirror):
    address, files = mirror
    (files / "gold/test.txt").write_text("changed")
    fetch = ("data", "fetch", "--mirror", address, "--data", "data")
    assert "checksum" in run(*fetch, "pmb-3.0.0", status=1).stderr
    assert "cannot be fetched" in run(*fetch, "pmb-2.2.0", status=1).stderr
    assert not [*Path("data").iterdir()]


def test_a_folder_of_the_users_is_not_replaced(run, mirror):
    Path("data/pmb-3.0.0").mkdir(parents=True)
    result = run("data", "fetch", "pmb-3.0.0", "--mirror", mirror[0], "--data", "data", status=1)
    assert "move it away" in result.stderr


@pytest.mark.parametrize("name", ["pmb-2.2.0", "pmb-4.0.0", "gum", "disrpt", "semcor3.0"])
def test_the_checksums_are_those_of_the_corpora(shared, tmp_path, name):
    folder = shared / "data" / name
    if name == "semcor3.0":
        subprocess.run(["tar", "xf", f"{folder}.tar.xz"], cwd=tmp_path, check=True)
        folder = tmp_path / name
    elif name == "disrpt":
        for path in folder.iterdir():
            unpack = gzip.decompress if path.suffix == ".gz" else bytes
            (tmp_path / path.name.removesuffix(".gz")).write_bytes(unpack(path.read_bytes()))
        folder = tmp_path
    assert catalogue()[name].is_whole(folder)
