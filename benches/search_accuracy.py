"""Measures the accuracy of book search. docs/books.md gives the command for each figure."""

import argparse
import json
import math
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from search_collections import Collection, read_json_collection, read_json_lines, read_smart_collection

DROPBAG = os.environ.get("DROPBAG", "dropbag")
MANIFEST = 'name = "accuracy"\ntimezone = "UTC"\nunits = "metric"\n'
MAX_QUERY_CHARS = 2000
ANSWER_WORDS = 1000
RANKING_WORDS = 5000
RANKING_DEPTH = 10
MIN_TRIGRAM_SHARE = 0.9

# Takes a query and `max_words`, and returns the passages.
Search = Callable[[str, int], list[dict[str, Any]]]


@contextmanager
def serve_books(write_books: Callable[[Path], None]) -> Iterator[Search]:
    """Seals the books that `write_books` puts in a directory, and serves them."""
    with tempfile.TemporaryDirectory() as directory:
        seed, sealed = Path(directory, "seed"), Path(directory, "sealed")
        (seed / "books").mkdir(parents=True)
        (seed / "dropbag.toml").write_text(MANIFEST)
        write_books(seed / "books")
        subprocess.run([DROPBAG, "build", seed, "-o", sealed], check=True, stdout=subprocess.DEVNULL)
        with subprocess.Popen([sealed, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

            def send_request(method: str, **params: Any) -> Any:
                assert server.stdin and server.stdout
                request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
                print(json.dumps(request), file=server.stdin, flush=True)
                return json.loads(server.stdout.readline())["result"]

            def search_books(query: str, max_words: int) -> list[dict[str, Any]]:
                arguments = {"query": query[:MAX_QUERY_CHARS], "total_results": 50, "max_words": max_words}
                result = send_request("tools/call", name="search_training_books", arguments=arguments)
                return list(result["structuredContent"]["passages"])

            client = {"name": "accuracy", "version": "1"}
            send_request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
            yield search_books


def list_trigrams(text: str) -> set[tuple[str, ...]]:
    words = re.findall("[a-z0-9]+", text.lower())
    return {tuple(words[start : start + 3]) for start in range(len(words) - 2)}


def is_answered(search: Search, query: str, answers: list[str]) -> bool:
    returned = list_trigrams(" ".join(passage["text"] for passage in search(query, ANSWER_WORDS)))
    return all(len(needed & returned) >= MIN_TRIGRAM_SHARE * len(needed) for needed in map(list_trigrams, answers))


def add_typo(query: str) -> str:
    """Drops, doubles, replaces or swaps an inner letter of one word of five letters or more."""
    generator = random.Random(query)
    positions = [i for word in re.finditer("[A-Za-z]{5,}", query) for i in range(word.start() + 1, word.end() - 1)]
    if not positions:
        return query
    index = generator.choice(positions)
    letter, following = query[index], query[index + 1]
    other = generator.choice("aeinrst".replace(letter, ""))
    edited = generator.choice([following, 2 * letter + following, other + following, following + letter])
    return query[:index] + edited + query[index + 2 :]


def measure_answers(questions_path: Path, book_paths: list[Path]) -> None:
    def copy_books(directory: Path) -> None:
        for path in book_paths:
            shutil.copyfile(path, directory / path.name)

    rows = read_json_lines(questions_path)
    queries = {"as written": [row["question"] for row in rows]}
    queries["with one typo"] = [add_typo(query) for query in queries["as written"]]
    if "everyday" in rows[0]:
        queries["in everyday words"] = [row["everyday"] for row in rows]
    with serve_books(copy_books) as search:
        for label, texts in queries.items():
            count = sum(is_answered(search, text, row["answers"]) for text, row in zip(texts, rows, strict=True))
            print(f"{questions_path.stem}, {label}: {count} of {len(rows)} answered ({count / len(rows):.1%})")


def compute_ndcg(ranked_ids: list[str], relevant_ids: set[str]) -> float:
    discounts = [1 / math.log2(rank + 2) for rank in range(RANKING_DEPTH)]
    gain = sum(discount for discount, name in zip(discounts, ranked_ids, strict=False) if name in relevant_ids)
    return gain / sum(discounts[: len(relevant_ids)])


def rank_with_dropbag(collection: Collection) -> list[list[str]]:
    """Each document is a book, and books are ranked by their first passage."""

    def write_books(directory: Path) -> None:
        for document in collection.documents:
            (directory / f"{document.id}.md").write_text(f"# {document.title}\n\n{document.text}\n")

    with serve_books(write_books) as search:
        results = [search(query.text, RANKING_WORDS) for query in collection.queries]
    return [list(dict.fromkeys(passage["book"] for passage in passages)) for passages in results]


def rank_with_bm25s(collection: Collection) -> list[list[str]]:
    """Uses bm25s's default parameters and English stop words, with the Snowball stemmer."""
    import bm25s
    import Stemmer

    def tokenize(texts: list[str]) -> Any:
        stemmer = Stemmer.Stemmer("english")
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, return_ids=False, show_progress=False)

    index = bm25s.BM25()
    texts = [f"{document.title} {document.text}" for document in collection.documents]
    index.index(tokenize(texts), show_progress=False)
    queries = tokenize([query.text for query in collection.queries])
    rankings, _ = index.retrieve(queries, k=RANKING_DEPTH, show_progress=False)
    return [[collection.documents[position].id for position in ranking] for ranking in rankings]


def measure_ranking(collection: Collection) -> None:
    for name, rank in [("dropbag", rank_with_dropbag), ("bm25s", rank_with_bm25s)]:
        pairs = zip(rank(collection), collection.queries, strict=True)
        ndcg = mean(compute_ndcg(ranked_ids, query.relevant_ids) for ranked_ids, query in pairs)
        print(f"{name}: nDCG@{RANKING_DEPTH} {ndcg:.3f} over {len(collection.queries)} queries")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="DROPBAG names the executable to measure.")
    commands = parser.add_subparsers(dest="command", required=True)
    answers = commands.add_parser("answers", help="the share of questions answered within 1,000 words")
    answers.add_argument("questions", type=Path, help="JSON Lines: question, answers (excerpts), optionally everyday")
    answers.add_argument("books", type=Path, nargs="+")
    ranking = commands.add_parser("ranking", help="nDCG@10 of dropbag and of bm25s")
    ranking.add_argument("documents", type=Path, help="JSON Lines: id, title, text; or a SMART file")
    ranking.add_argument("queries", type=Path, help="JSON Lines: question, relevant (ids); or a SMART file")
    ranking.add_argument("judgments", type=Path, nargs="?", help="only for a SMART collection")
    options = parser.parse_args()
    if options.command == "answers":
        measure_answers(options.questions, options.books)
    elif options.judgments:
        measure_ranking(read_smart_collection(options.documents, options.queries, options.judgments))
    else:
        measure_ranking(read_json_collection(options.documents, options.queries))


if __name__ == "__main__":
    main()
