#!/usr/bin/env python3
"""Behaves as studiomdl does towards its caller, but writes only headers: stand_in_studiomdl.py -game FOLDER FILE.qc"""

import re
import struct
import sys
import zlib
from pathlib import Path

ENDINGS = (".mdl", ".vvd", ".dx90.vtx", ".phy")
MESH_AFTER = {"$body": 2, "$model": 2, "$sequence": 2, "studio": 1, "$collisionmodel": 1}


def find(folder: Path, name: str) -> Path:
    """As Windows would."""
    for part in name.replace("\\", "/").split("/"):
        folder = next((one for one in folder.glob("*") if one.name.lower() == part.lower()), folder / part)
    return folder


def words_of(path: Path, folder: Path) -> list[str]:
    text = re.sub(r"//.*", "", path.read_text(encoding="utf-8-sig"))
    words: list[str] = []
    for word in (quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', text)):
        if words and words[-1].lower() == "$include":
            words[-1:] = words_of(find(folder, word), folder)
        else:
            words.append(word)
    return words


def checksum_of(words: list[str], folder: Path) -> int:
    checksum = zlib.crc32(" ".join(words).encode())
    for at, word in enumerate(words):
        if word.lower() in MESH_AFTER:
            name = words[at + MESH_AFTER[word.lower()]]
            mesh = find(folder, name if Path(name).suffix else name + ".smd").read_bytes()
            if not mesh.startswith(b"version 1"):
                raise ValueError(f"bad version in {name}")
            checksum = zlib.crc32(mesh, checksum)
    return checksum


def main() -> int:
    game, qc = Path(sys.argv[sys.argv.index("-game") + 1]), Path(sys.argv[-1])
    if not (game / "gameinfo.txt").exists():
        print("ERROR: unable to find gameinfo.txt")
        return 255
    words = words_of(qc, qc.parent)
    folded = [word.lower() for word in words]
    name = words[folded.index("$modelname") + 1].replace("\\", "/")
    outputs = [game / "models" / (name.removesuffix(".mdl") + ending) for ending in ENDINGS]
    try:
        checksum = checksum_of(words, qc.parent)
    except (OSError, ValueError) as error:
        print(f"ERROR: {error}")
        for output in outputs:
            output.unlink(missing_ok=True)
        return 255

    headers = [struct.pack("<4sII64s", b"IDST", 48, checksum, name.encode()),
               struct.pack("<4sII", b"IDSV", 4, checksum),
               struct.pack("<I12xI", 7, checksum)]
    if "$collisionmodel" in folded:
        headers.append(struct.pack("<I8xI", 16, checksum))
    outputs[0].parent.mkdir(parents=True, exist_ok=True)
    for output, header in zip(outputs, headers, strict=False):
        output.write_bytes(header.ljust(256, b"\0"))
    print(f'Completed "{qc.name}"')
    return 0


sys.exit(main())
