#!/usr/bin/env python3
"""Draws this example's images. They are checked in, so the demo doesn't need Python."""

import math
import struct
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

SIZE = 256
HERE = Path(__file__).parent
Field = Callable[[float, float], float]
Picture = Callable[[float, float], Sequence[float]]


def save(name: str, picture: Picture) -> None:
    """Writes a PNG of `picture`, which maps a place in the unit square to one, three or four values from 0 to 1."""
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    places = [(i + 0.5) / SIZE for i in range(SIZE)]
    rows = (bytes(round(255 * clamp(value)) for u in places for value in picture(u, v)) for v in places)
    header = struct.pack(">IIBBBBB", SIZE, SIZE, 8, {1: 0, 3: 2, 4: 6}[len(picture(0, 0))], 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows), 9)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    (HERE / name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def clamp(value: float) -> float:
    return min(1.0, max(0.0, value))


def random_at(x: int, y: int) -> float:
    return zlib.crc32(zlib.compress(struct.pack("ii", x, y), 0)) / 2**32


def noise(u: float, v: float, across: int, down: int) -> float:
    """Smooth noise that tiles."""
    (s, x), (t, y) = math.modf(u % 1 * across), math.modf(v % 1 * down)
    s, t = s * s * (3 - 2 * s), t * t * (3 - 2 * t)
    return sum(random_at(int(x + i) % across, int(y + j) % down) * (s if i else 1 - s) * (t if j else 1 - t)
               for i in (0, 1) for j in (0, 1))


def normals_of(height: Field, depth: float) -> Picture:
    def normal(u: float, v: float) -> list[float]:
        step = 1 / SIZE
        vector = (height(u - step, v) - height(u + step, v), height(u, v + step) - height(u, v - step), 1 / depth)
        return [0.5 + 0.5 * part / math.hypot(*vector) for part in vector]
    return normal


def on_frame(u: float, v: float) -> float:
    return clamp(max(0.12 - min(u, v, 1 - u, 1 - v), 0.055 - abs(u - v) / math.sqrt(2)) * 90)


def crate_height(u: float, v: float) -> float:
    planks = clamp((0.5 - abs(v * 6 % 1 - 0.5)) * 14)
    return max(on_frame(u, v), 0.45 * planks) + 0.05 * noise(u, v, 5, 90)


def crate(tint: Sequence[float]) -> Picture:
    def color(u: float, v: float) -> list[float]:
        shade = (0.35 + 0.6 * crate_height(u, v)) * (0.75 + 0.35 * noise(u, v, 4, 60))
        return [shade * part for part in tint]
    return color


def cobble(u: float, v: float) -> tuple[float, float]:
    """A stone's height and its own shade."""
    cells = [(math.floor(u * 6) + i, math.floor(v * 6) + j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    nearest = sorted((math.hypot(x + random_at(x % 6, y % 6) - u * 6, y + random_at(y % 6 + 9, x % 6) - v * 6),
                      random_at(x % 6, y % 6 + 20)) for x, y in cells)
    return math.sqrt(clamp((nearest[1][0] - nearest[0][0]) * 3)), nearest[0][1]


def cobble_color(u: float, v: float) -> list[float]:
    height, own = cobble(u, v)
    shade = (0.2 + 0.8 * height) * (0.45 + 0.2 * own + 0.1 * noise(u, v, 40, 40))
    return [shade, shade * 0.97, shade * 0.9]


def leaf(u: float, v: float) -> list[float]:
    across = abs(u - 0.5)
    inside = 0.33 * math.sin(math.pi * v**1.3) * (0.93 + 0.07 * (v * 16 % 1)) - across - 0.01
    vein = max(clamp(1 - across * 70), 0.5 * clamp(1 - abs((v + across) * 9 % 1 - 0.5) * 12))
    return [0.16 + 0.4 * vein, 0.42 + 0.3 * vein + 0.3 * inside, 0.12 + 0.2 * vein, inside * SIZE]


def robot_shell(u: float, v: float) -> list[float]:
    seam = clamp(abs(u * 4 % 1 - 0.5) * 90) * clamp(abs(v - 0.3) * 200)
    paint = (0.93, 0.42, 0.1) if 0.6 < v < 0.72 else (0.9, 0.89, 0.85)
    return [part * (0.55 + 0.45 * seam) * (0.94 + 0.06 * noise(u, v, 24, 24)) for part in paint]


save("content/robot_shell.png", robot_shell)
save("content/props/crate.png", crate((0.95, 0.68, 0.38)))
save("edits/crate_painted.png", crate((0.35, 0.6, 0.9)))
save("content/props/crate_normal.png", normals_of(crate_height, 3))
save("content/props/crate_rough.png", lambda u, v: [0.95 - 0.35 * on_frame(u, v) - 0.1 * noise(u, v, 4, 60)])
save("content/props/leaf.png", leaf)
save("content/ground/cobbles.png", cobble_color)
save("content/ground/cobbles_normal.png", normals_of(lambda u, v: cobble(u, v)[0], 2))
