"""Deterministic synthetic FIT files: runs and rides of 30 to 90 minutes, with a noisy record every second."""

import math
import random
import struct
from datetime import UTC, datetime

from fastcrc import crc16

FIT_EPOCH = datetime(1989, 12, 31, tzinfo=UTC)
LAST_START = int((datetime(2027, 1, 1, 13, tzinfo=UTC) - FIT_EPOCH).total_seconds())
SEMICIRCLES_PER_METRE = 2**31 / 180 / 111_195
LAP_SECONDS = 300
# FIT's base type for each struct format character; "e" stands for an enum.
BASE_TYPES = {"e": 0x00, "B": 0x02, "H": 0x84, "i": 0x85, "I": 0x86}


class MessageType:
    def __init__(self, local_number: int, global_number: int, fields: dict[int, str]) -> None:
        self.local_number = local_number
        formats = [character.replace("e", "B") for character in fields.values()]
        self.layout = struct.Struct("<B" + "".join(formats))
        self.definition = struct.pack("<BBBHB", 0x40 | local_number, 0, 0, global_number, len(fields))
        for (number, character), field_format in zip(fields.items(), formats, strict=True):
            self.definition += bytes([number, struct.calcsize(field_format), BASE_TYPES[character]])

    def encode(self, *values: float) -> bytes:
        return self.layout.pack(self.local_number, *map(int, values))


# Type, manufacturer, time created.
FILE_ID = MessageType(0, 0, {0: "e", 1: "H", 4: "I"})
# Time, latitude, longitude, distance, speed, altitude, heart rate, cadence, power.
RECORD = MessageType(1, 20, {253: "I", 0: "i", 1: "i", 5: "I", 73: "I", 78: "I", 3: "B", 4: "B", 7: "H"})
# Time, start time, elapsed time, timer time, distance; a session adds its sport.
LAP = MessageType(2, 19, {253: "I", 2: "I", 7: "I", 8: "I", 9: "I"})
SESSION = MessageType(3, 18, {253: "I", 2: "I", 7: "I", 8: "I", 9: "I", 5: "e"})


def generate_fit(index: int) -> bytes:
    """A larger `index` is an earlier activity. 4,000 of them span ten years."""
    rng = random.Random(index)
    start = LAST_START - 22 * 3600 * index
    is_ride = index % 3 == 0
    base_speed = rng.uniform(7, 9) if is_ride else rng.uniform(2.6, 3.6)
    duration = LAP_SECONDS * rng.randint(6, 18)
    messages = [message_type.definition for message_type in (FILE_ID, RECORD, LAP, SESSION)]
    messages.append(FILE_ID.encode(4, 255, start))

    distance = lap_start_distance = 0.0
    for second in range(duration + 1):
        effort = 1 + 0.15 * math.sin(second / 97) + rng.uniform(-0.03, 0.03)
        speed = base_speed * effort
        altitude = 260 + 15 * math.sin(distance / 700) + rng.uniform(-0.3, 0.3)
        position = (513_000_000 + distance * SEMICIRCLES_PER_METRE, -1_066_000_000 + rng.uniform(-90, 90))
        motion = (distance * 100, speed * 1000, (altitude + 500) * 5)
        messages.append(RECORD.encode(start + second, *position, *motion, 70 + 75 * effort, 86, 220 * effort**2))
        if second > 0 and second % LAP_SECONDS == 0:
            times = (start + second, start + second - LAP_SECONDS, LAP_SECONDS * 1000, LAP_SECONDS * 1000)
            messages.append(LAP.encode(*times, (distance - lap_start_distance) * 100))
            lap_start_distance = distance
        distance += speed
    times = (start + duration, start, duration * 1000, duration * 1000)
    messages.append(SESSION.encode(*times, lap_start_distance * 100, 2 if is_ride else 1))

    body = b"".join(messages)
    content = struct.pack("<BBHI4s", 12, 0x20, 2100, len(body), b".FIT") + body
    return content + struct.pack("<H", crc16.arc(content))
