"""However an editor saved a text file, and whatever it is called, the result is the same."""

import http.client
import http.server
import json
import os
import subprocess
import tempfile
import threading
import unittest
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from text_formats import IMAGE, SAMPLES, Sample

Saving = Callable[[str], bytes]

SAVINGS: dict[str, Saving] = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "all three": lambda text: text.rstrip("\n").replace("\n", "\r\n").encode("utf-8-sig"),
}
WIDE_SAVINGS: dict[str, Saving] = {
    "UTF-16 LE": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}

# These have as many bytes, so products that hold the name keep their layout.
PLAIN_NAME = "quite_plain_one"
FOREIGN_NAME = "ящик 箱 é"


def environment_for(folder: Path) -> dict[str, str]:
    kept = {key: value for key, value in os.environ.items() if not key.startswith("SMELT_")}
    return kept | {"SMELT_RC_DIR": str(folder), "XDG_CONFIG_HOME": str(folder / "config")}


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


@dataclass
class Outcome:
    failed: bool
    products: dict[str, bytes]
    messages: str = field(compare=False)


def build(sample: Sample, savings: dict[str, Saving], name: str = PLAIN_NAME) -> Outcome:
    """Saves the texts that `savings` names in those ways. In the outcome, the name is the plain one."""
    def named(text: str) -> str:
        return text.replace("§§", name.replace(" ", "\\ ")).replace("§", name)

    programs = {"smelt": os.environ["SMELT"], "smelt-rc": os.environ["SMELT_RC"]}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files = sample.others | sample.texts
        for path, data in files.items():
            write(folder / named(path), savings.get(path, str.encode)(named(data)) if isinstance(data, str) else data)
        runs = [subprocess.run([programs.get(program, program), *map(named, words)], cwd=folder, timeout=240,
                               env=environment_for(folder), stdin=subprocess.DEVNULL, capture_output=True)
                for program, *words in sample.commands]
        products = {str(path.relative_to(folder)).replace(name, "§"):
                    path.read_bytes().replace(name.encode(), PLAIN_NAME.encode())
                    for path in (folder / "game").rglob("[!.]*") if path.is_file()}
    return Outcome(any(run.returncode != 0 for run in runs),
                   {path: data for path, data in products.items() if path not in files},
                   b"".join(run.stdout + run.stderr for run in runs).decode(errors="replace"))


class Products(unittest.TestCase):
    expected: dict[str, Outcome]

    @classmethod
    def setUpClass(cls) -> None:
        cls.expected = {sample.title: build(sample, {}) for sample in SAMPLES}

    def expect_the_same(self, sample: Sample, outcome: Outcome, by_size_alone: tuple[str, ...] = ()) -> None:
        def summary(products: dict[str, bytes]) -> dict[str, int]:
            return {path: len(data) if path.endswith(by_size_alone) else hash(data) for path, data in products.items()}

        self.assertFalse(outcome.failed, outcome.messages)
        self.assertEqual(summary(outcome.products), summary(self.expected[sample.title].products), outcome.messages)

    def test_every_text_of_the_samples_matters(self) -> None:
        for sample in SAMPLES:
            expected = self.expected[sample.title]
            for path in sample.texts:
                with self.subTest(sample.title, file=path):
                    self.assertFalse(expected.failed, expected.messages)
                    self.assertNotEqual(build(sample, {path: lambda _: b""}), expected)

    def test_marks_and_line_ends_change_nothing(self) -> None:
        for sample in SAMPLES:
            for way, saving in SAVINGS.items():
                with self.subTest(sample.title, way=way):
                    self.expect_the_same(sample, build(sample, dict.fromkeys(sample.texts, saving)))

    def test_names_may_have_spaces_and_any_script(self) -> None:
        for sample in SAMPLES:
            with self.subTest(sample.title):
                self.expect_the_same(sample, build(sample, {}, FOREIGN_NAME), sample.recoding_names)

    def test_utf16_is_read_or_refused_by_name(self) -> None:
        for sample in SAMPLES:
            for path in sample.texts:
                for way, saving in WIDE_SAVINGS.items():
                    with self.subTest(sample.title, file=path, way=way):
                        outcome = build(sample, {path: saving})
                        if outcome != self.expected[sample.title]:
                            self.assertTrue(outcome.failed, outcome.messages)
                            self.assertIn("UTF-16", outcome.messages)


class TextsThatMakeNoProduct(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        write(self.folder / "smelt.toml", b"")
        write(self.folder / f"content/{FOREIGN_NAME}.tga", IMAGE)

    def smelt(self, *words: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([os.environ["SMELT"], *words], cwd=self.folder, env=environment_for(self.folder),
                              capture_output=True, text=True, timeout=240)

    def test_credentials(self) -> None:
        tokens: set[str] = set()

        class EmptyCache(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                tokens.add(self.headers["Authorization"])
                self.send_error(404)

            def log_message(self, *_: object) -> None:
                pass

        server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), EmptyCache))
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        self.addCleanup(server.shutdown)
        for number, (way, saving) in enumerate((SAVINGS | WIDE_SAVINGS).items()):
            with self.subTest(way):
                write(self.folder / "smelt.toml",
                      f"[remote]\ncache = 'http://127.0.0.1:{server.server_port}'\nread_only = true\n".encode())
                write(self.folder / "config/smelt/credentials.toml", saving(f'["127.0.0.1"]\ntoken = "t{number}"\n'))
                result = self.smelt("build", "--set", f"max_size={number + 1}", "--set", "format=rgba8")
                if way in SAVINGS:
                    self.assertIn(f"Bearer t{number}", tokens, result.stderr)
                else:
                    self.assertRegex(result.stderr, "credentials.toml.*UTF-16")

    def test_gitignore(self) -> None:
        for way, saving in SAVINGS.items():
            with self.subTest(way):
                write(self.folder / ".gitignore", saving("/game/\nnotes\n"))
                self.assertEqual(self.smelt("init").returncode, 0)
                lines = (self.folder / ".gitignore").read_text("utf-8-sig").splitlines()
                self.assertEqual((lines[:2], lines.count("/game/")), (["/game/", "notes"], 1))
                self.assertIn("/.smelt/", lines)

    def test_requests_to_the_agent(self) -> None:
        agent = self.enterContext(subprocess.Popen([os.environ["SMELT"], "watch", "--json", "-q"], cwd=self.folder,
                                                   env=environment_for(self.folder), stdout=subprocess.PIPE))
        self.addCleanup(agent.terminate)
        assert agent.stdout
        address = json.loads(agent.stdout.readline())
        self.assertEqual(self.smelt("build").returncode, 0)
        for way, saving in (SAVINGS | WIDE_SAVINGS).items():
            with self.subTest(way):
                connection = http.client.HTTPConnection("127.0.0.1", address["port"], timeout=240)
                self.addCleanup(connection.close)
                connection.request("POST", "/api/preview", saving(f'{{\n"name": "{FOREIGN_NAME}.tga"\n}}\n'),
                                   {"Authorization": "Bearer " + address["token"]})
                answer = json.load(connection.getresponse())
                if way in SAVINGS:
                    self.assertEqual(answer["texture"]["width"], 8)
                else:
                    self.assertIn("UTF-16", answer["error"]["message"])
