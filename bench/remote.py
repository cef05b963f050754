#!/usr/bin/env python3
"""Measures the team cache and the farm on the corpus, with the tests' servers. `./dev bench remote` runs it."""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from builds import best_times, race, run
from servers import bazel_worker, compile_bazel_worker, nginx

SMELT = os.environ["SMELT"]


def make_checkout(folder: Path, remote: str = "") -> Path:
    for kind in ["textures", "models", "mocap", "audio"]:
        shutil.copytree(Path(os.environ["SMELT_CORPUS"], kind), folder / "content" / kind)
    (folder / "smelt.toml").write_text("[remote]\n" + remote)
    return folder


def build(folder: Path, *words: str) -> Any:
    command = [SMELT, "-C", str(folder), "build", "--json", *words]
    return json.loads(subprocess.run(command, capture_output=True).stdout)


def measure_cache(top: Path) -> bool:
    with nginx(top / "nginx") as server:
        url = f"http://127.0.0.1:{server.port}"
        build(make_checkout(top / "first", f"cache = '{url}'"))
        second = make_checkout(top / "second", f"cache = '{url}'")
        log = top / "nginx/access.log"
        uploading = len(log.read_text())
        build(second)
        names = sorted({line.split()[6] for line in log.read_text()[uploading:].splitlines()})
        (top / "list").write_text("".join(f"url = {url}{name}\noutput = {top}/got{name}\n" for name in names))
        sources = [path for path in (second / "content").rglob("*") if path.is_file()]

        def forget() -> None:
            for folder in [second / ".smelt", second / "game", top / "got"]:
                shutil.rmtree(folder, ignore_errors=True)
            os.sync()

        def fetch() -> None:
            if build(second)["built"] > 0:
                raise RuntimeError("the second checkout compiled something")

        def download_and_hash() -> None:
            run("curl", "--no-progress-meter", "--fail", "--create-dirs", "--config", top / "list")
            run("openssl", "sha256", *sources)

        size = sum((top / "nginx/data" / name[1:]).stat().st_size for name in names) / 1e6
        times = best_times(fetch, download_and_hash, before=forget)
        row = race(f"A second checkout, {len(names)} files of {size:.0f} MB, against curl and openssl", times, 2, 2)
    print(row)
    return row.figure <= row.floor


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_farm(top: Path) -> None:
    def timed(folder: Path, *words: str) -> tuple[Any, float, float]:
        start, cpu = time.perf_counter(), cpu_seconds()
        return build(folder, *words), time.perf_counter() - start, cpu_seconds() - cpu

    local, local_wall, _ = timed(make_checkout(top / "local"), "-j1")
    with bazel_worker(compile_bazel_worker(top / "bazel"), top / "worker") as worker:
        settings = f"execute = 'grpc://127.0.0.1:{worker.port}'\nworker = '{SMELT}'\nlocal = false\njobs = 1"
        farmed, wall, cpu = timed(make_checkout(top / "farmed", settings))
    assets, remote = local["built"], farmed["remote"]
    print(f"The farm, one action at a time: {remote['built']} of {assets} assets in {remote['executions']} runs\n"
          f"  compiling here: {local_wall / assets:.3f} s an asset\n"
          f"  on the farm: {wall / assets:.3f} s an asset, which adds "
          f"{(wall - local_wall) / remote['executions'] * 1e3:.0f} ms to each run\n"
          f"  smelt's own CPU time: {cpu / assets * 1e3:.1f} ms an asset\n"
          f"  up: {remote['uploaded_bytes'] / assets / 1e6:.2f} MB an asset; "
          f"down: {remote['downloaded_bytes'] / assets / 1e6:.2f} MB")


def main() -> int:
    with tempfile.TemporaryDirectory() as top:
        holds = measure_cache(Path(top))
        measure_farm(Path(top))
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
