#!/usr/bin/env python3
"""Makes this example's models and textures. They are checked in, so the example doesn't need Python.

The models are built with Z up and their front towards -Y, and are written as Dagor's exporters write them.
"""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ASSETS = Path(__file__).parent / "develop/assets"
Point = tuple[float, float, float]
Corner = tuple[Point, tuple[float, float]]

TEXTURES = ["armour_d", "armour_n", "track_d", "number_d"]
# A name, its textures by slot, and its script.
MATERIALS = [("armour", {0: 0, 2: 1}, ""), ("track", {0: 2}, ""), ("number", {0: 3}, "atest=127")]
ARMOUR, TRACK, NUMBER = range(3)
FLAT, ROUND = 0, 1


@dataclass
class Polygon:
    """Convex, and anticlockwise from outside."""

    corners: Sequence[Corner]
    material: int
    smoothing: int = FLAT


@dataclass
class Node:
    name: str
    at: Point = (0, 0, 0)
    polygons: list[Polygon] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)
    script: str = "animated_node:b=yes"


def loft(near: Sequence[Point], far: Sequence[Point], material: int, smoothing: int = FLAT) -> list[Polygon]:
    """A closed solid between two outlines, which run anticlockwise as seen from beyond the far one."""
    def cap(outline: Sequence[Point]) -> Polygon:
        x, y, z = zip(*outline)
        u, v = (x, y) if max(z) == min(z) else (y, z) if max(x) == min(x) else (x, z)
        return Polygon([(point, (u[i] / 2, v[i] / 2)) for i, point in enumerate(outline)], material)

    polygons, u = [cap(near[::-1]), cap(far)], 0.0
    for i in range(len(near)):
        j = (i + 1) % len(near)
        end, v = u + math.dist(near[i], near[j]) / 2, math.dist(near[i], far[i]) / 2
        corners = [(near[i], (u, 0.0)), (near[j], (end, 0.0)), (far[j], (end, v)), (far[i], (u, v))]
        polygons.append(Polygon(corners, material, smoothing))
        u = end
    return polygons


def circle(radius: float, sides: int) -> list[tuple[float, float]]:
    angles = (math.tau * (i + 0.5) / sides for i in range(sides))
    return [(round(radius * math.cos(angle), 5), round(radius * math.sin(angle), 5)) for angle in angles]


def across(outline: Sequence[tuple[float, float]], left: float, right: float, material: int) -> list[Polygon]:
    return loft([(left, y, z) for y, z in outline], [(right, y, z) for y, z in outline], material)


def dome(bottom: float, top: float, height: float, sides: int) -> list[Polygon]:
    return loft([(x, y, 0) for x, y in circle(bottom, sides)], [(x, y, height) for x, y in circle(top, sides)], ARMOUR,
                ROUND)


def tube(radius: float, start: float, end: float, sides: int) -> list[Polygon]:
    ring = circle(radius, sides)
    return loft([(x, -start, z) for x, z in ring], [(x, -end, z) for x, z in ring], ARMOUR, ROUND)


def number_plate(side: int) -> Polygon:
    return Polygon([((side * 1.16, side * (0.9 * u - 0.45), 1.0 + 0.38 * v), (u, v))
                    for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))], NUMBER)


def tank_body(lod: int, sides: int) -> Node:
    hull = across([(-2.2, 0.4), (2.3, 0.4), (2.6, 1.0), (2.3, 1.4), (-1.6, 1.4), (-2.7, 0.85)], -1.15, 1.15, ARMOUR)
    belt = [(-1.9, 0), (1.9, 0), (2.5, 0.5), (2.3, 0.95), (-2.3, 0.95), (-2.55, 0.55)]
    children = [Node("bone_turret", (0, 0.1, 1.4))]
    for side, name in ((1, "left"), (-1, "right")):
        children.append(Node(f"track_{name}", (side * 1.4, 0, 0), across(belt, -0.25, 0.25, TRACK), script=""))
        if lod < 2:
            hull.append(number_plate(side))
        for i in range(5 if lod < 3 else 0):
            wheel = across(circle(0.36, sides), -0.06, 0.06, ARMOUR)
            children.append(Node(f"wheel_{name}_{i}", (side * 1.66, 0.85 * (i - 2), 0.45), wheel, script=""))
    return Node("hull", polygons=hull, children=children)


def turret_a(lod: int, sides: int) -> Node:
    mounts = [Node("bone_gun_a", (0, -0.7, 0.38)), Node("bone_gun_b", (0.5, -0.6, 0.3)),
              Node("bone_gun_c", (-0.5, -0.6, 0.3))]
    return Node("bone_turret", polygons=dome(1.1, 0.8, 0.7, sides), children=mounts)


def turret_b(lod: int, sides: int) -> Node:
    return Node("bone_turret", children=[Node("hatch", (0.25, 0.2, 0.7), dome(0.36, 0.3, 0.2, sides))])


def gun_a(lod: int, sides: int) -> Node:
    barrel = tube(0.09, 0, 2.3, sides) + (tube(0.14, 2.3, 2.6, sides) if lod < 3 else [])
    return Node("bone_gun_a", polygons=tube(0.22, 0, 0.55, sides), children=[Node("barrel_a", (0, -0.5, 0), barrel)])


def gun_b(lod: int, sides: int) -> Node:
    barrel = Node("barrel_b", (0, -0.35, 0), tube(0.04, 0, 0.9, sides))
    return Node("bone_gun_b", polygons=tube(0.11, 0, 0.4, sides), children=[barrel])


def chunk(tag: int, body: bytes) -> bytes:
    return struct.pack("<II", len(body) + 4, tag) + body


def text(value: str) -> bytes:
    return bytes([len(value)]) + value.encode()


def write_mesh(polygons: Sequence[Polygon]) -> bytes:
    points: dict[Point, int] = {}
    uvs: dict[tuple[float, float], int] = {}
    faces, uv_faces = [], []
    for polygon in polygons:
        for i in range(2, len(polygon.corners)):
            corners = [polygon.corners[0], polygon.corners[i], polygon.corners[i - 1]]  # The swap of Y and Z mirrors.
            indices = [points.setdefault(point, len(points)) for point, _ in corners]
            faces.append(struct.pack("<3HIH", *indices, polygon.smoothing, polygon.material))
            uv_faces.append(struct.pack("<3H", *(uvs.setdefault(uv, len(uvs)) for _, uv in corners)))
    return chunk(1, b"".join([struct.pack("<H", len(points)), *(struct.pack("<3f", *point) for point in points),
                              struct.pack("<H", len(faces)), *faces, struct.pack("<BHBB", 1, len(uvs), 2, 1),
                              *(struct.pack("<2f", *uv) for uv in uvs), *uv_faces]))


def write_node(node: Node, ids: list[str], is_top: bool) -> bytes:
    columns = [(1, 0, 0), (0, 1, 0), (0, 0, 1), node.at]
    body = chunk(2, struct.pack("<HHI", len(ids), len(node.children), 7) + node.name.encode())
    ids.append(node.name)
    body += chunk(1, b"".join(struct.pack("<3f", *((x, z, y) if is_top else (x, y, z))) for x, y, z in columns))
    body += chunk(3, node.script.encode())
    if node.polygons:
        body += chunk(5, struct.pack("<3H", ARMOUR, TRACK, NUMBER)) + chunk(4, write_mesh(node.polygons))
    if node.children:
        body += chunk(7, b"".join(write_node(child, ids, False) for child in node.children))
    return chunk(1, body)


def save_model(name: str, top: Node) -> None:
    body = chunk(3, struct.pack("<H", len(TEXTURES)) + b"".join(text(f"../textures/{one}.tga") for one in TEXTURES))
    for material, slots, script in MATERIALS:
        indices = (slots.get(slot, 0xFFFF) for slot in range(16))
        fixed = b"\xff" * 6 + bytes(6) + struct.pack("<fI16H16x", 0, 0x80000000, *indices)
        body += chunk(2, text(material) + fixed + text("dynamic_simple") + script.encode())
    body += chunk(1, chunk(2, struct.pack("<HHI", 0xFFFF, 1, 0)) + chunk(7, write_node(top, [], True))) + chunk(0, b"")
    (ASSETS / f"tank/{name}.dag").write_bytes(b"DAG\x1a" + chunk(0x1A474144, body))


def save_image(name: str, picture: Callable[[float, float], Sequence[float]], size: int = 64) -> None:
    """`picture` gives RGB or RGBA, from 0 to 1, for a place whose v grows upwards."""
    pixels = [picture((x + 0.5) / size, (y + 0.5) / size) for y in range(size) for x in range(size)]
    header = struct.pack("<2xB9xHHBB", 2, size, size, 8 * len(pixels[0]), 8 * (len(pixels[0]) - 3))
    values = (value for red, green, blue, *alpha in pixels for value in (blue, green, red, *alpha))
    (ASSETS / f"textures/{name}.tga").write_bytes(header + bytes(round(255 * value) for value in values))


def camouflage(u: float, v: float) -> Sequence[float]:
    x, y = math.tau * u, math.tau * v
    wave = math.sin(x + 1.6 * math.sin(2 * y)) + math.sin(y + 1.3 * math.sin(2 * x + 1))
    return (0.66, 0.58, 0.38) if wave > 0.8 else (0.2, 0.27, 0.15) if wave < -0.7 else (0.34, 0.47, 0.22)


def rivets(u: float, v: float) -> Sequence[float]:
    x, y = (u * 8 % 1 - 0.5) * 4, (v * 2 % 1 - 0.5) * 16
    slope = 0.35 if math.hypot(x, y) < 1 else 0
    return 0.5 + slope * x, 0.5 + slope * y, 0


def track(u: float, v: float) -> Sequence[float]:
    shade = 0.3 if u * 12 % 1 < 0.6 else 0.16
    return shade, shade * 0.95, shade * 0.9


def number(u: float, v: float) -> Sequence[float]:
    rows = [" ###  #  ### ", "   # ##    # ", "  #   #  ### ", "  #   #  #   ", "  #  ### ### "]
    return 0.95, 0.95, 0.9, float(rows[int((1 - v) * 5)][int(u * 13)] == "#")


for part in (tank_body, turret_a, turret_b, gun_a, gun_b):
    for level, count in enumerate((20, 10, 6, 4)):
        save_model(f"{part.__name__}.lod{level:02}", part(level, count))
save_image("armour_d", camouflage, 128)
save_image("armour_n", rivets, 128)
save_image("track_d", track)
save_image("number_d", number)
