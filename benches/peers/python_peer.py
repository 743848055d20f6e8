"""The official Python SDK over a prebuilt bm25s index.

Usage: python python_peer.py DIRECTORY index | stdio | http PORT
"""

import json
import sys
from pathlib import Path
from typing import Any

import bm25s
import Stemmer
from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent

directory, mode = Path(sys.argv[1]), sys.argv[2]
corpus = json.loads((directory / "passages.json").read_text())
stemmer = Stemmer.Stemmer("english")


def tokenize_texts(texts: list[str]) -> Any:
    return bm25s.tokenize(texts, stopwords=corpus["stop_words"], stemmer=stemmer, return_ids=False, show_progress=False)


if mode == "index":
    new_index = bm25s.BM25()
    new_index.index(tokenize_texts([passage["text"] for passage in corpus["passages"]]), show_progress=False)
    new_index.save(directory / "bm25s")
    sys.exit()

index = bm25s.BM25.load(directory / "bm25s")
server = MCPServer("peer", log_level="ERROR")


@server.tool()
async def search_training_books(query: str, total_results: int) -> CallToolResult:
    hits, _ = index.retrieve(tokenize_texts([query]), k=total_results, show_progress=False)
    response = {"passages": [corpus["passages"][hit] for hit in hits[0]]}
    return CallToolResult(content=[TextContent(type="text", text=json.dumps(response))], structured_content=response)


if mode == "stdio":
    server.run()
else:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[3]), json_response=True, stateless_http=True)
