#!/usr/bin/env python3
"""Models this example's robot and yard. They are checked in, so the demo doesn't need Python."""

import json
import math
import random
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

CONTENT = Path(__file__).parent / "content"
Vector = Sequence[float]
Json = dict[str, Any]
Surface = Callable[[float, float], Vector]


class Glb:
    def __init__(self) -> None:
        self.data = b""
        self.document: Json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}

    def add(self, kind: str, item: Json) -> int:
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def accessor(self, rows: Sequence[Vector], code: str = "f") -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": 0}
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        view["byteLength"] = len(packed)
        self.data += packed + bytes(-len(packed) % 4)
        columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}{code}", packed)))
        return self.add("accessors", {
            "bufferView": self.add("bufferViews", view), "count": len(rows),
            "componentType": {"f": 5126, "H": 5123}[code],
            "type": {1: "SCALAR", 16: "MAT4"}.get(len(rows[0]), f"VEC{len(rows[0])}"),
            "min": list(map(min, columns)), "max": list(map(max, columns))})

    def material(
            self,
            name: str,
            color: Vector = (
                1,
                1,
                1),
            image: str = "",
            roughness: float = 0.8,
            **more: Any) -> int:
        surface: Json = {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": roughness}
        if image:
            surface["baseColorTexture"] = self.texture(image)
        return self.add("materials", {"name": name, "pbrMetallicRoughness": surface, **more})

    def texture(self, image: str) -> Json:
        return {"index": self.add("textures", {"source": self.add("images", {"uri": image})})}

    def node(self, name: str, parent: int | None = None, **more: Any) -> int:
        index = self.add("nodes", {"name": name, **more})
        nodes, roots = self.document["nodes"], self.document["scenes"][0]["nodes"]
        siblings = roots if parent is None else nodes[parent].setdefault("children", [])
        siblings.append(index)
        return index

    def save(self, name: str) -> None:
        self.document["buffers"] = [{"byteLength": len(self.data)}]
        text = json.dumps(self.document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + \
            struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        (CONTENT / name).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


class Patches:
    """Surfaces of one material. Smelt works out their normals."""

    def __init__(self, material: int) -> None:
        self.material = material
        self.attributes: dict[str, list[Vector]] = {"POSITION": [], "TEXCOORD_0": []}
        self.indices: list[Vector] = []

    def add(self, surface: Surface, across: int = 1, down: int = 1, tiles: float = 1,
            skin: Callable[[Vector], tuple[Vector, Vector]] | None = None) -> "Patches":
        first = len(self.attributes["POSITION"])
        for y in range(down + 1):
            for x in range(across + 1):
                point = [round(part, 5) + 0.0 for part in surface(x / across, y / down)]
                values = {"POSITION": point, "TEXCOORD_0": (x / across * tiles, y / down * tiles)}
                for key, value in (values | dict(zip(("JOINTS_0", "WEIGHTS_0"), skin(point) if skin else ()))).items():
                    self.attributes.setdefault(key, []).append(value)
                corner, below = first + y * (across + 1) + x, first + (y + 1) * (across + 1) + x
                if x < across and y < down:
                    self.indices += [(i,) for i in (corner, below, below + 1, corner, below + 1, corner + 1)]
        return self

    def primitive(self, glb: Glb) -> Json:
        attributes = {key: glb.accessor(rows, "H" if key == "JOINTS_0" else "f")
                      for key, rows in self.attributes.items()}
        return {"attributes": attributes, "indices": glb.accessor(self.indices, "H"), "material": self.material}


def pebble(centre: Vector, size: Vector, squareness: float = 1) -> Surface:
    """An ellipsoid, which a smaller `squareness` turns into a rounded box."""
    def point(u: float, v: float) -> Vector:
        def bend(x: float) -> float:
            return math.copysign(round(abs(x), 9) ** squareness, x)
        ring = bend(math.sin(math.pi * v))
        unit = (-bend(math.sin(math.tau * u)) * ring, bend(math.cos(math.pi * v)), -bend(math.cos(math.tau * u)) * ring)
        return [c + s * part for c, s, part in zip(centre, size, unit)]
    return point


def turn(x: float = 0, y: float = 0, z: float = 0) -> Vector:
    """A quaternion from degrees about each axis, x first."""
    (sx, cx), (sy, cy), (sz, cz) = ((math.sin(math.radians(a) / 2), math.cos(math.radians(a) / 2)) for a in (x, y, z))
    return (
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz)


def walk(phase: float) -> dict[str, Vector]:
    pose = {"hips": turn(y=7 * math.sin(phase)), "chest": turn(4, -12 * math.sin(phase)),
            "head": turn(y=5 * math.sin(phase))}
    for side, sign in (("left", 1), ("right", -1)):
        swing = sign * math.sin(phase)
        pose |= {f"{side}_thigh": turn(-8 + 28 * swing), f"{side}_shin": turn(8 + 45 * max(0.0, -sign * math.cos(
            phase)) ** 2), f"{side}_arm": turn(-30 * swing, z=sign * 9), f"{side}_forearm": turn(-28 - 16 * swing)}
    return pose


def wave(phase: float) -> dict[str, Vector]:
    return {"chest": turn(z=-4 + 2 * math.sin(phase)),
            "head": turn(-4,
                         10,
                         7),
            "left_arm": turn(z=10),
            "left_forearm": turn(-20),
            "right_arm": turn(-15,
                              z=-115),
            "right_forearm": turn(z=-45 + 25 * math.sin(2 * phase))}


def robot() -> None:
    glb = Glb()
    joints: dict[str, tuple[str, Vector]] = {"hips": ("", (0, 0.78, 0)), "chest": (
        "hips", (0, 0.92, 0)), "head": ("chest", (0, 1.38, 0))}
    for side, x in (("left", 1), ("right", -1)):
        joints |= {f"{side}_arm": ("chest", (x * 0.31, 1.27, 0)),
                   f"{side}_forearm": (f"{side}_arm", (x * 0.31, 1.0, 0)),
                   f"{side}_thigh": ("hips", (x * 0.12, 0.74, 0)),
                   f"{side}_shin": (f"{side}_thigh", (x * 0.12, 0.4, 0))}
    names = list(joints)
    for name, (parent, at) in joints.items():
        above = joints[parent][1] if parent else (0, 0, 0)
        glb.node(name, names.index(parent) if parent else None, translation=[a - b for a, b in zip(at, above)])

    shell = Patches(glb.material("shell", image="robot_shell.png", roughness=0.45))
    rubber = Patches(glb.material("rubber", (0.04, 0.045, 0.055), roughness=0.55))
    glow = Patches(glb.material("glow", (0, 0, 0), emissiveFactor=[0.25, 1, 1]))

    def part(
            patches: Patches,
            joint: str,
            centre: Vector,
            size: Vector,
            squareness: float = 1,
            lower: str = "") -> None:
        def skin(point: Vector) -> tuple[Vector, Vector]:
            share = min(1.0, max(0.0, 0.5 + (joints[lower][1][1] - point[1]) / 0.2)) if lower else 0
            used = [(names.index(name), weight) for name, weight in ((joint, 1 - share), (lower, share)) if weight > 0]
            return [index for index, _ in used] + [0] * \
                (4 - len(used)), [weight for _, weight in used] + [0] * (4 - len(used))
        patches.add(pebble(centre, size, squareness), 16, 20 if lower else 12, skin=skin)

    part(shell, "chest", (0, 1.12, 0), (0.25, 0.23, 0.17), 0.55)
    part(rubber, "hips", (0, 0.83, 0), (0.18, 0.11, 0.13), 0.7)
    part(rubber, "head", (0, 1.37, 0), (0.06, 0.06, 0.06))
    part(shell, "head", (0, 1.56, 0), (0.22, 0.17, 0.18), 0.5)
    part(rubber, "head", (0, 1.56, 0.11), (0.18, 0.1, 0.085), 0.4)
    part(glow, "chest", (0, 1.16, 0.16), (0.04, 0.04, 0.02))
    for side, x in (("left", 1), ("right", -1)):
        part(glow, "head", (x * 0.075, 1.57, 0.19), (0.028, 0.04, 0.012))
        part(shell, f"{side}_arm", (x * 0.3, 1.27, 0), (0.08, 0.08, 0.08))
        part(rubber, f"{side}_arm", (x * 0.31, 1.02, 0), (0.045, 0.27, 0.045), 0.8, f"{side}_forearm")
        part(shell, f"{side}_forearm", (x * 0.31, 0.74, 0), (0.06, 0.085, 0.07), 0.8)
        part(rubber, f"{side}_thigh", (x * 0.12, 0.44, 0), (0.06, 0.37, 0.06), 0.8, f"{side}_shin")
        part(shell, f"{side}_shin", (x * 0.12, 0.075, 0.04), (0.085, 0.075, 0.15), 0.5)

    binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at[0], -at[1], -at[2], 1) for _, at in joints.values()]
    glb.node("robot", mesh=glb.add("meshes", {"primitives": [one.primitive(glb) for one in (shell, rubber, glow)]}),
             skin=glb.add("skins", {"joints": list(range(len(names))), "inverseBindMatrices": glb.accessor(binds)}))
    frames = 36
    times = glb.accessor([(frame / 30,) for frame in range(frames + 1)])
    for motion in (walk, wave):
        poses = [motion(math.tau * frame / frames) for frame in range(frames + 1)]
        glb.add("animations", {
            "name": motion.__name__,
            "samplers": [{"input": times, "output": glb.accessor([pose[name] for pose in poses])} for name in poses[0]],
            "channels": [{"sampler": i, "target": {"node": names.index(name), "path": "rotation"}}
                         for i, name in enumerate(poses[0])]})
    glb.save("robot.glb")


def cube_face(axis: int, sign: int) -> Surface:
    def point(u: float, v: float) -> Vector:
        a, b = sign * (u - 0.5), 0.5 - v
        x, y, z = ((sign / 2, b, -a), (a, sign / 2, -b), (a, b, sign / 2))[axis]
        return (x, y + 0.5, z)
    return point


def boulder(u: float, v: float) -> Vector:
    x, y, z = pebble((0, 0, 0), (1, 1, 1))(u, v)
    size = 0.5 + 0.07 * math.sin(4 * x + 1) * math.cos(3 * z) + 0.04 * \
        math.sin(7 * y + 5 * z) + 0.015 * math.sin(15 * x + 11 * y)
    return (x * size * 1.2, y * size * 0.8 + 0.2, z * size)


def frond(angle: float, lean: float) -> Surface:
    def point(u: float, v: float) -> Vector:
        out, side = (1 - v) * lean + (1 - v) ** 2 * 0.25, (u - 0.5) * 0.6
        return (out * math.sin(angle) + side * math.cos(angle), (1 - v) * (1 - lean * 0.7),
                out * math.cos(angle) - side * math.sin(angle))
    return point


def yard() -> None:
    glb, chance = Glb(), random.Random(4)
    ground = Patches(glb.material("cobbles", (0.95, 0.9, 0.82), "ground/cobbles.png",
                     normalTexture=glb.texture("ground/cobbles_normal.png")))
    ground.add(lambda u, v: (u * 120 - 60, 0, v * 120 - 60), tiles=60)
    crate = Patches(glb.material("crate", image="props/crate.png", normalTexture=glb.texture("props/crate_normal.png")))
    for face in range(6):
        crate.add(cube_face(face // 2, 1 - face % 2 * 2))
    rock = Patches(glb.material("rock", (0.26, 0.25, 0.24), roughness=0.9)).add(boulder, 40, 28)
    fern = Patches(glb.material("leaf", image="props/leaf.png", alphaMode="MASK", doubleSided=True))
    for leaf in range(11):
        fern.add(frond(leaf * 2.4, 0.12 + leaf * 0.05), down=4)
    meshes = {name: glb.add("meshes", {"name": name, "primitives": [patches.primitive(glb)]})
              for name, patches in {"ground": ground, "crate": crate, "rock": rock, "fern": fern}.items()}

    things = [
        ("ground", 0.0, 0.0, 0.0, 1.0), ("crate", -1.9, 0, -0.7, 0.9), ("crate", -2.7, 0, 0.3, 0.7),
        ("crate", -1.95, 0.9, -0.7, 0.6), ("crate", 1.0, 0, -3.2, 1.1), ("rock", 1.7, 0, -0.9, 1),
        ("fern", 1.6, 0, 0.1, 0.8), ("fern", -1.2, 0, -1.6, 1.0),
    ]
    for i in range(44):
        angle, distance = i * 2.4, 6 + i * 0.45
        kind = "fern" if i % 4 == 3 else "rock"
        things.append((kind, math.sin(angle) * distance, 0, math.cos(angle) * distance, chance.uniform(0.8, 2)))
    for i, (name, x, y, z, size) in enumerate(things):
        glb.node(
            f"{name}{i}",
            mesh=meshes[name],
            translation=[
                x,
                y,
                z],
            scale=[size] * 3,
            rotation=turn(
                y=chance.uniform(
                    0,
                    90)))
    glb.save("yard.glb")


robot()
yard()
