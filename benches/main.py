"""Measures dropbag, and prints markdown tables. Start it with benches/run."""

import argparse
import os
from pathlib import Path

import builds
import comparison
import tools
from seeds import WORK_DIRECTORY

PARTS = {
    "tools": tools.time_every_tool,
    "scale": tools.time_scaling,
    "build": builds.time_builds,
    "recordings": builds.time_recordings,
    "tests": builds.time_tests_and_diffs,
    "soak": tools.run_soak_test,
}


def main() -> None:
    part_names = ["peers", *PARTS]
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("--dropbag", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=part_names, action="append", help="run this part; may be repeated")
    parser.add_argument("--books", type=Path, help="compare with the peers on this directory of markdown books")
    parser.add_argument("--questions", type=Path, help="and on these questions, one to a line")
    options = parser.parse_args()
    os.environ["DROPBAG_NOW"] = "2027-01-02T09:00:00-06:00"
    os.environ["DROPBAG_TOKEN"] = "token-of-the-benchmark"
    os.environ["XDG_CACHE_HOME"] = str(WORK_DIRECTORY / "cache")
    dropbag = options.dropbag.resolve()
    for name in options.only or part_names:
        if name == "peers":
            comparison.compare_with_peers(dropbag, options.books, options.questions)
        else:
            PARTS[name](dropbag)


if __name__ == "__main__":
    main()
