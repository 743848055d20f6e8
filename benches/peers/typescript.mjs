// The official TypeScript SDK over a prebuilt MiniSearch index.
// Usage: node typescript.mjs DIRECTORY index | stdio | http PORT

import { readFileSync, writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import MiniSearch from "minisearch";
import { z } from "zod";

const [directory, mode, port] = process.argv.slice(2);
const { passages, stop_words } = JSON.parse(readFileSync(`${directory}/passages.json`, "utf8"));
const stopWords = new Set(stop_words);
const processTerm = (term) => (stopWords.has(term.toLowerCase()) ? null : term.toLowerCase());
const options = { fields: ["text"], processTerm };

if (mode === "index") {
  const index = new MiniSearch(options);
  index.addAll(passages);
  writeFileSync(`${directory}/minisearch.json`, JSON.stringify(index));
  process.exit();
}

const index = MiniSearch.loadJSON(readFileSync(`${directory}/minisearch.json`, "utf8"), options);
const inputSchema = z.object({ query: z.string(), total_results: z.number() });

function search({ query, total_results }) {
  const response = { passages: index.search(query).slice(0, total_results).map((hit) => passages[hit.id]) };
  return { content: [{ type: "text", text: JSON.stringify(response) }], structuredContent: response };
}

function createServer() {
  const server = new McpServer({ name: "peer", version: "1" });
  server.registerTool("search_training_books", { inputSchema }, search);
  return server;
}

if (mode === "stdio") {
  const { StdioServerTransport } = await import("@modelcontextprotocol/server/stdio");
  await createServer().connect(new StdioServerTransport());
} else {
  const http = await import("node:http");
  const { NodeStreamableHTTPServerTransport } = await import("@modelcontextprotocol/node");
  const respond = async (request, response) => {
    // The SDK's stateless pattern: a server and a transport for each request.
    const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    await createServer().connect(transport);
    await transport.handleRequest(request, response);
  };
  http.createServer(respond).listen(Number(port), "127.0.0.1");
}
