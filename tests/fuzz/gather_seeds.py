#!/usr/bin/env python3
"""Fills BUILD/seeds with the files that tests make, in a folder for each kind: gather_seeds.py BUILD"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Quick tests that between them make every kind of file. They pass it to `keep_seed`, or leave it in a TempFolder.
TESTS = {
    "blk": "*",
    "cry_models": "CryGeometry.*:CryAnimation.*:CryDatabase.*",
    "cry_textures": "*/CryTif.Other*",
    "dagor_models": "Dag.*",
    "exchange": "*",
    "fbx": "*",
    "gltf": "GltfClips.*:GltfFiles.*:GltfMaterials.*:GltfMeshes.*:GltfNodes.*",
    "runtime": "TexturePacks.Have*:TexturePacks.Give*:Packing.Holds*",
    "source": "Qc.*",
    "source_textures": "KeyValues.*",
    "texture": "Bmp.*:DdsFile.*:Ktx2.*:Png.*:Psd.*:Radiance.*:Tga.*:Tiff.*:Vtf.*",
}
# These would add thousands of files that differ in one byte.
LEFT_OUT = "*Damage*:*Truncat*:*Corpus*"
COMMITTED = ["tests/import/released/*", "examples/dagor/**/*.blk", "examples/source/**/*.vmt",
             "examples/source/**/*.qc"]


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    seeds = build / "seeds"
    shutil.rmtree(seeds, ignore_errors=True)
    for name, chosen in TESTS.items():
        command = [str(build / "tests" / f"{name}_tests"), f"--gtest_filter={chosen}-{LEFT_OUT}", "--gtest_brief=1"]
        subprocess.run(command, env=os.environ | {"SMELT_SEEDS": str(seeds), "SMELT_CORPUS": ""}, check=True)
    for number, path in enumerate(path for pattern in COMMITTED for path in sorted(ROOT.glob(pattern))):
        folder = seeds / path.suffix[1:]
        folder.mkdir(exist_ok=True)
        shutil.copy(path, folder / str(number))


if __name__ == "__main__":
    main()
