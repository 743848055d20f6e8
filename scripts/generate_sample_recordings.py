"""Writes the sample's made-up FIT recordings, and its gear and notes, to match `seed/activities/sample-log.csv`.

Usage: python3 scripts/generate_sample_recordings.py
"""

import csv
import math
import struct
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

DIRECTORY = Path(__file__).resolve().parent.parent / "seed" / "activities"
TIME_ZONE = ZoneInfo("America/Chicago")
FIT_EPOCH = 631065600
SAMPLE_SECONDS = 5
HEART_RATE_LAG_SECONDS = 30
START_ALTITUDE = 265
POOL_METRES = 25
NEW_SHOES_DATE = "2026-11-15"
NOTES_BY_DATE = {
    "2026-11-18": "Left calf tight from 4 km, so I stopped early.",
    "2026-11-26": "Cold and still. Went out a little fast.",
    "2026-12-13": "The calf again, on the last hill. Walked home.",
    "2026-12-27": "Calf fine. One gel at 45 minutes.",
}

# FIT message numbers, and the `struct` formats of base types.
FILE_ID, SESSION, LAP, RECORD, EVENT, LENGTH = 0, 18, 19, 20, 21, 101
BASE_TYPES = {"B": 0x02, "H": 0x84, "I": 0x86}
SPORTS_BY_TYPE = {"Running": (1, 0), "Indoor Cycling": (2, 6), "Pool Swim": (5, 17)}


@dataclass(frozen=True)
class Step:
    """One lap. Times, speeds and heart rates are adjusted until they add up to the log's row."""

    seconds: float
    speed: float
    heart_rate: float
    grade: float = 0
    watts: int = 0


@dataclass(frozen=True)
class Row:
    start: datetime
    activity_type: str
    title: str
    metres: float
    seconds: int
    elapsed_seconds: int
    average_hr: int
    max_hr: int
    ascent: int


@dataclass
class Sample:
    timer: int
    step_index: int
    metres: float
    altitude: float
    heart_rate: float


STEPS_BY_START = {
    "2026-11-10 06:15": [
        Step(840, 2.7, 135),
        *[Step(445, 3.45, 167), Step(120, 2.3, 145)] * 3,
        Step(757, 2.65, 145),
    ],
    "2026-11-26 09:02": [Step(282 + index * 0.7, 3.55 - index * 0.009, 168 + index * 1.9) for index in range(10)],
    "2026-12-27 08:06": [Step(370, 2.72, 139 + index * 0.6, 0.016 * math.cos(index * 1.9)) for index in range(14)],
    "2026-12-28 15:58": [
        Step(600, 0, 110, watts=125),
        *[Step(480, 0, 135, watts=175), Step(120, 0, 115, watts=110)] * 3,
        Step(282, 0, 112, watts=110),
    ],
    "2026-12-29 06:22": [
        Step(1300, 2.75, 140),
        *[Step(60, 3.1, 182, 0.08), Step(90, 2.07, 150, -0.08)] * 8,
        Step(1240, 2.7, 143),
    ],
}
SWIM_START = "2027-01-01 06:11"


class FitWriter:
    def __init__(self) -> None:
        self.data = bytearray()
        self.definition = b""

    def add_message(self, number: int, fields: dict[int, tuple[str, float]]) -> None:
        """`fields` maps a field number to its `struct` format and its value."""
        definition = struct.pack("<BBBHB", 0x40, 0, 0, number, len(fields))
        for field, (code, _) in fields.items():
            definition += bytes([field, struct.calcsize(code), BASE_TYPES[code]])
        if definition != self.definition:
            self.data += definition
            self.definition = definition
        self.data.append(0)
        for code, value in fields.values():
            self.data += struct.pack("<" + code, round(value))

    def to_bytes(self) -> bytes:
        content = struct.pack("<BBHI4s", 12, 0x10, 2100, len(self.data), b".FIT") + self.data
        checksum = 0
        for byte in content:
            checksum ^= byte
            for _ in range(8):
                checksum = (checksum >> 1) ^ (0xA001 if checksum & 1 else 0)
        return content + struct.pack("<H", checksum)


def parse_number(cell: str) -> float:
    return 0 if cell == "--" else float(cell.replace(",", ""))


def parse_seconds(cell: str) -> int:
    hours, minutes, seconds = map(int, cell.split(":"))
    return 3600 * hours + 60 * minutes + seconds


def read_rows() -> list[Row]:
    with (DIRECTORY / "sample-log.csv").open(newline="") as file:
        return [
            Row(
                start=datetime.fromisoformat(cells["Date"]).replace(tzinfo=TIME_ZONE),
                activity_type=cells["Activity Type"],
                title=cells["Title"],
                metres=parse_number(cells["Distance"]) * (1 if cells["Activity Type"] == "Pool Swim" else 1000),
                seconds=parse_seconds(cells["Time"]),
                elapsed_seconds=parse_seconds(cells["Elapsed Time"]),
                average_hr=int(parse_number(cells["Avg HR"])),
                max_hr=int(parse_number(cells["Max HR"])),
                ascent=int(parse_number(cells["Total Ascent"])),
            )
            for cells in csv.DictReader(file)
        ]


def get_timestamp(row: Row, seconds: float = 0) -> tuple[str, float]:
    return "I", row.start.timestamp() - FIT_EPOCH + seconds


def simulate_samples(row: Row, steps: list[Step]) -> list[Sample]:
    """The last step lasts until the row's time is up."""
    samples = [Sample(0, 0, 0, START_ALTITUDE, steps[0].heart_rate - 30)]
    step_index = 0
    step_end = steps[0].seconds
    while (previous := samples[-1]).timer < row.seconds:
        if previous.timer >= step_end and step_index + 1 < len(steps):
            step_index += 1
            step_end += steps[step_index].seconds
        step = steps[step_index]
        seconds = min(SAMPLE_SECONDS, row.seconds - previous.timer)
        metres = seconds * step.speed * (1 + 0.02 * math.sin(previous.timer / 37))
        rise = (step.heart_rate - previous.heart_rate) * seconds / HEART_RATE_LAG_SECONDS
        samples.append(
            Sample(
                timer=previous.timer + seconds,
                step_index=step_index,
                metres=previous.metres + metres,
                altitude=previous.altitude + metres * step.grade,
                heart_rate=previous.heart_rate + rise,
            )
        )
    scale = row.metres / samples[-1].metres if row.metres else 0
    offset = row.average_hr - sum(sample.heart_rate for sample in samples) / len(samples)
    for sample in samples:
        sample.metres *= scale
        sample.heart_rate = min(sample.heart_rate + offset, row.max_hr)
    return samples


def add_samples(writer: FitWriter, row: Row, steps: list[Step], samples: list[Sample]) -> None:
    """The row's one pause comes after the first step."""
    pause_seconds = row.elapsed_seconds - row.seconds
    for sample in samples:
        step = steps[sample.step_index]
        elapsed = sample.timer + (pause_seconds if sample.step_index > 0 else 0)
        fields = {253: get_timestamp(row, elapsed), 3: ("B", sample.heart_rate)}
        if step.watts:
            fields |= {4: ("B", 88), 7: ("H", step.watts * (1 + 0.04 * math.sin(sample.timer / 11)))}
        else:
            fields |= {
                2: ("H", 5 * (sample.altitude + 500)),
                4: ("B", 70 + 5 * step.speed),
                5: ("I", 100 * sample.metres),
            }
        writer.add_message(RECORD, fields)
    stop_timer = max(sample.timer for sample in samples if sample.step_index == 0)
    for event_type, elapsed in [(4, stop_timer), (0, stop_timer + pause_seconds)]:
        writer.add_message(EVENT, {253: get_timestamp(row, elapsed), 0: ("B", 0), 1: ("B", event_type)})


def add_laps(writer: FitWriter, row: Row, steps: list[Step], samples: list[Sample]) -> None:
    start = samples[0]
    for index, step in enumerate(steps):
        lap_samples = [sample for sample in samples if sample.step_index == index]
        heart_rates = [sample.heart_rate for sample in lap_samples]
        end = lap_samples[-1]
        fields = {
            2: get_timestamp(row, start.timer),
            8: ("I", 1000 * (end.timer - start.timer)),
            9: ("I", 100 * (end.metres - start.metres)),
            15: ("B", sum(heart_rates) / len(heart_rates)),
            16: ("B", max(heart_rates)),
            19: ("H", step.watts),
        }
        writer.add_message(LAP, fields)
        start = end


def add_swim_sets(writer: FitWriter, row: Row) -> None:
    """Three equal swims, with rests of a minute between them."""
    length_count = round(row.metres / 3 / POOL_METRES)
    timer = 0.0
    for index in range(3):
        seconds = (row.seconds - 120) / 3 + 6 * (index - 1)
        laps = [(seconds, length_count)] if index == 2 else [(seconds, length_count), (60, 0)]
        for lap_seconds, count in laps:
            start = get_timestamp(row, timer)
            length_fields = {2: start, 4: ("I", 1000 * lap_seconds / max(count, 1)), 12: ("B", min(count, 1))}
            for _ in range(max(count, 1)):
                writer.add_message(LENGTH, length_fields)
            writer.add_message(LAP, {2: start, 8: ("I", 1000 * lap_seconds), 9: ("I", 100 * POOL_METRES * count)})
            timer += lap_seconds


def build_recording(row: Row, steps: list[Step] | None) -> bytes:
    """Without `steps`, the row is a pool swim."""
    writer = FitWriter()
    # An activity file, from the manufacturer "development".
    writer.add_message(FILE_ID, {0: ("B", 4), 1: ("H", 255)})
    if steps is None:
        add_swim_sets(writer, row)
    else:
        samples = simulate_samples(row, steps)
        add_samples(writer, row, steps, samples)
        add_laps(writer, row, steps, samples)
    sport, sub_sport = SPORTS_BY_TYPE[row.activity_type]
    fields = {
        2: get_timestamp(row),
        5: ("B", sport),
        6: ("B", sub_sport),
        7: ("I", 1000 * row.elapsed_seconds),
        8: ("I", 1000 * row.seconds),
        9: ("I", 100 * row.metres),
        16: ("B", row.average_hr),
        17: ("B", row.max_hr),
        22: ("H", row.ascent),
    }
    if steps is None:
        fields[44] = ("H", 100 * POOL_METRES)
    if row.activity_type == "Indoor Cycling":
        fields[45] = ("H", 220)
    writer.add_message(SESSION, fields)
    return writer.to_bytes()


def write_notes(rows: list[Row]) -> None:
    """Uses the columns of Strava's export, which has gear and notes."""
    with (DIRECTORY / "sample-notes.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(
            ["Activity ID", "Activity Date", "Activity Name", "Activity Type", "Activity Description"]
            + ["Elapsed Time", "Distance", "Activity Gear"]
        )
        runs = [row for row in reversed(rows) if row.activity_type.endswith("Running")]
        for number, row in enumerate(runs, start=1):
            date = row.start.date().isoformat()
            gear = "Sample shoes, blue" if date < NEW_SHOES_DATE else "Sample shoes, orange"
            note = "" if "warm-up" in row.title else NOTES_BY_DATE.get(date, "")
            start = row.start.astimezone(UTC).strftime("%b %d, %Y, %I:%M:%S %p")
            writer.writerow(
                [number, start, row.title, "Run", note, row.elapsed_seconds, round(row.metres / 1000, 2), gear]
            )


def main() -> None:
    rows = read_rows()
    write_notes(rows)
    (DIRECTORY / "recordings").mkdir(exist_ok=True)
    for row in rows:
        start = row.start.strftime("%Y-%m-%d %H:%M")
        if start in STEPS_BY_START or start == SWIM_START:
            path = DIRECTORY / "recordings" / f"sample-{row.start.date()}.fit"
            path.write_bytes(build_recording(row, STEPS_BY_START.get(start)))


if __name__ == "__main__":
    main()
