// One Chromium for each test file.
import assert from "node:assert/strict";
import { after } from "node:test";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
after(() => browser.close());

/** Runs `usePage` on a new page. Fails if the page logs a warning or an error, or requests a URL. */
export async function withPage(options, usePage) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) errors.push(message.text());
  });
  page.on("pageerror", (error) => errors.push(error.message));
  await page.route(/^https?:/, (route) => {
    errors.push(route.request().url());
    return route.abort();
  });
  try {
    await usePage(page);
  } finally {
    await page.close();
  }
  assert.deepEqual(errors, []);
}
