import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";
import { findAccessibilityViolations, findOverflowingText } from "./checks.mjs";
import { withPage } from "./chromium.mjs";
import { NOW } from "./seeds.mjs";

const SHELL_TYPE = "text/html;profile=mcp-app";
const hostScript = buildSync({ entryPoints: ["host.mjs"], bundle: true, write: false }).outputFiles[0].text;
const serveArguments = ["--now", NOW, "serve"];

async function connectClient(transport) {
  const capabilities = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [SHELL_TYPE] } } };
  const client = new Client({ name: "test host", version: "1" }, { capabilities });
  await client.connect(transport);
  after(() => client.close());
  return client;
}

const stdioClient = await connectClient(new StdioClientTransport({ command: process.env.DROPBAG, args: serveArguments }));

/** Calls a tool and shows its App, as a host does. Returns its frame, and how many resources it read. */
async function showApp(page, client, name, input) {
  const tool = (await client.listTools()).tools.find((tool) => tool.name === name);
  const [shell] = (await client.readResource({ uri: tool._meta.ui.resourceUri })).contents;
  assert.equal(shell.mimeType, SHELL_TYPE);
  let readCount = 0;
  await page.exposeFunction("readResource", (params) => {
    readCount++;
    return client.readResource(params);
  });
  await page.addScriptTag({ content: hostScript });
  const result = await client.callTool({ name, arguments: input });
  await page.evaluate((app) => window.showApp(app), { shell: shell.text, input, result });
  const frame = await (await page.$("iframe")).contentFrame();
  await frame.waitForSelector(".card");
  await frame.waitForFunction(() => Math.abs(innerHeight - document.body.scrollHeight) <= 1);
  await frame.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  return { frame, readCount };
}

const CHAT_WINDOW = { viewport: { width: 720, height: 1600 } };
const calls = [
  ["compare_plan_to_actual", { start_date: "2026-12-14", end_date: "2026-12-27" }, "14–27 Dec 2026"],
  ["get_training_load", { project_to: "2027-03-01" }, "on 1 Mar"],
  ["race_prep", { race: "ironman 70.3 wisconsin" }, "IRONMAN 70.3 Wisconsin"],
];

for (const [name, input, expectedText] of calls) {
  test(`${name} shows what was asked, at the height that it reports`, () =>
    withPage(CHAT_WINDOW, async (page) => {
      const { frame, readCount } = await showApp(page, stdioClient, name, input);
      await page.screenshot({ path: `screenshots/app-${name}.png` });
      assert.ok((await frame.innerText("main")).includes(expectedText));
      assert.ok(await frame.isVisible("svg.plot"));
      assert.equal(readCount, 0);
      assert.deepEqual(await findOverflowingText(frame), []);
      // The host's page has the first heading.
      assert.deepEqual(await findAccessibilityViolations(frame, ["page-has-heading-one"]), []);
    }));
}

test("the App follows its host's theme, and accepts teardown", () =>
  withPage(CHAT_WINDOW, async (page) => {
    const { frame } = await showApp(page, stdioClient, "get_training_load", {});
    const isWhite = () => getComputedStyle(document.querySelector(".card")).backgroundColor === "rgb(255, 255, 255)";
    assert.equal(await frame.evaluate(isWhite), false);
    await page.evaluate(() => window.bridge.setHostContext({ theme: "light" }));
    await frame.waitForFunction(isWhite);
    assert.deepEqual(await page.evaluate(() => window.bridge.teardownResource({})), {});
  }));

test("a tool error is shown as text", () =>
  withPage(CHAT_WINDOW, async (page) => {
    const { frame } = await showApp(page, stdioClient, "get_training_load", { start_date: "<i>soon</i>" });
    assert.match(await frame.innerText("main"), /<i>soon<\/i>/);
  }));

test("over stateless HTTP, which forgets the client's capabilities, the App asks for its view", async (t) => {
  const token = randomUUID();
  const server = spawn(process.env.DROPBAG, [...serveArguments, "--http", "127.0.0.1:0"], { env: { DROPBAG_TOKEN: token } });
  t.after(() => server.kill());
  const [announcement] = await once(createInterface(server.stderr), "line");
  const [address, headers] = [new URL(announcement.split(" ").at(-1)), { Authorization: `Bearer ${token}` }];
  const client = await connectClient(new StreamableHTTPClientTransport(address, { requestInit: { headers } }));
  await withPage(CHAT_WINDOW, async (page) => {
    const { frame, readCount } = await showApp(page, client, "race_prep", { race: "madison marathon" });
    assert.deepEqual([await frame.innerText("h2"), readCount], ["Madison Marathon", 1]);
  });
});
