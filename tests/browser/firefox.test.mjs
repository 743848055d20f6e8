// The report in an unmodified Firefox, which Puppeteer can drive and Playwright cannot.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { DESKTOP, PHONE, expandAllDetails, findAccessibilityViolations, findOverflowingText } from "./checks.mjs";
import { NOW, SAMPLE, writeReport } from "./seeds.mjs";

const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
after(() => browser.close());
const page = await browser.newPage();
const url = writeReport(SAMPLE, NOW, "firefox");

for (const [screen, viewport] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  test(`the sample fits a ${screen} screen and has no accessibility violation`, async () => {
    await page.setViewport(viewport);
    await page.goto(url);
    await page.screenshot({ path: `screenshots/firefox-${screen}.png`, fullPage: true });
    assert.deepEqual(await findAccessibilityViolations(page), []);
    await expandAllDetails(page);
    assert.deepEqual(await findOverflowingText(page), []);
  });
}

test("a bar shows its week's figures on a click and from the keyboard", async () => {
  await page.goto(url);
  await page.click('#volume input[aria-label^="7–13 Dec 2026"]');
  await page.keyboard.press("ArrowRight");
  const text = await page.$eval("#volume fieldset", (chart) => chart.innerText);
  assert.deepEqual(text.match(/\d+–\d+ Dec 2026/g), ["14–20 Dec 2026"]);
});
