// The report answers an athlete's questions, on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, findAccessibilityViolations } from "./checks.mjs";
import { withPage } from "./chromium.mjs";
import { NOW, SAMPLE, callTool, formatCalendar, formatLog, listActivities, sealSeed, writeReport } from "./seeds.mjs";

/** The Monday after the sample's last activity. */
const MONDAY = "2027-01-04T08:00:00-06:00";

function withReport(executable, now, usePage) {
  return withPage({ viewport: PHONE }, async (page) => {
    await page.goto(writeReport(executable, now, "content"));
    await usePage(page);
  });
}

async function readText(page, selector) {
  return (await page.locator(selector).first().innerText()).replace(/\s+/g, " ");
}

async function readFigure(page, name) {
  const figure = page.locator("#load .figures > div", { has: page.getByText(name, { exact: true }) });
  return { value: Number(await figure.locator("b").innerText()), remark: await figure.locator("small").innerText() };
}

test("the first screen has a verdict against what is due so far", () =>
  withReport(SAMPLE, "2027-01-01T19:00:00-06:00", async (page) => {
    assert.equal(await readText(page, ".verdict"), "On plan");
    assert.match(await readText(page, "#overview .figures"), /Run 26(\.\d+)? km of 26 km due/);
    const { y, height } = await page.locator("#overview .figures").boundingBox();
    assert.ok(y + height < PHONE.height);
  }));

test("on a Monday, last week's activities are shown with their titles", () =>
  withReport(SAMPLE, MONDAY, async (page) => {
    const { activities } = callTool(SAMPLE, MONDAY, "get-activities", "--start-date", "2026-12-29", "--end-date", "2026-12-29");
    const tuesday = await readText(page, '#past-weeks .day:has(time[datetime="2026-12-29"])');
    assert.ok(tuesday.includes(activities[0].title), tuesday);
  }));

test("an activity expands to its splits and zones", () =>
  withReport(SAMPLE, NOW, async (page) => {
    const activity = page.locator("#week details:has(table):has(.zones)").first();
    await activity.locator("summary").click();
    assert.match(await activity.innerText(), /1 km[^]*Zone 5/);
    assert.deepEqual(await findAccessibilityViolations(page), []);
  }));

test("a bar shows its week's figures on a tap and from the keyboard", () =>
  withReport(SAMPLE, NOW, async (page) => {
    const chart = page.locator("#volume fieldset").first();
    await chart.getByLabel(/^7–13 Dec 2026/).click();
    assert.match(await chart.locator(".readout:visible").innerText(), /^7–13 Dec 2026: .* km done, .* km planned$/);
    await page.keyboard.press("ArrowRight");
    assert.match(await chart.locator(".readout:visible").innerText(), /^14–20 Dec 2026/);
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.type), "radio");
  }));

const planOnly = sealSeed("plan-only", {
  "plan/plan.ics": formatCalendar([
    ["2026-12-28", "Run 5 km"],
    ["2026-12-28", "Masters"],
    ["2026-12-29", "Run 10 km"],
    ["2026-12-30", "Physio appointment"],
    ["2026-12-31", "Run 6 km"],
    ["2027-01-01", "Rest day - stretch the calves"],
    ["2027-01-02", "Parkrun"],
    ["2027-01-03", "Run 20 km"],
  ]),
});

test("events that are no workout keep their titles", () =>
  withReport(planOnly, NOW, async (page) => {
    assert.match(await readText(page, "#week"), /Masters.*Physio appointment.*Rest day - stretch the calves/);
  }));

test("a plan with no log has one note, and nothing unknown", () =>
  withReport(planOnly, NOW, async (page) => {
    const text = await readText(page, "main");
    assert.equal(text.match(/no activity log/g).length, 1);
    assert.doesNotMatch(text, /Unknown/);
    assert.equal(await page.locator("rect.unknown").count(), 0);
  }));

test("a total keeps its distance when one session has none", () => {
  const titles = ["Run 5 km", "Run 10 km", "Run 6 km", "Run 20 km", "Club run"];
  const plan = formatCalendar(titles.map((title) => ["2027-01-03", title]));
  return withReport(sealSeed("unknown-size", { "plan/plan.ics": plan }), NOW, async (page) => {
    assert.match(await readText(page, "#overview .figures"), /41 km and 1 session of unknown size/);
  });
});

test("load figures equal those of get_training_load, in a log of several years", () => {
  const executable = sealSeed("three-years", { "activities/log.csv": formatLog(listActivities(NOW, 1100)) });
  const { latest } = callTool(executable, NOW, "get-training-load");
  return withReport(executable, NOW, async (page) => {
    assert.equal((await readFigure(page, "Fitness")).value, latest.fitness);
    assert.equal((await readFigure(page, "Fatigue")).value, latest.fatigue);
    assert.equal((await readFigure(page, "Form that morning")).value, latest.form);
  });
});

test("on the evening of a marathon, each form follows from the figures beside it", () => {
  const marathon = { date: "2027-01-02", kilometres: 42.2, minutes: 220, bpm: 168 };
  const log = formatLog([...listActivities(NOW, 200), marathon]);
  return withReport(sealSeed("marathon", { "activities/log.csv": log }), "2027-01-02T20:00:00-06:00", async (page) => {
    const fitness = await readFigure(page, "Fitness");
    const fatigue = await readFigure(page, "Fatigue");
    const after = await readFigure(page, "Form after that day");
    assert.ok(after.value < 0 && Math.abs(fitness.value - fatigue.value - after.value) < 0.01);
    const morning = await readFigure(page, "Form that morning");
    const [morningFitness, morningFatigue] = morning.remark.match(/[\d.]+/g).map(Number);
    assert.ok(Math.abs(morningFitness - morningFatigue - morning.value) < 0.11);
  });
});

test("titles appear as typed, in their own direction", () => {
  const titles = ["🏃\u200d♀\ufe0f Run 5 km", "می\u200cدوم 5 km", "ריצה קלה 8 km!", "iFit run 30 min"];
  const plan = formatCalendar(titles.map((title) => ["2027-01-03", title]));
  return withReport(sealSeed("scripts", { "plan/plan.ics": plan }), NOW, async (page) => {
    const shownTitles = page.locator("#week bdi");
    assert.deepEqual(await shownTitles.allInnerTexts(), titles);
    const directions = await shownTitles.evaluateAll((all) => all.map((title) => getComputedStyle(title).direction));
    assert.deepEqual(directions, ["ltr", "rtl", "rtl", "ltr"]);
  });
});

test("the race sheet has splits, and advice that names no tool argument", () =>
  withReport(SAMPLE, NOW, async (page) => {
    const sheet = await readText(page, "#race");
    assert.match(sheet, /Splits To Pace Elapsed/);
    assert.doesNotMatch(sheet, /pass in|recent_time|the caller/i);
  }));
