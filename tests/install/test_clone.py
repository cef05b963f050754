"""A clone by git URL, built and installed as the README says. ccache makes it quick."""

import shutil

from installations import CHECKOUT, InFolder, run


class Clone(InFolder):
    def test_it_builds_installs_and_works_once_the_clone_is_gone(self) -> None:
        # The working tree rather than its last commit, since that is what ccache has seen.
        origin, clone, prefix = self.folder / "origin.git", self.folder / "a clone", self.folder / "my tools"
        run("git", "init", "--bare", origin)
        git = ["git", f"--git-dir={origin}", f"--work-tree={CHECKOUT}", "-c", "user.name=Test",
               "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        run(*git, "add", "--all", folder=CHECKOUT)
        run(*git, "commit", "--message", "Everything", folder=CHECKOUT)

        run("git", "clone", origin.as_uri(), clone)
        run("./dev", "build", folder=clone)
        run("cmake", "--install", "build/release", "--prefix", prefix, folder=clone)
        self.assertEqual(run("git", "status", "--porcelain", folder=clone), "")
        shutil.rmtree(clone)
        self.expect_working(prefix)
