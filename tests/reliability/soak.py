#!/usr/bin/env python3
"""The long versions of the reliability tests, on all cores. SMELT names the program."""

import argparse
import os
import subprocess
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from faults import check_corruption, check_crowds, check_kills
from history import check_history

# Short enough to replay and read.
STEPS_PER_HISTORY = 100
ROUNDS_PER_SEED = 50

Trial = Callable[[], Counter[int] | None]


def check_disks(rounds: int) -> None:
    subprocess.run([sys.executable, "-B", "-m", "unittest", "-q", "test_faults.Disks"], cwd=Path(__file__).parent,
                   env=os.environ | {"FULL_DISK_ROUNDS": str(rounds)}, check=True)


def histories(project: str, steps: int, first_seed: int) -> list[Trial]:
    """Every other one has the agent."""
    return [partial(check_history, project, seed, STEPS_PER_HISTORY, seed % 2 == 1)
            for seed in range(first_seed, first_seed + steps // STEPS_PER_HISTORY)]


def rounds(check: Callable[[int, int], None], count: int, first_seed: int) -> list[Trial]:
    return [partial(check, seed, ROUNDS_PER_SEED) for seed in range(first_seed, first_seed + count // ROUNDS_PER_SEED)]


def attempt(trial: Trial) -> Counter[str]:
    try:
        return Counter({f"steps of status {status}": count for status, count in (trial() or {}).items()},
                       **{"trials passed": 1})
    except Exception:
        print(traceback.format_exc(), flush=True)
        return Counter({"trials FAILED": 1})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="histories, dialects, kills, corruption, crowds or disks")
    parser.add_argument("--seed", type=int, default=1000, help="the first of the seeds")
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()

    parts: dict[str, list[Trial]] = {
        "histories": histories("native", given.steps, given.seed),
        "dialects": [trial for project in ("dagor", "source")
                     for trial in histories(project, given.steps // 25, given.seed)],
        "kills": rounds(check_kills, 500, given.seed),
        "corruption": rounds(check_corruption, 200, given.seed),
        "crowds": rounds(check_crowds, 50, given.seed),
        "disks": [partial(check_disks, 100)]}
    if unknown := set(given.parts) - parts.keys():
        parser.error(f"there is no part '{unknown.pop()}'")

    has_failed = False
    with ProcessPoolExecutor(given.jobs) as pool:
        for name in given.parts or parts:
            counts = sum(pool.map(attempt, parts[name]), Counter[str]())
            print(f"{name}:", ", ".join(f"{count} {what}" for what, count in sorted(counts.items())), flush=True)
            has_failed |= "trials FAILED" in counts
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
