"""A project with an asset of each kind, and the real program to run in it."""

import hashlib
import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EXAMPLE = Path(__file__).parents[2] / "examples/crates"


@dataclass
class Result:
    status: int
    json: Any
    err: str

    @property
    def warnings(self) -> list[str]:
        return [line for line in self.err.splitlines() if "warning" in line]

    def names(self, result: str, origin: str | None = None) -> list[str]:
        return sorted(one["name"] for one in self.json["assets"]
                      if (one["result"], one.get("from")) == (result, origin))


def tga(seed: int, side: int = 16) -> bytes:
    pixels = hashlib.shake_128(bytes([seed])).digest(side * side * 3)
    return struct.pack("<3B9xHHBB", 0, 0, 2, side, side, 24, 0) + pixels


class Project:
    def __init__(self, folder: Path, settings: str = "") -> None:
        self.folder = folder
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith("SMELT_")}
        self.environment["XDG_CONFIG_HOME"] = str(folder.parent / "config")
        self.write("smelt.toml", settings)

    def write(self, name: str, data: str | bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)

    def with_images(self, count: int = 3, side: int = 16) -> "Project":
        for seed in range(count):
            self.write(f"content/{seed}.tga", tga(seed, side))
        return self

    def with_everything(self) -> "Project":
        """Textures, clips, a copy, a glTF with a buffer beside it, and a shader with includes."""
        for name in ["robot.glb", "robot_shell.png"]:
            self.write(f"content/{name}", (EXAMPLE / "content" / name).read_bytes())
        self.write("content/notes.txt", "copied")
        self.write("content/notes.txt.asset", "type = 'copy'")
        self.write("content/sail.bin", struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
        self.write("content/sail.gltf", json.dumps({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "buffers": [{"uri": "sail.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                           "min": [0, 0, 0], "max": [1, 1, 0]}]}))
        self.write_shader("1.0")
        self.write("content/light.glsl", '#include "tint.glsl"\n')
        self.write("content/tint.glsl", "const float tint = 0.5;\n")
        return self.with_images(1)

    def write_shader(self, alpha: str) -> None:
        self.write("content/lit.frag", '#version 450\n#include "light.glsl"\nlayout(location = 0) out vec4 color;\n'
                   f"void main() {{ color = vec4(vec3(tint), {alpha}); }}\n")

    def start(self, *words: str, **variables: str) -> "subprocess.Popen[str]":
        return subprocess.Popen([os.environ["SMELT"], *words, "--json"], cwd=self.folder, text=True,
                                env=self.environment | variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def run(self, *words: str, **variables: str) -> Result:
        return finish(self.start(*words, **variables))

    def products(self) -> dict[str, bytes]:
        top = self.folder / "game/pc"
        return {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*") if path.is_file()}

    def forget(self) -> None:
        shutil.rmtree(self.folder / ".smelt")
        shutil.rmtree(self.folder / "game", ignore_errors=True)


def finish(process: "subprocess.Popen[str]") -> Result:
    try:
        out, err = process.communicate(timeout=240)
    finally:
        process.kill()
    return Result(process.returncode, json.loads(out or "null"), err)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def project(self, settings: str = "") -> Project:
        return Project(Path(tempfile.mkdtemp(dir=self.folder)), settings)

    def build(self, project: Project, *words: str, **variables: str) -> Result:
        result = project.run("build", *words, **variables)
        self.assertEqual((result.status, result.warnings), (0, []), result.err)
        return result

    def expect_local_finish(self, result: Result, warning: str) -> None:
        self.assertEqual(result.status, 0, result.err)
        self.assertEqual(len(result.warnings), 1, result.err)
        self.assertIn(warning, result.warnings[0])
