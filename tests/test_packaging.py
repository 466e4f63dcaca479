"""Installing as users do, into new environments outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = sorted(path.parent.name for path in ROOT.glob("packages/*/pyproject.toml"))
COMMAND_ALONE = {"filelock", "platformdirs"}


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


def shell(command, folder, *, offline=False):
    """Runs with `folder/env` as the only environment."""
    path = f"{folder}/env/bin:{os.defpath}:{Path(shutil.which('git')).parent}"
    can_unplug = offline and not subprocess.call("unshare -rn true", shell=True)
    words = ["unshare", "-rn"] * can_unplug + ["bash", "-ec", command]
    result = subprocess.run(
        words, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def uv(*words, folder):
    subprocess.run([sys.executable, "-m", "uv", "-q", *map(str, words)], cwd=folder, check=True)


def test_the_suite_requires_what_its_packages_do():
    suite, parts = project(ROOT), [project(ROOT / "packages" / name) for name in PACKAGES]
    needed = {item for part in parts for item in part["dependencies"] if "@" not in item}
    assert {
        item for item in suite["dependencies"] if item.split(">")[0] not in COMMAND_ALONE
    } == needed
    extra = {
        item for part in parts for item in part.get("optional-dependencies", {}).get("torch", ())
    }
    assert {item for item in extra if "@" not in item} - needed == set(
        suite["optional-dependencies"]["torch"]
    )


@pytest.mark.parametrize("source", ["git", "wheel"])
def test_the_suite_runs_offline_without_torch(clone, tmp_path, source):
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, folder=clone)
    uv("venv", "--python", sys.executable, "env", folder=tmp_path)
    wanted = next(tmp_path.glob("*.whl"), f"git+{clone.as_uri()}")
    uv("pip", "install", "--python", "env", wanted, folder=tmp_path)
    text = "--text 'Tom stayed home because it rained.'"
    output = shell(
        f"""if python -c 'import torch'; then exit 1; fi
        semparse drs {text} -o out.clf; semparse evaluate drs out.clf out.clf --json
        semparse discourse {text} --with-semantic-features
        semparse drs {text} --format html
        semparse drs {text} --model neural-boxer 2>&1 || semparse serve 2>&1 || true""",
        tmp_path,
        offline=True,
    )
    for part in ('"f1": 1.0', "Cause.Reason", "precipitate as rain", '".[torch]"', '".[serve]"'):
        assert part in output


@pytest.mark.parametrize("name", PACKAGES)
def test_a_package_installs_alone_and_its_readme_runs(clone, tmp_path, name):
    uv("venv", "--python", sys.executable, "env", folder=tmp_path)
    uv("pip", "install", "--python", "env", clone / "packages" / name, folder=tmp_path)
    readme = (clone / "packages" / name / "README.md").read_text()
    (tmp_path / "example.py").write_text("\n".join(re.findall(r"(?s)```python\n(.*?)```", readme)))
    assert shell("python example.py", tmp_path, offline=True).strip()
    assert not {"semparse", "torch"} & {p.name for p in tmp_path.glob("env/lib/*/site-packages/*")}


def test_pip_installs_a_package_from_its_folder_in_git(clone, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "env"], cwd=tmp_path, check=True)
    url = f"git+{clone.as_uri()}#subdirectory=packages/evaluation"
    assert "counter" in shell(f'pip install -q "{url}"; semparse-evaluate --help', tmp_path)
