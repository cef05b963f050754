"""What every way of installing Smelt must be able to do, far from the checkout."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
SMELT = Path(os.environ["SMELT"])
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("SMELT")}


def attempt(*words: str | Path, folder: Path = Path("/"), **variables: str) -> tuple[int, str]:
    result = subprocess.run(words, cwd=folder, env=ENVIRONMENT | variables, text=True, check=False,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return result.returncode, result.stdout


def run(*words: str | Path, folder: Path = Path("/"), **variables: str) -> str:
    status, output = attempt(*words, folder=folder, **variables)
    assert status == 0, f"{words} gave {status}:\n{output}"
    return output


def copy_demo(folder: Path) -> Path:
    shutil.copytree(CHECKOUT / "examples/crates/content", folder / "content")
    shutil.copy(CHECKOUT / "examples/crates/smelt.toml", folder)
    return folder


def files_in(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def expect_working(self, prefix: Path) -> None:
        """It builds the demo as the checkout's program does, and shows its browser."""
        products = []
        for name, program in {"installed": prefix / "bin/smelt", "checkout": SMELT}.items():
            project = copy_demo(self.folder / name)
            run(program, "build", "--werror", folder=project)
            products.append(files_in(project / "game/pc"))
        self.assertIn(Path("robot.mesh"), products[0])
        self.assertTrue(products[0] == products[1], "the products differ")
        self.assertIn("Resource Compiler", run(prefix / "bin/smelt-rc", "/version", folder=self.folder))
        run("node", "--import", "tsx", "--test", "tests/installed.ts", folder=CHECKOUT / "web",
            SMELT=str(prefix / "bin/smelt"))

        for name in ["man/man1/smelt.1.gz", "bash-completion/completions/smelt", "zsh/vendor-completions/_smelt",
                     "fish/vendor_completions.d/smelt.fish", "smelt/schemas/project.schema.json",
                     "smelt/schemas/folder.schema.json", "smelt/schemas/asset.schema.json",
                     "doc/smelt/docs/install.md", "doc/smelt/licenses/three"]:
            self.assertGreater((prefix / "share" / name).stat().st_size, 500, name)
