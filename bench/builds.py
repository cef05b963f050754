#!/usr/bin/env python3
"""Measures whole builds beside a peer in the same run: builds.py SMELT [ROW...]

Projects are kept beside the executable's folder, in bench-projects/, so only the first run pays for making them.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 9


@dataclass
class Row:
    title: str
    ours: float
    peer: float
    floor: float
    goal: float

    def ratio(self) -> float:
        return self.ours / self.peer

    def __str__(self) -> str:
        verdict = "goal met" if self.ratio() <= self.goal else "floor met" if self.ratio() <= self.floor else "MISSED"
        return (f"{self.title}: {self.ours:.3f} s against {self.peer:.3f} s = {self.ratio():.2f}"
                f" (floor {self.floor:.2f}, goal {self.goal:.2f}): {verdict}")


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def best_times(*contenders: Callable[[], object]) -> list[float]:
    """Takes turns, so that a noisy moment hurts all alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(ROUNDS):
        for i, contender in enumerate(contenders):
            start = time.perf_counter()
            contender()
            best[i] = min(best[i], time.perf_counter() - start)
    return best


def unchanged(smelt: Path, folder: Path) -> list[Row]:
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

    def ours() -> None:
        if '"fresh":100000,' not in run(smelt, "-C", folder, "build", "--quiet", "--json"):
            sys.exit("smelt found work to do")

    def ninja() -> None:
        if "no work to do" not in run("ninja", "-C", folder):
            sys.exit("ninja found work to do")

    our_time, peer_time = best_times(ours, ninja)
    return [Row("Nothing changed, 100,000 copies, against Ninja", our_time, peer_time, floor=1, goal=0.5)]


def main() -> int:
    smelt = Path(sys.argv[1]).resolve()
    os.environ.pop("SMELT_CACHE_DIR", None)
    benchmarks = {"unchanged": unchanged}
    missed = False
    for name in sys.argv[2:] or benchmarks:
        for row in benchmarks[name](smelt, smelt.parent.parent / "bench-projects" / name):
            print(row, flush=True)
            missed |= row.ratio() > row.floor
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
