"""Things that go wrong around a build. After each, nothing may be half-written and the next build must be right."""

import os
import random
import signal
import time
from collections import defaultdict
from contextlib import AbstractContextManager, suppress

from checkout import finish
from history import History, history_of
from sample_projects import NATIVE


def faulty_history(seed: int, what: str) -> AbstractContextManager[History]:
    return history_of(NATIVE, seed, f"the seed of these {what} is {seed}")


class Witness:
    """Knows every whole product that there has been a reason to write."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.whole: defaultdict[str, set[bytes]] = defaultdict(set)

    def change_sources(self) -> None:
        """Leaves a project that builds, since then all that a build may write is a clean build's."""
        history = self.history
        history.log.append(history.editor.change())
        while history.clean_status() != 0:
            history.log[-1] += "; " + history.editor.undo()
        self.note()

    def note(self) -> None:
        for name, data in self.history.judge.build(self.history.editor.sources()).products.items():
            self.whole[name].add(data)

    def check(self) -> None:
        files = self.history.checkout.read()
        sources = self.history.editor.sources()
        assert sources.items() <= files.items(), "a source changed"
        for name in files.keys() - sources.keys():
            assert "/.smelt-staging/" in name or files[name] in self.whole[name], f"{name} is half-written"


def check_kills(seed: int, kills: int) -> None:
    """Counts only the kills that catch a build running."""
    with faulty_history(seed, "kills") as history:
        checkout, witness = history.checkout, Witness(history)
        witness.note()
        # Moments depend on the machine, and so get a generator of their own.
        moments, span = random.Random(seed), 0.1
        while kills > 0:
            witness.change_sources()
            for name in history.chance.choice(["", "", "game", "game", ".smelt", "game .smelt"]).split():
                history.log[-1] += f"; delete {name}"
                checkout.remove(name)

            build = checkout.start("build")
            time.sleep(delay := moments.uniform(0, span))
            with suppress(ProcessLookupError):
                moments.choice([os.kill, os.killpg])(build.pid, signal.SIGKILL)
            was_killed = finish(build).status == -signal.SIGKILL
            history.log[-1] += f"; SIGKILL after {delay:.4f} s"
            kills -= was_killed
            # This keeps about three in four kills within the build, and so some at its very end.
            span *= 1.06 if was_killed else 0.85

            witness.check()
            if history.chance.random() < 0.6 or kills == 0:
                history.log[-1] += "; build"
                history.check_build()


def corrupt(data: bytes, chance: random.Random) -> bytes:
    # Most of a database is zeros, where damage does nothing.
    at = chance.choice([i for i, byte in enumerate(data) if byte] or [0])
    if chance.random() < 0.3:
        at = at // 16384 * 16384 + chance.randrange(24)
    size = chance.choice([1, 1, 4, 64, 4096])
    return chance.choice([data[:at], data[:at] + chance.randbytes(size) + data[at + size:],
                          data[:at] + chance.randbytes(size) + data[at + size:],
                          data[:at] + bytes(size) + data[at + size:]])


def check_corruption(seed: int, rounds: int) -> None:
    with faulty_history(seed, "corruptions") as history:
        checkout, chance, witness = history.checkout, history.chance, Witness(history)
        history.check_build()
        for _ in range(rounds):
            witness.change_sources()
            pattern = chance.choice([".smelt/state.db", ".smelt/state.db", ".smelt/cache/blobs/*/*",
                                     ".smelt/cache/**/*", ".smelt/**/*", "game/.smelt-journal"])
            history.log[-1] += f"; corrupt {pattern}"
            damage = random.Random(chance.random())
            for path in sorted(checkout.folder.glob(pattern)):
                if path.is_file():
                    path.write_bytes(corrupt(path.read_bytes(), damage))
            if "cache" in pattern:
                checkout.remove("game/pc")
            history.check_build()


def check_crowds(seed: int, rounds: int) -> None:
    """Two builds and a `gc` that spares nothing start at once."""
    with faulty_history(seed, "crowds") as history:
        checkout, witness = history.checkout, Witness(history)
        for _ in range(rounds):
            witness.change_sources()
            checkout.remove("game/pc")
            # Or else `gc` would take them for a running build's.
            for path in checkout.folder.glob(".smelt/cache/*/*/*"):
                os.utime(path, (1, 1))
            builds = [checkout.start("build"), checkout.start("build")]
            runs = [checkout.run("gc", "--max-size", "0")]
            while any(build.poll() is None for build in builds):
                witness.check()
                runs.append(checkout.run("gc", "--max-size", "0"))
            runs += map(finish, builds)
            assert all(run.status == 0 for run in runs), runs
            assert not (faults := history.judge.faults(checkout, history.editor.sources(), {}, [])), faults
