"""Reads test collections for document ranking: JSON Lines, or the SMART format of CISI, Cranfield, Medline and CACM."""

import gzip
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Document:
    id: str
    title: str
    text: str


@dataclass
class Query:
    text: str
    relevant_ids: set[str]


@dataclass
class Collection:
    documents: list[Document]
    queries: list[Query]


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines()]


def read_json_collection(documents_path: Path, queries_path: Path) -> Collection:
    """A document has `id`, `title` and `text`. A query has `question` and `relevant`, a list of ids."""
    return Collection(
        [Document(str(row["id"]), row["title"], row["text"]) for row in read_json_lines(documents_path)],
        [Query(row["question"], set(map(str, row["relevant"]))) for row in read_json_lines(queries_path)],
    )


def read_smart_records(path: Path) -> list[Document]:
    """Numbers the records from 1, as the judgments do: Cranfield's own query ids have gaps."""
    records = []
    for number, record in enumerate(re.split(r"(?m)^\.I .*$", path.read_text(errors="replace"))[1:], start=1):
        parts = re.split(r"(?m)^\.([A-Z]) *$", record)
        fields = defaultdict[str, list[str]](list)
        for name, value in zip(parts[1::2], parts[2::2], strict=True):
            fields[name] += value.split()
        records.append(Document(str(number), " ".join(fields["T"]), " ".join(fields["W"])))
    return records


def read_smart_collection(documents_path: Path, queries_path: Path, judgments_path: Path) -> Collection:
    """Leaves out empty documents, and queries that have no relevant document."""
    relevant_ids = defaultdict[str, set[str]](set)
    for line in filter(str.strip, judgments_path.read_text().splitlines()):
        query_id, document_id, grade = line.split()[:3]
        if grade != "-1":
            relevant_ids[str(int(query_id))].add(str(int(document_id)))
    documents = [document for document in read_smart_records(documents_path) if document.title or document.text]
    queries = [Query(record.text, relevant_ids[record.id]) for record in read_smart_records(queries_path)]
    return Collection(documents, [query for query in queries if query.relevant_ids])
