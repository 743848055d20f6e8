"""Seals the example seeds with the given dropbag and calls their tools, to profile an instrumented server.

benches/ must be in PYTHONPATH.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from connections import INITIALIZE, INITIALIZED, encode_call, encode_request

PROJECT_DIRECTORY = Path(__file__).resolve().parent.parent
NOW = "2027-04-18T19:30:00-05:00"
SESSION_COUNT = 20
CALLS_PER_SESSION = 5
QUERY_WORD_COUNTS = [4, 7, 10, 20]


def run_session(sealed: Path, requests: list[bytes]) -> None:
    handshake = [INITIALIZE, INITIALIZED, encode_request("tools/list")]
    command: list[str | Path] = [sealed, "serve", "--now", NOW]
    output = subprocess.check_output(command, input=b"".join(handshake + requests))
    success_count = output.count(b'"isError":false')
    if success_count != len(requests):
        raise RuntimeError(f"{success_count} of {len(requests)} calls to {sealed.name} succeeded")


def seal_seed(dropbag: Path, seed: Path, output_directory: Path) -> Path:
    sealed = output_directory / f"{seed.name}.sealed"
    subprocess.run([dropbag, "build", seed, "--no-cache", "--output", sealed], check=True, capture_output=True)
    return sealed


def call_every_tool(dropbag: Path, work_directory: Path) -> None:
    calls_by_seed = json.loads((PROJECT_DIRECTORY / "tests/calls.json").read_text())
    for seed, calls in calls_by_seed.items():
        sealed = seal_seed(dropbag, PROJECT_DIRECTORY / seed, work_directory)
        requests = [encode_call(tool, arguments) for tool, arguments in calls.items()]
        for _ in range(SESSION_COUNT):
            run_session(sealed, requests * CALLS_PER_SESSION)
        subprocess.run([sealed, "get-current-date"], check=True, capture_output=True)


def search_manual(dropbag: Path, work_directory: Path) -> None:
    """The sample's one book is too short to use every path of a search, so this one searches copies of the manual."""
    seed = work_directory / "manual"
    (seed / "books").mkdir(parents=True)
    (seed / "dropbag.toml").write_text('name = "manual"\ntimezone = "UTC"\nunits = "metric"\n')
    for page in (PROJECT_DIRECTORY / "docs").glob("*.md"):
        for prefix in "abcd":
            shutil.copyfile(page, seed / "books" / f"{prefix}-{page.name}")

    words = re.findall(r"[\w']+", (PROJECT_DIRECTORY / "seed/books/handbook.md").read_text())
    requests = []
    for word_count in QUERY_WORD_COUNTS:
        for start in range(0, len(words), word_count):
            query = " ".join(words[start : start + word_count])
            requests.append(encode_call("search_training_books", {"query": query}))
    run_session(seal_seed(dropbag, seed, work_directory), requests)


def main() -> None:
    dropbag = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as directory:
        call_every_tool(dropbag, Path(directory))
        search_manual(dropbag, Path(directory))


if __name__ == "__main__":
    main()
