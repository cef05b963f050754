#!/usr/bin/env python3
"""Draws the encoders' speed against their quality: encoder_bench --json | bench/plot.py > encoders.svg"""

import itertools
import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from xml.sax.saxutils import escape


@dataclass(frozen=True)
class Point:
    label: str
    psnr: float
    speed: float  # as a multiple of stb_dxt's


# Measured by encoder_bench's method and on its images, but in another run: Zen 3, Clang 14, -O3 -march=x86-64-v3.
# bc7f is from BinomialLLC/basis_universal (9bebe167), bc7e and rgbcx from richgel999/bc7enc_rdo (b9438627), ISPC from
# GameTechDev/ISPCTextureCompressor (691513b4), etcpak from wolfpld (36c3c9c8) and etc2comp from google (39422c1a).
PEERS = {
    "BC7 RGB": [
        Point("bc7f faster", 42.37, 1.4),
        Point("bc7f default", 44.95, 0.46),
        Point("ISPC veryfast", 46.64, 0.043),
        Point("bc7e veryfast", 47.11, 0.052),
        Point("bc7e basic", 47.75, 0.013),
        Point("ISPC slow", 47.70, 0.0025),
    ],
    "BC7 RGBA": [
        Point("bc7f default", 38.61, 0.41),
        Point("bc7e veryfast", 39.28, 0.028),
        Point("bc7e basic", 39.92, 0.012),
        Point("ISPC slow", 40.06, 0.0018),
    ],
    "BC1": [
        Point("ISPC", 35.76, 4.6),
        Point("stb_dxt", 36.22, 1),
        Point("rgbcx 5", 36.57, 0.34),
        Point("rgbcx 10", 37.00, 0.043),
        Point("rgbcx 18", 37.12, 0.008),
    ],
    "BC5": [Point("ISPC", 46.40, 6.7), Point("rgbcx", 47.63, 1.7), Point("rgbcx hq", 48.98, 0.015)],
    "ETC2 RGB": [Point("etcpak", 34.88, 2.3), Point("etc2comp effort 0", 36.59, 0.005)],
    "ETC2 RGBA": [Point("etcpak", 31.97, 1.9), Point("etc2comp effort 0", 34.89, 0.009)],
    "BC6H": [Point("ISPC veryfast", 53.77, 0.74), Point("ISPC fast", 55.84, 0.09)],
}

COLUMNS = 2
CELL_WIDTH, CELL_HEIGHT = 440, 240
LETTER_WIDTH, LINE_HEIGHT = 6.6, 13  # generous, since the viewer chooses the font
DOT_RADIUS = 4
MOST_PSNR_TICKS = 6

# A viewer's colour scheme need not be the page's, so these are mid-tones that read on both white and black.
STYLE = """
text { font: 12px system-ui, 'DejaVu Sans', sans-serif; fill: #757c85 }
.title { font-size: 14px; font-weight: bold }
.grid { stroke: #757c85; stroke-opacity: 0.25 }
.ours { fill: #2f7de1 }
text.ours { font-weight: bold }
polyline { fill: none; stroke: #2f7de1; stroke-width: 2 }
.peers { fill: #bd651c }
circle.peers { fill: none; stroke: #bd651c; stroke-width: 1.5 }
"""


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(x: float, y: float, width: float, height: float) -> "Box":
        return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    def overlap(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)


@dataclass(frozen=True)
class Axes:
    frame: Box
    decades: range  # of speed
    psnr_ticks: list[float]

    def x(self, speed: float) -> float:
        share = (math.log10(speed) - self.decades[0]) / (self.decades[-1] - self.decades[0])
        return self.frame.left + share * (self.frame.right - self.frame.left)

    def y(self, psnr: float) -> float:
        share = (psnr - self.psnr_ticks[0]) / (self.psnr_ticks[-1] - self.psnr_ticks[0])
        return self.frame.bottom - share * (self.frame.bottom - self.frame.top)

    def place(self, point: Point) -> tuple[float, float]:
        return self.x(point.speed), self.y(point.psnr)


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "note") -> str:
    """Centred on the height `y`."""
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}" class="{style}">{escape(words)}</text>'


def dot(x: float, y: float, style: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{DOT_RADIUS}" class="{style}"/>'


def polyline(places: list[tuple[float, float]]) -> str:
    return '<polyline points="{}"/>'.format(" ".join(f"{x:.1f},{y:.1f}" for x, y in places))


def psnr_ticks(points: list[Point]) -> list[float]:
    """Round values that span the points, with a little room."""
    low, high = min(point.psnr for point in points), max(point.psnr for point in points)
    room = (high - low) / 20 + 0.01
    step = 0.5
    while len(ticks := range(math.floor((low - room) / step), math.ceil((high + room) / step) + 1)) > MOST_PSNR_TICKS:
        step *= 2
    return [tick * step for tick in ticks]


def draw_grid(axes: Axes) -> Iterator[str]:
    frame = axes.frame
    for decade in axes.decades:
        x = axes.x(10**decade)
        yield f'<path d="M{x:.1f} {frame.top}V{frame.bottom}" class="grid"/>'
        yield text(x, frame.bottom + 14, f"{10**decade:g}×", "middle")
    for psnr in axes.psnr_ticks:
        y = axes.y(psnr)
        yield f'<path d="M{frame.left} {y:.1f}H{frame.right}" class="grid"/>'
        yield text(frame.left - 6, y, f"{psnr:g} dB" if psnr == axes.psnr_ticks[-1] else f"{psnr:g}", "end")


def draw_label(axes: Axes, point: Point, style: str, taken: list[Box]) -> str:
    """On the side of its point where it covers least. Adds its place to `taken`."""
    x, y = axes.place(point)
    width, gap = LETTER_WIDTH * len(point.label), DOT_RADIUS + 3

    def box(side: tuple[int, int]) -> Box:
        across, down = side
        return Box.around(x + across * (gap + width / 2), y + down * (gap + LINE_HEIGHT / 2 - 4 * abs(across)), width,
                          LINE_HEIGHT)

    def covered(side: tuple[int, int]) -> int:
        outside = box(side).overlap(box(side)) - box(side).overlap(axes.frame)
        return round(outside + 10 * sum(box(side).overlap(other) for other in taken))

    side = min([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, 1), (1, 1), (-1, -1)], key=covered)
    chosen = box(side)
    taken.append(Box(chosen.left - gap, chosen.top, chosen.right + gap, chosen.bottom))
    anchor = {-1: "end", 0: "middle", 1: "start"}[side[0]]
    return text(x + side[0] * gap, (chosen.top + chosen.bottom) / 2, point.label, anchor, style)


def draw_panel(title: str, ours: list[Point], peers: list[Point], decades: range) -> Iterator[str]:
    axes = Axes(Box(60, 34, CELL_WIDTH - 26, CELL_HEIGHT - 30), decades, psnr_ticks(ours + peers))
    yield text(axes.frame.left, 18, title, style="title")
    yield from draw_grid(axes)

    corners = [axes.place(point) for point in ours]
    yield polyline(corners)
    taken = [Box.around(*axes.place(point), 2 * DOT_RADIUS, 2 * DOT_RADIUS) for point in ours + peers]
    for (x0, y0), (x1, y1) in itertools.pairwise(corners):
        taken += [Box.around(x0 + (x1 - x0) * i / 32, y0 + (y1 - y0) * i / 32, 3, 3) for i in range(32)]
    for style, points in (("ours", ours), ("peers", peers)):
        for point in sorted(points, key=lambda point: point.speed):
            yield dot(*axes.place(point), style)
            yield draw_label(axes, point, style, taken)


def draw_key() -> Iterator[str]:
    yield text(60, 44, "Higher and further right is better", style="title")
    yield polyline([(60, 76), (84, 76)])
    yield dot(72, 76, "ours")
    yield text(94, 76, "Smelt's qualities, measured in this run", style="ours")
    yield dot(72, 100, "peers")
    yield text(94, 100, "Other encoders, measured elsewhere by", style="peers")
    yield text(94, 116, "the same method, not in this run", style="peers")
    yield text(60, 148, "Across: speed on one thread, as a multiple")
    yield text(60, 164, "of stb_dxt's (log scale)")
    yield text(60, 188, "Up: mean PSNR as Mesa decodes; for BC6H,")
    yield text(60, 204, "on the bits of half floats")


def draw(groups: dict[str, list[Point]]) -> Iterator[str]:
    # One speed axis serves every panel, so that they can be compared.
    speeds = [math.log10(point.speed) for name, ours in groups.items() for point in ours + PEERS.get(name, [])]
    decades = range(math.floor(min(speeds)), math.floor(max(speeds)) + 2)
    cells = [draw_panel(name, ours, PEERS.get(name, []), decades) for name, ours in groups.items()] + [draw_key()]

    width, height = COLUMNS * CELL_WIDTH, math.ceil(len(cells) / COLUMNS) * CELL_HEIGHT
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
    yield "<title>Speed against quality of Smelt's texture encoders and of others</title>"
    yield f"<style>{STYLE}</style>"
    for number, cell in enumerate(cells):
        yield f'<g transform="translate({number % COLUMNS * CELL_WIDTH} {number // COLUMNS * CELL_HEIGHT})">'
        yield from cell
        yield "</g>"
    yield "</svg>"


def main() -> None:
    groups: dict[str, list[Point]] = {}
    try:
        for row in json.load(sys.stdin)["rows"]:
            point = Point(row["quality"], row["measured"]["psnr"], row["measured"]["speed"])
            groups.setdefault(row["group"], []).append(point)
    except (ValueError, KeyError, TypeError):
        groups.clear()
    if not groups:
        sys.exit("plot.py: standard input must be the output of `encoder_bench --json`, run with SMELT_CORPUS set")
    sys.stdout.buffer.write("".join(f"{line}\n" for line in draw(groups)).encode())


if __name__ == "__main__":
    main()
