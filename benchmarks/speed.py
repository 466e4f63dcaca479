"""Whole-process time and peak memory of every feature, beside the yardsticks, in one run.

Usage: python benchmarks/speed.py --data DATA [ratios] [features] [scaling] [server]
"""

import argparse
import asyncio
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from semparse_core import gum
from semparse_core.formats import conllu

SEMPARSE = str(Path(sys.executable).with_name("semparse"))
SENTENCE = "Tom stayed home because it rained."
SENTENCES = 5000
CLIENTS, SECONDS = 50, 60
ROUNDS = 20
"""The load test also ends when each sentence has been sent this often."""
LIBRARY = {
    "DrsParser": "from drs_parser import DrsParser; parse = DrsParser.load().parse_many",
    "DiscourseParser": "import discourse_parser as d; parse = d.DiscourseParser.load().parse_many",
    "analyze_many": "from semparse import analyze_many as parse",
}
OVER_FILE = "; import json, sys; sum(1 for _ in parse(json.loads(x)['text'] for x in sys.stdin))"


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    """Of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes} MB"


def cost(*command: object, repeats: int = 1, stdin: str = os.devnull) -> Cost:
    costs = []
    for _ in range(repeats):
        with open(stdin, "rb") as source:
            started = time.perf_counter()
            process = subprocess.Popen(map(str, command), stdin=source, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {command}")
        costs.append(Cost(time.perf_counter() - started, usage.ru_maxrss // 1024))
    return min(costs)


def write_documents(name: str, texts: Sequence[str]) -> None:
    Path(name).write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def prepare(data: Path) -> list[str]:
    """No model was trained or tuned on these sentences: the last of the unlabelled ones."""
    with gzip.open(data / "unlabelled/pmb-sentences.txt.gz", "rt", encoding="utf-8") as stream:
        lines = stream.readlines()
    Path("sentences.txt").write_text("".join(lines[-SENTENCES:]), encoding="utf-8")
    entries = [entry for split in ("dev", "test") for entry in gum.entries(data / "gum", split)]
    texts = [conllu.load(entry.conllu)[0].text for entry in entries]
    Path("gum.txt").write_text("\n\n".join(texts), encoding="utf-8")
    write_documents("corpus.jsonl", texts)
    write_documents("document.jsonl", texts[-1:])
    write_documents("sentence.jsonl", [SENTENCE])
    return texts


def ratios() -> None:
    def yardstick(name: str, file: str) -> float:
        script = Path(__file__).with_name("yardsticks.py")
        return float(subprocess.check_output([sys.executable, script, name, file]))

    lines = (SEMPARSE, "drs", "sentences.txt", "--split", "lines")
    drs, one_core = cost(*lines, repeats=2), cost(*lines, "--jobs", 1, repeats=2)
    discourse = cost(SEMPARSE, "discourse", "corpus.jsonl", repeats=2)
    torch = cost(sys.executable, "-c", "import torch", repeats=3).seconds
    for job, ours, name, theirs in (
        (f"{SENTENCES} DRSs", drs, "byT5-base", yardstick("byt5", "sentences.txt")),
        ("the same", drs, "the bare encoder", yardstick("encoder", "sentences.txt")),
        ("the same", drs, "one core", one_core.seconds),
        ("discourse, GUM dev and test", discourse, "bert-base", yardstick("bert", "gum.txt")),
        *(
            (" ".join(words[:1]), cost(SEMPARSE, *words, repeats=3), "import torch", torch)
            for words in (
                ("drs", "--text", SENTENCE),
                ("discourse", "--text", SENTENCE),
                ["--help"],
            )
        ),
    ):
        print(f"{job}: {ours}; {name}: {theirs:.2f} s; {theirs / ours.seconds:.2f}x as fast")


def features() -> None:
    inputs = ("sentence.jsonl", "document.jsonl", "corpus.jsonl")
    print("a sentence | a document | GUM dev and test")
    for command in (
        *(f"drs --format {name}" for name in ("json", "clf", "sbn", "fol", "html", "boxes")),
        "features",
        *(f"discourse --format {name}" for name in ("json", "html")),
        "discourse --with-semantic-features",
    ):
        print(command, *(cost(SEMPARSE, *command.split(), file) for file in inputs), sep=" | ")
    for name, code in LIBRARY.items():
        costs = (cost(sys.executable, "-c", code + OVER_FILE, stdin=file) for file in inputs)
        print(name, *costs, sep=" | ")


def scaling(texts: list[str]) -> None:
    some = texts[::4]
    for times in (1, 10):
        write_documents(f"many-{times}.jsonl", some * times)
        write_documents(f"long-{times}.jsonl", ["\n\n".join(some * times)])
    for command in ("drs", "discourse"):
        for shape in ("many", "long"):
            small, large = (cost(SEMPARSE, command, f"{shape}-{n}.jsonl") for n in (1, 10))
            ratio = large.seconds / small.seconds
            print(f"{command}, {shape}: {small}; ten times the input: {large}; {ratio:.1f}x")


async def load_test(address: str, texts: list[str]) -> list[float]:
    """Each client has a connection of its own, and checks that every answer is to its question."""
    import httpx

    latencies = []

    async def client(number: int, session: httpx.AsyncClient) -> None:
        turn = number
        while time.monotonic() < deadline and turn < ROUNDS * len(texts):
            request = {"id": str(turn), "text": texts[turn % len(texts)]}
            started = time.perf_counter()
            answer = await session.post(("/drs", "/discourse")[number % 2], json=request)
            latencies.append(time.perf_counter() - started)
            found = answer.raise_for_status().json()
            assert {key: found[key] for key in request} == request
            turn += CLIENTS
        await session.aclose()

    sessions = [httpx.AsyncClient(base_url=address, trust_env=False) for _ in range(CLIENTS)]
    deadline = time.monotonic() + SECONDS
    await asyncio.gather(*map(client, range(CLIENTS), sessions))
    return sorted(latencies)


def server() -> None:
    texts = Path("sentences.txt").read_text(encoding="utf-8").splitlines()
    with subprocess.Popen([SEMPARSE, "serve", "--port", "0"], stderr=subprocess.PIPE) as process:
        try:
            times = asyncio.run(load_test(process.stderr.readline().split()[-1].decode(), texts))
        finally:
            process.terminate()
    median, slow = (1000 * times[int(share * len(times))] for share in (0.5, 0.99))
    print(f"{CLIENTS} clients, at most {SECONDS} s: {len(times)} right answers")
    print(f"latency: median {median:.0f} ms, 99th percentile {slow:.0f} ms")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("parts", nargs="*", default=["ratios", "features", "scaling", "server"])
    given = options.parse_args()
    data = given.data.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        texts = prepare(data)
        parts = {"ratios": ratios, "features": features, "server": server}
        for part in given.parts:
            (parts | {"scaling": lambda: scaling(texts)})[part]()


if __name__ == "__main__":
    main()
