// Every report fits each screen, is accessible, and prints its race sheet on one page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, expandAllDetails, findAccessibilityViolations, findOverflowingText } from "./checks.mjs";
import { withPage } from "./chromium.mjs";
import { NOW, SAMPLE, formatLog, listActivities, sealSeed, writeReport } from "./seeds.mjs";

const tenYears = sealSeed("ten-years", { "activities/log.csv": formatLog(listActivities(NOW, 3652)) });
const reports = [
  { name: "sample", executable: SAMPLE, now: NOW },
  { name: "sample-in-june", executable: SAMPLE, now: "2027-06-03T09:00:00-05:00" },
  { name: "empty", executable: sealSeed("empty"), now: NOW },
  { name: "ten-years", executable: tenYears, now: NOW },
];
const screens = {
  phone: { viewport: PHONE, colorScheme: "light" },
  "desktop-dark": { viewport: DESKTOP, colorScheme: "dark" },
};

async function countPdfPages(page, format, path) {
  const pdf = await page.pdf({ format, path });
  return pdf.toString().match(/\/Type \/Page\b/g).length;
}

for (const { name, executable, now } of reports) {
  const url = writeReport(executable, now, name);

  for (const [screen, options] of Object.entries(screens)) {
    test(`${name} fits a ${screen} screen and has no accessibility violation`, () =>
      withPage(options, async (page) => {
        await page.goto(url);
        await page.screenshot({ path: `screenshots/${name}-${screen}.png`, fullPage: true });
        assert.deepEqual(await findAccessibilityViolations(page), []);
        await expandAllDetails(page);
        assert.deepEqual(await findOverflowingText(page), []);
      }));
  }

  if (executable !== SAMPLE) continue;
  test(`${name} prints its race sheet alone, on one page`, () =>
    withPage({}, async (page) => {
      await page.goto(url);
      assert.ok((await countPdfPages(page, "A4")) > 1);
      await page.getByLabel("Print only this sheet").check();
      for (const format of ["A4", "Letter"]) {
        assert.equal(await countPdfPages(page, format, `screenshots/${name}-${format}.pdf`), 1, format);
      }
    }),
  );
}
