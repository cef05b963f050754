"""Small projects that between them have a file of every text format that Smelt reads.

§ stands for a name, and §§ for the same with its spaces escaped.
"""

import struct
import sys
from dataclasses import dataclass, field

import model_texts


@dataclass
class Sample:
    title: str
    # Each shapes the products.
    texts: dict[str, str]
    # Never saved in another way.
    others: dict[str, str | bytes] = field(default_factory=dict)
    # Their products go to game/.
    commands: list[list[str]] = field(default_factory=lambda: [["smelt", "build", "--werror"]])
    # The endings of products that hold a name's hash, or a spelling of it in ASCII.
    recoding_names: tuple[str, ...] = ()


IMAGE = struct.pack("<3B9xHHBB", 0, 0, 2, 8, 8, 24, 0) + bytes(range(192))
PROJECT: dict[str, str | bytes] = {"smelt.toml": "", "content/§.tga": IMAGE}

OWN = [
    Sample("rules and asset files", {
        "smelt.toml": '[[rule]]\nmatch = "§.tga"\nname = """\n§.a"""\nmax_size = 4\n',
        "content/§/.smelt.toml": '[[rule]]\nmatch = "§.tga"\nformat = "bc1"\n',
        "content/§/§.tga.asset": "# §\nmax_size = 4\n",
        "content/icon.asset": 'source = "§.tga"\n',
    }, {"content/§.tga": IMAGE, "content/§/§.tga": IMAGE}),

    Sample("a material", {
        "content/§.material": '[textures]\nbase_color = "§.tga"\n[parameters]\nnote = """§\nand more"""\n',
    }, PROJECT),

    Sample("shaders", {
        "content/§.frag": '#version 450\n#include "§.glsl"\n#include "§.glsl"\n'
                          "layout(location = 0) out vec4 color;\nvoid main() { color = TINT; } // §\n",
        "content/§.glsl": "#pragma once // ящик\n#define TINT \\\n  vec4(0.5)\n",
        "content/§.frag.hlsl": '#include "§.hlsli"\nfloat4 main() : SV_Target { return TINT; }\n',
        "content/§.hlsli": "#ifndef TINT\n#define TINT \\\n  float4(1, 0, 0, 1)\n#endif\n",
    }, {"smelt.toml": "[[rule]]\nmatch = '*.frag'\ndebug_info = true\n"}, recoding_names=(".frag.spv",)),

    Sample("a script", {
        "smelt.lua": 'local join = require "§"\nenv.output = "game"\n'
                     'build("*.out"):from("$1.json", "$1.xml"):using(join)\nstart("§.out")\n',
        "§.lua": "return function(_, inputs)\n"
                 "  return json.encode{json.decode(inputs[1]), xml.decode(inputs[2]), [[a\nb]]}\nend -- §\n",
        "content/§.json": '{"name":\n"§"}\n',
        "content/§.xml": '<a name="§">one\ntwo</a>\n',
    }),

    # Only through the depfile does the second build learn that the tool's result is stale.
    Sample("a depfile", {"deps.d": "out: \\\n  content/§§.inc\n"}, {
        "smelt.toml": "[[rule]]\nmatch = '*.in'\ntype = 'command'\n"
                      "run = ['sh', '-c', 'cp deps.d $$1; cat content/*.inc > $$2', 'sh', '$(Depfile)', '$(Output)']\n",
        "content/a.in": "", "content/§.inc": "old",
    }, [["smelt", "build"], ["sh", "-c", 'echo new > "content/§.inc"'], ["smelt", "build"]]),
]

MODELS = [
    Sample("glTF", {"content/§.gltf": model_texts.GLTF},
           PROJECT | {"content/§.bin": struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)}),
    Sample("OBJ", {"content/§.obj": model_texts.OBJ, "content/§.mtl": model_texts.MTL}, PROJECT),
    Sample("PLY", {"content/§.ply": model_texts.PLY}, PROJECT),
    Sample("STL", {"content/§.stl": model_texts.STL}, PROJECT),
    Sample("BVH", {"content/§.bvh": model_texts.BVH}, PROJECT, recoding_names=(".anim",)),
    Sample("FBX", {"content/§.fbx": model_texts.FBX}, PROJECT),
    Sample("Collada", {"content/§.dae": model_texts.COLLADA}, PROJECT),
]

RC_ROOTS = ["/sourceroot=art", "/targetroot=game", "/failonwarnings"]
RC_MODELS: dict[str, str | bytes] = {"art/§.dae": model_texts.COLLADA_SKELETON,
                                     "art/Animations/§/a.dae": model_texts.COLLADA_CLIP,
                                     "art/Animations/§/b.dae": model_texts.COLLADA_CLIP}

CRYENGINE = [
    Sample("RC's settings and lists", {
        "rc.ini": "[§]\npixelformat=BC7\nmipmaps=1\n",
        "rc_options.txt": "/reduce=1\n/targetroot=game/§\n",
        "§.txt": "a.tga\n§.tga\n",
        "art/§.tga.exportsettings": '/preset="§" /swizzle=bgra\n',
    }, {"art/a.tga": IMAGE, "art/§.tga": IMAGE}, [["smelt-rc", "/listfile=§.txt", *RC_ROOTS]]),

    Sample("RC's jobs", {
        "§.xml": '<RCJobs>\n<Include file="more §.xml"/>\n<Job input="${image}" targetroot="game"/>\n</RCJobs>\n',
        "more §.xml": '<RCJobs>\n<Properties image="§.tga"/>\n</RCJobs>\n',
    }, {"§.tga": IMAGE}, [["smelt-rc", "/job=§.xml"]]),

    Sample("RC's export markup", {
        "art/a.dae": model_texts.COLLADA
        .replace('<node id="n"', '<node id="CryExportNode_§"><extra><technique profile="CryEngine"><properties>'
                                 'fileType=cgf\nDoNotMerge\n</properties></technique></extra><node id="n"')
        .replace("</node>", '<extra><technique profile="CryEngine"><properties>mass=4\nkind=§</properties>'
                            "</technique></extra></node></node>"),
    }, {"art/§.tga": IMAGE}, [["smelt-rc", "a.dae", *RC_ROOTS]]),

    Sample("RC's animation settings", {
        "art/Animations/SkeletonList.xml": '<SkeletonList>\n<Skeleton name="§" file="§.chr"/>\n</SkeletonList>\n',
        "art/Animations/DBATable.json":
            '{"entries": [\n{"path": "Animations/§.dba", "condition": {"hasTags": {"tags": ["§"]}}}]}\n',
        "art/Animations/§/a.animsettings": '{"build": {\n"skeletonAlias": "§", "tags": ["§"]}}\n',
        "art/Animations/§/b.animsettings":
            '<AnimSettings>\n<Skeleton value="§"/>\n<Tags>x,\n§\n</Tags>\n</AnimSettings>\n',
    }, RC_MODELS, [["smelt-rc", "*.dae", "/sourceroot=art"], ["smelt-rc", "*.i_caf", *RC_ROOTS]], (".img", ".dba")),

    Sample("a .cryasset", {
        "content/§.dds.cryasset": '<AssetMetadata type="Texture" source="§.tga">\n'
                                  '<Files><File path="§.dds"/></Files>\n</AssetMetadata>\n',
        "rc.ini": "mipmaps=0\n",
    }, PROJECT | {"smelt.toml": "dialect = 'cryengine'\n"}),
]

DAGOR = [
    Sample("BLK", {
        "application.blk": 'assets{\n  base:t="§"\n}\n',
        "§/.folder.blk": 'virtual_res_blk{\n  find:t="^(§)\\.tga$"; className:t=tex\n  contents{ convert:b=yes }\n}\n',
        "§/§ 2.tex.blk": 'name:t="§.tga" // §\ninclude "#/§.blk"\n',
        "§.blk": "convert:b=yes\nfmt:t=DXT1\n",
        "§/fire.fx.blk": 'note:t="""\n§\nand more\n"""\nlife:r=2\n',
    }, {"§/§.tga": IMAGE}, [["smelt", "build"]]),
]

# Its model is the mesh's bytes, so only through the QC does the second build learn that it is stale.
STUDIOMDL = """import pathlib, sys
game = pathlib.Path(sys.argv[2])
(game / "models/a.mdl").write_bytes(next(pathlib.Path("content").rglob("*.smd")).read_bytes())
"""

SOURCE = [
    Sample("vtex's settings and .mca", {
        "content/§/materialsrc/§.txt": '// §\n"clamps" "1"\nnocompress 1\n',
        "content/§/§.mca": '{"id": "§", "type": "texture",\n'
                           '"contentFiles": ["art/§.tga"], "gameFiles": ["materials/b/§.vtf"]}\n',
    }, {"smelt.toml": "dialect = 'source'\n", "content/§/materialsrc/§.tga": IMAGE, "content/§/art/§.tga": IMAGE}),

    Sample("VMT and gameinfo.txt", {
        "game/m/materials/§.vmt": 'patch\n{\n  include "materials/base §.vmt"\n}\n',
        "game/m/materials/base §.vmt": '"LightmappedGeneric"\n{\n  $basetexture "§"\n} // §\n',
        "game/m/gameinfo.txt":
            'GameInfo\n{\nFileSystem\n{\nSearchPaths\n{\ngame "|gameinfo_path|../§"\n}\n}\n}\n',
    }, {"smelt.toml": "dialect = 'source'\n", "content/§/materialsrc/§.tga": IMAGE},
        [["smelt", "build", "--werror"], ["sh", "-c", '"$SMELT" deps --dot > game/graph']]),

    Sample("QC", {
        "content/m/§.qc": '$modelname "a.mdl"\n$include "§.qci"\n',
        "content/m/§.qci": '// §\n$body b "§.smd"\n',
    }, {"smelt.toml": f"dialect = 'source'\nstudiomdl = ['{sys.executable}', '-S', 'studiomdl.py']\n",
        "studiomdl.py": STUDIOMDL, "content/m/§.smd": "old"},
        [["smelt", "build"], ["sh", "-c", 'echo new > "content/m/§.smd"'], ["smelt", "build"]]),
]

SAMPLES = OWN + MODELS + CRYENGINE + DAGOR + SOURCE
