"""Every example in the README and the manual, run as it is written and in its page's order.

From a page's first `pip install` on, its examples have only what they install. The only edits are
free ports for the usual ones, and the CPU where there is no GPU.
"""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
import torch

from semparse_core.formats import jsonl

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("packages/*/README.md")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def blocks(page):
    """Each block's language and code, and the output that the page shows right after it."""
    text = page.read_text()
    for port in set(re.findall(r"--port (\d+)", text)):
        text = re.sub(rf"(?<=[ :]){port}\b", str(free_port()), text)
    if not torch.cuda.is_available():
        text = text.replace("--device cuda", "--device cpu")
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", text)


class Terminal(ExitStack):
    """Runs a page's commands in one folder. Those in the background are stopped on exit."""

    def __init__(self, folder, environment, wait_until):
        super().__init__()
        self.folder, self.environment, self.wait_until = folder, environment, wait_until
        self.options = {"cwd": folder, "env": environment, "stdin": subprocess.DEVNULL}

    def run(self, *words):
        result = subprocess.run(words, capture_output=True, text=True, **self.options)
        assert result.returncode == 0, f"{words[-1]}\n{result.stdout[-2000:]}\n{result.stderr}"
        assert "Traceback" not in result.stderr, f"{words[-1]}\n{result.stderr}"
        return result.stdout

    def shell(self, code):
        return self.run("bash", "-euo", "pipefail", "-c", code)

    def enter(self, command):
        if command.startswith("pip install"):
            self.activate_new_environment()
        if fetch := re.match(r"semparse data fetch (.*) --data data", command):
            for name in fetch[1].split():
                shutil.rmtree(self.folder / "data" / name)
        if command.endswith("&"):
            self.start(command.removesuffix("&"))
        elif command == "scripts/test":  # It is what runs this test, and would never end.
            assert command in (ROOT / ".ci/run").read_text().splitlines()
        else:
            self.shell(command)

    def start(self, command):
        process = subprocess.Popen(["bash", "-c", command], start_new_session=True, **self.options)

        @self.callback
        def stop():
            had_ended = process.poll() is not None
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            assert not had_ended, command

        if port := re.search(r"--port (\d+)", command):
            self.wait_until(lambda: process.poll() is not None or is_listening(int(port[1])))

    def activate_new_environment(self):
        if self.environment.pop("PYTHONPATH", None):
            self.run(sys.executable, "-m", "venv", folder := self.folder.parent / "env")
            _, others = self.environment["PATH"].split(os.pathsep, 1)
            self.environment["PATH"] = f"{folder}/bin:{others}"


@pytest.fixture
def terminal(desk, github, hub, wait_until, tmp_path):
    (tmp_path / ".curlrc").write_text("fail\nnoproxy = *\n")
    (tmp_path / "constraints.txt").write_text(f"torch=={torch.__version__.partition('+')[0]}\n")
    tools = Path(sys.executable).parent
    others = (part for part in os.get_exec_path() if Path(part) != tools)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(tools), str(desk / "bin"), *others]),
        "PYTHONPATH": str(desk / "src"),
        "PYTHONDONTWRITEBYTECODE": "",
        "PIP_CONSTRAINT": str(tmp_path / "constraints.txt"),
        "PIP_NO_COMPILE": "0",  # pip reads this as "do not compile".
        "CURL_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(hub),
        "HF_HUB_OFFLINE": "1",
        "SEMPARSE_DATA": str(tmp_path / "cache"),
        "SEMPARSE_MIRROR": github[0],
    }
    with Terminal(desk, environment, wait_until) as opened:
        yield opened


@each_page
def test_the_examples_run(page, terminal):
    program = ""
    for language, code, shown in blocks(page):
        printed = ""
        match language:
            case "python":  # A block may use the names of those before it.
                printed = terminal.run("python", "-c", program := program + code)
            case "sh":
                printed = terminal.shell(code)
            case "console":
                for line in code.replace("\\\n", "").splitlines():
                    terminal.enter(line.removeprefix("$ "))
            case "json":
                assert jsonl.loads(json.dumps(json.loads(code)))
            case _:
                assert language == "text"
        if shown:
            assert printed.split() == shown.split()


@each_page
def test_the_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
