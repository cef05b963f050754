"""The model of a project's sources, and the random changes that people make to them."""

import os
import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from checkout import Checkout, Files
from sample_projects import Sample
from tiny_art import Dials

YEAR_NS = 365 * 86400 * 10**9


@dataclass(frozen=True)
class Source:
    # Where the sample has it.
    home: str
    dials: tuple[int, ...] = ()
    is_broken: bool = False


Tree = dict[str, Source]


def folders_of(name: str) -> list[str]:
    return [str(folder) for folder in PurePosixPath(name).parents][:-1]


def is_within(name: str, top: str) -> bool:
    return (name + "/").startswith(top + "/")


class Editor:
    """Each change returns its description, or nothing if it couldn't be made. None depends on what Smelt did."""

    def __init__(self, sample: Sample, checkout: Checkout, chance: random.Random) -> None:
        self.sample, self.checkout, self.chance = sample, checkout, chance
        self.makers = sample.files | sample.extras
        self.made: dict[Source, bytes] = {}
        self.tree: Tree = {}
        self.become({name: Source(name) for name in sample.files})
        self.past = [self.tree]

    def bytes_of(self, source: Source) -> bytes:
        if source not in self.made:
            data = self.makers[source.home](Dials(source.dials))
            self.made[source] = b'}"[' + data[:len(data) // 2] if source.is_broken else data
        return self.made[source]

    def sources(self) -> Files:
        return {name: self.bytes_of(source) for name, source in self.tree.items()}

    def change(self) -> str:
        changes: dict[Callable[[], str | None], int] = {
            self.edit: 55, self.revert: 5, self.add: 7, self.spoil: 3, self.delete: 4, self.rename: 4,
            self.change_case: 3, self.swap: 2, self.file_to_folder: 2, self.folder_to_file: 1,
            # Or else little would be left that builds.
            self.mend: 20 * len(self.strays())}
        while not (description := self.chance.choices(list(changes), list(changes.values()))[0]()):
            continue
        self.past.append(self.tree)
        return description

    def undo(self) -> str:
        self.become(self.past.pop(-2) if len(self.past) > 1 else self.past[0])
        self.past[-1] = self.tree
        return "undo"

    def become(self, tree: Tree) -> str:
        style = self.chance.choice(["in place", "by renaming", "keeping the time", "dated a year back"])
        for name in self.tree.keys() - tree.keys():
            self.checkout.remove(name)
            self.prune(name)
        for name, source in tree.items():
            if self.tree.get(name) != source:
                self.save(name, self.bytes_of(source), style)
        self.tree = tree
        return style

    def save(self, name: str, data: bytes, style: str) -> None:
        path = self.checkout.folder / name
        before = path.stat().st_mtime_ns if path.exists() else None
        if style == "by renaming":
            self.checkout.write(name + ".tmp", data)
            os.rename(f"{path}.tmp", path)
        else:
            self.checkout.write(name, data)
        if before and style in ("keeping the time", "dated a year back"):
            time = before if style == "keeping the time" else max(before - YEAR_NS, 1)
            os.utime(path, ns=(time, time))

    def prune(self, name: str) -> None:
        with suppress(OSError):
            for folder in folders_of(name):
                (self.checkout.folder / folder).rmdir()

    def is_free(self, name: str) -> bool:
        return not any(is_within(name, other) or is_within(other, name) for other in self.tree)

    def movable(self, files: bool = True, folders: bool = True) -> str:
        names = {*(self.tree if files else []), *(one for name in self.tree if folders for one in folders_of(name))}
        free = sorted(name for name in names if not any(is_within(one, name) for one in self.sample.anchors))
        return self.chance.choice(free)

    def move(self, old: str, new: str) -> str | None:
        if not self.is_free(new):
            return None
        (self.checkout.folder / new).parent.mkdir(parents=True, exist_ok=True)
        os.rename(self.checkout.folder / old, self.checkout.folder / new)
        self.prune(old)
        self.tree = {new + name[len(old):] if is_within(name, old) else name: one for name, one in self.tree.items()}
        return f"move {old} to {new}"

    def edit(self) -> str | None:
        """Every dial is as likely as any other, so rules and presets change often."""
        def count_dials(source: Source) -> int:
            self.makers[source.home](dials := Dials())
            return dials.used
        counts = {name: count_dials(source) for name, source in sorted(self.tree.items())}
        name = self.chance.choices(list(counts), list(counts.values()))[0]
        dials = list(self.tree[name].dials or [0] * counts[name])
        dials[self.chance.randrange(len(dials))] = self.chance.randrange(100)
        edited = Source(self.tree[name].home, tuple(dials))
        if self.bytes_of(edited) == self.bytes_of(self.tree[name]):
            return None
        return f"edit {name} to {dials} " + self.become(self.tree | {name: edited})

    def revert(self) -> str | None:
        back = self.chance.randrange(min(len(self.past), 12))
        return f"go back by {back} changes " + self.become(self.past[-1 - back]) if back else None

    def add(self) -> str | None:
        name = self.chance.choice(sorted(self.sample.extras))
        return f"add {name} " + self.become(self.tree | {name: Source(name)}) if self.is_free(name) else None

    def spoil(self) -> str:
        name = self.chance.choice(sorted(self.tree))
        return f"spoil {name} " + self.become(self.tree | {name: replace(self.tree[name], is_broken=True)})

    def without(self, top: str) -> Tree:
        return {name: source for name, source in self.tree.items() if not is_within(name, top)}

    def delete(self) -> str | None:
        top = self.movable()
        if len(self.without(top)) < len(self.sample.files) // 2:
            return None
        self.become(self.without(top))
        return f"delete {top}"

    def rename(self) -> str | None:
        old = PurePosixPath(self.movable())
        folder = self.chance.choice([old.parent, PurePosixPath(self.movable(files=False))])
        stem = self.chance.choice([old.stem, "new é", PurePosixPath(self.movable()).stem])
        return self.move(str(old), str(folder / (stem + old.suffix))) if not is_within(str(folder), str(old)) else None

    def change_case(self) -> str | None:
        old = PurePosixPath(self.movable())
        return self.move(str(old), str(old.with_name(self.chance.choice([old.name.title(), old.name.swapcase()]))))

    def swap(self) -> str | None:
        one = self.movable(folders=False)
        other = self.chance.choice([name for name in sorted(self.tree) if name.endswith(PurePosixPath(one).suffix)])
        if one == other or other in self.sample.anchors:
            return None
        for old, new in [(one, "aside.tmp"), (other, one), ("aside.tmp", other)]:
            self.move(old, new)
        return f"swap {one} and {other}"

    def file_to_folder(self) -> str:
        name = self.movable(folders=False)
        self.become(self.without(name) | {f"{name}/{PurePosixPath(name).name}": self.tree[name]})
        return f"put {name} in a folder of that name"

    def folder_to_file(self) -> str | None:
        folder = self.movable(files=False)
        inside = [source for name, source in sorted(self.tree.items()) if is_within(name, folder)]
        if len(inside) > len(self.sample.files) // 3:
            return None
        self.become(self.without(folder) | {folder: inside[0]})
        return f"replace the folder {folder} by a file"

    def strays(self) -> list[str]:
        """The names at which the tree's shape differs from the sample's."""
        return sorted({name for name, source in self.tree.items()
                       if source.is_broken or source.home != name or name in self.sample.extras}
                      | (self.sample.files.keys() - self.tree.keys()))

    def mend(self) -> str:
        """Puts one stray right, with all that has to go along."""
        stray = self.chance.choice(self.strays())
        source = self.tree.get(stray, Source(stray))
        homes = {stray, source.home} & self.sample.files.keys()
        tree = {name: one for name, one in self.without(stray).items()
                if one.home not in homes and not any(is_within(name, h) or is_within(h, name) for h in homes)}
        tree |= {home: Source(home, source.dials if home == source.home else ()) for home in sorted(homes)}
        return f"mend {stray} " + self.become(tree)
