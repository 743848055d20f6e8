"""Measures times, and prints them as markdown tables."""

import resource
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def time_call(action: Callable[..., object], *arguments: Any) -> float:
    """Returns the wall-clock time in seconds."""
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def time_child_cpu(action: Callable[..., object], *arguments: Any) -> float:
    """Returns the user and system time, in seconds, of the processes that `action` runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    action(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def get_p99(samples: Sequence[float]) -> float:
    return sorted(samples)[int(len(samples) * 0.99)]


def format_duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    if seconds < 0.9995:
        return f"{seconds * 1e3:.3g} ms"
    return f"{seconds:.3g} s"


def format_megabytes(byte_count: float) -> str:
    return f"{byte_count / 2**20:.1f} MB"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |", flush=True)
