"""Completions, typed into real shells, and the manual page."""

import json
import os
import pty
import re
import select
import subprocess

from installations import ENVIRONMENT, SMELT, InFolder, run

# What is typed before a tab, and the words that the line then has.
COMPLETIONS = {
    "bu": "build", "--vers": "--version", "build --dry": "build --dry-run", "-C art -q bu": "-C art -q build",
    "-C art watch --po --not": "-C art watch --po --notify", "build --platform an": "build --platform android",
    "build --platform=an": "build --platform=android", "build --set max_si": "build --set max_size=",
    "stats --by fo": "stats --by folder", "convert --preset cu": "convert --preset cutout",
    "options sh": "options shader", "generate fi": "generate fish", "dump ro": "dump rock.png",
    "build rock.png --fo": "build rock.png --force", "build -j ro": "build -j ro",
    "clean --fo": "clean --fo", "unpack --output a": "unpack --output art"}


class Shells(InFolder):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "art").mkdir()
        for name in ["rock.png", "axe.png"]:
            (self.folder / name).touch()

    def generate(self, what: str, name: str) -> str:
        (self.folder / name).write_text(run(SMELT, "generate", what))
        return name

    def expect_completions(self, shell: list[str], set_up: str) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = subprocess.Popen(["setsid", "--ctty", *shell], stdin=theirs, stdout=theirs, stderr=theirs,
                                   cwd=self.folder, env=ENVIRONMENT | {"HOME": str(self.folder), "TERM": "xterm"})
        os.close(theirs)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

        def enter(line: str) -> str:
            os.write(ours, f"{line}\n".encode())
            shown = ""
            while not (ran := re.search(r"<ran (.*)>.*ready:", shown, re.DOTALL)):
                self.assertTrue(select.select([ours], [], [], 120)[0], shown)
                shown += os.read(ours, 4096).decode(errors="replace")
            return ran[1].split(">")[0]

        enter(f"{set_up}; smelt() {{ printf '<%s %s>\\n' ran \"$*\"; }}; PS1=rea'dy: '; smelt")
        self.assertEqual({typed: enter(f"smelt {typed}\t").rstrip("/") for typed in COMPLETIONS}, COMPLETIONS)

    def test_bash(self) -> None:
        self.expect_completions(["bash", "--norc"], "source ./" + self.generate("bash", "completions"))

    def test_zsh(self) -> None:
        self.generate("zsh", "_smelt")
        self.expect_completions(["zsh", "--no-rcs"], "fpath=($PWD $fpath); autoload compinit; compinit -u -D")

    def test_fish(self) -> None:
        script = self.generate("fish", "smelt.fish")
        for typed, wanted in COMPLETIONS.items():
            code = f"function smelt; end; source {script}; complete -C 'smelt {typed}'"
            offers = run("fish", "--no-config", "-c", code, folder=self.folder, HOME=str(self.folder / ".home"))
            words = [line.split("\t")[0].rstrip("/") for line in offers.splitlines()]
            start = typed.split()[-1]
            self.assertEqual([word for word in words if word.startswith(start)] or [start], wanted.split()[-1:], typed)

    def test_the_manual_is_sound_and_has_every_command_with_its_flags(self) -> None:
        page = self.folder / self.generate("manual", "smelt.1")
        self.assertEqual(run("mandoc", "-Tlint", "-Werror", page), "")
        text = re.sub(".\b", "", run("mandoc", "-Tascii", page))
        common = text.split("\nCOMMANDS\n")[0]
        commands = re.findall(r"^  (\w+) ", run(SMELT, "--help").split("Commands:")[1], re.MULTILINE)
        self.assertGreater(len(commands), 15)
        for command in commands:
            section = re.split(r"\n   smelt ", re.split(rf"\n   smelt {command}\b", text)[1])[0]
            for flag in re.findall(r"^  (?:-\w,)?(-[-\w]+)", run(SMELT, command, "--help"), re.MULTILINE):
                self.assertIn(flag, section + common, command)

    def test_json_wraps_a_text(self) -> None:
        self.assertEqual(json.loads(run(SMELT, "generate", "fish", "--json")), {"text": run(SMELT, "generate", "fish")})
