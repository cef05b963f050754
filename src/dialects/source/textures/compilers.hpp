#pragma once

// Both compilers' visible options are Mod Companion's `vtfOptions`. Settings differ from an .mca file in three ways:
// words such as "DXT1" are held in lower case; `gammaCorrectAmount` is a number, where the file has a text; and the
// members of a hotspot rectangle's `flags` stand in the rectangle itself.

#include "engine/compiler.hpp"

namespace smelt::source {

/// The type "source_texture", which makes `<stem>.vtf` and heeds vtex's `NAME.txt` beside the source.
///
/// The source of an animation is its first frame, and the product's name leaves out the number: see `animation_of`.
/// The hidden option `view` gives "result", "reference" or "source" as a VTF for previews.
engine::Compiler texture_compiler();

/// The type "source_maretf", which has the program in its hidden option `command` make `<stem>.vtf`.
engine::Compiler maretf_compiler();

/// Whether its extension is that of an image that becomes a texture.
bool is_image(std::string_view file_name);

/// What vtex's settings say of an animation, whose frames are `NAME000.tga` and so on beside `NAME.txt`.
struct Animation {
    int first = 0;
    int last = 0;
};

/// For a path such as "fx/fire003.tga": the settings file that could make it a frame ("fx/fire.txt"), and its number.
struct FrameName {
    std::string settings_file;
    int number = 0;
};

/// Nothing unless the stem ends in three digits.
std::optional<FrameName> frame_name(std::string_view path);

/// Nothing if the text of a settings file asks for no animation, or is broken. Of the frames within the range, only the
/// first is an asset ("fx/fire000.tga"); the compiler reads the others.
std::optional<Animation> animation_of(std::string_view settings_text);

} // namespace smelt::source
