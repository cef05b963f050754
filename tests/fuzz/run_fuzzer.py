#!/usr/bin/env python3
"""Runs libFuzzer on each target in turn, and prints what it covered and found. `./dev fuzz` calls this."""

import argparse
import re
import resource
import subprocess
import sys
from pathlib import Path

# A slow or large run is a finding too.
FLAGS = ["-timeout=20", "-rss_limit_mb=2048", "-malloc_limit_mb=1024", "-max_len=32768", "-print_final_stats=1"]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(fuzzer: Path, target: str, sample: bytes, seeds: list[Path], work: Path, seconds: int) -> bool:
    corpus = work / target
    corpus.mkdir(parents=True, exist_ok=True)
    (corpus / "sample").write_bytes(sample)
    log = work / f"{target}.log"
    before = cpu_seconds()
    with log.open("w") as output:
        status = subprocess.run([fuzzer, f"--target={target}", *FLAGS, f"-max_total_time={seconds}",
                                 f"-artifact_prefix={work}/{target}-", corpus, *seeds],
                                stdout=output, stderr=output).returncode
    text = log.read_text(errors="replace")

    def last(pattern: str) -> str:
        return str(["0", *re.findall(pattern, text)][-1])

    runs, edges = int(last(r"executed_units: (\d+)")), int(last(r"cov: (\d+)"))
    verdict = "nothing found" if status == 0 else f"FOUND {last(r'written to (.+)')}, see {log}"
    print(f"{target:13}{cpu_seconds() - before:5.0f} CPU s{runs:11,} runs{edges:8,} edges  {verdict}", flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuzzer", type=Path)
    parser.add_argument("seeds", type=Path)
    parser.add_argument("work", type=Path, help="keeps each target's corpus, log and findings")
    parser.add_argument("targets", nargs="?", default="all", help="with commas between them")
    parser.add_argument("seconds", nargs="?", type=int, default=120, help="for each target")
    options = parser.parse_args()

    listing = subprocess.run([options.fuzzer, "--list"], capture_output=True, text=True, check=True).stdout
    known = {name: rest for name, *rest in (line.split("\t") for line in listing.splitlines())}
    chosen = list(known) if options.targets == "all" else options.targets.split(",")
    if unknown := set(chosen) - set(known):
        parser.error(f"there is no target {min(unknown)}; there are: all, {', '.join(known)}")
    status = 0
    for target in chosen:
        sample, kinds = known[target]
        seeds = [options.seeds / kind for kind in kinds.split()]
        if not fuzz(options.fuzzer, target, bytes.fromhex(sample), seeds, options.work, options.seconds):
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
