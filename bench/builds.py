#!/usr/bin/env python3
"""Measures whole builds beside a peer in the same run: builds.py SMELT [ROW...]

Projects are kept beside the executable's folder, in bench-projects/, so only the first run pays for making them.
"""

import json
import math
import os
import shutil
import statistics
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Row:
    title: str
    detail: str
    #: Less is better, here and in the floor and the goal.
    figure: float
    floor: float
    goal: float

    def __str__(self) -> str:
        verdict = "goal met" if self.figure <= self.goal else "floor met" if self.figure <= self.floor else "MISSED"
        targets = f"floor {self.floor:.2f}, goal {self.goal:.2f}"
        return f"{self.title}: {self.detail} = {self.figure:.2f} ({targets}): {verdict}"


def race(title: str, times: list[float], floor: float, goal: float) -> Row:
    return Row(title, f"{times[0]:.3f} s against {times[1]:.3f} s", times[0] / times[1], floor, goal)


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def best_times(*contenders: Callable[[], object], rounds: int = 9, before: Callable[[], None] = os.sync) -> list[float]:
    """Takes turns, so that a noisy moment hurts all alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        before()
        for i, contender in enumerate(contenders):
            start = time.perf_counter()
            contender()
            best[i] = min(best[i], time.perf_counter() - start)
    return best


def make_many_copies(smelt: Path, folder: Path) -> None:
    names = [f"folder{i // 100:04}/file{i % 100:02}.txt" for i in range(100_000)]
    if not (folder / "build.ninja").exists():
        print("Making 100,000 assets and building them once with each tool; this takes some minutes.", flush=True)
        for name in names:
            (folder / "content" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "content" / name).write_text(name)
        (folder / "smelt.toml").write_text('[[rule]]\nmatch = "**/*.txt"\ntype = "copy"\n')
        edges = "".join(f"build out/{name}: copy content/{name}\n" for name in names)
        (folder / "build.ninja").write_text("rule copy\n  command = cp $in $out\n" + edges)
    run(smelt, "-C", folder, "build", "--quiet")
    run("ninja", "-C", folder)


def time_unchanged(smelt: Path, folder: Path) -> list[float]:
    def ours() -> None:
        if '"fresh":100000,' not in run(smelt, "-C", folder, "build", "--quiet", "--json"):
            sys.exit("smelt found work to do")

    def ninja() -> None:
        if "no work to do" not in run("ninja", "-C", folder):
            sys.exit("ninja found work to do")

    return best_times(ours, ninja)


def unchanged(smelt: Path, folder: Path) -> list[Row]:
    make_many_copies(smelt, folder)
    return [race("Nothing changed, 100,000 copies, against Ninja", time_unchanged(smelt, folder), floor=1, goal=0.5)]


def scripted(smelt: Path, folder: Path) -> list[Row]:
    rule = 'build("*.item"):from("$1.txt"):using(function(asset, inputs) return inputs[1]:upper() end)\n'
    projects = {
        "copies": ("smelt.toml", '[[rule]]\nmatch = "**/*.txt"\ntype = "copy"\n'),
        "started by the script": (
            "smelt.lua", rule + 'for _, path in ipairs(files("**/*.txt")) do start((path:gsub("txt$", "item"))) end'),
        "started by a processor, with flatten": (
            "smelt.lua", rule + 'env.resolver = resolvers.flatten()\nstart("all")\nbuild("all"):using(function(asset)\n'
            'for i = 0, 9999 do asset:start(("file%04d.item"):format(i)) end return "" end)'),
    }

    def prepare(title: str, file: str, text: str) -> Callable[[], None]:
        root = folder / title.replace(" ", "_")
        for i in range(0 if (root / file).exists() else 10_000):
            (root / f"content/folder{i // 100:02}").mkdir(parents=True, exist_ok=True)
            (root / f"content/folder{i // 100:02}/file{i:04}.txt").write_text(f"text {i}")
        (root / file).write_text(text)
        run(smelt, "-C", root, "build", "--quiet")

        def build() -> None:
            if json.loads(run(smelt, "-C", root, "build", "--quiet", "--json"))["fresh"] < 10_000:
                sys.exit("smelt found work to do")
        return build

    copies, *others = best_times(*(prepare(title, *project) for title, project in projects.items()), rounds=15)
    return [race(f"Nothing changed, 10,000 assets {title}, against copies", [seconds, copies], floor=2, goal=2)
            for title, seconds in zip(list(projects)[1:], others)]


def corpus_images() -> list[Path]:
    """The largest first."""
    corpus = os.environ.get("SMELT_CORPUS")
    if not corpus:
        print("Skipped: SMELT_CORPUS is not set")
    return sorted(Path(corpus, "textures").glob("*.png"), key=os.path.getsize, reverse=True) if corpus else []


def cold(smelt: Path, folder: Path) -> list[Row]:
    images = corpus_images()
    if not images:
        return []
    (folder / "smelt.toml").write_text(f"source = {json.dumps(str(images[0].parent.resolve()))}\n"
                                       '[[rule]]\nmatch = "*.png"\nformat = "bc1"\n'
                                       '[[rule]]\nmatch = "*"\nignore = true\n')

    def forget() -> None:
        for name in (".smelt", "game", "peer"):
            shutil.rmtree(folder / name, ignore_errors=True)
        (folder / "peer").mkdir()

    def convert(image: Path) -> None:
        run("nvcompress", "-fast", "-bc1", "-nocuda", image, folder / "peer" / f"{image.stem}.dds")

    def nvcompress() -> None:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(convert, images))

    def mean_psnr(products: Path) -> float:
        reports = [run(smelt, "compare", "--json", image, products / f"{image.stem}.dds") for image in images]
        return statistics.mean(float(json.loads(report)["psnr"]["all"]) for report in reports)

    times = best_times(lambda: run(smelt, "-C", folder, "build", "-j2", "--quiet"), nvcompress, before=forget)
    ours, peer = mean_psnr(folder / "game/pc"), mean_psnr(folder / "peer")
    return [race(f"Cold build of {len(images)} PNGs to BC1, against nvcompress -fast", times, floor=0.33, goal=0.15),
            Row("  its PSNR less ours", f"{peer:.2f} dB - {ours:.2f} dB", peer - ours, floor=0, goal=0)]


def write_tiled_tga(smelt: Path, image: Path, side: int, path: Path) -> None:
    """Repeats an image over an uncompressed 32-bit TGA."""
    tile = path.with_suffix(".dds")
    run(smelt, "convert", "-q", image, "-o", tile, "--preset", "ui", "--set", "format=bgra8")
    about = json.loads(run(smelt, "dump", "--json", tile))
    pitch, height = 4 * about["width"], about["height"]
    texels = tile.read_bytes()[-pitch * height:]
    tile.unlink()
    with path.open("wb") as file:
        file.write(struct.pack("<2xB9xHHBB", 2, side, side, 32, 0x28))
        for y in range(side):
            start = y % height * pitch
            file.write((texels[start:start + pitch] * (4 * side // pitch + 1))[:4 * side])


def make_big_project(smelt: Path, folder: Path, side: int) -> bool:
    images = corpus_images()
    if images:
        (folder / "smelt.toml").write_text("")
        write_tiled_tga(smelt, images[0], side, folder / "content/big.tga")
    return bool(images)


def cores(smelt: Path, folder: Path) -> list[Row]:
    if not make_big_project(smelt, folder, 4096):
        return []

    def on(jobs: int) -> Callable[[], object]:
        return lambda: run(smelt, "-C", folder, "build", "--force", "--quiet", "--set", "quality=best", f"-j{jobs}")

    times = best_times(on(2), on(1), rounds=7)
    return [race("A 4096x4096 TGA to BC7 best, two cores against one", times, floor=1 / 1.7, goal=1 / 1.7)]


def resident_bytes(process: str) -> int:
    """Of a process and its children, now."""
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        children = " ".join(path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children")).split()
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGESIZE") + sum(map(resident_bytes, children))


def peak_gigabytes(*command: str | Path) -> float:
    peak = 0
    with subprocess.Popen(command) as build:
        while build.poll() is None:
            peak = max(peak, resident_bytes(str(build.pid)))
            time.sleep(0.002)
    if build.returncode != 0:
        sys.exit("the build failed")
    return peak / 1e9


def memory(smelt: Path, folder: Path) -> list[Row]:
    if not make_big_project(smelt, folder, 8192):
        return []
    return [Row(f"An 8192x8192 TGA to {name}", "peak GB of all processes",
                peak_gigabytes(smelt, "-C", folder, "build", "--force", "--quiet", "--set", f"format={name}"), 1, 1)
            for name in ("bc7", "rgba8")]


def write_terrain(folder: Path, side: int) -> None:
    """The same hills as OBJ with UVs, and as STL, which shares no corners."""
    def point(i: int) -> tuple[float, float, float]:
        x, z = i % (side + 1), i // (side + 1)
        return x, round(4 * math.sin(x / 20) * math.cos(z / 30), 4), z

    with (folder / "hills.obj").open("w") as obj, (folder / "hills.stl").open("wb") as stl:
        points = [point(i) for i in range((side + 1) ** 2)]
        obj.writelines(f"v {x} {y} {z}\nvt {x / side:.6f} {z / side:.6f}\n" for x, y, z in points)
        packed = [struct.pack("<3f", *one) for one in points]
        stl.write(struct.pack("<80xI", 2 * side * side))
        for a in (z * (side + 1) + x for z in range(side) for x in range(side)):
            for i, j, k in ((a, a + side + 1, a + 1), (a + 1, a + side + 1, a + side + 2)):
                obj.write(f"f {i + 1}/{i + 1} {j + 1}/{j + 1} {k + 1}/{k + 1}\n")
                stl.write(bytes(12) + packed[i] + packed[j] + packed[k] + bytes(2))


def big_mesh(smelt: Path, folder: Path) -> list[Row]:
    sources = folder / "content"
    if not (sources / "hills.glb").exists():
        sources.mkdir(exist_ok=True)
        write_terrain(sources, 1582)
        run(smelt, "convert", "-q", sources / "hills.obj", "-o", sources / "hills.glb")
    (folder / "smelt.toml").write_text('[[rule]]\nregex = "hills[.](.*)"\nname = "$1"\n')
    return [Row(f"5 million triangles from {kind.upper()}", "peak GB of all processes",
                peak_gigabytes(smelt, "-C", folder, "build", "--force", "--quiet", kind), 2, 2)
            for kind in ("glb", "obj", "stl")]


def main() -> int:
    smelt = Path(sys.argv[1]).resolve()
    os.environ.pop("SMELT_CACHE_DIR", None)
    benchmarks = {"unchanged": unchanged, "scripted": scripted, "cold": cold, "cores": cores, "memory": memory,
                  "big_mesh": big_mesh}
    missed = False
    for name in sys.argv[2:] or benchmarks:
        folder = smelt.parent.parent / "bench-projects" / name
        folder.mkdir(parents=True, exist_ok=True)
        for row in benchmarks[name](smelt, folder):
            print(row, flush=True)
            missed |= row.figure > row.floor
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
