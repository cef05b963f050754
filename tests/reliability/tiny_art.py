"""Makers of tiny sources. Each reads some dials, and an edit turns one of them."""

import hashlib
import json
import re
import struct
import zlib
from base64 import b64encode
from collections.abc import Callable
from typing import Any


class Dials:
    def __init__(self, positions: tuple[int, ...] = ()) -> None:
        self.positions = positions
        self.used = 0

    def number(self) -> int:
        """From 0 to 99, and 0 until it is turned."""
        self.used += 1
        return self.positions[self.used - 1] if self.used <= len(self.positions) else 0

    def pick(self, *choices: str) -> str:
        return choices[self.number() % len(choices)]


Maker = Callable[[Dials], bytes]


def text(template: str) -> Maker:
    """In the template, <<a|b>> is a choice and <<#>> a number of two digits."""
    def make(dials: Dials) -> bytes:
        def fill(match: re.Match[str]) -> str:
            return f"{dials.number():02}" if match[1] == "#" else dials.pick(*match[1].split("|"))
        return re.sub(r"<<(.*?)>>", fill, template, flags=re.DOTALL).encode()
    return make


def noise(dials: Dials, size: int) -> bytes:
    return hashlib.shake_128(bytes([dials.number()])).digest(size)


def tga(dials: Dials) -> bytes:
    return struct.pack("<3B9xHHBB", 0, 0, 2, 4, 4, 24, 0) + noise(dials, 48)


def png(dials: Dials) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    rows = (b"\0" + noise(dials, 12)) * 4
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">II5B", 4, 4, 8, 2, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND"))


def wav(dials: Dials) -> bytes:
    return struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 100, b"WAVEfmt ", 16, 1, 1, 48000, 96000, 2, 16, b"data",
                       64) + noise(dials, 64)


def obj(header: str = "") -> Maker:
    return text(header + "v 0 0 0\nv 1.<<#>> 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n")


bvh = text("""HIERARCHY
ROOT hip { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
  JOINT arm { OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation } }
MOTION
Frames: 2
Frame Time: 0.1
0 0 0 0 0 0
1<<#>> 0 0 20 0 0
""")

# Of each of skin_buffer's arrays: its component type, its type, its count and its size.
SKIN_ARRAYS = [(5126, "VEC3", 3, 36), (5126, "VEC2", 3, 24), (5121, "VEC4", 3, 12), (5126, "VEC4", 3, 48),
               (5126, "SCALAR", 2, 8), (5126, "VEC3", 2, 24), (5126, "VEC3", 2, 24)]


def skin_buffer(dials: Dials) -> bytes:
    return (struct.pack("<15f", 0, 0, 0, 1, 0, 0, dials.number() / 100, 1, 0, 0, 0, 1, 0, 0, 1)
            + bytes([0, 1, 0, 0] * 3) + struct.pack("<14f", *[0.5, 0.5, 0, 0] * 3, 0, 0.1)
            + struct.pack("<12f", 0, 1, 0, dials.number() / 100, 1, 0, 0, 1, 0, 0, 1, dials.number() / 100))


def skinned_gltf(buffer: str, is_dressed: bool) -> Maker:
    """A triangle on two joints. A dressed one has clips, and a material with an outside and an embedded image."""
    def make(dials: Dials) -> bytes:
        sizes = [size for *_, size in SKIN_ARRAYS]
        primitive: dict[str, Any] = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}}
        model: dict[str, Any] = {
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 2]}], "skins": [{"joints": [0, 1]}],
            "nodes": [{"name": "hip", "children": [1]},
                      {"name": "arm", "translation": [0, 1 + dials.number() / 100, 0]}, {"mesh": 0, "skin": 0}],
            "meshes": [{"primitives": [primitive]}], "buffers": [{"uri": buffer, "byteLength": sum(sizes)}],
            "bufferViews": [{"buffer": 0, "byteOffset": sum(sizes[:i]), "byteLength": size}
                            for i, size in enumerate(sizes)],
            "accessors": [{"bufferView": i, "componentType": component, "type": kind, "count": count}
                          for i, (component, kind, count, _) in enumerate(SKIN_ARRAYS)]}
        if is_dressed:
            primitive["material"] = 0
            model["images"] = [{"uri": dials.pick("stone.tga", "props/crate.png", "elsewhere/crate.png")},
                               {"name": "glow", "uri": "data:image/png;base64," + b64encode(png(dials)).decode()}]
            model["textures"] = [{"source": 0}, {"source": 1}]
            model["materials"] = [{"name": dials.pick("Skin", "skin", "Hide"),
                                   dials.pick("normalTexture", "occlusionTexture"): {"index": 0},
                                   "emissiveTexture": {"index": 1}, "emissiveFactor": [1, 1, 1]}]
            model["animations"] = [{"name": name, "samplers": [{"input": 4, "output": 5 + i}],
                                    "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}
                                   for i, name in enumerate(dials.pick("run", "run jump", "Run", "jump run").split())]
        return json.dumps(model).encode()
    return make
