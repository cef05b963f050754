"""Each fault that the histories and their like have found, in its smallest form."""

import os
import signal
import sqlite3
import tempfile
import time
import unittest
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from checkout import JOURNAL, PATIENCE, Agent, Checkout, watching
from sample_projects import SOURCE
from tiny_art import Dials, skin_buffer, skinned_gltf

COPY = '[[rule]]\nmatch = "**/*.txt"\ntype = "copy"\n'
# A list requires the assets that it names.
LISTS = """
build("*.list"):from("$1.names"):using(function(asset, inputs)
  for name in inputs[1]:gmatch("%S+") do asset:start(name) end
  return inputs[1]
end)
build("*.out"):from("$1.in")
"""


def command(match: str, run: str, more: str = "") -> str:
    return f'[[rule]]\nmatch = "{match}"\ntype = "command"\nrun = {run}\nstdout = true\n{more}\n'


def named(source: str, name: str) -> str:
    return f'[[rule]]\nmatch = "{source}"\ntype = "copy"\nname = "{name}"\n'


class Case(unittest.TestCase):
    def start_with(self, files: dict[str, str]) -> Checkout:
        self.checkout = Checkout(Path(self.enterContext(tempfile.TemporaryDirectory()), "project"), files)
        return self.checkout

    def products(self) -> dict[str, str]:
        return {name.removeprefix("game/pc/"): data.decode("latin-1")
                for name, data in self.checkout.read("game").items()}

    def expect_build(self, products: dict[str, str], failed: list[str] = []) -> str:
        run = self.checkout.run("build")
        self.assertEqual((run.status, sorted(name for name, _ in run.failed)), (1 if failed else 0, failed), run)
        self.assertEqual(self.products(), products)
        return run.err


class Names(Case):
    def test_a_file_and_a_folder_of_one_name_clash_whichever_came_first(self) -> None:
        sources = {"content/a.txt": "file", "content/X.bin/b.txt": "inner"}
        products = [{"x.bin": "file"}, {"X.bin/b.txt": "inner"}]
        for first, second in [(0, 1), (1, 0)]:
            names = list(sources)
            checkout = self.start_with({"smelt.toml": named("a.txt", "x.bin") + COPY,
                                        names[first]: sources[names[first]]})
            self.expect_build(products[first])
            checkout.write(names[second], sources[names[second]])
            said = self.expect_build({}, ["X.bin/b.txt", "x.bin"])
            self.assertIn("both make 'x.bin', as a file and as a folder", said)
            checkout.remove(names[first])
            self.expect_build(products[second])

    def test_files_and_folders_can_trade_names_in_one_build(self) -> None:
        def rules(one: str, other: str) -> str:
            return "".join(command(source, '["cat", "$(Input)"]', f'outputs = ["{name}"]')
                           for source, name in [("a", one), ("b", other)])
        checkout = self.start_with({"smelt.toml": rules("x", "y"), "content/a": "a", "content/b": "b"})
        self.expect_build({"x": "a", "y": "b"})
        checkout.write("smelt.toml", rules("y/a", "x/b"))
        self.expect_build({"y/a": "a", "x/b": "b"})

        # Products that change hands wait for the end of the build, when nothing can be compiled any more.
        for blob in checkout.folder.glob(".smelt/cache/blobs/*/*"):
            blob.write_text("?")
        checkout.write("smelt.toml", rules("x", "y"))
        self.expect_build({"x": "a", "y": "b"})

    def test_a_tool_depends_on_the_letter_case_of_what_it_reads(self) -> None:
        checkout = self.start_with({"smelt.toml": command("a", '["sh", "tool.sh"]'), "tool.sh": "echo hi",
                                    "content/a": ""})
        self.expect_build({"a": "hi\n"})
        os.rename(checkout.folder / "tool.sh", checkout.folder / "Tool.sh")
        self.expect_build({"a": "hi\n"}, ["a"])

    def test_so_does_a_processor_that_opens_a_file(self) -> None:
        checkout = self.start_with({"extra": "", "smelt.lua": """
            build("a"):using(function() return io.open("extra") and "with" or "without" end)
            start("a")"""})
        self.expect_build({"a": "with"})
        os.rename(checkout.folder / "extra", checkout.folder / "Extra")
        self.expect_build({"a": "without"})


class Leftovers(Case):
    def setUp(self) -> None:
        self.start_with({"smelt.toml": COPY, "content/a.txt": "a", "content/b.txt": "b"})
        self.expect_build({"a.txt": "a", "b.txt": "b"})

    def alter_state(self, sql: str) -> None:
        with closing(sqlite3.connect(self.checkout.folder / ".smelt/state.db")) as state:
            state.executescript(sql)

    def test_staged_files_go_even_if_all_is_fresh(self) -> None:
        self.checkout.write("game/pc/.smelt-staging/half", "")
        self.checkout.write("game/.smelt-staging/half", "")
        self.expect_build({"a.txt": "a", "b.txt": "b"})

    def test_empty_folders_make_way_for_a_product_and_others_do_not(self) -> None:
        (self.checkout.folder / "game/pc/c.txt/inner").mkdir(parents=True)
        self.checkout.write("game/pc/d.txt/mine", "mine")
        self.checkout.write("content/c.txt", "c")
        self.checkout.write("content/d.txt", "d")
        said = self.expect_build({"a.txt": "a", "b.txt": "b", "c.txt": "c", "d.txt/mine": "mine"}, ["d.txt"])
        self.assertIn("is in the way", said)

    def test_the_journal_makes_up_for_records_that_vanish(self) -> None:
        self.alter_state("DELETE FROM records")
        self.checkout.write("content/a.txt", "new")
        self.checkout.remove("content/b.txt")
        self.expect_build({"a.txt": "new"})

    def test_a_state_that_can_be_read_but_not_written_is_dropped(self) -> None:
        self.alter_state("DROP TABLE recipes")
        for text in ["new", "newer"]:
            self.checkout.write("content/a.txt", text)
            self.expect_build({"a.txt": text, "b.txt": "b"})

    def test_the_journal_is_read_past_an_entry_that_a_full_disk_cut_short(self) -> None:
        whole = (self.checkout.folder / JOURNAL).read_bytes()
        self.checkout.write(JOURNAL, b"smelt journal 1\npc\0c.t" + whole)
        self.checkout.remove(".smelt")
        self.checkout.remove("content/b.txt")
        self.expect_build({"a.txt": "a"})

    def test_what_a_failed_asset_required_stays_fresh_after_the_state_is_lost(self) -> None:
        checkout = self.start_with({"smelt.lua": LISTS + 'start("a.list")', "content/a.names": "b.out",
                                    "content/b.in": "old"})
        self.expect_build({"a.list": "b.out", "b.out": "old"})
        checkout.remove(".smelt")
        checkout.remove("content/a.names")
        checkout.write("content/b.in", "new")
        self.expect_build({"a.list": "b.out", "b.out": "new"}, ["a.list"])

    def test_a_source_material_is_not_content_with_a_texture_that_is_about_to_go(self) -> None:
        checkout = self.start_with({})
        for name, make in SOURCE.files.items():
            checkout.write(name, make(Dials()))
        self.assertEqual(checkout.run("build").err, "")
        checkout.write("content/depot/materialsrc/crate.mca", """{"id": "crate", "type": "texture",
            "contentFiles": ["materialsrc/props/crate.tga"], "gameFiles": ["materials/box.vtf"]}""")
        self.assertIn("'materials/props/crate.vtf', which isn't in the project", checkout.run("build", "-j1").err)


class Watching(Case):
    def watch(self) -> Agent:
        """Returns once the first pass has ended."""
        agent = self.enterContext(watching(self.checkout))
        self.checkout.run("build")
        return agent

    def wait_until(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), deadline, self.products())
            time.sleep(0.02)

    def test_a_missing_module_is_noticed_when_it_comes(self) -> None:
        checkout = self.start_with({"smelt.lua": LISTS, "content/a.in": "a"})
        agent = self.watch()
        checkout.write("smelt.lua", LISTS + 'start((require("lib.roots")))')
        agent.wait_until(lambda update: update["problem"] and "no module" in update["problem"]["message"])
        checkout.write("lib/roots.lua", 'return "a.out"')
        self.wait_until(lambda: self.products() == {"a.out": "a"})

    def test_a_module_that_goes_before_it_is_watched_is_missed_by_neither_watcher(self) -> None:
        script = LISTS + 'start(pcall(require, "lib.flag") and "a.out" or "b.out") os.remove("lib/flag.lua")'
        for words, ending in [("watch", ""), ("build", " run_again()")]:
            checkout = self.start_with({"smelt.lua": script + ending, "lib/flag.lua": "", "content/a.in": "a",
                                        "content/b.in": "b"})
            with self.subTest(words), checkout.start(words) as process:
                try:
                    self.wait_until(lambda: self.products() == {"b.out": "b"})
                finally:
                    process.send_signal(signal.SIGTERM)
                    process.communicate()

    def test_a_program_that_comes_earlier_on_the_path_is_noticed(self) -> None:
        checkout = self.start_with({"smelt.toml": command("a", '["cat", "$(Input)"]'), "content/a": "plain"})
        programs = checkout.folder.parent / "programs"
        programs.mkdir()
        checkout.environment["PATH"] = f"{programs}:{os.environ['PATH']}"
        self.watch()
        (programs / "new").write_text("#!/bin/sh\necho fancy")
        (programs / "new").chmod(0o755)
        os.rename(programs / "new", programs / "cat")
        self.wait_until(lambda: self.products() == {"a": "fancy\n"})

    def test_a_failed_tool_runs_again_when_its_missing_script_comes(self) -> None:
        checkout = self.start_with({"smelt.toml": command("a", '["sh", "tools/a.sh"]'), "content/a": ""})
        self.watch()
        checkout.write("tools/a.sh", "echo hi")
        self.wait_until(lambda: self.products() == {"a": "hi\n"})

    def test_a_failed_tool_runs_again_when_what_it_includes_is_mended(self) -> None:
        lists, includes = 'echo "a: content/part" > $1\n', ". content/part\n"
        for first_part, tool in [("echo old", includes + lists), ("exit 1", lists + includes)]:
            checkout = self.start_with({"smelt.toml": command("a", '["sh", "a.sh", "$(Depfile)"]'), "a.sh": tool,
                                        "content/a": "", "content/part": first_part})
            with self.subTest(first_part), watching(checkout) as agent:
                checkout.run("build")
                checkout.write("content/part", "exit 1")
                self.assertEqual(checkout.run("build").status, 1)
                checkout.write("content/part", "echo new")
                agent.wait_until(lambda update: self.products() == {"a": "new\n"})

    def test_damage_is_mended_after_another_smelt_has_built(self) -> None:
        checkout = self.start_with({"smelt.toml": COPY, "content/a.txt": "a"})
        self.watch()
        self.assertEqual(checkout.run("build", "--platform", "ios").status, 0)
        checkout.write("game/pc/a.txt", "?")
        self.wait_until(lambda: self.products()["a.txt"] == "a")

    def test_a_clash_spares_other_products_and_ends_when_one_side_lets_go(self) -> None:
        # With a bone, a model makes a skeleton too.
        checkout = self.start_with({"smelt.toml": named("a.txt", "cape.skeleton"), "content/a.txt": "mine"})
        skinned = skinned_gltf("cape.bin", is_dressed=False)(Dials())
        checkout.write("content/cape.bin", skin_buffer(Dials()))
        checkout.write("content/cape.gltf", skinned)
        agent = self.watch()
        self.assertEqual(list(self.products()), ["cape.mesh"])
        checkout.remove("game/pc/cape.mesh")
        self.wait_until(lambda: list(self.products()) == ["cape.mesh"])
        checkout.write("content/cape.gltf", skinned.replace(b'"skin', b'"no skin'))
        agent.wait_until(lambda update: self.products().get("cape.skeleton") == "mine" and not update["failed"])

    def test_an_asset_in_a_clash_can_still_be_embedded(self) -> None:
        checkout = self.start_with({"content/a.txt": "a", "content/A.txt": "A", "content/b.in": "old",
                                    "smelt.toml": COPY, "smelt.lua": """
            build("b"):from("b.in"):using(function(asset, inputs) return asset:embed("a.txt") .. inputs[1] end)
            start("b")"""})
        self.watch()
        checkout.write("content/b.in", "new")
        self.wait_until(lambda: self.products() == {"b": "anew"})

    def test_a_cancelled_asset_is_built_once_its_rule_changes(self) -> None:
        checkout = self.start_with({"smelt.toml": command("a", '["sleep", "600"]'), "content/a": ""})
        agent = self.enterContext(watching(checkout))
        agent.wait_until(lambda update: update["running"])
        self.assertEqual(agent.call("cancel", {"names": ["a"]}), {"count": 1})
        checkout.write("smelt.toml", command("a", '["echo", "done"]'))
        self.wait_until(lambda: self.products() == {"a": "done\n"})

    def test_a_source_that_an_asset_file_had_missed_becomes_an_asset_too(self) -> None:
        checkout = self.start_with({"smelt.toml": COPY, "content/b.asset": 'type = "copy"\nsource = "a.txt"'})
        self.watch()
        checkout.write("content/a.txt", "a")
        self.wait_until(lambda: self.products() == {"a.txt": "a", "b.txt": "a"})

    def test_a_file_that_comes_between_a_scripts_listing_and_the_scan_is_listed(self) -> None:
        checkout = self.start_with({"smelt.toml": "", "smelt.lua": LISTS, "content/a.in": "a"})
        self.watch()
        checkout.write("smelt.lua", LISTS + """
            local listed = files("*.in")
            for _, path in ipairs(listed) do start((path:gsub("in$", "out"))) end
            if #listed == 1 then os.execute("printf b > content/b.in") end""")
        self.wait_until(lambda: self.products() == {"a.out": "a", "b.out": "b"})

    def test_a_failure_goes_with_its_platform(self) -> None:
        checkout = self.start_with({"smelt.toml": "", "content/a.png": "no image"})
        agent = self.watch()
        checkout.write("smelt.toml", 'platforms = ["ios"]')
        agent.wait_until(lambda update: [job["platform"] for job in update["failed"]] == ["ios"])

    def test_a_requested_asset_goes_with_its_source(self) -> None:
        checkout = self.start_with({"smelt.lua": LISTS, "content/a.in": "a"})
        agent = self.watch()
        agent.call("request?name=a.out", {})
        self.wait_until(lambda: self.products() == {"a.out": "a"})
        checkout.remove("content/a.in")
        agent.wait_until(lambda update: not self.products() and not update["failed"])
