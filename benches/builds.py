"""Times `build`, `test` and `diff`."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from connections import StdioServer, encode_call
from measurement import format_duration, format_megabytes, print_table, time_call, time_child_cpu
from seeds import (
    PROJECT_DIRECTORY,
    WORK_DIRECTORY,
    generate_races,
    get_large_seed,
    get_or_create_seed,
    get_pdf_seed,
    get_recordings_seed,
    seal_seed,
    write_file,
)
from synthetic_fit import generate_fit
from tools import CALLS, time_round_trip

LOG_CALLS = [
    ("get_best_efforts", {}),
    ("get_activities", {"id": "latest"}),
    ("get_activities", {"text": "tempo"}),
    ("get_activities", {"start_date": "2017-01-01", "end_date": "2027-01-01"}),
    ("get_training_load", {}),
    ("predict_race", {"distance": "marathon"}),
    ("race_pacing", {"distance": "marathon", "goal_time": "3:30:00"}),
]
# Prints the CPU time of decoding alone, without Python's start-up and imports.
PYROPARSE_SCRIPT = """
import pathlib, sys, time, pyroparse
paths = sorted(pathlib.Path(sys.argv[1]).iterdir())
pyroparse.read_fit(paths[0])
start = time.process_time()
for path in paths:
    pyroparse.read_fit(path)
print(time.process_time() - start)
"""


def time_cold_build(dropbag: Path, seed: Path) -> float:
    return median(time_call(seal_seed, dropbag, seed, "--no-cache") for _ in range(3))


def time_builds(dropbag: Path) -> None:
    rows = []
    for name, seed in [
        ("`examples/oslo`", PROJECT_DIRECTORY / "examples/oslo"),
        ("The sample", PROJECT_DIRECTORY / "seed"),
        ("Three PDFs of 100,000 words", get_pdf_seed()),
        ("The large seed", get_large_seed()),
    ]:
        build_time = time_call(seal_seed, dropbag, seed, "--no-cache")
        size = (WORK_DIRECTORY / "sealed" / seed.name).stat().st_size
        rows.append([name, format_duration(build_time), format_megabytes(size)])
    print_table("Cold builds", ["Seed", "Time", "Sealed file"], rows)


def time_rebuild(dropbag: Path, seed: Path) -> float:
    """Returns the time of a build after one activity is added."""
    shutil.rmtree(WORK_DIRECTORY / "cache", ignore_errors=True)
    seal_seed(dropbag, seed)
    newest_path = seed / "activities/newest.fit"
    times = []
    for index in range(0, -5, -1):
        write_file(newest_path, generate_fit(index))
        times.append(time_call(seal_seed, dropbag, seed))
    newest_path.unlink()
    return median(times)


def measure_build_memory(dropbag: Path, seed: Path) -> int:
    # A child's peak includes its parent's until `exec`, so a small program starts the build.
    command: list[str | Path] = ["time", "--format=%M", dropbag, "check", seed, "--no-cache"]
    return 1024 * int(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1])


def time_recordings(dropbag: Path) -> None:
    rows = []
    for file_count in (1000, 4000):
        seed = get_recordings_seed(file_count)
        peer_cpu = float(subprocess.check_output([sys.executable, "-c", PYROPARSE_SCRIPT, seed / "activities"]))
        own_cpu = median(time_child_cpu(seal_seed, dropbag, seed, "--no-cache") for _ in range(3))
        cold_time = time_cold_build(dropbag, seed)
        rebuild_time = time_rebuild(dropbag, seed)
        rows.append(
            [
                f"{file_count:,}",
                format_duration(peer_cpu),
                f"{format_duration(own_cpu)} ({peer_cpu / own_cpu:.1f}×)",
                format_duration(cold_time),
                f"{format_duration(rebuild_time)} ({cold_time / rebuild_time:.1f}×)",
                format_megabytes(measure_build_memory(dropbag, seed)),
            ]
        )
    header = ["FIT files", "pyroparse, CPU", "Cold build, CPU", "Cold build", "One file added", "Peak memory"]
    print_table("Recordings", header, rows)

    rows = []
    with StdioServer([seal_seed(dropbag, get_recordings_seed(4000)), "serve"]) as server:
        for tool, arguments in LOG_CALLS:
            call_time = time_round_trip(server.send_request, encode_call(tool, arguments))
            rows.append([f"`{tool}` {', '.join(arguments)}", format_duration(call_time)])
    print_table("Calls on ten years of recordings", ["", "Median"], rows)


def create_tested_sample(test_count: int) -> Path:
    seed = WORK_DIRECTORY / "seeds/tested"
    shutil.rmtree(seed, ignore_errors=True)
    shutil.copytree(PROJECT_DIRECTORY / "seed", seed, ignore=shutil.ignore_patterns("tests"))
    lines = ['now = "2027-01-02T09:00:00-06:00"']
    calls = list(CALLS.items())
    for index in range(test_count):
        tool, arguments = calls[index % len(calls)]
        lines += ["[[test]]", f'name = "test {index}"', f'tool = "{tool}"']
        lines += [f'arguments.{name} = "{value}"' for name, value in arguments.items()]
    write_file(seed / "tests/many.toml", "\n".join(lines))
    return seed


def get_races_seed(race_count: int, year: str) -> Path:
    """Seeds with different values of `year` differ in half of their races."""
    content = generate_races(race_count).replace(",2028-", f",{year}-")
    return get_or_create_seed(f"races-{race_count}-{year}", lambda seed: write_file(seed / "races/all.csv", content))


def time_tests_and_diffs(dropbag: Path) -> None:
    seed = create_tested_sample(1000)
    sealed = seal_seed(dropbag, seed)
    subprocess.check_output([sealed, "test", seed, "--update"])
    rows = [["1,000 snapshot tests", format_duration(time_call(subprocess.check_output, [sealed, "test", seed]))]]
    for race_count in (1000, 10_000, 100_000):
        old, new = (seal_seed(dropbag, get_races_seed(race_count, year)) for year in ("2028", "2032"))
        start = time.perf_counter()
        result = subprocess.run([dropbag, "diff", old, new], capture_output=True)
        if result.returncode != 1:
            raise RuntimeError(result.stderr)
        rows.append([f"`diff` of {race_count:,} races, half changed", format_duration(time.perf_counter() - start)])
    print_table("Seed tests and diffs", ["On sealed files", "Time"], rows)
