"""The .deb files and the tarball, and the CMake package in them. Nothing is installed outside a temporary folder."""

import re
import shutil
import tempfile
from pathlib import Path

from installations import CHECKOUT, SMELT, InFolder, attempt, copy_demo, run

SYSTEM_LIBRARIES = {"libc.so.6", "libm.so.6", "libgcc_s.so.1", "libstdc++.so.6"}


def libraries_of(program: Path) -> dict[str, Path]:
    return {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.*) \(", run("ldd", program))}


class Packages(InFolder):
    made: Path
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.made = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        run("cpack", "--config", SMELT.parents[1] / "CPackConfig.cmake", "-B", cls.made)
        shutil.rmtree(cls.made / "_CPack_Packages")
        cls.prefix = cls.made / "somewhere else"
        cls.prefix.mkdir()
        run("tar", "-xf", *cls.made.glob("smelt-*.tar.gz"), "--strip-components=1", folder=cls.prefix)

    def deb(self, name: str) -> Path:
        return next(self.made.glob(f"{name}_*.deb"))

    def depends(self, name: str) -> set[str]:
        return {one.split()[0] for one in run("dpkg-deb", "--field", self.deb(name), "Depends").split(",")}

    def configure(self, script: str, *words: str) -> tuple[int, str]:
        (self.folder / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.16)\n" + script)
        return attempt("cmake", "--fresh", "-S.", "-Bbuild", "-GNinja", f"-DCMAKE_PREFIX_PATH={self.prefix}", *words,
                       folder=self.folder)

    def test_the_debs_work_side_by_side(self) -> None:
        for name in ["smelt", "smelt-grpc"]:
            run("dpkg-deb", "--extract", self.deb(name), self.folder / "root")
        prefix = self.folder / "root/usr"
        self.assertEqual({path.name for path in (prefix / "bin").iterdir()}, {"smelt", "smelt-rc", "smelt-grpc"})
        self.assertTrue((prefix / "share/doc/smelt/licenses/glslang-dev").exists())
        self.expect_working(prefix)

    def test_a_deb_depends_on_each_library_that_it_names_and_only_grpcs_on_grpc(self) -> None:
        for name in ["smelt", "smelt-grpc"]:
            needed = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", SMELT.with_name(name)))
            owned = run("dpkg-query", "--listfiles", *self.depends(name) - {"smelt"})
            self.assertGreater(len(needed), 3)
            self.assertEqual([library for library in needed if f"/{library}\n" not in owned], [])
        self.assertNotRegex(" ".join(self.depends("smelt")), "grpc|absl|protobuf|-dev")
        self.assertIn("smelt", self.depends("smelt-grpc"))

    def test_the_tarball_works_wherever_it_is_unpacked(self) -> None:
        self.expect_working(self.prefix)

    def test_the_tarball_loads_its_own_libraries_even_through_a_link(self) -> None:
        for name in ["smelt", "smelt-rc", "smelt-grpc"]:
            libraries = libraries_of(self.prefix / "bin" / name)
            foreign = {library for library, path in libraries.items() if not path.is_relative_to(self.prefix)}
            self.assertEqual(foreign, SYSTEM_LIBRARIES)
        (self.folder / "smelt").symlink_to(self.prefix / "bin/smelt")
        self.assertRegex(run(self.folder / "smelt", "--version", LD_DEBUG="libs"),
                         r"calling init: .*somewhere else/.*libpng")

    def test_the_tarball_has_the_notice_of_each_library(self) -> None:
        notices = self.prefix / "share/doc/smelt/licenses"
        patterns = [f"*/{library.name}" for library in (self.prefix / "lib/smelt").iterdir()]
        for line in run("dpkg-query", "--search", *patterns).splitlines():
            if ":" in line.split()[0].removesuffix(":"):  # Only a library's own package names an architecture.
                package = line.split(":")[0]
                self.assertRegex((notices / package).read_text(errors="replace"), "(?i)copyright|public.domain")
        self.assertRegex((notices / "SOURCES").read_text(), r"\nlibsndfile1: libsndfile \d")
        self.assertTrue((notices / "common-licenses/LGPL-2.1").exists())

    def test_a_game_builds_its_assets_with_its_code(self) -> None:
        def code_on(page: str, language: str) -> str:
            return (CHECKOUT / "docs" / page).read_text().split(f"```{language}\n")[1].split("```")[0]

        art = copy_demo(self.folder / "art")
        (self.folder / "main.c").write_text(code_on("runtime.md", "c"))
        status, output = self.configure(code_on("install.md", "cmake"))
        self.assertEqual(status, 0, output)
        build = self.folder / "build"
        run("ninja", "game", folder=build)
        self.assertIn("robot_shell.dds: 256 x 256", run("./game", folder=build))

        (art / "content/robot_shell.png.asset").write_text("max_size = 32")
        run("ninja", "game", folder=build)
        self.assertIn("robot_shell.dds: 32 x 32", run("./game", folder=build))

        (art / "content/robot_shell.png").write_text("no image")
        status, output = attempt("ninja", "game", folder=build)
        self.assertNotEqual(status, 0)
        self.assertRegex(output, "robot_shell.png: error")

    def test_assets_wait_for_their_plugin_and_take_platforms_and_arguments(self) -> None:
        shutil.copytree(CHECKOUT / "examples/plugin", self.folder, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("build", "game", ".smelt"))
        status, output = self.configure(
            (self.folder / "CMakeLists.txt").read_text()
            + "smelt_add_assets(art PLATFORMS pc android DEPENDS studio ARGUMENTS --set container=ktx2)")
        self.assertEqual(status, 0, output)
        run("ninja", "art", folder=self.folder / "build")
        for platform in ["pc", "android"]:
            self.assertEqual([path.suffix for path in (self.folder / "game" / platform).rglob("coin.*")], [".ktx2"])

    def test_the_runtimes_libraries_are_needed_only_on_request(self) -> None:
        hide = [f"-DCMAKE_FIND_ROOT_PATH={self.folder}", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
        status, output = self.configure("project(A NONE)\nfind_package(Smelt REQUIRED)\nsmelt_add_assets(art)", *hide)
        self.assertEqual(status, 0, output)
        status, output = self.configure("project(A NONE)\nfind_package(Smelt REQUIRED COMPONENTS runtime)", *hide)
        self.assertNotEqual(status, 0)
        self.assertIn("Smelt's runtime needs meshoptimizer", output)

    def test_a_mistake_in_smelt_add_assets_stops_cmake(self) -> None:
        for words, message in {"PLATFORM pc": "unexpected", "PACK": "needs a folder", "PROJECT x": "no folder"}.items():
            status, output = self.configure(f"project(A NONE)\nfind_package(Smelt)\nsmelt_add_assets(art {words})")
            self.assertNotEqual(status, 0)
            self.assertIn(message, output)
