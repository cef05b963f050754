"""A file past a limit of docs/limits.md is refused by name, in little memory. SMELT_FIGURES=1 prints the costs."""

import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

SMELT = Path(os.environ["SMELT"])
MOST_MIB = 400
MANY = 100_000
HUGE = 2**31 - 1


def collada(body: str) -> str:
    return f'<COLLADA version="1.4.1">{body}<scene><instance_visual_scene url="#s"/></scene></COLLADA>'


def scene(nodes: str) -> str:
    return f'<library_visual_scenes><visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>'


def gltf(members: str) -> str:
    return '{"asset": {"version": "2.0"}, ' + members + "}"


def dds(width: int, layers: int) -> bytes:
    return (b"DDS " + struct.pack("<7I44x2I4s20xI16x", 124, 0x1007, width, width, 0, 0, 1, 32, 4, b"DX10", 0x1000) +
            struct.pack("<5I", 28, 3, 0, layers, 0))


def png(width: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">2I5B", width, width, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(64))) + chunk(b"IEND")


class Limits(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def refuse(self, name: str, contents: str | bytes, message: str, command: str = "smelt dump {}") -> None:
        (self.folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        program, *words = command.format(name).split()
        with self.subTest(file=name, message=message), tempfile.TemporaryFile() as output:
            process = subprocess.Popen([SMELT.with_name(program), *words], cwd=self.folder, stdout=output,
                                       stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            said = output.read(4096).decode(errors="replace")
            if "SMELT_FIGURES" in os.environ:
                print(f"{usage.ru_utime + usage.ru_stime:6.2f} s {usage.ru_maxrss >> 10:5} MiB  {name}: {message}")
            self.assertIn(message, said)
            self.assertGreater(process.returncode, 0, said)
            if "ASAN_OPTIONS" not in os.environ:
                self.assertLess(usage.ru_maxrss >> 10, MOST_MIB)

    def test_images(self) -> None:
        for name, contents, message in [
            ("a.png", png(16385), "16384 a side"),
            ("a.tga", struct.pack("<3B9x2H2B", 0, 0, 10, 65535, 65535, 32, 8), "16384 a side"),
            ("a.bmp", b"BM" + struct.pack("<8x2I2i2H24x", 54, 40, HUGE, HUGE, 1, 24), "16384 a side"),
            ("a.psd", b"8BPS" + struct.pack(">H6xH2I2H14x", 1, 3, 30000, 30000, 8, 3), "16384 a side"),
            ("a.hdr", f"#?RADIANCE\n\n-Y {HUGE} +X {HUGE}\n".encode(), "16384 a side"),
            ("b.hdr", b"#?RADIANCE\n" + b"A=1\n" * MANY, "header has no end"),
            ("a.dds", dds(HUGE, 1), "16384 a side"),
            ("b.dds", dds(4, 2049), "limit of 2048"),
        ]:
            self.refuse(name, contents, message, "smelt convert {} -o out.dds")

    def test_images_within_the_limit_that_lack_their_pixels(self) -> None:
        for name, contents, message in [
            ("a.png", png(16384), "PNG"),
            ("a.tga", struct.pack("<3B9x2H2B", 0, 0, 10, 16384, 16384, 32, 8), "truncated"),
            ("a.bmp", b"BM" + struct.pack("<8x2I2i2H24x", 54, 40, 16384, 16384, 1, 24), "truncated"),
            ("a.psd", b"8BPS" + struct.pack(">H6xH2I2H14x", 1, 3, 16384, 16384, 32, 3), "truncated"),
            ("a.hdr", b"#?RADIANCE\n\n-Y 16384 +X 16384\n", "truncated"),
            ("a.dds", dds(16384, 2048), "truncated"),
        ]:
            self.refuse(name, contents, message, "smelt convert {} -o out.dds")

    def test_models(self) -> None:
        self.refuse("a.fbx", "; FBX 7.4.0 project file\n" + "A: {\n" * MANY, "deep")
        self.refuse("a.gltf", gltf('"extras": ' + "[" * MANY + "]" * MANY), "more than 64 deep")
        self.refuse("b.gltf", gltf('"nodes": [' + "{}," * 2**20 + "{}]"), "more than 1048576 nodes")
        zeros = ('"nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],'
                 '"accessors": [{"componentType": 5126, "type": "VEC3", "count": 200000000}]')
        self.refuse("c.gltf", gltf(zeros), "accessor")
        self.refuse("a.dae", collada(scene("<node>" * MANY + "</node>" * MANY)), "more than 1000 deep")
        doubling = "".join(f'<node id="n{i}">' + f'<instance_node url="#n{i + 1}"/>' * 2 + "</node>" for i in range(60))
        self.refuse("b.dae", collada(f'<library_nodes>{doubling}<node id="n60"/></library_nodes>' +
                                     scene('<node><instance_node url="#n0"/></node>')), "more than 1048576 nodes")
        self.refuse("a.ply", f"ply\nformat binary_little_endian 1.0\nelement vertex {HUGE}\nproperty float x\n"
                             "property float y\nproperty float z\nend_header\n", "vertex")
        self.refuse("a.stl", struct.pack("<80xI50x", HUGE), "triangles")
        self.refuse("a.bvh", "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\n"
                             f"MOTION\nFrames: {HUGE}\nFrame Time: 0.1\n0\n", "frames")

    def test_sound(self) -> None:
        def wav(channels: int, rate: int) -> bytes:
            form = struct.pack("<I2H2I2H", 16, 1, channels, rate, rate * channels, channels, 8)
            return b"RIFF" + struct.pack("<I", 36 + 650) + b"WAVEfmt " + form + b"data" + struct.pack("<I650x", 650)

        self.refuse("a.wav", wav(65, 8000), "64")
        self.refuse("b.wav", wav(1, 768_001), "768")

    def test_settings(self) -> None:
        self.refuse("a.toml", "#" * (2**24 + 1), "larger than 16")
        self.refuse("b.toml", "a." * MANY + "a = 1", "more than 1000 parts")
        self.refuse("c.toml", "a = {" + "a." * MANY + "a = 1}", "more than 1000 parts")
        self.refuse("d.toml", '["#".' + "a." * MANY + "a]", "more than 1000 parts")
        self.refuse("e.toml", "a = " + "[" * MANY, "depth of 256")
        self.refuse("f.toml", "a = " + ("{" + "a." * 900 + "a = ") * 250 + "1" + "}" * 250, "more than 1000 parts")

    def test_dots_outside_keys_are_not_counted(self) -> None:
        dots = "." * 2000
        (self.folder / "a.toml").write_text(f"# {dots}\na = [\n{'0.5, ' * 2000}\n]\nb = \"\\\"{dots}\"\n"
                                            f"c = '''\n{dots}''''\nd = '{dots}'\n")
        subprocess.run([SMELT, "dump", "a.toml"], cwd=self.folder, stdout=subprocess.DEVNULL, check=True)

    def test_shaders(self) -> None:
        (self.folder / "content").mkdir()
        (self.folder / "smelt.toml").touch()
        for i in range(40):
            (self.folder / f"content/{i}.glsl").write_text(f'#include "{i + 1}.glsl"\n' * 2)
        (self.folder / "content/40.glsl").write_text("\n")
        self.refuse("content/a.frag", '#version 450\n#include "0.glsl"\n', "more than 10000 times",
                    "smelt build --once")

    def test_dagor(self) -> None:
        self.refuse("a.blk", "a{" * MANY, "more than 128 deep")
        self.refuse("b.blk", "a{}" * 1_000_001, "1000000 ")
        self.refuse("c.blk", "a{" + "x:i=1;" * 1000 + "}\n" + '"@clone-last:a"{}\n' * MANY, "at most")
        for i in range(30):
            (self.folder / f"{i}.blk").write_text(f'include "{i + 1}.blk"\n' * 2)
        (self.folder / "30.blk").write_text("\n")
        self.refuse("d.blk", 'include "0.blk"', "10000 includes")

    def test_source(self) -> None:
        self.refuse("a.vmt", "a{" * MANY, "more than 64 deep")
        self.refuse("b.vmt", " " * (2**22 + 1), "limit of 4")
        self.refuse("a.mca", '{"a":' * MANY, "more than 32 deep")
        doubling = "".join(f"$definemacro m{i} \\\\\n$m{i + 1} $m{i + 1}\n" for i in range(40))
        self.refuse("a.qc", doubling + "$m0\n", "more than 20000 times")
        self.refuse("b.qc", "a" * MANY, "longer than 4096")
        self.refuse("c.qc", "$pushd a\n" * MANY, "more than 64 deep")

    def test_cryengine(self) -> None:
        self.refuse("a.cgf", b"CrCh" + struct.pack("<3I", 0x746, HUGE, 16), "table")
        run = "smelt-rc /job={}"
        self.refuse("a.xml", '<RCJobs><a><Run Job="a"/></a><Run Job="a"/></RCJobs>', "more than 64 deep", run)
        doubling = "".join(f'<a{i}><Run Job="a{i + 1}"/><Run Job="a{i + 1}"/></a{i}>' for i in range(60))
        self.refuse("b.xml", f'<RCJobs>{doubling}<a60/><Run Job="a0"/></RCJobs>', "more than 100000 elements", run)
        self.refuse("c.xml", '<RCJobs><Properties a="a"/>' + '<Properties a="${a}${a}"/>' * 60 + "</RCJobs>",
                    "longer than 64", run)
        self.refuse("d.xml", "<a>" * MANY + "</a>" * MANY, "more than 100 deep", run)
        self.refuse("e.xml", " " * (2**24 + 1), "larger than 16", run)
