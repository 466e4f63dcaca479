import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from typer.testing import CliRunner

from semparse.cli import app

ROOT = Path(__file__).parent.parent


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder, and checks its status."""
    monkeypatch.chdir(tmp_path)

    def invoke(*words, status=0, stdin=None):
        result = CliRunner().invoke(app, [*map(str, words)], input=stdin, catch_exceptions=False)
        assert status is None or result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture(scope="session")
def start():
    """Starts `python -m` processes, none of which outlives the tests."""
    processes = []

    def popen(*words, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
        # A shell's background jobs, which may include this one, pass on that SIGINT is ignored.
        options.setdefault("preexec_fn", partial(signal.signal, signal.SIGINT, signal.SIG_DFL))
        processes.append(subprocess.Popen([sys.executable, "-m", *map(str, words)], **options))
        return processes[-1]

    yield popen
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 180
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait


@pytest.fixture(scope="session")
def serve():
    """Serves a folder's files on loopback, and gives the address."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    def address(folder):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
        servers.enter_context(server)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        servers.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    with ExitStack() as servers:
        yield address


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A repository with the files that git tracks or would track here."""
    folder = tmp_path_factory.mktemp("clone")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = "git -c core.compression=0 -c user.name=test -c user.email=test@example.org"
    for command in ("init -q", "add .", "commit -qm copy"):
        subprocess.run(f"{git} {command}".split(), cwd=folder, check=True)
    return folder
