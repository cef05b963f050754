#!/usr/bin/env python3
"""Measures how builds grow with the project, and how busy a cold one keeps the cores: scale.py SMELT [ROW...]"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from builds import Row

MOST_GROWTH = 13


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(smelt: Path, folder: Path, built: int | None) -> Usage:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([smelt, "-C", folder, "build", "--json", "--quiet", "-j2"], stdout=output,
                                   stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        if built is not None and json.load(output)["built"] != built:
            sys.exit(f"expected {built} assets to be built")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3)


def make_copies(smelt: Path, folder: Path, count: int) -> None:
    if not (folder / "smelt.toml").exists():
        print(f"Making and building {count:,} assets once.", flush=True)
        for i in range(count):
            place = folder / f"content/{i // 10_000:02}/{i // 100 % 100:02}"
            if i % 100 == 0:
                place.mkdir(parents=True, exist_ok=True)
            (place / f"{i % 100:02}.txt").write_text(str(i))
        (folder / "smelt.toml").write_text('[[rule]]\nmatch = "**/*.txt"\ntype = "copy"\n')
    measure(smelt, folder, None)


def growth(smelt: Path, top: Path) -> list[Row]:
    counts = [10_000, 100_000, 1_000_000]
    for count in counts:
        make_copies(smelt, top / str(count), count)
    os.sync()
    rows = []
    for title, changes in [("Nothing changed", 0), ("One change", 1)]:
        def once(count: int) -> Usage:
            if changes:
                (top / f"{count}/content/00/00/00.txt").write_text(str(time.time_ns()))
            return measure(smelt, top / str(count), changes)

        best = [min((once(count) for _ in range(5)), key=lambda usage: usage.seconds) for count in counts]
        for count, small, large in zip(counts[1:], best, best[1:]):
            rows += [Row(f"{title}, time at {count:,}", f"{large.seconds:.3f} s against {small.seconds:.3f} s",
                         large.seconds / small.seconds, MOST_GROWTH, MOST_GROWTH),
                     Row("  memory", f"{large.megabytes:.0f} MB against {small.megabytes:.0f} MB",
                         large.megabytes / small.megabytes, MOST_GROWTH, MOST_GROWTH)]
    return rows


def busy(smelt: Path, top: Path) -> list[Row]:
    if "SMELT_CORPUS" not in os.environ:
        print("Skipped: SMELT_CORPUS is not set")
        return []
    folder = top / "corpus"
    folder.mkdir(exist_ok=True)
    (folder / "smelt.toml").write_text(f"source = {json.dumps(os.environ['SMELT_CORPUS'])}")
    runs = []
    for _ in range(5):
        for name in [".smelt", "game"]:
            shutil.rmtree(folder / name, ignore_errors=True)
        runs.append(measure(smelt, folder, None))
    middle = sorted(runs, key=lambda usage: usage.cpu_seconds / usage.seconds)[len(runs) // 2]
    return [Row("A cold build of the corpus, idle share of two cores",
                f"{middle.cpu_seconds:.2f} s of CPU time in {middle.seconds:.2f} s",
                1 - middle.cpu_seconds / middle.seconds / 2, 0.1, 0.1)]


def main() -> int:
    smelt = Path(sys.argv[1]).resolve()
    os.environ.pop("SMELT_CACHE_DIR", None)
    top = smelt.parent.parent / "bench-projects/scale"
    top.mkdir(parents=True, exist_ok=True)
    benchmarks = {"busy": busy, "growth": growth}
    rows = [row for name in sys.argv[2:] or benchmarks for row in benchmarks[name](smelt, top)]
    print(*rows, sep="\n")
    return int(any(row.figure > row.floor for row in rows))


if __name__ == "__main__":
    sys.exit(main())
