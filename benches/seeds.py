"""Synthetic seeds of any size, kept under target/bench between runs."""

import random
import shutil
import subprocess
from collections.abc import Callable
from datetime import date, datetime, timedelta
from pathlib import Path

from fpdf import FPDF
from synthetic_fit import generate_fit
from synthetic_text import build_vocabulary, generate_book, generate_word

PROJECT_DIRECTORY = Path(__file__).resolve().parent.parent
WORK_DIRECTORY = PROJECT_DIRECTORY / "target/bench"
MANIFEST = 'name = "bench"\ntimezone = "America/Chicago"\nunits = "metric"\n'
TABLE_SETTINGS = """
[tables.pools.tools.search_pools]
kind = "search"
description = "Find a pool."
show = ["name", "lanes", "outdoor", "owner", "price"]
sort = "price"
filters.min_lanes = { at_least = "lanes" }
filters.max_price = { at_most = "price" }
"""


def write_file(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def seal_seed(dropbag: Path, seed: Path, *options: str) -> Path:
    sealed = WORK_DIRECTORY / "sealed" / seed.name
    result = subprocess.run([dropbag, "build", seed, "-o", sealed, *options], capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr[-2000:])
    return sealed


def get_or_create_seed(name: str, add_files: Callable[[Path], object]) -> Path:
    seed = WORK_DIRECTORY / "seeds" / name
    if not seed.exists():
        draft = seed.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        write_file(draft / "dropbag.toml", MANIFEST)
        add_files(draft)
        draft.rename(seed)
    return seed


def create_seed_with_books(books_directory: Path) -> Path:
    def add_files(seed: Path) -> None:
        shutil.copytree(books_directory, seed / "books", copy_function=shutil.copyfile)

    shutil.rmtree(WORK_DIRECTORY / "seeds/given", ignore_errors=True)
    return get_or_create_seed("given", add_files)


def get_library_seed(word_count: int) -> Path:
    def add_files(seed: Path) -> None:
        book_count = -(-word_count // 150_000)
        for index in range(book_count):
            write_file(seed / f"books/book-{index}.md", generate_book(word_count // book_count, index))

    return get_or_create_seed(f"library-{word_count}", add_files)


def get_large_seed() -> Path:
    """The sample, plus 100 books, 100,000 races, 10,000 activities and a table of 100,000 rows."""

    def add_files(seed: Path) -> None:
        shutil.copytree(PROJECT_DIRECTORY / "seed", seed, dirs_exist_ok=True)
        shutil.copytree(get_library_seed(15_000_000) / "books", seed / "books", dirs_exist_ok=True)
        write_file(seed / "races/made-up.csv", generate_races(100_000))
        write_file(seed / "activities/made-up.csv", generate_activities(10_000))
        write_file(seed / "tables/pools.csv", generate_pools(100_000))
        write_file(seed / "dropbag.toml", (seed / "dropbag.toml").read_text() + TABLE_SETTINGS)

    return get_or_create_seed("large", add_files)


def get_recordings_seed(file_count: int) -> Path:
    def add_files(seed: Path) -> None:
        for index in range(1, file_count + 1):
            write_file(seed / f"activities/{index}.fit", generate_fit(index))

    return get_or_create_seed(f"recordings-{file_count}", add_files)


def get_pdf_seed() -> Path:
    def add_files(seed: Path) -> None:
        for index in range(3):
            write_file(seed / f"books/{index}.pdf", convert_to_pdf(generate_book(100_000, index)))

    return get_or_create_seed("pdfs", add_files)


def generate_race_names(count: int) -> list[str]:
    rng = random.Random(2)
    kinds = ["5K", "10K", "Half Marathon", "Marathon", "Trail Run", "Classic", "Turkey Trot"]
    towns = build_vocabulary()[20_000:28_000]
    themes = build_vocabulary()[300:3000]
    return [f"{rng.choice(towns)} {rng.choice(themes)}".title() + f" {rng.choice(kinds)}" for _ in range(count)]


def generate_races(count: int) -> str:
    rng = random.Random(3)
    rows = ["name,sport,date,distances,latitude,longitude,source_url"]
    for index, name in enumerate(generate_race_names(count)):
        sport = rng.choice(["run", "run", "run", "ride", "triathlon"])
        day = date(2027, 1, 1) + timedelta(rng.randrange(730))
        kilometres = rng.choice([5, 10, 21.1, 42.2])
        coordinates = f"{rng.uniform(42.6, 44):.4f},{rng.uniform(-90, -88):.4f}"
        rows.append(f"{name},{sport},{day},{kilometres} km,{coordinates},https://example.org/{index}")
    return "\n".join(rows)


def generate_activities(count: int) -> str:
    """In Garmin Connect's layout, two a day, ending before the sample's log begins."""
    rng = random.Random(4)
    rows = ["Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Max HR"]
    for index in range(count):
        start = datetime(2026, 9, 6, 18) - timedelta(hours=12 * index)
        minutes = rng.randrange(25, 60)
        rows.append(f"Running,{start},false,Run,{minutes / 5.5:.2f},500,00:{minutes}:00,{rng.randrange(125, 165)},175")
    return "\n".join(rows)


def generate_pools(count: int) -> str:
    rng = random.Random(5)
    rows = ["name,lanes,outdoor,owner,price"]
    for index in range(count):
        name = f"{generate_word(rng).title()} Pool {index}"
        owner = rng.choice(["public", "club", "school"])
        rows.append(f"{name},{rng.randint(2, 10)},{rng.choice(['yes', 'no'])},{owner},{rng.uniform(2, 20):.2f}")
    return "\n".join(rows)


def convert_to_pdf(markdown: str) -> bytes:
    document = FPDF()
    document.add_page()
    for paragraph in markdown.split("\n\n"):
        document.set_font("Times", size=16 if paragraph.startswith("#") else 11)
        document.multi_cell(0, 6, paragraph.lstrip("# ") + "\n", new_x="LMARGIN")
    return bytes(document.output())
