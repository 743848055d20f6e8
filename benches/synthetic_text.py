"""Deterministic synthetic books with the word statistics of real ones, and queries about them."""

import random
import re
from collections import Counter
from functools import cache
from itertools import accumulate
from pathlib import Path

HANDBOOK = Path(__file__).resolve().parent.parent / "seed/books/handbook.md"
STOP_WORDS = (
    "a an and are as at be but by can did do does for from had has have how i if in into is it its no not of on or "
    "should so such that the their then there these they this to was were what when where which who why will with "
    "you your"
).split()
QUERY_PREFIXES = ["what is the", "how does the", "why should a", "when do", "what did the"]
SECTION_WORDS = 600


def generate_word(rng: random.Random) -> str:
    return "".join(rng.choice("bcdfghklmnprstvw") + rng.choice("aeiou") for _ in range(rng.randint(2, 4)))


@cache
def build_vocabulary() -> list[str]:
    """Returns the handbook's words by frequency, then generated ones."""
    rng = random.Random(0)
    counts = Counter(re.findall(r"[a-z]+", HANDBOOK.read_text().lower()))
    real_words = [word for word, _ in counts.most_common()]
    return list(dict.fromkeys([*real_words, *(generate_word(rng) for _ in range(300_000))]))


@cache
def build_cumulative_weights() -> list[float]:
    """Zipf's law, with a steeper tail."""
    return list(accumulate(1 / rank / max(1, rank / 5000) for rank in range(1, len(build_vocabulary()) + 1)))


def generate_book(word_count: int, random_seed: int) -> str:
    rng = random.Random(random_seed)
    vocabulary = build_vocabulary()
    blocks = [f"# Book {random_seed}"]
    for _ in range(word_count // SECTION_WORDS):
        # A section repeats its own few topics.
        topics = rng.choices(vocabulary[200:20_000], k=12)
        words = rng.choices(vocabulary, cum_weights=build_cumulative_weights(), k=SECTION_WORDS)
        for index in rng.sample(range(SECTION_WORDS), 40):
            words[index] = rng.choice(topics)
        sentences = [" ".join(words[start : start + 20]).capitalize() + "." for start in range(0, SECTION_WORDS, 20)]
        blocks.append(f"## {' '.join(topics[:3]).title()}")
        blocks += [" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5)]
    return "\n\n".join(blocks) + "\n"


def list_content_words(sentence: str) -> list[str]:
    return [word for word in re.findall(r"[a-z]{3,}", sentence) if word not in STOP_WORDS]


def generate_queries(books_directory: Path, count: int) -> list[str]:
    """Each query has three to eight content words of one sentence. One in ten has a typo."""
    rng = random.Random(1)
    text = " ".join(path.read_text() for path in sorted(books_directory.glob("*.md"))[:5])
    sentences = [words for words in map(list_content_words, text.split(". ")) if len(words) >= 8]
    queries = []
    for _ in range(count):
        words = rng.sample(rng.choice(sentences), rng.randint(3, 8))
        if rng.random() < 0.1:
            words[0] = words[0][:2] + words[0][1:]
        queries.append(f"{rng.choice(QUERY_PREFIXES)} {' '.join(words)}?")
    return queries
