"""The projects that histories start from."""

from dataclasses import dataclass
from pathlib import Path

from tiny_art import Maker, bvh, obj, png, skin_buffer, skinned_gltf, text, tga, wav


@dataclass
class Sample:
    files: dict[str, Maker]
    # Absent at first. Most clash with something, or take its place.
    extras: dict[str, Maker]
    # Never moved or deleted.
    anchors: tuple[str, ...]
    platforms: tuple[str, ...] = ()
    # Smelt then leaves alone a product that somebody has edited.
    has_sources_among_products: bool = False


SETTINGS = """
platforms = <<["pc"]|["pc"]|["deck"]|["pc", "android"]>>
<<|||roots = ["**/*.material", "moves/all*", "*.menu"]|roots = ["props/**", "c*", "levels/*"]>>

[platform.deck]
like = "pc"
max_size = <<2|1>>

[preset.color]
format = "<<bc1|bc3|rgba8>>"
platform.android.format = "rgba8"
mips = <<true|false>>

[preset.rough]
like = "<<data|color|normal>>"

[[rule]]
match = "**/*.wav"
<<container = "wav"|container = "wav"\nname = "chime"|ignore = true|type = "copy">>

[[rule]]
match = "**/*.json"
type = "copy"
<<|continue = true\n[[rule]]\nmatch = "**/*.json"\ntype = "copy"\nname = "all.json">>

[[rule]]
match = "**/*.bvh"
<<skeleton = "hero.gltf"|>>
loop = <<false|true>>

[[rule]]
match = "**/*.frag"
include_folders = ["lib"]
defines = ["LEVEL=<<1|2>>"]
reflect = <<false|true>>

[[rule]]
match = "**/*.map"
type = "command"
run = ["sh", "tools/level.sh", "$(Input)", "$(Output)", "$(Depfile)", "<<day|night>>"]
outputs = ["$(Stem).<<level|lvl>>"]
"""

# A level names, on its first line, the file to put before it.
LEVEL_TOOL = """read -r name < "$1"
echo "level: content/$name" > "$3"
{ echo "$4 <<#>>"; cat "content/$name" "$1"; } > "$2"
"""

SCRIPT = """
local words = require("scripts.words")
env.resolver = resolvers.<<passthrough|flatten>>()

build("*.menu", "$1.index"):from("$1.txt"):using(function(asset, inputs)
  for name in inputs[1]:gmatch("start (%S+)") do asset:start(name) end
  local embedded = asset:embed(inputs[1]:match("embed (%S+)"))
  return words.shout(inputs[1]) .. (asset:read("footer.inc") or "") .. embedded .. <<asset.platform|"">>,
         table.concat(asset:files("**/*.tga"), "<<,|;>>")
end)
build("*.small.dds"):from("$1.tga"):compile("texture", {format = "rgba8", max_size = <<2|1>>})
build("*.credits"):from("$1.inc"):using(function(_, inputs) return inputs[1] .. "<<#>>" end)

for _, path in ipairs(files("**/*.txt")) do start((path:gsub("txt$", "menu"))) end
"""

SHADER = """#version 330
#include "light.glsl"
out vec4 color;
void main() { color = vec4(light, LEVEL, 0.<<#>>, 1); }
"""

MATERIAL = """
<<shader = "shaders/lit.frag"|>>
[textures]
base_color = "<<stone.tga|props/crate.png|stone.small.dds|icon>>"
<<normal|roughness|detail>> = "props/crate.png"
[parameters]
wear = 0.<<#>>
"""

NATIVE = Sample(
    files={
        "smelt.toml": text(SETTINGS),
        "smelt.lua": text(SCRIPT),
        "scripts/words.lua": text('return {shout = function(text) return text:upper() .. "<<#>>" end}\n'),
        "tools/level.sh": text(LEVEL_TOOL),
        "content/stone.tga": tga,
        "content/icon.asset": text('source = "<<stone.tga|props/crate.png>>"\nmax_size = <<2|1>>\n'),
        "content/props/crate.png": png,
        "content/props/.smelt.toml": text('inherit = <<true|false>>\n[[rule]]\nmatch = "*.png"\n'
                                          'preset = "<<color|rough|ui>>"\n'),
        "content/wall.material": text(MATERIAL),
        "content/shaders/lit.frag": text(SHADER),
        "content/shaders/light.glsl": text('#include "tint.glsl"\nconst float light = tint + 0.<<#>>;\n'),
        "content/lib/tint.glsl": text("const float tint = 0.<<#>>;\n"),
        "content/hero.gltf": skinned_gltf("hero.bin", is_dressed=True),
        "content/hero.bin": skin_buffer,
        "content/cape.gltf": skinned_gltf("hero.bin", is_dressed=False),
        "content/cape.gltf.asset": text('<<skeleton = "hero.gltf"|>>\nscale = 1.<<#>>\n'),
        "content/moves/walk.bvh": bvh,
        "content/moves/all.asset": text('type = "animation_set"\nfolder = <<["."]|["/"]>>\n'),
        "content/trees/oak.asset": text('type = "model"\n[[lod]]\nrange = 1<<#>>\n[[lod]]\n'),
        "content/trees/oak.lod00.obj": obj("mtllib oak.mtl\nusemtl bark\n"),
        "content/trees/oak.lod01.obj": obj("mtllib oak.mtl\nusemtl bark\n"),
        "content/trees/oak.mtl": text("newmtl bark\nKd 0.<<#>> 0 0\n<<map_Kd stone.tga|map_Kd bark.tga|>>\n"),
        "content/beep.wav": wav,
        "content/data/notes.json": text('"<<#>>"\n'),
        "content/levels/cave.map": text("levels/<<rocks|moss>>.inc\n<<#>>\n"),
        "content/levels/rocks.inc": text("rocks <<#>>\n"),
        "content/levels/moss.inc": text("moss <<#>>\n"),
        "content/title.txt": text("embed <<data/notes.json|stone.small.dds|levels/moss.credits|props/crate.png>>\n"
                                  "<<start levels/rocks.credits|start stone.small.dds|start beep.wav|>>\n"),
    },
    extras={
        "content/stone.png": png,
        "content/stone.dds/inner.tga": tga,
        "content/cape.obj": obj(),
        "content/hero/run.bvh": bvh,
        "content/hero/glow.tga": tga,
        "content/hero/Skin.material": text("[parameters]\nwear = 0.<<#>>\n"),
        "content/Skin.material": text('[textures]\nnormal = "<<stone.tga|props/crate.png>>"\n'),
        "content/hero/run.anim.asset": text('part_of = "../hero.gltf"\n<<loop = true|ignore = true>>\n'),
        "content/props/crate.png.asset": text('<<max_size = 2|ignore = true|type = "copy"|preset = "normal">>\n'),
        "content/shaders/tint.glsl": text("const float tint = 1.<<#>>;\n"),
        "content/trees/bark.tga": tga,
        "content/trees/stone.tga": tga,
        "content/moves/turn.bvh": bvh,
        "content/footer.inc": text("footer <<#>>\n"),
    },
    anchors=("smelt.toml",),
    platforms=("pc", "deck", "android"))

DAGOR = Sample(
    files={
        "application.blk": text('assets{ base:t="develop/assets"\n'
                                '<<|build{ tex{ defMaxTexSz:i=2 } }|export{ types{ type:t="tex" } }>> }\n'),
        "develop/assets/.folder.blk": text(
            'virtual_res_blk{ find:t="^(.*)\\.tga$"; className:t="tex"\n'
            '  contents{ convert:b=yes; include "#/develop/shared.inc" } }\n'
            '<<|virtual_res_blk{ find:t="^(.*)\\.png$"; className:t="tex"; name:t="$1_raw" }>>\n'),
        "develop/shared.inc": text('fmt:t="<<DXT1|DXT5|ARGB>>"\n'),
        "develop/assets/maps/wall.tga": tga,
        "develop/assets/maps/roof.png": png,
        "develop/assets/maps/roof.tex.blk": text('name:t="roof.png"; convert:b=yes; gamma:r=<<1|2.2>>\n'),
        "develop/assets/barn/barn.rendInst.blk": text('lod{ range:r=1<<#>>; fname:t="near.obj" }\n'
                                                      '<<lod{ range:r=900; fname:t="far.obj" }|>>\n'),
        "develop/assets/barn/near.obj": obj("mtllib barn.mtl\nusemtl plank\n"),
        "develop/assets/barn/far.obj": obj(),
        "develop/assets/barn/barn.mtl": text("newmtl plank\nmap_Kd <<wall.tga|roof.png|door.tga>>\n"),
        "develop/assets/hero/hero.gltf": skinned_gltf("hero.bin", is_dressed=False),
        "develop/assets/hero/hero.bin": skin_buffer,
        "develop/assets/hero/rig.skeleton.blk": text('name:t="hero.gltf" // <<#>>\n'),
        "develop/assets/hero/hero.dynModel.blk": text('lod{ fname:t="hero.gltf" }\n<<ref_skeleton:t="rig"|>>\n'),
        "develop/assets/fire.fx.blk": text('heat:i=1<<#>>\ninclude "../shared.inc"\n'),
    },
    extras={
        "develop/assets/maps/door.tga": tga,
        "develop/assets/barn/wall.tga": tga,
        "develop/assets/maps/wall.tex.blk": text('name:t="<<wall.tga|roof.png>>"; convert:b=yes\n'),
        "develop/assets/maps/.folder.blk": text("<<inherit_rules|scan_assets|exported>>:b=no\n"),
    },
    anchors=("application.blk",),
    platforms=("pc", "android"))

STUDIOMDL = (Path(__file__).parents[2] / "examples/source/tools/stand_in_studiomdl.py").read_bytes()

SOURCE = Sample(
    files={
        "smelt.toml": text('dialect = "source"\nstudiomdl = ["/usr/bin/python3", "-IS", "tools/studiomdl.py"]\n'
                           '[vtfOptions]\nversion = "7.<<4|2>>"\n'),
        "tools/studiomdl.py": lambda dials: STUDIOMDL + b"# %d\n" % dials.number(),
        "game/depot/gameinfo.txt": text('"GameInfo" { game "<<#>>" FileSystem { SearchPaths { game "." } } }\n'),
        "game/depot/materials/props/crate.vmt": text('"VertexLitGeneric" { "$basetexture" "<<props/crate|leaf>>" }\n'),
        "content/depot/materialsrc/props/crate.tga": tga,
        "content/depot/materialsrc/leaf.png": png,
        "content/depot/materialsrc/leaf.mca": text(
            '{"id": "leaf", "type": "texture", "contentFiles": ["materialsrc/leaf.png"],\n'
            ' "gameFiles": ["materials/<<leaf|plants/leaf>>.vtf"], "vtfOptions": {"format": "<<DXT1|DXT5>>"}}\n'),
        "content/depot/modelsrc/crate.qc": text('$modelname "props/<<crate|box>>.mdl"\n$include "prop.qci"\n'
                                                '$body crate "crate"\n<<$collisionmodel "crate.smd"|>>\n'),
        "content/depot/modelsrc/prop.qci": text("$scale 1<<#>>\n"),
        "content/depot/modelsrc/crate.smd": text("version 1\n// <<#>>\n"),
    },
    extras={
        "content/depot/materialsrc/props/crate.png": png,
        "content/depot/materialsrc/plants/leaf.tga": tga,
        "content/depot/modelsrc/box.qc": text('$modelname "props/<<box|barrel>>.mdl"\n$body box "crate.smd"\n'),
    },
    anchors=("smelt.toml", "game/depot/gameinfo.txt", "game/depot/materials/props/crate.vmt"),
    has_sources_among_products=True)

SAMPLES = {"native": NATIVE, "dagor": DAGOR, "source": SOURCE}
