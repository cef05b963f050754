"""Short histories with fixed seeds. `./dev soak` runs long ones."""

import unittest
from dataclasses import replace

from history import check_history, history_of
from sample_projects import NATIVE
from tiny_art import text


class Histories(unittest.TestCase):
    def check(self, project: str, steps: int, with_agent: bool) -> None:
        statuses = check_history(project, 1 + with_agent, steps, with_agent)
        self.assertGreater(statuses[0], steps / 5, "too few steps leave a project that builds")

    def test_every_type(self) -> None:
        self.check("native", 60, with_agent=False)

    def test_every_type_with_the_agent(self) -> None:
        self.check("native", 40, with_agent=True)

    def test_dialects(self) -> None:
        for project in ("dagor", "source"):
            for with_agent in (False, True):
                with self.subTest(project, with_agent=with_agent):
                    self.check(project, 15, with_agent)

    def test_a_stale_product_is_caught(self) -> None:
        """No build tool can know what a program reads in secret."""
        secretive = replace(NATIVE, extras={"content/other.inc": text("")}, files={
            "smelt.toml": text('[[rule]]\nmatch = "**/*.map"\ntype = "command"\nstdout = true\n'
                               'run = ["sh", "-c", "cat content/in/secret.inc; true"]\n'),
            "content/cave.map": text(""),
            "content/in/secret.inc": text("<<#>>")})
        with self.assertRaisesRegex(AssertionError, "cave.map is stale") as caught:
            with history_of(secretive, 1, "this test") as history:
                history.check_build()
                for _ in range(100):
                    history.step(with_agent=False)
        self.assertIn("secret.inc", caught.exception.__notes__[0])
