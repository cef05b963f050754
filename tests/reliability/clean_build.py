"""The judge: a build in a new folder, with no state, no cache and no products."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from checkout import Checkout, Failures, Files, Run

# What a Source project's build writes besides products.
NOT_COMPARED = {".gitignore"}


def products_among(files: Files, sources: Files) -> Files:
    return {name: data for name, data in files.items() if name not in sources and name not in NOT_COMPARED}


@dataclass
class Clean:
    run: Run
    products: Files
    # The assets that have products and didn't fail.
    healthy: set[str]


def excuse_kept_claims(failed: Failures, clean: Clean, expected: Files) -> set[tuple[str, str]]:
    """A failed asset keeps its claims along with its products. Returns the failures that this doesn't explain."""
    unexplained = set()
    for key, messages in failed.items():
        clashes = [match for message in messages if (match := re.match("'(.*)' both make '(.*?)'[,;]", message))]
        kept = [clash[2].lower() for clash in clashes
                if clean.run.failed and not clean.healthy.issuperset(clash[1].split("' and '"))]
        for name in [name for name in expected if any(f"/{one}/" in name.lower() + "/" for one in kept)]:
            del expected[name]
        if not kept or key in clean.run.failed:
            unexplained.add(key)
    return unexplained


class Judge:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.known: dict[object, Clean] = {}

    def build(self, sources: Files, *words: str) -> Clean:
        key = (frozenset(sources.items()), words)
        if key not in self.known:
            checkout = Checkout(Path(tempfile.mkdtemp(dir=self.scratch)), sources)
            run = checkout.run("build", "-j1", *words)
            assert run.status in (0, 1, 2), run
            self.known[key] = Clean(run, products_among(checkout.read("game"), sources),
                                    set(checkout.owners().values()) - {name for name, _ in run.failed})
            shutil.rmtree(checkout.folder)
        return self.known[key]

    def faults(self, checkout: Checkout, sources: Files, failures: Failures, flags: list[str],
               earlier: Files | None = None) -> list[str]:
        """How a checkout differs from a clean build. A failed asset may keep its `earlier` products."""
        files = checkout.read()
        faults = [f"the source {name} changed" for name, data in sources.items() if files.get(name) != data]
        clean = self.build(sources, *flags)
        expected, must_fail = dict(clean.products), set(clean.run.failed)

        # Platforms that weren't built are as they were left.
        built = {name.split("/")[1] for name in expected}
        products = {name: data for name, data in products_among(files, sources).items()
                    if not name.startswith("game/") or name.split("/")[1] in built}

        failed = excuse_kept_claims(failures, clean, expected)
        expected |= {name: data for name, data in clean.products.items() if name in products}
        owners, failed_names = checkout.owners(), {name for name, _ in failures}
        # What a failed asset last required is kept too, and must be up to date.
        kept = {owners[name] for name in products.keys() - expected.keys() if name in owners} - failed_names
        if clean.run.failed and kept:
            more = self.build(sources, *flags, *sorted(kept))
            expected |= {name: data for name, data in more.products.items() if name in products}
        # Such an asset may fail in turn, or have lost its source.
        for key in failed - must_fail if clean.run.failed else []:
            named = self.build(sources, *flags, key[0]).run
            if named.status == 2 or key in named.failed:
                must_fail.add(key)

        faults += [f"{name} should fail on {platform}" for name, platform in sorted(must_fail - failed)]
        faults += [f"{name} shouldn't fail on {platform}" for name, platform in sorted(failed - must_fail)]
        faults += [f"{name} is missing" for name in sorted(expected.keys() - products.keys())]
        for name, data in sorted(products.items()):
            if name in expected:
                faults += [f"{name} is stale"] if data != expected[name] else []
            elif owners.get(name) not in failed_names:
                faults.append(f"{name} is left over")
            elif earlier is not None and data != earlier.get(name):
                faults.append(f"{name} isn't the last good product")
        return faults

    def check_build(self, checkout: Checkout, sources: Files, flags: list[str] = [], alone: bool = True) -> Run:
        """Builds, and fails unless the result is a clean build's. Unless it is `alone`, others may be building."""
        earlier = checkout.read("game") if alone else None
        run, clean = checkout.run("build", *flags), self.build(sources, *flags).run
        if run.status != clean.status:
            faults = [f"the status is {run.status}, not {clean.status}"]
        elif run.status == 2:
            faults = ["a broken project changed products"] if alone and checkout.read("game") != earlier else []
        else:
            faults = self.faults(checkout, sources, run.failed, flags, earlier)
            if run.status == 0 and set(run.err.splitlines()) != set(clean.err.splitlines()):
                faults.append("the warnings differ")
        assert not faults, "\n".join([*faults, "It said:", run.err, "A clean build said:", clean.err])
        return run
