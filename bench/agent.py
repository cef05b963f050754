#!/usr/bin/env python3
"""Measures `smelt watch` in a project of 100,000 assets: agent.py SMELT"""

import json
import os
import random
import shutil
import socket
import statistics
import struct
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from builds import Row, make_many_copies, race, resident_bytes, run, time_unchanged

SAVES = 41
IDLE_SECONDS = 10


def new_image() -> bytes:
    """A TGA that no cache has seen."""
    side = 256
    return struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, side, side, 24, 32) + random.randbytes(3 * side * side)


def save_to_notification(smelt: Path, image: Path, game: socket.socket) -> Row:
    heard, converted = [], []
    for _ in range(SAVES):
        time.sleep(0.2)
        pixels = new_image()
        start = time.perf_counter()
        image.write_bytes(pixels)
        with game.accept()[0] as connection:
            if connection.recv(100) != b"saved/image.dds\n":
                sys.exit("the agent announced something else")
        heard.append(time.perf_counter() - start)

        time.sleep(0.2)
        start = time.perf_counter()
        run(smelt, "convert", "--quiet", image, "-o", image.parents[2] / "converted.dds")
        converted.append(time.perf_counter() - start)
    ours, peer = 1000 * statistics.median(heard), 1000 * statistics.median(converted)
    return Row("Save to notification, less `smelt convert`, in ms", f"{ours:.1f} - {peer:.1f}", ours - peer, 30, 30)


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def at_rest(process: int, folder: Path) -> list[Row]:
    contact = json.loads((folder / ".smelt/agent.json").read_text())
    request = urllib.request.Request(f"http://127.0.0.1:{contact['port']}/api/assets",
                                     headers={"Authorization": "Bearer " + contact["token"]})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        listed = len(json.load(answer)["assets"])
    time.sleep(1)
    before = cpu_seconds(process)
    time.sleep(IDLE_SECONDS)
    used = cpu_seconds(process) - before
    return [Row("Idle, share of a core in %", f"{used:.2f} s in {IDLE_SECONDS} s", 100 * used / IDLE_SECONDS, 0.1, 0.1),
            Row("Idle, memory in MB", f"after listing {listed:,} assets", resident_bytes(str(process)) / 1e6, 300, 300)]


def main() -> int:
    smelt = Path(sys.argv[1]).resolve()
    os.environ.pop("SMELT_CACHE_DIR", None)
    folder = smelt.parent.parent / "bench-projects" / "unchanged"
    image = folder / "content/saved/image.tga"
    make_many_copies(smelt, folder)

    with socket.create_server(("127.0.0.1", 0)) as game:
        game.settimeout(60)
        command = [str(smelt), "-C", str(folder), "watch", "--quiet", "--notify", f"127.0.0.1:{game.getsockname()[1]}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as agent:
            try:
                assert agent.stdout and agent.stdout.readline()
                times = time_unchanged(smelt, folder)
                rows = [race("Nothing changed, through the agent, against Ninja", times, 0.1, 0.1)]
                image.parent.mkdir(exist_ok=True)
                image.write_bytes(new_image())
                game.accept()[0].close()
                run(smelt, "-C", folder, "build", "--quiet")
                rows += [save_to_notification(smelt, image, game), *at_rest(agent.pid, folder)]
            finally:
                agent.terminate()
                shutil.rmtree(image.parent, ignore_errors=True)
    print(*rows, sep="\n")
    return int(any(row.figure > row.floor for row in rows))


if __name__ == "__main__":
    sys.exit(main())
