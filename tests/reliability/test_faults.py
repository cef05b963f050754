"""Kills, damage, crowds, full and read-only disks, and files that are none."""

import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from checkout import PATIENCE, Checkout, watching
from faults import Witness, check_corruption, check_crowds, check_kills, faulty_history
from sample_projects import SAMPLES
from tiny_art import Dials

IN_NAMESPACE = "SMELT_TEST_HAS_OWN_MOUNTS"


class Faults(unittest.TestCase):
    def test_kills(self) -> None:
        check_kills(seed=1, kills=20)

    def test_corruption(self) -> None:
        check_corruption(seed=1, rounds=20)

    def test_a_state_whose_damage_shows_on_writing_and_then_the_journal(self) -> None:
        check_corruption(seed=1002, rounds=24)

    def test_two_builds_and_gc(self) -> None:
        check_crowds(seed=1, rounds=4)

    def test_link_loops_and_named_pipes(self) -> None:
        for project, top, pipes in [("native", "content", "a.png a.map a.txt footer.inc a.material"),
                                    ("dagor", "develop/assets", "a.tga a.tex.blk"),
                                    ("source", "content/depot", "materialsrc/a.tga a.mca a.qc a.vmt")]:
            with self.subTest(project), tempfile.TemporaryDirectory() as scratch:
                files = {name: make(Dials()) for name, make in SAMPLES[project].files.items()}
                checkout = Checkout(Path(scratch, "project"), files)
                self.assertEqual(checkout.run("build").status, 0)
                products = checkout.read("game")

                links = {"self.tga": "self.tga", "ping": "pong", "pong": "ping", "here": ".", "x/up": "..",
                         "x/y": "../y", "y/x": "../x"}
                links |= {f"web{one}/to{other}": f"../web{other}" for one in range(12) for other in range(12)}
                for name in [*links, *pipes.split()]:
                    (path := checkout.folder / top / name).parent.mkdir(exist_ok=True)
                    path.symlink_to(links[name]) if name in links else os.mkfifo(path)
                run = checkout.run("build")
                self.assertEqual(run.status, 1, run)
                self.assertIn("not a regular file", run.err)
                self.assertEqual(checkout.read("game"), products)
                self.assertEqual(checkout.run("status").status, 0)
                for flag in ["", "--poll"]:
                    with watching(checkout, *flag.split()) as agent:
                        agent.wait_until(lambda update: update["failed"])

                for settings in ["x/.smelt.toml", "x/.folder.blk", "b.png.asset"]:
                    os.mkfifo(checkout.folder / top / settings)
                    self.assertIn(checkout.run("build").status, (1, 2))


@contextmanager
def mounted(folder: Path, *words: str) -> Iterator[None]:
    subprocess.run(["mount", *words, folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(path: Path, spare: int) -> None:
    """Leaves so many bytes free on its disk."""
    disk = os.statvfs(path.parent)
    path.write_bytes(bytes(max(0, disk.f_bavail * disk.f_frsize - spare)))


class Disks(unittest.TestCase):
    """These mount, so each runs itself again in a mount namespace of its own."""

    def has_own_mounts(self) -> bool:
        if IN_NAMESPACE in os.environ:
            return True
        unshare = ["unshare", "--map-root-user", "--mount"]
        if subprocess.run([*unshare, "mount", "-t", "tmpfs", "none", tempfile.gettempdir()]).returncode != 0:
            self.skipTest("this system allows no private mounts")
        run = subprocess.run([*unshare, sys.executable, "-B", "-m", "unittest", self.id()], text=True,
                             env=os.environ | {IN_NAMESPACE: "1"}, stderr=subprocess.PIPE, timeout=PATIENCE * 8)
        self.assertEqual(run.returncode, 0, run.stderr)
        return False

    def test_a_full_disk(self) -> None:
        if not self.has_own_mounts():
            return
        rounds, refusals = int(os.environ.get("FULL_DISK_ROUNDS", 15)), 0
        with faulty_history(1, "full disks") as history:
            checkout, chance, witness = history.checkout, history.chance, Witness(history)
            with mounted(checkout.folder, "-t", "tmpfs", "-o", "size=8m", "none"):
                for name, data in history.editor.sources().items():
                    checkout.write(name, data)
                for _ in range(rounds):
                    witness.change_sources()
                    gone = chance.choice(["nothing", "game", "game/pc", ".smelt", ".smelt/cache"])
                    checkout.remove(gone)
                    checkout.write(".smelt/filler", "")
                    fill(checkout.folder / ".smelt/filler", spare := 4096 * chance.randrange(chance.choice([4, 40])))
                    history.log[-1] += f"; delete {gone}; build with {spare} bytes free"

                    run = checkout.run("build")
                    self.assertIn(run.status, (0, 1), run)
                    self.assertTrue(run.status == 0 or "no space left" in run.err or "disk is full" in run.err, run)
                    refusals += run.status
                    witness.check()
                    if run.status == 0:
                        self.assertEqual(history.judge.faults(checkout, history.editor.sources(), {}, []), [])
                    checkout.remove(".smelt/filler")
                    if chance.random() < 0.5:
                        witness.change_sources()
                    history.check_build()
        self.assertGreater(refusals, rounds / 3)

    def test_a_read_only_output(self) -> None:
        if not self.has_own_mounts():
            return
        with faulty_history(2, "read-only outputs") as history:
            checkout, witness = history.checkout, Witness(history)
            history.check_build()
            refusals = 0
            for name in ["game", "game/pc", "."] * 3:
                for _ in range(3):
                    witness.change_sources()
                products, folder = checkout.read(name), checkout.folder / name
                if not folder.exists():
                    continue
                with mounted(folder, "--bind", "-o", "ro", str(folder)):
                    run = checkout.run("build")
                self.assertIn(run.status, (0, 1), run)
                self.assertTrue(run.status == 0 or "read-only file system" in run.err, run)
                refusals += run.status
                self.assertEqual(checkout.read(name), products)
                history.check_build()
            self.assertGreater(refusals, 3)

    def test_the_agent_outlasts_a_full_disk(self) -> None:
        if not self.has_own_mounts():
            return
        with tempfile.TemporaryDirectory() as disk, mounted(Path(disk), "-t", "tmpfs", "-o", "size=1m", "none"):
            checkout = Checkout(Path(disk, "project"), {"smelt.toml": '[[rule]]\nmatch = "*"\ntype = "copy"\n',
                                                        "content/a": "old"})
            with watching(checkout) as agent:
                self.assertEqual(checkout.run("build").status, 0)
                fill(Path(disk, "filler"), 0)
                with open(checkout.folder / "content/a", "r+") as file:
                    file.write("new")
                agent.wait_until(lambda update: update["problem"])
                Path(disk, "filler").unlink()
                agent.wait_until(lambda update: checkout.read("game") == {"game/pc/a": b"new"})
