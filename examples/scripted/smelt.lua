-- Run `smelt build` here. One root, the level, leads to everything else in data/.

local sprites = require "scripts.sprites"

env.input = "art"
env.output = "data"
env.resolver = resolvers.flatten()

-- Each line is "SPRITE X Y" by now: the C preprocessor has worked out the includes and macros.
local function level(asset, inputs)
  local things = {}
  for sprite, x, y in inputs[1]:gmatch("(%a+)%s+(%d+)%s+(%d+)") do
    asset:start(sprite .. ".dds")
    things[#things + 1] = {texture = sprite .. ".dds", x = tonumber(x), y = tonumber(y)}
  end
  if #things == 0 then asset:warn("this level is empty") end
  return json.encode({things = things}, 2)
end

build("*.level")
  :from("$1.map")
  :run("cpp", {"-P", "-nostdinc", "-MD", "-MF", "$(Depfile)", "$(Input[0])", "$(Output)"}, "$(Output)")
  :using(level)

build("*.dds")
  :from("$1.sprite")
  :using(sprites.paint)
  :compile("texture", {preset = "pixel"})

-- Sprites embed their palette, so it is built once and never reaches data/.
build("*.palette"):from("$1.xml"):using(sprites.palette)

start("meadow.level")
