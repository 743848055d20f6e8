"""Runs dropbag and its peers alternately, on the same books and queries, with responses of about the same size."""

import json
import re
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median

from connections import ECHO_REQUEST, Command, HttpServer, StdioServer, build_headers, encode_call, require_success
from measurement import format_duration, format_megabytes, get_p99, print_table, time_call
from seeds import PROJECT_DIRECTORY, WORK_DIRECTORY, create_seed_with_books, get_library_seed, seal_seed
from synthetic_text import STOP_WORDS, generate_queries

ROUND_COUNT = 5
WARM_UP_REQUEST_COUNT = 300
PASSAGE_WORDS = 130
PEERS: dict[str, Command] = {
    "TypeScript": ["node", WORK_DIRECTORY / "typescript.mjs", WORK_DIRECTORY],
    "Python": [sys.executable, PROJECT_DIRECTORY / "benches/peers/python_peer.py", WORK_DIRECTORY],
}


@dataclass
class Samples:
    handshake_times: list[float] = field(default_factory=list)
    start_times: list[float] = field(default_factory=list)
    search_times: list[float] = field(default_factory=list)
    peak_memory: list[int] = field(default_factory=list)
    response_sizes: list[int] = field(default_factory=list)

    def summarize(self) -> list[float]:
        medians = map(median, [self.handshake_times, self.start_times, self.search_times])
        return [*medians, get_p99(self.search_times), max(self.peak_memory)]


def compare_with_peers(dropbag: Path, books_directory: Path | None, queries_path: Path | None) -> None:
    seed = create_seed_with_books(books_directory) if books_directory else get_library_seed(259_000)
    queries = queries_path.read_text().splitlines() if queries_path else generate_queries(seed / "books", 1000)
    build_peer_indexes(seed / "books")
    sealed = seal_seed(dropbag, seed)

    # dropbag fills its budget of 1,000 words. Seven passages from a peer come nearest to that.
    requests = {"cat": [ECHO_REQUEST] * len(queries), "dropbag": encode_searches(queries, 50)}
    stdio_commands: dict[str, Command] = {"cat": ["cat"], "dropbag": [sealed, "serve"]}
    http_commands: dict[str, Command] = {"dropbag": [sealed, "serve", "--http"]}
    for name, command in PEERS.items():
        requests[name] = encode_searches(queries, 7)
        stdio_commands[name] = [*command, "stdio"]
        http_commands[name] = [*command, "http"]
    for use_sockets in (False, True):
        compare_over_stdio(stdio_commands, requests, use_sockets)
    compare_over_http(http_commands, requests)


def encode_searches(queries: list[str], result_count: int) -> list[bytes]:
    return [encode_call("search_training_books", {"query": query, "total_results": result_count}) for query in queries]


def build_peer_indexes(books_directory: Path) -> None:
    passages: list[dict[str, object]] = []
    for book in sorted(books_directory.glob("*.md")):
        words = book.read_text().split()
        for start in range(0, len(words), PASSAGE_WORDS):
            text = " ".join(words[start : start + PASSAGE_WORDS])
            passages.append({"id": len(passages), "book": book.stem, "text": text})
    (WORK_DIRECTORY / "passages.json").write_text(json.dumps({"passages": passages, "stop_words": STOP_WORDS}))
    for command in PEERS.values():
        subprocess.run([*command, "index"], check=True)


def measure_round(name: str, command: Command, requests: list[bytes], use_sockets: bool, samples: Samples) -> None:
    # A start of about a millisecond is noisy, and cheap to repeat.
    for request in requests[: 2 if name in PEERS else 40]:
        start = time.perf_counter()
        with StdioServer(command, use_sockets) as server:
            samples.handshake_times.append(time.perf_counter() - start)
            server.send_request(request)
            samples.start_times.append(time.perf_counter() - start)
    with StdioServer(command, use_sockets) as server:
        for request in requests[-WARM_UP_REQUEST_COUNT:]:
            response = server.send_request(request)
            samples.response_sizes.append(len(response if name == "cat" else require_success(response)))
        samples.search_times += [time_call(server.send_request, request) for request in requests]
        samples.peak_memory.append(server.read_memory_bytes())


def compare_over_stdio(commands: dict[str, Command], requests: dict[str, list[bytes]], use_sockets: bool) -> None:
    samples = {name: Samples() for name in commands}
    for _ in range(ROUND_COUNT):
        for name, command in commands.items():
            measure_round(name, command, requests[name], use_sockets, samples[name])

    figures = {name: samples[name].summarize() for name in commands}
    rows = []
    for name, (*times, memory) in figures.items():
        response_size = f"{mean(samples[name].response_sizes) / 1000:.1f} KB"
        rows.append([name, *map(format_duration, times), format_megabytes(memory), response_size])
    ratios = [min(figures[peer][column] for peer in PEERS) / own for column, own in enumerate(figures["dropbag"])]
    rows.append(["The better peer ÷ dropbag", *(f"{ratio:.1f}×" for ratio in ratios), ""])
    start_ratios = [figures["dropbag"][column] / figures["cat"][column] for column in (0, 1)]
    rows.append(["dropbag ÷ cat", *(f"{ratio:.2f}×" for ratio in start_ratios), "", "", "", ""])
    header = ["", "Spawn to handshake", "To first search", "Search, median", "Search, p99", "Peak memory", "Response"]
    print_table("Over sockets" if use_sockets else "Over pipes", header, rows)


def measure_throughput(command: Command, requests: list[bytes]) -> float:
    (WORK_DIRECTORY / "requests.jsonl").write_bytes(b"".join(requests))
    with HttpServer(command) as server:
        wrk: list[str | Path] = ["wrk", "-t1", "-c16", "-d3s", "-s", PROJECT_DIRECTORY / "benches/requests.lua"]
        for header in build_headers():
            wrk += ["-H", header]
        wrk.append(f"http://127.0.0.1:{server.port}/mcp")
        # The first run warms up a JIT compiler.
        subprocess.check_output(wrk, cwd=WORK_DIRECTORY)
        report = subprocess.check_output(wrk, cwd=WORK_DIRECTORY, text=True)
    if "Non-2xx" in report:
        raise RuntimeError(report)
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0])


def compare_over_http(commands: dict[str, Command], requests: dict[str, list[bytes]]) -> None:
    rates = {name: measure_throughput(command, requests[name]) for name, command in commands.items()}
    rows = [[name, f"{rate:,.0f}"] for name, rate in rates.items()]
    rows.append(["dropbag ÷ the better peer", f"{rates['dropbag'] / max(rates[peer] for peer in PEERS):.1f}×"])
    print_table("Over HTTP, 16 connections", ["", "Searches a second"], rows)
