// Builds made-up seeds, and writes their reports.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";

export const NOW = "2027-01-02T09:00:00-06:00";
export const SAMPLE = process.env.DROPBAG;
const MILLISECONDS_PER_DAY = 86_400_000;

/** Seals a seed with these files, and returns the executable's path. */
export function sealSeed(name, files = {}) {
  const manifest = `name = "${name}"\ntimezone = "America/Chicago"\nunits = "metric"\n`;
  rmSync(`seeds/${name}`, { recursive: true, force: true });
  for (const [file, content] of Object.entries({ "dropbag.toml": manifest, ...files })) {
    const path = `seeds/${name}/${file}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  const executable = `./seeds/${name}.sealed`;
  execFileSync(SAMPLE, ["build", `seeds/${name}`, "--no-cache", "--force", "-o", executable], { stdio: "pipe" });
  return executable;
}

/** Writes the report for the time `now`, and returns its URL. */
export function writeReport(executable, now, name) {
  const path = `${name}.html`;
  execFileSync(executable, ["--now", now, "report", "-o", path]);
  return pathToFileURL(path).href;
}

export function callTool(executable, now, ...commandLine) {
  return JSON.parse(execFileSync(executable, ["--now", now, ...commandLine, "--json"]));
}

/** Formats all-day events, given as pairs like ["2027-01-05", "Run 5 km"]. */
export function formatCalendar(events) {
  const lines = events.flatMap(([date, title], index) => [
    "BEGIN:VEVENT",
    `UID:${index}`,
    `DTSTART;VALUE=DATE:${date.replaceAll("-", "")}`,
    `SUMMARY:${title}`,
    "END:VEVENT",
  ]);
  return ["BEGIN:VCALENDAR", "VERSION:2.0", ...lines, "END:VCALENDAR"].join("\r\n");
}

/** Formats activities as Garmin's CSV. */
export function formatLog(activities) {
  const rows = activities.map(({ date, sport = "Running", title = sport, kilometres, minutes, bpm = 145 }) => {
    const time = new Date(minutes * 60_000).toISOString().slice(11, 19);
    return `${sport},${date} 07:00:00,false,${title},${kilometres.toFixed(2)},500,${time},${bpm},175`;
  });
  return ["Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Max HR", ...rows].join("\n");
}

/** Six sessions a week before `now`, longer each summer, with five weeks missing near the end. */
export function listActivities(now, dayCount) {
  const activities = [];
  for (let daysAgo = 1; daysAgo <= dayCount; daysAgo++) {
    if (daysAgo % 7 === 5 || (daysAgo > 40 && daysAgo < 76)) continue;
    const date = new Date(Date.parse(now) - daysAgo * MILLISECONDS_PER_DAY).toISOString().slice(0, 10);
    const minutes = Math.round(42 - 10 * Math.cos(daysAgo / 58) + (daysAgo % 7));
    const [sport, minutesPerKilometre] = daysAgo % 3 ? ["Running", 5.5] : ["Cycling", 2.1];
    activities.push({ date, sport, minutes, kilometres: minutes / minutesPerKilometre });
  }
  return activities;
}
