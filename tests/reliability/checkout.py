"""A project on disk, the real program to run in it, and its agent."""

import http.client
import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# Only a hang takes this many seconds, however busy the machine is.
PATIENCE = 90
JOURNAL = "game/.smelt-journal"

Files = dict[str, bytes]
# The messages of each failed pair of an asset and a platform.
Failures = dict[tuple[str, str], list[str]]


def failures_among(reports: list[Any]) -> Failures:
    return {(one["name"], one["platform"]): [diagnostic["message"] for diagnostic in one["diagnostics"]]
            for one in reports if one["result"] == "failed"}


@dataclass
class Run:
    status: int
    json: Any = field(repr=False)
    err: str

    @property
    def failed(self) -> Failures:
        return failures_among((self.json or {}).get("assets", []))


def finish(process: "subprocess.Popen[str]") -> Run:
    try:
        out, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    return Run(process.returncode, json.loads(out) if out and process.returncode >= 0 else None, err)


class Checkout:
    def __init__(self, folder: Path, files: Mapping[str, bytes | str] = {}) -> None:
        self.folder = folder
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith("SMELT_")}
        self.environment |= {"XDG_CONFIG_HOME": str(folder.parent), "TMPDIR": str(folder.parent)}
        self.launcher: list[str] = []
        for name, data in files.items():
            self.write(name, data)

    def write(self, name: str, data: bytes | str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)

    def remove(self, name: str) -> None:
        """A file, or a folder as far as an agent lets it go."""
        path = self.folder / name
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)

    def read(self, top: str = "") -> Files:
        """Every file but the state, the cache and the journal. An agent may be at work."""
        files = {}
        for folder, inner, names in os.walk(self.folder / top):
            if folder == str(self.folder) and ".smelt" in inner:
                inner.remove(".smelt")
            for name in names:
                try:
                    with open(f"{folder}/{name}", "rb", buffering=0) as file:
                        files[f"{folder}/{name}"[len(str(self.folder)) + 1:]] = file.read()
                except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
                    continue
        files.pop(JOURNAL, None)
        return files

    def owners(self) -> dict[str, str]:
        """Each product's asset, by the journal."""
        try:
            texts = (self.folder / JOURNAL).read_text().partition("\n")[2].split("\0")
        except FileNotFoundError:
            return {}
        return {os.path.join("game", folder, product): asset
                for folder, product, asset in zip(texts[0::4], texts[1::4], texts[2::4])}

    def start(self, *words: str, err: int = subprocess.PIPE) -> "subprocess.Popen[str]":
        """In a process group of its own."""
        return subprocess.Popen([*self.launcher, os.environ["SMELT"], *words, "--json", "--quiet"], cwd=self.folder,
                                env=self.environment, text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=err, start_new_session=True)

    def run(self, *words: str) -> Run:
        return finish(self.start(*words))

    def set_clock(self, seconds: int) -> None:
        """Shifts the time that Smelt is told but not files' times, as if the clock was set after they were saved."""
        library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
        self.environment |= {"LD_PRELOAD": str(library) if seconds else "", "FAKETIME": f"{seconds:+}",
                             "NO_FAKE_STAT": "1", "FAKE_UTIME": "0", "DONT_FAKE_MONOTONIC": "1",
                             "FAKETIME_DISABLE_SHM": "1"}


class Agent:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdout
        self.process = process
        self.address = json.loads(process.stdout.readline())

    def call(self, route: str, body: Any = None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.address["port"], timeout=PATIENCE)
        try:
            connection.request("GET" if body is None else "POST", "/api/" + route,
                               None if body is None else json.dumps(body),
                               {"Authorization": "Bearer " + self.address["token"]})
            return json.load(connection.getresponse())
        finally:
            connection.close()

    def updates(self) -> Iterator[Any]:
        """The latest, then each new one for as long as it is worth waiting."""
        update, deadline = self.call("updates"), time.monotonic() + PATIENCE
        yield update
        while time.monotonic() < deadline:
            yield (update := self.call(f"updates?since={update['revision']}"))

    def wait_until(self, holds: Callable[[Any], object]) -> None:
        assert any(holds(update) for update in self.updates()), self.call("updates")


@contextmanager
def watching(checkout: Checkout, *words: str) -> Iterator[Agent]:
    process = checkout.start("watch", *words, err=subprocess.DEVNULL)
    try:
        yield Agent(process)
    finally:
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=PATIENCE)
