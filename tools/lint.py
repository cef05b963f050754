#!/usr/bin/env python3
"""Checks layout with clang-format and code with clang-tidy: lint.py BUILD_FOLDER [PATH...]

A file that passed clang-tidy is skipped until it, a header that it includes, its flags or the checks change.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "smelt-lint"
FORMAT = "clang-format-19"
TIDY = "clang-tidy-19"
FOLDERS = ("src", "include", "runtime", "examples", "tests", "bench")
GENERATED = {"CMakeFiles", "node_modules"}


def output_of(command: list[str], folder: str | Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def key_of(unit: dict[str, str], build: Path, tidy_version: str) -> str:
    """A digest of all that clang-tidy's verdict on one file depends on, the same in every checkout."""
    words = shlex.split(unit["command"])
    flags = words[: words.index("-o")]
    rule = output_of([*flags, "-M", unit["file"]], unit["directory"])
    headers = [Path(unit["directory"], name) for name in shlex.split(rule.replace("\\\n", " "))[1:]]
    portable_flags = " ".join(flags).replace(str(build), "").replace(str(ROOT), "")
    key = hashlib.sha256((tidy_version + portable_flags).encode())
    for path in [ROOT / ".clang-tidy", *headers]:
        key.update(digest_of(path))
    return key.hexdigest()


def passes_tidy(unit: dict[str, str], build: Path, tidy_version: str) -> bool:
    marker = PASSED / key_of(unit, build, tidy_version)
    if marker.exists():
        return True
    # GCC judges the compiler's own warnings; Clang doesn't know all of its flags.
    command = [TIDY, "--quiet", "-p", str(build), "--extra-arg=-w", unit["file"]]
    if unit["file"].endswith(".c"):
        command.append("--checks=-readability-identifier-naming")  # C spells its constants in capitals.
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    marker.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    paths = [Path(name).resolve() for name in sys.argv[2:]] or [ROOT / name for name in FOLDERS]
    found = (file for path in paths for file in [path, *path.rglob("*")] if GENERATED.isdisjoint(file.parts))
    files = {str(file) for file in found if file.suffix in (".c", ".h", ".cpp", ".hpp")}
    formatted = subprocess.run([FORMAT, "--dry-run", "--Werror", *sorted(files)], check=False).returncode == 0

    PASSED.mkdir(parents=True, exist_ok=True)
    commands = json.loads((build / "compile_commands.json").read_text())
    # One run of clang-tidy checks a file for every target that has it.
    units = {unit["file"]: unit for unit in reversed(commands) if unit["file"] in files}.values()
    check = functools.partial(passes_tidy, build=build, tidy_version=output_of([TIDY, "--version"]).splitlines()[0])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(check, units)).count(False)
    print(f"lint: {len(files)} files, {'well' if formatted else 'badly'} formatted; clang-tidy faults {failures}")
    return 0 if formatted and failures == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
