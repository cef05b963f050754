"""The JSON Schemas, judged by python3-jsonschema, against what Smelt itself accepts."""

import functools
import json
import re
import shutil
import tomllib
from pathlib import Path
from typing import Any

from installations import CHECKOUT, SMELT, InFolder, attempt, run
from jsonschema import Draft7Validator  # type: ignore[import]

PROJECT, FOLDER, ASSET = "smelt.toml", "content/.smelt.toml", "content/a.png.asset"
RULE = "[[rule]]\nmatch = '*'\n"
SOURCE = "dialect = 'source'\n"

RIGHT = {
    PROJECT: [
        "", "platforms = 'android'", "[limits]\nseconds = 0.5\ncache_mb = 100", "[import]\non_clash = 'Skip'",
        "[remote]\nread_only = true\njobs = 4\nproperties = { OSFamily = 'linux' }",
        "[platform.deck]\nlike = 'pc'\nmax_size = 512", "[preset.a]\nlike = 'color'\nplatform.ios.quality = 'best'",
        RULE + "format = 'BC1 | bc3'", RULE + "type = 'Texture'\npack = 'ui'", RULE + "container = 'opus'",
        "[[rule]]\nregex = '(.*)@(.*)x'\nmax_size = '$2'\nplatform.ios.mips = '$1'",
        RULE + "type = 'model'\nlod_ratios = 0.5\n[[rule.clip]]\nname = 'walk'",
        SOURCE + "studiomdl = ['wine', 'a.exe']\nmaretf = true\n[vtfOptions]\nversion = 7.4",
        SOURCE + "maretf = 'tools/maretf'\n[after_convert]\ntexture = ['tell', '$(Name)']"],
    FOLDER: ["inherit = false\npack = 'ui'\nexport = false", RULE + "preset = 'ui'\ncontinue = true"],
    ASSET: ["id = 'a'\npreset = 'normal'\nplatform.android.max_size = 64", "ignore = true"]}

WRONG = {
    PROJECT: [
        "sorce = 'art'", "platforms = 3", "dialect = 'unreal'", "[limits]\nseconds = 0", "[limits]\nminutes = 1",
        "[import]\non_clash = 'merge'", "[remote]\njobs = 0", "[remote]\ntoken = 'a'", "[remote.properties]\na = 1",
        "[platform.deck]\nmax_sise = 1", "[preset.a]\ntype = 'sound'\nmips = false", "[rule]\nmatch = '*'",
        "[[rule]]\ntype = 'copy'", RULE + "regex = 'a'", RULE + "type = 'textur'", RULE + "format = 'bc1|bc9'",
        RULE + "max_size = '64'", RULE + "max_size = '$1'", RULE + "max_size = 0", RULE + "max_size = 1.5",
        RULE + "type = 'texture'\ncontainer = 'opus'", RULE + "preset = 'ui'\nlod_ratios = [0.5]",
        RULE + "platform.ios.quality = 'good'", RULE + "type = 'model'\n[[rule.clip]]\nnaem = 'walk'",
        "[[rule]]\nregex = 'a'\nmax_size = 'big'", "sync_times = true", SOURCE + RULE, SOURCE + "sync_times = 1",
        SOURCE + "[vtfOptions]\nversion = '9.9'", SOURCE + "[after_convert]\nsound = 'a'"],
    FOLDER: ["max_size = 64", "inherit = 'no'", "[preset.a]", RULE + "mips = 3"],
    ASSET: ["match = '*'", "id = 3", "type = 'copy'\nmips = false", "[platform]\nmax_size = 64"]}


def schema_for(file: str, folder: Path) -> Any:
    kind = "asset" if file.endswith(".asset") else "folder" if file.endswith(".smelt.toml") else "project"
    return validator(kind, folder)


@functools.cache
def validator(kind: str, folder: Path) -> Any:
    schema = json.loads(run(SMELT, "generate", f"{kind}-schema", folder=folder))
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def faults(file: str, text: str, folder: Path = Path("/")) -> list[str]:
    return [fault.message for fault in schema_for(file, folder).iter_errors(tomllib.loads(text))]


class Schemas(InFolder):
    def smelt_accepts(self, file: str, text: str) -> bool:
        shutil.rmtree(self.folder / "content", ignore_errors=True)
        (self.folder / "content").mkdir()
        for name, content in {PROJECT: "", file: text}.items():
            (self.folder / name).write_text(content)
        if file == ASSET:
            (self.folder / "content/a.png").touch()
        return attempt(SMELT, "status", folder=self.folder)[0] == 0

    def test_they_agree_with_smelt_on_what_is_right_and_what_is_a_mistake(self) -> None:
        for is_right, cases in {True: RIGHT, False: WRONG}.items():
            for file, text in [(file, text) for file, texts in cases.items() for text in texts]:
                with self.subTest(file=file, text=text):
                    self.assertEqual(self.smelt_accepts(file, text), is_right)
                    self.assertEqual(not faults(file, text), is_right, faults(file, text))

    def test_the_examples_and_the_built_in_rules_are_valid(self) -> None:
        files = [path for pattern in ["*smelt.toml", "*.asset"] for path in (CHECKOUT / "examples").rglob(pattern)]
        self.assertGreaterEqual(len(files), 5)
        for path in [*files, CHECKOUT / "src/project/built_in.toml"]:
            self.assertEqual(faults(path.name, path.read_text()), [], path)

    def test_the_docs_rules_are_valid(self) -> None:
        blocks = [block for page in (CHECKOUT / "docs").glob("*.md") if page.name != "plugins.md"
                  for block in re.findall(r"```toml\n(.*?)```", page.read_text(), re.DOTALL) if "[[rule]]" in block]
        self.assertGreaterEqual(len(blocks), 5)
        for block in blocks:
            self.assertEqual(faults(PROJECT, block), [], block)

    def test_what_smelt_writes_is_valid(self) -> None:
        run(SMELT, "init", folder=self.folder)
        run(SMELT, "import", CHECKOUT / "examples/crates/content/robot.glb", folder=self.folder)
        files = list(self.folder.rglob("*.asset"))
        self.assertGreaterEqual(len(files), 3)
        for path in files:
            self.assertEqual(faults(path.name, path.read_text()), [], path)

    def test_every_setting_is_there_with_its_default(self) -> None:
        for kind in json.loads(run(SMELT, "options", "--json"))["types"]:
            defaults = {option["name"]: option["default"] for option in kind["options"]}
            schema_for(ASSET, Path("/")).validate(defaults | {"type": kind["type"]})

    def test_inside_a_project_they_know_its_plugins(self) -> None:
        sources = [CHECKOUT / "examples/plugin" / name for name in ["plugin.c", "boxes.c", "qoi.c", "strings.c"]]
        run("cc", "-shared", "-fPIC", f"-I{CHECKOUT}/include", *sources, "-o", self.folder / "studio.so")
        (self.folder / PROJECT).write_text("plugins = 'studio.so'")
        self.assertNotEqual(faults(ASSET, "type = 'strings'"), [])
        self.assertEqual(faults(ASSET, "type = 'strings'", self.folder), [])
