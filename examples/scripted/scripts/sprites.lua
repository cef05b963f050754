-- A sprite is a palette's name, then rows of that palette's letters.

local sprites = {}

-- Gives five bytes for each colour: its letter, then blue, green, red and alpha.
function sprites.palette(asset, inputs)
  local entries = {}
  for i, color in ipairs(xml.decode(inputs[1]).children) do
    entries[i] = string.pack("<c1I4", color.attributes.letter, tonumber(color.attributes.argb, 16))
  end
  return table.concat(entries)
end

-- Gives a TGA image.
function sprites.paint(asset, inputs)
  local words = inputs[1]:gmatch("[%w.]+")
  local colors = {}
  for letter, color in asset:embed(words()):gmatch("(.)(....)") do colors[letter] = color end

  local rows = {}
  for row in words do
    rows[#rows + 1] = row:gsub(".", function(letter)
      return colors[letter] or error(("the palette has no colour '%s'"):format(letter))
    end)
    assert(#rows[#rows] == #rows[1], "the rows differ in length")
  end

  local true_color, top_down_with_alpha = 2, 0x28
  return string.pack("<xxBxxxxxxxxxI2I2BB", true_color, #rows[1] // 4, #rows, 32, top_down_with_alpha)
    .. table.concat(rows)
end

return sprites
