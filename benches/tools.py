"""Times every tool through every interface, on the sample and on large seeds."""

import json
import random
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from connections import HttpServer, StdioServer, encode_call, encode_request, require_success
from measurement import format_duration, format_megabytes, get_p99, print_table, time_call
from seeds import PROJECT_DIRECTORY, generate_race_names, get_large_seed, get_library_seed, seal_seed
from synthetic_text import generate_queries, generate_word

CALLS: dict[str, dict[str, Any]] = json.loads((PROJECT_DIRECTORY / "tests/calls.json").read_text())["seed"]


def time_round_trip(send_request: Callable[[bytes], bytes], request: bytes) -> float:
    require_success(send_request(request))
    repeat_count = min(1000, max(20, int(0.1 / time_call(send_request, request))))
    return median(time_call(send_request, request) for _ in range(repeat_count))


def time_in_shell(sealed: Path, tool: str, arguments: dict[str, Any]) -> float:
    options = [f"--{name.replace('_', '-')}={value}" for name, value in arguments.items()]
    return median(time_call(subprocess.check_output, [sealed, tool, *options]) for _ in range(30))


def time_every_tool(dropbag: Path) -> None:
    sample = seal_seed(dropbag, PROJECT_DIRECTORY / "seed")
    large = seal_seed(dropbag, get_large_seed())
    rows = []
    with (
        StdioServer([sample, "serve"]) as stdio,
        StdioServer([sample, "serve", "--reload"]) as reloading,
        HttpServer([sample, "serve", "--http"]) as http,
        StdioServer([large, "serve"]) as large_stdio,
    ):
        for tool, arguments in CALLS.items():
            request = encode_call(tool, arguments)
            times = [
                time_round_trip(stdio.send_request, request),
                time_round_trip(reloading.send_request, request),
                time_round_trip(http.send_request, request),
                time_in_shell(sample, tool, arguments),
                time_round_trip(large_stdio.send_request, request),
                time_in_shell(large, tool, arguments),
            ]
            rows.append([f"`{tool}`", *map(format_duration, times)])
    report_times = []
    for sealed in (sample, large):
        command = [sealed, "report", "-o", sealed.with_suffix(".html")]
        report_times.append(format_duration(median(time_call(subprocess.check_output, command) for _ in range(9))))
    rows.append(["`report`", "", "", "", report_times[0], "", report_times[1]])
    print_table("Every tool, median", ["", "stdio", "`--reload`", "HTTP", "Shell", "Large: stdio", "Shell"], rows)


def measure_workload(name: str, sealed: Path, requests: list[bytes]) -> list[str]:
    first_response_times = []
    for request in requests[:40]:
        start = time.perf_counter()
        with StdioServer([sealed, "serve"]) as server:
            require_success(server.send_request(request))
            first_response_times.append(time.perf_counter() - start)
    with StdioServer([sealed, "serve"]) as server:
        times = [time_call(server.send_request, request) for request in requests * 2]
        memory = server.read_memory_bytes()
    figures = [median(first_response_times), median(times), get_p99(times)]
    return [name, *map(format_duration, figures), format_megabytes(memory)]


def time_scaling(dropbag: Path) -> None:
    rows = []
    for word_count in (150_000, 15_000_000):
        seed = get_library_seed(word_count)
        queries = generate_queries(seed / "books", 1000)
        requests = [encode_call("search_training_books", {"query": query}) for query in queries]
        rows.append(measure_workload(f"Search in {word_count:,} words", seal_seed(dropbag, seed), requests))

    large = seal_seed(dropbag, get_large_seed())
    requests = []
    for index, name in enumerate(generate_race_names(1000)):
        # Every third name has a doubled letter.
        query = name[:3] + name[2:] if index % 3 == 0 else name
        requests.append(encode_call("get_race", {"race": query.lower()}))
    rows.append(measure_workload("A name among 100,000 races", large, requests))

    rng = random.Random(6)
    filters = [{"min_lanes": rng.randint(2, 10), "max_price": rng.randint(3, 20)} for _ in range(300)]
    requests = [encode_call("search_pools", arguments) for arguments in filters]
    rows.append(measure_workload("A filter on 100,000 rows", large, requests))
    print_table("As the pack grows", ["", "Spawn to first response", "Median", "p99", "Peak memory"], rows)


def run_soak_test(dropbag: Path) -> None:
    """Makes a million calls, of which about one in seven is invalid."""
    rng = random.Random(7)
    requests = [encode_call(tool, arguments) for tool, arguments in CALLS.items()]
    requests += [b"{invalid\n", encode_request("no/such/method"), encode_call("nothing", {})]
    requests.append(encode_call("get_race", {"race": [1], "x": 2}))
    rows = []
    with StdioServer([seal_seed(dropbag, PROJECT_DIRECTORY / "seed"), "serve"]) as server:
        for call_count in range(1, 1_000_001):
            if call_count % 6 == 0:
                server.send_request(encode_call("search_training_books", {"query": f"taper {generate_word(rng)}"}))
            else:
                server.send_request(rng.choice(requests))
            if call_count in (10_000, 100_000, 1_000_000):
                rows.append([f"{call_count:,}", format_megabytes(server.read_memory_bytes("VmRSS"))])
    print_table("Memory over a million mixed calls", ["After", "Resident"], rows)
