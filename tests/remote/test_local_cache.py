"""`smelt gc`, `smelt verify` and traces."""

import json
import os
import time
from pathlib import Path

from projects import Case, Project, finish, tga
from servers import eventually


def cached_files(project: Project) -> list[Path]:
    return list(project.folder.glob(".smelt/cache/*/??/*"))


def cache_size(project: Project) -> int:
    return sum(file.stat().st_size for file in cached_files(project))


def age_cache(project: Project) -> None:
    for file in cached_files(project):
        os.utime(file, (time.time() - 100, file.stat().st_mtime - 100))


def use_tool(project: Project, name: str, script: str) -> None:
    project.write("tool.sh", "#!/bin/sh\n" + script)
    (project.folder / "tool.sh").chmod(0o755)
    project.write(f"content/{name}", "text")
    project.write(f"content/{name}.asset", "type = 'command'\nrun = ['./tool.sh', '$(Output)']")


class Trimming(Case):
    def test_the_least_recently_used_go_first(self) -> None:
        project = self.project().with_images(3, 64)
        for name in ["0.tga", "1.tga", "2.tga"]:
            self.build(project, name)
            age_cache(project)
        project.run("clean")
        self.build(project, "0.tga")
        size = cache_size(project)
        self.assertGreater(project.run("gc", "--dry-run", "--max-size", "1k").json["removed"], 0)
        self.assertEqual(project.run("gc").json["size"], size)

        trimmed = project.run("gc", "--max-size", str(size * 3 // 4)).json
        self.assertEqual((trimmed["size"], trimmed["removed_bytes"]), (cache_size(project), size - cache_size(project)))
        project.run("clean")
        result = self.build(project)
        self.assertEqual((result.names("built"), result.names("cached")), (["1.tga"], ["0.tga", "2.tga"]))

    def test_a_build_trims_by_itself(self) -> None:
        project = self.project("[limits]\ncache_mb = 0.02")
        for seed in range(8):
            project.write("content/a.tga", tga(seed, 64))
            self.build(project)
            self.assertTrue(5000 < cache_size(project) <= 0.02 * 2**20)
        project.run("clean")
        self.assertEqual(self.build(project).json["cached"], 1)

    def test_other_files_in_the_folder_stay(self) -> None:
        project = self.project().with_images(1)
        self.build(project)
        project.write(".smelt/cache/blobs/my/notes.txt", "mine")
        (project.folder / "smelt.toml").unlink()
        self.assertEqual(project.run("gc", SMELT_CACHE_DIR=".smelt/cache", SMELT_CACHE_MB="0").json["size"], 0)
        self.assertEqual([file.name for file in cached_files(project)], ["notes.txt"])

    def test_what_a_running_build_has_used_stays(self) -> None:
        project = self.project().with_images(2)
        self.build(project, "0.tga")
        age_cache(project)
        old = set(cached_files(project))
        use_tool(project, "slow.txt", 'while [ ! -e gate ] && [ -e tool.sh ]; do sleep 0.02; done; echo > "$1"')
        build = project.start("build", "-j2")
        eventually((project.folder / "game/pc/1.dds").exists)
        new = set(cached_files(project)) - old
        project.run("gc", "--max-size", "0")
        self.assertEqual(set(cached_files(project)), new)
        project.write("gate", "")
        self.assertEqual(finish(build).status, 0)

    def test_builds_beside_it_are_right(self) -> None:
        alone, project = (self.project().with_everything() for _ in range(2))
        self.build(alone)
        for _ in range(3):
            build = project.start("build")
            while build.poll() is None:
                self.assertEqual(project.run("gc", "--max-size", "0").status, 0)
            self.assertEqual(finish(build).status, 0)
            self.assertEqual(project.products(), alone.products())
            project.run("clean")


class Verifying(Case):
    def test_the_built_in_compilers_are_deterministic_and_nothing_is_published(self) -> None:
        project = self.project().with_everything()
        result = project.run("verify", "--all")
        self.assertEqual((result.status, result.json["assets"], result.json["differences"]), (0, 6, []), result.err)
        self.assertGreater(result.json["actions"], 6)
        self.assertEqual(project.products(), {})
        self.assertEqual({one["state"] for one in project.run("status").json["assets"]}, {"stale"})
        self.assertEqual(self.build(project).json["cached"], 6)
        self.assertEqual(project.run("verify", "--sample", "2").json["assets"], 2)
        self.assertEqual(self.build(project).json["fresh"], 6)

    def test_a_tool_that_is_not_is_named_even_in_a_small_sample(self) -> None:
        project = self.project().with_images(30)
        use_tool(project, "dice.txt", 'head -c 16 /dev/urandom > "$1"')
        for against in ["second run", "cache"]:
            result = project.run("verify", "--sample", "2")
            self.assertEqual(result.status, 1)
            self.assertIn("the tool './tool.sh' isn't deterministic", result.err)
            self.assertEqual([(one["name"], one["against"]) for one in result.json["differences"]],
                             [("dice.txt", against)])
        self.build(project)
        products = project.products()
        project.run("verify")
        project.run("clean")
        self.build(project)
        self.assertEqual(project.products(), products)

    def test_the_team_cache_is_compared_too(self) -> None:
        first, second = (self.project(f"[remote]\ncache = 'file://{self.folder}/share'") for _ in range(2))
        for project in [first, second]:
            use_tool(project, "where.txt", 'basename "$PWD" > "$1"')
        self.build(first)
        self.assertEqual(first.run("verify").status, 0)
        self.assertEqual(second.run("verify").json["differences"][0]["products"], ["where.txt"])


class Tracing(Case):
    def test_a_trace_has_a_span_for_each_compiler_run(self) -> None:
        project = self.project().with_images(2)
        self.build(project, "--trace", "trace.json")
        events = json.loads((project.folder / "trace.json").read_text())["traceEvents"]
        self.assertEqual(sorted(one["name"] for one in events if one["cat"] == "texture"),
                         ["texture 0.tga", "texture 1.tga"])
        self.assertTrue(all(one["ph"] == "X" and one["ts"] >= 0 and one["dur"] >= 0 for one in events))
        self.assertLessEqual({"scan", "survey", "read", "publish"}, {one["cat"] for one in events})
