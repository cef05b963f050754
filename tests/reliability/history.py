#!/usr/bin/env python3
"""Applies a random history to a project, and compares it with a clean build after each step."""

import argparse
import os
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from checkout import Agent, Checkout, failures_among, watching
from clean_build import Judge
from editor import Editor, folders_of
from sample_projects import SAMPLES, Sample


class History:
    def __init__(self, sample: Sample, seed: int, scratch: Path) -> None:
        self.chance = random.Random(seed)
        self.checkout = Checkout(scratch / "project")
        self.editor = Editor(sample, self.checkout, self.chance)
        self.judge = Judge(scratch)
        self.flags: list[str] = []
        self.agent: Agent | None = None
        self.agents = ExitStack()
        self.log: list[str] = []
        # How many steps had each exit status.
        self.statuses: Counter[int] = Counter()

    def clean_status(self) -> int:
        return self.judge.build(self.editor.sources(), *self.flags).run.status

    def check_build(self) -> None:
        self.judge.check_build(self.checkout, self.editor.sources(), self.flags, alone=not self.agent)

    def check_watching(self, agent: Agent) -> None:
        """Waits until the agent has made all right by itself."""
        faults = []
        for update in agent.updates():
            if update["queued"] or update["running"]:
                faults = ["the agent never came to rest"]
                continue
            failed = failures_among(update["failed"])
            faults = self.judge.faults(self.checkout, self.editor.sources(), failed, self.flags)
            faults += [f"the agent says {update['problem']}"] if update["problem"] else []
            if not faults:
                return
        raise AssertionError("\n".join([*faults, f"It lists as failed: {update['failed']}"]))

    def step(self, with_agent: bool) -> None:
        done: list[str] = []
        self.log.append("")
        events: dict[Callable[[], str], int] = {
            self.editor.change: 76, self.damage: 10, self.switch_platform: 3, self.set_clock: 2, self.run_another: 6,
            self.lose_state: 3}
        if self.chance.random() < 0.7:
            while self.clean_status() == 2:
                done.append(self.editor.undo())
        for event in self.chance.choices(list(events), list(events.values()), k=self.chance.choice([1, 1, 1, 2, 3])):
            done.append(event())
            self.log[-1] = "; ".join(done)

        status = self.clean_status()
        self.statuses[status] += 1
        if with_agent and not self.agent and status != 2:
            self.agent = self.agents.enter_context(watching(self.checkout, *self.flags))
        if self.agent and status != 2:
            self.check_watching(self.agent)
        # A command makes the agent look again, which would hide what it had missed, so most steps have none.
        if self.chance.random() < 0.25 or not self.agent:
            self.log[-1] += "; build"
            self.check_build()

    def stop_agent(self) -> None:
        self.agents.close()
        self.agent = None

    def damage(self) -> str:
        kinds = ["delete"] if self.editor.sample.has_sources_among_products else [
            "delete", "overwrite", "overwrite", "empty", "delete the folder of", "delete all that is built with"]
        kind, where = self.chance.choice(kinds), self.chance.random()
        names = sorted(self.judge.build(self.editor.sources(), *self.flags).products)
        if not names:
            return "find nothing to damage"
        name = names[int(where * len(names))]
        if kind in ("overwrite", "empty"):
            with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
                with open(self.checkout.folder / name, "r+b", buffering=0) as file:
                    before = os.fstat(file.fileno())
                    file.write(b"?") if kind == "overwrite" else file.truncate()
                    os.utime(file.fileno(), ns=(before.st_atime_ns, before.st_mtime_ns))
        elif kind == "delete":
            with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
                (self.checkout.folder / name).unlink()
        else:
            self.checkout.remove(folders_of(name)[0 if kind == "delete the folder of" else -1])
        return f"{kind} {name}"

    def switch_platform(self) -> str:
        self.stop_agent()
        platform = self.chance.choice([None, None, *self.editor.sample.platforms])
        self.flags = ["--platform", platform] if platform else []
        return f"switch to {platform or 'the usual platforms'}"

    def set_clock(self) -> str:
        self.stop_agent()
        seconds = self.chance.choice([0, 0, -3600, -86400 * 400])
        self.checkout.set_clock(seconds)
        return f"set the clock to {seconds:+} s"

    def run_another(self) -> str:
        commands = [["build", self.editor.movable()], ["clean"], ["clean", self.editor.movable()],
                    ["gc", "--max-size", "2K"], ["build", "--force"], ["build", "--dry-run"],
                    *(["build", "--platform", platform] for platform in self.editor.sample.platforms[-1:]),
                    ["build", "--set", "max_size=1"]]
        words = self.chance.choice(commands)
        # The agent leaves what another build made until the next change.
        if words[0] == "build" and words[1] not in ("--dry-run", "--platform"):
            self.stop_agent()
        run = self.checkout.run(*words)
        assert run.status in (0, 1, 2), run
        return "smelt " + " ".join(words)

    def lose_state(self) -> str:
        name = self.chance.choice([".smelt/state.db", ".smelt/cache", ".smelt/cache/blobs", ".smelt"])
        self.stop_agent()
        self.checkout.remove(name)
        return f"delete {name}"


@contextmanager
def history_of(sample: Sample, seed: int, replay: str, keep: bool = False) -> Iterator[History]:
    """Adds the history, and how to replay it, to a failure."""
    with ExitStack() as stack:
        scratch = tempfile.mkdtemp() if keep else stack.enter_context(tempfile.TemporaryDirectory())
        history = History(sample, seed, Path(scratch))
        stack.callback(history.stop_agent)
        try:
            yield history
        except Exception as failure:
            failure.add_note("\n".join([*(f"{at + 1:4} {line}" for at, line in enumerate(history.log)),
                                        f"It is kept in {scratch}" if keep else f"To replay it: {replay}"]))
            raise


def check_history(project: str, seed: int, steps: int, with_agent: bool, keep: bool = False) -> Counter[int]:
    replay = f"SMELT={os.environ['SMELT']} {__file__} {project} {seed} {steps} --keep" + " --agent" * with_agent
    with history_of(SAMPLES[project], seed, replay, keep) as history:
        history.check_build()
        for _ in range(steps):
            history.step(with_agent)
        return history.statuses


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", choices=SAMPLES)
    parser.add_argument("seed", type=int)
    parser.add_argument("steps", type=int)
    parser.add_argument("--agent", action="store_true")
    parser.add_argument("--keep", action="store_true", help="leave the project's folder")
    given = parser.parse_args()
    print("Steps by exit status:", dict(check_history(given.project, given.seed, given.steps, given.agent, given.keep)))
